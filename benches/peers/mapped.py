"""mapped.py FILE: stores each line of stdin at the start of FILE, through one live mapping."""

import mmap
import sys
from pathlib import Path

with Path(sys.argv[1]).open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
    for line in sys.stdin.buffer:
        mapping[: len(line)] = line
        print("stored", flush=True)
