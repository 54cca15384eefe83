"""The reading half of a deepagents backend. deepagents is no dependency of `fossick` itself."""

# Without deepagents, its classes are `Any`.
# mypy: disable-error-code="import-not-found, misc"

import asyncio
import posixpath
from datetime import UTC, datetime
from typing import Any

from deepagents.backends.protocol import (
    BackendProtocol,
    ContextLine,
    FileInfo,
    GlobResult,
    GrepMatch,
    GrepResult,
    LsResult,
    ReadResult,
    SandboxBackendProtocol,
)
from deepagents.backends.utils import EMPTY_CONTENT_WARNING, _get_backend_read_file_type

from ._errors import DeniedError, FossickError
from ._tools import Tools

# The policy allowed the file, but fossick could not make sense of it.
_UNDECODED = ("corrupt", "encrypted", "too_large", "unsupported")


class FileTools(BackendProtocol):
    """Serves `ls`, `read`, `grep` and `glob`. Put it before a backend that does the rest."""

    tools: Tools
    """They must have `full_data`."""
    root: str
    """The absolute path by which the model knows the tools' root. A sandbox needs the real one.
    A local backend with `virtual_root` has `/`."""

    # A sandbox has async forms of its own, which would go around fossick.
    als = BackendProtocol.als
    aread = BackendProtocol.aread
    aglob = BackendProtocol.aglob

    async def agrep(self, *arguments: Any, **options: Any) -> GrepResult:
        return await asyncio.to_thread(self.grep, *arguments, **options)

    def ls(self, path: str) -> LsResult:
        directory = posixpath.normpath(posixpath.join(self.root, path))
        # deepagents' two kinds of backend differ in how they spell a directory.
        slash = "" if isinstance(self, SandboxBackendProtocol) else "/"
        entries: list[FileInfo] = []
        offset = 1
        while offset:
            arguments = {"target_file": path, "offset": offset}
            result = self.tools.call("read_file", arguments)
            if result.is_error:
                return LsResult(error=_message(result.text))
            if result.data["kind"] != "directory":
                return LsResult(error=f"Path '{path}': not_a_directory")
            for entry in result.data.get("entries", []):
                name = entry["name"] + slash if entry["is_dir"] else entry["name"]
                entries.append(_file_info(posixpath.join(directory, name), entry))
            offset = result.data.get("next_offset", 0)
        return LsResult(entries=sorted(entries, key=lambda entry: entry["path"]))

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> ReadResult:
        if _get_backend_read_file_type(file_path) != "text":
            return self._read_bytes(file_path, offset, limit)
        if limit <= 0:
            return ReadResult(file_data=_text(""), no_lines_requested=True)
        window = {"offset": max(offset, 0) + 1, "limit": limit, "format": "raw"}
        result = self.tools.call("read_file", {"target_file": file_path, **window})
        data = result.data
        if result.is_error and data["error"] not in _UNDECODED:
            return ReadResult(error=_message(result.text))
        if data.get("kind") == "directory":
            return ReadResult(error=f"Path '{file_path}': not_a_file")
        if data.get("kind") not in ("text", "notebook"):
            return self._read_bytes(file_path, offset, limit)
        if "lines" not in data:
            raise TypeError("the tools must have full_data")
        if data["lines"]:
            return _page(data)
        if total := data.get("total_lines"):
            return ReadResult(error=f"Line offset {offset} exceeds file length ({total} lines)")
        return ReadResult(file_data=_text(EMPTY_CONTENT_WARNING))

    def grep(
        self,
        pattern: str,
        path: str | None = None,
        glob: str | None = None,
        *,
        max_count: int | None = None,
        context_lines: int = 0,
    ) -> GrepResult:
        if context_lines < 0:
            raise ValueError("context_lines must be non-negative")
        arguments = {
            "pattern": pattern,
            "literal": True,
            "path": path,
            "glob": [glob] if glob else None,
            "output_mode": "content",
            "context": context_lines,
            "head_limit": 0,
            "max_matches": max_count,
        }
        result = self.tools.call("grep", arguments)
        if result.is_error:
            return GrepResult(error=_message(result.text), matches=[])
        matches: list[GrepMatch] = []
        for file in result.data["files"]:
            matches += _matches(self._model_path(file), file["lines"], context_lines)
        if max_count == 0:
            # To the tool, 0 means no limit.
            return GrepResult(matches=[], truncated=bool(matches))
        return GrepResult(matches=matches, truncated=_is_cut(result.data))

    def glob(self, pattern: str, path: str | None = None) -> GlobResult:
        arguments = {
            "pattern": [pattern],
            # To deepagents' glob, `/` is the root even if that is not virtual.
            "path": None if path == "/" else path,
            "hidden": pattern.startswith(".") or "/." in pattern,
            "head_limit": 0,
        }
        result = self.tools.call("glob", arguments)
        if result.is_error:
            return GlobResult(error=_message(result.text), matches=[])
        matches = [_file_info(self._model_path(file), file) for file in result.data["files"]]
        return GlobResult(matches=matches, truncated=_is_cut(result.data))

    def _read_bytes(self, file_path: str, offset: int, limit: int) -> ReadResult:
        """deepagents wants the very bytes of images and documents, so it reads those itself."""
        # Both get one spelling, so that the file which the policy allows is the one that is read.
        path = posixpath.join(self.root, file_path)
        refusal = ReadResult(error=f"Path '{file_path}': the host's policy denies it")
        try:
            self.tools.has_stamp(path, "")
        except DeniedError:
            return refusal
        except FossickError as error:
            return ReadResult(error=str(error))
        try:
            return super().read(path, offset, limit)
        except ValueError:  # deepagents has a root of its own.
            return refusal

    def _model_path(self, file: dict[str, Any]) -> str:
        return posixpath.join(self.root, str(file["path"]))


