"""An agent's loop in each official SDK, and an MCP server. None needs a cast."""

import json

from anthropic import Anthropic
from anthropic.types import MessageParam
from google import genai
from google.genai.interactions import Interaction
from google.genai.types import ContentUnionDict
from mcp import types
from mcp.server import Server
from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from fossick import Tools


def with_anthropic(client: Anthropic, model: str, tools: Tools, task: str) -> object:
    messages: list[MessageParam] = [{"role": "user", "content": task}]
    while True:
        reply = client.messages.create(
            model=model, max_tokens=4096, tools=tools.definitions("anthropic"), messages=messages
        )
        answers = tools.respond("anthropic", reply)
        if not answers:
            return reply
        messages.append({"role": "assistant", "content": reply.content})
        messages += answers


def with_chat(client: OpenAI, model: str, tools: Tools, task: str) -> object:
    messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": task}]
    while True:
        reply = client.chat.completions.create(
            model=model, tools=tools.definitions("openai"), messages=messages
        )
        answers = tools.respond("openai", reply)
        if not answers:
            return reply
        # The SDK's types want its own message back as a dictionary.
        messages.append(json.loads(reply.choices[0].message.to_json()))
        messages += answers


def with_responses(client: OpenAI, model: str, tools: Tools, task: str) -> object:
    definitions = tools.definitions("openai_responses")
    reply = client.responses.create(model=model, tools=definitions, input=task)
    while answers := tools.respond("openai_responses", reply):
        reply = client.responses.create(
            model=model, tools=definitions, input=answers, previous_response_id=reply.id
        )
    return reply


def with_gemini(client: genai.Client, model: str, tools: Tools, task: str) -> object:
    contents: list[ContentUnionDict] = [task]
    while True:
        reply = client.models.generate_content(
            model=model, config={"tools": tools.definitions("gemini")}, contents=contents
        )
        content = reply.candidates[0].content if reply.candidates else None
        answers = tools.respond("gemini", content)
        if not content or not answers:
            return reply
        contents += [content, *answers]


def with_interactions(client: genai.Client, model: str, tools: Tools, task: str) -> object:
    definitions = tools.definitions("gemini_interactions")
    reply = client.interactions.create(model=model, tools=definitions, input=task)
    while answers := tools.respond("gemini_interactions", reply):
        assert isinstance(reply, Interaction)  # The SDK's types allow for a stream.
        reply = client.interactions.create(
            model=model, tools=definitions, input=answers, previous_interaction_id=reply.id
        )
    return reply


def mcp_server(tools: Tools) -> Server[object]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": tools.definitions("mcp")})

    async def call_tool(_context: object, params: object) -> types.CallToolResult:
        return types.CallToolResult.model_validate(await tools.respond_async("mcp", params))

    return Server("files", on_list_tools=list_tools, on_call_tool=call_tool)
