"""The tools as pydantic-ai takes them. It is no dependency, so this is imported only on demand."""

# mypy: disable-error-code="import-not-found"

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic_ai import BinaryContent, Tool, ToolFailed

from ._tool_results import ToolResult


def to_tool(
    definition: dict[str, Any], call: Callable[[str, dict[str, Any]], Awaitable[ToolResult]]
) -> Tool[Any]:
    """The tool for a definition in MCP's shape."""

    async def run(**arguments: object) -> str | list[str | BinaryContent]:
        result = await call(definition["name"], arguments)
        if result.is_error:
            # `ModelRetry` would end the whole run once the tool's retries were used up.
            raise ToolFailed(result.text)
        if not result.images:
            return result.text
        parts: list[str | BinaryContent] = [result.text] if result.text.strip() else []
        for image in result.images:
            parts.append(BinaryContent(base64.b64decode(image.data), media_type=image.media_type))
        return parts

    return Tool.from_schema(
        run, definition["name"], definition["description"], definition["inputSchema"]
    )
