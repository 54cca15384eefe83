"""A model's tool call, its progress and its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._results import Image


@dataclass(slots=True)
class ToolCall:
    """A model's call of one tool."""

    id: str | None
    """What its answer must quote. MCP's calls have none, and Gemini's may have none."""
    name: str
    arguments: Any
    """As `call` takes them. OpenAI's are a string that holds JSON."""
    extra: dict[str, Any] | None = None
    """The other fields that its answer depends on, such as `toolset_name` or `caller`."""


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
    """What a handler, or a tool of your own, returns when it has more than text."""

    text: str
    images: Sequence[Image] = ()
    is_error: bool = False


@dataclass(slots=True)
class Progress:
    """How far a call has got: grep's or glob's entries so far, or the next piece of a read."""

    found: int | None = None
    text: str | None = None
