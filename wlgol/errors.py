"""The errors that wlgol raises. Each message is one line, fit to show to a person."""


class WlgolError(Exception):
    """The base of every error that bad input or a limit can cause."""

    cause: str | None = None  # if the message starts with a file and line, the rest of it
    line: int | None = None  # and that line


class PatternError(WlgolError):
    """A pattern cannot be found, read or written."""


class OffGridError(PatternError):
    """An operation would lose `count` cells off a bounded grid, or on top of each other."""

    def __init__(self, message: str, count: int = 0) -> None:
        super().__init__(message)
        self.count = count


class RuleError(WlgolError):
    """A rule is malformed or unsupported, or does not suit what was asked of it."""


class LimitError(WlgolError):
    """The work would pass a limit, which the message names."""


class WindowError(WlgolError):
    """A script cannot reach its window, or the window refuses a request."""


class DisplayError(WlgolError):
    """The compositor is missing, lacks a protocol that we need, or has gone."""
