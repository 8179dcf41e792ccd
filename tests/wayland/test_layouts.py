"""The default shortcuts on every layout that xkb lists, without a compositor."""

from itertools import product
from pathlib import Path
from string import ascii_lowercase
from xml.etree import ElementTree

import pytest

from tests.compositors.input import KEYS
from tests.compositors.virtual_input import keymap_text
from wlgol.app.actions import DEFAULT_KEYS
from wlgol.wayland import xkb
from wlgol.wayland.keymap import ALT, CTRL, SHIFT, Keymap, Modifiers

ALT_GR = 128
MASKS = {"ctrl+": CTRL, "alt+": ALT, "shift+": SHIFT}
SHORTCUTS = {chord for chords in DEFAULT_KEYS.values() for chord in chords}
REGISTRY = ElementTree.parse("/usr/share/X11/xkb/rules/evdev.xml")
LAYOUTS = [
    name.text
    for name in REGISTRY.iterfind("layoutList/layout/configItem/name")
    if Path("/usr/share/X11/xkb/symbols", name.text).exists()  # "custom" is for the user to write
]
# A laptop's keys: the keypad would give every layout its digits and some marks.
LAPTOP_KEYS = [code for name, code in KEYS.items() if not name.startswith("kp")]


@pytest.fixture(autouse=True)
def system_layouts(monkeypatch):
    """A compositor sends a complete keymap. Ours name the system's files instead."""
    monkeypatch.setattr(xkb, "_context", xkb._lib.xkb_context_new(0))


class Keyboard:
    def __init__(self, *layouts):
        """The last layout is the active one."""
        self._keymap = Keymap(keymap_text(*layouts))
        self._layout = len(layouts) - 1

    def press(self, code, mask=0):
        return self._keymap.translate(code, Modifiers(mask, layout=self._layout))

    def shortcut(self, code, mask=0):
        event = self.press(code, mask)
        chords = (event.chord, event.fallback) if event else ()
        return next((chord for chord in chords if chord in SHORTCUTS), None)

    def can_press(self, chord):
        """Shift and AltGr may help to reach a digit or a mark, but not a letter or a named key."""
        held = sum(mask for prefix, mask in MASKS.items() if prefix in chord)
        name = chord[:-1].rpartition("+")[2] + chord[-1]
        levels = (0,) if name[0] in ascii_lowercase else (0, SHIFT, ALT_GR, ALT_GR | SHIFT)
        codes = [KEYS[name], *LAPTOP_KEYS] if name in KEYS else LAPTOP_KEYS  # the likeliest first
        presses = product(levels, codes)
        return any(self.shortcut(code, held | level) == chord for level, code in presses)

    def type(self, *keys):
        events = [self.press(KEYS[key.lower()], SHIFT * key.isupper()) for key in keys]
        return "".join(event.text for event in events if event)


@pytest.mark.parametrize("before", [(), ("us",)], ids=["alone", "after us"])
def test_every_shortcut_on_every_layout(before):
    assert len(LAYOUTS) > 90
    missing = {}
    for layout in LAYOUTS:
        keyboard = Keyboard(*before, layout)
        # Their "+" is on the 1 key, which takes a stamp. "=" does what "+" does.
        required = SHORTCUTS - {"+"} if layout in ("cz", "sk") else SHORTCUTS
        if chords := {chord for chord in required if not keyboard.can_press(chord)}:
            missing[layout] = chords
    assert missing == {}


@pytest.mark.parametrize(
    ("layouts", "key", "mask", "shortcut"),
    [
        *((layout, "q", CTRL, "ctrl+q") for layout in ("gr", "il", "bg", "us,gr")),
        *((layout, "z", CTRL | SHIFT, "ctrl+shift+z") for layout in ("ara", "th")),
        ("kh", "space", 0, "space"),
        ("us,ru", "/", 0, "/"),
        ("us,ru", "/", SHIFT, "?"),
        ("us,ru", "\\", SHIFT, "/"),  # which is where Russian types it
        ("fr", "5", CTRL, "ctrl+5"),
        ("fr", "6", SHIFT, "6"),
        ("fr(bepo)", "9", 0, "/"),
        ("us(dvorak)", "x", CTRL, "ctrl+q"),
        ("us(dvorak)", "q", CTRL, None),
    ],
)
def test_the_key_that_users_reach_for(layouts, key, mask, shortcut):
    assert Keyboard(*layouts.split(",")).shortcut(KEYS[key], mask) == shortcut


@pytest.mark.parametrize("layouts", ["cz", "sk", "be", "lt", "th", "us,cz", "fr", "fr,ru"])
def test_the_number_row_needs_no_shift(layouts):
    keyboard = Keyboard(*layouts.split(","))
    row = "".join(keyboard.shortcut(KEYS[digit]) for digit in "123456789")
    assert row == ("12345-789" if layouts == "fr" else "123456789")  # French has no other "-"


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (("2", "`", "1", "0"), "2^10"),
        (("2", "`", "space", "1", "0"), "2^10"),
        (("`", "x"), "^x"),
        (("`", "e", "e"), "êe"),
        (("`", "shift", "E"), "Ê"),
        (("`", "backspace", "e"), "e"),
    ],
)
def test_the_german_dead_circumflex(keys, text):
    assert Keyboard("de").type(*keys) == text


@pytest.mark.parametrize(("has_tables", "text"), [(True, "2^10ê"), (False, "2^10^e")])
def test_dead_keys_in_a_locale_with_no_table_of_its_own(has_tables, text, monkeypatch, tmp_path):
    monkeypatch.setattr(xkb.locale, "setlocale", lambda _category: "en_IN")
    monkeypatch.setattr(xkb, "_compose_state", xkb._compose_state.__wrapped__)
    if not has_tables:
        monkeypatch.setenv("XLOCALEDIR", str(tmp_path))
    assert Keyboard("de").type("2", "`", "1", "0", "`", "e") == text
