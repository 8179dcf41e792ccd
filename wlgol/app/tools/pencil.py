"""Drawing cells by hand."""

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tabs import Tabs
from wlgol.life.pattern import painted
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell


class Pencil:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self._context, self._tabs = context, tabs
        self._state = 1

    def handlers(self) -> Handlers:
        return {"next-state": self._next_state}

    @property
    def state(self) -> int:
        """The state that is drawn."""
        return self._state if self._state < self._tabs.current.pattern.rule.states else 1

    def draw_line(self, start: Cell, end: Cell, value: int) -> None:
        line = _line(start, end)
        self._tabs.current.edit(lambda pattern: painted(pattern, Tree.from_cells(line), value))

    def choose(self, state: int) -> None:
        self._state = state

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
