"""Tells a pattern's format from its content, and finds it in the post that it was pasted with."""

import re

from wlgol.errors import PatternError
from wlgol.formats import rle
from wlgol.formats.source import SPACE, Source

_SIGNATURES = {
    "[m2]": "macrocell",
    "#life 1.06": "life106",
    "#life 1.0": "life105",
    "#mcell": "mcell",
}
_SAMPLE = 4096
_LONGEST_POST = 1 << 20  # how far in to look for a pattern, so that other files are refused quickly

# Cells with no header must look more like RLE than a word such as "soup" or "BOX" does.
_BARE_RLE = (
    r"(?=[^!]*o)[0-9bo$\s]+(?:!|$)"
    r"|(?=[^!]*\$)(?=[^!]*[oA-X])[0-9bo.$A-Xp-y]+(?:!|$)"
    r"|[0-9.A-X]*[0-9.][0-9.A-X]*+(?<=[A-X])!"
)
_COMMENT_LINES = re.compile(rb"(?:[ \t\n]++|%b|#[^\n]*+)*+" % SPACE)
_LIFE_TAG = rb"(?m)^%b*+#(?:(?i:life) 1\.0|P[ \t]*+[-+0-9]|R[ \t]|[APR][ \t]*+$)" % SPACE
_TYPED_ROWS = rb"(?:(?:[.O*oxX\n]|%b)++|[!#][^\n]*+)*+" % SPACE
_FOLDED_HEADER = (
    rb"[^#]*+#[^\n]*? (x ?= ?[0-9]++, ?y ?= ?[0-9]++)(?=,? *+rule|\s*+$| ++[0-9bo.A-X]*+[$!])"
)
_JOINED_CELLS = r"[*$]| #L |\s-?[0-9]++\s++-?[0-9]++$"
_QUOTE_MARKS = rb"(?m)^[ \t]*+>[> ]*+"
_BLOCK_START = rb"(?im)^[ \t]*+(?:```|~~~)[\w-]*+[ \t]*+$|```|\[code\]|^[ \t]*+code: select all"
_BLOCK_END = rb"(?im)```|^[ \t]*+~~~|\[/code\]"
_PROSE_LINE = rb"(?m)^%b*+[^#\n].*" % SPACE
_RLE_HEADER = rb"(?im)^%b*+x%b*+=%b*+[0-9]++%b*+," % (SPACE, SPACE, SPACE, SPACE)


def detect(source: Source) -> str:
    """The name of the format. The source is left at the start of the pattern."""
    found = _format_here(source)
    if found in (None, "rle") and _unfold(source):
        return "rle"
    if found:
        return found
    _refuse_other_files(source)
    if len(source.data) <= _LONGEST_POST:
        source.data = re.sub(_QUOTE_MARKS, b"", source.data)
    if found := _format_here(source) or _in_code_block(source) or _after_prose(source):
        return found
    source.position, source.error_at = 0, None
    if next(source.lines(), None) is None:
        raise PatternError("is empty")
    source.position = 0
    if _first_line_of_cells(source) is None:
        source.error_at = None
        raise PatternError("holds comments but no pattern")
    raise PatternError("is not a pattern: expected RLE, plaintext, macrocell or another format")


def is_apgcode(text: str) -> bool:
    return re.match(r"x[spq][0-9]+_|yl[0-9]+_[0-9]|ov_[spq][0-9]", text) is not None


