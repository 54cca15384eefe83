"""scan.py RG: for each line `who pattern` on stdin, scans the current directory and prints
`[milliseconds, lines]`."""

import json
import subprocess
import sys
import time

import fossick
import rgapi  # type: ignore[import-not-found]  # Only the benchmarks install it.

ENGINE = fossick.Engine(".", cache_limit=0)


def scan(who: str, pattern: str) -> int:
    if who == "fossick":
        return sum(len(file.lines) for file in ENGINE.grep(pattern).files)
    if who == "rgapi":
        return len(rgapi.rg(pattern, ".", hidden=True))
    command = [sys.argv[1], "--no-config", "--hidden", "-n", pattern, "."]
    return len(subprocess.run(command, capture_output=True, check=True).stdout.splitlines())


for request in sys.stdin:
    start = time.perf_counter()
    lines = scan(*request.split())
    print(json.dumps([(time.perf_counter() - start) * 1e3, lines]), flush=True)