def _message(text: str) -> str:
    """deepagents adds the prefix itself."""
    return text.removeprefix("Error: ")


def _is_cut(data: dict[str, Any]) -> bool:
    return data["end"] != "complete" or "unreadable" in data["skipped"]


def _text(content: str) -> Any:
    return {"content": content, "encoding": "utf-8"}


def _file_info(path: str, entry: dict[str, Any]) -> FileInfo:
    info = FileInfo(path=path, is_dir=entry.get("is_dir", False), size=entry.get("size") or 0)
    if entry.get("modified") is not None:
        info["modified_at"] = datetime.fromtimestamp(entry["modified"], UTC).isoformat()
    return info


def _matches(path: str, lines: list[dict[str, Any]], context: int) -> list[GrepMatch]:
    others = [ContextLine(line=it["number"], text=it["text"]) for it in lines if not it["is_match"]]
    matches = []
    for line in lines:
        if not line["is_match"]:
            continue
        number = line["number"]
        text = "…" * ("cut_before" in line) + line["text"] + "…" * ("cut_after" in line)
        match = GrepMatch(path=path, line=number, text=text)
        if context:
            match["context_before"] = [it for it in others if 0 < number - it["line"] <= context]
            match["context_after"] = [it for it in others if 0 < it["line"] - number <= context]
        matches.append(match)
    return matches


def _page(data: dict[str, Any]) -> ReadResult:
    content = "\n".join(line["text"] for line in data["lines"])
    if data.get("next_column"):
        # deepagents cannot go on from the middle of a line.
        content += " [The rest of this line is cut.]"
    if data["file"].get("ends_with_newline") is not False:
        content += "\n"
    last_line, total_lines = data["last_line"], data.get("total_lines")
    is_last = last_line == total_lines
    return ReadResult(
        file_data=_text(content),
        start_line=data["first_line"],
        end_line=last_line,
        total_lines=total_lines,
        next_offset=None if is_last else last_line,
    )
