"""The turns of agents' transcripts, as a repository publishes them on `entire/checkpoints/v1`."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BRANCH = "entire/checkpoints/v1"


@dataclass
class Call:
    id: str
    tool: str
    arguments: dict[str, Any]
    result: str = ""


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(
        ["git", "-C", str(repository), *arguments], check=True, capture_output=True
    ).stdout


def conversations(repository: Path) -> Iterator[list[list[Call]]]:
    """Each conversation, as the calls of each of its turns. Later ones may repeat earlier turns."""
    listing = git(repository, "ls-tree", "-r", BRANCH).decode().splitlines()
    blobs = {line.split()[2] for line in listing if line.endswith(".jsonl")}
    for blob in sorted(blobs):
        try:
            text = git(repository, "cat-file", "blob", blob)
        except subprocess.CalledProcessError:
            # A partial clone lacks large files.
            continue
        if b'"Grep"' in text:
            yield from turns_by_agent(text)


def turns_by_agent(transcript: bytes) -> Iterator[list[list[Call]]]:
    turns: dict[str, dict[str, list[Call]]] = defaultdict(lambda: defaultdict(list))
    calls: dict[str, Call] = {}
    for line in transcript.splitlines():
        try:
            record = json.loads(line)
        except ValueError:
            continue
        agent = ""
        if record.get("type") == "progress":
            agent = record["data"].get("agentId", "")
            record = record["data"].get("message")
        message = record.get("message") if isinstance(record, dict) else None
        if not isinstance(message, dict) or not isinstance(message.get("content"), list):
            continue
        turn = turns[agent][message["id"]] if "id" in message else []
        for part in message["content"]:
            if part.get("type") == "tool_use" and part.get("id", "") not in calls:
                call = Call(part.get("id", ""), part["name"], part["input"])
                calls[call.id] = call
                turn.append(call)
            elif part.get("tool_use_id") in calls and isinstance(part.get("content"), str):
                calls[part["tool_use_id"]].result = part["content"]
    for of_agent in turns.values():
        yield list(of_agent.values())
