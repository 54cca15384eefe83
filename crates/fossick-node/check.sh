#!/usr/bin/env bash
# Lints the package, packs its tarball, installs that outside the checkout, and tests it there.
# Arguments, such as --release, go to build.sh.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# This also type-checks the source.
"$here/build.sh" "$@" "$scratch"
FOSSICK_BINARY=$("$here/../../.ci/binary-path")
export FOSSICK_BINARY

cp -R "$here"/{js,tests,examples,biome.json,package.json,package-lock.json,tsconfig.json} "$scratch"
cd "$scratch"
npm ci --include=dev --ignore-scripts --prefer-offline --loglevel error
node_modules/.bin/biome ci --error-on-warnings

# A project that is itself named fossick would import its own files, and not the tarball's.
npm pkg set name=fossick-tests
npm install --include=dev --prefer-offline --loglevel error ./fossick-*.tgz
node_modules/.bin/tsc --project tests
# Bun and Deno are large, so they are kept apart from what a build installs.
(cd tests/runtimes && npm ci --include=dev --ignore-scripts --prefer-offline --loglevel error)
FOSSICK_CHECKOUT=$here/../.. node --test --test-reporter spec compiled/*.test.js

# The examples have their own dependencies, so that a build need not install the SDKs.
(cd examples && npm ci --include=dev --ignore-scripts --prefer-offline --loglevel error)
node_modules/.bin/tsc --project examples
FOSSICK_CHECKOUT=$here/../.. node --test --test-reporter spec examples/out/*.test.js
