"""The two panes, kept in step."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QScrollBar, QSplitter, QWidget

from tellmark.documents.views import BODY_READER, Look, PageView, Spot
from tellmark.gui.session import Session
from tellmark.gui.viewer.canvas import PageCanvas
from tellmark.gui.viewer.controls import Controls, shortcut
from tellmark.gui.viewer.page_cache import PageSupply
from tellmark.gui.widgets import Label, TextView, column, panel, row
from tellmark.sources import Source

_ZOOM_STEP, _LEAST_ZOOM, _MOST_ZOOM = 1.4, 0.02, 12.0
_SETTLE_MS = 60
_FITS_THE_PANE = 600  # characters
_DROPPED = "A reader that drops footers does not get the highlighted text from this page."
_NO_TEXT = "This page has no text to extract. A model would have to read it as a picture."


@dataclass(frozen=True)
class Shown:
    file: Source
    spots: tuple[Spot, ...] = ()
    original: Source | None = None
    pairs: dict[int, int] = field(default_factory=dict)
    """The original's page for each page; empty when they are the same."""
    enlarged: bool = True
    """Whether a close-up of the spot's print is worth showing."""


class SideBySide(QWidget):
    page_shown = Signal()
    spot_asked = Signal()
    """The user wants the next marked page or finding."""

    def __init__(self, session: Session, noun: str, pointer: str) -> None:
        super().__init__()
        self.controls = controls = Controls(self, noun, pointer)
        self.canvas, self.text = PageCanvas(), TextView("The text that a language model gets")
        self.remark = Label(tone="quiet")
        self.shown: Shown | None = None
        self.page, self._count = 1, 0
        self._supply = PageSupply(session, self)
        self._on_show: Look | None = None
        self._fresh_page = False
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._lay_out()
        self._supply.arrived.connect(self._present)
        self._settled.timeout.connect(self._ask)
        self.canvas.moved.connect(self._settled.start)
        self.canvas.zoom_asked.connect(self.zoom)
        controls.previous.clicked.connect(lambda: self.go_to(self.page - 1))
        controls.next.clicked.connect(lambda: self.go_to(self.page + 1))
        controls.page.valueChanged.connect(self.go_to)
        controls.next_spot.clicked.connect(self.spot_asked)
        controls.zoom_in.clicked.connect(lambda: self.zoom(1))
        controls.zoom_out.clicked.connect(lambda: self.zoom(-1))
        controls.fit.clicked.connect(lambda: self.zoom(0))
        shortcut(self, "Ctrl+=", controls.zoom_in.click)
        controls.view.currentIndexChanged.connect(lambda: self._ask())
        controls.engine.currentIndexChanged.connect(lambda: self._ask())
        controls.highlight.toggled.connect(lambda on: self._fill(jump=on))
        left, right = self.canvas.verticalScrollBar(), self.text.verticalScrollBar()
        # Only a person's scrolling: a pane also moves when it is laid out, away from the highlight.
        left.actionTriggered.connect(lambda: _follow(left, right))
        right.actionTriggered.connect(lambda: _follow(right, left))
        self.clear()

    def _lay_out(self) -> None:
        each = self.controls
        bar = row(each.previous, each.page, each.count, each.next, each.next_spot)
        bar.addSpacing(24)
        for widget in (each.zoom_out, each.zoom_in, each.fit):
            bar.addWidget(widget)
        bar.addStretch(1)
        bar.addWidget(each.highlight)
        panes = QSplitter(childrenCollapsible=False, handleWidth=8)
        for title, choice, pane in (
            ("What a person sees", each.view, self.canvas),
            ("What a language model reads", each.engine, self.text),
        ):
            caption = row(Label(title, bold=True, wrap=False), None, choice)
            caption.addStrut(choice.sizeHint().height())
            panes.addWidget(panel(column(caption, pane)))
        panes.setSizes([5_400, 4_600])
        layout = column(bar, panes, self.remark)
        layout.setStretch(1, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    @property
    def ready(self) -> bool:
        """The page that was asked for is on the screen."""
        return self._on_show is not None and self.canvas.view is not None and not self._fresh_page

    def clear(self, message: str = "") -> None:
        self.shown = self._on_show = None
        self.page, self._count = 1, 0
        self._supply.want([])
        self._blank(message)
        self._update_controls()

    def forget(self) -> None:
        """The files may have changed since their pages were fetched."""
        self._supply.forget()

    def open(self, shown: Shown) -> None:
        """On the first page that has a spot."""
        if self.shown is None or self.shown.file != shown.file:
            self.clear("Opening…")
        self.shown, self._on_show = shown, None
        self.controls.offer_original(shown.original is not None)
        self._turn(min((spot.page for spot in shown.spots), default=1))

    def go_to(self, page: int) -> None:
        if 1 <= page <= self._count and page != self.page:
            self._turn(page)

    def go_to_next_spot(self) -> None:
        if page := self._next_spot_page():
            self._on_show = None
            self._turn(page)

    def zoom(self, steps: int) -> None:
        """0 fits the width."""
        zoom = min(_MOST_ZOOM, max(_LEAST_ZOOM, self.canvas.scale * _ZOOM_STEP**steps))
        self.canvas.set_zoom(zoom if steps else 0)
        self._ask()

    def _turn(self, page: int) -> None:
        self.page, self._fresh_page = page, True
        self._update_controls()
        self._ask()

    def _next_spot_page(self) -> int | None:
        pages = sorted({spot.page for spot in self.shown.spots}) if self.shown else []
        return next((page for page in pages if page > self.page), pages[0] if pages else None)

    def _look(self, shown: Shown, page: int) -> Look:
        ratio, zoom = self.devicePixelRatioF(), self.canvas.zoom
        width = 0 if zoom else round(self.canvas.fitted_width * ratio)
        spots = [spot for spot in shown.spots if spot.page == page]
        engine, view = self.controls.engine.currentData(), self.controls.view.currentData()
        look = Look(
            shown.file, page, engine, width, zoom * ratio, tuple(spot.text for spot in spots)
        )
        before = shown.pairs.get(page) if shown.pairs else page
        if view == "marked" or not shown.original or not before:
            wanted = spots and shown.enlarged and not zoom
            return replace(look, enlarge=spots[0].box if wanted else None)
        if view == "original":
            return replace(look, file=shown.original, page=before, passages=())
        return replace(look, minus=(shown.original, before))

    def _detail(self, look: Look) -> Look | None:
        """The part in view, when the whole page was too large to draw sharply."""
        view, wanted = self.canvas.view, self.canvas.scale * self.devicePixelRatioF()
        if view is None or look != self._on_show or view.picture.width >= view.size[0] * wanted - 2:
            return None
        return replace(look, part=self.canvas.part_in_view(), enlarge=None)

    def _ask(self) -> None:
        if self.shown:
            self._present()
            self._wish(self.shown)

    def _wish(self, shown: Shown) -> None:
        near = [self.page + 1, self.page - 1, self._next_spot_page(), self.page + 2]
        look = self._look(shown, self.page)
        ahead = [self._look(shown, page) for page in near if page and 1 <= page <= self._count]
        self._supply.want([look, *filter(None, [self._detail(look)]), *ahead])

    def _present(self) -> None:
        if self.shown is None:
            return
        look = self._look(self.shown, self.page)
        view = self._supply.get(look)
        if view is not None and look != self._on_show:
            before, self._on_show = self.canvas.view, look
            if isinstance(view, str):
                self._blank(view)
            else:
                self._count = view.page_count if look.file == self.shown.file else self._count
                self._count = self._count or max(self.shown.pairs, default=view.page_count)
                self.canvas.show_page(view)
                if self._fresh_page or not before or before.text != view.text:
                    self._fill(jump=self._fresh_page)
            self._fresh_page = False
            self._update_controls()
            self._wish(self.shown)
            self.page_shown.emit()
        elif view is not None:
            self._fresh_page = False
        detail = self._detail(look)
        if detail and isinstance(sharp := self._supply.get(detail), PageView):
            self.canvas.set_detail(sharp.picture)

    def _blank(self, message: str) -> None:
        self.canvas.show_page(None, message)
        self.remark.hide()
        self.text.setPlaceholderText("")
        self.text.show_text("")

    def _fill(self, *, jump: bool) -> None:
        """Writes the text and the highlights. `jump` goes to the page's spot, or to its top."""
        view, look = self.canvas.view, self._on_show
        if not (view and look and self.shown):
            return
        spots = [spot for spot in self.shown.spots if spot.page == self.page and look.passages]
        boxes = [spot.box for spot in spots if spot.box]
        lit = self.controls.highlight.isChecked()
        left, right = self.canvas.verticalScrollBar(), self.text.verticalScrollBar()
        self.canvas.set_boxes(boxes if lit else [])
        dropped = look.engine == BODY_READER and look.passages and not view.spans
        self.remark.setText(_DROPPED if dropped else view.remark)
        self.remark.setVisible(bool(self.remark.text()))
        self.text.setPlaceholderText(_NO_TEXT)
        self.text.show_text(view.text, view.spans if lit else ())
        if lit and view.spans and len(view.text) - view.spans[0][0] < _FITS_THE_PANE:
            self.text.moveCursor(QTextCursor.MoveOperation.End)  # or its last line may be cut off
        if jump and boxes:
            self.canvas.centre_on(boxes[0])
        elif jump:
            left.setValue(0)
        if not (jump and lit and view.spans):
            _follow(left, right)

    def _update_controls(self) -> None:
        each = self.controls
        with QSignalBlocker(each.page):
            each.page.setMaximum(max(self.page, self._count))
            each.page.setValue(self.page)
        each.count.setText(f"of {self._count:,}" if self._count else "")
        each.previous.setEnabled(self.page > 1)
        each.next.setEnabled(self.page < self._count)
        each.next_spot.setEnabled(bool(self.shown and self.shown.spots))


def _follow(leader: QScrollBar, follower: QScrollBar) -> None:
    # In proportion: with columns and floats, a height on the page is no one place in the text.
    if leader.maximum():
        follower.setValue(round(follower.maximum() * leader.sliderPosition() / leader.maximum()))
