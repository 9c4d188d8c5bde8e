"""Gathers the licence of everything in a frozen build into one file."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from importlib.resources import files
from pathlib import Path

_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")  # their wheels hold no licence text
_QT_NOTICE = """\
Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors, and are used,
unchanged, under the GNU Lesser General Public License, version 3. They are separate files in the
program's folder, which you may replace. Their source is at https://download.qt.io/official_releases/
and the notices of the code inside them are at https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def write_notices(folder: Path, bundled_files: Iterable[str]) -> Path:
    bundled = {os.path.normcase(name) for name in bundled_files if name}
    sections = [*_own(), *_libraries(bundled)]
    path = folder / "LICENCES.txt"
    rule = "=" * 79
    path.write_text(
        "\n".join(f"{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in sections), "utf-8"
    )
    return path


def _read(*paths: Path) -> str:
    return "\n\n".join(path.read_text("utf-8", errors="replace") for path in paths)


def _own() -> Iterator[tuple[str, str]]:
    resources, fonts = (Path(str(files(f"tellmark_{name}"))) for name in ("resources", "fonts"))
    yield "Tellmark", _read(_HERE.parent / "LICENSE")
    yield "Word lists and sample", _read(resources / "SOURCES.md", *resources.glob("*LICENSE*"))
    yield "Fonts", _read(*fonts.glob("*LICENSE*"))
    homes = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    python = next(path for home in homes for path in home.glob("LICENSE*.txt"))
    yield f"Python {sysconfig.get_python_version()}", _read(python)
    yield "Qt and Qt for Python", f"{_QT_NOTICE}\n{_read(*sorted(_HERE.glob('licences/*GPL*')))}"


def _libraries(bundled: set[str]) -> Iterator[tuple[str, str]]:
    for library in sorted(distributions(), key=lambda each: each.name.lower()):
        paths = [Path(str(file.locate())) for file in library.files or ()]
        if library.name.lower() in ("tellmark", *_QT):
            continue
        if library.name == "pyinstaller" or bundled & set(map(os.path.normcase, paths)):
            yield f"{library.name} {library.version}", _licence(library, paths)


def _licence(library: Distribution, paths: list[Path]) -> str:
    texts = [
        path
        for path in paths
        if path.suffix not in (".py", ".pyc")
        and (_LICENCE_FILE.match(path.name) or "licenses" in path.parts[-5:])
    ]
    if not texts:
        raise SystemExit(f"{library.name} has no licence file; add its terms to {__file__}.")
    return _read(*texts)
