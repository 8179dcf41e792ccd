"""The second stage of reading: finds a pattern and its rule files in the post that holds them.

What comes out is the text of one pattern in a known format, which a strict reader can take. Lines
keep their numbers, so that an error points into the text as it was given.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wlgol import watch
from wlgol.errors import LimitError, PatternError
from wlgol.formats.source import locating_errors
from wlgol.formats.text import with_plain_spaces
from wlgol.life.rule_places import MAX_RULE_FILE, RuleFile, file_stem, own_folder

MAX_INLINE_RULES = 100
OTHER_PATTERNS = "the other patterns"
NO_NETWORK = "wlgol uses no network, so download the file first"

_SAMPLE = 4096  # bytes, enough to tell a format by
_LONGEST_POST = 1 << 20  # how far in to look for a pattern, so that other files are refused quickly


class InlineRule(NamedTuple):
    name: str  # all that follows @RULE, which may end in a remark
    file: RuleFile


class OnlyRulesError(PatternError):
    """The text holds rule files and no pattern. The window installs them."""

    files: Sequence[RuleFile] = ()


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
        if rules:
            raise _only_rules(rules)
        if not text.strip():
            raise PatternError("is empty")
        if (start := _past(_COMMENT_LINES, text)) == len(text):
            raise PatternError("holds comments but no pattern")
    line = first_line + text.count(b"\n", 0, start)
    with locating_errors(f"{name}:{line}"):
        raise PatternError("this text is not a pattern")


def _only_rules(rules: Sequence[InlineRule]) -> OnlyRulesError:
    place = f"{own_folder().short_path}/{file_stem(rules[0].name.split()[0])[:100]}.rule"
    error = OnlyRulesError(
        f"is a rule file, not a pattern; to install it, drop it on the window or save it as {place}"
    )
    error.files = [rule.file for rule in rules]
    return error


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
_CATAGOLUE_LINK = (
    r"(?i)(?:https?://)?(?:www\.)?(?:catagolue\.(?:hatsya|appspot)\.com|gol\.hatsya\.co\.uk)"
    r"/object/(?P<code>\w++)(?:/(?P<rule>[-\w]++))?/?(?:[?#]\S*+)?$"
)
_JOINED_CELLS = rb"[*$]| #L |\s-?[0-9]++\s++-?[0-9]++$"


def is_apgcode(text: str) -> bool:
    return re.match(r"x[spq][0-9]+_|yl[0-9]+_[0-9]|ov_[spq][0-9]", text) is not None


def catagolue_link(text: str) -> re.Match[str] | None:
    """The address of an object's page, which spells out its `code` and its `rule`."""
    return re.match(_CATAGOLUE_LINK, text) if "/object/" in text else None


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
    if is_apgcode(code := first.decode("latin-1")) or catagolue_link(code):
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
# A block that is copied from the forum's page has this above it, and nothing to mark its end.
_SELECT_ALL = rb"code: select all(?:[ /]*+show in viewer)?"
_BLOCK_START = rb"(?im)^[ \t]*+(?:```|~~~)[\w-]*+[ \t]*+$|```|\[code\]|^[ \t]*+" + _SELECT_ALL
_BLOCK_END = rb"(?im)```|^[ \t]*+~~~|\[/code\]|^(?=[ \t]*+%b)" % _SELECT_ALL
_MOST_BLOCKS = 10_000
_PROSE_LINE = rb"(?m)^[ \t]*+[^#\n].*"
_RLE_HEADER = rb"(?im)^([> \t]*+)x[ \t]*+=[ \t]*+[0-9]++[ \t]*+,"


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


def is_post(text: bytes) -> bool:
    """Whether the text starts with no pattern, and has a block of code or quoted RLE."""
    if format_at_start(text):
        return False
    header = re.compile(_RLE_HEADER).search(text, 0, _LONGEST_POST)
    block = re.compile(_BLOCK_START).search(text, 0, _LONGEST_POST)
    return bool(block or (header and b">" in header[1]))


def patterns_in_post(text: bytes) -> Iterator[tuple[bytes, int]]:
    """The text of each, with any rule that follows it, and the number of lines above it."""
    text, lines, counted = _unquoted(text), 0, 0
    for start, end, is_code in _passages(text):
        lines, counted = lines + text.count(b"\n", counted, start), start
        bare, _ = without_inline_rules(passage := text[start:end], "", 1)
        if (found := _pattern_in_passage(bare, 1, is_code)) is None:
            continue
        at, above = 0, lines
        cells = start_of_rle(passage) if found.format == "rle" else None
        while cells is not None and (cells := start_of_next(passage, cells)) is not None:
            yield passage[at:cells], above
            at, above = cells, above + passage.count(b"\n", at, cells)
        yield passage[at:], above


