"""Mending a manuscript and its copies."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from tellmark.gui.office.mend_form import MendForm
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign
from tellmark.model.submissions import MAX_ROUND, Submission
from tellmark.steps.mend import manuscripts
from tellmark.steps.mend.copies import reassign_copy, void_copy


def _choice(titles: dict[int, str], chosen: int | None = None) -> QComboBox:
    box = QComboBox()
    for number, title in titles.items():
        box.addItem(title, number)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    return box


class MendManuscriptDialog(MendForm):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        submission: Submission,
        copies: dict[int, str],
        mark: int | None = None,
    ) -> None:
        """With `mark`, it opens at that copy."""
        super().__init__(parent, session, f"Mend manuscript {submission.name}")
        self._offer_for_manuscript(submission)
        first_for_copies = self.mistakes.count()
        if copies:
            self._offer_for_copies(copies, mark)
        if mark in copies:
            self.mistakes.setCurrentRow(first_for_copies)

    def _offer_for_manuscript(self, submission: Submission) -> None:
        own = submission.id
        self.new_id = QLineEdit(submission.name)
        self.keep_old = QCheckBox("Reviews may still come under the old id")
        self.offer(
            "Its id is wrong",
            "Its copies and reviews stay with it. Files that were made already keep their names.",
            {"The right id:": self.new_id, "": self.keep_old},
            "Rename",
            lambda staff: on_campaign(
                manuscripts.rename_manuscript,
                own,
                self.new_id.text(),
                staff,
                keep_old=self.keep_old.isChecked(),
            ),
        )
        self.other, self.as_round = QLineEdit(), QSpinBox(minimum=1, maximum=MAX_ROUND)
        self.offer(
            "It is here twice, or is a revision",
            "Its copies and reviews go to the other manuscript, and both ids lead there. Choose "
            "round 1 if it is the same submission, and round 2 if it is the first revision.",
            {"The other manuscript's id:": self.other, "This is its round:": self.as_round},
            "Merge",
            lambda staff: on_campaign(
                manuscripts.merge_manuscripts, own, self.other.text(), self.as_round.value(), staff
            ),
        )
        if len(submission.rounds) > 1:
            rounds = {each.number: f"Round {each.number}" for each in submission.rounds}
            self.round, self.own_id = _choice(rounds, max(rounds)), QLineEdit()
            self.offer(
                "A round is another manuscript",
                "That round, with its copies and reviews, becomes round 1 of a new manuscript.",
                {"The round:": self.round, "Its own id:": self.own_id},
                "Split",
                lambda staff: on_campaign(
                    manuscripts.split_manuscript,
                    own,
                    self.round.currentData(),
                    self.own_id.text(),
                    staff,
                ),
            )

    def _offer_for_copies(self, copies: dict[int, str], mark: int | None) -> None:
        self.reassigned, self.holder = _choice(copies, mark), QLineEdit()
        self.offer(
            "A copy went to someone else",
            "Its mark is then tested in the review of the person who has it. A flag that it gave "
            "the person it was made for becomes a held case.",
            {"The copy:": self.reassigned, "Who has it:": self.holder},
            "Reassign",
            lambda staff: on_campaign(
                reassign_copy, self.reassigned.currentData(), self.holder.text(), staff
            ),
        )
        self.voided = _choice(copies, mark)
        self.offer(
            "A copy must not be used",
            "Tellmark no longer hands it out, and marking again makes a copy with a new mark. "
            "The old mark is still tested, in case the copy has left the office.",
            {"The copy:": self.voided},
            "Void",
            lambda staff: on_campaign(void_copy, self.voided.currentData(), staff),
        )
