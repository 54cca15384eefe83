"""Runs deepagents' own loop on each backend, with a script in place of the model."""

import asyncio
import base64
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import pytest
from deepagents import create_deep_agent
from deepagents.backends.protocol import ExecuteResponse, FileDownloadResponse, FileUploadResponse
from deepagents_local import LocalBackend
from deepagents_sandbox import SandboxBackend
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatResult

from fossick.deepagents import FileTools

LOGO = (Path(__file__).resolve().parents[3] / "fixtures/examples/logo.png").read_bytes()
Call = Callable[..., ToolMessage]


class Subprocesses(SandboxBackend):
    """A sandbox that is only this machine."""

    @property
    def id(self) -> str:
        return "subprocesses"

    def execute(self, command: str, *, timeout: int | None = None) -> ExecuteResponse:
        done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, timeout=60)
        return ExecuteResponse(done.stdout + done.stderr, done.returncode)

    def upload_files(self, files: list[tuple[str, bytes]]) -> list[FileUploadResponse]:
        for path, content in files:
            Path(path).write_bytes(content)
        return [FileUploadResponse(path) for path, _ in files]

    def download_files(self, paths: list[str]) -> list[FileDownloadResponse]:
        return [FileDownloadResponse(path, Path(path).read_bytes()) for path in paths]


class Script(GenericFakeChatModel):
    """Gives its replies in turn, and keeps what it was last given."""

    given: tuple[BaseMessage, ...] = ()

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        self.given = tuple(messages)
        return super()._generate(messages, *args, **kwargs)


@pytest.fixture(params=["local", "sandbox"])
def backend(request: pytest.FixtureRequest, tmp_path: Path) -> FileTools:
    (tmp_path / "src").mkdir()
    (tmp_path / "src/tide.py").write_bytes(b"low = 1\r\nhigh = f('$x')\r\nhighest = 3\r\n")
    (tmp_path / "key.pem").write_bytes(b"high secret\n")
    (tmp_path / "logo.png").write_bytes(LOGO)
    (tmp_path / "private.png").write_bytes(LOGO)
    deny = ["*.pem", "private.*"]
    if request.param == "local":
        return LocalBackend(tmp_path, deny=deny)
    if sys.platform == "win32":
        pytest.skip("deepagents' sandboxes are POSIX")
    sandbox = Subprocesses()
    sandbox.search_in(str(tmp_path), os.environ["FOSSICK_BINARY"], deny=deny)
    return sandbox


@pytest.fixture
def root(backend: FileTools) -> str:
    return backend.root.rstrip("/")


@pytest.fixture(params=["sync", "async"])
def call(request: pytest.FixtureRequest, backend: FileTools) -> Call:
    """Has the model make one call, and returns the answer that it was given."""

    def run(name: str, **arguments: object) -> ToolMessage:
        asking = AIMessage("", tool_calls=[ToolCall(id="1", name=name, args=arguments)])
        model = Script(messages=iter([asking, AIMessage("Done")]))
        agent = create_deep_agent(model, backend=backend)
        task: Any = {"messages": [("user", "Go")]}
        if request.param == "sync":
            agent.invoke(task)
        else:
            asyncio.run(agent.ainvoke(task))
        [answer] = [message for message in model.given if isinstance(message, ToolMessage)]
        return answer

    return run


def test_ls_and_glob(call: Call, root: str) -> None:
    # Only the local backend, whose root is virtual, ends a directory with a slash.
    directory = f"{root}/src" if root else "/src/"
    assert call("ls", path=f"{root}/").text == str([f"{root}/logo.png", directory])
    assert call("glob", pattern="*.{py,pem}").text == str([f"{root}/src/tide.py"])


def test_grep_is_literal(call: Call, root: str) -> None:
    found = call("grep", pattern="f('$x", output_mode="content")
    assert found.text == f"{root}/src/tide.py:\n  2: high = f('$x')"


def test_grep_stops_at_its_limit(call: Call, root: str) -> None:
    found, note = call("grep", pattern="high", output_mode="count", max_count=1).text.split("\n\n")
    assert found == f"{root}/src/tide.py: 1"
    assert "incomplete" in note


def test_read_gives_a_page(call: Call, root: str) -> None:
    page = call("read_file", file_path=f"{root}/src/tide.py", offset=1, limit=1)
    assert page.text == "@@ lines 2-2 of 3 | next offset 2 @@\nhigh = f('$x')"


def test_read_gives_an_image(call: Call, root: str) -> None:
    image = {"type": "image", "base64": base64.b64encode(LOGO).decode(), "mime_type": "image/png"}
    assert call("read_file", file_path=f"{root}/logo.png").content == [image]


def test_failures_go_back_to_the_model(call: Call, root: str) -> None:
    for name, reason in [("key.pem", "denies"), ("private.png", "denies"), ("no", "not exist")]:
        answer = call("read_file", file_path=f"{root}/{name}")
        assert answer.status == "error"
        assert reason in answer.text


def test_what_deepagents_writes_is_found(call: Call, root: str) -> None:
    call("write_file", file_path=f"{root}/new.txt", content="neap\n")
    call("edit_file", file_path=f"{root}/new.txt", old_string="neap", new_string="spring")
    assert call("grep", pattern="spring").text == f"{root}/new.txt"


def test_a_long_listing_is_whole(backend: FileTools, root: str, tmp_path: Path) -> None:
    for number in range(1100):
        (tmp_path / f"src/{number}").write_bytes(b"ab")
    entries = backend.ls(f"{root}/src").entries or []
    assert len(entries) == 1101
    assert entries[0]["size"] == 2
    assert "modified_at" in entries[0]


def test_paging_passes_a_line_that_is_cut(backend: FileTools, root: str, tmp_path: Path) -> None:
    (tmp_path / "long").write_bytes(b"first\n" + b"x " * 100_000 + b"\nlast")
    text = ""
    offset: int | None = 0
    while offset is not None:
        page = backend.read(f"{root}/long", offset)
        assert page.file_data
        text += page.file_data["content"]
        offset = page.next_offset
    first, long, last = text.split("\n")
    assert (first, last) == ("first", "last")
    assert long.endswith("[The rest of this line is cut.]")


def test_context(backend: FileTools) -> None:
    [match] = backend.grep("high =", context_lines=1).matches or []
    assert match["context_before"] == [{"line": 1, "text": "low = 1"}]
    assert match["context_after"] == [{"line": 3, "text": "highest = 3"}]


def test_glob_lists_hidden_files_on_request(backend: FileTools, tmp_path: Path) -> None:
    (tmp_path / ".hidden.txt").touch()
    assert not backend.glob("*.txt").matches
    assert backend.glob(".*.txt").matches


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a link, with a colon in its name")
def test_the_file_that_is_allowed_is_the_one_that_is_read(
    backend: FileTools, root: str, tmp_path: Path, tmp_path_factory: pytest.TempPathFactory
) -> None:
    outside = tmp_path_factory.mktemp("outside") / "secret"
    outside.write_text("secret")
    # To fossick's own tool, this name could also mean a line of the logo.
    (tmp_path / "logo.png:1").symlink_to(outside)
    assert backend.read(f"{root}/logo.png:1").error
    relative = backend.read("logo.png").file_data
    assert relative
    assert base64.b64decode(relative["content"]) == LOGO
