# Where the corpora and the peers are kept: about 4 GB, outside the checkout.
data := env("FOSSICK_BENCH_DIR", cache_directory() / "fossick-bench")
target := env("CARGO_TARGET_DIR", "target")
release := target / "release"
lab := release / "fossick-benches " + quote(data)

# Run the tests
test:
    cargo test

# Run all that CI runs
ci:
    bash .ci/run

# Time fossick beside its peers. Name suites to run only those. FOSSICK_BENCH_REPLAY holds the arguments of `replay`, and FOSSICK_BENCH_TGREP the path of tgrep
bench *suites="cold no-literal macos-path slow-mount evicted sandbox memory warm watch selective lookup shell index read remote documents packages wide replay": _lab
    if echo {{ suites }} | grep -qwE 'packages|wide|replay'; then {{ just_executable() }} _packages; fi
    if echo {{ suites }} | grep -qw macos-path; then {{ just_executable() }} _portable; fi
    for suite in {{ suites }}; do \
        echo "== $suite"; \
        if [ "$suite" != replay ]; then {{ lab }} "$suite" || exit; \
        elif [ -n "${FOSSICK_BENCH_REPLAY:-}" ]; then {{ lab }} replay $FOSSICK_BENCH_REPLAY || exit; \
        else echo "not run: FOSSICK_BENCH_REPLAY names no calls"; fi; \
    done

# Draw docs/speed.svg from the times that `bench` last took, if rg was steady
chart: _lab
    {{ lab }} chart

# Replay agents' greps and globs: CALLS TREE, any number of times. Each line of CALLS is {"tool": …, "args": {…}}
[positional-arguments]
replay +pairs: _lab _packages
    {{ lab }} replay "$@"

# Replay agents' shell commands through the shims. Each line of COMMANDS is {"source": …, "command": …}, run in TREES/source
shell-replay commands trees: _lab
    {{ lab }} shell-replay {{ quote(commands) }} {{ quote(trees) }}

# Compare the answers with rg's, byte for byte
parity: _lab
    {{ lab }} parity

# Compare the definitions in any trees with tree-sitter's, and time the scanner
[positional-arguments]
definitions +trees:
    python3 -m venv {{ quote(data) }}/tree-sitter
    {{ quote(data) }}/tree-sitter/bin/pip install --quiet --requirement benches/peers/definitions-requirements.txt
    cargo build --release --locked -p fossick-outline --example definitions
    {{ quote(data) }}/tree-sitter/bin/python -B benches/peers/definitions.py {{ release }}/examples/definitions "$@"
    {{ release }}/examples/definitions --speed "$@"

# Make again the greps in repositories' transcripts, and say how often they show what was read next
[positional-arguments]
read-next +repositories:
    cargo build --release --locked -p fossick-cli
    python3 -B benches/peers/read_next.py {{ release }}/fossick "$@"

# Count read_file's answers in real tokenizers
tokens: _lab
    npm install --silent --prefix {{ quote(data) }}/node tiktoken@1.0.22 @anthropic-ai/tokenizer@0.0.4
    node benches/tokens.mjs {{ quote(data) }} {{ release }}/fossick

# Strain the promises, each suite within 2 GB of data and ten minutes. It needs FUSE, and gVisor's runsc
stress *suites="deadlines scarcity hunger reads worst-cases flood odd-trees sharing freshness stored-index index-watcher gvisor": _lab
    for suite in {{ suites }}; do echo "== $suite"; prlimit --data=2000000000 timeout 600 {{ lab }} "$suite" || exit; done

# Run each fuzz target. It needs cargo-fuzz
fuzz seconds="60" *targets="arguments globs index stored regex outline pdf office file":
    #!/usr/bin/env bash
    set -eu
    for target in {{ targets }}; do
        mkdir -p "fuzz/corpus/$target"
        seeds=() options=(-max_len=256)
        if [ -d "fuzz/seeds/$target" ]; then
            seeds=("fuzz/corpus/$target" "fuzz/seeds/$target")
            options=(-max_len=16384 -timeout=20 "-dict=fuzz/dictionaries/$target.dict")
        fi
        cargo fuzz run --sanitizer none --codegen-units 16 "$target" ${seeds[@]+"${seeds[@]}"} -- -max_total_time={{ seconds }} "${options[@]}"
    done

# Run the tests for Windows, under Wine. It needs Debian 12 on x86-64
[positional-arguments]
wine *args:
    .ci/cross/wine cargo test --locked --no-fail-fast "$@"

# Run the engine's and the binary's tests for Arm with musl, under qemu-user. It needs Debian and Linux 6.7
[positional-arguments]
arm *args:
    .ci/cross/musl aarch64 cargo-zigbuild test --locked --no-fail-fast --target aarch64-unknown-linux-musl \
        --config profile.dev.package.fossick-outline.opt-level=2 -p fossick-search -p fossick-cli "$@"

# Search with the static x86-64 binary in an empty root directory, and time it beside the usual one
musl: _lab
    .ci/cross/musl x86_64 cargo-zigbuild build --release --locked --target x86_64-unknown-linux-musl \
        -p fossick-cli --features mimalloc
    .ci/cross/empty-root {{ target }}/x86_64-unknown-linux-musl/release
    cp {{ target }}/x86_64-unknown-linux-musl/release/fossick {{ release }}/fossick-static
    cp {{ target }}/x86_64-unknown-linux-musl/release/fossick-shim {{ release }}/fossick-shim-static
    {{ lab }} static

# Install the last commit in every supported way, and search with each
install-trials:
    bash .ci/install-trials

_lab:
    benches/setup.sh {{ quote(data) }}
    cargo build --release --locked -p fossick-cli -p fossick-benches

# The second build puts the usual binaries back.
_portable:
    cargo build --release --locked -p fossick-cli -p fossick-benches --features fossick-search/portable
    cp {{ release }}/fossick {{ release }}/fossick-portable
    cargo build --release --locked -p fossick-cli -p fossick-benches

_packages:
    crates/fossick-python/build.sh --release {{ quote(data / "packages") }}
    crates/fossick-node/build.sh --release {{ quote(data / "packages") }}
    {{ quote(data) }}/venv/bin/pip install --quiet --force-reinstall {{ quote(data) }}/packages/*.whl
    npm install --silent --prefix {{ quote(data) }}/node {{ quote(data) }}/packages/*.tgz
