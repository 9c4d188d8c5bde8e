"""Turns word processors' files into PDF, with LibreOffice or else with Microsoft Word."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tellmark.errors import TellmarkError

TIME_LIMIT_SECONDS = 90
"""For all the files of one call. Below the workers' limit, so that the converter is ended too."""

_LIBREOFFICE_FOLDERS = (
    "/Applications/LibreOffice.app/Contents/MacOS",
    r"C:\Program Files\LibreOffice\program",
    r"C:\Program Files (x86)\LibreOffice\program",
)
_WORD_ON_WINDOWS = (r"C:\Program Files", r"C:\Program Files (x86)")
_WORD_ON_MAC = Path("/Applications/Microsoft Word.app")
# A manuscript is confidential, and a linked picture would tell its server that it was opened.
_LIBREOFFICE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item></oor:items>"""
_POWERSHELL = """$word = New-Object -ComObject Word.Application
$word.AutomationSecurity = 3
try { foreach ($file in Get-ChildItem -File) {
  $open = $word.Documents.Open($file.FullName, $false, $true, $false, 'no password')
  $open.ExportAsFixedFormat((Join-Path $file.DirectoryName ('pdf/' + $file.BaseName + '.pdf')), 17)
  $open.Close(0) } } finally { $word.Quit(0) }"""
_APPLESCRIPT = """on run paths
repeat with place from 1 to count of paths by 2
set given to POSIX file (item place of paths)
tell application "Microsoft Word"
open given
save as active document file name (item (place + 1) of paths) file format format PDF
close active document saving no
end tell
end repeat
end run"""


class NoConverter(TellmarkError):
    pass


def convert_to_pdf(files: list[tuple[str, bytes]]) -> list[bytes]:
    """A PDF for each name and content."""
    first = files[0][0]
    with TemporaryDirectory(prefix="tellmark", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        (folder / "pdf").mkdir()
        # Our own names: a converter would take some of the authors' for options.
        given = [folder / f"{n}{Path(name).suffix.lower()}" for n, (name, _) in enumerate(files)]
        made = [folder / "pdf" / f"{path.stem}.pdf" for path in given]
        program, command = _converter(folder, given, made, first)
        for path, (_, data) in zip(given, files, strict=True):
            path.write_bytes(data)
        cure = "open it, save it as PDF yourself, and use that"
        try:
            _run(command, folder)
        except subprocess.TimeoutExpired:
            raise TellmarkError(
                f"{program} did not finish converting {first} in {TIME_LIMIT_SECONDS} seconds; {cure}."
            ) from None
        except OSError as error:
            raise TellmarkError(
                f"{program} could not be started ({error.strerror}) to convert {first}; {cure}."
            ) from error
        for path, (name, _) in zip(made, files, strict=True):
            if not path.is_file() or not path.stat().st_size:
                raise TellmarkError(f"{program} could not convert {name}; {cure}.")
        return [path.read_bytes() for path in made]


def _converter(
    folder: Path, given: list[Path], made: list[Path], name: str
) -> tuple[str, list[str]]:
    search = os.pathsep.join([os.environ.get("PATH", ""), *_LIBREOFFICE_FOLDERS])
    if soffice := shutil.which("soffice", path=search):
        # With a profile of its own it leaves the user's open LibreOffice alone.
        settings = folder / "profile" / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True)
        settings.write_text(_LIBREOFFICE_SETTINGS, encoding="utf-8")
        options = [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        options += ["--norestore", "--convert-to", "pdf", "--outdir", str(made[0].parent)]
        return "LibreOffice", [soffice, *options, *map(str, given)]
    if any(any(Path(each).glob("Microsoft Office/*/*/WINWORD.EXE")) for each in _WORD_ON_WINDOWS):
        return "Word", ["powershell", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL]
    if _WORD_ON_MAC.exists():
        paths = [str(path) for pair in zip(given, made, strict=True) for path in pair]
        return "Word", ["osascript", "-e", _APPLESCRIPT, *paths]
    raise NoConverter(
        f"{name} cannot be converted to PDF, because neither LibreOffice nor Word is installed; "
        "install LibreOffice, which is free, or save the file as PDF yourself."
    )


def _run(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            process.wait(TIME_LIMIT_SECONDS)
        except BaseException:
            _end_with_children(process.pid)
            raise


def _end_with_children(process: int) -> None:
    """`soffice` only starts the real program."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process, signal.SIGKILL)
