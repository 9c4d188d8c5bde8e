#!/bin/bash
# Builds the wheel from the source archive, installs it in a clean environment, and runs the demo.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH VIRTUAL_ENV

uv build --quiet --out-dir dist "$checkout"
uv venv --quiet --python '>=3.11' env
uv pip install --quiet --python env dist/*.whl
env/bin/tellmark demo demo
