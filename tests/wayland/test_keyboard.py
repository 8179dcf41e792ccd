import signal
import time

import pytest

from tests.compositors import Sway
from tests.wayland.driver import Probe
from wlgol.events import KeyPressed

# The keys pressed, named as on a US keyboard, with the chord and the text that they must give.
LAYOUTS = {
    ("us",): {
        "g": ("g", "g"),
        "shift+g": ("shift+g", "G"),
        "ctrl+shift+z": ("ctrl+shift+z", ""),
        "ctrl+alt+5": ("ctrl+alt+5", ""),
        "shift+/": ("?", "?"),
        "shift+=": ("+", "+"),
        "space": ("space", " "),
        "ctrl+space": ("ctrl+space", ""),
        "shift+tab": ("shift+tab", ""),
        "enter": ("enter", ""),
        "backspace": ("backspace", ""),
        "pagedown": ("pagedown", ""),
        "f11": ("f11", ""),
        "shift+insert": ("shift+insert", ""),
        "paste": ("paste", ""),
        "kpenter": ("enter", ""),
        "kp-": ("-", "-"),
        "kp4": ("left", ""),
    },
    ("fr",): {
        "q": ("a", "a"),
        "ctrl+w": ("ctrl+z", ""),
        ";": ("m", "m"),
        "shift+1": ("1", "1"),
        "ctrl+shift+5": ("ctrl+5", ""),
        "6": ("-", "-"),
        "shift+m": ("?", "?"),
        "shift+.": ("/", "/"),
        "altgr+5": ("[", "["),
    },
    ("ru",): {
        "g": ("g", "п"),
        "ctrl+c": ("ctrl+c", ""),
        "ctrl+shift+z": ("ctrl+shift+z", ""),
        "]": ("]", "ъ"),
        "shift+7": ("?", "?"),
        "1": ("1", "1"),
    },
    ("fr", "ru"): {"q": ("a", "й"), "ctrl+w": ("ctrl+z", ""), "1": ("1", "1")},
}


def typed(sway, probe, *chords):
    sway.input.press(*chords)
    return [(event.chord, event.text) for event in probe.take(KeyPressed)]


@pytest.mark.parametrize("layouts", LAYOUTS, ids="+".join)
def test_chords_and_text(sway, probe, layouts):
    keys = LAYOUTS[layouts]
    sway.input.set_layout(*layouts, active=len(layouts) - 1)
    assert typed(sway, probe, *keys) == list(keys.values())
    with_caps_lock = typed(sway, probe, "capslock", *keys)
    assert [chord for chord, _ in with_caps_lock] == [chord for chord, _ in keys.values()]


def test_caps_lock_changes_only_the_text(sway, probe):
    assert typed(sway, probe, "capslock", "r") == [("r", "R")]


def test_num_lock(sway, probe):
    assert typed(sway, probe, "numlock", "kp4", "ctrl+kp5") == [("4", "4"), ("ctrl+5", "")]


def test_a_dead_key_accents_the_next(sway, probe):
    sway.input.set_layout("fr")
    assert [text for _, text in typed(sway, probe, "[", "e", "e")] == ["ê", "e"]


def test_modifiers_alone_and_the_desktops_shortcuts_give_nothing(sway, probe):
    assert typed(sway, probe, "ctrl", "shift", "alt", "super+r") == []


def test_on_mutter(mutter):
    assert typed(mutter, Probe(mutter), "ctrl+z", "?") == [("ctrl+z", ""), ("?", "?")]


class TestRepeat:
    @pytest.fixture
    def sway(self):
        with Sway(config="input * repeat_delay 150\ninput * repeat_rate 50\n") as sway:
            yield sway

    def hold_until_it_repeats(self, sway, probe, key):
        sway.input.key(key, True)
        assert not probe.next(KeyPressed).repeat
        assert probe.next(KeyPressed).repeat

    def assert_stopped(self, probe):
        probe.take()  # which waits for it to fall idle
        time.sleep(0.2)
        assert probe.take(KeyPressed) == []

    def test_until_release(self, sway, probe):
        self.hold_until_it_repeats(sway, probe, "backspace")
        sway.input.key("backspace", False)
        self.assert_stopped(probe)

    def test_until_the_focus_goes(self, sway, probe):
        self.hold_until_it_repeats(sway, probe, "a")
        sway.hide_windows()
        self.assert_stopped(probe)

    def test_until_a_modifier_is_let_go(self, sway, probe):
        with sway.input.holding("ctrl"):
            self.hold_until_it_repeats(sway, probe, "x")
        assert {event.chord for event in probe.take(KeyPressed)} <= {"ctrl+x"}

    def test_no_backlog_after_a_stall(self, sway, probe):
        self.hold_until_it_repeats(sway, probe, "a")
        probe.do("import signal; say('stalled'); signal.raise_signal(signal.SIGSTOP)")
        probe.next(str)
        time.sleep(0.6)
        sway.input.key("a", False)
        probe.client.process.send_signal(signal.SIGCONT)
        assert len(probe.take(KeyPressed)) <= 1
