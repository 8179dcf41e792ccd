"""Life 1.05, which places small pictures, Life 1.06, which lists coordinates, and Xlife: both."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import RowBuilder, read_coordinates, read_picture
from wlgol.formats._rows import write_coordinates
from wlgol.formats.comments import comment_in, comment_lines, must_name_rule, split_tag
from wlgol.formats.source import Emit, Source
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, live_cells
from wlgol.life.rule import LIFE

_SHORTEST_LINE = len("0 0\n")


def read_header(source: Source) -> None:
    source.corner, is_normal = (0, 0), False
    for line in source.lines():
        tag, text = split_tag(line)
        if line[0] != "#" or _starts_block(tag, text):
            source.unread()
            break
        if line == "#N":  # the normal rule, which a line for another rule overrides
            is_normal = True
        elif _is_rule(tag):
            source.set_rule(line[2:])
        elif not re.match(r"(?i)#life\s+1\.0", line):
            _read_comment(source, line)
    if is_normal and not source.rule_text:
        source.set_rule(str(LIFE))


def read_cells(source: Source) -> Planes:
    # Files are often labelled with the wrong version, so each line's form decides how it is read.
    builder = RowBuilder()
    origin = 0, 0  # that coordinates count from
    for line in source.lines():
        tag, text = split_tag(line)
        if line[0] in ".*Oo":
            source.unread()
            read_picture(source, builder, blank_rows=False)
        elif line[0] != "#":
            source.unread()
            read_coordinates(source, builder, *origin)
        elif _starts_block(tag, text):
            corner = limits.coordinates(text or "0 0")
            if corner is None:
                raise PatternError("expected a position such as #P -3 20")
            builder.start_at(*corner)
            origin = corner if tag == "R" else (0, 0)
        elif _is_rule(tag):
            raise PatternError("the rule must come before the cells")
        else:
            _read_comment(source, line)
    return builder.planes()


def _starts_block(tag: str, text: str) -> bool:
    """`#P` places a picture. In Xlife, coordinates follow `#A`, or `#R` and their origin."""
    if tag == "R":
        return not text or limits.coordinates(text) is not None
    return tag == "P" or (tag == "A" and not text)


def _is_rule(tag: str) -> bool:
    return tag.startswith("R") or tag == "r"


def _read_comment(source: Source, line: str) -> None:
    tag, text = split_tag(line)
    if tag == "I" and re.fullmatch(r"\S+(?:\s+-?[0-9]+){2,5}", text.strip()):
        raise PatternError("Xlife's #I, which includes another pattern, is not supported")
    source.add_comment(comment_in(line))


def write(pattern: Pattern, emit: Emit) -> None:
    """Write version 1.06. Comments and a rule take the lines of 1.05, as Golly allows."""
    cells = live_cells(pattern)
    if cells.population * _SHORTEST_LINE > limits.MAX_TEXT:
        raise limits.text_too_long()
    rule = f"#R {pattern.rule}\n" if must_name_rule(pattern) else ""
    emit(f"#Life 1.06\n{comment_lines(pattern.comments, '#D ')}{rule}".encode())
    write_coordinates(cells, emit)
