"""Records who reviews what, and draws each mark once."""

from collections import defaultdict
from collections.abc import Sequence

from tellmark.inputs.values import AssignmentRow
from tellmark.model.secret import Label
from tellmark.steps.deriving import Deriver
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.marks import add_mark, find_mark, round_name, set_issued
from tellmark.store.people import assign
from tellmark.store.submissions import set_title
from tellmark.text import clean_id, counted


class Assigner:
    """For one list of assignments, within one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self.catalogue, self._directory = Catalogue(campaign), Directory(campaign)
        self._listed: dict[int, dict[int, str]] = defaultdict(dict)
        self._deriver = Deriver(campaign)
        self._left_out = 0

    def prefetch(self, rows: Sequence[AssignmentRow]) -> None:
        self.catalogue.prefetch(row.manuscript for row in rows)
        self._directory.prefetch(row.reviewer for row in rows)

    def leaves_out(self, row: AssignmentRow) -> bool:
        """True of an erased person's old assignment."""
        erased = self._directory.is_erased(row.names, row.manuscript, assigning=True)
        self._left_out += erased
        return erased

    @property
    def notices(self) -> list[str]:
        left_out = counted(self._left_out, "assignment")
        return [f"Left out {left_out} of people who were erased."] if self._left_out else []

    def assign(self, row: AssignmentRow, submission: int, round_id: int) -> int | None:
        """The person, or None if the row names nobody."""
        if row.title:
            set_title(self._campaign, submission, row.title)
        if not row.names:
            return None
        person = self._directory.enrol(row.names, submission, self._listed[round_id])
        self._listed[round_id].setdefault(person, row.names[0])
        assign(self._campaign, round_id, person, row.permitted)
        return person

    def ensure_mark(
        self,
        round_id: int,
        person: int | None,
        *,
        issued: bool,
        imported: tuple[str, ...] | None = None,
    ) -> int:
        """This person's mark, or for None the one that all share. It is drawn if there is none."""
        campaign, holder = self._campaign, self._directory.current(person)
        spelling = clean_id(self._listed[round_id][person]) if person else ""
        if mark := find_mark(campaign, round_id, holder, spelling):
            if issued:
                set_issued(campaign, mark)
            return mark
        if imported:
            return add_mark(
                campaign, round_id, holder, spelling, imported, label=None, issued=issued
            )
        label = self._deriver.unused(Label.of(*round_name(campaign, round_id), spelling))
        return self._deriver.add(label, round_id, holder, spelling, issued=issued)
