"""Pictures that people type: with x for live cells, or spaces for dead ones."""

import re
from textwrap import dedent

from wlgol.errors import PatternError
from wlgol.formats.source import SPACE, Source

_LONGEST_TYPED = 1 << 20
_LEAST_INDENT = 2
_ROW_WITH_DOT = re.compile(rb"(?m)^[^!#\n.]*+\.")
_ROW_WITH_SPACE = re.compile(rb"(?m)^[O*o]*+%b++[O*o]" % SPACE)
_FIRST_LIVE_CELL = re.compile(rb"(?m)^[^!#\nO*oxX]*+([O*oxX])")
_SPACES = str.maketrans("\xa0", " ", "\u200b\ufeff")
_LIVE_AS_O = str.maketrans("xX", "OO")


def redraw_in_dots(source: Source) -> None:
    """Rewrite the rest of the source in dots and Os, if it is a typed picture."""
    data, start = source.data, source.position
    has_dots = _ROW_WITH_DOT.search(data, start) is not None
    first = _FIRST_LIVE_CELL.search(data, start)
    has_xs = first is not None and first[1] in b"xX"
    if not has_xs and (has_dots or not _ROW_WITH_SPACE.search(data, start)):
        return
    if len(data) - start > _LONGEST_TYPED:
        raise PatternError("a picture this large must be written in dots and Os")

    lines = data[start:].decode("utf-8", "replace").translate(_SPACES).split("\n")
    rows = {at: line.rstrip() for at, line in enumerate(lines) if not re.match(r"\s*[!#]", line)}
    picture = "\n".join(rows.values())
    if has_xs:
        picture = picture.translate(_LIVE_AS_O)
    if not has_dots:
        _refuse_lost_indent(picture)
        picture = dedent(picture).replace(" ", ".")
    for at, row in zip(rows, picture.split("\n"), strict=True):
        lines[at] = row
    source.data = data[:start] + "\n".join(lines).encode()


def _refuse_lost_indent(picture: str) -> None:
    """Pasting often drops only the first row's indentation, and then spaces may not be cells."""
    first, *others = picture.strip("\n").split("\n")
    indents = {len(row) - len(row.lstrip()) for row in others if row}
    if first == first.lstrip() and min(indents, default=0) >= _LEAST_INDENT:
        raise PatternError("all rows but the first are indented; write dead cells as dots")
