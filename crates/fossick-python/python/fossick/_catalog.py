"""Other servers' tools, kept out of a model's context until it searches for them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._options import well_formed


@dataclass(slots=True)
class CatalogTool:
    """A registered tool."""

    server: str
    name: str
    qualified_name: str
    """`server__name`. Either half may itself hold `__`, so do not split this."""
    description: str
    input_schema: dict[str, Any]


@dataclass(slots=True)
class ToolHit:
    """A tool that fits a query. Scores are comparable only within one answer."""

    tool: CatalogTool
    score: float


@dataclass(slots=True)
class ToolSearch:
    """The best tools, best first."""

    hits: list[ToolHit]
    total_hidden_tools: int
    """How many registered tools are not in `hits`."""
    unavailable: dict[str, str]
    """The servers that could not be searched, each with the host's reason."""


class Catalog:
    """A searchable set of tool definitions. Servers may change while queries run."""

    def __init__(self) -> None:
        self._catalog = _native.Catalog()

    def set_server(self, server: str, tools: Iterable[Mapping[str, Any]]) -> None:
        """Replaces a server's tools with these entries of MCP's `tools/list`."""
        listed = json.dumps([dict(tool) for tool in tools], ensure_ascii=False)
        self._catalog.set_server(server, well_formed(listed))

    def remove_server(self, server: str) -> None:
        """Forgets a server, available or not."""
        self.set_server(server, [])

    def set_unavailable(self, server: str, reason: str) -> None:
        """Drops a server's tools. Every search says why, until it is set again or removed."""
        self._catalog.set_unavailable(server, well_formed(reason))

    def search(self, query: str, limit: int = 5) -> ToolSearch:
        """Finds the tools that best fit `query`. One that it names comes first."""
        return self._catalog.search(well_formed(query), limit)
