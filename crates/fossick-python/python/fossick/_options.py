"""The keyword arguments of the engine and its calls. Their defaults are the Rust library's."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

from ._native import CancelToken

AnyPath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Strings: TypeAlias = str | Iterable[str]
Bytes: TypeAlias = bytes | bytearray | memoryview


class RemoteSettings(TypedDict, total=False):
    """The settings that an engine has wherever it runs. No model's call can override its policy."""

    allow: AnyPath | Iterable[AnyPath]
    """Further directories that may be read. Results there have absolute paths."""
    deny: Strings
    """Gitignore-style globs for what is never read, listed, matched or suggested."""
    exclude: Strings
    """Globs for what searches skip. It can still be read when a call names it."""
    agent_ignore: Literal["skip", "deny", "off"]
    """What becomes of the paths that `.cursorignore` and its like hide from models. With `skip`,
    the default, the tools pass over those that a call does not name. `deny` forbids them to every
    call."""
    confined: bool
    """Whether paths outside the roots are refused. Default: true."""
    timeout: float
    """Seconds for each call. Default: 20, or 60 under WSL."""
    threads: int
    """Default: one for each core, up to 12."""
    trust_stamps: bool
    """Use the cache on macOS and any local file system, believing a stat as `git status` does."""
    index_dir: AnyPath | None
    """A directory to keep the index in between runs. Without one, nothing is ever written."""


class Settings(RemoteSettings, total=False):
    """An engine's settings."""

    cache_limit: int
    """The most bytes that the cache may hold; 0 turns it off. Default: 256 MB."""
    watch: bool
    """On Linux, learn of changes from inotify instead of checking each file."""
    update_cache: bool
    """With false, calls add nothing to the cache, and only use a stored index. Default: true."""


class CallOptions(TypedDict, total=False):
    """What every call takes."""

    timeout: float | None
    """Seconds, in place of the engine's timeout."""
    cancel: CancelToken | None
    """Lets another thread end the call, which then returns what it has found."""


class ToolCallOptions(CallOptions, total=False):
    """What a host sets for one tool call. The model sets only the arguments."""

    allow: AnyPath | Iterable[AnyPath]
    """Paths outside the roots that this call may read, such as those of `paths_outside`."""


class GrepOptions(CallOptions, total=False):
    """Where grep looks, how it matches, and what it reports."""

    paths: AnyPath | Iterable[AnyPath]
    """Files and directories. Default: the root."""
    bytes: Bytes
    """The content of a file in memory, to search in place of any on disk. `paths` is its name."""
    globs: Strings
    """Narrows the search. One that starts with `!` excludes."""
    globs_any_case: Strings
    """More `globs`, which match in any case."""
    types: Strings
    """Narrows the search to ripgrep's file types, such as `py`, or to extensions."""
    types_not: Strings
    max_depth: int | None
    """How many levels below each path to go: 1 is a directory's own files."""
    hidden: bool
    """Whether to search hidden files. Default: true."""
    binary: Literal["skip", "first_match", "text"]
    """Default: `skip`, unless `paths` names the file."""
    files: Literal["matching", "not_matching", "all"]
    """Which files to give. `all` opens none."""
    output: Literal["lines", "count", "files"]
    lines_of_one_file: bool
    """If `paths` is one file, gives its lines whatever `output` says."""
    case: Literal["sensitive", "insensitive", "smart"]
    literal: bool
    word: bool
    whole_line: bool
    invert: bool
    multiline: bool
    dot_all: bool
    """Makes `.` match a line end too. It needs `multiline`."""
    only_matching: bool
    max_count: int | None
    """Leaves a file after this many matching lines."""
    before: int
    after: int
    max_line_chars: int | None
    """Cuts a longer line to a window around its first match."""
    match_ranges: bool
    """Whether to fill in `Line.matches`. Default: true."""
    definitions: bool
    """Whether to fill in `Line.within`."""
    max_file_bytes: int | None
    """Leaves a file once at least this much of it has been searched."""
    encoding: str | None
    """A WHATWG label such as `gbk`, for files with no BOM."""
    no_ignore: bool
    skip_secrets: bool
    """Skips well-known secret files, such as `.env`, unless `paths` names them."""
    skip_agent_ignored: bool
    """Skips what `.cursorignore` and its like hide, unless `paths` names it."""
    skip_worktrees: bool
    """Skips the repository's linked git worktrees, unless `paths` names them."""
    documents: Literal["none", "selected", "all"]
    """Which documents to search as text. `selected` is every notebook, and each PDF or office
    file that a path names or a glob selects by extension. Default: `none`."""
    sort: Literal["path", "modified"]
    sort_time: Literal["modified", "accessed", "created"]
    """Which time the sort `modified` goes by."""
    reverse: bool
    """Gives the last path, or the oldest file, first."""
    offset: int
    """How many entries to skip. An entry is a line, context included, or else a file."""
    limit: int | None
    max_matches: int | None
    """Ends the page after this many matching lines in all, and the context after the last."""


