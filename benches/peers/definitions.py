"""definitions.py [--differences] PROGRAM TREE...: fossick's definitions against tree-sitter's.

PROGRAM is the `definitions` example of fossick-outline. Two definitions agree if they have the same
name, line and end. tree-sitter guesses in a file that it cannot parse, so the figures are given
both without such files and with them.
"""

import argparse
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from definitions_oracle import Found, definitions

# fossick cuts long names.
NAME_LENGTH = 40


@dataclass
class Score:
    files: int = 0
    expected: int = 0
    reported: int = 0
    agreed: int = 0

    def add(self, expected: set[Found], reported: set[Found]) -> None:
        self.files += 1
        self.expected += len(expected)
        self.reported += len(reported)
        self.agreed += len(expected & reported)

    def __str__(self) -> str:
        recall = self.agreed / max(self.expected, 1)
        precision = self.agreed / max(self.reported, 1)
        return f"{self.files:6} {self.expected:11} {recall:7.2%} {precision:9.2%}"


def comparable(found: list[Found]) -> set[Found]:
    return {it._replace(name="".join(it.name.split())[:NAME_LENGTH]) for it in found}


def outlines(program: str, trees: list[str]) -> dict[tuple[str, str], list[Found]]:
    """What the program reports, by language and path."""
    output = subprocess.run([program, *trees], check=True, stdout=subprocess.PIPE).stdout
    files: dict[tuple[str, str], list[Found]] = {}
    current: list[Found] = []
    for row in output.decode().split("\n")[:-1]:
        if row.startswith("\t"):
            _, _kind, line, end, name = row.split("\t", 4)
            current.append(Found(name, int(line), int(end)))
        else:
            language, path = row.split("\t", 1)
            current = files[language, path] = []
    return files


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--differences", action="store_true")
    parser.add_argument("program")
    parser.add_argument("trees", nargs="+")
    arguments = parser.parse_args()

    parsed: dict[str, Score] = defaultdict(Score)
    every: dict[str, Score] = defaultdict(Score)
    for (language, path), found in outlines(arguments.program, arguments.trees).items():
        # A `.h` file is read as C++, but some parse only as C.
        source = Path(path).read_bytes()
        oracle, clean = definitions(language, source)
        if not clean and path.endswith(".h") and (as_c := definitions("C", source))[1]:
            oracle, clean = as_c
        expected, reported = comparable(oracle), comparable(found)
        row = "TypeScript" if language == "Tsx" else language
        every[row].add(expected, reported)
        if clean:
            parsed[row].add(expected, reported)
        if arguments.differences:
            for it in sorted(expected ^ reported, key=lambda it: it.line):
                side = "missed" if it in expected else "extra"
                state = "parsed" if clean else "unparsed"
                print(f"{row} {state} {side} {path}:{it.line}-{it.end} {it.name}")

    columns = " files definitions  recall precision"
    print(f"{'':11}{'Files that tree-sitter parses':39}All files\n{'':10}{columns}   {columns}")
    for row in sorted(every):
        print(f"{row:10}{parsed[row]}   {every[row]}")


if __name__ == "__main__":
    main()
