"""Signals, cancellation, forks and exits, each in a process whose search would take an age."""

import os
from collections.abc import Callable

import pytest

Run = Callable[[str], str]
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")


def test_the_gil_is_released_and_ctrl_c_stops_the_search(run_endless: Run) -> None:
    script = """
        # A shell starts its background jobs with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # The other thread now runs only when this one lets go of the GIL.
        sys.setswitchinterval(3600)
        go = threading.Event()
        threading.Thread(target=lambda: go.wait() and signal.raise_signal(signal.SIGINT)).start()
        try:
            go.set()
            engine.grep(SLOW)
        except KeyboardInterrupt:
            print(engine.read_file("a").total_lines)
        del engine
        wait_until_idle()
    """
    assert run_endless(script) == "1"


def test_a_token_keeps_what_was_found(run_endless: Run) -> None:
    script = """
        token = fossick.CancelToken()
        result = fossick.Tools(engine).call(
            "grep", {"pattern": SLOW}, cancel=token, on_progress=lambda _: token.cancel()
        )
        print(result.data["end"], result.data["files"])
    """
    assert run_endless(script) == "cancelled [{'path': 'a'}]"


def test_breaking_out_stops_the_search(run_endless: Run) -> None:
    script = """
        for file in engine.grep_stream(SLOW):
            print(file.path)
            break
        del engine
        wait_until_idle()
    """
    assert run_endless(script) == "a"


def test_a_collected_grep_does_not_wait_for_python(run_endless: Run) -> None:
    script = """
        unread = engine._grep("é", {"paths": "b", "match_ranges": False}, is_stream=False)
        del engine
        wait_until_idle()
        print(sum(item.count for item in unread))
    """
    assert run_endless(script) == "4000"


def test_cancelling_a_task_stops_the_search(run_endless: Run) -> None:
    script = """
        async def main():
            task = asyncio.create_task(engine.grep_async(SLOW))
            await engine.glob_async("a")
            task.cancel()
            await asyncio.wait([task])
            print(task.cancelled())

        asyncio.run(main())
        del engine
        wait_until_idle()
    """
    assert run_endless(script) == "True"


def test_exit_with_calls_in_flight(run_endless: Run) -> None:
    script = """
        def read_forever():
            while True:
                fossick.Tools(engine).call("read_file", {"path": "a"}, on_progress=repr)

        for work in [read_forever, lambda: engine.grep(SLOW)] * 4:
            threading.Thread(target=work, daemon=True).start()
        waiting = threading.Thread(target=asyncio.run, args=[engine.grep_async(SLOW)], daemon=True)
        waiting.start()
        unread = engine.grep_stream("é")
        print(next(unread).path)
    """
    assert run_endless(script) == "b"


@needs_fork
def test_after_a_fork_an_engine_works_and_the_rest_raises(run_endless: Run) -> None:
    script = """
        tools, catalog = fossick.Tools(engine), fossick.Catalog()
        running, dropped = engine.grep_stream(SLOW), engine.grep_stream("é")
        next(running)
        os.chdir("/")
        if (child := os.fork()) == 0:
            del dropped
            print(tools.call("glob", {"pattern": "a"}).text, engine.threads)
            for use in [lambda: next(running), lambda: catalog.search("tide")]:
                try:
                    use()
                except fossick.ForkedError as error:
                    print(error.code)
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), next(dropped).path)
    """
    assert run_endless(script).split() == ["a", "1", "forked", "forked", "7", "b"]


@needs_fork
def test_forks_beside_busy_threads_never_hang(run_endless: Run) -> None:
    script = """
        def glob_forever():
            while True:
                engine.glob("b1*")

        for _ in range(3):
            threading.Thread(target=glob_forever, daemon=True).start()
        totals = set()
        for _ in range(30):
            if (child := os.fork()) == 0:
                sys.exit(engine.glob("b199?").total)
            totals.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        print(totals)
    """
    assert run_endless(script) == "{10}"
