"""Decides which manuscript each PDF is, and who gets a copy of it."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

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
    def alias(self) -> str | None:
        """The other name that reviews may use for it."""
        file = self.file
        return file.stem if id_key(self.id) == id_key(file.found_id or "") else file.found_id


@dataclass(frozen=True)
class Intake:
    manuscripts: list[Manuscript]
    failures: list[tuple[Path, str]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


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
    assigned: dict[str, list[Assignment]] = defaultdict(list)
    for row in assignments or ():
        assigned[id_key(row.manuscript)].append(row)
    known = {key for (key,) in campaign.db.execute("SELECT name_key FROM manuscripts")}
    known.update(assigned)
    manuscripts = []
    for file in files:
        name, its_round = clean_id(file.stem), round_
        if (
            file.found_id
            and id_key(name) not in known
            and (ids_from_names or id_key(file.found_id) in known)
        ):
            name, its_round = file.found_id, round_ or file.found_round
        rows = assigned.get(id_key(name)) or assigned.get(id_key(Path(file.relative).name), [])
        its_round = its_round or max((row.round or 0 for row in rows), default=0) or None
        rows = [row for row in rows if row.round in (None, its_round)]
        problem = ""
        if assignments is not None and not rows and not reviewers:
            problem = (
                f"The assignments list no reviewer for manuscript {name}; add one, or check its id."
            )
        manuscripts.append(
            Manuscript(
                file,
                name,
                its_round,
                (*(row.reviewer for row in rows if row.reviewer), *reviewers),
                tuple(row.reviewer for row in rows if row.permitted and row.reviewer),
                problem,
            )
        )
    return Intake(manuscripts, failures, _unused(assigned, manuscripts))


def _unused(assigned: dict[str, list[Assignment]], manuscripts: list[Manuscript]) -> list[str]:
    given = {
        id_key(name) for each in manuscripts for name in (each.id, Path(each.file.relative).name)
    }
    missing = [rows[0].manuscript for key, rows in assigned.items() if key not in given]
    if not missing:
        return []
    some = ", ".join(missing[:5]) + (", …" if len(missing) > 5 else "")
    return [f"No PDF was given for {counted(len(missing), 'assigned manuscript')}: {some}."]
