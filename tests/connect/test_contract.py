"""What every system in the table must do, and what the calls to it must never do."""

import threading

import keyring
import pytest

from connect.stand_ins import DROP, SECRET, OjsStandIn, answer
from rehearsal.conftest import MemoryKeychain
from tellmark.connect import web
from tellmark.connect.connecting import (
    OtherSite,
    connect,
    connected_site,
    disconnect,
    site_at,
    visiting,
)
from tellmark.connect.errors import FileChanged, Interrupted, Refused
from tellmark.connect.planning import plan_uploads
from tellmark.connect.site import Credentials, find_credentials
from tellmark.errors import TellmarkError
from tellmark.model.statuses import Gap
from tellmark.progress import silent

only_ojs = pytest.mark.parametrize("server", ["ojs"], indirect=True)
only_hotcrp = pytest.mark.parametrize("server", ["hotcrp"], indirect=True)


@pytest.fixture
def remote(connected):
    with visiting(connected, silent) as opened:
        yield opened


def first_file(remote):
    return remote.files(remote.submissions()[0])[0]


def test_it_lists_downloads_replaces_and_reads_reviews(remote, server):
    paper = server.submit(b"%PDF one")
    server.review(paper, "ann", "A sound study of bees.")
    server.review(paper, "bo")
    [listed] = remote.submissions()
    assert (listed.id, listed.title) == ("1", "Counting bees")
    assert (listed.reviewers, listed.reviewed) == (2, 1)
    [file] = remote.files(listed)
    assert remote.download(file) == b"%PDF one"
    replaced = remote.replace(file, b"%PDF two")
    assert server.served(paper) == remote.download(replaced) == b"%PDF two"
    assert first_file(remote) == replaced != file
    assert (server.uploads, server.mails) == (1, 0)
    rows = remote.reviews().reviews
    assert [(row.manuscript, row.gap) for row in rows] == [("1", None), ("1", Gap.UNFINISHED)]
    assert rows[0].text == "A sound study of bees."


def test_an_empty_site(remote):
    reviews = remote.reviews()
    assert remote.submissions() == reviews.reviews == reviews.failures == []


def test_a_long_list_comes_whole(remote, server):
    for _ in range(230):
        server.submit(b"%PDF")
    assert [each.id for each in remote.submissions()] == [str(n) for n in range(1, 231)]


@only_ojs
def test_a_list_that_stops_short_is_not_taken_for_all(remote, server):
    for _ in range(130):
        server.submit(b"%PDF")
    server.before = lambda c: (
        c.query.get("offset") == "100" and answer({"itemsMax": 130, "items": []})
    )
    with pytest.raises(Interrupted, match="only 100 of its 130"):
        remote.submissions()


def test_a_file_that_changed_is_never_replaced(remote, server):
    paper = server.submit(b"%PDF one")
    file = first_file(remote)
    server.replace(paper, b"%PDF the authors' correction")
    with pytest.raises(FileChanged):
        remote.replace(file, b"%PDF two")
    assert server.uploads == 0


@only_hotcrp
def test_a_change_between_the_look_and_the_upload(remote, server):
    paper = server.submit(b"%PDF one")
    file = first_file(remote)
    server.after = lambda call: (
        server.replace(paper, b"%PDF late") if "dry_run" in call.query else None
    )
    with pytest.raises(FileChanged):
        remote.replace(file, b"%PDF two")
    assert server.served(paper) == b"%PDF late"


@only_hotcrp
def test_an_upload_that_would_change_more_than_the_file(remote, server):
    server.submit(b"%PDF one")
    server.side_effects = ["status"]
    with pytest.raises(Refused, match="more than its PDF"):
        remote.replace(first_file(remote), b"%PDF two")
    assert server.uploads == 0


def test_a_refusal_with_status_200_is_not_a_file(remote, server):
    server.submit(b"%PDF one")
    file = first_file(remote)
    server.before = lambda call: "do" in call.path and server.refusal()
    with pytest.raises(Refused, match="refused"):
        remote.download(file)


@pytest.mark.parametrize("body", [b"", b"[]", b"{}", b'{"ok": true}', b"<html>Maintenance</html>"])
def test_an_answer_of_another_shape_is_not_an_empty_list(remote, server, body):
    server.before = lambda _: (200, {}, body)
    with pytest.raises(Interrupted, match="did not answer as"):
        remote.submissions()


def test_a_rate_limit_is_waited_out_unless_it_is_long(remote, server, monkeypatch):
    server.submit(b"%PDF one")
    file, slept, limits = first_file(remote), [], [3]
    monkeypatch.setattr(web.time, "sleep", slept.append)
    server.before = lambda call: (
        call.method == "POST" and limits and answer({}, 429, **{"retry-after": limits.pop()})
    )
    file = remote.replace(file, b"%PDF two")
    assert (sum(slept), server.uploads) == (3, 1)
    limits.append(3600)
    with pytest.raises(Interrupted, match="no more requests"):
        remote.replace(file, b"%PDF three")
    assert (sum(slept), server.uploads) == (3, 1)