class GlobOptions(CallOptions, total=False):
    """Where glob looks, and the order of its files."""

    path: AnyPath
    """The directory that the patterns are relative to. Default: the root."""
    ignore_case: bool
    directories: bool
    """Whether to fill in the report's `directories`, and the result's `remaining`."""
    max_entries: int | None
    """Raises `TooLargeError` if the directories to be walked hold more entries than this."""
    sort: Literal["modified", "path"]
    ignored: Literal["last", "mixed", "skip"]
    hidden: bool
    """Default: true."""
    skip_worktrees: bool
    """Skips the repository's linked git worktrees, unless they are named."""
    skip_agent_ignored: bool
    """Skips what `.cursorignore` and its like hide, unless `path` names it."""
    offset: int
    limit: int | None


class Budget(TypedDict, total=False):
    """The most that one answer holds. A larger one ends early, and says how to get the rest."""

    tokens: int
    """Tokens of text, by an estimate that errs high. Default: 25,000."""
    chars: int
    """Characters of text. Default: 39,000."""
    text_bytes: int
    """Bytes of text, as JSON. Default: 47,000, or no limit if `chars` is above its default."""
    bytes: int
    """Bytes of text and images together, as JSON. Default: 500,000."""
    images: int
    """Default: 20."""
    vision: bool
    """Whether the model can see images. If not, PDFs come as text. Default: true."""


class ReadOptions(CallOptions, total=False):
    """Which part of a file to read."""

    bytes: Bytes
    """The content of a file in memory, to read in place of any on disk. The path is its name."""
    offset: int
    """The first line, from 1. A negative one counts from the end."""
    limit: int
    """How many lines. The default is 1,000. For many more, raise `budget` too."""
    column: int
    """The first character of the first line, from 1."""
    outline: bool
    """Gives the file's definitions, or a document's headings or sections, in place of its lines."""
    symbol: str | int | None
    """Reads only this definition: a name, `Type.name`, or a line in it. Commas separate several.

    With a directory, finds it in any file below.
    """
    depth: int
    """How many levels of a directory to list. The default is 1."""
    outline_rest: bool
    """Ends a read that the budget cuts with a short outline of the rest, as the tool does."""
    fold_base64: bool
    """Replaces the long base64 data of a data URI with a short mark, as the tool does."""
    pages: str | None
    """PDF pages, slides or sheets, such as `3`, `10-` or `1,4-6`."""
    format: Literal["image", "text", "raw"]
    """PDF pages are images unless lines are asked for. `raw` gives a notebook's JSON."""
    region: tuple[int, int, int, int] | None
    """The part of an image to give, in its pixels: x, y, width and height."""
    lines: bool
    """Whether to fill in the result's `lines`."""
    skip_agent_ignored: bool
    """A directory's listing only counts what `.cursorignore` and its like hide."""
    budget: Budget
    encoding: str | None


def plain(value: object) -> object:
    """Turns paths into strings and iterables into lists, so that the native half can read them."""
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return keywords(value)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return value


def keywords(options: Mapping[str, object]) -> dict[str, object]:
    return {name: plain(value) for name, value in options.items()}


def split_off_bytes(options: Mapping[str, object]) -> tuple[bytes | None, dict[str, object]]:
    """The option `bytes`, which is no path, and the others as `keywords` gives them."""
    others = dict(options)
    if "bytes" not in others:
        return None, keywords(others)
    content = others.pop("bytes")
    if not isinstance(content, Bytes):
        raise TypeError(f"bytes: it cannot be a {type(content).__name__}")
    return bytes(content), keywords(others)


def well_formed(text: str) -> str:
    """Replaces lone surrogates with U+FFFD. A model or a server can send them."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
