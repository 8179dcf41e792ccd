"""The second stage of reading: finds a pattern and its rule files in the post that holds them.

What comes out is the text of one pattern in a known format, which a strict reader can take. Lines
keep their numbers, so that an error points into the text as it was given.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wlgol.errors import LimitError, PatternError
from wlgol.formats.source import locating_errors
from wlgol.formats.text import with_plain_spaces
from wlgol.life.rule_places import MAX_RULE_FILE, RuleFile, file_stem

MAX_INLINE_RULES = 100
OTHER_PATTERNS = "the other patterns"

_SAMPLE = 4096  # bytes, enough to tell a format by
_LONGEST_POST = 1 << 20  # how far in to look for a pattern, so that other files are refused quickly


class InlineRule(NamedTuple):
    name: str  # all that follows @RULE, which may end in a remark
    file: RuleFile


class Unwrapped(NamedTuple):
    text: bytes
    format: str
    first_line: int  # the number that the first line of `text` had
    rules: tuple[InlineRule, ...] = ()
    omitted: tuple[str, ...] = ()


def unwrap(text: bytes, name: str, first_line: int = 1) -> Unwrapped:
    """The first pattern in decoded text. Errors call the text `name`."""
    with locating_errors(name):
        text, rules = without_inline_rules(text, name, first_line)
        if found := _pattern_at_start(text, first_line) or _pattern_in_post(text, first_line):
            text, kind, first_line, _, omitted = found
            if kind == "plaintext":
                text = _in_dots(text)
            elif kind == "rle" and (following := start_of_next(text)) is not None:
                text, omitted = text[:following], (*omitted, OTHER_PATTERNS)
            return Unwrapped(text, kind, first_line, rules, omitted)
        if not text.strip():
            raise PatternError(
                "is a rule file, not a pattern" + _RULE_HINT if rules else "is empty"
            )
        if (start := _past(_COMMENT_LINES, text)) == len(text):
            raise PatternError("holds comments but no pattern")
    line = first_line + text.count(b"\n", 0, start)
    with locating_errors(f"{name}:{line}"):
        raise PatternError("this is not a pattern in RLE, plaintext, macrocell or another format")


def _past(skipped: re.Pattern[bytes], text: bytes, start: int = 0) -> int:
    """The offset after whatever the expression matches at `start`."""
    found = skipped.match(text, start)
    return found.end() if found else start


# Formats

_SIGNATURES = {
    b"[m2]": "macrocell",
    b"#life 1.06": "life106",
    b"#life 1.0": "life105",
    b"#mcell": "mcell",
}
_BLANKS = re.compile(rb"\s*+")
_COMMENT_LINES = re.compile(rb"(?:\s++|#[^\n]*+)*+")
_HEADER_START = rb"[xX]\s*=|x\s+[0-9]+\s*,"  # a line of cells can start with x too
# Cells with no header must look more like RLE than a word such as "soup" or "BOX" does.
_BARE_RLE = (
    rb"(?=[^!]*o)[0-9bo$\s]+(?:!|$)"
    rb"|(?=[^!]*\$)(?=[^!]*[oA-X])[0-9bo.$A-Xp-y]+(?:!|$)"
    rb"|[0-9.A-X]*[0-9.][0-9.A-X]*+(?<=[A-X])!"
)
_LIFE_TAG = rb"(?m)^[ \t]*+#(?:(?i:life) 1\.0|P[ \t]*+[-+0-9]|R[ \t]|[APR][ \t]*+$)"
_TYPED_ROWS = rb"(?:[.O*oxX\s]++|[!#][^\n]*+)*+"
_JOINED_CELLS = rb"[*$]| #L |\s-?[0-9]++\s++-?[0-9]++$"


def is_apgcode(text: str) -> bool:
    return re.match(r"x[spq][0-9]+_|yl[0-9]+_[0-9]|ov_[spq][0-9]", text) is not None


def format_at_start(text: bytes) -> str | None:
    """The name of the format that the text starts in, if any."""
    start, end = _past(_BLANKS, text), _past(_COMMENT_LINES, text)
    first = text[start : start + _SAMPLE].partition(b"\n")[0].rstrip()
    if first.startswith((b"#", b"[")):
        words = b" ".join(first[:20].lower().split())
        if name := next((n for s, n in _SIGNATURES.items() if words.startswith(s)), None):
            return name
    elif first.startswith(b"!") or first.endswith(b"@!"):
        return "plaintext"
    if re.match(_HEADER_START, text[end : end + _SAMPLE]):
        return "rle"
    if is_apgcode(first[:50].decode("latin-1")):
        return "apgcode"

    line, _, following = text[end : end + 2 * _SAMPLE].partition(b"\n")
    line, comments = line.rstrip(), text[start : min(end, start + _LONGEST_POST)]
    is_picture = _starts_picture(line, following)
    # Plaintext would take the positions and the rule of a Life 1.0x file for comments.
    if comments and re.search(_LIFE_TAG, comments):
        if is_picture:
            return "life105"
        if re.match(rb"[-+]?[0-9]+\s+[-+]?[0-9]+$", line):
            return "life106"
    if is_picture:
        return "plaintext"
    return "rle" if re.match(_BARE_RLE, line) else None


def _starts_picture(line: bytes, following: bytes) -> bool:
    if not line or line.strip(b".O*oxX \t"):
        return False
    if not line.strip(b".O*"):
        return True
    if not line.strip(b".o"):  # or the first line of RLE
        return not re.search(rb"(?m)^[^#\n]*?[$!b0-9]", following)
    # Words can be made of x, o and spaces too, so these need a dot or a second row.
    rows = following.rpartition(b"\n")[0] or following
    return bool((b"." in line or following.strip()) and re.fullmatch(_TYPED_ROWS, rows))


# Posts

_FOLDED_HEADER = (
    r"[^#]*+#[^\n]*? (x ?= ?[0-9]++, ?y ?= ?[0-9]++)(?=,? *+rule|\s*+$| ++[0-9bo.A-X]*+[$!])"
)
_QUOTE_MARKS = rb"(?m)^[ \t]*+>[> ]*+"
_BLOCK_START = rb"(?im)^[ \t]*+(?:```|~~~)[\w-]*+[ \t]*+$|```|\[code\]|^[ \t]*+code: select all"
_BLOCK_END = rb"(?im)```|^[ \t]*+~~~|\[/code\]"
_PROSE_LINE = rb"(?m)^[ \t]*+[^#\n].*"
_RLE_HEADER = rb"(?im)^[ \t]*+x[ \t]*+=[ \t]*+[0-9]++[ \t]*+,"


def _pattern_at_start(text: bytes, first_line: int) -> Unwrapped | None:
    kind = format_at_start(text)
    if kind in (None, "rle") and (unfolded := _unfolded(text)):
        added = unfolded.count(b"\n") - text.count(b"\n")
        return Unwrapped(unfolded, "rle", first_line - added)
    head = text[:_SAMPLE].strip()
    if kind in _SIGNATURES.values() and b"\n" not in head and re.search(_JOINED_CELLS, head):
        raise PatternError("has lost its line breaks; only RLE can be read without them")
    return Unwrapped(text, kind, first_line) if kind else None


def _unfolded(text: bytes) -> bytes | None:
    """Wikis join `#N name #C text x = 3, y = 3 ...` into one line, which would be a comment."""
    end = _past(_COMMENT_LINES, text)
    if not 0 < end <= _LONGEST_POST or text[end : end + 1] in (b"x", b"X"):
        return None
    last_line = text.rfind(b"\n", 0, len(text[:end].rstrip())) + 1
    line = with_plain_spaces(text[last_line:end].decode("utf-8", "surrogateescape"))
    folded = re.match(_FOLDED_HEADER, line.replace("\t", " "))
    # A whole pattern in a comment, with cells below it, is only a comment.
    if folded is None or (end < len(text) and "!" in line[folded.end() :]):
        return None
    comments = re.sub(r" (?=#(?:[NOCcDrPR]|CXRLE) )", "\n", line[: folded.start(1)])
    lines = f"{comments}\n{line[folded.start(1) :]}".encode("utf-8", "surrogateescape")
    return text[:last_line] + lines + text[end:]


def _pattern_in_post(text: bytes, first_line: int) -> Unwrapped | None:
    """A pattern that is quoted, in the first block of code, or under an RLE header after prose."""
    _refuse_other_files(text[:_SAMPLE])
    if len(text) <= _LONGEST_POST:
        text = re.sub(_QUOTE_MARKS, b"", text)
        if found := _pattern_at_start(text, first_line):
            return found
    if opening := re.compile(_BLOCK_START).search(text, 0, _LONGEST_POST):
        closing = re.compile(_BLOCK_END).search(text, opening.end())
        end, after = closing.span() if closing else (len(text), len(text))
        line = first_line + text.count(b"\n", 0, opening.end())
        if found := _pattern_at_start(text[opening.end() : end], line):
            has_prose = bool(text[: opening.start()].strip() or text[after:].strip())
            omitted = ("the text around the first block of code",) if has_prose else ()
            return found._replace(omitted=omitted)
    if header := re.compile(_RLE_HEADER).search(text, 0, _LONGEST_POST):
        text = re.sub(_PROSE_LINE, b"", text[: header.start()]) + text[header.start() :]
        return Unwrapped(text, "rle", first_line, omitted=("the text before the pattern",))
    return None


def _refuse_other_files(head: bytes) -> None:
    if head.startswith(b"PK\x03\x04"):
        raise PatternError("is a zip inside another archive; unpack that one first")
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise PatternError("is UTF-16 text; save it as UTF-8")
    if b"\0" in head:
        raise PatternError("is a binary file, not a pattern")
    if head.startswith(b"\x1b["):
        raise PatternError("holds a terminal's colour codes; save it as plain text")
    if re.search(rb"(?i)<(?:!doctype html|html|head|body)\b", head):
        raise PatternError("is an HTML page, not a pattern; save the pattern's own file")


# Pictures that people type, with x for live cells or spaces for dead ones

_ROW_WITH_DOT = rb"(?m)^[^!#\n.]*+\."
_ROW_WITH_SPACE = rb"(?m)^[O*o]*+[ \t]++[O*o]"
_FIRST_LIVE_CELL = rb"(?m)^[^!#\nO*oxX]*+([O*oxX])"
_LEAST_INDENT = 2


def _in_dots(text: bytes) -> bytes:
    """Plaintext, with its picture redrawn in dots and Os if it was typed."""
    has_dots = re.search(_ROW_WITH_DOT, text) is not None
    first = re.search(_FIRST_LIVE_CELL, text)
    has_xs = first is not None and first[1] in b"xX"
    if not has_xs and (has_dots or not re.search(_ROW_WITH_SPACE, text)):
        return text
    if len(text) > _LONGEST_POST:
        raise PatternError("a picture this large must be written in dots and Os")
    from textwrap import dedent

    lines = text.decode("utf-8", "surrogateescape").split("\n")
    rows = {at: line.rstrip() for at, line in enumerate(lines) if not re.match(r"\s*[!#]", line)}
    picture = "\n".join(rows.values())
    if has_xs:
        picture = picture.replace("x", "O").replace("X", "O")
    if not has_dots:
        _refuse_lost_indent(picture)
        picture = dedent(picture).replace(" ", ".")
    for at, row in zip(rows, picture.split("\n"), strict=True):
        lines[at] = row
    return "\n".join(lines).encode("utf-8", "surrogateescape")


def _refuse_lost_indent(picture: str) -> None:
    """Pasting often drops only the first row's indentation, and then spaces may not be cells."""
    first, *others = picture.strip("\n").split("\n")
    indents = {len(row) - len(row.lstrip()) for row in others if row}
    if first == first.lstrip() and min(indents, default=0) >= _LEAST_INDENT:
        raise PatternError("all rows but the first are indented; write dead cells as dots")


