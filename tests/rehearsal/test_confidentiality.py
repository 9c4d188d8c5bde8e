"""What may leave this computer. Every call here goes to a stand-in on the loopback address."""

import socket

import httpx2
import pytest

from rehearsal.stand_in import Raw, Say, StandIn, obey
from tellmark.errors import TellmarkError
from tellmark.lab.rehearsal import connection
from tellmark.lab.rehearsal.credentials import find_key, save_key
from tellmark.lab.rehearsal.export import export
from tellmark.lab.rehearsal.grid import read_grid, read_trials
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.records import records_path
from tellmark.lab.rehearsal.running import preview, rehearse
from tellmark.lab.rehearsal.server import SERVICES, Server
from tellmark.network.client import check_localhost

KEY = "made-up-key-0123456789"
AWAY = "https://models.invalid/v1"
each_service = pytest.mark.parametrize("api", SERVICES)


@pytest.mark.parametrize(
    ("host", "local"),
    [
        *(
            (host, True)
            for host in ("localhost", "LOCALHOST:80", "127.0.0.1", "127.8.8.8", "[::1]")
        ),
        *((host, False) for host in ("localhost.invalid", "127.0.0.1.invalid", "my.localhost")),
        *((host, False) for host in ("192.0.2.1", "[2001:db8::1]", "0.0.0.0", "2130706433")),
    ],
)
def test_what_counts_as_this_computer(host, local, no_network):
    assert Server(f"http://{host}/v1").on_this_computer == local


@pytest.mark.parametrize(
    "url",
    [
        "localhost:8080",
        "http://localhost@models.invalid/",
        "http://models.invalid\\@localhost/",
        "http://localhost#.models.invalid",
        f"http://localhost/v1?key={KEY}",
        f"http://me:{KEY}@localhost/",
        "http://localhost:99999",
        "http://localhost\n",
        "http://[::1",
        "file:///v1",
    ],
)
def test_doubtful_addresses_are_refused_and_not_repeated(url):
    with pytest.raises(TellmarkError) as refusal:
        Server(url)
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("confirmed", ["", "yes", "invalid", "other.invalid"])
def test_a_manuscript_needs_its_host_confirmed(campaign, paper, no_network, confirmed):
    plan = Plan(Server(AWAY), ("m",), manuscript=str(paper))
    assert preview(campaign, plan).host_to_confirm == "models.invalid"
    with pytest.raises(TellmarkError, match=r"--send-to models\.invalid"):
        rehearse(campaign, plan, confirmed)
    assert not records_path(campaign).exists()


def test_the_sample_and_this_computer_need_no_confirmation(campaign, paper, server):
    assert not Plan(Server(AWAY), ("m",)).host_to_confirm
    rehearse(campaign, server.plan(manuscript=str(paper)))
    assert "Counting moths, page 3" in server.seen[0].text


def test_ollamas_cloud_models_are_not_on_this_computer(campaign, paper, server):
    plan = server.plan(models=("small", "big:120b-cloud"), manuscript=str(paper))
    with pytest.raises(TellmarkError, match=r"ollama\.com"):
        rehearse(campaign, plan)
    assert not server.seen
    rehearse(campaign, plan, "Ollama.com")
    assert len(server.seen) == 2


def test_a_localhost_that_leads_elsewhere(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", ("192.0.2.1", 0))])
    with pytest.raises(TellmarkError, match="does not lead"):
        check_localhost(Server("http://localhost/v1"))


@each_service
def test_no_redirect_proxy_or_variable_diverts_a_call(campaign, server, monkeypatch, api):
    with StandIn() as other:
        for name in (
            *("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"),
            *("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
        ):
            monkeypatch.setenv(name, other.root)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.model = Raw(307, headers={"location": f"{other.url}/chat/completions"})
        assert "redirects" in rehearse(campaign, server.plan(api)).stopped
        assert (len(server.seen), other.seen) == (1, [])


def test_the_client_talks_to_one_server(server):
    with StandIn() as other, connection.http_client(Server(server.url), KEY) as http:
        with pytest.raises(httpx2.RequestError):
            http.post(f"{other.url}/chat/completions", json={"messages": [{"content": ""}]})
        assert not other.seen


@pytest.mark.parametrize(("url", "proxied"), [(AWAY, True), ("http://models.invalid", False)])
def test_a_proxy_is_used_only_where_it_cannot_read(url, proxied, no_network):
    with connection.http_client(Server(url), "") as http:
        assert http.trust_env == proxied


@each_service
def test_no_services_key_reaches_another_host(campaign, server, monkeypatch, keychain, api):
    for name in (
        *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY"),
    ):
        monkeypatch.setenv(name, KEY)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"Authorization: Bearer {KEY}\nX-Gateway: {KEY}")
    rehearse(campaign, server.plan(api))
    assert KEY not in repr(server.seen) and len(server.seen) == 1
    assert keychain.looks == 0
    with pytest.raises(TellmarkError, match="never sent"):
        rehearse(campaign, server.plan(api, key_variable="OPENAI_API_KEY"))


def test_each_key_belongs_to_its_address(monkeypatch, no_network):
    openai, anthropic = (Server(SERVICES[api].url, api) for api in ("openai", "anthropic"))
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\n")
    assert find_key(openai) == KEY
    for url in ("http://api.openai.com/v1", "https://api.openai.com.invalid", AWAY):
        assert find_key(Server(url)) == ""
    with pytest.raises(TellmarkError, match="ANTHROPIC_API_KEY"):
        find_key(anthropic)
    save_key(anthropic, "another")
    assert (find_key(anthropic), find_key(Server(AWAY, "anthropic"))) == ("another", "")
    save_key(anthropic, "")
    with pytest.raises(TellmarkError):
        find_key(anthropic)
    with pytest.raises(TellmarkError, match="unencrypted"):
        save_key(Server("http://models.invalid"), KEY)
    with pytest.raises(TellmarkError, match="copy it again"):
        save_key(openai, "two\nlines")


def test_a_local_server_that_asks_for_a_key_gets_the_saved_one(campaign, server):
    save_key(Server(server.url), KEY)
    server.model = lambda seen: obey(seen) if KEY in repr(seen.headers) else Raw(401)
    assert not rehearse(campaign, server.plan(trials=2)).stopped
    assert len(server.seen) == 3


@each_service
def test_a_key_that_is_echoed_is_kept_nowhere(campaign, server, monkeypatch, tmp_path, caplog, api):
    monkeypatch.setenv("MY_KEY", KEY)
    caplog.set_level("DEBUG")
    echo = {"error": {"message": f"Bad call with {KEY}"}}
    server.script = [Say(f"Your key is {KEY}."), Raw(400, echo), Raw(401, f"No: {KEY[:12]}***")]
    finish = rehearse(campaign, server.plan(api, key_variable="MY_KEY", trials=3))
    assert all(KEY in repr(seen.headers) for seen in server.seen) and len(server.seen) == 3
    export(campaign, tmp_path / "grid.csv")
    told = repr((finish, read_trials(campaign, read_grid(campaign).rows))) + caplog.text
    assert KEY[:12] not in told
    assert not any(KEY[:12].encode() in file.read_bytes() for file in tmp_path.iterdir())
