"""After a restore, derives again the marks that reviews may carry and the file has lost.

Only a review's ids decide which marks those are. No watermark is compared here.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from tellmark.model.reviews import Part
from tellmark.model.secret import Label
from tellmark.model.settings import Per
from tellmark.model.submissions import split_revision
from tellmark.steps.deriving import Deriver
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.lost_marks import LostMarks, redrawn_blindly, submission_keys
from tellmark.store.lost_permissions import grant_due_permissions
from tellmark.store.marks import label_is_taken
from tellmark.store.people import assign, names_of
from tellmark.store.reviews import read_candidates, read_parts
from tellmark.store.submissions import read_submissions

_ROUNDS_AHEAD = 4
_DRAWS = 3


def derive_lost_marks(campaign: Campaign, parts: Sequence[int]) -> None:
    """For these parts, once they are joined. A lost permission comes back before any test too."""
    if lost := LostMarks(campaign):
        _derive(campaign, parts, lost)
    grant_due_permissions(campaign)
    if lost:
        rejoin(campaign)


def _derive(campaign: Campaign, parts: Sequence[int], lost: LostMarks) -> None:
    catalogue, deriver = Catalogue(campaign), Deriver(campaign)
    candidates, per_reviewer = (
        read_candidates(campaign, parts),
        campaign.settings.per == Per.REVIEWER,
    )
    redrawn = redrawn_blindly(campaign, lost) if lost.are_unknown else set()
    matched = {each.part_id for each in candidates}
    # A mark that was drawn again proves nothing: the sheet may have named them another way.
    sure = {
        each.part_id
        for each in candidates
        if each.doubt is None and not (per_reviewer and each.mark_id in redrawn)
    }
    for part in read_parts(campaign, parts):
        if not (part.manuscript and part.has_text):
            continue
        may_presume = lost.are_unknown and sure.isdisjoint((part.id, part.review_id))
        for manuscript, label, is_likeliest in _possible_labels(campaign, part):
            # Without a list of assignments, a manuscript has one copy in any campaign.
            fits = per_reviewer if label.reviewer else not per_reviewer or part.id not in matched
            is_wanted = label in lost or (may_presume and is_likeliest and fits)
            if not is_wanted or label_is_taken(campaign, label):
                continue
            _, round_id = catalogue.ensure(manuscript, label.round)
            person = part.person_id if label.reviewer else None
            if person and label in lost:
                assign(campaign, round_id, person)
            spelling = part.reviewer if person else ""
            deriver.add(label, round_id, person, spelling, issued=True, presumed=label not in lost)


def _possible_labels(campaign: Campaign, part: Part) -> Iterator[tuple[str, Label, bool]]:
    """Each with its manuscript, and whether to try it when no witness says which were drawn."""
    manuscript, revision = split_revision(part.manuscript)
    latest, papers = 1, set[str]()
    for submission in read_submissions(campaign, [part.submission_id or 0]):
        manuscript, latest = submission.name, max((r.number for r in submission.rounds), default=1)
        papers = submission_keys(campaign, submission.id).papers  # it may have been renamed
    likeliest_round = part.given_round or revision or latest
    names = names_of(campaign, part.person_id) if part.person_id else []
    labels = dict.fromkeys(
        Label.of(paper, 1, name) for paper in (manuscript, *sorted(papers)) for name in ("", *names)
    )
    own = Label.of(manuscript, 1, "").manuscript
    for round_ in range(1, max(latest, likeliest_round) + _ROUNDS_AHEAD):
        for (paper, _, reviewer, _), draw in product(labels, range(1, _DRAWS + 1)):
            is_likeliest = round_ == likeliest_round and draw == 1 and paper == own
            yield manuscript, Label(paper, round_, reviewer, draw), is_likeliest
