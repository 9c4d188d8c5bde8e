"""The last step of a sync: fetch the reviews of rounds that had a copy, and test the new ones."""

from collections import defaultdict
from dataclasses import dataclass, field

from tellmark.connect.attachments import Attachments, finished
from tellmark.connect.connecting import visiting
from tellmark.connect.errors import Refused
from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.inputs.values import AssignmentRow, ReviewRow
from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES, Gap
from tellmark.model.syncing import SyncedFile
from tellmark.progress import Progress, silent
from tellmark.steps.assigning import Assigner
from tellmark.steps.detect.detecting import import_and_test
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.results import read_results, tally
from tellmark.store.campaign import Campaign
from tellmark.store.reviews import newest_part
from tellmark.store.submissions import round_names
from tellmark.store.syncing import read_synced_files
from tellmark.text import counted

_NOT_TESTED = "So the new reviews were imported but not tested; test them under Detect."


@dataclass(frozen=True)
class Collected:
    results: list[Result] = field(default_factory=list)
    """One for each review that is new or has a new part."""
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def cases(self) -> list[str]:
        return [
            f"{each.status.label}: manuscript {each.manuscript}, {each.reviewer}. {each.reason}"
            for each in self.results
            if each.status in CASE_STATUSES
        ]

    @property
    def sentence(self) -> str:
        if not self.results:
            return "No new review was tested."
        counts = tally(self.results)
        listed = ", ".join(f"{status.label}: {count:,}" for status, count in counts.items())
        return f"{counted(len(self.results), 'new review')}. {listed}."


def collect(campaign: Campaign, *, careful: bool = False, progress: Progress = silent) -> Collected:
    """With `careful`, a test that a person should first agree to is left for them to run."""
    names = round_names(campaign)
    delivered: dict[tuple[str, int | None], SyncedFile] = {}
    for file in read_synced_files(campaign):
        if file.delivered:
            delivered[file.submission, names[file.round_id][1]] = file
            delivered[file.submission, None] = file
    if not delivered:
        return Collected()
    with visiting(campaign, progress) as remote:
        progress("Fetching reviews", 0, 0)
        try:
            batch = remote.reviews()
        except Refused as refusal:
            return Collected(failures=[str(refusal)])
        # The server also lists reviews from before the campaign. They could carry no mark.
        rounds: dict[SyncedFile, list[ReviewRow]] = defaultdict(list)
        for row in batch.reviews:
            if known := delivered.get((row.manuscript, row.round)):
                rounds[known].append(_renamed(row, names[known.round_id][0]))
        # OJS adds a later round's comments to the rows of the rounds before it.
        rounds = {
            file: rows
            for file, rows in rounds.items()
            if file == delivered[file.submission, None] or len(finished(rows)) != file.reviews
        }
        attached = Attachments(remote)
        for done, (file, rows) in enumerate(rounds.items()):
            progress("Fetching attachments", done, len(rounds))
            attached.fetch(file, names[file.round_id][1], rows)
    failures = batch.failures + attached.failures
    with campaign.writing():
        before, assigner = newest_part(campaign), Assigner(campaign)
        for file, rows in rounds.items():
            for row in rows:
                _assign(assigner, row, names[file.round_id][1])
        attached.record(campaign)
        forms = [row for rows in rounds.values() for row in rows if row.gap is not Gap.UNFINISHED]
        if not (texts := forms + attached.rows):
            return Collected(failures=failures)
        stored, warnings, held_back = import_and_test(
            campaign,
            texts,
            Request(),
            wanted=lambda stored: stored.new > 0,
            careful=careful,
            progress=progress,
        )
    if not (new := sorted({part for part in stored.parts if part > before})):
        return Collected([], stored.notices, failures)
    notices = [*filter(None, [remote.what_is_withheld]), *stored.notices]
    if held_back:
        return Collected([], [*notices, *warnings, _NOT_TESTED], failures)
    reviews = sorted({result.review_id for result in read_results(campaign, new)})
    return Collected(read_results(campaign, reviews), notices + warnings, failures)


def _renamed(row: ReviewRow, name: str) -> ReviewRow:
    """Under the campaign's id for the manuscript, which the office may have changed.

    The title is left as the listing gave it, since an export's can hold markup.
    """
    others = tuple((name if m == row.manuscript else m, who) for m, who in row.other_ids)
    return row._replace(manuscript=name, other_ids=others, title="")


def _assign(assigner: Assigner, row: ReviewRow, number: int) -> None:
    others = tuple(who for manuscript, who in row.other_ids if manuscript == row.manuscript)
    assignment = AssignmentRow(row.manuscript, row.reviewer, number, other_names=others)
    if row.gap not in NOT_ASSIGNED and not assigner.leaves_out(assignment):
        assigner.assign(assignment, *assigner.catalogue.ensure(row.manuscript, number))
