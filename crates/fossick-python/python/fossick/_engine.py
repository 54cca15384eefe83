"""The engine and its typed calls."""

import os
from pathlib import Path
from typing import Any, Self, Unpack

from . import _native
from ._errors import ClosedError
from ._options import (
    AnyPath,
    CallOptions,
    GlobOptions,
    GrepOptions,
    ReadOptions,
    Settings,
    Strings,
    keywords,
    plain,
    split_off_bytes,
)
from ._results import (
    End,
    FileContent,
    FileMatches,
    GlobEntry,
    GlobOutcome,
    GlobResult,
    GrepResult,
    Report,
    Status,
    to_glob_result,
    to_grep_result,
    with_paths,
)
from ._stream import Stream, finish, finish_async


class Engine:
    """Searches and reads one tree. Make it once, and share it between threads and tasks.

    In the child of a fork it starts afresh, with the same settings and an empty cache.
    """

    def __init__(self, root: AnyPath, **settings: Unpack[Settings]) -> None:
        self._settings = keywords(settings)
        self._engine = _native.Engine(os.fsdecode(root), self._settings, is_remote=False)
        self._root = str(Path(os.fsdecode(root)).absolute())
        self._process = os.getpid()
        self._is_closed = False

    def _native_engine(self) -> _native.Engine:
        """The native engine of this process. After a fork, a new one is made."""
        if self._is_closed:
            raise ClosedError("the engine is closed")
        if self._process != os.getpid():
            self._engine = _native.Engine(self._root, self._settings, is_remote=False)
            self._process = os.getpid()
        return self._engine

    def close(self) -> None:
        """Frees the threads, watches and descriptors, without waiting for them.

        From now on, every call of the engine, of its `Tools` and of its streams raises
        `ClosedError`. Closing twice is harmless.
        """
        self._is_closed = True
        # The child of a fork must not touch its parent's engine.
        if self._process == os.getpid():
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Engine({self._root!r})"

    @property
    def root(self) -> Path:
        """The root, with its links resolved."""
        return Path(self._native_engine().root())

    @property
    def threads(self) -> int:
        """How many workers search at once."""
        return self._native_engine().threads()

    def grep(self, pattern: Strings, **options: Unpack[GrepOptions]) -> GrepResult:
        """Searches file contents. A timeout keeps what was found; with nothing found, it raises."""
        return to_grep_result(*finish(self._grep(pattern, options, is_stream=False)))

    async def grep_async(self, pattern: Strings, **options: Unpack[GrepOptions]) -> GrepResult:
        """`grep`, for asyncio."""
        return to_grep_result(*await finish_async(self._grep(pattern, options, is_stream=False)))

    def grep_stream(
        self, pattern: Strings, **options: Unpack[GrepOptions]
    ) -> Stream[FileMatches, Report]:
        """Matches as they are found. A large file comes as several items with the same path."""
        return self._grep(pattern, options, is_stream=True)

    def glob(self, pattern: Strings, **options: Unpack[GlobOptions]) -> GlobResult:
        """Lists files by name, sorted before they are cut."""
        return to_glob_result(*finish(self._glob(pattern, options)))

    async def glob_async(self, pattern: Strings, **options: Unpack[GlobOptions]) -> GlobResult:
        """`glob`, for asyncio."""
        return to_glob_result(*await finish_async(self._glob(pattern, options)))

    def glob_stream(
        self, pattern: Strings, **options: Unpack[GlobOptions]
    ) -> Stream[GlobEntry, Report]:
        """The files of `glob`, in the same order. Only with `sort="path"` do they come as found."""
        job = self._native_engine().glob(plain(pattern), keywords(options), is_stream=True)
        return Stream(job, with_paths)

    def read_file(self, path: AnyPath, **options: Unpack[ReadOptions]) -> FileContent:
        """Reads text, an image, a PDF, an office file or a notebook, or lists a directory."""
        return finish(self._read(path, options, is_stream=False))[1]

    async def read_file_async(self, path: AnyPath, **options: Unpack[ReadOptions]) -> FileContent:
        """`read_file`, for asyncio."""
        return (await finish_async(self._read(path, options, is_stream=False)))[1]

    def read_file_stream(
        self, path: AnyPath, **options: Unpack[ReadOptions]
    ) -> Stream[str, FileContent]:
        """The text as it is read, in chunks of at most 4 KiB that add up to the final text."""
        return self._read(path, options, is_stream=True)

    def has_stamp(self, path: AnyPath, stamp: str, **options: Unpack[CallOptions]) -> bool:
        """Whether the file is as it was when a read gave `stamp`. One that is gone is not."""
        return finish(self._has_stamp(path, stamp, options))[1]

    async def has_stamp_async(
        self, path: AnyPath, stamp: str, **options: Unpack[CallOptions]
    ) -> bool:
        """`has_stamp`, for asyncio."""
        return (await finish_async(self._has_stamp(path, stamp, options)))[1]

    def warm(self, **options: Unpack[CallOptions]) -> End:
        """Fills the cache now, and not as searches run. After a timeout, the filling goes on."""
        end: End = finish(Stream[None, Any](self._native_engine().warm(keywords(options))))[1]
        return end

    async def warm_async(self, **options: Unpack[CallOptions]) -> End:
        """`warm`, for asyncio."""
        end: End = (
            await finish_async(Stream[None, Any](self._native_engine().warm(keywords(options))))
        )[1]
        return end

    def status(self) -> Status:
        """Whether the cache and the watcher are really on, and if not, why."""
        return self._native_engine().status()

    @property
    def cache_bytes(self) -> int:
        """How much memory the cache holds."""
        return self._native_engine().cache_bytes()

    def clear_cache(self) -> None:
        """Empties the cache. Later searches fill it again."""
        self._native_engine().clear_cache()

    def set_cache_limit(self, limit: int) -> None:
        """Changes the `cache_limit` setting. What no longer fits is dropped."""
        self._native_engine().set_cache_limit(limit)
        self._settings["cache_limit"] = limit

    def rounded_file_count(self) -> int | None:
        """How many files are under the root, to one significant digit; `None` if it is home."""
        count: int | None = finish(Stream[None, Any](self._native_engine().rounded_file_count()))[1]
        return count

    async def rounded_file_count_async(self) -> int | None:
        """`rounded_file_count`, for asyncio."""
        count: int | None = (
            await finish_async(Stream[None, Any](self._native_engine().rounded_file_count()))
        )[1]
        return count

    def _grep(
        self, pattern: Strings, options: GrepOptions, *, is_stream: bool
    ) -> Stream[FileMatches, Report]:
        job = self._native_engine().grep(plain(pattern), *split_off_bytes(options), is_stream)
        return Stream(job, with_paths)

    def _has_stamp(self, path: AnyPath, stamp: str, options: CallOptions) -> Stream[None, bool]:
        return Stream(self._native_engine().has_stamp(os.fsdecode(path), stamp, keywords(options)))

    def _glob(self, pattern: Strings, options: GlobOptions) -> Stream[GlobEntry, GlobOutcome]:
        job = self._native_engine().glob(plain(pattern), keywords(options), is_stream=False)
        return Stream(job)

    def _read(
        self, path: AnyPath, options: ReadOptions, *, is_stream: bool
    ) -> Stream[str, FileContent]:
        job = self._native_engine().read_file(
            os.fsdecode(path), *split_off_bytes(options), is_stream
        )
        return Stream(job)
