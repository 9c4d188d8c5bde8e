"""One folder with two programs: `tellmark` for a terminal, and `tellmark-window` without one.

pyinstaller --noconfirm packaging/tellmark.spec

On a Mac it also makes Tellmark.app, signed by MAC_SIGNING_IDENTITY if that is set.
"""

import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from tellmark import __version__
from tellmark.store.campaign import SUFFIX

sys.path.insert(0, SPECPATH)
from notices import write_notices

HERE = Path(SPECPATH)
WINDOW, COMMAND = "tellmark-window", "tellmark"
IDENTIFIER = "org.tellmark.Tellmark"
TERMS = "Free software under the GNU Affero General Public License, version 3"

UNWANTED_MODULES = [
    *("torch", "transformers"),  # the cryptic search needs a pip install
    *("pytest", "_pytest", "mypy", "setuptools", "pkg_resources", "tkinter", "readline"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PySide6.QtNetwork"),
]
UNWANTED_FILES = re.compile(
    r"""
    # Parts of Windows 10. Under Wine these are stand-ins, which would break a real Windows.
    (^|/)(ucrtbase|api-ms-win-.*|icu(uc|in|dt)\d*|bcryptprimitives|mscms)\.dll$
    # The window is in English, draws without OpenGL and shows only PNG pictures.
    | /translations/ | opengl32sw | /plugins/(imageformats|iconengines|generic|egldevice\w+)/
    | (^|/)(lib)?Qt6?(Svg|Network)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def wanted(entries):
    return [entry for entry in entries if not UNWANTED_FILES.search(Path(entry[0]).as_posix())]


def windows_version(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    facts = {
        "ProductName": "Tellmark",
        "FileDescription": "Tellmark",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
        "LegalCopyright": TERMS,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*fact) for fact in facts.items()])
    english = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), english]
    )


def program(name, console):
    options = {}
    if sys.platform == "win32":
        options = {"icon": str(HERE / "icon.ico"), "version": windows_version(name)}
    elif sys.platform == "darwin":
        options = {
            "codesign_identity": os.environ.get("MAC_SIGNING_IDENTITY") or None,
            "entitlements_file": str(HERE / "entitlements.plist"),
        }
    return EXE(
        modules,
        found.scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        disable_windowed_traceback=True,  # an error's message may quote a review
        **options,
    )


found = Analysis(
    [str(HERE / "start.py")],
    datas=[
        (str(HERE.parent / "docs"), "tellmark_manual"),
        *collect_data_files("tellmark", includes=["**/*.sql"]),
        *collect_data_files("tellmark_resources"),
        *collect_data_files("tellmark_fonts"),
    ],
    hiddenimports=[
        *("tellmark_resources", "tellmark_fonts"),
        *collect_submodules("tellmark.cli"),
        *collect_submodules("tellmark.schemes"),
    ],
    excludes=UNWANTED_MODULES,
)
binaries, datas = wanted(found.binaries), wanted(found.datas)
notices = write_notices(Path(workpath), [source for _, source, _ in found.pure + binaries])
modules = PYZ(found.pure)
folder = COLLECT(
    program(COMMAND, console=True),
    program(WINDOW, console=False),
    binaries,
    datas,
    [(notices.name, str(notices), "DATA")],
    name="Tellmark",
)

if sys.platform == "darwin":
    campaign_type = f"{IDENTIFIER}.campaign"
    BUNDLE(
        folder,
        name="Tellmark.app",
        icon=str(HERE / "icon.icns"),
        version=__version__,
        bundle_identifier=IDENTIFIER,
        info_plist={
            "CFBundleExecutable": WINDOW,
            "CFBundleVersion": __version__,
            "LSMinimumSystemVersion": "14.0",
            "NSHumanReadableCopyright": TERMS,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Tellmark campaign",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "icon.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [campaign_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": campaign_type,
                    "UTTypeDescription": "Tellmark campaign",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX[1:]]},
                }
            ],
        },
    )
