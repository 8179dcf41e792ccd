"""Plaintext (.cells): comments after `!`, then a picture in dots and Os."""

import re

from wlgol import watch
from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import read_picture
from wlgol.formats._pen import Pen
from wlgol.formats.comments import comment_in, comment_lines
from wlgol.formats.source import SPACE, Emit, Source, StateCheck
from wlgol.life.pattern import Pattern, occupied
from wlgol.life.planes import Planes
from wlgol.trees._bands import mark_states

_CHARACTERS = bytes.maketrans(b"\0\1", b".O")
_SLAB_BYTES = 1 << 20


def read_header(source: Source) -> None:
    for line in source.lines():
        if line[0] not in "!#":
            source.position = source.data.rfind(b"\n", 0, source.mark) + 1
            return
        source.add_comment(comment_in(line))
    source.mark = None
    raise PatternError("holds comments but no pattern")


def read_cells(source: Source, check_state: StateCheck) -> Planes:
    _refuse_spaces_as_cells(source)
    pen = Pen()
    read_picture(source, pen, blank_rows=True)
    for line in source.lines():
        source.add_comment(comment_in(line))
        read_picture(source, pen, blank_rows=True)
    return pen.planes()


def _refuse_spaces_as_cells(source: Source) -> None:
    """Indentation is skipped, which would squash a picture that is drawn without dots."""
    if source.data.find(b".", source.position) >= 0:
        return
    row = re.compile(rb"^(?:\xef\xbb\xbf)?+(%b*+)[O*o]" % SPACE, re.MULTILINE)
    first = row.search(source.data, source.position)
    if first is None:
        return
    unlike_first = re.compile(rb"\n(?!%b[O*o])%b*+[O*o]" % (re.escape(first[1]), SPACE))
    if other := unlike_first.search(source.data, first.end()):
        source.mark = other.end()
        raise PatternError("the rows are indented unevenly; write dead cells as dots")


def write(pattern: Pattern, emit: Emit) -> None:
    cells = occupied(pattern)
    left, top, width, height = cells.bbox or (0, 0, 1, 1)
    stride = width + 1
    if stride * height > limits.MAX_TEXT:
        raise limits.text_too_long()
    emit(comment_lines(pattern.comments, "!").encode())
    rows_per_slab = max(_SLAB_BYTES // stride, 1)
    for first in range(0, height, rows_per_slab):
        rows = min(rows_per_slab, height - first)
        slab = bytearray(rows * stride)
        mark_states(cells, memoryview(slab).cast("B", (rows, stride)), left, top + first, 0)
        slab[width::stride] = b"\n" * rows
        emit(bytes(slab.translate(_CHARACTERS)))
        watch.checkpoint(first / height)