def _format_here(source: Source) -> str | None:
    start = source.position
    first = next(source.lines(), "")
    source.position = start
    for signature, name in _SIGNATURES.items():
        if " ".join(first[:20].lower().split()).startswith(signature):
            if re.search(_JOINED_CELLS, first) and b"\n" not in source.data[start:].strip():
                raise PatternError("has lost its line breaks; only RLE can be read without them")
            return name
    if is_apgcode(first):
        return "apgcode"
    if first.startswith("!") or (first.endswith("@!") and first[0] != "#"):
        return "plaintext"

    comments = source.data[start : min(source.past(_COMMENT_LINES), start + _LONGEST_POST)]
    line = _first_line_of_cells(source) or ""
    following = source.data[source.position : source.position + _SAMPLE]
    source.position = start
    if rle.HEADER_START.match(line):
        return "rle"
    is_picture = _starts_picture(line, following)
    # Plaintext would take the positions and the rule of a Life 1.0x file for comments.
    if re.search(_LIFE_TAG, comments):
        if is_picture:
            return "life105"
        if re.match(r"[-+]?[0-9]+\s+[-+]?[0-9]+$", line):
            return "life106"
    if is_picture:
        return "plaintext"
    return "rle" if re.match(_BARE_RLE, line) else None


def _starts_picture(line: str, following: bytes) -> bool:
    if re.fullmatch(r"[.O*]+", line):
        return True
    if re.fullmatch(r"[.o]+", line):  # or the first line of RLE
        return not re.search(rb"(?m)^[^#\n]*?[$!b0-9]", following)
    # Words can be made of x, o and spaces too, so these need a dot or a second row.
    return bool(
        re.fullmatch(r"[.O*oxX\s]+", line)
        and ("." in line or following.strip())
        and re.fullmatch(_TYPED_ROWS, following.rpartition(b"\n")[0] or following)
    )


def _unfold(source: Source) -> bool:
    """Wikis join `#N name #C text x = 3, y = 3 ...` into one line, which would be a comment."""
    end = source.past(_COMMENT_LINES)
    if end > _LONGEST_POST or source.data[end : end + 1] in (b"x", b"X"):
        return False
    last_line = source.data.rfind(b"\n", 0, len(source.data[:end].rstrip())) + 1
    line = re.sub(SPACE, b" ", source.data[last_line:end])
    folded = re.match(_FOLDED_HEADER, line)
    # A whole pattern in a comment, with cells below it, is only a comment.
    if folded is None or (end < len(source.data) and b"!" in line[folded.end() :]):
        return False
    comments = re.sub(rb" (?=#(?:[NOCcDrPR]|CXRLE) )", b"\n", line[: folded.start(1)])
    unfolded = comments + b"\n" + line[folded.start(1) :]
    source.data = source.data[:last_line] + unfolded + source.data[end:]
    return True


def _first_line_of_cells(source: Source) -> str | None:
    """The start of the next line that is not a comment."""
    source.position = source.past(_COMMENT_LINES)
    line = next(source.lines(), None)
    return line and line[:_SAMPLE]


def _refuse_other_files(source: Source) -> None:
    source.error_at = None
    head = source.data[:_SAMPLE]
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


def _in_code_block(source: Source) -> str | None:
    """Narrow the source to the first block of code, if that holds a pattern."""
    whole = source.data
    opening = re.search(_BLOCK_START, whole[:_LONGEST_POST])
    if opening is None:
        return None
    closing = re.compile(_BLOCK_END).search(whole, opening.end())
    end, after = closing.span() if closing else (len(whole), len(whole))
    lines_before = b"\n" * whole.count(b"\n", 0, opening.end())  # so that line numbers hold
    source.data = lines_before + whole[opening.end() : end]
    found = _format_here(source)
    if found is None:
        source.data = whole
    elif whole[: opening.start()].strip() or whole[after:].strip():
        source.warn("ignored the text around the first block of code", lossy=True)
    return found


def _after_prose(source: Source) -> str | None:
    """Blank out all but the `#` lines before the first RLE header."""
    header = re.search(_RLE_HEADER, source.data[:_LONGEST_POST])
    if header is None:
        return None
    before, after = source.data[: header.start()], source.data[header.start() :]
    source.data, source.position = re.sub(_PROSE_LINE, b"", before) + after, 0
    source.warn("ignored the text before the pattern", lossy=True)
    return "rle"
