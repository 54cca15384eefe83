#!/usr/bin/env bash
# Packs one npm tarball into OUT_DIR. A PLATFORM is Node's name for a system and a CPU, and on Linux
# the C library: linux-x64-gnu, linux-arm64-musl, darwin-arm64, win32-x64.
set -euo pipefail

usage() {
    cat >&2 <<USAGE
usage: $0 whole OUT_DIR PLATFORM LIBRARY     fossick, with the binary inside
       $0 platform OUT_DIR PLATFORM LIBRARY  fossick-PLATFORM, which has only the binary
       $0 main OUT_DIR                       fossick, which depends on each of those in OUT_DIR
USAGE
    exit 2
}
case ${1-}:$# in
    whole:4 | platform:4 | main:2) ;;
    *) usage ;;
esac
kind=$1 platform=${3-} library=${4-}
here=$(cd "$(dirname "$0")" && pwd)
out=$(mkdir -p "$2" && cd "$2" && pwd)
# The version is kept in one place, Cargo's.
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../../Cargo.toml")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp "$here"/package.json "$here"/../../LICENSE-* "$stage"
fields=("version=$version")

add_javascript() {
    cp -R "$here"/{js,README.md,package-lock.json,tsconfig.json} "$stage"
    (
        cd "$stage"
        npm ci --include=dev --ignore-scripts --prefer-offline --loglevel error >&2
        node_modules/.bin/tsc
    )
}

# Writes Bun's form of js/embedded.ts. Each argument is PLATFORM=SPECIFIER. Bun's bundler drops the
# branches of other systems, and allows a missing package only inside a `try`.
add_bun_loader() {
    local entry os cpu
    {
        echo 'exports.embedded = (onError) => {'
        for entry; do
            IFS=- read -r os cpu _ <<<"${entry%=*}"
            cat <<JS
  try {
    if (process.platform === "$os" && process.arch === "$cpu") return require("${entry#*=}");
  } catch (error) {
    onError(error);
  }
JS
        done
        echo '};'
    } >"$stage/dist/embedded-bun.cjs"
}

add_binary() {
    mkdir -p "$stage/dist"
    cp "$library" "$stage/dist/fossick.node"
    # With these, npm does not install the package on a system that could not load it.
    local os cpu libc
    IFS=- read -r os cpu libc <<<"$platform"
    fields+=("os[]=$os" "cpu[]=$cpu")
    if [[ $libc ]]; then
        fields+=("libc[]=${libc/gnu/glibc}")
    fi
}

unused=(devDependencies)
case $kind in
    whole)
        add_javascript
        add_binary
        add_bun_loader "$platform=./fossick.node"
        ;;
    platform)
        add_binary
        fields+=("name=fossick-$platform" "description=The binary of fossick for $platform")
        fields+=(main=dist/fossick.node)
        unused+=(exports imports keywords type types)
        ;;
    main)
        # It has only our own code.
        rm -f "$stage/LICENSE-THIRD-PARTY"
        binaries=()
        for tarball in "$out"/fossick-*-*-"$version".tgz; do
            if [[ ! -f $tarball ]]; then
                echo "$0: there is no platform's package in $out" >&2
                exit 2
            fi
            name=$(basename "$tarball" "-$version.tgz")
            fields+=("optionalDependencies.$name=$version")
            binaries+=("${name#fossick-}=$name")
        done
        add_javascript
        add_bun_loader "${binaries[@]}"
        ;;
esac
cd "$stage"
npm pkg delete "${unused[@]}"
npm pkg set "${fields[@]}"
npm pack --loglevel error --pack-destination "$out"
