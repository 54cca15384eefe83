name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The same tests as below, and the lints.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchains
      - run: bash .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
        command:
          - cargo test --locked --no-fail-fast
          - crates/fossick-python/check.sh
          - crates/fossick-node/check.sh
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchains
      - run: ${{ matrix.command }}
