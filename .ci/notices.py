"""Writes LICENSE-THIRD-PARTY in the checkout, for the scripts that pack each LICENSE-* there.

Each caller deletes it on exit, or a later `pip install .` would pack it, stale.

It has the notices of all that a build links or embeds: the crates that Cargo.lock gives PACKAGE on
TARGET, Rust's standard library, and any further licence files.
"""

import argparse
import html
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
# Embedded fonts and tables have their own notices, at any depth, or in the README beside them.
NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice|^assets/readme", re.IGNORECASE)
NOT_BUILT = {"tests", "examples", "benches", "fuzz", ".github"}
HEADER = """\
fossick is under the terms of LICENSE-MIT or LICENSE-APACHE. This build also holds the software
below. It is based in part on the work of the Independent JPEG Group.
"""


def run(*command: str) -> str:
    return subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8")


def linked_crates(package: str, target: str) -> list[dict[str, Any]]:
    selection = ["--locked", "--all-features"]
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = run("cargo", "tree", *selection, *edges, "--package", package, "--target", target)
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    platform = ["--filter-platform", target]
    metadata = json.loads(run("cargo", "metadata", *selection, *platform, "--format-version", "1"))
    return [
        crate
        for crate in metadata["packages"]
        if crate["source"] and f"{crate['name']} v{crate['version']}" in linked
    ]


def notices_of(crate: dict[str, Any]) -> list[str]:
    root = Path(crate["manifest_path"]).parent
    texts = []
    for path in sorted(root.rglob("*")):
        below = path.relative_to(root)
        if below.parts[0] in NOT_BUILT or path.suffix == ".rs" or not path.is_file():
            continue
        if NOTICE_NAME.search(below.as_posix()):
            texts.append(path.read_text(encoding="utf-8", errors="replace"))
    return texts


def missing_notices(crate: dict[str, Any], crates: list[dict[str, Any]]) -> list[str]:
    """The notices of a crate that names its licence, but was published without the text."""
    for other in crates:
        is_sibling = all(other[key] == crate[key] for key in ("repository", "license"))
        if crate["repository"] and is_sibling and (texts := notices_of(other)):
            return texts
    choices = re.split(r" OR |/", crate["license"])
    if "Apache-2.0" in choices:
        return ["Used under the terms in LICENSE-APACHE."]
    if "MIT" not in choices:
        sys.exit(f"{crate['name']} has no licence file, and is under {crate['license']}")
    holders = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
    mit = (CHECKOUT / "LICENSE-MIT").read_text(encoding="utf-8")
    return [f"Copyright (c) {holders}\n\n{mit[mit.index('Permission is hereby') :]}"]


def standard_library_notice() -> str:
    sysroot = Path(run("rustc", "--print", "sysroot").strip())
    path = sysroot / "share/doc/rust/COPYRIGHT-library.html"
    if not path.is_file():
        sys.exit(
            f"{path} is missing, and a package must carry the standard library's notices. "
            "Build with a toolchain from rustup, whose rustc component has that file."
        )
    page = path.read_text(encoding="utf-8")
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    return re.sub(r"\n\s*\n\s*", "\n\n", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package")
    parser.add_argument("target")
    parser.add_argument("further", nargs="*", type=Path)
    args = parser.parse_args()

    # Many crates have the same text, which is given once.
    holders: defaultdict[str, list[str]] = defaultdict(list)
    crates = linked_crates(args.package, args.target)
    for crate in crates:
        texts = notices_of(crate) or missing_notices(crate, crates)
        for text in dict.fromkeys(text.strip() for text in texts):
            holders[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    for path in args.further:
        holders[path.read_text(encoding="utf-8").strip()].append(path.parent.name)
    holders[standard_library_notice().strip()].append("Rust's standard library")

    sections = [HEADER]
    for text, names in holders.items():
        sections.append("\n".join(["=" * 80, *names, "-" * 80, text, ""]))
    (CHECKOUT / "LICENSE-THIRD-PARTY").write_bytes("\n".join(sections).encode())


if __name__ == "__main__":
    main()
