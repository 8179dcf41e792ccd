"""The text of a pattern while a reader goes through it, and what the reader has found."""

import re
from collections.abc import Callable, Iterator
from typing import Final

from wlgol import watch
from wlgol.errors import PatternError, WlgolError
from wlgol.formats.rule_field import conflict, other_reading, split_remark
from wlgol.formats.text import printable
from wlgol.life.rule import LIFE, NAMED, Rule
from wlgol.store._store import require

Emit = Callable[[bytes], object]  # takes the next piece of a file that is being written

REPLACED_CHARACTERS = "the characters that are not UTF-8 text"

_LINE = re.compile(rb"\s*+([^\n]*+)\n?")
_COMMENTS_PER_CHECK = 1 << 14
_BYTES_PER_COMMENT = 100


class Source:
    """Decoded text, a position in it, and everything read from it so far except the cells.

    A reader raises errors that give only the cause; `error_at` says where that lies.
    """

    def __init__(self, data: bytes, name: str, first_line: int = 1) -> None:
        self.data: Final = data
        self.name: Final = name
        self.position = 0  # of what is still to be read
        self.error_at: int | None = None  # the offset that an error would be reported at
        self._first_line = first_line
        self._before_line = 0

        # From the header
        self.rule_text: str | None = None
        self.rule_at: int | None = None
        self.rule_may_be_remark = False
        self.comments_as_written: list[str] | None = None  # if the rule was taken from among them
        self.rule_error: str | None = None  # why the file runs only if it is given another rule
        self.states_are_ages = False  # a state that the rule lacks is a live cell
        self.generation = 0
        self.corner: tuple[int, int] | None = None  # of the first row, if the text gives one
        self.size: tuple[int, int] | None = None  # only a hint

        # Settled between the header and the cells
        self.rule: Rule = LIFE
        self.accepts_any_state = False

        self.comments: list[str] = []
        self.warnings: list[str] = []
        self.omitted: list[str] = []  # what the text holds and the pattern will not, in words

    def lines(self) -> Iterator[str]:
        """The lines from `position` on, without blank ones, indentation or trailing spaces."""
        while (found := _LINE.match(self.data, self.position)) and found[1]:
            self._before_line, self.error_at = self.position, found.start(1)
            self.position = found.end()
            if line := found[1].decode("utf-8", "surrogateescape").strip():
                yield line

    def unread(self) -> None:
        """Put back the line that `lines` last gave."""
        self.position = self._before_line

    def error_line(self) -> int | None:
        if self.error_at is None:
            return None
        return max(self._first_line + self.data.count(b"\n", 0, self.error_at), 1)

    def warn(self, message: str) -> None:
        self.warnings.append(printable(f"{self.name}: {message}"))

    def omit(self, what: str, warning: str | None = None) -> None:
        """Note, once, that the pattern lacks something of the text."""
        if (what := printable(what)) not in self.omitted:
            self.omitted.append(what)
            if warning:
                self.warn(warning)

    def add_comment(self, text: str) -> None:
        self.comments.append(safe := printable(text))
        if safe.count("\ufffd") > text.count("\ufffd"):
            self.omit(REPLACED_CHARACTERS, f"replaced {REPLACED_CHARACTERS}")
        if len(self.comments) % _COMMENTS_PER_CHECK == 0:
            require(len(self.comments) * _BYTES_PER_COMMENT, "the comments")
            watch.checkpoint()

    def set_rule(self, field: str, may_be_remark: bool = False) -> None:
        """Take the rule from a header's field. A remark after it is kept as a comment."""
        earlier = self.rule_text
        text, remark = split_remark(field)
        self.rule_text, self.rule_at, self.rule_may_be_remark = text, self.error_at, may_be_remark
        if earlier and conflict(earlier, text):
            self.rule_error = f"two lines give different rules, {earlier} and {text}"
        if not remark:
            return
        other = other_reading(text, remark)
        # A number may be a period, and Golly leaves it out. But `B3/S2 3` is more likely Life.
        if remark.isdigit() and not (other and other.name in NAMED.values()):
            self.warn(f"took the rule to be {text}, without the {remark[:20]} after it")
        elif other:
            self.rule_error = (
                f"the rule {field.strip()[:100]!r} may mean {text} or {other}; write one"
            )
        if "=" in remark:
            self.omit(f"the header's {remark[:50]}")
        else:
            self.add_comment(remark)

    def check_state(self, state: int) -> None:
        if state >= self.rule.states and not self.accepts_any_state:
            last = self.rule.states - 1
            raise PatternError(f"a cell is in state {state}, but {self.rule} has only 0 to {last}")


class locating_errors:
    """Puts the file's name, and the line if there is a Source, in front of an error's cause."""

    def __init__(self, source: Source | str) -> None:
        self._source = source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            with self:
                raise PatternError(error.strerror or str(error)) from error
        if isinstance(error, WlgolError):
            if not isinstance(where := self._source, str):
                error.line = where.error_line()
                where = f"{where.name}:{error.line}" if error.line else where.name
            error.cause = error.cause or printable(str(error))
            error.args = (printable(f"{where}: {error}"),)
