"""The desktop's font, and text measured, shortened and wrapped in it, in buffer pixels."""

import subprocess
from functools import cache, lru_cache
from math import ceil

from PIL import ImageFont

Font = ImageFont.FreeTypeFont

# Logical sizes.
TINY, SMALL, NORMAL = 9, 12, 13

# No line of chrome is wider than this many characters, and measuring a huge comment is slow.
LONGEST_LINE = 400


@cache
def begin_font_search() -> subprocess.Popen[str] | None:
    """Ask fontconfig for the desktop's font. Called early, it works while we do other things."""
    command = ["fc-match", "--format=%{file}", "sans-serif"]
    try:
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    except OSError:
        return None


@cache
def _font_file() -> str:
    search = begin_font_search()
    return search.communicate()[0] if search else ""


@lru_cache(maxsize=16)
def font(size: int) -> Font:
    try:
        return ImageFont.truetype(_font_file(), size, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        built_in = ImageFont.load_default(size)
        assert isinstance(built_in, Font)
        return built_in


@lru_cache(maxsize=1024)
def measure(text: str, size: int) -> int:
    return ceil(font(size).getlength(text))


@lru_cache(maxsize=256)
def shortened(text: str, size: int, width: int, keep_end: bool = False) -> str:
    """The text, or as much of it as fits beside an ellipsis."""
    if len(text) <= LONGEST_LINE and measure(text, size) <= width:
        return text

    def cut(length: int) -> str:
        return "…" + text[len(text) - length :] if keep_end else text[:length].rstrip() + "…"

    fits, too_long = 0, min(len(text), LONGEST_LINE)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if font(size).getlength(cut(middle)) <= width:
            fits = middle
        else:
            too_long = middle
    return cut(fits)


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, width: int) -> tuple[str, ...]:
    """Lines broken at spaces, and inside any word that is longer than a line."""
    lines: list[str] = []
    while len(text) > 1 and (line := shortened(text, size, width)) != text:
        end = max(len(line) - 1, 1)
        space = text.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(text[:end])
        text = text[end:].lstrip()
    return (*lines, text)
