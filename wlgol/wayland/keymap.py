"""Turns a key and its modifiers into a chord that means the same on every layout."""

from functools import cached_property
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
    **{name: name.lower() for name in ("Escape", "Delete", "Home", "End")},
    **{name: name.lower() for name in ("Left", "Right", "Up", "Down")},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
}

# What a US keyboard has on each key, plain and shifted, by rows from their first Linux key code.
_US_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
_US_KEYS = {
    key: pair
    for first, rows in _US_ROWS.items()
    for key, pair in enumerate(zip(*rows, strict=True), first)
}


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

    def repeats(self, key: int) -> bool:
        return self._xkb.repeats(key)

    def translate(self, key: int, modifiers: Modifiers) -> KeyPressed | None:
        """None for a key that is no use to us: a modifier, a media key, a desktop's shortcut."""
        active = modifiers.active
        if active & SUPER:
            return None
        text = "" if active & (CTRL | ALT) else self._xkb.type(self._xkb.symbol(key, *modifiers))
        plain = modifiers.without(CAPS_LOCK | CTRL | ALT)
        name = self._xkb.name(self._xkb.symbol(key, *plain)).removeprefix("KP_")
        base = _NAMED_KEYS.get(name) or self._ascii_character(key, plain).lower()
        if not base:
            return KeyPressed("", text) if text else None
        shifted = active & SHIFT and (len(base) > 1 or base.isalpha())
        held = (("ctrl+", active & CTRL), ("alt+", active & ALT), ("shift+", shifted))
        return KeyPressed("".join(prefix for prefix, down in held if down) + base, text)

    def _ascii_character(self, key: int, modifiers: Modifiers) -> str:
        """What the key types in this layout, else in another of the user's, else in the US."""
        for layout in (modifiers.layout, *range(self._xkb.layout_count)):
            symbol = self._xkb.symbol(key, *modifiers._replace(layout=layout))
            character = self._xkb.character(symbol)
            if not character and layout == modifiers.layout:
                return ""  # a dead key, or one that was made a modifier
            if character and character.isascii():
                return character
        return _US_KEYS.get(key, ("", ""))[modifiers.active & SHIFT]
