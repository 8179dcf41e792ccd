"""The colours of the window, as 0xRRGGBB."""

from typing import NamedTuple


class Theme(NamedTuple):
    background: int
    grid: int
    grid_major: int  # every tenth line
    cell: int
    sparse: int  # zoomed out: a pixel with one cell in it
    dense: int  # zoomed out: a pixel with many
    dying_first: int  # Generations: state 2, fading to the last state
    dying_last: int
    preview: int
    overlap: int  # the preview, where it covers a cell
    selection: int  # tints the cells under it
    trail: int
    ghost: int  # cells to come
    outside: int  # beyond the edge of a bounded grid
    bar: int
    border: int
    raised: int  # tooltips, and buttons that are hovered or switched on
    text: int
    muted: int
    faint: int  # what cannot be used now
    accent: int
    on_accent: int
    held: int  # the stamp in hand
    error: int


DARK = Theme(
    background=0x11151C,
    grid=0x1C222B,
    grid_major=0x29313D,
    cell=0x7EE2B8,
    sparse=0x3B7C9E,
    dense=0xD4FFE6,
    dying_first=0x4C9BE8,
    dying_last=0x4A3A78,
    preview=0xB08A50,
    overlap=0xFFE7B8,
    selection=0x6CA8FF,
    trail=0x1F3440,
    ghost=0x7A5FB8,
    outside=0x272C36,
    bar=0x191E27,
    border=0x29313D,
    raised=0x2B3445,
    text=0xDFE5EE,
    muted=0x98A3B5,
    faint=0x5C6678,
    accent=0x7EE2B8,
    on_accent=0x11151C,
    held=0xF2B866,
    error=0xFF9C94,
)

LIGHT = Theme(
    background=0xFBFCFD,
    grid=0xEBEEF2,
    grid_major=0xD5DAE2,
    cell=0x0B6E4F,
    sparse=0x4C8FB0,
    dense=0x04281C,
    dying_first=0x3F84D6,
    dying_last=0xCFC4EE,
    preview=0xD18A1E,
    overlap=0x8A2F0A,
    selection=0x2B6FDB,
    trail=0xD9EAE6,
    ghost=0xD48ADC,
    outside=0xCDD3DC,
    bar=0xF0F2F6,
    border=0xD0D6DF,
    raised=0xDCE2EB,
    text=0x1B222D,
    muted=0x525D6E,
    faint=0x99A3B1,
    accent=0x0B6E4F,
    on_accent=0xFFFFFF,
    held=0x8F5500,
    error=0xB3261E,
)

THEMES = {"dark": DARK, "light": LIGHT}
