"""Files that are somewhere else, such as in a container, and the round trip that reaches them."""

import contextvars
import json
import os
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future, wait
from typing import Any, TypeAlias, Unpack

from . import _native
from ._options import AnyPath, RemoteSettings, ToolCallOptions, keywords, well_formed

Output: TypeAlias = str | bytes
Transport: TypeAlias = Callable[[list[str], str], Output | Awaitable[Output]]
Question: TypeAlias = dict[str, Mapping[str, object]]
"""What a host asks of the tools, as the native module takes it."""

# How long a cancellation, or Ctrl-C, can take to be seen.
_WAIT_SECONDS = 0.02


class Remote:
    """A tree at the far end of a transport. Give it to `Tools` in place of an `Engine`.

    `transport(command, input)` runs `command` there, with `input` as its standard input, and
    returns its standard output. It may be `async`. No word of `command` needs quoting, unless
    `binary` does, which is the `fossick` binary of this version at the far end.
    """

    def __init__(
        self,
        transport: Transport,
        root: AnyPath,
        *,
        binary: str = "fossick",
        **settings: Unpack[RemoteSettings],
    ) -> None:
        if not callable(transport):
            raise TypeError("the transport must be a function")
        self._transport, self._binary = transport, binary
        self._root, self._settings = os.fsdecode(root), keywords(settings)
        self._native_engine()  # This checks the settings.

    def __repr__(self) -> str:
        return f"Remote({self._transport!r}, {self._root!r})"

    def _native_engine(self) -> _native.Engine:
        return _native.Engine(self._root, self._settings, is_remote=True)


class RoundTrip:
    """Asks some questions of a far end, and waits no longer than their timeout."""

    def __init__(
        self,
        remote: Remote,
        tools: _native.Tools,
        questions: list[Question],
        options: ToolCallOptions,
    ) -> None:
        self._tools, self._transport = tools, remote._transport
        self._questions = well_formed(json.dumps(questions, ensure_ascii=False))
        arguments, self._input, seconds = tools.remote_request(self._questions, keywords(options))
        self._command = [remote._binary, *arguments]
        self._deadline, self._cancel = time.monotonic() + seconds, options.get("cancel")

    def answers(self) -> list[Any]:
        running = None
        while not (reason := self._reason_to_stop()):
            running = running or self._start_thread()
            if not wait([running], _WAIT_SECONDS).done:
                continue
            if error := running.exception():
                return self._failed(error)
            if isinstance(output := running.result(), Awaitable):
                if isinstance(output, Coroutine):
                    output.close()
                raise TypeError("the transport is asynchronous, so use the method's async form")
            return self._read(output)
        return self._tools.remote_failed(self._questions, reason, "")

    async def answers_async(self) -> list[Any]:
        # Importing it takes longer than most searches, and plain callers never need it.
        import asyncio
        import inspect

        async def run() -> object:
            if inspect.iscoroutinefunction(self._transport):
                return await self._transport(self._command, self._input)
            output = await asyncio.wrap_future(self._start_thread())
            return await output if isinstance(output, Awaitable) else output

        running = asyncio.ensure_future(run())
        try:
            while not (reason := self._reason_to_stop()):
                await asyncio.wait([running], timeout=_WAIT_SECONDS)
                if running.cancelled():
                    return self._failed(RuntimeError("it was cancelled"))
                if running.done():
                    error = running.exception()
                    return self._failed(error) if error else self._read(running.result())
            return self._tools.remote_failed(self._questions, reason, "")
        finally:
            running.cancel()

    def _reason_to_stop(self) -> str | None:
        if self._cancel and self._cancel.cancelled:
            return "cancelled"
        return "timeout" if time.monotonic() >= self._deadline else None

    def _start_thread(self) -> Future[object]:
        """Runs the transport on a thread that can be left behind, even at exit."""
        future: Future[object] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(self._transport(self._command, self._input))
            except BaseException as error:
                # Some kinds, such as StopIteration, cannot pass through asyncio.
                future.set_exception(RuntimeError(str(error) or type(error).__name__))

        try:
            context = contextvars.copy_context()
            threading.Thread(None, context.run, "fossick-transport", [run], daemon=True).start()
        except RuntimeError as error:
            future.set_exception(error)
        return future

    def _read(self, output: object) -> list[Any]:
        if isinstance(output, bytes):
            output = output.decode(errors="replace")
        if not isinstance(output, str):
            return self._failed(TypeError("it must return the command's output, as str or bytes"))
        return self._tools.remote_answers(self._questions, well_formed(output))

    def _failed(self, error: BaseException) -> list[Any]:
        detail = well_formed(str(error) or type(error).__name__)
        return self._tools.remote_failed(self._questions, "unavailable", detail)
