"""Definitions and directories."""

from dataclasses import astuple, replace
from pathlib import Path

import pytest

from fossick import (
    Definition,
    DirectoryEntry,
    Engine,
    FileCount,
    NotFoundError,
    OutlineEntry,
    Tools,
)

DEPTH = Definition("depth", "method", 2, 2, 3, "Port.depth", "def depth(self)")


@pytest.fixture(autouse=True)
def port(root: Path) -> None:
    (root / "port.py").write_text("class Port:\n    def depth(self):\n        return 12\n")


def test_a_line_has_its_definition_if_that_is_asked_for(engine: Engine) -> None:
    assert engine.grep("12", definitions=True).files[0].lines[0].within == DEPTH
    assert engine.grep("12").files[0].lines[0].within is None


def test_a_read_gives_an_outline(engine: Engine) -> None:
    outline = engine.read_file("port.py", outline=True).outline
    assert outline
    assert isinstance(outline[1], OutlineEntry)
    assert astuple(outline[1]) == (*astuple(DEPTH), 1, None)


def test_a_directory_gives_a_symbol_from_any_file_or_several_levels(engine: Engine) -> None:
    found = engine.read_file(".", symbol="Port.depth", lines=True)
    assert found.outline
    assert (found.outline[0].path, found.lines[0].path) == (Path("port.py"), Path("port.py"))
    entries = engine.read_file(".", depth=2).entries
    assert entries
    assert Path("src/main.py") in [Path(entry.name) for entry in entries]


@pytest.mark.parametrize("symbol", ["Port.depth", 3])
def test_a_read_gives_a_symbol_by_its_name_or_its_line(engine: Engine, symbol: str | int) -> None:
    lines = engine.read_file("port.py", symbol=symbol, lines=True).lines
    assert [line.number for line in lines] == [2, 3]


def test_a_missing_symbol_raises_with_near_names(engine: Engine) -> None:
    with pytest.raises(NotFoundError, match=r"Port\.depth"):
        engine.read_file("port.py", symbol="dpeth")


def test_a_read_lists_a_directory(engine: Engine) -> None:
    listed = engine.read_file(".", limit=2, symbol=None)
    assert listed.kind == "directory"
    assert listed.entries
    assert listed.entries[1].modified == pytest.approx((engine.root / "src").stat().st_mtime, abs=1)
    assert [replace(entry, modified=None) for entry in listed.entries] == [
        DirectoryEntry("build", is_dir=True, is_link=False, ignored=True, size=None, files=None),
        DirectoryEntry("src", is_dir=True, is_link=False, ignored=False, size=None, files=2),
    ]
    data = Tools(engine).call("read_file", {"target_file": ".", "limit": 1}).data
    assert data["entries"] == [{"name": "build", "is_dir": True, "ignored": True}]


def test_glob_ignores_case_and_reports_directories(engine: Engine) -> None:
    named = engine.glob("SRC", ignore_case=True, directories=True)
    assert named.report.directories == [Path("src")]
    cut = engine.glob("src/*", limit=1, directories=True)
    assert cut.remaining == [FileCount(Path("src"), 1)]
    assert engine.grep("TODO").report.ignored_directories == [Path("build")]


def test_a_host_chooses_what_grep_says_of_definitions_and_its_default_mode(engine: Engine) -> None:
    full = Tools(engine, content_by_default=True)
    assert "[2-3 Port.depth]\n2-    def depth" in full.call("grep", {"pattern": "12"}).text
    plain = Tools(
        engine, content_by_default=True, label_definitions=False, expand_definitions=False
    )
    assert plain.call("grep", {"pattern": "12"}).text.startswith("port.py\n3:        return 12")
