"""The tools as a model meets them: definitions out, JSON arguments in, text back."""

import json
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any, Literal, TypeAlias, Unpack

from . import _native
from ._catalog import Catalog, CatalogTool, to_tool
from ._engine import Engine
from ._options import Budget, CallOptions, keywords, well_formed
from ._results import Image
from ._stream import Stream


@dataclass(slots=True)
class ToolResult:
    """The answer to a tool call."""

    is_error: bool
    text: str
    """For the model."""
    images: list[Image]
    """For the model, after the text."""
    title: str
    """A heading for the person watching, such as `Search`."""
    summary: str
    """One line for that person, such as `Found 3 files`."""
    verbose_summary: str
    """The summary, with the text indented under it."""
    data: dict[str, Any]
    """The same answer as JSON. That of a failure is `{"error": code}`."""


@dataclass(slots=True)
class ToolReply:
    """What a handler returns when it has images as well as text."""

    text: str
    images: Sequence[Image] = ()


@dataclass(slots=True)
class Progress:
    """News of a running call: grep's or glob's entries so far, or the next piece of a read."""

    found: int | None = None
    text: str | None = None


Handler: TypeAlias = Callable[
    [CatalogTool, dict[str, Any], CallOptions], str | ToolReply | Awaitable[str | ToolReply]
]
Arguments: TypeAlias = str | Mapping[str, Any] | None
OnProgress: TypeAlias = Callable[[Progress], object] | None


class Tools:
    """`grep`, `glob` and `read_file`; with a catalog and a handler, `search_tool` and `use_tool`.

    `subagent` names the host's sub-agent tool, to which the descriptions then send open-ended
    searches. `budget` is the most that any answer holds. `text_bytes` and `line_chars` replace
    the most that a search shows in all, and of one line.
    `search_secrets` lets grep's walks search well-known secret files, such as `.env`.
    """

    def __init__(
        self,
        engine: Engine,
        *,
        catalog: Catalog | None = None,
        handler: Handler | None = None,
        subagent: str | None = None,
        budget: Budget | None = None,
        text_bytes: int | None = None,
        line_chars: int | None = None,
        search_secrets: bool = False,
    ) -> None:
        if (catalog is None) != (handler is None):
            raise TypeError("a catalog and a handler go together")
        self._engine, self._handler = engine, handler
        searched = catalog._catalog if catalog else None
        limits = None if budget is None else keywords(budget)
        self._settings = (searched, subagent, text_bytes, line_chars, limits, search_secrets)
        self._here()  # Refuses bad settings now, and not at the first call.

    def _here(self) -> _native.Tools:
        return _native.Tools(self._engine._here(), *self._settings)

    def definitions(
        self, format: Literal["mcp", "anthropic", "openai", "openai_responses"]
    ) -> list[dict[str, Any]]:
        """Each tool's name, description and schema, as that API takes them."""
        return list(json.loads(self._here().definitions(format)))

    def call(
        self,
        name: str,
        arguments: Arguments = None,
        *,
        on_progress: OnProgress = None,
        **options: Unpack[CallOptions],
    ) -> ToolResult:
        """Makes a model's tool call. A failure is a result too, worded for the model."""
        with self._start(name, arguments, on_progress, options) as stream:
            for progress in stream:
                if on_progress:
                    on_progress(progress)
        if isinstance(stream.outcome, dict):
            return _to_result(stream.outcome)
        try:
            reply = self._use(stream.outcome, options)
        except Exception as error:
            return self._failed(error)
        if isinstance(reply, Awaitable):
            if isinstance(reply, Coroutine):
                reply.close()
            raise TypeError("the handler is asynchronous, so use call_async")
        return self._finished(reply)

    async def call_async(
        self,
        name: str,
        arguments: Arguments = None,
        *,
        on_progress: OnProgress = None,
        **options: Unpack[CallOptions],
    ) -> ToolResult:
        """`call`, for asyncio. The handler and `on_progress` run in this task."""
        with self._start(name, arguments, on_progress, options) as stream:
            async for progress in stream:
                if on_progress:
                    on_progress(progress)
        if isinstance(stream.outcome, dict):
            return _to_result(stream.outcome)
        try:
            reply = self._use(stream.outcome, options)
            reply = await reply if isinstance(reply, Awaitable) else reply
        except Exception as error:
            return self._failed(error)
        return self._finished(reply)

    def _start(
        self, name: str, arguments: Arguments, on_progress: OnProgress, options: CallOptions
    ) -> Stream[Progress, Any]:
        if isinstance(arguments, Mapping) or arguments is None:
            arguments = dict(arguments or {})  # Of all mappings, json takes only a dict.
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        # As an escape, half of a surrogate pair is refused, where U+FFFD would be searched for.
        text = text.encode(errors="backslashreplace").decode()
        job = self._here().call(well_formed(name), text, keywords(options), bool(on_progress))
        return Stream(job, lambda batch: map(_to_progress, batch), lambda outcome: outcome)

    def _use(
        self, asked: tuple[dict[str, Any], str], options: CallOptions
    ) -> str | ToolReply | Awaitable[str | ToolReply]:
        assert self._handler, "use_tool is offered only with a handler"
        return self._handler(to_tool(asked[0]), json.loads(asked[1]), options)

    def _finished(self, reply: object) -> ToolResult:
        if isinstance(reply, str):
            reply = ToolReply(reply)
        if not isinstance(reply, ToolReply):
            kind = type(reply).__name__
            raise TypeError(f"a handler must return a str or a ToolReply, not {kind}")
        images = [(image.media_type, image.data) for image in reply.images]
        return _to_result(self._here().finished_use(well_formed(reply.text), images))

    def _failed(self, error: Exception) -> ToolResult:
        return _to_result(self._here().failed_use(well_formed(str(error) or type(error).__name__)))


def _to_progress(news: int | str) -> Progress:
    return Progress(text=news) if isinstance(news, str) else Progress(found=news)


def _to_result(fields: dict[str, Any]) -> ToolResult:
    fields["images"] = list(starmap(Image, fields["images"]))
    fields["data"] = json.loads(fields["data"])
    return ToolResult(**fields)
