"""Life 1.05, which places small pictures, and Life 1.06, which lists coordinates."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import read_coordinates, read_picture
from wlgol.formats._pen import Pen
from wlgol.formats._rows import write_coordinates
from wlgol.formats.comments import comment_in, comment_lines, split_tag
from wlgol.formats.source import Emit, Source, StateCheck
from wlgol.life.pattern import Pattern, occupied
from wlgol.life.planes import Planes
from wlgol.life.rule import LIFE

_SHORTEST_LINE = len("0 0\n")


def read_header(source: Source) -> None:
    source.corner = 0, 0
    for line in source.lines():
        tag, _ = split_tag(line)
        if line[0] != "#" or tag == "P":
            source.unread()
            return
        if line == "#N":
            source.set_rule(str(LIFE))
        elif tag.startswith("R"):
            source.set_rule(line[2:])
        elif not re.match(r"(?i)#life\s+1\.0", line):
            source.add_comment(comment_in(line))


def read_cells(source: Source, check_state: StateCheck) -> Planes:
    # Files are often labelled with the wrong version, so each line speaks for itself.
    pen = Pen()
    for line in source.lines():
        tag, text = split_tag(line)
        if line[0] in ".*O":
            source.unread()
            read_picture(source, pen, blank_rows=False)
        elif line[0] != "#":
            source.unread()
            read_coordinates(source, pen)
        elif tag == "P":
            pen.start_at(*_block_corner(text))
        elif tag.startswith("R"):
            raise PatternError("the rule must come before the cells")
        else:
            source.add_comment(comment_in(line))
    return pen.planes()


def _block_corner(text: str) -> tuple[int, int]:
    corner = re.fullmatch(r"\s*([-+]?[0-9]+)\s+([-+]?[0-9]+)", text or "0 0")
    if corner is None:
        raise PatternError("expected a position such as #P -3 20")
    return limits.integer(corner[1]), limits.integer(corner[2])


def write(pattern: Pattern, emit: Emit) -> None:
    """Write version 1.06. Comments and a rule take the lines of 1.05, as Golly allows."""
    cells = occupied(pattern)
    if cells.population * _SHORTEST_LINE > limits.MAX_TEXT:
        raise limits.text_too_long()
    rule = "" if pattern.rule == LIFE else f"#R {pattern.rule}\n"
    emit(f"#Life 1.06\n{comment_lines(pattern.comments, '#D ')}{rule}".encode())
    write_coordinates(cells, emit)
