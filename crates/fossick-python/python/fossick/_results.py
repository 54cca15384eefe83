"""What the engine's calls return.

The native half finds each class by name and sets its fields, without calling `__init__`. So each
class must have exactly the fields of its serde form in Rust.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

End: TypeAlias = Literal["complete", "limit", "timeout", "cancelled"]


@dataclass(slots=True)
class Definition:
    """A function, a type, a module, a variable, a test block or a section."""

    name: str
    """The bare name, or the title."""
    kind: str
    """Such as `function`, `method`, `class` or `section`."""
    line: int
    """The line that holds the name."""
    start: int
    """The first line, with the comments, attributes and decorators above."""
    end: int
    """The last line."""
    qualified: str
    """The name after those of its parents, as in `Conn.serve`."""
    signature: str
    """The text before the body, on one line."""


class _BelowDirectory:
    __slots__ = ()
    path_str: str | None

    @property
    def path(self) -> Path | None:
        """The file that has it, if a directory was read."""
        return None if self.path_str is None else Path(self.path_str)


@dataclass(slots=True)
class OutlineEntry(Definition, _BelowDirectory):
    """A definition, or a heading, page, slide, sheet or cell of a document."""

    depth: int
    """How many entries hold this one."""
    path_str: str | None = None


@dataclass(slots=True)
class Line:
    """A matching line, a line of context, or with `only_matching`, one match."""

    number: int
    text: str
    """Without its line end, and with U+FFFD for bytes that are not UTF-8."""
    is_match: bool
    matches: tuple[tuple[int, int], ...]
    """The start and the end of each match, as indexes of `text`."""
    byte_offset: int
    """Where `text` starts in the file; or in its UTF-8 form, if it had to be decoded."""
    cut_before: int
    """How many characters `max_line_chars` cut from the start."""
    cut_after: int
    page: int | None = None
    """In a document, the page, slide or sheet that it is on."""
    within: Definition | None = None
    """With the option `definitions`, the innermost one that holds it."""


@dataclass(slots=True)
class _Found:
    path_str: str
    """`path` as a string. A `Path` is slow to make, so it is made only when asked for."""

    @property
    def path(self) -> Path:
        """Relative to the root, or absolute in a further root."""
        return Path(self.path_str)


@dataclass(slots=True)
class FileMatches(_Found):
    """The matches in one file."""

    count: int
    """How many lines match. It is 1 if only paths were asked for."""
    lines: list[Line]


@dataclass(slots=True)
class GlobEntry(_Found):
    """One listed file."""

    ignored: bool
    modified: float | None
    """As `st_mtime`. It is set only when sorting by time."""
    size: int | None = None
    """In bytes. It is set only when sorting by time."""


@dataclass(slots=True)
class Report:
    """How a search ended, and what it left out."""

    end: End
    next_offset: int | None
    searched: int
    """How many files grep searched."""
    not_utf8: int
    """How many of those are not UTF-8. Counted only if the pattern has non-ASCII text."""
    skipped: dict[str, int]
    """How many entries were skipped for each reason, such as `ignored` or `binary`."""
    skipped_examples: dict[str, list[Path]]
    """The first few paths for each reason. Denied paths are never named."""
    partial_documents: int = 0
    """How many of the searched files are documents with parts that have no text, such as scans."""
    ignored_directories: list[Path] = field(default_factory=list)
    """The first few ignored directories that were not entered, nearest the root first."""
    directories: list[Path] = field(default_factory=list)
    """With glob's option `directories`, the first of those that match, nearest the root first."""
    unlabelled: int = 0
    """With `definitions`, how many files have none for want of time or memory."""
    unshown_matches: list[Path] = field(default_factory=list)
    """The first 20 documents that match outside their lines, as in their metadata."""


@dataclass(slots=True)
class GrepResult:
    """Each file that matched, once, in order."""

    files: list[FileMatches]
    report: Report


@dataclass(slots=True)
class FileCount:
    """A number of files in a directory, or below it."""

    directory: Path
    """Relative to the root, or absolute in a further root."""
    files: int
    """Without those that are counted for a directory inside it."""


@dataclass(slots=True)
class GlobResult:
    """One page of files, and how many there are on all pages."""

    files: list[GlobEntry]
    total: int
    report: Report
    remaining: list[FileCount] | None = None
    """With the option `directories`, where the files after the page are, the fullest first."""


@dataclass(slots=True)
class Image:
    """An image that models accept. `data` is base64."""

    media_type: str
    data: str


@dataclass(slots=True)
class Section:
    """A page, slide, sheet or cell. Its first line is its heading."""

    kind: Literal["page", "slide", "sheet", "cell"]
    number: int
    name: str | None
    """A sheet's name."""


