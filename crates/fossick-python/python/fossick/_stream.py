"""Waiting for a native job, from plain code or from asyncio. Every call is a stream underneath."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Self, TypeVar

from ._errors import ExhaustedError
from ._native import Job

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Signal handlers run only between waits, so this is how long Ctrl-C can take.
_WAIT_MS = 50


class Stream(Generic[Item, Outcome]):
    """The items of a running call, for `for` or `async for`, and for one reader at a time.

    Closing or dropping it stops the call, as does an exception while it waits.
    """

    def __init__(self, job: Job, to_outcome: Callable[[Any], Outcome] = lambda same: same) -> None:
        self._job: Job | None = job
        self._to_outcome = to_outcome
        self._items: deque[Item] = deque()
        # A list, because an outcome can itself be `None`.
        self._outcome: list[Outcome] = []

    @property
    def outcome(self) -> Outcome:
        """A search's report, or a read's whole content, once every item has been taken."""
        if not self._outcome:
            raise RuntimeError("the stream has not been read to its end")
        return self._outcome[0]

    def close(self) -> None:
        """Stops the call, without waiting for it."""
        job, self._job = self._job, None
        self._items.clear()
        if job:
            job.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> Item:
        try:
            while not self._items and (job := self._job):
                if not self._take(job):
                    job.wait(_WAIT_MS)
        except BaseException:
            self.close()
            raise
        if self._items:
            return self._items.popleft()
        raise StopIteration

    async def __anext__(self) -> Item:
        try:
            while not self._items and (job := self._job):
                await _wait_for_event(job)
                self._take(job)
        except BaseException:
            self.close()
            raise
        if self._items:
            return self._items.popleft()
        raise StopAsyncIteration

    def _take(self, job: Job) -> bool:
        """Takes the job's next event, and returns whether there was one."""
        event = job.take() if self._job else None
        if event is None:
            return False
        items, is_last, outcome = event
        self._items.extend(items)
        if is_last:
            self._job = None
            self._outcome.append(self._to_outcome(outcome))
        return True


def finish(stream: Stream[Item, Outcome]) -> tuple[list[Item], Outcome]:
    """All of a stream's items, and its outcome."""
    with stream:
        return list(stream), stream.outcome


async def finish_async(stream: Stream[Item, Outcome]) -> tuple[list[Item], Outcome]:
    with stream:
        return [item async for item in stream], stream.outcome


async def _wait_for_event(job: Job) -> None:
    """Lets other tasks run at least once, and until the job has an event."""
    # Importing it takes longer than most searches, and plain callers never need it.
    import asyncio

    if job.wait(0):
        return await asyncio.sleep(0)
    loop, ready = asyncio.get_running_loop(), asyncio.Event()

    def watch() -> None:
        while not job.wait(60_000):
            pass
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(ready.set)

    # Not the loop's executor: it has few threads, and exit would wait for them.
    try:
        threading.Thread(target=watch, name="fossick-wait", daemon=True).start()
    except RuntimeError as error:
        raise ExhaustedError(f"cannot start a thread: {error}") from None
    await ready.wait()
