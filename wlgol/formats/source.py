"""The text of a pattern while it is being read."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wlgol import watch
from wlgol.errors import PatternError, WlgolError
from wlgol.formats.rule_field import may_go_on, split_remark
from wlgol.formats.text import printable
from wlgol.life.rule import Rule, find_rule
from wlgol.life.rule_places import RuleFile, RuleSource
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
    """Bytes, a position in them, and everything read from them so far except the cells.

    Readers raise errors that give only the cause; `error_at` says where it lies. The text stays
    as bytes so that the compiled loops can run over it in place.
    """

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        data = data.rstrip(b"\x1a")  # DOS ends a file with this
        self.data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
        self.position = 0  # of what is still to be read
        self.error_at: int | None = None  # the offset that an error would be reported at
        self._before_line = 0

        # Where its rule's file may be.
        self.inline_rules: dict[str, RuleFile] = {}
        self.zipped_rules: RuleSource | None = None
        self.folder: str | None = None

        self.rule: str | None = None
        self.rule_at: int | None = None
        self.rule_may_be_remark = False
        self.rule_error: str | None = None  # why the file runs only if it is given another rule
        self.states_are_ages = False  # a state that the rule lacks is a live cell
        self.generation = 0
        self.comments: list[str] = []
        self.corner: tuple[int, int] | None = None  # of the first row, if the text gives one
        self.size: tuple[int, int] | None = None  # only a hint
        self.warnings: list[str] = []
        self.lossy = False  # saving the pattern would drop something that the text holds

    def lines(self) -> Iterator[str]:
        """The lines from `position` on, without blank ones, indentation or trailing spaces."""
        while (start := self.past(_BLANKS)) < len(self.data):
            end = self.data.find(b"\n", start) + 1 or len(self.data)
            self._before_line, self.error_at, self.position = self.position, start, end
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
        if self.error_at is None:
            return self.name
        line = self.data.count(b"\n", 0, self.error_at) + 1
        return f"{self.name}:{line}"

    def warn(self, message: str, lossy: bool = False) -> None:
        self.warnings.append(f"{self.name}: {message}")
        self.lossy |= lossy

    def set_rule(self, text: str) -> None:
        """Take the rule from a header's field. A remark after it is kept as a comment."""
        self.rule, remark = split_remark(text)
        self.rule_at, self.rule_may_be_remark = self.error_at, False
        if may_go_on(self.rule, remark):
            self.warn(f"took the rule to be {self.rule}, without the {remark[:20]} after it")
        if remark and "=" not in remark:
            self.add_comment(remark)

    def find_rule(self, text: Rule | str) -> Rule:
        has_files = self.inline_rules or self.zipped_rules
        return find_rule(text, embedded=self._embedded if has_files else None, beside=self.folder)

    def _embedded(self, file_name: str) -> RuleFile | None:
        inline = self.inline_rules.get(file_name)
        return inline or (self.zipped_rules(file_name) if self.zipped_rules else None)

    def add_comment(self, text: str) -> None:
        self.comments.append(printable(text))
        if len(self.comments) % _COMMENTS_PER_CHECK == 0:
            require(len(self.comments) * _BYTES_PER_COMMENT, "the comments")
            watch.checkpoint()


@contextmanager
def locating_errors(source: Source | str) -> Iterator[None]:
    """Put the file's name, and the line if there is a Source, in front of an error's cause."""
    try:
        yield
    except WlgolError as error:
        where = source if isinstance(source, str) else source.where()
        raise type(error)(printable(f"{where}: {error}")) from None
    except OSError as error:
        name = source if isinstance(source, str) else source.name
        raise PatternError(printable(f"{name}: {error.strerror or error}")) from error
