"""read_next.py FOSSICK REPOSITORY...: does grep show the code that a model read next?

Each grep of a repository's transcripts is made again, on the versions of its files that have the
lines which the transcript shows. A turn counts if all its calls read a range around a hit of the
turn before. It is reached if grep showed code around a hit in each of those ranges.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from transcripts import Call, conversations, git

# A read of more is not around a hit, but of the file.
MAX_READ_LINES = 300
# The arguments that bear on the lines. The files are those that had hits.
PASSED = ("pattern", "-i", "-A", "-B", "-C", "context", "multiline", "head_limit", "offset")

Place = tuple[str, int]


class History:
    """Every version of each file of a repository."""

    def __init__(self, repository: Path) -> None:
        self.repository = repository
        self.versions: dict[str, list[str]] = defaultdict(list)
        log = git(repository, "log", "--exclude=*entire/*", "--all", "--raw", "--no-abbrev",
                  "--no-renames", "--format=")  # fmt: skip
        for line in log.decode(errors="replace").splitlines():
            if line.startswith(":") and line.split()[4] != "D":
                self.versions[line.split("\t")[1]].append(line.split()[3])

    def path(self, written: str) -> str:
        """The longest ending of a path that is in the repository."""
        parts = written.replace("\\", "/").split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((ending for ending in endings if ending in self.versions), written)

    def text_with(self, path: str, hits: dict[int, str]) -> str | None:
        """The version that has most of these lines, if it has any."""
        best, best_count = None, 0
        for version in self.versions.get(path, []):
            lines = blob_lines(self.repository, version)
            count = sum(n <= len(lines) and lines[n - 1].strip() == hits[n].strip() for n in hits)
            if count > best_count:
                best, best_count = lines, count
            if count == len(hits):
                break
        return None if best is None else "\n".join(best)


@cache
def blob_lines(repository: Path, blob: str) -> list[str]:
    try:
        return git(repository, "cat-file", "blob", blob).decode(errors="replace").split("\n")
    except subprocess.CalledProcessError:
        return []


def hits_of(grep: Call, history: History) -> dict[str, dict[int, str]]:
    """The text of each hit in a transcript's result, by path and line."""
    hits: dict[str, dict[int, str]] = defaultdict(dict)
    for line in grep.result.splitlines():
        if found := re.match(r"(?:((?:[A-Z]:)?[^:\s]+):)??(\d+):(.*)", line):
            path = history.path(found[1] or grep.arguments.get("path", ""))
            hits[path][int(found[2])] = found[3]
    return hits


@dataclass
class Answer:
    text: str
    extra_bytes: int


def search(fossick: Path, grep: Call, files: dict[str, str]) -> Answer:
    arguments = {name: grep.arguments[name] for name in PASSED if name in grep.arguments}
    call = json.dumps(arguments | {"output_mode": "content"})
    with tempfile.TemporaryDirectory() as root:
        for path, text in files.items():
            Path(root, path).parent.mkdir(parents=True, exist_ok=True)
            Path(root, path).write_text(text)
        full, plain = (
            subprocess.run(
                [fossick, "call", "grep", call, *flags], cwd=root, capture_output=True, check=False
            ).stdout
            for flags in ([], ["--no-expand-definitions"])
        )
    return Answer(full.decode(), len(full) - len(plain))


def runs_of_code(answer: str) -> list[set[Place]]:
    """Each run of neighbouring lines that has context."""
    runs: list[list[tuple[Place, str]]] = []
    path = ""
    for line in answer.splitlines():
        if found := re.match(r"(\d+)([:-])", line):
            number = int(found[1])
            if not runs or runs[-1][-1][0] != (path, number - 1):
                runs.append([])
            runs[-1].append(((path, number), found[2]))
        elif line and not line.startswith(("[", "--")):
            path = line
    return [{place for place, _ in run} for run in runs if any(mark == "-" for _, mark in run)]


def lines_read(call: Call, history: History) -> set[Place] | None:
    """The lines of a read of a short range. None for any other call."""
    offset, limit = call.arguments.get("offset", 1), call.arguments.get("limit")
    if call.tool != "Read" or not isinstance(offset, int) or not isinstance(limit, int):
        return None
    if limit > MAX_READ_LINES:
        return None
    path = history.path(call.arguments.get("file_path", ""))
    return {(path, number) for number in range(offset, offset + limit)}


def measure(fossick: Path, repository: Path) -> Counter[str]:
    history, seen = History(repository), set()
    counts: Counter[str] = Counter()
    for turns in conversations(repository):
        for turn, following in pairwise(turns):
            greps = [call for call in turn if call.tool == "Grep"]
            if greps and greps[0].id not in seen:
                seen.add(greps[0].id)
                counts += measure_turn(fossick, greps, following, history)
    return counts


def measure_turn(
    fossick: Path, greps: list[Call], following: list[Call], history: History
) -> Counter[str]:
    reads = [lines_read(call, history) for call in following]
    ranges = [read for read in reads if read]
    counts = Counter({"grep turns": 1})
    hits: set[Place] = set()
    shown: set[Place] = set()
    is_replayed = True
    for grep in greps:
        of_grep = hits_of(grep, history)
        hits |= {(path, number) for path in of_grep for number in of_grep[path]}
        texts = {path: history.text_with(path, of_grep[path]) for path in of_grep}
        files = {path: text for path, text in texts.items() if text is not None}
        if any(path in of_grep and path not in files for path, _ in map(min, ranges)):
            is_replayed = False
        if not files:
            continue
        answer = search(fossick, grep, files)
        if answer.extra_bytes > 0:
            runs = runs_of_code(answer.text)
            wanted = [run for run in runs if any(run & read for read in ranges)]
            shown = shown.union(*runs)
            counts["showings"] += 1
            counts["wanted showings"] += bool(wanted)
            counts["excerpts"] += len(runs)
            counts["wanted excerpts"] += len(wanted)
            counts["bytes"] += answer.extra_bytes
    if ranges and len(ranges) == len(reads) and all(read & hits for read in ranges):
        counts["read turns"] += 1
        if is_replayed:
            counts["replayed"] += 1
            counts["reached"] += all(read & shown for read in ranges)
            counts["half shown"] += all(2 * len(read & shown) >= len(read) for read in ranges)
    return counts


def report(name: str, counts: Counter[str]) -> None:
    def share(part: str, whole: str) -> str:
        return f"{counts[part] / max(counts[whole], 1):.1%}"

    print(
        f"{name}: {counts['grep turns']} turns grep, {counts['read turns']} are followed by reads"
        f" around hits, {counts['replayed']} of those replayed\n"
        f"  reached {share('reached', 'replayed')}, half shown {share('half shown', 'replayed')};"
        f" {counts['showings']} showings, {share('wanted showings', 'showings')} wanted,"
        f" {counts['bytes'] // max(counts['showings'], 1)} bytes each;"
        f" {counts['excerpts']} excerpts, {share('wanted excerpts', 'excerpts')} wanted"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fossick", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for repository in options.repositories:
        counts = measure(options.fossick.resolve(), repository)
        report(str(repository), counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
