"""Random sessions over every action, checked against what was seen along the way."""

import random
from functools import partial

import pytest

import wlgol
from tests.app.driver import Driver
from tests.engines.helpers import leave_room
from wlgol import events
from wlgol.app.actions import ACTIONS
from wlgol.app.panels import census, information
from wlgol.app.tab import history
from wlgol.events import Button
from wlgol.life.pattern import planes_of
from wlgol.store import _store
from wlgol.view.chrome.part import TabTarget

RULES = ["Life", "HighLife", "345/2/4", "B03/S23", "Life:T40,30", "B2-a/S12"]
RULES += ["LifeHistory", "WireWorld", "B2/S34H", "R2,C0,M1,S6..9,B7..8,NM"]
PASTES = ["bo$2bo$3o!", "x = 2, y = 2, rule = /2/3\n2A$2B!", "not a pattern"]
PASTES += ["x = 6, y = 1, rule = LifeHistory\nABCDEF!"]
# Each would make the patterns too large for a quick test, or end it.
TOO_HEAVY = ("faster", "zoom-out", "quit")
CHORDS = [
    action.keys[0] for action in ACTIONS.values() if action.keys and action.name not in TOO_HEAVY
]


def act(user, generator):
    def point():
        return generator.uniform(-10, 650), generator.uniform(-10, 410)

    def buttons():
        """Those of the bars. A panel's rows could be any action."""
        targets = (area.target for area in user.app.layout.hit_areas)
        return [
            each for each in targets if isinstance(each, str | TabTarget) and each not in TOO_HEAVY
        ]

    moves = [
        *[lambda: user.press(generator.choice(CHORDS))] * 8,
        *[lambda: user.press("space")] * 2,
        *[lambda: user.wait(generator.choice([0.05, 0.3]))] * 3,
        lambda: user.hold(generator.choice(["backspace", "space", "left"]), 3),
        lambda: user.drag_pixels(point(), point(), point(), button=generator.choice(list(Button))),
        lambda: user.drag_pixels((300, 200), point(), shift=generator.random() < 0.5),
        lambda: user.answer("ctrl+g", generator.choice(["+9", "-4", "+2"])),
        lambda: user.answer("ctrl+l", generator.choice(RULES)),
        lambda: user.press("space", "space", "backspace"),
        lambda: user.answer("ctrl+j", generator.choice(["9, 9", "-40 3"])),
        lambda: user.answer("ctrl+i", generator.choice(["A name", "שם"])),
        lambda: user.answer("ctrl+shift+n", "8 40%"),
        lambda: [user.drag_pixels((320, 220), shift=True) for _ in range(2)],
        lambda: user.click(generator.choice(buttons())),
        lambda: user.paste(generator.choice(PASTES)),
        lambda: user.send(events.PointerLeft(), events.Scrolled(*point())),
        lambda: (
            user.app.panels.current and user.press(generator.choice(["escape", "escape", "enter"]))
        ),
    ]
    generator.choice(moves)()


def view(pattern):
    return pattern.generation, pattern.rule, planes_of(pattern)


@pytest.mark.parametrize("seed", range(12))
def test_undo_redo_and_rewind_retrace_a_random_session(seed, monkeypatch):
    generator = random.Random(seed)
    user = Driver("r-pentomino", size=(640, 400))
    commit, firsts, seen, rewinds = history.History.commit, {}, {}, []

    def watched_commit(past, state, step):
        """An edit starts a line of generations; each must look the same whenever it is shown."""
        firsts.setdefault(past, view(past.state.pattern))
        line = seen.setdefault(id(state.now.edit), {None: state.now.edit})
        generation = state.pattern.generation
        if generation < past.state.pattern.generation:
            rewinds.append(generation in line)
        assert line.setdefault(generation, view(state.pattern)) == view(state.pattern)
        commit(past, state, step)

    monkeypatch.setattr(history.History, "commit", watched_commit)
    monkeypatch.setattr(census, "census", partial(census.census, max_generations=20))
    monkeypatch.setattr(information, "identify", partial(information.identify, max_generations=20))
    for _ in range(250):
        act(user, generator)
        user.app.lay_out()
        assert user.scene() == user.app.scene()

    user.app.panels.close()
    user.press(*["ctrl+shift+t"] * len(user.app.tabs.closed))
    all_steps = 0
    for _ in user.app.tabs.open:
        user.press("ctrl+tab")
        user.tab.player.pause()
        while user.tab.history.redoable:
            user.press("ctrl+shift+z")
        last, steps = view(user.pattern), len(user.tab.history.undoable)
        all_steps += steps
        user.press(*["ctrl+z"] * (steps + bool(user.tab.history.lost_selection)))
        assert view(user.pattern) == firsts.get(user.tab.history, last)
        user.press(*["ctrl+shift+z"] * steps)
        assert view(user.pattern) == last
    assert (all_steps > 10, any(rewinds)) == (True, True)


def test_rewinding_passes_back_through_edits():
    user, forward = Driver("r-pentomino"), []
    user.press("enter")
    for generation in range(200):
        if generation % 37 == 36:
            user.drag((generation // 10, 12), (generation // 10 + 2, 12))
        forward.append(view(user.pattern))
        user.wait(0.05001)
    for expected in reversed(forward):
        user.press("backspace")
        assert view(user.pattern) == expected


def test_a_long_history_thins_from_its_oldest_end_and_keeps_the_start(monkeypatch):
    monkeypatch.setattr(history, "MOST_STEPS", 16)
    user = Driver()
    for x in range(40):
        user.drag((x, 0))
    populations = [step.state.pattern.population for step in user.tab.history.undoable]
    assert len(populations) <= 16
    assert populations[0] == 0
    assert populations[-8:] == list(range(32, 40))


def test_history_gives_way_when_memory_runs_out():
    leave_room(24 << 20)
    try:
        user = Driver(wlgol.Pattern(), cell_size=1)
        for _ in range(300):
            user.press("ctrl+5")
            assert user.message is None
        assert 8 < len(user.tab.history.undoable) < 300
    finally:
        _store.set_budget(_store.default_budget())


def test_bad_input_costs_no_history_when_memory_is_tight():
    user = Driver("random:5000x5000:0.5:1", cell_size=8)
    leave_room(8 << 20)
    try:
        for x in range(8):
            user.drag((x, 0))
        user.paste("99999999999o!")
        user.press(*"[" * 20, "ctrl+5")
        assert "memory limit" in user.message
        assert len(user.tab.history.undoable) == 8
    finally:
        _store.set_budget(_store.default_budget())