# Rule files that travel in a pattern's text, usually after an RLE's `!`

_RULE_HINT = "; open a pattern that names its rule"
_RULE_START = rb"(?m)^(?:\[code\])?([> \t]*+)@RULE[ \t]++(\S.*)"
_SECTION = rb"(?im)^[> \t]*+@(?:%b)\b|^(?=[> \t]*+@RULE[ \t])"
_RULE_END = rb"(?im)```|\[/code\]|^[> \t]*+(?:~~~|(?-i:@RULE)[ \t]|x *+= *+[0-9]++ *+, *+y *+=)"
_FENCE_BEFORE = rb"(?im)^[ \t]*+(?:```[\w-]*+|~~~|\[code\]|code: select all)\s*+\Z"
_FENCE_AFTER = rb"(?i)```|\[/code\]|[ \t]*+~~~"
_LONGEST_FENCE = 100


def file_named(rules: Sequence[InlineRule], file_name: str) -> RuleFile | None:
    """The first of the rules whose file would have this name."""
    for name, file in rules:
        if file_name in (f"{file_stem(name)}.rule", f"{file_stem(name.split()[0])}.rule"):
            return file
    return None


def without_inline_rules(
    text: bytes, name: str, first_line: int
) -> tuple[bytes, tuple[InlineRule, ...]]:
    """The text with blank lines in place of its rule files, and those."""
    if b"@" not in text:  # one byte is much quicker to look for than @RULE
        return text, ()
    position, line = 0, first_line
    kept: list[bytes] = []
    rules: list[InlineRule] = []
    while heading := re.compile(_RULE_START).search(text, position):
        start, end = heading.start(), _end_of_rule(text, heading.end())
        if end - start > MAX_RULE_FILE or len(rules) == MAX_INLINE_RULES:
            limit = f"{MAX_RULE_FILE >> 20} MiB or {MAX_INLINE_RULES} rules"
            raise LimitError(f"its inline rules pass the limit of {limit}")
        # A post indents or quotes every line as it does the first.
        data = text[heading.end(1) : end].replace(b"\n" + heading[1], b"\n")
        file = RuleFile(data, name, line + text.count(b"\n", position, start))
        rules.append(InlineRule(heading[2].decode("utf-8", "replace").strip() or "?", file))

        opening = re.compile(_FENCE_BEFORE).search(
            text, max(start - _LONGEST_FENCE, position), start
        )
        if opening or text.startswith(b"[code]", start):  # the rule is in a block of its own
            end = _past(re.compile(_FENCE_AFTER), text, end)
        start = opening.start() if opening else start
        kept += text[position:start], b"\n" * text.count(b"\n", start, end)
        line, position = line + text.count(b"\n", position, end), end
    return b"".join((*kept, text[position:])) if rules else text, tuple(rules)


