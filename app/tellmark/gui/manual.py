"""The manual, which ships with the program and needs no connection."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QSplitter, QTextBrowser, QWidget

from tellmark.gui.widgets import button, column, row

FIRST_PAGE = "first-campaign.md"
PAGE_OF_TAB = {
    "Manuscripts": FIRST_PAGE,
    "Audit": "audit.md",
    "Detect": "detect.md",
    "Cases": "cases.md",
    "Screen": "screening.md",
    "Rehearse": "rehearsal.md",
}
PAGES = (
    *(FIRST_PAGE, "marking.md", "screening.md", "audit.md", "detect.md", "flags.md", "cases.md"),
    *("reports.md", "records.md", "mending.md", "safety.md", "submission-systems.md", "connect.md"),
    *("settings.md", "rehearsal.md", "install.md", "glossary.md"),
    *("matrix.md", "in-context.md", "cryptic.md", "methods.md", "figures.md"),
    *("command-line.md", "api.md", "development.md", "releasing.md"),
)
"""In the order of an editor's day; then those for statisticians, and for programmers."""
_PICTURE_WIDTH = 720


def manual_folder() -> Path:
    return Path(str(files("tellmark_manual") / FIRST_PAGE)).parent


def heading_anchor(heading: str) -> str:
    """As links in Markdown write it."""
    return "".join(c for c in heading.lower().replace(" ", "-") if c.isalnum() or c == "-")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QImage(str(manual_folder() / QUrl(name).path())), self.devicePixelRatio()
        smoothly = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(int(_PICTURE_WIDTH * ratio), smoothly)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tellmark manual")
        self._texts = {path.name: path.read_text("utf-8") for path in manual_folder().glob("*.md")}
        self._names = sorted(self._texts, key=PAGES.index)
        self.contents, self.page = QListWidget(), _Page(openLinks=False)
        self.contents.addItems(
            [self._texts[n].partition("\n")[0].lstrip("# ") for n in self._names]
        )
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        for widget, name in (
            (self.contents, "Pages"),
            (self.page, "Page"),
            (self.search, "Search"),
        ):
            widget.setAccessibleName(name)
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(self.contents)
        split.addWidget(self.page)
        split.setSizes([220, 800])
        self.setLayout(column(row(self.search, button("Close", self.close)), split))
        self.resize(1060, 620)
        self.contents.currentRowChanged.connect(self._turn)
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self.page.find(self.search.text()))

    def show_page(self, name: str, anchor: str = "") -> None:
        self.contents.setCurrentRow(self._names.index(name))
        self.show()
        self.raise_()
        block = self.page.document().begin()
        while anchor and block.isValid():
            if block.blockFormat().headingLevel() and heading_anchor(block.text()) == anchor:
                self.page.moveCursor(QTextCursor.MoveOperation.End)  # so that it comes to the top
                self.page.setTextCursor(QTextCursor(block))
                break
            block = block.next()

    def _turn(self, number: int) -> None:
        self.page.document().setDocumentMargin(18)
        self.page.setMarkdown(self._texts[self._names[number]])
        block = self.page.document().begin()
        while block.isValid():  # Qt sets Markdown without air, and wraps no line of code
            form = block.blockFormat()
            form.setNonBreakableLines(False)
            if form.headingLevel() > 1:
                form.setTopMargin(20)
            QTextCursor(block).setBlockFormat(form)
            block = block.next()
        self.page.find(self.search.text())

    def _follow(self, link: QUrl) -> None:
        name = link.path() or self._names[self.contents.currentRow()]
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif name in self._texts:
            self.show_page(name, link.fragment())

    def _narrow(self, typed: str) -> None:
        fits = [typed.casefold() in self._texts[name].casefold() for name in self._names]
        for number, fit in enumerate(fits):
            self.contents.setRowHidden(number, not fit)
        if any(fits) and not fits[self.contents.currentRow()]:
            self.contents.setCurrentRow(fits.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.page.find(typed)
