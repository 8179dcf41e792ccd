"""Run-length encoding, with Golly's extensions for position, generation and states."""

import re

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.formats._cells import RowBuilder, RunDecoder
from wlgol.formats.comments import comment_in, comment_lines, split_tag
from wlgol.formats.rule_field import name_before_remark
from wlgol.formats.source import Emit, Source
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.rule import inline_text

_HEADER_START = re.compile(r"[xX]\s*=|x\s+[0-9]+\s*,")
_HEADER = re.compile(r"x[\s=]+(-?[0-9]+)[\s,]*y[\s=]+(-?[0-9]+)[\s,;]*+(.*)", re.IGNORECASE)
_RULE_FIELD = re.compile(r"(?<![a-z])rules?[\s=]*+(.*)", re.IGNORECASE)
# Fields such as `h = 0`, and remarks in brackets. None has a slash, or it could be a misspelt rule.
_OTHER_FIELDS = r"(?:[A-Za-z]\w*+\s*+=[^,;/]*+[\s,;]*+|\([^/)]*+\))*+"
# In a header that was folded onto one line with its cells, the word at which they start.
_FOLDED_CELLS = (
    r"(?<![\s=])\s++([^\s$!]*+[$!]|(?=[bo]*+[0-9])[0-9]*+[bo][0-9bo]*+(?!\S)"
    r"|(?=[A-Xp-y]*+[0-9.])[0-9.A-Xp-y]{20,}+(?!\S))"
)
_EXPECTED_HEADER = "expected a header such as x = 3, y = 3, rule = B3/S23"
_CUT_SHORT = "is cut short: it stops {}, with no !. If it is whole, add the !"
_HINT_DIGITS = 400  # more than any true size has


def read_header(source: Source) -> None:
    for line in source.lines():
        if line[0] == "#":
            _read_tagged_line(source, line)
        elif _HEADER_START.match(line) and source.size is None:
            _read_size_and_rule(source, line)
        else:
            source.unread()
            return


def _read_tagged_line(source: Source, line: str) -> None:
    tag, text = split_tag(line)
    text = text.strip()
    if tag == "CXRLE":
        _read_extension(source, text)
    elif tag in ("P", "R") and (corner := limits.coordinates(text)):
        source.corner = corner
    elif tag == "R" and source.rule_text and name_before_remark(text):
        source.add_comment(text)
    elif tag in ("r", "R") and text:
        source.set_rule(text, may_be_remark=tag == "R")  # Golly ignores #R
    else:
        source.add_comment(comment_in(line))


def _read_extension(source: Source, text: str) -> None:
    if "Pos" in text:
        position = re.search(rf"Pos\s*=\s*({limits.PAIR})(?!\S)", text)
        if position is None:
            raise PatternError("expected a position such as Pos=-3,20")
        source.corner = limits.coordinates(position[1])
    if "Gen" in text:
        generation = re.search(r"Gen\s*=\s*([0-9][0-9,]*)(?!\S)", text)
        if generation is None:
            raise PatternError("expected a generation such as Gen=100")
        source.generation = limits.integer(generation[1].replace(",", ""))


def _read_size_and_rule(source: Source, line: str) -> None:
    is_usual = line.split()[-3:-1] == ["rule", "="]  # it ends with its rule
    if not is_usual and (cells := re.search(_FOLDED_CELLS, line)):  # it is slow to compile
        line = line[: cells.start()]
        header_end = (source.error_at or 0) + len(line.encode("utf-8", "surrogateescape"))
        source.position = source.data.find(cells[1].encode("utf-8", "surrogateescape"), header_end)
    header = _HEADER.fullmatch(line)
    if header is None or source.position < 0:
        raise PatternError(_EXPECTED_HEADER)
    rule = _RULE_FIELD.search(header[3])
    other_fields = header[3][: rule.start() if rule else None]
    if other_fields:
        if not re.fullmatch(_OTHER_FIELDS, other_fields):
            raise PatternError(_EXPECTED_HEADER)
        source.omit(f"the header's {other_fields.strip(',; ')[:50]}")
    source.size = int(header[1][:_HINT_DIGITS]), int(header[2][:_HINT_DIGITS])
    if rule and rule[1].strip(",; "):
        if source.rule_text and source.rule_may_be_remark and name_before_remark(source.rule_text):
            source.add_comment(source.rule_text)
        source.set_rule(rule[1])


def read_cells(source: Source) -> Planes:
    left, top = source.corner or (0, 0)
    builder = RowBuilder()
    builder.start_at(left, top)
    runs = RunDecoder(builder)
    runs.read(source)
    while source.data.startswith(b"#", source.position):
        _read_late_comment(source)
        runs.read(source)

    if source.data.startswith(b"!", source.position):
        source.position += 1
        planes = builder.planes()
        for line in source.lines():
            source.add_comment(comment_in(line) if line[0] == "#" else line)
        return planes
    column, row = builder.place
    planes = builder.planes()
    if runs.has_count:
        raise PatternError(_CUT_SHORT.format("after a count"))
    if source.size:
        box = plane_ops.bounds(planes) or (left, top, 0, 0)
        _check_whole(source, source.size, (column - left, row - top), box[0] + box[2] - left)
    return planes


def _check_whole(source: Source, size: tuple[int, int], end: tuple[int, int], reach: int) -> None:
    """With no `!`, only the header's size can tell whether all the cells are here.

    `end` is where the next cell would go, and `reach` is the width that the live cells take.
    """
    (width, height), (column, row) = size, end
    if row >= height or (row == height - 1 and column >= width):
        return
    if row < height - 1 or column == 0:
        raise PatternError(_CUT_SHORT.format(f"in row {row + 1} of {height}"))
    if reach < width or source.data[-64:].rstrip().endswith((b"b", b".")):
        raise PatternError(_CUT_SHORT.format("within its last row"))
    source.warn("has no ! after its last row, so it may be cut short there")


def _read_late_comment(source: Source) -> None:
    before = source.data[source.data.rfind(b"\n", 0, source.position) + 1 : source.position]
    if before.decode("utf-8", "replace").strip():
        raise PatternError("expected a count, a cell, $ or !, not '#'")
    line = next(source.lines())
    if split_tag(line)[0] in ("r", "CXRLE"):
        raise PatternError("the rule and the position must come before the cells")
    source.add_comment(comment_in(line))


def write(pattern: Pattern, emit: Emit) -> None:
    # Imported here, because every start reads RLE and few write it.
    from wlgol.formats._rows import changes_of, write_runs

    changes = tuple(map(changes_of, planes_of(pattern)))
    anywhere = plane_ops.occupied(changes)
    if anywhere.population > limits.MAX_TEXT:  # each change takes a character at least
        raise limits.text_too_long()

    left, top, width, height = pattern.bbox or (0, 0, 0, 0)
    extension = ""
    if left or top or pattern.generation or pattern.rule.grid:
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        extension = f"#CXRLE Pos={left},{top}{generation}\n"
    comments = comment_lines(pattern.comments, "#C ", labelled=True)
    emit(f"{extension}{comments}x = {width}, y = {height}, rule = {pattern.rule}\n".encode())
    write_runs(anywhere, changes, left, top, pattern.rule.states > 2, emit)
    if table := inline_text(pattern.rule):
        emit(f"\n{table}".encode())
