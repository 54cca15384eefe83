"""Closing an engine."""

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from fossick import ClosedError, Engine, Tools

Run = Callable[[str], str]


def test_every_later_call_fails_and_closing_twice_is_harmless(root: Path, engine: Engine) -> None:
    with Engine(root) as closed:
        tools = Tools(closed)
        stream = closed.grep_stream("TODO")
        assert tools.call("glob", {"pattern": "*.md"}).text == "README.md"
    closed.close()
    calls: list[Callable[[], object]] = [
        lambda: closed.grep("TODO"),
        lambda: closed.glob_stream("*"),
        lambda: asyncio.run(closed.read_file_async("README.md")),
        closed.status,
        lambda: next(stream),
        lambda: Tools(closed),
        lambda: tools.call("glob", {"pattern": "*"}),
        lambda: tools.respond("anthropic", []),
        lambda: tools.definitions("mcp"),
    ]
    for call in calls:
        with pytest.raises(ClosedError, match="the engine is closed"):
            call()
    assert engine.glob("*.md").total == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_calls_in_flight_fail_and_all_is_freed_with_nothing_dropped(run_endless: Run) -> None:
    script = """
        def held():
            return [len(os.listdir(f"/proc/self/{name}")) for name in ["task", "fd"]]

        before = held()
        watched = fossick.Engine(".", timeout=3600, watch=True)
        tools = fossick.Tools(watched)
        # It fills, and waits for its reader.
        full = watched.grep_stream("é")
        next(full)

        async def main():
            def close(_):
                watched.close()

            search = asyncio.create_task(watched.grep_async(SLOW))
            await watched.glob_async("*")
            blocking = asyncio.to_thread(tools.call, "grep", {"pattern": SLOW}, on_progress=close)
            ends = await asyncio.gather(search, blocking, return_exceptions=True)
            print(*(end.code for end in ends))

        asyncio.run(main())
        while held() != before:
            os.sched_yield()
    """
    assert run_endless(script) == "closed closed"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_closes_only_its_own_and_does_not_reopen_one(run_endless: Run) -> None:
    script = """
        def in_child(work):
            if os.fork() == 0:
                try:
                    work()
                    fossick.Tools(engine)
                except fossick.ClosedError as error:
                    print(error.code, flush=True)
                os._exit(0)
            os.wait()

        in_child(engine.close)
        print(engine.glob("a").total, flush=True)
        engine.close()
        in_child(lambda: None)
    """
    assert run_endless(script).split() == ["closed", "1", "closed"]
