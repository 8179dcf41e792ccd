"""Rule files that travel inside a pattern's text, usually after an RLE's `!`."""

import re

from wlgol.errors import LimitError, PatternError
from wlgol.formats.source import SPACE, Source
from wlgol.life.rule import inline_rules
from wlgol.life.rule_places import MAX_RULE_FILE

MAX_INLINE_RULES = 100

_START = rb"(?m)^(?:\[code\])?((?:>|%b)*+)@RULE%b" % (SPACE, SPACE)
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
    if not (data[:start].strip() or data[end:].strip()):
        raise PatternError("is a rule file, not a pattern; open a pattern that names its rule")
    # A post indents or quotes every line as it does the first.
    text = data[first.end(1) : end].replace(b"\n" + first[1], b"\n").decode("utf-8", "replace")
    source.inline_rules = inline_rules(text, source.name, data.count(b"\n", 0, start) + 1)
    source.data = data[:start] + b"\n" * text.count("\n") + data[end:]


def _end_of_rules(data: bytes, start: int) -> int:
    """A rule's description may hold a sample pattern, so only one after the tables ends them."""
    last_table = max(start, data.rfind(b"@TABLE"), data.rfind(b"@TREE"))
    end = re.compile(_END).search(data, last_table)
    return end.start() if end else len(data)
