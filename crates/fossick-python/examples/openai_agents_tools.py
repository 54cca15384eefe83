"""The tools in the OpenAI Agents SDK: `Agent(name="Coder", tools=function_tools(tools))`."""

from typing import Any

from agents import FunctionTool, Tool, ToolOutputImage, ToolOutputText

from fossick import Tools


def function_tools(tools: Tools) -> list[Tool]:
    return [function_tool(tools, definition) for definition in tools.definitions("mcp")]


def function_tool(tools: Tools, definition: dict[str, Any]) -> FunctionTool:
    async def invoke(_context: object, arguments: str) -> object:
        result = await tools.call_async(definition["name"], arguments)
        if not result.images:
            return result.text
        urls = [f"data:{image.media_type};base64,{image.data}" for image in result.images]
        images = [ToolOutputImage(image_url=url) for url in urls]
        return [ToolOutputText(text=result.text), *images]

    return FunctionTool(
        name=definition["name"],
        description=definition["description"],
        params_json_schema=definition["inputSchema"],
        on_invoke_tool=invoke,
        # Otherwise the SDK makes every argument required.
        strict_json_schema=False,
    )
