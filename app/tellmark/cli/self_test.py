"""`tellmark self-test`: uses each part that a frozen build could have left out."""

import shutil
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from tellmark.cli.output import finish, say
from tellmark.long_paths import plain_path, usable_path
from tellmark.model.statuses import Status

_AWKWARD_FOLDER = Path(*["Revue d’été 期刊 " + "x" * 135] * 2)  # over 260 characters
_REPLIES = {
    "openai": {"choices": [{"message": {"content": "ready"}, "finish_reason": "stop"}]},
    "anthropic": {"content": [{"type": "text", "text": "ready"}], "stop_reason": "end_turn"},
    "gemini": {"candidates": [{"content": {"parts": [{"text": "ready"}]}, "finishReason": "STOP"}]},
}


def self_test(
    pictures: Annotated[
        Path | None, Option(metavar="DIR", help="Save a picture of each tab here.")
    ] = None,
) -> None:
    """Check that this installation is whole. Needs a display, and opens no connection."""
    with TemporaryDirectory(prefix="tellmark-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch) / _AWKWARD_FOLDER
        checks: dict[str, Callable[[], None]] = {
            "demo": lambda: _demo(folder),
            "schemes": _schemes,
            "exact method": _exact_method,
            "text encodings": _encodings,
            "model libraries": _model_libraries,
            "keychain": _keychain,
            "window": lambda: _window(folder, Path(scratch), pictures),
        }
        passed = [_passes(name, check) for name, check in checks.items()]
        # From its prefixed top, all that lies below it can be reached.
        shutil.rmtree(usable_path(folder.parent), ignore_errors=True)
    finish(sum(passed), passed.count(False))


def _passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except Exception:  # only the made-up sample is in use, so the whole error may be shown
        say(f"FAILED  {name}\n{traceback.format_exc()}")
        return False
    say(f"ok      {name}")
    return True


def _demo(folder: Path) -> None:
    from tellmark.demo import run_demo

    demo = run_demo(folder)
    assert demo.statuses.get(Status.FLAGGED), demo.statuses
    assert all(usable_path(report).stat().st_size for report in demo.reports)


def _schemes() -> None:
    from tellmark.schemes.base import PoolOptions
    from tellmark.schemes.table import SCHEMES

    for kind in SCHEMES.values():
        assert kind(kind.make_pool(PoolOptions())).draw()


def _exact_method() -> None:
    import numpy as np

    from tellmark.detection.exact import exact
    from tellmark.detection.matrix import Budget, Limits, Matrix, ints

    reviews, watermarks = ints([0, 0, 0, 1, 2]), ints([0, 1, 2, 3, 3])
    true = np.ones(5, np.bool_)
    matrix = Matrix(1000, reviews, watermarks, true, true, np.zeros(5), 3)
    choice = exact(matrix, Budget(2, 2), Limits(), np.random.default_rng(0))
    assert "optimal" in choice.note, choice.note


def _encodings() -> None:
    import chardet

    text = "Рецензент считает, что статью можно принять после небольшой доработки."
    assert (
        text.encode("cp1251").decode(chardet.detect(text.encode("cp1251"))["encoding"] or "")
        == text
    )


def _model_libraries() -> None:
    """The libraries load most of themselves on the first call, so each answers one, in memory."""
    import httpx2

    from tellmark.lab.rehearsal.apis import APIS, Call, Question
    from tellmark.lab.rehearsal.connection import http_client
    from tellmark.lab.rehearsal.server import Server

    server = Server("https://self-test.invalid")
    http_client(server, "").close()  # loads TLS and the system's certificates
    call = Call(server, "model", Question("Ready?"), 10)
    replies = iter(_REPLIES[name] for name in APIS)
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=next(replies)))
    for name, api in APIS.items():
        with httpx2.Client(transport=transport) as http:
            assert api.send(call, "", http).text == "ready", name


def _keychain() -> None:
    """Finds the system's backend as keyring does, but does not ask it for anything."""
    from importlib.metadata import entry_points

    name, backend = {"win32": ("Windows", "WinVaultKeyring"), "darwin": ("macOS", "Keyring")}.get(
        sys.platform, ("SecretService", "Keyring")
    )
    found = getattr(entry_points(group="keyring.backends")[name].load(), backend)
    assert name == "SecretService" or found.viable  # Linux's depends on the desktop


def _window(folder: Path, settings: Path, pictures: Path | None) -> None:
    from tellmark.gui.self_test import visit_every_tab

    visit_every_tab(plain_path(next(usable_path(folder).glob("*.tellmark"))), settings, pictures)
