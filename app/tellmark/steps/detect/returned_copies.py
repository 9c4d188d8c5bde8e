"""A copy that comes back with comments says by its hidden line whose review it is."""

from tellmark.inputs.values import ReviewRow
from tellmark.model.marks import Mark
from tellmark.model.names import resemble
from tellmark.sources import Source
from tellmark.steps.detect.importing import place_row
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.people import assigned_to_submission, names_of


def as_review_of_copy(
    campaign: Campaign, catalogue: Catalogue, row: ReviewRow, source: Source, mark: Mark
) -> tuple[ReviewRow, str]:
    """With what its file's name leaves unsaid taken from the copy, and a notice of that.

    A name that points to another manuscript or person is believed: copies get passed on.
    """
    _, names, named, _ = place_row(catalogue, row)
    submissions = catalogue.find(mark.manuscript)[0]
    if len(submissions) != 1 or (named and submissions[0] not in named):
        return row, ""
    directory = Directory(campaign)
    others = assigned_to_submission(campaign, submissions[0]) - {mark.person_id}
    their_names = [name for person in others for name in names_of(campaign, person)]
    was_renamed_for_them = "__" in source.file.stem
    if any(
        was_renamed_for_them
        or directory.fitting(name)
        or any(resemble(name, other) for other in their_names)
        for name in names
    ):
        return row, ""
    if mark.person_id is None:
        reviewer = names[0] if names else ""
    else:
        own = names_of(campaign, mark.person_id)
        theirs_alone = [name for name in own if directory.fitting(name) == [mark.person_id]]
        choice = theirs_alone or own or [mark.reviewer]
        reviewer = mark.reviewer if mark.reviewer in choice else choice[0]
    placed = row._replace(
        manuscript=mark.manuscript, reviewer=reviewer, round=mark.round, other_ids=()
    )
    if mark.person_id is None:
        return placed, ""
    return placed, f"{source.name} is the copy made for {reviewer}, and was read as their review."
