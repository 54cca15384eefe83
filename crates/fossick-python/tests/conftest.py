import os
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import pytest

from fossick import Engine

FILES = {
    "src/main.py": "import tides\n\n# TODO: read the port\nprint(tides.high())\n",
    "src/tides.py": "def high():\n    return 4.2  # TODO: metres\n",
    "README.md": "# Tides\n",
    "build/out.py": "# TODO: generated\n",
    "key.pem": "TODO: secret\n",
    ".gitignore": "build/\n",
}

# A PNG of one pixel.
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="

PRELUDE = r"""
import asyncio, os, signal, sys, threading
import fossick

engine = fossick.Engine(".", timeout=3600, threads=1, cache_limit=0)
# Unicode word boundaries leave the regex only its slowest engine.
SLOW = r"\b\w{3}\b\s\b\w{30}\b"

def wait_until_idle():
    "Returns once nothing holds an engine, which a running search does."
    while sys.platform == "linux" and len(os.listdir("/proc/self/task")) > 1:
        os.sched_yield()
"""


@pytest.fixture
def root(tmp_path: Path) -> Path:
    root = tmp_path.resolve() / "root"
    for age, (name, text) in enumerate(FILES.items()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
        os.utime(root / name, (0, 1000 - age))
    return root


@pytest.fixture
def engine(root: Path) -> Engine:
    return Engine(root, deny="*.pem")


@pytest.fixture(scope="session")
def run_endless(tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], str]:
    """Runs a script in a tree where `SLOW` matches at once, then searches 10 GB for nothing."""
    tree = tmp_path_factory.mktemp("endless")
    (tree / "a").write_text("one " + "x" * 30 + "\n")
    (tree / "b").write_text(("éé ü " * 150 + "\n") * 4000, encoding="utf-8")
    for number in range(2000):
        # NTFS allows a file 1,023 further names, so each thousand starts with a copy.
        first = number - number % 1000
        if number == first:
            shutil.copy(tree / "b", tree / f"b{number}")
        else:
            os.link(tree / f"b{first}", tree / f"b{number}")

    def run(script: str) -> str:
        command = [sys.executable, "-W", "ignore:This process", "-c"]
        command.append(PRELUDE + textwrap.dedent(script))
        done = subprocess.run(command, cwd=tree, capture_output=True, text=True, timeout=100)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
