"""A deepagents backend for a sandbox that has the `fossick` binary in it.

Put it before your provider's class: `class Box(SandboxBackend, YourSandbox)`.
"""

import shlex
from typing import Unpack

from deepagents.backends.sandbox import BaseSandbox

from fossick import Remote, RemoteSettings, Tools
from fossick.deepagents import FileTools


class SandboxBackend(FileTools, BaseSandbox):
    """fossick lists, reads and searches. deepagents does the rest, without fossick's policy."""

    def search_in(
        self, root: str, binary: str = "fossick", **settings: Unpack[RemoteSettings]
    ) -> None:
        """Call this once, with the absolute path of the project in the sandbox."""
        self.root = root
        self.tools = Tools(Remote(self.transport, root, binary=binary, **settings), full_data=True)

    def transport(self, command: list[str], text: str) -> str:
        # `execute` has no standard input.
        return self.execute(f"printf %s {shlex.quote(text)} | {shlex.join(command)}").output
