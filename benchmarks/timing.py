"""Times a whole Python process, as a user would meet it."""

import subprocess
import sys
from typing import NamedTuple

# A small go-between starts it: on Linux a child's peak memory begins at its parent's.
_GO_BETWEEN = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024e-6)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def timed_process(*arguments: object) -> Timing:
    command = [sys.executable, "-c", _GO_BETWEEN, *map(str, arguments)]
    return Timing(*map(float, subprocess.check_output(command).split()))
