"""Text in the desktop's fonts: measured, shortened, wrapped and drawn, in buffer pixels.

Pillow draws a line that needs only the one font, left to right. Pango draws any other.
Throughout, `fixed` selects the fixed-width font.
"""

import os
import re
import subprocess
from functools import cache, lru_cache
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageDraw, ImageFont

if TYPE_CHECKING:
    from wlgol.view.chrome.pango import Shaper

Font = ImageFont.FreeTypeFont

# Logical sizes.
TINY, SMALL, NORMAL = 9, 12, 13

# No line of chrome is wider than this many characters, and measuring a huge comment is slow.
LONGEST_LINE = 400

_FAMILIES = {False: "sans-serif", True: "monospace"}

# Characters that need no shaping or reordering: Latin, Greek, Cyrillic, punctuation and symbols.
_SIMPLE = re.compile(
    "[\0-\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u2027\u202f-\u205f\u2070-\u2bff]*"
)


class _Face(NamedTuple):
    file: str = ""
    number: str = "0"  # of the face in its file, since a .ttc holds several
    family: str = ""
    charset: str = ""  # hexadecimal code points, as in "20-7e a0 a2-17f"


def begin_font_search() -> None:
    """Ask fontconfig for the desktop's font. Called early, it works while we do other things."""
    _font_search(False)


@cache
def _font_search(fixed: bool) -> subprocess.Popen[bytes] | None:
    # Without the language, a Hindi or Thai locale gets a font that has no Latin letters.
    pattern = f"{_FAMILIES[fixed]}:lang=en"
    command = ["fc-match", "--format=%{file}\n%{index}\n%{family[0]}\n%{charset}", pattern]
    try:
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except OSError:
        return None


@cache
def _face(fixed: bool) -> _Face:
    search = _font_search(fixed)
    answer = search.communicate()[0] if search else b""
    return _Face(*os.fsdecode(answer).rsplit("\n", 3))


@lru_cache(maxsize=16)
def font(size: int, fixed: bool = False) -> Font:
    face = _face(fixed)
    try:
        return ImageFont.truetype(
            face.file, size, int(face.number), layout_engine=ImageFont.Layout.BASIC
        )
    except OSError:
        built_in = ImageFont.load_default(size)
        assert isinstance(built_in, Font)
        return built_in


@lru_cache(maxsize=1024)
def _has_glyph(character: str, fixed: bool) -> bool:
    spans = (span.split("-") for span in _face(fixed).charset.split())
    return any(int(span[0], 16) <= ord(character) <= int(span[-1], 16) for span in spans)


def _shaper_for(text: str, size: int, fixed: bool) -> "Shaper | None":
    """None if Pillow can draw the text, or must because Pango is not installed."""
    if text.isascii() or (
        _SIMPLE.fullmatch(text) and all(_has_glyph(character, fixed) for character in text)
    ):
        return None
    try:
        from wlgol.view.chrome.pango import shaper
    except OSError:
        return None
    return shaper(f"{_face(fixed).family},{_FAMILIES[fixed]}", size)


def draw(
    image: Image.Image,
    origin: tuple[int, int],
    text: str,
    size: int,
    colour: int | tuple[int, int, int, int],
    fixed: bool = False,
) -> None:
    """`origin` is the left end of the baseline."""
    if shaper := _shaper_for(text, size, fixed):
        mask, dx, dy = shaper.mask(text)
        ImageDraw.Draw(image).bitmap((origin[0] + dx, origin[1] + dy), mask, colour)
    else:
        ImageDraw.Draw(image).text(origin, text, colour, font(size, fixed), anchor="ls")


@lru_cache(maxsize=1024)
def measure(text: str, size: int, fixed: bool = False) -> int:
    shaper = _shaper_for(text, size, fixed)
    return shaper.width(text) if shaper else ceil(font(size, fixed).getlength(text))


def caret_offset(text: str, index: int, size: int) -> int:
    """How far from the text's left edge the caret before `text[index]` stands."""
    shaper = _shaper_for(text, size, False)
    return shaper.caret_offset(text, index) if shaper else measure(text[:index], size)


@lru_cache(maxsize=256)
def shortened(text: str, size: int, width: int, keep_end: bool = False, fixed: bool = False) -> str:
    """The text, or as much of it as fits beside an ellipsis."""
    if len(text) <= LONGEST_LINE and measure(text, size, fixed) <= width:
        return text

    def cut(length: int) -> str:
        return "…" + text[len(text) - length :] if keep_end else text[:length].rstrip() + "…"

    fits, too_long = 0, min(len(text), LONGEST_LINE)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if measure(cut(middle), size, fixed) <= width:
            fits = middle
        else:
            too_long = middle
    return cut(fits)


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, width: int, fixed: bool = False) -> tuple[str, ...]:
    """Lines broken at spaces, and inside any word that is longer than a line."""
    lines: list[str] = []
    while len(text) > 1 and (line := shortened(text, size, width, fixed=fixed)) != text:
        end = max(len(line) - 1, 1)
        space = text.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(text[:end])
        text = text[end:].lstrip()
    return (*lines, text)
