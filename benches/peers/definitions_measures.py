"""How one file's definitions compare with those that are expected."""

import re
from collections import defaultdict
from typing import NamedTuple

from definitions_oracle import Expected, Reading

MEASURES = ("names", "lines", "precision", "recall", "others")
# fossick cuts long names.
NAME_LENGTH = 40


class Reported(NamedTuple):
    kind: str
    name: str
    line: int
    end: int


# How many were counted, and a line and a note for each miss.
Result = tuple[int, list[tuple[int, str]]]


def plain(name: str) -> str:
    return re.sub(r"""[\s"'`]""", "", name).replace("::", ".").lstrip("$@:[").rstrip("]")


def same_name(expected: Expected, reported: Reported) -> bool:
    """Either name may be qualified, as `symbol` takes both `Boat` and `Harbor.Boat`."""
    wanted, given = plain(expected.name), plain(reported.name)
    if expected.is_title:
        return wanted[:NAME_LENGTH] in given
    if wanted[:NAME_LENGTH] == given[:NAME_LENGTH]:
        return True
    return wanted.endswith(f".{given}") or given.endswith(f".{wanted}")


def measure(reading: Reading, reported: list[Reported]) -> dict[str, Result]:
    # A definition's line is that of its name, or its first.
    by_line = defaultdict(list)
    for it in reading.expected:
        for line in {it.line, it.start} if it.is_title else {it.line}:
            by_line[line].append(it)

    named: set[Expected] = set()
    exact: set[Expected] = set()
    covered: set[int] = set()
    wrong = []
    for given in reported:
        same = [it for it in by_line[given.line] if same_name(it, given)]
        named.update(same)
        exact.update(it for it in same if given.end in it.ends)
        # The program prints no first line, which can be above the name.
        covered.update(range(min((it.start for it in same), default=given.line), given.end + 1))
        if not any(given.end in it.ends for it in same):
            cause = f"not {min(same[0].ends)}" if same else "unknown"
            wrong.append((given.line, f"{given.kind} {given.name} to {given.end}, {cause}"))

    top = {it.name: it.line for it in reading.expected if it.at_top and it.role != "allowed"}
    found = {it.name for it in named if it.at_top}
    outside = [(line, "outside") for line in sorted(reading.code_lines - covered)]

    def recall(role: str) -> Result:
        wanted = [it for it in reading.expected if it.role == role]
        missed = [it for it in wanted if it not in exact]
        return len(wanted), [(it.line, f"{it.name[:60]} to {min(it.ends)}") for it in missed]

    return {
        "names": (len(top), [(line, name) for name, line in top.items() if name not in found]),
        "lines": (len(reading.code_lines), outside),
        "precision": (len(reported), wrong),
        "recall": recall("definition"),
        "others": recall("other"),
    }
