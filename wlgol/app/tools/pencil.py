"""Drawing cells by hand, in the state that the user has chosen."""

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tabs import Tabs
from wlgol.life.pattern import painted
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell


class Pencil:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        return {"next-state": self._next_state}

    @property
    def state(self) -> int:
        """The state that is drawn. Each tab has its own for each rule."""
        tab = self._tabs.current
        state = tab.drawing_states.get(tab.pattern.rule.name, 1)
        return state if state < tab.pattern.rule.states else 1  # a rule's file may have changed

    def draw_line(self, start: Cell, end: Cell, value: int) -> None:
        line = _line(start, end)
        self._tabs.current.edit(lambda pattern: painted(pattern, Tree.from_cells(line), value))

    def toggle(self, cell: Cell) -> None:
        """Draw one cell, or erase it if it already has the state."""
        one, state = Tree.from_cells([cell]), self.state
        self._tabs.current.edit(lambda old: painted(old, one, 0 if old[cell] == state else state))

    def choose(self, state: int) -> None:
        tab = self._tabs.current
        tab.drawing_states[tab.pattern.rule.name] = state

    def _next_state(self) -> None:
        states = self._tabs.current.pattern.rule.states
        self.choose(self.state % (states - 1) + 1)
        if states == 2:
            self._context.say("This rule has only one live state")


def _line(start: Cell, end: Cell) -> list[Cell]:
    """Cells that touch, from one end to the other. Integers keep it exact far from the origin."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    return [
        (start[0] + (dx * at + steps // 2) // steps, start[1] + (dy * at + steps // 2) // steps)
        for at in range(steps + 1)
    ]
