import time
from functools import partial
from operator import call

from tellmark.workers import run_each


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
