"""Takes the pictures in docs/pictures from the real window, on the made-up sample.

python packaging/make_screenshots.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from tellmark.demo import run_demo
from tellmark.gui.self_test import driven
from tellmark.steps.views.matrix_view import Entry

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def take_pictures(folder: Path) -> None:
    with driven(run_demo(folder).campaign, folder) as (application, workspace, settle):
        window = application.window
        window.session.person = "Alex Editor"

        window.guard.hide()
        window.grab().save(str(PICTURES / "manuscripts.png"))

        audit = workspace.show_tab("Audit")
        settle()
        for _ in range(3):
            audit.confirm.click()
            settle()
        window.grab().save(str(PICTURES / "audit.png"))

        detect = workspace.show_tab("Detect")
        settle()
        window.grab().save(str(PICTURES / "reviews.png"))
        detect.pages.setCurrentWidget(detect.matrix)
        settle()
        flag = detect.matrix.view.entries.tolist().index(Entry.FLAGGED)
        detect.matrix.picture.point_at(flag)
        detect.matrix.picture.chosen.emit(flag)
        settle()
        window.grab().save(str(PICTURES / "detect.png"))

        workspace.show_tab("Cases")
        settle()
        window.grab().save(str(PICTURES / "cases.png"))


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"  # light and 1280 by 720, whatever the desktop
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as temporary:
        take_pictures(Path(temporary))
