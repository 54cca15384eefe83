"""Streams give what the collected calls do."""

import asyncio
from pathlib import Path
from typing import Literal

import pytest

import fossick
from fossick import Engine


@pytest.fixture
def large(root: Path) -> Engine:
    (root / "large.txt").write_text(
        "".join(f"né {number} 😀\n" for number in range(50_000)), "utf-8"
    )
    for number in range(2500):
        (root / f"{number}.txt").write_text("né\n", "utf-8")
    return Engine(root)


def test_grep_stream(large: Engine) -> None:
    whole, stream = large.grep("né"), large.grep_stream("né")
    streamed = [(file.path_str, line) for file in stream for line in file.lines]
    assert len(streamed) == 52_500
    assert streamed == [(file.path_str, line) for file in whole.files for line in file.lines]
    assert stream.outcome == whole.report
    assert list(stream) == []
    assert (len(whole.files), whole.files[-1].count) == (2501, 50_000)


def test_a_collected_grep_ends_at_its_limit_and_gives_the_next_offset(root: Path) -> None:
    (root / "0.log").write_bytes(b"x" * 2**20 + b"\n")
    for number in range(1, 100):
        (root / f"{number}.log").hardlink_to(root / "0.log")
    found = Engine(root, timeout=3600).grep("x", globs="*.log", match_ranges=False, offset=2)
    assert (len(found.files), found.report.end, found.report.next_offset) == (95, "limit", 97)


@pytest.mark.parametrize("sort", ["path", "modified"])
def test_glob_stream_with_asyncio(large: Engine, sort: Literal["path", "modified"]) -> None:
    async def main() -> None:
        whole, stream = large.glob("*.txt", sort=sort), large.glob_stream("*.txt", sort=sort)
        assert [entry async for entry in stream] == whole.files
        assert (whole.total, stream.outcome) == (2501, whole.report)

    asyncio.run(main())


def test_read_file_stream(large: Engine) -> None:
    stream = large.read_file_stream("large.txt")
    chunks = list(stream)
    assert len(chunks) > 1
    assert max(len(chunk.encode()) for chunk in chunks) <= 4096
    assert "".join(chunks) == stream.outcome.text == large.read_file("large.txt").text


def test_a_closed_stream_has_no_more_items_and_no_outcome(large: Engine) -> None:
    with large.glob_stream("*.txt", sort="path") as stream:
        assert next(stream).path == Path("0.txt")
    assert list(stream) == []
    with pytest.raises(RuntimeError, match="not been read to its end"):
        _ = stream.outcome


def test_a_bad_request_raises_once(engine: Engine) -> None:
    stream = engine.grep_stream("(")
    with pytest.raises(fossick.InvalidPatternError):
        next(stream)
    assert list(stream) == []


def test_ending_a_call_leaves_its_token_alone(engine: Engine) -> None:
    token = fossick.CancelToken()
    engine.grep_stream("TODO", cancel=token).close()
    assert engine.grep("TODO", cancel=token).report.end == "complete"
    assert not token.cancelled
    token.cancel()
    with pytest.raises(fossick.CallCancelledError):
        engine.read_file("README.md", cancel=token)
