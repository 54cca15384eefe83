"""Runs the OpenAI Agents SDK's own loop, over a transport that is a script."""

import base64
import json
from pathlib import Path
from typing import Any

import httpx2
from agents import Agent, OpenAIResponsesModel, Runner, set_tracing_disabled
from openai import AsyncOpenAI
from openai_agents_tools import function_tools

from fossick import Engine, Tools

ROOT = Path(__file__).resolve().parents[3] / "fixtures/examples"
TOOLS = Tools(Engine(ROOT))

# Otherwise the SDK sends each run to OpenAI.
set_tracing_disabled(True)


def run(*calls: tuple[str, str]) -> Any:
    """Has the model make these calls, and returns the request that answers them."""
    requests = []
    items = [
        {"type": "function_call", "call_id": str(id), "name": name, "arguments": arguments}
        for id, (name, arguments) in enumerate(calls)
    ]
    text = {"type": "output_text", "text": "Done", "annotations": []}
    done = {"type": "message", "id": "m", "role": "assistant", "content": [text]}

    def answer(request: httpx2.Request) -> httpx2.Response:
        requests.append(json.loads(request.content))
        output = items if len(requests) == 1 else [done]
        return httpx2.Response(200, json={"id": "r", "output": output})

    script = httpx2.AsyncClient(transport=httpx2.MockTransport(answer), trust_env=False)
    model = OpenAIResponsesModel("model", AsyncOpenAI(api_key="none", http_client=script))
    agent = Agent(name="Coder", model=model, tools=function_tools(TOOLS))
    assert Runner.run_sync(agent, "Go").final_output == "Done"
    return requests[1]


def outputs(request: Any) -> list[Any]:
    return [it["output"] for it in request["input"] if it.get("type") == "function_call_output"]


def test_optional_arguments_stay_optional() -> None:
    sent = run(("glob", '{"pattern": "*"}'))["tools"]
    assert sent == TOOLS.definitions("openai_responses")
    assert sent[0]["parameters"]["required"] == ["pattern"]


def test_text_and_images() -> None:
    request = run(
        ("grep", '{"pattern": "class App"}'),
        ("glob", '{"pattern": "*.tsx"}'),
        ("read_file", '{"target_file": "logo.png"}'),
    )
    found, listed, logo = outputs(request)
    assert (found, listed) == ("src/app.ts", "src/ui/a.tsx")
    encoded = base64.b64encode((ROOT / "logo.png").read_bytes()).decode()
    assert logo == [
        {"type": "input_text", "text": TOOLS.call("read_file", {"target_file": "logo.png"}).text},
        {"type": "input_image", "image_url": f"data:image/png;base64,{encoded}"},
    ]


def test_mistakes_go_back_to_the_model() -> None:
    calls = [("read_file", '{"target_file": "missing"}'), ("grep", '{"pattern": ')]
    results = [TOOLS.call(*call) for call in calls]
    assert all(result.is_error for result in results)
    assert outputs(run(*calls)) == [result.text for result in results]
