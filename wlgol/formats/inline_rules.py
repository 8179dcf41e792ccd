"""Rule files that travel inside a pattern's text, usually after an RLE's `!`."""

import re

from wlgol.errors import LimitError, PatternError
from wlgol.formats.source import SPACE, Source
from wlgol.life.rule import inline_rules
from wlgol.life.rule_places import MAX_RULE_FILE

MAX_INLINE_RULES = 100

_START = rb"(?m)^(?:\[code\])?((?:>|%b)*+)@RULE%b" % (SPACE, SPACE)
_OPENING = rb"(?im)^[ \t]*+(?:```[\w-]*+|~~~|\[code\]|code: select all)\s*+\Z"
_CLOSING = rb"(?i)```|\[/code\]|[ \t]*+~~~"
_LONGEST_OPENING = 100
_END = rb"(?im)```|\[/code\]|^[ \t>]*+(?:~~~|#CXRLE |x *+= *+[0-9]++ *+, *+y *+=)"


def take_inline_rules(source: Source) -> None:
    """Move the rules from the text to `source.inline_rules`. Other lines keep their numbers."""
    data = source.data
    first = re.search(_START, data) if b"@RULE" in data else None
    if first is None:
        return
    start, end = first.start(), _end_of_rules(data, first.start())
    if end - start > MAX_RULE_FILE or data.count(b"@RULE", start, end) > MAX_INLINE_RULES:
        limit = f"{MAX_RULE_FILE >> 20} MiB or {MAX_INLINE_RULES} rules"
        raise LimitError(f"its inline rules pass the limit of {limit}")
    before, after = _around_block(data, start, end)
    if not (before.strip() or after.strip()):
        raise PatternError("is a rule file, not a pattern; open a pattern that names its rule")
    # A post indents or quotes every line as it does the first.
    text = data[first.end(1) : end].replace(b"\n" + first[1], b"\n").decode("utf-8", "replace")
    source.inline_rules = inline_rules(text, source.name, data.count(b"\n", 0, start) + 1)
    source.data = before + b"\n" * data.count(b"\n", len(before), end) + after


def _around_block(data: bytes, start: int, end: int) -> tuple[bytes, bytes]:
    """The text before and after the rules, without the fences of a code block of their own."""
    opening = re.compile(_OPENING).search(data, max(start - _LONGEST_OPENING, 0), start)
    closing = re.compile(_CLOSING).match(data, end)
    if closing and (opening or data.startswith(b"[code]", start)):
        end = closing.end()
    return data[: opening.start() if opening else start], data[end:]


def _end_of_rules(data: bytes, start: int) -> int:
    """A rule's description may hold a sample pattern, so only one after the tables ends them."""
    last_table = max(start, data.rfind(b"@TABLE"), data.rfind(b"@TREE"))
    end = re.compile(_END).search(data, last_table)
    return end.start() if end else len(data)
