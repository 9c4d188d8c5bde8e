"""Packs PyInstaller's Windows folder into an installer beside it. Needs makensis, on any system.

python packaging/windows_installer.py dist/Tellmark [--sign 'signtool sign ...']
"""

import argparse
import re
import runpy
import subprocess
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
VERSION = runpy.run_path(str(HERE.parent / "app/tellmark/__init__.py"))["__version__"]
LIMIT_BYTES = 130 * 10**6


def file_macros(bundle: Path) -> Iterator[str]:
    """Both lists come from one walk, so the uninstaller removes just what was installed."""

    def installed(path: Path) -> str:
        return str("$INSTDIR" / PureWindowsPath(path.relative_to(bundle)))

    paths = sorted(bundle.rglob("*"))
    yield "!macro InstallFiles"
    for path in paths:
        if path.is_dir():
            yield f'CreateDirectory "{installed(path)}"'
        else:
            yield f'File "/oname={installed(path)}" "{path}"'
    yield f'File "/oname=$INSTDIR\\LICENCES.txt" "{bundle / "_internal" / "LICENCES.txt"}"'
    yield "!macroend"
    yield "!macro RemoveFiles"
    for path in [bundle / "LICENCES.txt", *reversed(paths)]:
        yield f'{"RMDir" if path.is_dir() else "Delete"} "{installed(path)}"'
    yield "!macroend"


def build(bundle: Path, sign: str) -> Path:
    output = bundle.parent / f"Tellmark-{VERSION}-windows.exe"
    facts = {
        "VERSION": VERSION,
        "VERSION_NUMBERS": ".".join([*re.findall(r"\d+", VERSION)[:3], "0"]),
        "OUTPUT": output,
        "KILOBYTES": sum(path.stat().st_size for path in bundle.rglob("*")) // 1024,
    }
    lines = [*(f'!define {name} "{value}"' for name, value in facts.items()), *file_macros(bundle)]
    if sign:
        for program in bundle.glob("*.exe"):
            subprocess.run(f'{sign} "{program}"', shell=True, check=True)
        lines += [f"!{step} '{sign} \"%1\"' = 0" for step in ("finalize", "uninstfinalize")]
    with TemporaryDirectory() as scratch:
        include = Path(scratch) / "build.nsh"
        include.write_text("\n".join(lines) + "\n", "utf-8-sig")
        subprocess.run(
            ["makensis", "-V2", "-WX", f"-DBUILD={include}", HERE / "installer.nsi"], check=True
        )
    return output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--sign", default="", help="a command that signs the file named after it")
    arguments = parser.parse_args()
    installer = build(arguments.bundle.resolve(), arguments.sign)
    size = installer.stat().st_size
    print(f"{installer}: {size / 10**6:.1f} MB")
    if size >= LIMIT_BYTES:
        raise SystemExit(f"The installer must stay under {LIMIT_BYTES // 10**6} MB.")
