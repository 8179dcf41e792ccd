"""Turns a key and its modifiers into a chord that means the same on every layout.

A layout may lack a character that a shortcut needs, or have it only under Shift, so each press is
read in two ways: as what the key types, and as what a Latin or US keyboard has in its place.
"""

from functools import cached_property
from string import ascii_lowercase
from typing import TYPE_CHECKING, NamedTuple

from wlgol.events import KeyPressed

if TYPE_CHECKING:
    from wlgol.wayland.xkb import Xkb

# XKB's eight real modifiers have the same bits in every keymap.
SHIFT, CAPS_LOCK, CTRL, ALT, SUPER = 1, 2, 4, 8, 64

_NAMED_KEYS = {
    "Return": "enter",
    "Enter": "enter",
    "space": "space",
    "BackSpace": "backspace",
    "Tab": "tab",
    "ISO_Left_Tab": "tab",
    "Prior": "pageup",
    "Next": "pagedown",
    "XF86Paste": "paste",
    **{name: name.lower() for name in ("Escape", "Insert", "Delete", "Home", "End")},
    **{name: name.lower() for name in ("Left", "Right", "Up", "Down")},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
}

# What a US keyboard has on each key, plain and shifted, by rows from their first Linux key code.
_US_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "qwertyuiop{}"),
    30: ("asdfghjkl;'`", 'asdfghjkl:"~'),
    43: ("\\zxcvbnm,./", "|zxcvbnm<>?"),
}
_US_KEYS = {
    key: pair
    for first, rows in _US_ROWS.items()
    for key, pair in enumerate(zip(*rows, strict=True), first)
}
_SPACE_BAR = 57
_MIN_LATIN_LETTERS = 13  # a layout with half of a to z on its unshifted keys counts as Latin


class Modifiers(NamedTuple):
    """As in wl_keyboard.modifiers."""

    depressed: int = 0
    latched: int = 0
    locked: int = 0
    layout: int = 0

    @property
    def active(self) -> int:
        return self.depressed | self.latched | self.locked

    def without(self, mask: int) -> "Modifiers":
        return Modifiers(self.active & ~mask, layout=self.layout)


class Keymap:
    """Keys are Linux key codes, as in wl_keyboard.key."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    @cached_property
    def _xkb(self) -> "Xkb":
        """Compiled at the first key press, since that takes as long as the first frame."""
        from wlgol.wayland.xkb import Xkb

        return Xkb(self._text)

    @cached_property
    def _latin_layouts(self) -> dict[int, set[str]]:
        """The user's Latin layouts, each with the letters from a to z that it has unshifted."""
        found = {}
        for layout in range(self._xkb.layout_count):
            typed = {self._character(key, Modifiers(layout=layout)) for key in _US_KEYS}
            if len(letters := typed.intersection(ascii_lowercase)) >= _MIN_LATIN_LETTERS:
                found[layout] = letters
        return found

    def repeats(self, key: int) -> bool:
        return self._xkb.repeats(key)

    def translate(self, key: int, modifiers: Modifiers) -> KeyPressed | None:
        """None for a key that is no use to us: a modifier, a media key, a desktop's shortcut."""
        active = modifiers.active
        if active & SUPER:
            return None
        text = "" if active & (CTRL | ALT) else self._xkb.type(self._xkb.symbol(key, *modifiers))
        names = self._key_names(key, modifiers.without(CAPS_LOCK | CTRL | ALT))
        chords = [_chord(name, active) for name in dict.fromkeys(names) if name]
        if not chords and not text:
            return None
        chord, fallback, *_ = *chords, "", ""
        return KeyPressed(chord, text, fallback=fallback)

    def _key_names(self, key: int, modifiers: Modifiers) -> tuple[str, ...]:
        """The readings of a press, best first. Some may be empty or the same."""
        symbol = self._xkb.symbol(key, *modifiers)
        symbol_name = self._xkb.name(symbol).removeprefix("KP_")
        if symbol_name in _NAMED_KEYS:
            return (_NAMED_KEYS[symbol_name],)
        if key == _SPACE_BAR:  # Khmer types a zero-width space there, and others do with Shift
            return ("space",)
        is_latin = modifiers.layout in self._latin_layouts
        if self._xkb.is_modifier(symbol) or (is_latin and symbol_name.startswith("dead_")):
            return ()
        character = self._character(key, modifiers)
        typed = character if character.isascii() else ""
        latin = self._latin_character(key, modifiers)
        if not is_latin:
            # Greek types ";" on the Q key, and Thai "/" on the 2 key: letters and digits win.
            return (latin, typed) if latin.isalnum() else (typed, latin)
        if typed == "+" and latin.isdigit():  # Czech can spare it, as "=" has the same shortcut
            return (latin,)
        return (typed,) if typed.isalnum() else (typed, latin)

    def _latin_character(self, key: int, modifiers: Modifiers) -> str:
        """What the key is in the user's Latin layout or, failing that, on a US keyboard."""
        us_character = _US_KEYS.get(key, ("", ""))[modifiers.active & SHIFT]
        layouts = self._latin_layouts
        if not layouts:
            return us_character
        layout = modifiers.layout if modifiers.layout in layouts else min(layouts)
        if layout != modifiers.layout:
            character = self._character(key, modifiers._replace(layout=layout))
            if character and character.isascii() and not us_character.isdigit():
                return character
        # A letter that the layout has elsewhere is not borrowed, or Dvorak's Ctrl+' would quit.
        return "" if us_character in layouts[layout] else us_character

    def _character(self, key: int, modifiers: Modifiers) -> str:
        return self._xkb.character(self._xkb.symbol(key, *modifiers)).lower()


def _chord(name: str, active: int) -> str:
    shifted = active & SHIFT and (len(name) > 1 or name.isalpha())
    held = (("ctrl+", active & CTRL), ("alt+", active & ALT), ("shift+", shifted))
    return "".join(prefix for prefix, down in held if down) + name
