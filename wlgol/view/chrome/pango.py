"""Lines of text in any script, through Pango: fallback fonts, shaping and right-to-left order.

Pango is slow to start, so `text.py` imports this only when a line needs it. Without the library,
the import raises OSError.
"""

import ctypes
from ctypes import byref, c_char_p, c_double, c_int, c_void_p
from functools import cache
from threading import current_thread
from typing import Any

from PIL import Image

_UNITS_PER_PIXEL = 1024
_FORMAT_A8 = 2
_Rectangle = c_int * 4  # x, y, width, height

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "pango_cairo_font_map_get_default": (c_void_p,),
    "pango_font_map_create_context": (c_void_p, c_void_p),
    "pango_font_description_new": (c_void_p,),
    "pango_font_description_set_family": (None, c_void_p, c_char_p),
    "pango_font_description_set_absolute_size": (None, c_void_p, c_double),
    "pango_layout_new": (c_void_p, c_void_p),
    "pango_layout_set_single_paragraph_mode": (None, c_void_p, c_int),
    "pango_layout_set_font_description": (None, c_void_p, c_void_p),
    "pango_layout_set_text": (None, c_void_p, c_char_p, c_int),
    "pango_layout_get_pixel_extents": (None, c_void_p, c_void_p, c_void_p),
    "pango_layout_get_baseline": (c_int, c_void_p),
    "pango_layout_get_cursor_pos": (None, c_void_p, c_int, c_void_p, c_void_p),
    "pango_cairo_show_layout": (None, c_void_p, c_void_p),
    "cairo_image_surface_create_for_data": (c_void_p, c_void_p, c_int, c_int, c_int, c_int),
    "cairo_surface_destroy": (None, c_void_p),
    "cairo_create": (c_void_p, c_void_p),
    "cairo_move_to": (None, c_void_p, c_double, c_double),
    "cairo_destroy": (None, c_void_p),
}

_lib = ctypes.CDLL("libpangocairo-1.0.so.0")  # whose handle also finds Pango's and cairo's symbols
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(_lib, _name)
    _function.restype, _function.argtypes = _result, _arguments


class Shaper:
    """Measures and draws single lines at one size, in buffer pixels. It is never freed."""

    def __init__(self, families: str, size: int) -> None:
        description = _lib.pango_font_description_new()
        _lib.pango_font_description_set_family(description, _utf8(families))
        _lib.pango_font_description_set_absolute_size(description, size * _UNITS_PER_PIXEL)
        context = _lib.pango_font_map_create_context(_lib.pango_cairo_font_map_get_default())
        self._layout = _lib.pango_layout_new(context)
        _lib.pango_layout_set_font_description(self._layout, description)
        _lib.pango_layout_set_single_paragraph_mode(self._layout, True)

    def width(self, text: str) -> int:
        self._set_text(text)
        logical = _Rectangle()
        _lib.pango_layout_get_pixel_extents(self._layout, None, byref(logical))
        return int(logical[2])

    def caret_offset(self, text: str, index: int) -> int:
        self._set_text(text)
        caret = _Rectangle()
        _lib.pango_layout_get_cursor_pos(self._layout, len(_utf8(text[:index])), byref(caret), None)
        return int(caret[0]) // _UNITS_PER_PIXEL

    def mask(self, text: str) -> tuple[Image.Image, int, int]:
        """The text's coverage, and its top-left corner relative to the start of the baseline."""
        self._set_text(text)
        ink = _Rectangle()
        _lib.pango_layout_get_pixel_extents(self._layout, byref(ink), None)
        left, top, width, height = ink
        stride = (width + 3) // 4 * 4
        pixels = ctypes.create_string_buffer(stride * height)
        surface = _lib.cairo_image_surface_create_for_data(
            pixels, _FORMAT_A8, width, height, stride
        )
        cairo = _lib.cairo_create(surface)
        _lib.cairo_move_to(cairo, -left, -top)
        _lib.pango_cairo_show_layout(cairo, self._layout)
        _lib.cairo_destroy(cairo)
        _lib.cairo_surface_destroy(surface)
        baseline = round(_lib.pango_layout_get_baseline(self._layout) / _UNITS_PER_PIXEL)
        return Image.frombytes("L", (stride, height), pixels.raw), left, top - baseline

    def _set_text(self, text: str) -> None:
        _lib.pango_layout_set_text(self._layout, _utf8(text), -1)


def shaper(families: str, size: int) -> Shaper:
    """Pango's objects are not for sharing, and an export draws labels on a thread of its own."""
    return _shaper(families, size, current_thread())


@cache
def _shaper(families: str, size: int, thread: object) -> Shaper:
    return Shaper(families, size)


def _utf8(text: str) -> bytes:
    """A file's name may hold lone surrogates, and a comment NUL. Pango accepts neither."""
    return text.replace("\0", "?").encode(errors="replace")
