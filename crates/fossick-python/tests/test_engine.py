"""The typed calls: that each option arrives, and each result comes back whole."""

import asyncio
import base64
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import pytest

import fossick
from fossick import Engine, FileMatches, GrepOptions, Line

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def test_grep_gives_lines_and_a_report(engine: Engine) -> None:
    found = engine.grep("TODO")
    assert [file.path for file in found.files] == [Path("src/main.py"), Path("src/tides.py")]
    line = Line(3, "# TODO: read the port", True, ((2, 6),), 14, 0, 0)
    assert found.files[0] == FileMatches(str(Path("src/main.py")), 1, [line])
    assert (found.report.end, found.report.searched) == ("complete", 4)
    assert found.report.skipped == {"ignored": 1, "denied": 1}
    assert found.report.skipped_examples == {"ignored": [Path("build")], "denied": []}
    assert found.report.partial_documents == 0
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("pattern", "options", "expected"),
    [
        (("^import", "^def"), {}, ["import tides", "def high():"]),
        ("high", {"paths": Path("src/tides.py")}, ["def high():"]),
        ("^.", {"paths": {b"README.md"}}, ["# Tides"]),
        ("high", {"globs": ["!main.py"]}, ["def high():"]),
        ("ides$", {"types": "md"}, ["# Tides"]),
        ("ides$", {"types_not": "md"}, ["import tides"]),
        ("TIDES$", {"case": "insensitive"}, ["# Tides", "import tides"]),
        ("high()", {"literal": True, "word": True}, ["print(tides.high())", "def high():"]),
        ("port", {"word": True}, ["# TODO: read the port"]),
        ("TODO", {"invert": True, "globs": "tides.py"}, ["def high():"]),
        (":.    r", {"multiline": True, "dot_all": True, "limit": 1}, ["def high():"]),
        (r"\d\.\d", {"only_matching": True}, ["4.2"]),
        ("the port", {"before": 1, "after": 0}, ["", "# TODO: read the port"]),
        ("^import", {"after": 1}, ["import tides", ""]),
        ("metres", {"max_line_chars": 6}, ["metres"]),
        ("generated", {"no_ignore": True}, ["# TODO: generated"]),
        ("ides$", {"sort": "modified"}, ["import tides", "# Tides"]),
        ("ides$", {"offset": 1, "limit": None, "timeout": None}, ["import tides"]),
        ("TODO", {"output": "files"}, []),
    ],
)
def test_grep_options(
    engine: Engine, pattern: str, options: GrepOptions, expected: list[str]
) -> None:
    found = engine.grep(pattern, **options)
    assert found.files
    assert [line.text for file in found.files for line in file.lines] == expected


@pytest.mark.parametrize(
    ("content", "pattern", "expected"),
    [
        ("é😀 naïve 😀 naïve".encode(), "naïve|😀", ["😀", "naïve", "😀", "naïve"]),
        (b"\xff\xf0\x9f one \xc3 two", "one|two", ["one", "two"]),
        ("aéb".encode(), r"(?-u:\xa9)", ["é"]),
        ("é😀 one".encode("utf-16"), "one", ["one"]),
    ],
)
def test_ranges_index_the_text(
    root: Path, content: bytes, pattern: str, expected: list[str]
) -> None:
    (root / "wide").write_bytes(content)
    [line] = Engine(root).grep(pattern, paths="wide").files[0].lines
    assert [line.text[start:end] for start, end in line.matches] == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_survives(root: Path, engine: Engine) -> None:
    name = os.fsdecode(b"caf\xe9.txt")
    (root / name).write_bytes(b"cr\xe8me\n")
    [entry] = engine.glob("*.txt").files
    assert entry.path == Path(name)
    assert engine.grep("crème", paths=entry.path, encoding="latin1").files[0].path == Path(name)
    assert engine.read_file(b"caf\xe9.txt", encoding="latin1").text == "1→crème"


def test_glob(engine: Engine) -> None:
    found = engine.glob("*.py")
    listed = [(entry.path.name, entry.ignored, entry.modified) for entry in found.files]
    assert listed == [("main.py", False, 1000), ("tides.py", False, 999), ("out.py", True, 997)]
    page = engine.glob("*", sort="path", ignored="mixed", hidden=False, offset=1, limit=1)
    assert [entry.path for entry in page.files] == [Path("build/out.py")]
    assert (page.total, page.report.end, page.report.next_offset) == (4, "limit", 2)
    assert engine.glob("*", path=Path("src")).total == 2


def test_read_file(root: Path, engine: Engine) -> None:
    part = engine.read_file(Path("src/main.py"), offset=3, limit=1, column=3)
    assert part.text.splitlines()[0].endswith("TODO: read the port")
    assert (part.kind, part.end, part.next_offset, part.total_lines) == ("text", "limit", 4, 4)
    (root / "pixel").write_bytes(base64.b64decode(PIXEL))
    assert engine.read_file("pixel").images == [fossick.Image("image/png", PIXEL)]


