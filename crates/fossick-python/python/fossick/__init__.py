"""A coding agent's grep, glob, read_file and search_tool, in process.

`Tools` is for a model: it gives out definitions, takes JSON arguments and answers in text.
`Engine` has the same tools, typed, for your own code.
"""

from ._apis import Format
from ._catalog import Catalog, CatalogTool, ToolHit, ToolSearch
from ._engine import Engine
from ._errors import (
    CallCancelledError,
    ClosedError,
    CorruptError,
    DeniedError,
    EncryptedError,
    ExhaustedError,
    ForkedError,
    FossickError,
    InternalError,
    InvalidArgumentError,
    InvalidPatternError,
    NotFoundError,
    TimedOutError,
    TooLargeError,
    UnreadableError,
    UnsupportedError,
)
from ._native import CancelToken
from ._options import Budget, CallOptions, GlobOptions, GrepOptions, ReadOptions, Settings
from ._results import (
    Definition,
    DirectoryEntry,
    FeatureStatus,
    FileContent,
    FileCount,
    FileLine,
    FileMatches,
    GlobEntry,
    GlobResult,
    GrepResult,
    Image,
    Line,
    OutlineEntry,
    Report,
    Section,
    Status,
)
from ._stream import Stream
from ._tool_results import Progress, ToolCall, ToolReply, ToolResult
from ._tools import Tools

__all__ = [
    "Budget",
    "CallCancelledError",
    "CallOptions",
    "CancelToken",
    "Catalog",
    "CatalogTool",
    "ClosedError",
    "CorruptError",
    "Definition",
    "DeniedError",
    "DirectoryEntry",
    "EncryptedError",
    "Engine",
    "ExhaustedError",
    "FeatureStatus",
    "FileContent",
    "FileCount",
    "FileLine",
    "FileMatches",
    "ForkedError",
    "Format",
    "FossickError",
    "GlobEntry",
    "GlobOptions",
    "GlobResult",
    "GrepOptions",
    "GrepResult",
    "Image",
    "InternalError",
    "InvalidArgumentError",
    "InvalidPatternError",
    "Line",
    "NotFoundError",
    "OutlineEntry",
    "Progress",
    "ReadOptions",
    "Report",
    "Section",
    "Settings",
    "Status",
    "Stream",
    "TimedOutError",
    "TooLargeError",
    "ToolCall",
    "ToolHit",
    "ToolReply",
    "ToolResult",
    "ToolSearch",
    "Tools",
    "UnreadableError",
    "UnsupportedError",
]
