"""What a host needs beside its edit tool, its user and its sandbox."""

import asyncio
import base64
import os
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import DOT

import fossick
from fossick import CancelToken, Catalog, Engine, Remote, ToolCall, Tools, Transport

BINARY = os.environ["FOSSICK_BINARY"]
CALLS = [
    ToolCall("1", "grep", {"pattern": "TODO", "output_mode": "content"}),
    ToolCall("2", "glob", '{"pattern": "*.py"}'),
    ToolCall("3", "read_file", {"target_file": "né.txt", "format": "raw"}),
    ToolCall("4", "read_file", {"target_file": "dot.png"}),
    ToolCall("5", "read_file", {"target_file": "src"}),
    ToolCall("6", "read_file", {"target_file": "key.pem"}),
    ToolCall("7", "clock", {}),
]


def here(command: list[str], text: str) -> str:
    return subprocess.check_output(command, input=text, text=True)


def test_a_remote_turn_is_one_round_trip_and_gives_the_local_results(
    root: Path, engine: Engine
) -> None:
    (root / "né.txt").write_bytes("a 🦀\r\nb\n".encode())
    (root / "dot.png").write_bytes(base64.b64decode(DOT))
    trips = []

    def counting(command: list[str], text: str) -> bytes:
        trips.append(command)
        return here(command, text).encode()

    async def waiting(command: list[str], text: str) -> bytes:
        return counting(command, text)

    def remote(transport: Transport) -> Tools:
        files = Remote(transport, root, deny="*.pem", binary=BINARY)
        return Tools(files, full_data=True, line_chars=20)

    local = Tools(engine, full_data=True, line_chars=20)
    expected = local.call_all(CALLS)
    assert remote(counting).call_all(CALLS) == expected
    assert asyncio.run(remote(counting).call_all_async(CALLS)) == expected
    assert asyncio.run(remote(waiting).call_all_async(CALLS)) == expected
    reply = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in CALLS]
    assert remote(counting).respond("anthropic", reply) == local.respond("anthropic", reply)
    assert len(trips) == 4
    with pytest.raises(TypeError, match="asynchronous"):
        remote(waiting).call_all(CALLS)


def test_a_remote_read_sees_what_an_earlier_use_tool_has_written(root: Path) -> None:
    catalog = Catalog()
    catalog.set_server("files", [{"name": "write"}])
    tools = Tools(
        Remote(here, root, binary=BINARY),
        catalog=catalog,
        handler=lambda *_: str((root / "README.md").write_text("new")),
    )
    read = ToolCall("1", "read_file", {"path": "README.md"})
    write = ToolCall("2", "use_tool", {"tool_name": "files__write", "tool_input": {}})
    assert [it.text for _, it in tools.call_all([read, write, read])] == ["1→# Tides", "3", "1→new"]


def test_a_transport_that_fails_or_cuts_the_output_gives_an_error_result(root: Path) -> None:
    cases: list[tuple[Transport, str]] = [
        (lambda _, text: here(["no-such-program"], text), "the transport failed"),
        (lambda command, text: here(command, text)[:-9], "cut"),
        (lambda *_: "fossick 0.1.7\n", "has fossick 0.1.7"),
    ]
    for transport, words in cases:
        tools = Tools(Remote(transport, root, binary=BINARY))
        for result in tools.call("glob", {}), asyncio.run(tools.call_async("glob", {})):
            assert (result.is_error, result.data) == (True, {"error": "unavailable"})
            assert words in result.text
        with pytest.raises(fossick.UnavailableError):
            tools.has_stamp("a", "b")


def test_a_transport_that_hangs_is_left_behind(root: Path) -> None:
    release, cancel = threading.Event(), CancelToken()
    tools = Tools(Remote(lambda *_: str(release.wait()), root, timeout=0.02))
    assert tools.call("glob", {}).data == {"error": "timeout"}
    assert asyncio.run(tools.call_async("glob", {})).data == {"error": "timeout"}
    threading.Timer(0.01, cancel.cancel).start()
    assert tools.call("glob", {}, timeout=3600, cancel=cancel).data == {"error": "cancelled"}
    release.set()


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_path_outside_is_asked_about_allowed_once_and_stamped(
    root: Path, engine: Engine, is_remote: bool
) -> None:
    tools = Tools(Remote(here, root, binary=BINARY) if is_remote else engine)
    path, arguments = root.parent / "notes", {"path": "../notes"}
    path.write_text("kiwi")
    allow = tools.paths_outside("read_file", arguments)
    assert allow == asyncio.run(tools.paths_outside_async("read_file", arguments)) == [str(path)]
    stamp = tools.call("read_file", arguments, allow=allow).data["file"]["stamp"]
    assert tools.call("read_file", arguments).data == {"error": "denied"}
    assert tools.has_stamp(path, stamp, allow=allow)
    path.write_text("plum")
    assert not asyncio.run(tools.has_stamp_async(path, stamp, allow=allow))


def test_a_typed_read_gives_what_is_needed_to_write_the_file_back(
    root: Path, engine: Engine
) -> None:
    saved = "\ufeffa\r\nb".encode("utf-16le")
    (root / "a.txt").write_bytes(saved)
    content = engine.read_file("./a.txt", format="raw", lines=True)
    file = content.file
    assert file
    assert file.encoding
    text = "\ufeff" * bool(file.bom) + "".join(it.text + it.line_end for it in content.lines)
    assert (file.path, text.encode(file.encoding)) == (Path("a.txt"), saved)
    assert engine.has_stamp(file.path, file.stamp)


def test_bytes_are_read_and_searched_under_a_name(engine: Engine) -> None:
    file = engine.grep("kiwi", paths="memo.txt", bytes=bytearray(b"fig\nkiwi\n")).files[0]
    assert (file.path_str, file.lines[0].number) == ("memo.txt", 2)
    assert engine.read_file("README.md", bytes=b"").total_lines == 0
    assert engine.read_file("dot", bytes=base64.b64decode(DOT)).images[0].media_type == "image/png"
    with pytest.raises(TypeError, match="bytes"):
        engine.read_file("a", bytes="text")  # type: ignore[arg-type]
