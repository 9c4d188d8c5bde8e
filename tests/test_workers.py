import os
import time
from functools import partial
from operator import call

import pytest

from tellmark.workers import head_start, run_each


def test_a_hang_a_crash_and_an_error_each_fail_alone(caplog):
    jobs = {
        "hang.pdf": partial(time.sleep, 600),
        "crash.pdf": partial(exec, "import os, time; time.sleep(1); os._exit(3)"),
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
        assert "crashed" in str(run(partial(exec, "import os, time; time.sleep(1); os._exit(3)")))
        assert run(HAS_WAVE) == [True]
        assert sorted(run(*(partial(abs, -n) for n in range(40)))) == list(range(40))
    assert run(HAS_WAVE) == [False]


def test_an_abandoned_run_leaves_its_workers_free():
    def give_up(label, done, total):
        if time.monotonic() > deadline:
            raise KeyboardInterrupt

    with head_start(1):
        deadline, hang = time.monotonic() + 1, partial(time.sleep, 600)
        with pytest.raises(KeyboardInterrupt):
            list(run_each(call, [hang], 1, name=str, label="", progress=give_up))
        assert run(partial(int, "7")) == [7]
