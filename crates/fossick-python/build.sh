#!/usr/bin/env bash
# Builds the wheel into OUT_DIR.
set -euo pipefail

profile=dev
if [[ ${1-} == --release ]]; then
    profile=release
    shift
fi
if [[ $# != 1 || $1 == -* ]]; then
    echo "usage: $0 [--release] OUT_DIR" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
out=$(mkdir -p "$1" && cd "$1" && pwd)
cd "$here/../.."

# In a fixed place, because PyO3 is rebuilt whenever the interpreter's path changes.
tools=${CARGO_TARGET_DIR:-$PWD/target}/python-build
bin=$tools/bin
if [[ ${OS-} == Windows_NT ]]; then
    bin=$tools/Scripts
fi
"$bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$tools"
"$bin/python" -m pip install --quiet --disable-pip-version-check \
    --constraint "$here/requirements-dev.txt" maturin
trap 'rm -f LICENSE-THIRD-PARTY' EXIT
"$bin/python" .ci/notices.py fossick-python "$(rustc --print host-tuple)"
"$bin/maturin" build --locked --profile "$profile" --out "$out"
