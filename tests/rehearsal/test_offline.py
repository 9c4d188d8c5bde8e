"""Nothing but a rehearsal by API, or a campaign that is connected, opens a connection."""

import os
import re
from importlib.resources import files

from support import tellmark

# Python runs this as it starts, in worker processes too.
_WATCHER = """
import os, sys
LOG = open(os.path.join(os.environ["WATCH"], f"{os.getpid()}.log"), "a", buffering=1)
EVENTS = ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo",
          "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo", "socket.bind")
CLIENTS = ("openai", "anthropic", "google.genai", "httpx2", "keyring", "PySide6.QtNetwork")
def watch(event, arguments):
    if event in EVENTS or event == "import" and arguments[0] in CLIENTS:
        print(event, arguments[:2], file=LOG)
sys.addaudithook(watch)
"""


def watched(folder, *arguments):
    """What each process of this command did on the network."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(_WATCHER)
    path = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    result = tellmark(*arguments, PYTHONPATH=path, WATCH=str(folder))
    assert result.returncode == 0, result.stderr
    return [log.read_text() for log in folder.glob("*.log")]


def test_the_whole_job_opens_no_connection(tmp_path):
    logs = watched(tmp_path / "logs", "demo", tmp_path / "demo")
    assert len(logs) > 1 and not any(logs)


def test_a_trial_by_hand_opens_no_connection(campaign, tmp_path):
    arguments = ("--hand-out", tmp_path, "--model", "Chat")
    logs = watched(tmp_path / "logs", "rehearse", campaign.path, *arguments)
    assert len(logs) > 1 and not any(logs)


def test_a_rehearsal_connects_to_its_server_alone(campaign, server, tmp_path):
    arguments = ("--base-url", server.url, "--model", "m", "--trials", 1)
    log = "".join(watched(tmp_path / "logs", "rehearse", campaign.path, *arguments))
    events = [line for line in log.splitlines() if line.startswith("socket.")]
    assert any(line.startswith("socket.connect") for line in events)
    assert all(f"('127.0.0.1', {server.server_port})" in line for line in events)
    assert "keyring" not in log


def test_no_other_code_imports_a_way_onto_the_network():
    """Covers the window, whose Qt sockets an audit hook would not see."""
    ways = re.compile(
        r"^\s*(import|from) .*\b(socket|ssl|http|httpx2?|urllib\.request|urllib3|requests|smtplib"
        r"|ftplib|openai|anthropic|genai|QtNetwork|QtWeb\w+)\b",
        re.MULTILINE,
    )
    # The self-test only checks that a frozen build holds rehearsal's libraries.
    sources = (f for f in files("tellmark").rglob("*.py") if f.name != "self_test.py")
    users = {f.parent.name for f in sources if ways.search(f.read_text("utf-8"))}
    assert users == {"rehearsal", "network", "connect"}
