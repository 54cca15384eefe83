"""The tools that a model calls: their definitions, their JSON arguments and their answers."""

# Only type checkers import the SDKs. The types of one that is not installed are `Any`.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import json
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack, overload

from . import _native
from ._apis import Format, for_sdk, to_json
from ._catalog import Catalog, CatalogTool
from ._engine import Engine
from ._errors import InvalidArgumentError
from ._options import AnyPath, Budget, CallOptions, ToolCallOptions, keywords, plain, well_formed
from ._remote import Question, Remote, RoundTrip
from ._stream import Stream, finish, finish_async
from ._tool_results import Progress, ToolCall, ToolReply, ToolResult

if TYPE_CHECKING:
    from anthropic.types import MessageParam, ToolParam
    from google.genai import interactions
    from google.genai.types import ContentDict, ToolListUnionDict
    from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam
    from openai.types.responses import FunctionToolParam, ResponseInputItemParam
    from pydantic_ai import Tool

Handler: TypeAlias = Callable[
    [CatalogTool, dict[str, Any], CallOptions], str | ToolReply | Awaitable[str | ToolReply]
]
Arguments: TypeAlias = str | Mapping[str, Any] | None
OnProgress: TypeAlias = Callable[[Progress], object] | None
Results: TypeAlias = Iterable[tuple[ToolCall, str | ToolReply | ToolResult]]

# The tools that run where the files are.
_FILE_TOOLS = ("grep", "glob", "read_file")


