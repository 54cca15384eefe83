#!/usr/bin/env bash
# Fetches the peers and the corpora into the directory given, unless they are there already.
# The kernel comes from Debian's archive. Elsewhere, put a Linux 6.1 tree at DIR/linux first.
set -euo pipefail
mkdir -p "$1"
cd "$1"

# Moves an unpacked tree into place as an empty repository, so that its ignore files apply.
adopt() {
  git init --quiet --template= "$1"
  mv "$1" "$2"
}

[ -x tools/bin/rg ] || cargo install ripgrep --version 15.2.0 --locked --root tools

# Debian's ugrep is old and slow.
[ -x ugrep/bin/ugrep ] || micromamba create --yes --quiet --prefix "$PWD/ugrep" -c conda-forge ugrep=7.6.0

scratch=$(mktemp -d -p .)
trap 'rm -rf "$scratch"' EXIT

if [ ! -d linux ]; then
  (cd "$scratch" && apt-get download linux-source-6.1 && dpkg-deb -x ./*.deb .)
  tar -xf "$scratch/usr/src/linux-source-6.1.tar.xz" -C "$scratch"
  # Debian ends the file with rules that ignore everything.
  sed -i '/^# Debian packaging/,$d' "$scratch/linux-source-6.1/.gitignore"
  adopt "$scratch/linux-source-6.1" linux
fi

if [ ! -x tools/bin/fd ]; then
  cargo install fd-find --version 10.4.2 --locked --root tools
fi

if [ ! -d venv ]; then
  python3 -m venv venv
  venv/bin/pip install --quiet pillow==13.1.0 reportlab rgapi==0.2.3
fi

if [ ! -d django ]; then
  venv/bin/pip download --quiet --no-deps --no-binary django --dest "$scratch" django==5.2
  mkdir "$scratch/django"
  tar -xf "$scratch"/*jango-5.2.tar.gz -C "$scratch/django" --strip-components 1
  adopt "$scratch/django" django
fi

# Real repositories have an index. This one lists the files that are not ignored, and stores none.
for tree in linux django; do
  if [ ! -f "$tree/.git/index" ]; then
    git -C "$tree" ls-files -z --others --exclude-standard |
      git -C "$tree" update-index -z --add --info-only --stdin
  fi
done

[ -d node/node_modules/@ff-labs ] || npm install --silent --prefix node @ff-labs/fff-node@0.11
