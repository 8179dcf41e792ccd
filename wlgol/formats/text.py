"""Decoding text, which is the first stage of reading, and putting names and counts in messages."""

import re

from wlgol import watch

# Controls (escape codes and line breaks among them), the other line separators, the marks that
# reorder a line, and the surrogates that stand for undecodable bytes.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"

# Web pages and editors add spaces that do not break, spaces of no width and byte order marks.
_WIDE_SPACES = "".join(map(chr, (0xA0, *range(0x2000, 0x200B), 0x202F)))
_HIDDEN_SPACES = "\u200b\ufeff"
_PLAIN_SPACES = str.maketrans(_WIDE_SPACES, " " * len(_WIDE_SPACES), _HIDDEN_SPACES)
_BLOCK = 1 << 16  # bytes; only the blocks that are not ASCII are decoded


def printable(text: str) -> str:
    """The text made safe for a terminal, or for one line of a file."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: " " if found[0].isspace() else "\ufffd", text)


def decoded(data: bytes) -> bytes:
    """The text with LF for each line break, and with plain spaces everywhere but within comments.

    It stays as bytes, so that the compiled readers can run over it in place. Bytes that are not
    UTF-8 stay too, until they reach a comment and `printable` replaces them.
    """
    data = data.rstrip(b"\x1a")  # DOS ends a file with this
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.isascii():
        return data
    blocks: list[bytes | memoryview] = []
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        if data[start:end].isascii():
            blocks.append(memoryview(data)[start:end])
        else:
            lines = data[start:end].decode("utf-8", "surrogateescape").split("\n")
            blocks.append("\n".join(map(_cleaned, lines)).encode("utf-8", "surrogateescape"))
        watch.checkpoint()
        start = end
    return b"".join(blocks)


def with_plain_spaces(text: str) -> str:
    return text.translate(_PLAIN_SPACES)


def _cleaned(line: str) -> str:
    line = line.replace("\udca0", "\xa0")  # the space that does not break, in Latin-1
    plain = with_plain_spaces(line)
    if re.match(r"\s*(?:!|#[NOCcD]? )", plain):
        return line.strip(" \t" + _WIDE_SPACES + _HIDDEN_SPACES)
    return plain


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
