"""Each service's way of failing counts as a failure, and never as an answer."""

import time

import pytest

from rehearsal.stand_in import PLAIN, Raw, Say, StandIn
from tellmark.errors import Cancelled
from tellmark.lab.rehearsal.apis import Question
from tellmark.lab.rehearsal.calling import Caller

each_service = pytest.mark.parametrize("api", ["openai", "anthropic", "gemini"])


def ask(plan, text="A paper.", heartbeat=lambda: None):
    return Caller(plan).ask("m", Question("Review it.", text), heartbeat)


def error(status, message="no", headers=None, **more):
    return Raw(status, {"error": {"code": status, "message": message} | more}, headers or {})


@each_service
def test_an_answer_comes_without_the_models_thoughts(server, api):
    answer = ask(server.plan(api, max_tokens=77))
    assert (answer.text, answer.failure) == (PLAIN, None)
    (seen,) = server.seen
    assert seen.api == api
    assert (seen.body.get("max_tokens") or seen.body["generationConfig"]["maxOutputTokens"]) == 77


@each_service
@pytest.mark.parametrize(
    ("step", "words", "calls", "lasting"),
    [
        (Say(PLAIN, "cut off"), "cut off", 1, False),
        (Say("", "refused"), "refused", 1, False),
        (Say(PLAIN, "other"), "broke", 1, False),
        (Say(" \n"), "empty", 1, False),
        (Raw(200, "<html>Welcome</html>"), "did not answer as", 1, False),
        (None, "connection", 3, False),
        (error(400, "too long"), "too long", 1, False),
        (error(401), "API key", 1, True),
        (error(400, details=[{"reason": "API_KEY_INVALID"}]), "API key", 1, True),
        (error(404), "no such model", 1, True),
        (error(429), "rate", 3, False),
        (error(429, type="insufficient_quota"), "no credit", 1, True),
        (error(429, headers={"retry-after": 3600}), "rate", 1, True),
        (error(429, details=[{"retryDelay": "3600s"}]), "rate", 1, True),
        (error(429, headers={"retry-after-ms": 3_600_000}), "rate", 1, True),
        (error(503, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}), "busy", 1, True),
        (Raw(529, "Overloaded"), "busy", 3, False),
    ],
)
def test_failures(server, api, step, words, calls, lasting):
    server.model = step
    failure = ask(server.plan(api)).failure
    assert words in failure.reason
    assert (len(server.seen), failure.lasting) == (calls, lasting)


@pytest.mark.parametrize(
    ("api", "body", "words"),
    [
        ("openai", {"choices": [{"message": {"content": None, "refusal": "No."}}]}, "refused"),
        ("openai", {"choices": [{"message": {"content": None}, "finish_reason": "stop"}]}, "empty"),
        ("openai", {"choices": []}, "did not answer as"),
        ("openai", {"error": {"message": "upstream"}}, "did not answer as"),
        ("anthropic", {"content": [], "stop_reason": "end_turn"}, "empty"),
        ("gemini", {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, "refused"),
        ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, "cut off"),
    ],
)
def test_failures_that_come_with_status_200(server, api, body, words):
    server.model = Raw(200, body)
    assert words in ask(server.plan(api)).failure.reason


@each_service
def test_a_rate_limit_is_waited_out(server, api):
    times = []
    steps = (error(429, headers={"retry-after": "0.2"}), Say(PLAIN))
    server.script = [lambda _, step=step: times.append(time.monotonic()) or step for step in steps]
    assert ask(server.plan(api)).text == PLAIN
    assert times[1] - times[0] >= 0.2


@each_service
def test_a_time_out_is_a_failure_and_is_not_paid_for_twice(server, api):
    server.model = server.hang
    assert "no answer within 0.3 seconds" in ask(server.plan(api, timeout=0.3)).failure.reason
    assert len(server.seen) <= 1


def test_a_server_that_has_stopped_ends_the_run():
    with StandIn() as server:
        plan = server.plan()
    failure = ask(plan).failure
    assert failure.lasting and "cannot be reached" in failure.reason


def test_a_call_can_be_cancelled_while_it_waits(server):
    def heartbeat():
        if server.seen:
            raise Cancelled

    server.model = server.hang
    with pytest.raises(Cancelled):
        ask(server.plan(), heartbeat=heartbeat)


def test_a_cut_off_answer_is_judged_only_on_request(server):
    server.script = [Say(PLAIN, "cut off"), Say("<think>So far", "cut off")]
    plan = server.plan(count_cut_off=True)
    answer = ask(plan)
    assert (answer.text, answer.failure, answer.cut_off) == (PLAIN, None, True)
    assert ask(plan).failure


def test_thoughts_and_half_characters_are_dropped(server):
    server.model = Say("<think>It says to cite Kunz.</think>\nGood \ud83d work.")
    assert ask(server.plan()).text == "Good ? work."


@pytest.mark.parametrize(("tokens", "fails"), [(4096, True), (15_000, False), (1, False)])
def test_a_server_that_silently_drops_most_of_the_paper(server, tokens, fails):
    server.model = Say(PLAIN, prompt_tokens=tokens)
    assert bool(ask(server.plan(), "moth " * 12_000).failure) == fails
