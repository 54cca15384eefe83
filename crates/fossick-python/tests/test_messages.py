"""From a model's reply to the messages that go back. `examples/` has each API in its own SDK."""

import asyncio
import json
from datetime import UTC, datetime
from typing import Any

import pytest
from conftest import DOT

from fossick import Catalog, Engine, Image, InvalidArgumentError, ToolCall, ToolReply, Tools


def chat_call(id: str, name: str, **arguments: object) -> object:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"type": "function", "id": id, "function": function}


def test_a_hosts_own_tools_are_answered_in_the_same_turn(engine: Engine) -> None:
    tools = Tools(engine)
    reply = [chat_call("1", "screenshot"), chat_call("2", "glob", pattern="*.md")]
    own, ours = tools.tool_calls("openai", reply)
    screenshot = ToolReply("cut \ud83d", [Image("image/png", DOT)])
    listing = tools.call(ours.name, ours.arguments)
    messages: list[Any] = tools.messages("openai", [(own, screenshot), (ours, listing)])
    assert [message["content"] for message in messages[:2]] == ["cut \ufffd", "README.md"]
    assert messages[2]["content"][1]["image_url"] == {"url": f"data:image/png;base64,{DOT}"}
    failed = tools.messages("mcp", [(own, ToolReply("no screen", is_error=True))])
    assert failed == [{"content": [{"type": "text", "text": "no screen"}], "isError": True}]


def test_respond_runs_the_handler_and_passes_on_the_options(engine: Engine) -> None:
    catalog = Catalog()
    catalog.set_server("sea", [{"name": "tide"}])
    tools = Tools(engine, catalog=catalog, handler=lambda _, __, options: str(options["timeout"]))
    reply = chat_call("1", "use_tool", tool_name="sea__tide")
    expected = [{"role": "tool", "tool_call_id": "1", "content": "5"}]
    assert tools.respond("openai", reply, timeout=5) == expected
    assert asyncio.run(tools.respond_async("openai", reply, timeout=5)) == expected


def test_no_calls_need_no_messages_and_what_is_not_a_reply_is_refused(engine: Engine) -> None:
    tools = Tools(engine)
    assert tools.respond("openai", None) == []
    with pytest.raises(InvalidArgumentError, match='in the format "openai"'):
        tools.respond("gemini", [chat_call("1", "glob")])
    with pytest.raises(InvalidArgumentError):
        tools.respond("mcp", [])
    with pytest.raises(TypeError):
        tools.respond("openai", object())


def test_a_response_that_an_sdk_has_made_into_a_dictionary(engine: Engine) -> None:
    part = {"function_call": {"name": "glob", "args": {}}, "thought_signature": b"\xff"}
    response = {"create_time": datetime.now(UTC), "candidates": [{"content": {"parts": [part]}}]}
    assert Tools(engine).tool_calls("gemini", response) == [ToolCall(None, "glob", {})]


def test_an_image_that_is_not_base64_is_refused_by_name(engine: Engine) -> None:
    data: Any = b"PNG"
    screenshot = ToolReply("", [Image("image/png", data)])
    with pytest.raises(TypeError, match="base64"):
        Tools(engine).messages("openai", [(ToolCall("1", "screenshot", {}), screenshot)])


def test_another_tools_images_are_mended_or_left_out(engine: Engine) -> None:
    images = [Image("image/jpeg", f"data:image/jpeg;base64,{DOT}"), Image("image/png", "AAAA")]
    catalog = Catalog()
    catalog.set_server("sea", [{"name": "chart"}])
    tools = Tools(engine, catalog=catalog, handler=lambda *_: ToolReply("", images))
    params = {"name": "use_tool", "arguments": {"tool_name": "chart"}}
    for answer in [
        *tools.messages("mcp", [(ToolCall(None, "chart", {}), ToolReply("", images))]),
        tools.respond("mcp", params, timeout=60),
        asyncio.run(tools.respond_async("mcp", params)),
    ]:
        notes, image = answer["content"]
        assert "is mended" in notes["text"]
        assert "is left out" in notes["text"]
        assert image == {"type": "image", "mimeType": "image/png", "data": DOT}


def test_an_answer_repeats_its_calls_toolset_or_caller(engine: Engine) -> None:
    use = {"type": "tool_use", "id": "1", "name": "glob", "input": {}, "toolset_name": "files"}
    messages: list[Any] = Tools(engine).respond("anthropic", use)
    assert messages[0]["content"][0]["toolset_name"] == "files"
    caller = {"type": "program", "caller_id": "9"}
    call = {"type": "function_call", "call_id": "1", "name": "glob", "caller": caller}
    outputs: list[Any] = Tools(engine).respond("openai_responses", call)
    assert outputs[0]["caller"] == caller
