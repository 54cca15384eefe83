"""Compares fossick's definitions with what tree-sitter finds, in percent for each language.

names      Names that a file exports or declares at its top level, found by that name.
lines      Lines of code that are in some definition.
precision  Definitions that are real, with the right name, line and end.
recall     Functions, methods and types at any depth, with the right name, line and end.
others     The same for properties, prototypes, macros, routes and keys.

tree-sitter guesses in a file that it cannot parse, and `--parsed` leaves such files out. SQL is
read by sqlparse. Comments, imports, attributes, `#if` lines and markup do not count as code.
"""

import argparse
import random
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from definitions_languages import BY_SUFFIX, LANGUAGES
from definitions_measures import MEASURES, Reported, measure
from definitions_oracle import read
from definitions_sql import read_sql

# A file whose lines are longer on average is minified, or data.
MEAN_LINE_BYTES = 200


def files(trees: list[Path], languages: list[str]) -> Iterator[tuple[str, Path, Path]]:
    for tree in trees:
        for path in sorted(tree.rglob("*")) if tree.is_dir() else [tree]:
            language = BY_SUFFIX.get(path.suffix, "")
            if language in languages and path.is_file() and not path.is_symlink():
                source = path.read_bytes()
                # Qt's translations also end in `.ts`.
                if source.startswith(b"<?xml"):
                    continue
                if len(source) <= MEAN_LINE_BYTES * (source.count(b"\n") + 1):
                    yield language, path, tree


def outlines(program: str, trees: list[Path]) -> dict[Path, list[Reported]]:
    output = subprocess.run([program, *trees], check=True, stdout=subprocess.PIPE).stdout
    result: dict[Path, list[Reported]] = {}
    current: list[Reported] = []
    for row in output.decode().split("\n")[:-1]:
        if row.startswith("\t"):
            _, kind, line, end, name = row.split("\t", 4)
            current.append(Reported(kind, name, int(line), int(end)))
        else:
            current = result[Path(row.split("\t", 1)[1])] = []
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--language", action="append", choices=LANGUAGES)
    parser.add_argument("--misses", action="append", choices=MEASURES, default=[])
    parser.add_argument("--samples", type=int, default=20, help="misses for each language")
    parser.add_argument("--parsed", action="store_true")
    parser.add_argument("program", help="the `definitions` example of fossick-outline")
    parser.add_argument("trees", nargs="+", type=Path)
    arguments = parser.parse_args()

    reported = outlines(arguments.program, arguments.trees)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    misses: dict[tuple[str, str], list[tuple[Path, int, str]]] = defaultdict(list)
    for language, path, tree in files(arguments.trees, arguments.language or list(LANGUAGES)):
        reading = read_sql(path) if language == "Sql" else read(language, path, tree)
        if arguments.parsed and not reading.parsed:
            continue
        counts[language].update(files=1, unparsed=int(not reading.parsed))
        mark = "" if reading.parsed else " (unparsed)"
        for name, (total, missed) in measure(reading, reported.get(path, [])).items():
            counts[language][name] += total
            misses[language, name] += [(path, line, note + mark) for line, note in missed]

    for (language, name), every in sorted(misses.items()):
        if name in arguments.misses:
            sample = random.Random(0).sample(every, min(arguments.samples, len(every)))
            for path, line, note in sorted(sample):
                text = path.read_bytes().split(b"\n")[line - 1].decode(errors="replace")
                print(f"{language} {name} {path}:{line}: [{note}] {text.rstrip()[:100]}")

    print(f"{'':10} files unparsed" + "".join(f"{name:>17}" for name in MEASURES))
    for language, count in sorted(counts.items()):
        row = f"{language:10}{count['files']:6}{count['unparsed']:9}"
        for name in MEASURES:
            share = 100 - 100 * len(misses[language, name]) / max(count[name], 1)
            row += f"{f'{share:.1f} of {count[name]}' if count[name] else '':>17}"
        print(row)


if __name__ == "__main__":
    main()
