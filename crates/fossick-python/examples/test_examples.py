"""Runs the examples on the official SDKs, over a transport that is a script."""

import asyncio
import base64
import json
import runpy
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import loops
import mcp
import pytest
from anthropic import Anthropic
from google import genai
from google.genai.types import Content, GenerateContentResponse, HttpOptions, Tool
from openai import OpenAI

from fossick import Catalog, Engine, Format, ToolCall, Tools

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2] / "fixtures/examples"
LOGO = (ROOT / "logo.png").read_bytes()
TOOLS = Tools(Engine(ROOT), catalog=Catalog(), handler=lambda *_: "")
CALLS = [
    ToolCall("1", "read_file", {"target_file": "logo.png"}),
    ToolCall("2", "grep", {"pattern": "class App"}),
    ToolCall("3", "read_file", {"target_file": "missing"}),
]
RESULTS = [(call, TOOLS.call(call.name, call.arguments)) for call in CALLS]


class Script(httpx2.Client):
    """Replies with `CALLS` and then with none, and keeps the body of each request."""

    def __init__(self, reply: Callable[[list[ToolCall]], object]) -> None:
        self.requests: list[Any] = []

        def answer(request: httpx2.Request) -> httpx2.Response:
            self.requests.append(json.loads(request.content))
            return httpx2.Response(200, json=reply(CALLS if len(self.requests) == 1 else []))

        super().__init__(transport=httpx2.MockTransport(answer), trust_env=False)


def assert_sent(format: Format, definitions: object, messages: object) -> None:
    """The SDK sent the definitions and the answers as they were, with the image."""
    assert definitions == TOOLS.definitions(format)
    assert messages == TOOLS.messages(format, RESULTS)
    assert base64.b64encode(LOGO).decode() in json.dumps(messages)


def test_anthropic() -> None:
    def block(call: ToolCall) -> object:
        return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}

    script = Script(lambda calls: {"content": [block(call) for call in calls]})
    loops.with_anthropic(Anthropic(api_key="none", http_client=script), "model", TOOLS, "Go")
    assert_sent("anthropic", script.requests[1]["tools"], script.requests[1]["messages"][2:])


def function(call: ToolCall) -> dict[str, str]:
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def test_chat_completions() -> None:
    def reply(calls: list[ToolCall]) -> object:
        listed = [{"type": "function", "id": it.id, "function": function(it)} for it in calls]
        return {"choices": [{"message": {"role": "assistant", "tool_calls": listed}}]}

    script = Script(reply)
    loops.with_chat(OpenAI(api_key="none", http_client=script), "model", TOOLS, "Go")
    assert_sent("openai", script.requests[1]["tools"], script.requests[1]["messages"][2:])


def test_responses() -> None:
    def item(call: ToolCall) -> object:
        return {"type": "function_call", "call_id": call.id, **function(call)}

    script = Script(lambda calls: {"id": "r", "output": [item(call) for call in calls]})
    loops.with_responses(OpenAI(api_key="none", http_client=script), "model", TOOLS, "Go")
    assert_sent("openai_responses", script.requests[1]["tools"], script.requests[1]["input"])


def test_gemini() -> None:
    def part(call: ToolCall) -> object:
        function_call = {"id": call.id, "name": call.name, "args": call.arguments}
        return {"functionCall": function_call, "thoughtSignature": "//79"}

    script = Script(lambda calls: {"candidates": [{"content": {"parts": [*map(part, calls)]}}]})
    options = HttpOptions.model_validate({"httpx_client": script})
    client = genai.Client(api_key="none", vertexai=False, http_options=options)
    loops.with_gemini(client, "model", TOOLS, "Go")
    # This SDK respells what it sends, so it is read back first.
    tools = [Tool.model_validate(it) for it in script.requests[1]["tools"]]
    assert [it.model_dump(exclude_none=True) for it in tools] == TOOLS.definitions("gemini")
    sent = Content.model_validate(script.requests[1]["contents"][2]).model_dump(exclude_none=True)
    assert [sent] == TOOLS.messages("gemini", RESULTS)
    assert sent["parts"][0]["function_response"]["parts"][0]["inline_data"]["data"] == LOGO


def test_gemini_interactions() -> None:
    def reply(calls: list[ToolCall]) -> object:
        steps = [
            {"type": "function_call", "id": it.id, "name": it.name, "arguments": it.arguments}
            for it in calls
        ]
        return {"id": "i", "status": "requires_action" if calls else "completed", "steps": steps}

    script = Script(reply)
    options = HttpOptions.model_validate({"httpx_client": script})
    client = genai.Client(api_key="none", vertexai=False, http_options=options)
    loops.with_interactions(client, "model", TOOLS, "Go")
    assert_sent("gemini_interactions", script.requests[1]["tools"], script.requests[1]["input"])
    assert json.dumps(TOOLS.respond("gemini", reply(CALLS))) == json.dumps(
        TOOLS.messages("gemini_interactions", RESULTS)
    )


def test_a_whole_response_may_hold_what_json_does_not() -> None:
    part = {"functionCall": {"name": "glob", "args": {}}, "thoughtSignature": "//79"}
    fields = {"createTime": "2026-01-01T00:00:00Z", "candidates": [{"content": {"parts": [part]}}]}
    response = GenerateContentResponse.model_validate(fields)
    for reply in [response, response.function_calls]:
        assert TOOLS.tool_calls("gemini", reply) == [ToolCall(None, "glob", {})]


def test_mcp() -> None:
    async def main() -> None:
        async with mcp.Client(loops.mcp_server(TOOLS)) as client:
            listed = (await client.list_tools()).tools
            answers = [await client.call_tool(call.name, call.arguments) for call in CALLS]
        options: dict[str, Any] = {"by_alias": True, "exclude_none": True}
        assert_sent(
            "mcp",
            [tool.model_dump(**options) for tool in listed],
            [answer.model_dump(include={"content", "is_error"}, **options) for answer in answers],
        )

    asyncio.run(main())


def test_pydantic_ai(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.chdir(ROOT)
    runpy.run_path(str(HERE / "pydantic_ai_agent.py"))
    printed = capsys.readouterr().out
    assert printed == "I was given src/app.ts and an image/png. The last call failed.\n"


def test_the_values_have_the_declared_types(tmp_path: Path) -> None:
    """The loops show only that the declared types are the ones that the SDKs want."""
    types: list[tuple[Format, str, str]] = [
        ("anthropic", "anthropic.types.ToolParam", "anthropic.types.MessageParam"),
        ("openai", "chat.ChatCompletionToolParam", "chat.ChatCompletionMessageParam"),
        ("openai_responses", "responses.FunctionToolParam", "responses.ResponseInputItemParam"),
        ("gemini", "gemini.ToolUnionDict", "gemini.ContentDict"),
        ("gemini_interactions", "interactions.ToolParam", "interactions.StepParam"),
    ]
    lines = [
        "from typing import assert_type",
        "import anthropic, fossick",
        "from google.genai import interactions, types as gemini",
        "from openai.types import chat, responses",
        "tools: fossick.Tools",
    ]
    for format, definition, message in types:
        lines += [
            f"{format}_tools: list[{definition}] = {TOOLS.definitions(format)!r}",
            f"{format}_messages: list[{message}] = {TOOLS.messages(format, RESULTS)!r}",
            f"assert_type(tools.definitions({format!r}), list[{definition}])",
            f"assert_type(tools.respond({format!r}, None), list[{message}])",
            f"assert_type(tools.messages({format!r}, []), list[{message}])",
        ]
    (tmp_path / "values.py").write_text("\n".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", str(tmp_path / "values.py")]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
