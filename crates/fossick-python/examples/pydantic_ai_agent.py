"""An agent in pydantic-ai, with a script in place of the model.

Run it in `fixtures/examples` of the repository.
"""

from pydantic_ai import Agent, ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from fossick import Engine, Tools


def script(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    """Makes three calls at once, and then says what it was given."""
    results = [part for part in messages[-1].parts if isinstance(part, ToolReturnPart)]
    if not results:
        search = ToolCallPart("grep", {"pattern": "class App"})
        reads = [ToolCallPart("read_file", {"target_file": it}) for it in ["logo.png", "missing"]]
        return ModelResponse([search, *reads])
    found, logo, missing = results
    text = f"I was given {found.model_response_str()} and an {logo.files[0].media_type}."
    return ModelResponse([TextPart(f"{text} The last call {missing.outcome}.")])


with Engine(".") as engine:
    agent = Agent(FunctionModel(script), tools=Tools(engine).for_pydantic_ai())
    print(agent.run_sync("Show me the app and its logo.").output)
