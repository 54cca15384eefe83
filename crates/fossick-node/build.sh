#!/usr/bin/env bash
# Builds the package for this system, and packs its tarball into OUT_DIR.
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
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Cargo knows the library's place and name, which differ by system and by setting.
cargo build --manifest-path "$here/Cargo.toml" --locked --profile "$profile" \
    --message-format json-render-diagnostics >"$stage/cargo.jsonl"
library=$(node -p '
    fs.readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line))
        .findLast((message) => message.target?.name === "fossick_node").filenames[0]
' <"$stage/cargo.jsonl")
package_id=$(cargo pkgid --manifest-path "$here/Cargo.toml" --locked)

cp -R "$here"/{js,README.md,package.json,package-lock.json,tsconfig.json} "$here"/../../LICENSE-* "$stage"
cd "$stage"
npm ci --include=dev --ignore-scripts --prefer-offline --loglevel error
node_modules/.bin/tsc
cp "$library" dist/fossick.node
# With these, npm refuses the tarball on a system that could not load it.
npm pkg set "os[]=$(node -p process.platform)" "cpu[]=$(node -p process.arch)"
# The version is kept in one place, Cargo's.
npm pkg set "version=${package_id##*[#@]}"
npm pkg delete devDependencies
npm pack --loglevel error --pack-destination "$out"
