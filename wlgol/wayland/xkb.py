"""The few calls that we need from libxkbcommon, which every Wayland desktop has."""

import ctypes
import locale
import unicodedata
import weakref
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p
from functools import cache
from typing import Any

from wlgol.errors import DisplayError

_KEY_OFFSET = 8  # XKB numbers keys as X11 did
_NO_DEFAULT_INCLUDES = 1  # the compositor's keymap is complete
_TEXT_FORMAT = 1
_COMPOSING = 1
_LOCALE_WITH_TABLE = "C.UTF-8"  # en_IN and some 150 other locales have no compose table
_ASCII_ACCENTS = {"dead_circumflex": "^", "dead_grave": "`", "dead_tilde": "~"}
_SPACE = 0x20
# Shift to Hyper, the ISO level and group keys, Mode_switch and Num_Lock.
_MODIFIERS = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF7E, 0xFF7F}

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "context_new": (c_void_p, c_int),
    "context_set_log_level": (None, c_void_p, c_int),
    "keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "keymap_num_layouts": (c_uint32, c_void_p),
    "keymap_key_repeats": (c_int, c_void_p, c_uint32),
    "keymap_unref": (None, c_void_p),
    "state_new": (c_void_p, c_void_p),
    "state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
    "state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
    "state_unref": (None, c_void_p),
    "keysym_get_name": (c_int, c_uint32, c_char_p, c_size_t),
    "keysym_to_utf32": (c_uint32, c_uint32),
    "compose_table_new_from_locale": (c_void_p, c_void_p, c_char_p, c_int),
    "compose_state_new": (c_void_p, c_void_p, c_int),
    "compose_state_reset": (None, c_void_p),
    "compose_state_feed": (c_int, c_void_p, c_uint32),
    "compose_state_get_status": (c_int, c_void_p),
    "compose_state_get_utf8": (c_int, c_void_p, c_char_p, c_size_t),
}

try:
    _lib = ctypes.CDLL("libxkbcommon.so.0")
except OSError:
    raise DisplayError("the keyboard needs libxkbcommon.so.0, which is not installed") from None
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(_lib, f"xkb_{_name}")
    _function.restype, _function.argtypes = _result, _arguments

_context = _lib.xkb_context_new(_NO_DEFAULT_INCLUDES)
_lib.xkb_context_set_log_level(_context, 0)


@cache
def _compose_state() -> int | None:
    """Tracks sequences such as ^ then e. None where the system has no table of them."""
    for name in (locale.setlocale(locale.LC_CTYPE), _LOCALE_WITH_TABLE):
        if table := _lib.xkb_compose_table_new_from_locale(_context, name.encode(), 0):
            return int(_lib.xkb_compose_state_new(table, 0))
    return None


def _string_from(function: Any, subject: int) -> str:
    result = ctypes.create_string_buffer(64)
    function(subject, result, len(result))
    return result.value.decode(errors="replace")


def _compose(state: int, *symbols: int) -> tuple[int, str]:
    """The status of a compose sequence, and its text if it is complete."""
    _lib.xkb_compose_state_reset(state)
    for symbol in symbols:
        _lib.xkb_compose_state_feed(state, symbol)
    text = _string_from(_lib.xkb_compose_state_get_utf8, state)
    return _lib.xkb_compose_state_get_status(state), text


class Xkb:
    """A compiled keymap. Keys are Linux key codes, and symbols are XKB keysyms."""

    def __init__(self, text: bytes) -> None:
        self._keymap = _lib.xkb_keymap_new_from_string(_context, text, _TEXT_FORMAT, 0)
        if not self._keymap:
            raise DisplayError("libxkbcommon cannot read the compositor's keymap")
        self._state = _lib.xkb_state_new(self._keymap)
        self._sequence: list[int] = []  # the symbols of an unfinished compose sequence
        self.layout_count: int = _lib.xkb_keymap_num_layouts(self._keymap)
        weakref.finalize(self, _lib.xkb_keymap_unref, self._keymap)
        weakref.finalize(self, _lib.xkb_state_unref, self._state)

    def repeats(self, key: int) -> bool:
        return bool(_lib.xkb_keymap_key_repeats(self._keymap, key + _KEY_OFFSET))

    def symbol(self, key: int, depressed: int, latched: int, locked: int, layout: int) -> int:
        _lib.xkb_state_update_mask(self._state, depressed, latched, locked, 0, 0, layout)
        return int(_lib.xkb_state_key_get_one_sym(self._state, key + _KEY_OFFSET))

    @staticmethod
    def name(symbol: int) -> str:
        return _string_from(_lib.xkb_keysym_get_name, symbol)

    @staticmethod
    def is_modifier(symbol: int) -> bool:
        return symbol in _MODIFIERS

    @staticmethod
    def character(symbol: int) -> str:
        """The character that a symbol stands for, or "" if none or a control character."""
        character = chr(_lib.xkb_keysym_to_utf32(symbol))
        return "" if unicodedata.category(character) in ("Cc", "Cs") else character

    def type(self, symbol: int) -> str:
        """The text that a press adds, given the dead keys pressed before it."""
        name, character = self.name(symbol), self.character(symbol)
        if not self._sequence and not name.startswith(("dead_", "Multi_key")):
            return character  # without loading the table of sequences, which is slow
        if (state := _compose_state()) is None:
            return _ASCII_ACCENTS.get(name, "")
        if self.is_modifier(symbol):
            return ""
        before, self._sequence = self._sequence, []
        status, text = _compose(state, *before, symbol)
        if status == _COMPOSING:
            self._sequence = [*before, symbol]
            return ""
        # An accent that does not go on a letter is typed before the character, as in "2^10".
        accents_only = all(self.name(each).startswith("dead_") for each in before)
        if accents_only and character.strip() and not (text and character.isalpha()):
            return _compose(state, *before, _SPACE)[1] + character
        return text
