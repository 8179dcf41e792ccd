"""Plaintext (.cells): comments after `!`, then a picture in dots and Os.

It also reads dblife, which is the same with run counts.
"""

import re

from wlgol import watch
from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import RowBuilder, read_picture
from wlgol.formats.comments import comment_in, comment_lines, must_name_rule, split_tag
from wlgol.formats.rule_resolver import offset_on
from wlgol.formats.source import Emit, Source
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, live_cells
from wlgol.life.rule import dynamics_of
from wlgol.trees._bands import mark_states

_CHARACTERS = bytes.maketrans(b"\0\1", b".O")
_SLAB_BYTES = 1 << 20
_LONGEST_ROWS = 1 << 16  # bytes, in which to look for the last three rows


def read_header(source: Source) -> None:
    for line in source.lines():
        if re.fullmatch("[0-9hjkl]*@!", line):  # dblife's cursor command: to Golly, an empty row
            source.corner = 0, 1
            return
        if line[0] not in "!#":
            source.position = source.data.rfind(b"\n", 0, source.error_at) + 1
            return
        if line[0] == "#" and split_tag(line)[0] == "r":
            source.set_rule(line[2:])
        else:
            source.add_comment(comment_in(line))
    source.error_at = None
    raise PatternError("holds comments but no pattern")


def read_cells(source: Source) -> Planes:
    builder = RowBuilder()
    builder.start_at(*source.corner or (0, 0))
    read_picture(source, builder, blank_rows=True)
    for line in source.lines():
        source.add_comment(comment_in(line))
        read_picture(source, builder, blank_rows=True)
    if _stops_within_row(source.data):
        source.warn("its last row is short and has no line break, so it may be cut short")
    return builder.planes()


def _stops_within_row(text: bytes) -> bool:
    """Rows may be short, but not if the two above are padded with dots to one length."""
    *above, last = text[-_LONGEST_ROWS:].rsplit(b"\n", 3)[-3:]
    is_padded = len(above) == 2 and len(above[0]) == len(above[1]) and above[1].endswith(b".")
    return is_padded and 0 < len(last) < len(above[1]) and not last.strip(b".O*")


def write(pattern: Pattern, emit: Emit) -> None:
    cells = live_cells(pattern)
    left, top, width, height = cells.bbox or (0, 0, 1, 1)
    margin = _margin(pattern)
    left, stride = left - margin, margin + width + 1
    if stride * height > limits.MAX_TEXT:
        raise limits.text_too_long()
    rule = f"!Rule: {pattern.rule}\n" if must_name_rule(pattern) else ""
    emit((rule + comment_lines(pattern.comments, "!")).encode())
    rows_per_slab = max(_SLAB_BYTES // stride, 1)
    for first in range(0, height, rows_per_slab):
        rows = min(rows_per_slab, height - first)
        slab = bytearray(rows * stride)
        mark_states(cells, memoryview(slab).cast("B", (rows, stride)), left, top + first, 0)
        slab[stride - 1 :: stride] = b"\n" * rows
        emit(bytes(slab.translate(_CHARACTERS)))
        watch.checkpoint(first / height)


def move_on_reopening(pattern: Pattern) -> tuple[int, int]:
    """How far the cells will have moved when a picture of them is read."""
    if pattern.bbox is None:
        return 0, 0
    left, top, width, height = pattern.bbox
    grid = pattern.rule.grid
    x, y = offset_on(grid, (0, 0, width, height), None) if grid else (_margin(pattern), 0)
    return x - left, y - top


def _margin(pattern: Pattern) -> int:
    """1 if a column of dots is needed to keep each triangle the same way up."""
    left, top, _, _ = pattern.bbox or (0, 0, 0, 0)
    lattice = dynamics_of(pattern.rule).lattice
    return 0 if pattern.rule.grid or lattice.allows_move(left, top) else 1
