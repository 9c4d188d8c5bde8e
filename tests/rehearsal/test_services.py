"""What each service's documentation asks of a call. No call here leaves the process."""

import json
import ssl

import httpx2
import pytest

from tellmark.errors import TellmarkError
from tellmark.lab.rehearsal.apis import APIS, Call, Question
from tellmark.lab.rehearsal.calling import Caller
from tellmark.lab.rehearsal.connection import http_client
from tellmark.lab.rehearsal.failures import explain
from tellmark.lab.rehearsal.server import Server


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("https://api.openai.com/v1", {"max_completion_tokens": 9, "store": False}),
        ("https://eu.api.openai.com/v1", {"max_completion_tokens": 9, "store": False}),
        ("https://notapi.openai.com.example/v1", {"max_tokens": 9}),
    ],
)
def test_openai_is_asked_to_store_nothing(no_network, url, options):
    sent = []

    def answer(request):
        sent.append(json.loads(request.content))
        return httpx2.Response(200, json={"choices": [{"message": {"content": "Fine."}}]})

    with httpx2.Client(transport=httpx2.MockTransport(answer)) as http:
        APIS["openai"].send(Call(Server(url), "m", Question("Review."), 9), "key", http)
    assert {k: v for k, v in sent[0].items() if k not in ("model", "messages")} == options


def test_a_call_too_large_for_anthropic_is_not_sent(server):
    question = Question("Review.", pdf=bytes(24_100_000))
    answer = Caller(server.plan("anthropic")).ask("m", question, lambda: None)
    assert "at most 32 MB" in answer.failure.reason and not server.seen


def test_a_bad_certificate_has_its_own_message():
    error = httpx2.ConnectError("refused")
    error.__context__ = ssl.SSLCertVerificationError()
    failure = explain(error, Server("https://models.example/v1"), "")
    assert "certificate" in failure.reason and not failure.passing


def test_a_socks_proxy_has_its_own_message(no_network, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1080")
    with pytest.raises(TellmarkError, match="SOCKS proxy"):
        http_client(Server("https://models.example/v1"), "")
