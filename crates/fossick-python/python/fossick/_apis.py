"""Between the library's JSON for each model API, and the forms of that API's Python SDK."""

import base64
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, TypeAlias

from ._options import well_formed

Format: TypeAlias = Literal[
    "mcp", "anthropic", "openai", "openai_responses", "gemini", "gemini_interactions"
]

# Gemini's SDK has Python's spelling for the keys of its dictionaries.
_GEMINI_KEYS = {
    "functionDeclarations": "function_declarations",
    "parametersJsonSchema": "parameters_json_schema",
    "functionResponse": "function_response",
    "inlineData": "inline_data",
    "mimeType": "mime_type",
}


def to_json(value: object) -> str:
    """`value` as JSON, with any of the SDKs' objects in it."""
    return well_formed(json.dumps(value, default=_to_plain, ensure_ascii=False))


def _to_plain(value: object) -> object:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes | datetime):
        return None  # An image, a signature or the response's time, and never part of a call.
    raise TypeError(f"a reply cannot hold a {type(value).__name__}")


def for_sdk(format: Format, values: list[dict[str, Any]]) -> list[Any]:
    """Definitions or messages, as the types of the API's SDK declare them."""
    if format == "gemini":
        return [_for_gemini(value) for value in values]
    return values


def _for_gemini(value: object) -> object:
    if isinstance(value, list):
        return [_for_gemini(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {_GEMINI_KEYS.get(key, key): _for_gemini(item) for key, item in value.items()}
    if "mimeType" in value:
        fields["data"] = base64.b64decode(value["data"])
    return fields