def test_asyncio_gives_the_same_answers(engine: Engine) -> None:
    async def main() -> None:
        many = await asyncio.gather(*(engine.grep_async("TODO") for _ in range(100)))
        assert many == [engine.grep("TODO")] * 100
        assert await engine.glob_async("*", limit=2) == engine.glob("*", limit=2)
        assert await engine.read_file_async("README.md") == engine.read_file("README.md")
        assert await engine.warm_async() == engine.warm() == "complete"
        assert await engine.rounded_file_count_async() == engine.rounded_file_count() == 4
        with pytest.raises(fossick.InvalidPatternError):
            await engine.grep_async("(")

    asyncio.run(main())


def test_settings(root: Path) -> None:
    engine = Engine(root / "src", allow=[root / "build"], exclude="main.py", threads=3, watch=True)
    assert (engine.root, engine.threads) == (root / "src", 3)
    found = engine.grep("TODO", paths=[".", root / "build"])
    assert [file.path for file in found.files] == [Path("tides.py"), root / "build/out.py"]
    assert Engine(root / "src", confined=False).read_file("../README.md").text == "1→# Tides"
    with pytest.raises(fossick.TimedOutError):
        Engine(root, timeout=0).read_file("README.md")


def test_an_index_is_kept_between_engines(
    root: Path, tmp_path_factory: pytest.TempPathFactory
) -> None:
    index_dir = tmp_path_factory.mktemp("cache")
    Engine(root, index_dir=index_dir, trust_stamps=True).warm()
    reader = Engine(root, index_dir=index_dir, trust_stamps=True, update_cache=False)
    reader.grep("TODO")
    assert reader.status().stored_index.is_on
    assert reader.status().indexed_files > 0


def test_status_says_why_the_cache_is_off(root: Path) -> None:
    status = Engine(root, cache_limit=0, threads=3).status()
    assert (status.cache.is_on, status.watch.is_on) == (False, False)
    assert (status.cache_limit, status.threads) == (0, 3)
    assert status.cache.reason
    # Pickling and comparing read every declared field.
    assert pickle.loads(pickle.dumps(status)) == status


def test_cache_controls() -> None:
    # The cache leaves out files that have just changed, and Python's own have not.
    engine = Engine(Path(asyncio.__file__).parent)
    engine.warm()
    if not engine.cache_bytes:
        pytest.skip("this file system is not cached")
    engine.clear_cache()
    assert engine.cache_bytes == 0
    engine.set_cache_limit(0)
    assert (engine.warm(), engine.cache_bytes) == ("complete", 0)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"paths": "src/mian.py"}, fossick.NotFoundError, "main.py"),
        ({"paths": "src/mian.py"}, FileNotFoundError, "main.py"),
        ({"paths": ".."}, fossick.DeniedError, r"\.\."),
        ({"paths": "key.pem"}, PermissionError, "policy"),
        ({"output": "all"}, fossick.InvalidArgumentError, "^output: .*lines"),
        ({"limit": -1}, fossick.InvalidArgumentError, "^limit: "),
        ({"timeout": float("nan")}, ValueError, "^timeout: "),
        ({"literal": "yes"}, TypeError, "^literal: "),
        ({"paths": ["src", 7]}, TypeError, r"^paths\[1\]: .*a path"),
        ({"globs": "caf\udce9"}, fossick.InvalidArgumentError, "^globs: it is not valid Unicode"),
        ({"limit": object()}, TypeError, "^limit: "),
        ({"patterns": "a"}, TypeError, "^patterns: there is no such option"),
        ({"cancel": True}, TypeError, "^cancel: "),
        ({"ignore_case": None}, TypeError, "^ignore_case: there is no such option"),
    ],
)
def test_bad_options_raise(
    engine: Engine, options: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        engine.grep("TODO", **options)


def test_every_call_refuses_unknown_options(root: Path, engine: Engine) -> None:
    calls: list[Any] = [Engine, engine.glob, engine.read_file, fossick.Tools(engine).call]
    for call in calls:
        with pytest.raises(TypeError, match="colour"):
            call(str(root), colour=True)


def test_plain_lines_raw_and_a_budget(tmp_path: Path) -> None:
    json = '{"cells": [{"cell_type": "code", "source": "import kiwi"}]}'
    (tmp_path / "a.ipynb").write_text(json)
    (tmp_path / "long").write_text("tide\n" * 999)
    engine = Engine(tmp_path)
    lines = engine.read_file("a.ipynb", offset=2, lines=True).lines
    assert lines == [fossick.FileLine(2, "import kiwi", fossick.Section("cell", 1, None))]
    assert engine.read_file("a.ipynb", format="raw").text == f"1→{json}"
    assert "region had no effect" in engine.read_file("a.ipynb", region=(0, 0, 9, 9)).text
    assert len(engine.read_file("long", budget={"chars": 900}).text) <= 900
