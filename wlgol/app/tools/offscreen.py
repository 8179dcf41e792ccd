"""Which way the pattern lies, when none of it is in view."""

from math import atan2, pi

from wlgol.app.context import Context
from wlgol.app.jobs import OFFSCREEN_HINT, Derived
from wlgol.app.tabs import Tabs
from wlgol.life.pattern import Pattern
from wlgol.store._store import allow_over_budget
from wlgol.trees.geometry import Box

RECHECK_SECONDS = 3.0  # during a run, since a check for each tick would cost more than the tick

_DIRECTIONS = (
    *("to the right", "down and to the right", "below", "down and to the left"),
    *("to the left", "up and to the left", "above", "up and to the right"),
)


class OffscreenHint:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self.direction = Derived[str](context.new_queue(OFFSCREEN_HINT), _direction)
        self.recheck_at = 0.0
        self._context, self._tabs = context, tabs

    def update(self) -> None:
        tab = self._tabs.current
        self.recheck_at = self._context.now + RECHECK_SECONDS
        self.direction.update((tab.pattern, tab.viewport.cells_in_view))


def _direction(pattern: Pattern, view: Box) -> str | None:
    if (box := pattern.bbox) is None:
        return None
    left, top, width, height = view
    is_inside = 0 <= box[0] - left <= width - box[2] and 0 <= box[1] - top <= height - box[3]
    with allow_over_budget():  # looking around must work at the memory limit too
        if is_inside or pattern.crop(*view):
            return None
    # From the middle of the view to the nearest point of the box.
    x, y = left + width // 2, top + height // 2
    dx = max(box[0], min(x, box[0] + box[2] - 1)) - x
    dy = max(box[1], min(y, box[1] + box[3] - 1)) - y
    if 2 * abs(dx) <= width and 2 * abs(dy) <= height:
        return "out of view"
    far = max(abs(dx), abs(dy))
    return _DIRECTIONS[round(atan2(dy / far, dx / far) / (pi / 4))]
