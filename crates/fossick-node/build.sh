#!/usr/bin/env bash
# Builds the package for this system, and packs it into OUT_DIR as one tarball.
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

# Cargo knows the library's place and name, which differ by system and by setting.
messages=$(cargo build --manifest-path "$here/Cargo.toml" --locked --profile "$profile" \
    --message-format json-render-diagnostics)
library=$(node -p '
    fs.readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line))
        .findLast((message) => message.target?.name === "fossick_node").filenames[0]
' <<<"$messages")
platform=$(node -p 'process.platform + "-" + process.arch')
if [[ $platform == linux-* ]]; then
    platform+=-$(node -p 'process.report.getReport().header.glibcVersionRuntime ? "gnu" : "musl"')
fi
trap 'rm -f "$here/../../LICENSE-THIRD-PARTY"' EXIT
python3 "$here/../../.ci/notices.py" fossick-node "$(rustc --print host-tuple)"
"$here/pack.sh" whole "$1" "$platform" "$library"
