"""Mending a reviewer."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from tellmark.gui.office.mend_form import MendForm
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import column, panel
from tellmark.gui.worker import on_campaign
from tellmark.steps.cases.totals import ReviewerTotal
from tellmark.steps.mend import people


class TickList(QListWidget):
    def __init__(self, texts: Iterable[str]) -> None:
        super().__init__()
        for text in texts:
            QListWidgetItem(text, self).setCheckState(Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


class MendPersonDialog(MendForm):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        person: ReviewerTotal,
        everyone: list[ReviewerTotal],
        manuscripts: list[str],
    ) -> None:
        super().__init__(parent, session, f"Mend the reviewer {person.reviewer}")
        own = person.number
        self.name = QLineEdit(person.reviewer)
        self.offer(
            "The name is wrong",
            "Lists and letters show the new name. Reviews under the old one are still theirs.",
            {"The right name:": self.name},
            "Rename",
            lambda staff: on_campaign(people.rename_person, own, self.name.text(), staff),
        )
        self.others: Table[ReviewerTotal] = Table(
            "Other reviewers",
            [
                Column("Reviewer", lambda each: each.reviewer, 160),
                Column("Also goes by", lambda each: each.other_names),
            ],
        )
        self.others.set_rows([each for each in everyone if each.number != own])
        self.offer(
            "This person is here twice",
            f"All the names, copies, reviews and cases of {person.reviewer} go to the reviewer "
            "whom you choose. If either may use a language model, that holds for both.",
            {"The same as:": panel(column(self.others.search, self.others))},
            "Merge",
            lambda staff: on_campaign(
                people.merge_people,
                own,
                self.others.current.number if self.others.current else self.others.search.text(),
                staff,
            ),
        )
        self.names, self.manuscripts = TickList(person.names), TickList(manuscripts)
        self.called = QLineEdit(placeholderText="The first name that you tick")
        self.offer(
            "These are two people",
            "Tick what is the other person's. A name takes along the copies and reviews that "
            "bear it. For namesakes, tick their manuscripts.",
            {"Names:": self.names, "Manuscripts:": self.manuscripts, "Call them:": self.called},
            "Split",
            lambda staff: on_campaign(
                people.split_person,
                own,
                staff,
                names=self.names.ticked,
                manuscripts=self.manuscripts.ticked,
                name=self.called.text().strip(),
            ),
        )
