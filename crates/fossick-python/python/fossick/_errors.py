"""The exceptions. The native half creates them and runs no Python, so none may have `__init__`."""

from typing import ClassVar


class FossickError(Exception):
    """The base of them all. `code` is a stable word; the message is for a person or a model."""

    code: ClassVar[str] = "error"


class NotFoundError(FossickError, FileNotFoundError):
    """A named path does not exist."""

    code = "not_found"


class DeniedError(FossickError, PermissionError):
    """The engine's policy refuses a named path."""

    code = "denied"


class InvalidPatternError(FossickError, ValueError):
    """A regex or a glob does not parse."""

    code = "invalid_pattern"


class InvalidArgumentError(FossickError, ValueError):
    """Another argument or a setting makes no sense."""

    code = "invalid_argument"


class TimedOutError(FossickError, TimeoutError):
    """The deadline passed with nothing found."""

    code = "timeout"


class CallCancelledError(FossickError):
    """A token cancelled a read before it had anything to show."""

    code = "cancelled"


class TooLargeError(FossickError):
    """An input is past a stated limit."""

    code = "too_large"


class CorruptError(FossickError):
    """A file is damaged."""

    code = "corrupt"


class EncryptedError(FossickError):
    """A file is protected by a password."""

    code = "encrypted"


class UnsupportedError(FossickError):
    """A file is of a kind that cannot be read."""

    code = "unsupported"


class UnreadableError(FossickError, OSError):
    """The system would not open or read a named path."""

    code = "unreadable"


class ExhaustedError(FossickError, OSError):
    """The process has run out of file descriptors or threads."""

    code = "exhausted"


class UnavailableError(FossickError):
    """The far end of a `Remote` could not be reached, or gave no answer."""

    code = "unavailable"


class ForkedError(FossickError, RuntimeError):
    """A stream or a catalog was made before a fork, and used in the child."""

    code = "forked"


class ClosedError(FossickError, RuntimeError):
    """The engine was closed, before the call or during it."""

    code = "closed"


class InternalError(FossickError):
    """A bug in fossick. The engine can still be used."""

    code = "internal"


BY_CODE = {error.code: error for error in FossickError.__subclasses__()}
