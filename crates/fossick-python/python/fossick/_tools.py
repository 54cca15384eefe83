"""The tools that a model calls: their definitions, their JSON arguments and their answers."""

import json
import os
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, Unpack

from . import _native
from ._catalog import Catalog, CatalogTool
from ._engine import Engine
from ._options import Budget, CallOptions, keywords, plain, well_formed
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
    """How far a call has got: grep's or glob's entries so far, or the next piece of a read."""

    found: int | None = None
    text: str | None = None


Handler: TypeAlias = Callable[
    [CatalogTool, dict[str, Any], CallOptions], str | ToolReply | Awaitable[str | ToolReply]
]
Arguments: TypeAlias = str | Mapping[str, Any] | None
OnProgress: TypeAlias = Callable[[Progress], object] | None


class Tools:
    """`grep`, `glob` and `read_file`; with a catalog and a handler, `search_tool` and `use_tool`.

    `subagent` names the host's sub-agent tool, which the descriptions then recommend for
    open-ended searches. `budget` is the most that any answer holds. `text_bytes` is the most bytes
    in the text of one search, and `line_chars` the most characters shown of one line.
    `search_secrets` lets grep search well-known secret files, such as `.env`.

    With `label_definitions`, grep says which definition each hit is in, and with
    `expand_definitions` it shows those around at most three hits. `content_by_default` makes
    `content` grep's default `output_mode`.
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
        label_definitions: bool = True,
        expand_definitions: bool = True,
        content_by_default: bool = False,
    ) -> None:
        if (catalog is None) != (handler is None):
            raise TypeError("a catalog and a handler go together")
        self._engine = engine
        self._handler = handler
        self._catalog = catalog._catalog if catalog else None
        settings = {
            "subagent": subagent,
            "budget": budget,
            "text_bytes": text_bytes,
            "line_chars": line_chars,
            "search_secrets": search_secrets,
            "label_definitions": label_definitions,
            "expand_definitions": expand_definitions,
            "content_by_default": content_by_default,
        }
        self._settings = {name: plain(it) for name, it in settings.items() if it is not None}
        self._tools = _native.Tools(engine._native_engine(), self._catalog, self._settings)
        self._process = os.getpid()

    def _native_tools(self) -> _native.Tools:
        """The native tools of this process. After a fork, new ones are made."""
        if self._process != os.getpid():
            engine = self._engine._native_engine()
            self._tools = _native.Tools(engine, self._catalog, self._settings)
            self._process = os.getpid()
        return self._tools

    def definitions(
        self, format: Literal["mcp", "anthropic", "openai", "openai_responses"]
    ) -> list[dict[str, Any]]:
        """Each tool's name, description and schema, as that API takes them."""
        return self._native_tools().definitions(format)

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
        if isinstance(stream.outcome, ToolResult):
            return stream.outcome
        try:
            reply = self._run_handler(*stream.outcome, options)
        except Exception as error:
            return self._handler_failed(error)
        if isinstance(reply, Awaitable):
            if isinstance(reply, Coroutine):
                reply.close()
            raise TypeError("the handler is asynchronous, so use call_async")
        return self._handler_returned(reply)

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
        if isinstance(stream.outcome, ToolResult):
            return stream.outcome
        try:
            reply = self._run_handler(*stream.outcome, options)
            if isinstance(reply, Awaitable):
                reply = await reply
        except Exception as error:
            return self._handler_failed(error)
        return self._handler_returned(reply)

    def _start(
        self, name: str, arguments: Arguments, on_progress: OnProgress, options: CallOptions
    ) -> Stream[Progress, ToolResult | tuple[CatalogTool, dict[str, Any]]]:
        """For `use_tool`, the outcome may be the tool and the input to run the handler with."""
        if isinstance(arguments, Mapping) or arguments is None:
            arguments = dict(arguments or {})  # json accepts no other kind of mapping.
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        # A lone surrogate becomes a JSON escape, which the tool refuses. U+FFFD in its place would
        # silently change the search.
        text = text.encode(errors="backslashreplace").decode()
        tools = self._native_tools()
        return Stream(tools.call(well_formed(name), text, keywords(options), bool(on_progress)))

    def _run_handler(
        self, tool: CatalogTool, tool_input: dict[str, Any], options: CallOptions
    ) -> str | ToolReply | Awaitable[str | ToolReply]:
        assert self._handler, "use_tool is offered only with a handler"
        return self._handler(tool, tool_input, options)

    def _handler_returned(self, reply: object) -> ToolResult:
        if isinstance(reply, str):
            reply = ToolReply(reply)
        if not isinstance(reply, ToolReply):
            kind = type(reply).__name__
            raise TypeError(f"a handler must return a str or a ToolReply, not {kind}")
        images = [(image.media_type, image.data) for image in reply.images]
        return self._native_tools().handler_returned(well_formed(reply.text), images)

    def _handler_failed(self, error: Exception) -> ToolResult:
        return self._native_tools().handler_failed(well_formed(str(error) or type(error).__name__))
