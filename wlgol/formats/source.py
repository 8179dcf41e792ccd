"""The text of a pattern while it is being read."""

import re
from collections.abc import Callable, Iterator

from wlgol import watch
from wlgol.formats.text import printable
from wlgol.store._store import require

StateCheck = Callable[[int], None]  # raises if a cell cannot be in this state
Emit = Callable[[bytes], object]  # takes the next piece of a file that is being written

# Web pages and editors add spaces that do not break, spaces of no width and byte order marks.
SPACE = rb"(?:[ \t\f\v]|\xc2?\xa0|\xe2\x80[\x80-\x8b\xaf]|\xef\xbb\xbf)"
_TRAILING = " \t\n\xa0\u200b\ufeff"
_BLANKS = re.compile(rb"(?:[ \t\n]++|%b)*+" % SPACE)

_COMMENTS_PER_CHECK = 1 << 14
_BYTES_PER_COMMENT = 100


class Source:
    """Bytes, a place in them, and all that has been learnt from them except the cells.

    Readers raise errors that give only the cause; `mark` says where it lies. The text stays as
    bytes so that the compiled loops can run over it in place.
    """

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
        self.position = 0  # of what is still to be read
        self.mark: int | None = None  # of what is being read
        self._before_line = 0

        self.rule: str | None = None
        self.rule_mark: int | None = None
        self.generation = 0
        self.comments: list[str] = []
        self.corner: tuple[int, int] | None = None  # of the first row, unless the text has no say
        self.size: tuple[int, int] | None = None  # only a hint
        self.warnings: list[str] = []
        self.lossy = False  # saving the pattern would drop something that the text holds

    def lines(self) -> Iterator[str]:
        """The lines from `position` on, without blank ones, indentation or trailing spaces."""
        while (start := self.past(_BLANKS)) < len(self.data):
            end = self.data.find(b"\n", start) + 1 or len(self.data)
            self._before_line, self.mark, self.position = self.position, start, end
            text = str(memoryview(self.data)[start:end], "utf-8", "replace")
            if line := text.rstrip(_TRAILING).strip():
                yield line

    def past(self, skipped: re.Pattern[bytes]) -> int:
        """The offset after whatever the expression matches at `position`."""
        found = skipped.match(self.data, self.position)
        return found.end() if found else self.position

    def unread(self) -> None:
        """Put back the line that `lines` last gave."""
        self.position = self._before_line

    def where(self) -> str:
        if self.mark is None:
            return self.name
        line = self.data.count(b"\n", 0, self.mark) + 1
        return f"{self.name}:{line}"

    def warn(self, message: str, lossy: bool = False) -> None:
        self.warnings.append(f"{self.name}: {message}")
        self.lossy |= lossy

    def set_rule(self, text: str) -> None:
        self.rule, self.rule_mark = text, self.mark

    def add_comment(self, text: str) -> None:
        self.comments.append(printable(text))
        if len(self.comments) % _COMMENTS_PER_CHECK == 0:
            require(len(self.comments) * _BYTES_PER_COMMENT, "the comments")
            watch.checkpoint()
