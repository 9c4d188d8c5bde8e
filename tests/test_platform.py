"""What Windows and Mac do differently: paths, locks, consoles, keyboards and screens."""

import json
import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAction, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QMessageBox,
    QRadioButton,
    QTabBar,
    QWidget,
)

from support import HUMAN_TEXT, model_text, tellmark, write_csv, write_pdf
from tellmark.demo import run_demo
from tellmark.gui import actions
from tellmark.gui.office import menu as office
from tellmark.gui.worker import job
from tellmark.gui.workspace import TABS
from tellmark.logs import log_file
from tellmark.long_paths import usable_path, with_prefix, without_prefix
from tellmark.steps.keys import list_keys
from tellmark.store.opening import open_campaign

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows enforces locks")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return run_demo(tmp_path_factory.mktemp("demo"))


def succeeds(*arguments):
    result = tellmark(*arguments)
    assert result.returncode == 0, result.stderr
    return result.json


def test_commands_work_on_long_paths_with_spaces_and_accents(tmp_path):
    folder = tmp_path.joinpath(*["Revue d’été 期刊 #1 100% [a] " + "x" * 40] * 4)
    assert len(str(folder)) > 260
    campaign, paper = folder / "Année 1.tellmark", folder / "reçus" / "Müller 1.pdf"
    write_pdf(usable_path(paper))
    succeeds("new", campaign)
    marked = succeeds("mark", campaign, paper.parent, "--out", folder / "à envoyer", "--json")
    copy = Path(marked["copies"][0]["file"])
    assert copy.parent == folder / "à envoyer"
    succeeds("audit", campaign, copy)

    succeeds("backup", campaign, folder / "copie sûre.tellmark")
    with open_campaign(folder / "copie sûre.tellmark") as backup:
        [key] = list_keys(backup)
    sheet = folder / "évaluations.csv"
    write_csv(usable_path(sheet), [("Müller 1", "Zoë", model_text(key.watermark))])
    found = succeeds("detect", campaign, sheet, "--report", folder / "résumé.pdf", "--json")
    assert [review["status"] for review in found["reviews"]] == ["flagged"]
    assert PdfReader(usable_path(folder / "résumé.pdf")).pages
    assert tellmark("detect", campaign, sheet, "--report", sheet).returncode == 2
    succeeds("restore", campaign, folder / "copie sûre.tellmark")
    assert succeeds("detect", campaign, sheet, "--json")["reviews"][0]["status"] == "flagged"


@pytest.mark.parametrize(
    ("plain", "prefixed"),
    [
        (r"C:\a\b.pdf", r"\\?\C:\a\b.pdf"),
        (r"\\server\share\b.pdf", r"\\?\UNC\server\share\b.pdf"),
        (r"\\?\Volume{1}\b.pdf", r"\\?\Volume{1}\b.pdf"),
    ],
)
def test_the_prefix_of_a_long_path_comes_off_again(plain, prefixed):
    assert (with_prefix(plain), without_prefix(prefixed)) == (prefixed, plain)


@pytest.mark.parametrize("naming", [(), ("--keep-names",)])
def test_names_that_differ_only_in_case_never_share_a_copy(tmp_path, campaign, naming):
    titles = {"Paper.pdf": "Moths", "paper.PDF": "Bats"}
    with zipfile.ZipFile(tmp_path / "papers.zip", "w") as archive:  # a zip holds both anywhere
        for name, title in titles.items():
            archive.write(write_pdf(tmp_path / "one.pdf", 1, title), name)
    out = tmp_path / "out"
    result = tellmark("mark", campaign.path, archive.filename, "--out", out, *naming, "--json")
    copies = result.json["copies"]
    assert len(copies) == 2
    made = [copy for copy in copies if copy["file"]]
    assert len({copy["file"].casefold() for copy in made}) == len(made)
    assert len(list(out.rglob("*.[pP][dD][fF]"))) == len(made)
    for copy in copies:
        if copy["file"]:
            title = next(titles[name] for name in titles if copy["source"].endswith(name))
            assert title in PdfReader(copy["file"]).pages[0].extract_text()
        else:
            assert copy["reason"]
            assert result.returncode != 0


@contextmanager
def held_open(path, *, others_may_read):
    """Excel lets others read its file; a backup program may not."""
    import _winapi

    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, others_may_read, 0, _winapi.OPEN_EXISTING, 0, 0)
    before = sorted(path.parent.iterdir())
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)
    assert sorted(path.parent.iterdir()) == before


@on_windows
def test_a_sheet_open_in_excel_is_read_and_a_report_open_there_is_kept(tmp_path, demo):
    report = demo.reports[0]
    before = report.read_bytes()
    with held_open(demo.reviews, others_may_read=True):
        succeeds("detect", demo.campaign, demo.reviews)
    with held_open(report, others_may_read=True):
        result = tellmark("detect", demo.campaign, demo.reviews, "--report", report)
    assert result.returncode == 1  # the test itself was done
    assert f"{report.name} cannot be written; close it" in result.stderr
    assert report.read_bytes() == before


