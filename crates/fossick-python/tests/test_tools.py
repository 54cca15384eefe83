"""The entry point for tool calls, and the catalog."""

import asyncio
from typing import Any

import pytest
from conftest import DOT

import fossick
from fossick import CallOptions, Catalog, CatalogTool, Engine, Image, Progress, ToolReply, Tools

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}}
USE = {"tool_name": "harbour__listTides", "tool_input": {"port": "Brest"}}


@pytest.fixture
def catalog() -> Catalog:
    catalog = Catalog()
    tides = {"name": "listTides", "description": "High and low water", "inputSchema": SCHEMA}
    catalog.set_server("harbour", [tides, {"name": "book_berth"}])
    return catalog


def test_definitions(engine: Engine) -> None:
    tools = Tools(engine, subagent="explore")
    assert [tool["name"] for tool in tools.definitions("mcp")] == ["grep", "glob", "read_file"]
    assert "use explore" in tools.definitions("anthropic")[0]["description"]
    assert tools.definitions("openai")[0]["function"]["name"] == "grep"
    assert tools.definitions("openai_responses")[0]["strict"] is False


def test_a_call_takes_an_object_or_its_json(engine: Engine) -> None:
    result = Tools(engine).call("grep", {"pattern": "metres"})
    assert result == Tools(engine).call("grep", '{"pattern": "metres"}')
    assert (result.is_error, result.title, result.summary) == (False, "Search", "Found 1 file")
    assert "⎿  src/tides.py" in result.verbose_summary
    assert result.data["files"] == [{"path": "src/tides.py"}]


def test_budgets(engine: Engine) -> None:
    arguments = {"pattern": "metres", "output_mode": "content"}
    [file] = Tools(engine, line_chars=6).call("grep", arguments).data["files"]
    assert file["lines"][0]["text"] == "metres"
    assert Tools(engine, text_bytes=1).call("glob", {"pattern": "*"}).data["end"] == "limit"


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("grep", {"pattern": "("}, "invalid_pattern"),
        ("grep", {"pattern": "\ud83d"}, "invalid_argument"),
        ("grep", '{"pattern": "\ud83d', "invalid_argument"),
        ("grep", ["TODO"], "invalid_argument"),
        ("grep", None, "invalid_argument"),
        ("read_file", {"target_file": "key.pem"}, "denied"),
        ("use_tool", USE, "not_found"),
    ],
)
def test_a_models_mistake_is_a_result(engine: Engine, name: str, arguments: Any, code: str) -> None:
    result = Tools(engine).call(name, arguments)
    assert (result.is_error, result.data) == (True, {"error": code})


def test_progress(engine: Engine) -> None:
    tools, news = Tools(engine), list[Progress]()
    tools.call("glob", {"pattern": "*.py"}, on_progress=news.append)
    assert news == [Progress(found=3)]
    news.clear()
    read = tools.call_async("read_file", {"target_file": "src/main.py"}, on_progress=news.append)
    assert asyncio.run(read).text == "".join(progress.text or "" for progress in news)


def test_catalog(catalog: Catalog) -> None:
    found = catalog.search("the next tide")
    tool = CatalogTool("harbour", "listTides", "harbour__listTides", "High and low water", SCHEMA)
    assert ([hit.tool for hit in found.hits], found.total_hidden_tools) == ([tool], 1)
    catalog.set_unavailable("harbour", "closed")
    assert catalog.search("tide") == fossick.ToolSearch([], 0, {"harbour": "closed"})
    catalog.remove_server("harbour")
    assert catalog.search("tide").unavailable == {}
    with pytest.raises(fossick.InvalidArgumentError, match="name"):
        catalog.set_server("harbour", [{"description": "Nameless"}])


def test_a_sloppy_definition_costs_nothing(catalog: Catalog) -> None:
    catalog.set_server("pier", [{"name": "fish", "description": "é😀\ud83d", "inputSchema": 7}])
    tool = catalog.search("fish \ud83d").hits[0].tool
    assert (tool.description, tool.input_schema) == ("é😀\ufffd", {"type": "object"})


def test_use_tool_runs_the_handler(engine: Engine, catalog: Catalog) -> None:
    def handler(tool: CatalogTool, given: dict[str, Any], options: CallOptions) -> str:
        return f"{tool.name} at {given['port']} in {options.get('timeout')}"

    tools = Tools(engine, catalog=catalog, handler=handler)
    assert tools.call("search_tool", {"query": "tide"}).data["tools"][0]["name"] == "listTides"
    assert tools.call("use_tool", USE, timeout=3).text == "listTides at Brest in 3"
    assert tools.call("use_tool", {"tool_name": "listTide"}).data == {"error": "not_found"}
    failed = tools.call("use_tool", {"tool_name": "book_berth"})
    assert (failed.text, failed.data) == ("Error: 'port'", {"error": "unavailable"})
    with pytest.raises(TypeError, match="go together"):
        Tools(engine, catalog=catalog)


def test_a_path_is_no_engine() -> None:
    with pytest.raises(TypeError, match="must be an Engine or a Remote"):
        Tools(".")  # type: ignore[arg-type]


def test_an_async_handler(engine: Engine, catalog: Catalog) -> None:
    chart = Image("image/png", DOT)

    async def handler(tool: CatalogTool, *_: object) -> ToolReply:
        if tool.name == "book_berth":
            raise asyncio.CancelledError
        return ToolReply("A chart", [chart])

    tools = Tools(engine, catalog=catalog, handler=handler)
    result = asyncio.run(tools.call_async("use_tool", USE))
    assert (result.is_error, result.text, result.images) == (False, "A chart", [chart])
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(tools.call_async("use_tool", {"tool_name": "book_berth"}))
    with pytest.raises(TypeError, match="call_async"):
        tools.call("use_tool", USE)


def test_the_budget_holds_for_a_handlers_answer_too(engine: Engine, catalog: Catalog) -> None:
    def handler(*_: object) -> ToolReply:
        return ToolReply("tide " * 999, [Image("image/png", DOT)])

    tools = Tools(engine, catalog=catalog, handler=handler, budget={"chars": 900, "vision": False})
    result = tools.call("use_tool", USE)
    assert (len(result.text) <= 900, result.images) == (True, [])
    assert "bytes are left out here" in result.text
    assert "takes no images" in result.text
