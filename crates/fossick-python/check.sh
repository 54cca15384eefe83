#!/usr/bin/env bash
# Lints the package, builds its wheel, installs that outside the checkout, and tests it there.
# Arguments, such as --release, go to build.sh.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 RUFF_NO_CACHE=true

"$here/build.sh" "$@" "$scratch/wheel"
FOSSICK_BINARY=$("$here/../../.ci/binary-path")
export FOSSICK_BINARY
python3 -m venv "$scratch/venv"
PATH=$scratch/venv/bin:$scratch/venv/Scripts:$PATH
pip install --quiet --constraint "$here/requirements-dev.txt" mypy pytest ruff "$scratch"/wheel/*.whl

cd "$scratch"
ruff check "$here"
ruff format --check "$here"
mypy --strict "$here/python/fossick"
# Apart, so that the tests see the types that the wheel carries.
mypy --strict "$here/tests"
python -m mypy.stubtest fossick._native
pytest -p no:cacheprovider -W error -o faulthandler_timeout=120 --quiet "$here/tests"

# Last, so that everything above is checked without the SDKs.
pip install --quiet --no-compile --requirement "$here/examples/requirements.txt"
# mypy 2.5 crashes on the cache that the runs above leave.
rm -r .mypy_cache
mypy --strict "$here/examples"
pytest -p no:cacheprovider -o faulthandler_timeout=120 --quiet "$here/examples"
