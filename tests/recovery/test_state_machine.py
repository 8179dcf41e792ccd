"""Three windows on one folder, doing things at random. No edit older than two seconds is lost."""

import random
from contextlib import ExitStack

import pytest

from tests.recovery.windows import Window, full_disk, whole
from wlgol.app.actions import GROUPS
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import recent
from wlgol.desktop.recovery.reopening import reopen_tabs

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
        self.owed = set()  # edits that must be within reach
        self.disk = ExitStack()
        self.is_full = False
        self.restarts = 0

    def act(self):
        if len(self.windows) < 2 or (len(self.windows) < 3 and self.random.random() < 0.1):
            self.start()
        moves = {
            self.draw: 10,
            self.press: 12,
            self.perform: 5,
            self.set_rule: 1,
            self.open_recent: 1,
        }
        moves |= {self.pass_time: 6, self.quit: 1.5, self.kill: 1.5}
        moves[self.fill_or_free_disk] = 4 if self.is_full else 1
        (move,) = self.random.choices(list(moves), list(moves.values()))
        move(self.random.choice(list(self.windows)))

    def start(self):
        if self.random.random() < 0.3:
            window = Window(self.random.choice(["glider", "r-pentomino"]), size=(640, 400))
        else:
            tabs, shown, messages = reopen_tabs()
            assert self.is_full or not messages
            window = Window(*tabs, current=shown, size=(640, 400))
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

    def edit(self, window, action):
        tab, before = window.tab, window.tab.state.now.edit
        action()
        if tab.state.now.edit is not before:
            self.windows[window].add(whole(tab.state.now.edit))

    def open_recent(self, window):
        if not self.is_full and (entries := recent.entries()):
            window.app.tabs.add(self.random.choice(entries).load())
            window.press("escape")

    def pass_time(self, _):
        seconds = self.random.choice([0.1, 0.5, 2])
        for window, edits in self.windows.items():
            for _ in range(4):
                window.wait(seconds / 4)
            if seconds == 2 and not self.is_full:
                self.owed |= edits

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

    def fill_or_free_disk(self, _):
        self.disk.close()
        self.is_full = not self.is_full
        if self.is_full:
            self.disk.enter_context(full_disk(self.random.choice([0, 5000, 30_000, 50_000])))

    def check(self):
        if self.is_full:
            return
        reached = set()
        for entry in recent.entries():
            history = entry.load().history
            for step in (*history.undoable, history.current, *history.redoable):
                reached.add(whole(step.stored().now.edit))
        assert self.owed <= reached
        assert not list(recovery_folder().glob("*.unreadable"))
        self.restarts += 1


@pytest.mark.parametrize("seed", range(4))
def test_every_edit_older_than_two_seconds_can_be_reached(seed):
    machine = Machine(seed)
    with machine.disk:
        for _ in range(200):
            machine.act()
    machine.is_full = False
    for window in list(machine.windows):
        machine.quit(window)
    assert (len(machine.owed) > 15, machine.restarts > 3) == (True, True)
