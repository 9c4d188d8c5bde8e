"""Where both frozen programs, and their worker processes, start."""

import os
import sys

from tellmark.__main__ import main

# On Windows a program without a console has no streams, and libraries assume that it does.
sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
sys.stderr = sys.stderr or sys.stdout
main()
