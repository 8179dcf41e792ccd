"""Three windows on one folder, doing things at random on a machine that fails now and then.

No edit older than two seconds is lost, and each entry under Recent opens as what it lists.
"""

import random
from contextlib import ExitStack

import pytest

from tests.recovery.faults import failing_read, full_disk, held
from tests.recovery.windows import Window, whole
from wlgol.app.actions import GROUPS
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import index, recent
from wlgol.desktop.recovery.reopening import Reopening
from wlgol.view.chrome import numbers

CHORDS = (
    *["space", "ctrl+z"] * 3,
    *("ctrl+shift+z", "ctrl+r", "backspace", "enter", "ctrl+a", "delete", "]", "left"),
    *("ctrl+t", "ctrl+w", "ctrl+shift+t", "ctrl+tab", "escape"),
)
# Every other action that can change a tab, so that new ones are covered as they are added.
RARER_ACTIONS = [
    action.name
    for group, actions in GROUPS.items()
    for action in actions
    if group not in ("View", "Files") and action.name != "faster"
]


class Machine:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.windows = {}  # each with its edits that may not have been written yet
        self.suspended = {}  # each with what holds its journal
        self.owed = set()  # edits that must be within reach
        self.disk = ExitStack()
        self.is_full = False
        self.checks = 0

    @property
    def awake(self):
        return [window for window in self.windows if window not in self.suspended]

    def act(self):
        if len(self.awake) < 2 or (len(self.windows) < 3 and self.random.random() < 0.1):
            self.start()
        moves = {self.draw: 10, self.press: 12, self.perform: 5, self.set_rule: 1, self.run_far: 2}
        moves |= {self.open_recent: 1, self.pass_time: 6, self.quit: 1.5, self.kill: 1.5}
        moves |= {self.suspend_or_resume: 2, self.fail_a_read: 2}
        moves[self.fill_or_free_disk] = 4 if self.is_full else 1
        (move,) = self.random.choices(list(moves), list(moves.values()))
        move(self.random.choice(self.awake))

    def start(self):
        if self.random.random() < 0.3:
            window = Window(self.random.choice(["glider", "r-pentomino"]), size=(640, 400))
        else:
            reopening = Reopening()
            assert self.is_full or not reopening.messages
            window = Window(*reopening.tabs, current=reopening.shown, size=(640, 400))
            reopening.open_late_tabs(window.app)
            window.turn()
        self.windows[window] = set()

    def draw(self, window):
        points = [(self.random.uniform(200, 400), self.random.uniform(150, 250)) for _ in range(2)]
        self.edit(window, lambda: window.drag_pixels(*points))

    def press(self, window):
        self.edit(window, lambda: window.press(self.random.choice(CHORDS)))

    def perform(self, window):
        def perform():
            window.press("ctrl+a")
            window.app.perform(self.random.choice(RARER_ACTIONS))
            window.turn()
            window.press("escape")

        self.edit(window, perform)

    def set_rule(self, window):
        rule = self.random.choice(
            ["Life", "345/2/4", "B03/S23", "HighLife:T90,90", "LifeHistory", "WireWorld"]
        )
        self.edit(window, lambda: window.answer("ctrl+l", rule))

    def run_far(self, window):
        """Only under rules in which a drawing is quick to run."""
        if str(window.pattern.rule) == "B3/S23" and not window.tab.player.trails:
            window.answer("ctrl+g", window.pattern.generation + self.random.choice([300, 20_000]))

    def edit(self, window, action):
        tab, before = window.tab, window.tab.state.now.edit
        action()
        if tab.state.now.edit is not before:
            self.windows[window].add(whole(tab.state.now.edit))

    def open_recent(self, window):
        if not self.is_full and (entries := recent.list_recent()):
            window.app.tabs.add(self.random.choice(entries).load())
            window.press("escape")

    def pass_time(self, _):
        seconds = self.random.choice([0.1, 0.5, 2])
        for window in self.awake:
            for _ in range(4):
                window.wait(seconds / 4)
            if seconds == 2 and not self.is_full:
                self.owed |= self.windows[window]

    def quit(self, window):
        edits = self.windows.pop(window)
        failures = window.session.close()
        assert self.is_full or not failures
        if not failures:
            self.owed |= edits
        self.check()

    def kill(self, window):
        del self.windows[window]
        window.kill()
        self.check()

    def suspend_or_resume(self, window):
        """It stops in the middle of a write to the journal of its tab."""
        link = window.tab.history.storage
        if self.suspended:
            self.suspended.popitem()[1].close()
        elif link and link.stamp and link.path.exists() and not self.is_full:
            self.suspended[window] = ExitStack()
            self.suspended[window].enter_context(held(link.path))

    def fail_a_read(self, window):
        with failing_read(self.random.randrange(1, 20)):
            self.draw(window)
            window.wait(0.5)
            recent.list_recent()

    def fill_or_free_disk(self, _):
        self.disk.close()
        self.is_full = not self.is_full
        if self.is_full:
            self.disk.enter_context(full_disk(self.random.choice([0, 5000, 30_000, 50_000])))

    def check(self):
        if self.is_full:
            return
        reached = set()
        for entry in recent.list_recent():
            history = entry.load().history
            pattern = history.state.pattern
            if entry.detail.endswith(" cells"):
                generation, cells = map(numbers.count, (pattern.generation, pattern.population))
                assert entry.detail.endswith(f", generation {generation}, {cells} cells")
            edit = history.state.now.edit
            assert whole(pattern) == whole(edit.advance(pattern.generation - edit.generation))
            for step in (*history.undoable, history.current, *history.redoable):
                reached.add(whole(step.stored().now.edit))
        assert self.owed <= reached
        assert not list(recovery_folder().glob("*.unreadable"))
        self.checks += 1


@pytest.mark.parametrize("seed", range(4))
def test_every_edit_older_than_two_seconds_can_be_reached(seed, monkeypatch):
    monkeypatch.setattr(index, "SETTLED_SECONDS", 0.05)  # so that the index is put to use
    machine = Machine(seed)
    with machine.disk:
        for _ in range(200):
            machine.act()
    machine.is_full = False
    for hold in machine.suspended.values():
        hold.close()
    for window in list(machine.windows):
        machine.quit(window)
    assert (len(machine.owed) > 15, machine.checks > 3) == (True, True)