def _pattern_in_post(text: bytes, first_line: int) -> Unwrapped | None:
    """The first pattern that is quoted, in a block of code, or under an RLE header after prose."""
    _refuse_other_files(text[:_SAMPLE])
    text = _unquoted(text)
    if len(text) <= _LONGEST_POST and (found := _pattern_at_start(text, first_line)):
        return found
    passages = list(_passages(text))
    for number, (start, end, is_code) in enumerate(passages):
        if found := _pattern_in_passage(text[start:end], first_line, is_code):
            found = found._replace(first_line=found.first_line + text.count(b"\n", 0, start))
            later = passages[number + 1 :]
            if any(_pattern_in_passage(text[a:b], 1, code) for a, b, code in later):
                return found._replace(omitted=(OTHER_PATTERNS,))
            is_alone = len(passages) == 1
            return found if is_alone else found._replace(omitted=("the text around the pattern",))
    return None


def _unquoted(text: bytes) -> bytes:
    return re.sub(_QUOTE_MARKS, b"", text) if len(text) <= _LONGEST_POST else text


def _passages(text: bytes) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each block of code or stretch of prose, and whether it is code."""
    start = 0
    for _ in range(_MOST_BLOCKS):
        opening = re.compile(_BLOCK_START).search(text, start, start + _LONGEST_POST)
        if _past(_BLANKS, text, start) < (end := opening.start() if opening else len(text)):
            yield start, end, False
        if opening is None:
            return
        closing = re.compile(_BLOCK_END).search(text, opening.end())
        end, start = closing.span() if closing else (len(text), len(text))
        if _past(_BLANKS, text, opening.end()) < end:
            yield opening.end(), end, True
        watch.checkpoint()
    raise LimitError(f"its blocks of code pass the limit of {_MOST_BLOCKS:,}")


def _pattern_in_passage(text: bytes, first_line: int, is_code: bool) -> Unwrapped | None:
    if is_code and (found := _pattern_at_start(text, first_line)):
        return found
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
    if re.fullmatch(rb"\s*+https?://\S++\s*+", head):
        raise PatternError(f"is a link; {NO_NETWORK}")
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

_RULE_START = rb"(?m)(?:^|\[code\])([> \t]*+)@RULE[ \t]++(\S.*)"
_SECTION = rb"(?im)^[> \t]*+@(?:%b)\b|^(?=[> \t]*+@RULE[ \t])"
_RULE_END = rb"(?im)```|\[/code\]|^[> \t]*+(?:~~~|(?-i:@RULE)[ \t]|x *+= *+[0-9]++ *+, *+y *+=)"
_RULE_END += rb"|^[> \t]*+" + _SELECT_ALL + rb"|\[code\]"
_TABLE_LINE = rb"(?i)[> \t]*+(?:[#@]|var\s|n_states|neighborhood|symmetries|num_|(?:[^\s,]++,){3})"
_FENCE_BEFORE = rb"(?im)^[> \t]*+(?:```[\w-]*+|~~~|%b)\s*+\Z|\[code\]\s*+\Z" % _SELECT_ALL
_FENCE_AFTER = rb"(?i)[> \t]*+(?:```|\[/code\]|~~~)"
_MARGIN = re.compile(rb"[> \t]*+")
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
        line_start = text.rfind(b"\n", 0, start) + 1
        margin = text[line_start : _past(_MARGIN, text, line_start)]
        data = text[heading.end(1) : end].replace(b"\n" + margin, b"\n")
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
    stop = end.start() if end else len(text)
    if end and re.match(_FENCE_AFTER, end[0]):
        return stop
    if end and end[0].endswith(b"="):
        stop = _above_comments(text, stop, start, _PATTERN_COMMENT)
    return _above_prose(text, start, stop) if stop - start <= _LONGEST_POST else stop


def _above_prose(text: bytes, start: int, end: int) -> int:
    """Where a table that nothing closes ends. Prose has few words that are states or variables."""
    rule = text[start:end]
    if re.findall(rb"(?m)^[> \t]*+@(\w++)", rule)[-1:] not in ([b"TABLE"], [b"TREE"]):
        return end  # the other sections ignore lines that they cannot use
    variables, line_start = set(re.findall(rb"\bvar\s++([^\s={]++)", rule)), end
    for line in reversed(rule.splitlines(keepends=True)):
        line_start -= len(line)
        words = re.findall(rb"[^\s,>]++", line.partition(b"#")[0])
        known = sum(word.isdigit() or word in variables for word in words)
        if re.match(_TABLE_LINE, line) or 2 * known > len(words):
            break
        if words:
            end = line_start
    return end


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
    return _start_of_first(text, _past(_CELLS, text, cells) + 1)


def start_of_rle(text: bytes) -> int | None:
    """Where the first pattern begins, if it is RLE."""
    if kind := format_at_start(text):
        return 0 if kind == "rle" else None
    return _start_of_first(text)


def _start_of_first(text: bytes, start: int = 0) -> int | None:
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
