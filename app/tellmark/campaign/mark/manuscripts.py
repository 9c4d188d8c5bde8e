"""Decides which manuscript each PDF is, and who gets a copy of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from tellmark.campaign.marks import Mark, assign, ensure_mark, read_marks
from tellmark.campaign.policy import set_permitted
from tellmark.campaign.store import Campaign
from tellmark.reviews.manuscripts import find_manuscripts
from tellmark.reviews.values import Assignment, ManuscriptFile
from tellmark.text import clean_id, counted, id_key


@dataclass(frozen=True)
class Manuscript:
    file: ManuscriptFile
    id: str
    round: int | None = None
    """None: its latest round, or the first if it is new."""
    reviewers: tuple[str, ...] = ()
    """None named: a copy for each mark that it already has, or else one that all share."""
    permitted: tuple[str, ...] = ()
    problem: str = ""
    """Why it cannot be marked as it stands."""

    @property
    def source(self) -> str:
        file = self.file
        return str(file.path / file.member if file.member else file.path)

    @property
    def alias(self) -> str | None:
        """The other name that reviews may use for it."""
        file = self.file
        return file.stem if id_key(self.id) == id_key(file.found_id or "") else file.found_id


@dataclass(frozen=True)
class Intake:
    manuscripts: list[Manuscript]
    failures: list[tuple[Path, str]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    rounds: dict[str, int] = field(default_factory=dict)
    """The latest round of each manuscript that the campaign already has, by its id's key."""


def take_in(
    campaign: Campaign,
    paths: list[Path],
    assignments: list[Assignment] | None = None,
    *,
    round_: int | None = None,
    reviewers: tuple[str, ...] = (),
    ids_from_names: bool = False,
) -> Intake:
    """Changes nothing: the result is for the user to correct, and then for `marking.mark`."""
    files, failures = find_manuscripts(paths)
    assigned = by_manuscript(assignments or [])
    rounds = dict(campaign.db.execute("SELECT name_key, max(round) FROM manuscripts GROUP BY 1"))
    known = rounds.keys() | assigned.keys()
    manuscripts = []
    for file in files:
        name, its_round = clean_id(file.stem), round_
        if (
            file.found_id
            and id_key(name) not in known
            and (ids_from_names or id_key(file.found_id) in known)
        ):
            name, its_round = file.found_id, round_ or file.found_round
        manuscript = Manuscript(file, name, its_round)
        if assignments is not None:
            manuscript = with_assigned(manuscript, assigned)
        if reviewers:
            manuscript = replace(manuscript, reviewers=manuscript.reviewers + reviewers, problem="")
        manuscripts.append(manuscript)
    return Intake(manuscripts, failures, _unused(assigned, manuscripts), rounds)


def by_manuscript(assignments: list[Assignment]) -> dict[str, list[Assignment]]:
    assigned: dict[str, list[Assignment]] = {}
    for row in assignments:
        assigned.setdefault(id_key(row.manuscript), []).append(row)
    return assigned


def with_assigned(manuscript: Manuscript, assigned: dict[str, list[Assignment]]) -> Manuscript:
    """The manuscript with the reviewers of its round: the last one listed, unless it has one."""
    names = (manuscript.id, Path(manuscript.file.relative).name)
    rows = next(filter(None, (assigned.get(id_key(name)) for name in names)), [])
    round_ = manuscript.round or max((row.round or 0 for row in rows), default=0) or None
    rows = [row for row in rows if row.round in (None, round_)]
    unlisted = f"The assignments list no reviewer for manuscript {manuscript.id}; add one, or check its id."
    return replace(
        manuscript,
        round=round_,
        reviewers=tuple(row.reviewer for row in rows if row.reviewer),
        permitted=tuple(row.reviewer for row in rows if row.permitted and row.reviewer),
        problem="" if rows else unlisted,
    )


def _unused(assigned: dict[str, list[Assignment]], manuscripts: list[Manuscript]) -> list[str]:
    given = {
        id_key(name) for each in manuscripts for name in (each.id, Path(each.file.relative).name)
    }
    missing = [rows[0].manuscript for key, rows in assigned.items() if key not in given]
    if not missing:
        return []
    some = ", ".join(missing[:5]) + (", …" if len(missing) > 5 else "")
    return [f"No PDF was given for {counted(len(missing), 'assigned manuscript')}: {some}."]


def marks_for(campaign: Campaign, manuscript: Manuscript, number: int) -> list[Mark]:
    """The marks that this manuscript's copies carry, drawn now where there are none."""
    for reviewer in manuscript.reviewers:
        assign(campaign, number, reviewer)
    for reviewer in manuscript.permitted:
        set_permitted(campaign, reviewer)
    named = [reviewer for reviewer in manuscript.reviewers if id_key(reviewer)]
    if not named and (drawn := list(read_marks(campaign, "manuscript_id = ?", number))):
        return drawn
    holders = named if named and campaign.settings.per == "reviewer" else [""]
    wanted = {ensure_mark(campaign, number, holder, issued=False) for holder in holders}
    return [each for each in read_marks(campaign, "manuscript_id = ?", number) if each.id in wanted]
