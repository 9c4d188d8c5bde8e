import multiprocessing
import os
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import count
from operator import call

import pytest

from tellmark.errors import Cancelled
from tellmark.faults import Fault
from tellmark.workers import head_start, run_each

CRASH = partial(os._exit, 3)


def test_a_hang_a_crash_and_an_error_each_fail_alone(caplog):
    jobs = {
        "hang.pdf": partial(time.sleep, 600),
        "crash.pdf": CRASH,
        "odd.pdf": partial(int, "confidential"),
        "good.pdf": partial(int, "7"),
    }
    names = {job: name for name, job in jobs.items()}
    ran = run_each(call, jobs.values(), 4, name=names.get, label="", time_limit=5)
    outcomes = {names[job]: str(outcome) for job, outcome in ran}
    assert outcomes["good.pdf"] == "7"
    assert outcomes["hang.pdf"].startswith("hang.pdf took more than 5 seconds")
    assert outcomes["crash.pdf"].startswith("crash.pdf crashed")
    assert outcomes["odd.pdf"].startswith("Tellmark met an error of its own while it worked on odd")
    assert "ValueError" in caplog.text and "confidential" not in caplog.text + outcomes["odd.pdf"]


def run(*jobs):
    return [outcome for _, outcome in run_each(call, jobs, len(jobs), name=str, label="")]


HAS_WAVE = partial(eval, "'wave' in __import__('sys').modules")


def test_workers_with_a_head_start_serve_each_run_and_survive_a_crash():
    with head_start(1, "wave", "no_such_module"):
        assert run(os.getpid) == run(os.getpid) != [os.getpid()]
        assert "crashed" in str(run(CRASH))
        assert run(HAS_WAVE) == [True]
        assert sorted(run(*(partial(abs, -n) for n in range(40)))) == list(range(40))
    assert run(HAS_WAVE) == [False]


def test_a_crash_at_once_is_put_down_to_its_own_job():
    jobs = [partial(os._exit, 3) if n % 3 == 0 else partial(bytes, 2_000_000) for n in range(18)]
    ran = list(run_each(call, jobs, len(jobs), name=lambda job: "a.pdf", label=""))
    assert len(ran) == len(jobs)
    for job, outcome in ran:
        assert outcome == job() if job.func is bytes else "a.pdf crashed" in str(outcome)


def test_a_cancelled_run_ends_its_workers_though_they_hang():
    calls = count()

    def cancel(label, done, total):
        if next(calls) == 10:
            raise Cancelled

    before = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        list(run_each(call, [partial(time.sleep, 600)] * 9, 9, name=str, label="", progress=cancel))
    assert set(multiprocessing.active_children()) <= before


def test_a_result_that_cannot_be_sent_is_our_fault_and_not_the_files():
    assert isinstance(run(threading.Lock)[0], Fault)


def test_workers_that_cannot_start_are_no_files_fault(tmp_path):
    (script := tmp_path / "unguarded.py").write_text(
        "from tellmark.workers import run_each\n"
        "print(list(run_each(abs, [1], 1, name=str, label='')))"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert not ran.stdout and ran.stderr.endswith("A worker did not start.\n")


def test_a_worker_that_died_while_idle_is_replaced_without_blame():
    before = set(multiprocessing.active_children())
    with head_start(1):
        assert run(partial(int, "7")) == [7]
        (worker,) = set(multiprocessing.active_children()) - before
        worker.kill()
        worker.join()
        assert run(partial(int, "8")) == [8]


def test_a_busy_worker_ends_when_its_parent_is_killed():
    job = "print('busy', flush=True); import time; time.sleep(600)"
    script = (
        "from tellmark.workers import run_each;"
        f"list(run_each(exec, [{job!r}], 1, name=str, label=''))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"busy"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the worker held that pipe too


def test_no_worker_starts_without_a_job(monkeypatch):
    monkeypatch.setattr("tellmark.workers._Worker", lambda *_: pytest.fail("It started one."))
    assert list(run_each(abs, [], 0, name=str, label="")) == []
