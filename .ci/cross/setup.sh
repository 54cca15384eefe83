# shellcheck shell=bash
# For the scripts that build for another system: where their tools are kept, and how to get those.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=${CARGO_TARGET_DIR:-${here%/.ci/cross}/target}/cross-tools
mkdir -p "$tools"
rust_version=$(rustc --version | cut -d' ' -f2)

# apt_install PACKAGE...: installs those, unless they are all there.
apt_install() {
  local as_root=()
  if dpkg --status "$@" >/dev/null 2>&1; then
    return
  fi
  [[ $EUID == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "$@"
}

# conda_package NAME: installs a part of this version of Rust from conda-forge, and prints its prefix.
conda_package() {
  if [[ ! -d $tools/$1-$rust_version/lib ]]; then
    micromamba create --yes --quiet --no-deps --prefix "$tools/$1-$rust_version" -c conda-forge "$1=$rust_version" >&2
  fi
  echo "$tools/$1-$rust_version"
}