def _end_of_rule(text: bytes, start: int) -> int:
    """A rule's description may hold a sample pattern, so only one after its table ends it."""
    section = re.compile(_SECTION % b"TABLE|TREE").search(text, start)
    if not (section and section[0]):  # it only gives looks to another table
        section = re.compile(_SECTION % b"COLORS|NAMES|ICONS").search(text, start)
    end = section and re.compile(_RULE_END).search(text, section.start())
    if not end:
        return len(text)
    is_header = end[0].endswith(b"=")
    return _above_comments(text, end.start(), start, _PATTERN_COMMENT) if is_header else end.start()


# Several RLE patterns in one text

_HEAD = re.compile(rb"(?:\s++|#[^\n]*+)*+(?:[xX][ \t]*+=[^\n!]*+)?")
_CELLS = re.compile(rb"(?:[^!#\n]++|#[^\n]*+|\n(?![ \t]*+(?:[xX][ \t]*+=|@RULE)))*+")
_NEXT_START = re.compile(
    rb"""(?mx) ^[ \t]*+ (?:
          [xX] [ \t]*+ = [^\n]{0,999}? [yY] [ \t]*+ =         # a header
        | (@RULE [ \t])
        | [^\s#$!]*+ \$ [^\s!]*+ !                            # cells with no header: several rows,
        | [0-9bo.] [0-9bo.A-X]*+ (?<=[oA-X]) !                # one row,
        | (?= \S*\$ | \S{30} ) [0-9bo.$A-Xp-y]++ [ \t]*+ $    # or the first of several lines
    )"""
)
_ANY_COMMENT = re.compile(rb"[ \t]*+[#\n]")
_PATTERN_COMMENT = re.compile(rb"[> \t]*+(?:#(?:[NOCcr]|CXRLE) |\n)")  # and not a table's


def start_of_next(text: bytes, start: int = 0) -> int | None:
    """Where the pattern after the RLE at `start` begins, with the comments above it."""
    cells = _past(_HEAD, text, start)
    # `find` is many times quicker than an expression, so it skips to the line with the `!`, unless
    # a header may come before that.
    end = found if (found := text.find(b"!", cells)) >= 0 else len(text)
    if text.find(b"=", cells, end) < 0:
        cells = max(text.rfind(b"\n", cells, end), cells)
    return start_of_first(text, _past(_CELLS, text, cells) + 1)


def start_of_first(text: bytes, start: int = 0) -> int | None:
    """Where the first RLE from `start` on begins, past any prose and inline rules."""
    while found := _NEXT_START.search(text, start):
        if not found[1]:
            return _above_comments(text, found.start(), start, _ANY_COMMENT)
        start = _end_of_rule(text, found.end())
    return None


def _above_comments(text: bytes, line: int, limit: int, comment: re.Pattern[bytes]) -> int:
    """The start of the comments and blank lines that lie directly above a line, after `limit`."""
    while line > limit and (above := text.rfind(b"\n", 0, line - 1) + 1) >= limit:
        if not comment.match(text, above):
            break
        line = above
    return line