@dataclass(slots=True)
class FileLine(_BelowDirectory):
    """A line of a file, or of a document's text form."""

    number: int | None
    """Its number in the whole file, unless the pages before it were not read."""
    text: str
    """With no number, escapes or line end."""
    section: Section | None
    line_end: Literal["\n", "\r\n", ""] = "\n"
    """It is empty for a last line that has none, and for a line that is cut."""
    path_str: str | None = None


@dataclass(slots=True)
class DirectoryEntry:
    """One entry of a directory."""

    name: str
    """Its path from the directory, such as `a.py`, or `main/java` from further down."""
    is_dir: bool
    """A link is not followed, and so is never a directory."""
    is_link: bool
    ignored: bool
    size: int | None
    """A regular file's size, in bytes."""
    files: int | None
    """How many files that are not ignored a directory holds, at any depth, if they were counted."""
    modified: float | None = None
    """As `st_mtime`."""


@dataclass(slots=True)
class FileInfo(_Found):
    """The file that was read, in the state that it was in."""

    size: int
    modified: float | None
    """As `st_mtime`. Bytes in memory have none."""
    stamp: str
    """An opaque string that differs after any edit. Give it to `has_stamp`."""
    encoding: str | None
    """For plain text, the WHATWG name of its encoding, such as `UTF-16LE`."""
    bom: bool | None
    """For plain text, whether it starts with a BOM."""
    line_ending: Literal["lf", "crlf", "mixed", "none"] | None
    """For plain text, how the lines of this answer end."""
    ends_with_newline: bool | None
    """For plain text, if the answer has its last line: whether that has a line end."""
    lossy: bool
    """Whether U+FFFD stands for invalid bytes in these lines. Writing them back loses those."""


@dataclass(slots=True)
class FileContent:
    """What was read. `text` is `N→line` for each line, then any notes in square brackets."""

    kind: Literal["text", "binary", "image", "pdf", "docx", "pptx", "xlsx", "notebook", "directory"]
    text: str
    images: list[Image]
    end: End
    next_offset: int | None
    next_column: int | None
    next_pages: str | None
    total_lines: int | None
    total_pages: int | None
    lines: list[FileLine]
    """The lines of `text`, plain. It is empty unless the option `lines` is set."""
    outline: list[OutlineEntry] | None = None
    """With `outline`, the entries that `text` shows. With `symbol`, those whose lines it shows."""
    entries: list[DirectoryEntry] | None = None
    """For a directory, the entries that `text` shows."""
    file: FileInfo | None = None
    """A directory has none."""
    first_line: int | None = None
    """The number of the first line that is shown."""
    last_line: int | None = None


@dataclass(slots=True)
class FeatureStatus:
    """Whether a feature is really in use."""

    is_on: bool
    reason: str | None
    """Why it is off, or covers only part of the tree. It is for a person, and may change."""


@dataclass(slots=True)
class Status:
    """An engine's state at one moment."""

    cache: FeatureStatus
    """Whether searches of the root can use the cache."""
    watch: FeatureStatus
    """Whether they learn of changes from inotify."""
    stored_index: FeatureStatus
    """Whether the index is kept between runs."""
    cache_bytes: int
    """How much memory the cache holds."""
    cache_limit: int
    """The most that it may hold."""
    indexed_files: int
    """How many files are in the cache's index."""
    is_indexing: bool
    """Whether more files are being indexed in the background."""
    watched_dirs: int
    """How many directories are watched."""
    threads: int
    """How many workers search at once."""
    stuck_threads: int
    """How many workers have been replaced because a read or a regex has not returned."""


GlobOutcome: TypeAlias = tuple[Report, int, list[FileCount] | None]
"""How a collected glob ends: with its report, its total and its remaining files."""


def to_grep_result(items: list[FileMatches], report: Report) -> GrepResult:
    """Joins the items of each large file."""
    files: list[FileMatches] = []
    for item in items:
        if files and files[-1].path_str == item.path_str:
            files[-1].count += item.count
            files[-1].lines += item.lines
        else:
            files.append(item)
    return GrepResult(files, report)


def to_glob_result(files: list[GlobEntry], outcome: GlobOutcome) -> GlobResult:
    report, total, remaining = outcome
    for count in remaining or []:
        count.directory = Path(count.directory)
    return GlobResult(files, total, with_paths(report), remaining)


def with_paths(report: Report) -> Report:
    """Makes a `Path` of each path. The native half gives strings, since it runs no Python."""
    examples = report.skipped_examples.values()
    others = report.ignored_directories, report.directories, report.unshown_matches
    for paths in (*examples, *others):
        paths[:] = map(Path, paths)
    return report