class Tools:
    """`grep`, `glob` and `read_file`; with a catalog and a handler, `search_tool` and `use_tool`.

    `subagent` names the host's sub-agent tool, which the descriptions then recommend for
    open-ended searches. `budget` is the most that any answer holds. `text_bytes` is the most bytes
    in the text of one search, and `line_chars` the most characters shown of one line.
    `search_secrets` lets grep search well-known secret files, such as `.env`.

    With `label_definitions`, grep says which definition each hit is in, and with
    `expand_definitions` it shows the code around the likeliest hits. `content_by_default` makes
    `content` grep's default `output_mode`. `full_data` adds to each result's `data` a read's plain
    lines, and the sizes and times of listed files. `virtual_root` lets the model write `/src` for
    `src`.
    """

    def __init__(
        self,
        engine: Engine | Remote,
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
        virtual_root: bool = False,
        full_data: bool = False,
    ) -> None:
        if not isinstance(engine, Engine | Remote):
            raise TypeError("engine: it must be an Engine or a Remote, as in Tools(Engine('.'))")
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
            "virtual_root": virtual_root,
            "full_data": full_data,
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

    @overload
    def definitions(self, format: Literal["mcp"]) -> list[dict[str, Any]]: ...
    @overload
    def definitions(self, format: Literal["anthropic"]) -> list[ToolParam]: ...
    @overload
    def definitions(self, format: Literal["openai"]) -> list[ChatCompletionToolParam]: ...
    @overload
    def definitions(self, format: Literal["openai_responses"]) -> list[FunctionToolParam]: ...
    @overload
    def definitions(self, format: Literal["gemini"]) -> ToolListUnionDict: ...
    @overload
    def definitions(
        self, format: Literal["gemini_interactions"]
    ) -> list[interactions.ToolParam]: ...
    def definitions(self, format: Format) -> list[Any]:
        """Each tool's name, description and schema, as that API takes them in `tools`."""
        return for_sdk(format, self._native_tools().definitions(format))

    @overload
    def respond(
        self, format: Literal["mcp"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> dict[str, Any]: ...
    @overload
    def respond(
        self, format: Literal["anthropic"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[MessageParam]: ...
    @overload
    def respond(
        self, format: Literal["openai"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ChatCompletionMessageParam]: ...
    @overload
    def respond(
        self, format: Literal["openai_responses"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ResponseInputItemParam]: ...
    @overload
    def respond(
        self, format: Literal["gemini"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ContentDict]: ...
    @overload
    def respond(
        self,
        format: Literal["gemini_interactions"],
        reply: object,
        **options: Unpack[ToolCallOptions],
    ) -> list[interactions.StepParam]: ...
    def respond(self, format: Format, reply: object, **options: Unpack[ToolCallOptions]) -> Any:
        """Makes the calls in a model's reply, in turn, and returns the messages to send back.

        There are none if it called no tool. For MCP, it returns the result of the one call. This is
        `tool_calls`, `call_all` and `messages`.
        """
        return self._response(
            format, self.call_all(self._calls_to_answer(format, reply), **options)
        )

    @overload
    async def respond_async(
        self, format: Literal["mcp"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> dict[str, Any]: ...
    @overload
    async def respond_async(
        self, format: Literal["anthropic"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[MessageParam]: ...
    @overload
    async def respond_async(
        self, format: Literal["openai"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ChatCompletionMessageParam]: ...
    @overload
    async def respond_async(
        self, format: Literal["openai_responses"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ResponseInputItemParam]: ...
    @overload
    async def respond_async(
        self, format: Literal["gemini"], reply: object, **options: Unpack[ToolCallOptions]
    ) -> list[ContentDict]: ...
    @overload
    async def respond_async(
        self,
        format: Literal["gemini_interactions"],
        reply: object,
        **options: Unpack[ToolCallOptions],
    ) -> list[interactions.StepParam]: ...
    async def respond_async(
        self, format: Format, reply: object, **options: Unpack[ToolCallOptions]
    ) -> Any:
        """`respond`, for asyncio."""
        calls = self._calls_to_answer(format, reply)
        return self._response(format, await self.call_all_async(calls, **options))

    def tool_calls(self, format: Format, reply: object) -> list[ToolCall]:
        """The tool calls in a response, its message, a list of its blocks or calls, or one call."""
        return self._native_tools().tool_calls(format, to_json(reply))

    @overload
    def messages(self, format: Literal["mcp"], results: Results) -> list[dict[str, Any]]: ...
    @overload
    def messages(self, format: Literal["anthropic"], results: Results) -> list[MessageParam]: ...
    @overload
    def messages(
        self, format: Literal["openai"], results: Results
    ) -> list[ChatCompletionMessageParam]: ...
    @overload
    def messages(
        self, format: Literal["openai_responses"], results: Results
    ) -> list[ResponseInputItemParam]: ...
    @overload
    def messages(self, format: Literal["gemini"], results: Results) -> list[ContentDict]: ...
    @overload
    def messages(
        self, format: Literal["gemini_interactions"], results: Results
    ) -> list[interactions.StepParam]: ...
    def messages(self, format: Format, results: Results) -> list[Any]:
        """The messages that give a model the results of all the calls of one turn.

        Images go where its API takes them. A result may be from a tool of your own. Each image is
        decoded to check it, which blocks the thread.
        """
        return self._messages(format, results, are_ours=False)

    def for_pydantic_ai(self) -> list[Tool[Any]]:
        """The `tools` of a pydantic-ai `Agent`."""
        from ._pydantic_ai import to_tool

        return [to_tool(definition, self.call_async) for definition in self.definitions("mcp")]

    def call(
        self,
        name: str,
        arguments: Arguments = None,
        *,
        on_progress: OnProgress = None,
        **options: Unpack[ToolCallOptions],
    ) -> ToolResult:
        """Makes a model's tool call. A failure is a result too, worded for the model."""
        if self._is_remote(name):
            return self.call_all([ToolCall(None, name, arguments)], **options)[0][1]
        with self._start(name, arguments, on_progress, options) as stream:
            for progress in stream:
                if on_progress:
                    on_progress(progress)
        if isinstance(stream.outcome, ToolResult):
            return stream.outcome
        started = time.monotonic()
        try:
            reply = self._run_handler(*stream.outcome, options)
        except Exception as error:
            return self._handler_failed(error)
        if isinstance(reply, Awaitable):
            if isinstance(reply, Coroutine):
                reply.close()
            raise TypeError("the handler is asynchronous, so use call_async")
        _, result = finish(self._handler_returned(reply, options, started))
        return result

    async def call_async(
        self,
        name: str,
        arguments: Arguments = None,
        *,
        on_progress: OnProgress = None,
        **options: Unpack[ToolCallOptions],
    ) -> ToolResult:
        """`call`, for asyncio. The handler and `on_progress` run in this task."""
        if self._is_remote(name):
            return (await self.call_all_async([ToolCall(None, name, arguments)], **options))[0][1]
        with self._start(name, arguments, on_progress, options) as stream:
            async for progress in stream:
                if on_progress:
                    on_progress(progress)
        if isinstance(stream.outcome, ToolResult):
            return stream.outcome
        started = time.monotonic()
        try:
            reply = self._run_handler(*stream.outcome, options)
            if isinstance(reply, Awaitable):
                reply = await reply
        except Exception as error:
            return self._handler_failed(error)
        _, result = await finish_async(self._handler_returned(reply, options, started))
        return result

    def call_all(
        self, calls: Iterable[ToolCall], **options: Unpack[ToolCallOptions]
    ) -> list[tuple[ToolCall, ToolResult]]:
        """Makes the calls in turn, and pairs each with its result.

        Remote calls take one round trip together, unless a `use_tool`, which may change the files,
        comes between them.
        """
        calls = list(calls)
        results: dict[int, ToolResult] = {}
        for index, call in enumerate(calls):
            if not self._is_remote(call.name):
                results[index] = self.call(call.name, call.arguments, **options)
            elif index not in results:
                together = self._remote_questions(calls, index)
                answers = self._round_trip(list(together.values()), options).answers()
                results.update(zip(together, answers, strict=True))
        return [(call, results[index]) for index, call in enumerate(calls)]

    async def call_all_async(
        self, calls: Iterable[ToolCall], **options: Unpack[ToolCallOptions]
    ) -> list[tuple[ToolCall, ToolResult]]:
        """`call_all`, for asyncio."""
        calls = list(calls)
        results: dict[int, ToolResult] = {}
        for index, call in enumerate(calls):
            if not self._is_remote(call.name):
                results[index] = await self.call_async(call.name, call.arguments, **options)
            elif index not in results:
                together = self._remote_questions(calls, index)
                answers = await self._round_trip(list(together.values()), options).answers_async()
                results.update(zip(together, answers, strict=True))
        return [(call, results[index]) for index, call in enumerate(calls)]

    def paths_outside(
        self, name: str, arguments: Arguments = None, **options: Unpack[ToolCallOptions]
    ) -> list[str]:
        """The paths outside the roots that a call would need, with their links resolved.

        It reads no file. Ask the user, and give those that they allow as the call's `allow`. There
        are none if the call would fail whatever was allowed, as when `deny` covers a path.
        """
        return list(self._ask({"paths_outside": _call_fields(name, arguments)}, options))

    async def paths_outside_async(
        self, name: str, arguments: Arguments = None, **options: Unpack[ToolCallOptions]
    ) -> list[str]:
        """`paths_outside`, for asyncio."""
        return list(
            await self._ask_async({"paths_outside": _call_fields(name, arguments)}, options)
        )

    def has_stamp(self, path: AnyPath, stamp: str, **options: Unpack[ToolCallOptions]) -> bool:
        """Whether the file is as it was when a read gave `stamp`. One that is gone is not."""
        return bool(self._ask(_stamp_question(path, stamp), options))

    async def has_stamp_async(
        self, path: AnyPath, stamp: str, **options: Unpack[ToolCallOptions]
    ) -> bool:
        """`has_stamp`, for asyncio."""
        return bool(await self._ask_async(_stamp_question(path, stamp), options))

    def _is_remote(self, name: str) -> bool:
        return isinstance(self._engine, Remote) and name in _FILE_TOOLS

    def _remote_questions(self, calls: list[ToolCall], first: int) -> dict[int, Question]:
        """The calls that travel with the one at `first`, by their places in `calls`."""
        questions: dict[int, Question] = {}
        for index, call in enumerate(calls[first:], first):
            if call.name == "use_tool":
                break
            if self._is_remote(call.name):
                questions[index] = {"call": _call_fields(call.name, call.arguments)}
        return questions

    def _round_trip(self, questions: list[Question], options: ToolCallOptions) -> RoundTrip:
        assert isinstance(self._engine, Remote), "only remote tools make one"
        return RoundTrip(self._engine, self._native_tools(), questions, options)

    def _ask(self, question: Question, options: ToolCallOptions) -> Any:
        if isinstance(self._engine, Remote):
            return self._round_trip([question], options).answers()[0]
        return finish(self._ask_here(question, options))[1]

    async def _ask_async(self, question: Question, options: ToolCallOptions) -> Any:
        if isinstance(self._engine, Remote):
            return (await self._round_trip([question], options).answers_async())[0]
        return (await finish_async(self._ask_here(question, options)))[1]

    def _ask_here(self, question: Question, options: ToolCallOptions) -> Stream[None, Any]:
        return Stream(self._native_tools().ask(json.dumps(question), keywords(options)))

    def _calls_to_answer(self, format: Format, reply: object) -> list[ToolCall]:
        calls = self.tool_calls(format, reply)
        if format == "mcp" and len(calls) != 1:
            raise InvalidArgumentError("reply: it must be one tools/call request")
        return calls

    def _messages(self, format: Format, results: Results, *, are_ours: bool) -> list[Any]:
        rows = []
        for call, result in results:
            rows.append(
                ({"id": call.id, "name": call.name, "extra": call.extra}, *_to_fields(result))
            )
        return for_sdk(format, self._native_tools().messages(format, to_json(rows), are_ours))

    def _response(self, format: Format, results: Results) -> object:
        messages = self._messages(format, results, are_ours=True)
        return messages[0] if format == "mcp" else messages

    def _start(
        self, name: str, arguments: Arguments, on_progress: OnProgress, options: ToolCallOptions
    ) -> Stream[Progress, ToolResult | tuple[CatalogTool, dict[str, Any]]]:
        """For `use_tool`, the outcome may be the tool and the input to run the handler with."""
        name, text = _call_fields(name, arguments).values()
        return Stream(self._native_tools().call(name, text, keywords(options), bool(on_progress)))

    def _run_handler(
        self, tool: CatalogTool, tool_input: dict[str, Any], options: ToolCallOptions
    ) -> str | ToolReply | Awaitable[str | ToolReply]:
        assert self._handler, "use_tool is offered only with a handler"
        return self._handler(tool, tool_input, options)

    def _handler_returned(
        self, reply: object, options: ToolCallOptions, started: float
    ) -> Stream[None, ToolResult]:
        """Fits the reply to the budget, in the time that the handler has left since `started`."""
        left = options.copy()
        if timeout := options.get("timeout"):
            left["timeout"] = max(0, timeout - (time.monotonic() - started))
        return Stream(self._native_tools().handler_returned(*_to_fields(reply), keywords(left)))

    def _handler_failed(self, error: Exception) -> ToolResult:
        return self._native_tools().handler_failed(well_formed(str(error) or type(error).__name__))


def _stamp_question(path: AnyPath, stamp: str) -> Question:
    text = os.fsdecode(path)
    # JSON has no string for a name that is not UTF-8.
    form = text if text == well_formed(text) else {"Unix": list(os.fsencode(path))}
    return {"has_stamp": {"path": form, "stamp": stamp}}


def _call_fields(name: str, arguments: Arguments) -> dict[str, str]:
    """A call's name and arguments, as the native module takes them."""
    if isinstance(arguments, Mapping) or arguments is None:
        arguments = dict(arguments or {})  # json accepts no other kind of mapping.
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    # A lone surrogate becomes a JSON escape, which the tool refuses. U+FFFD in its place would
    # silently change the search.
    text = text.encode(errors="backslashreplace").decode()
    return {"name": well_formed(name), "arguments": text}


def _to_fields(reply: object) -> tuple[str, list[tuple[str, str]], bool]:
    """A handler's or a tool's answer, as the native module takes it."""
    if isinstance(reply, str):
        reply = ToolReply(reply)
    if not isinstance(reply, ToolReply | ToolResult):
        kind = type(reply).__name__
        raise TypeError(f"a handler or a tool must return a str or a ToolReply, not {kind}")
    if not all(isinstance(image.data, str) for image in reply.images):
        raise TypeError("an image's data must be a str of base64")
    images = [(image.media_type, image.data) for image in reply.images]
    return well_formed(reply.text), images, reply.is_error