@on_windows
@pytest.mark.parametrize("locked", ["campaign", "reviews"])
def test_a_locked_input_is_named_with_the_cure(demo, locked):
    path = getattr(demo, locked)
    with held_open(path, others_may_read=False):
        result = tellmark("detect", demo.campaign, demo.reviews)
    assert result.returncode == 2
    assert path.name in result.stderr
    assert "close it" in result.stderr


@on_windows
def test_a_locked_manuscript_fails_alone(tmp_path, campaign, paper):
    write_pdf(paper.with_name("other.pdf"), title="Bats")
    with held_open(paper, others_may_read=False):
        result = tellmark("mark", campaign.path, paper.parent, "--out", tmp_path / "out", "--json")
    assert result.returncode == 1
    assert [copy["manuscript"] for copy in result.json["copies"] if copy["file"]] == ["other"]


@pytest.mark.parametrize("encoding", ["cp437", "cp932"])
def test_a_narrow_console_loses_no_name(tmp_path, campaign, encoding):
    sheet = write_csv(tmp_path / "Đặng.csv", [("1", "Đặng", HUMAN_TEXT)])

    def run(*arguments):
        command = [sys.executable, "-m", "tellmark", *map(str, arguments)]
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        return subprocess.run(command, capture_output=True, encoding=encoding, env=environment)

    assert "\\u0110\\u1eb7ng.tellmark" in run("settings", tmp_path / "Đặng.tellmark").stderr
    found = json.loads(run("detect", campaign.path, sheet, "--json").stdout)
    assert found["reviews"][0]["reviewer"] == "Đặng"


def describe(widget):
    return " in ".join(type(each).__name__ for each in (widget, widget.parent(), widget.window()))


def spoken_name(widget):
    if isinstance(widget, QTabBar):  # a screen reader says the tab's own text
        return widget.tabText(widget.currentIndex())
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def barriers(qtbot, top):
    """The controls on show that have no name for a screen reader, or that Tab does not reach."""
    top.activateWindow()
    qtbot.waitUntil(top.isActiveWindow)
    controls = [
        widget
        for widget in top.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
    ]
    reached = set()
    controls[0].setFocus()
    for _ in range(2 * len(controls)):
        focused = QApplication.focusWidget()
        reached.add(focused)
        if isinstance(focused, QRadioButton):  # the arrow keys go to the others
            reached.update(focused.parent().findChildren(QRadioButton))
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    unnamed = [each for each in controls if not any(map(str.isalpha, spoken_name(each)))]
    return {f"no name: {describe(each)}" for each in unnamed} | {
        f"not reached: {describe(each)}" for each in controls if each not in reached
    }


def test_every_tab_works_by_keyboard_and_screen_reader(qtbot, window, demo, campaign):
    found = barriers(qtbot, window)
    for path in (campaign.path, demo.campaign):  # empty, then full
        window.visit(path, "Manuscripts")
        for title in TABS:
            tab = window.workspace.show_tab(title)
            window.settle()
            found |= barriers(qtbot, window)
            for pages in tab.findChildren(QTabBar):
                for page in range(pages.count()):
                    pages.setCurrentIndex(page)
                    window.settle()
                    found |= barriers(qtbot, window)
    assert not found


def test_the_menus_dialogs_work_by_keyboard_and_screen_reader(qtbot, window, demo):
    window.visit(demo.campaign, "Manuscripts")
    found = set()
    for show in (
        lambda *_: window.new_campaign(),
        *(actions.edit_settings, actions.show_keys, actions.show_cryptic),
        *(office.show_reviewers, office.show_letters),
    ):
        show(window, window.session)
        window.settle()
        [dialog] = [each for each in window.findChildren(QDialog) if each.isVisible()]
        found |= barriers(qtbot, dialog)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not found


def test_no_shortcut_is_used_twice_or_taken_by_a_mac(window):
    keys = [key for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert QKeySequence("Ctrl+O") in keys  # Qt's Ctrl is a Mac's Cmd, and its Meta is Control
    names = [key.toString() for key in keys]
    assert len(set(names)) == len(names)
    assert not {"Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab"} & set(names)


def test_an_unexpected_error_shows_a_dialog_and_logs_no_secret(window):
    secret = model_text("Okafor et al. (2019)")
    window.session.work(
        "Failing", job(Path(secret).relative_to, "elsewhere")
    )  # the error quotes it
    window.settle()
    assert len(window.failures) == 1
    window.failures.clear()
    box = window.findChild(QMessageBox)
    assert box.isVisible()
    assert str(log_file()) in box.text()
    log = log_file().read_text("utf-8")
    assert "ValueError" in log
    assert "in relative_to" in log
    assert "Okafor" not in log + box.text() + box.detailedText()
    box.close()


def test_the_self_test_passes_on_a_double_density_screen(tmp_path):
    scale = {"QT_SCALE_FACTOR": "2", "WINEQT_SCALE_FACTOR": "2"}
    result = tellmark("self-test", "--pictures", tmp_path, **scale)
    assert result.returncode == 0, result.stdout
    for title in TABS:
        assert QImage(tmp_path / f"{title.lower()}.png").size().toTuple() == (2560, 1440), title
