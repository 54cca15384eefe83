# shellcheck shell=bash
# For the scripts that try an installation: enters a new directory, which has a tree to search and
# an empty Python environment.
scratch=$(mktemp -d)
trap 'cd /; rm -rf "$scratch"' EXIT
cd "$scratch" || exit
mkdir tree
echo kiwi >tree/found.txt
python3 -m venv venv
PATH=$scratch/venv/bin:$scratch/venv/Scripts:$PATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

# expect NAME COMMAND...: the command must print the name of the file that matches.
expect() {
  [[ $("${@:2}" | tr -d '\r') == found.txt ]] || { echo "FAILED: $1" >&2; exit 1; }
  echo "ok: $1"
}

# expect_binary NAME COMMAND...: the command is fossick.
expect_binary() {
  expect "$@" call grep '{"pattern": "kiwi"}' --root tree
}

# expect_shims NAME FOSSICK: the small binary is beside FOSSICK, and its rg searches.
expect_shims() {
  "$2" shims shims >/dev/null
  [[ -x $2-shim ]] || { echo "FAILED: $1: there is no fossick-shim" >&2; exit 1; }
  (cd tree && expect "$1" ../shims/rg --files-with-matches kiwi </dev/null)
}

# expect_notices NAME FILE: FILE has the notices of embedded fonts and tables, and of JPEG's authors.
expect_notices() {
  local holder
  for holder in Foxit WHATWG 'Independent JPEG Group'; do
    grep -q "$holder" "$2" || { echo "FAILED: $1: no notice of $holder" >&2; exit 1; }
  done
}

expect_python() {
  expect "$1" python -c 'import fossick; print(fossick.Engine("tree").grep("kiwi").files[0].path)'
}

expect_node() {
  expect "$1" node --input-type module -e \
    'import { Engine } from "fossick"; console.log((await new Engine("tree").grep("kiwi")).files[0].path)'
}
