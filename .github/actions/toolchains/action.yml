name: Toolchains
description: Installs the oldest Rust, Python and Node that fossick supports

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --no-self-update
        rustup default "$version"
    - uses: actions/setup-python@v7
      with:
        python-version: "3.11"
    - uses: actions/setup-node@v7
      with:
        node-version: 20