def test_a_look_is_repeated_and_a_change_is_not(remote, server):
    server.submit(b"%PDF one")
    troubles = [DROP, (503, {}, b"")]
    server.before = lambda _: troubles and troubles.pop()
    file = first_file(remote)
    server.after = lambda _: server.uploads and DROP
    with pytest.raises(Interrupted, match="resumes"):
        remote.replace(file, b"%PDF two")
    assert server.uploads == 1


def test_a_server_that_never_answers(connected, server, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.05)
    over = threading.Event()
    server.before = lambda _: over.wait() and DROP
    with pytest.raises(Interrupted, match="in time"):
        plan_uploads(connected, "staff")
    over.set()


@only_ojs
def test_a_session_that_ends_is_renewed(remote, server):
    server.submit(b"%PDF one")
    file = first_file(remote)
    server.sessions.clear()
    assert remote.download(file) == b"%PDF one"
    server.sessions.clear()
    remote.replace(file, b"%PDF two")
    assert server.uploads == 1


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_credentials_follow_no_redirect(campaign, server, status):
    with OjsStandIn() as other:
        server.before = lambda call: (
            call.path != "login" and (status, {"location": f"{other.url}/login/signIn"}, b"")
        )
        with pytest.raises(Interrupted):
            connect(campaign, site_at(server.system, server.url))
        assert not other.calls


@pytest.mark.parametrize(
    ("fault", "told"),
    [({"secret": "other"}, "not accept"), ({"manager": False}, "not a chair's|does not manage")],
)
def test_nothing_is_kept_of_a_failed_sign_in(campaign, server, fault, told):
    vars(server).update(fault)
    with pytest.raises(TellmarkError, match=told):
        connect(campaign, site_at(server.system, server.url))
    assert connected_site(campaign) is None


@only_ojs
def test_a_version_that_was_never_tried_gets_no_password(campaign, server):
    server.version = "3.5.0.1"
    with pytest.raises(TellmarkError, match=r"OJS 3\.5"):
        connect(campaign, site_at("ojs", server.url))
    server.before = lambda _: (302, {"location": f"{server.url}/fr_CA/login"}, b"")
    with pytest.raises(TellmarkError, match=r"OJS 3\.5"):
        connect(campaign, site_at("ojs", server.url))
    assert {call.path for call in server.calls} == {"login"}


def test_the_secret_lives_in_the_keychain_alone(campaign, server, monkeypatch):
    monkeypatch.delenv("TELLMARK_SECRET")
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeychain())
    site, credentials = site_at(server.system, server.url), Credentials(SECRET, server.user)
    connect(campaign, site, credentials)
    assert find_credentials(connected_site(campaign)) == credentials
    assert SECRET not in repr(credentials)
    assert SECRET.encode() not in campaign.path.read_bytes()
    disconnect(campaign)
    assert connected_site(campaign) is None and not keyring.get_keyring().items


def test_the_environments_secret_is_for_its_own_site(server):
    with pytest.raises(TellmarkError, match="no token or password"):
        find_credentials(
            site_at(server.system, f"{server.url.removesuffix('bees').rstrip('/')}/wasps")
        )


def test_another_site_is_not_mixed_in(connected, server, pdf, monkeypatch):
    server.submit(pdf())
    plan_uploads(connected, "staff")
    disconnect(connected)
    with type(server)() as other:
        monkeypatch.setenv("TELLMARK_SITE", other.url)
        site = site_at(other.system, other.url)
        with pytest.raises(OtherSite):
            connect(connected, site)
        connect(connected, site, moved=True)
    assert connected_site(connected) == site


@pytest.mark.parametrize(
    ("system", "typed", "meant"),
    [
        ("HotCRP", " conf.example.org/ ", "https://conf.example.org"),
        ("hotcrp", "https://api.example.org/u/0/paper/3?x#y", "https://api.example.org"),
        ("hotcrp", "https://example.org/conf27/search?q=", "https://example.org/conf27"),
        (
            "ojs",
            "example.org/index.php/bees/workflow/index/4",
            "https://example.org/index.php/bees",
        ),
        ("ojs", "https://example.org/bees/submissions#active", "https://example.org/bees"),
    ],
)
def test_addresses_as_people_copy_them(system, typed, meant):
    assert site_at(system, typed).url == meant


@pytest.mark.parametrize(
    ("system", "typed", "told"),
    [
        ("ojs", "http://example.org/bees", "unencrypted"),
        ("ojs", "https://ed:pw@example.org", "no user name"),
        ("ojs", "ftp://example.org", "must look like"),
        ("cmt", "https://example.org", "only to OJS and HotCRP"),
    ],
)
def test_addresses_that_are_refused(system, typed, told):
    with pytest.raises(TellmarkError, match=told):
        site_at(system, typed)
