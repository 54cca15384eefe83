"""A deepagents backend for this disk: `create_deep_agent(model, backend=LocalBackend("."))`."""

from pathlib import Path
from typing import Unpack

from deepagents.backends import FilesystemBackend

from fossick import Engine, Settings, Tools
from fossick.deepagents import FileTools


class LocalBackend(FileTools, FilesystemBackend):
    """fossick lists, reads and searches. deepagents writes and edits, without fossick's policy."""

    def __init__(
        self, root_dir: str | Path, virtual_mode: bool = True, **settings: Unpack[Settings]
    ) -> None:
        super().__init__(root_dir, virtual_mode)
        self.root = "/" if virtual_mode else self.cwd.as_posix()
        self.tools = Tools(Engine(self.cwd, **settings), full_data=True, virtual_root=virtual_mode)
