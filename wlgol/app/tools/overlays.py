"""What is worked out only to be shown: tinted cells, the selection's name, the way to the cells."""

from contextlib import suppress
from functools import partial
from math import atan2, pi
from typing import NamedTuple

from wlgol.app import jobs
from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import Derived
from wlgol.app.tab.clip import Clip, lane_of
from wlgol.app.tab.selection import on_grid, selected_area, selected_or_all
from wlgol.app.tab.state import State
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Stamps
from wlgol.errors import OffGridError
from wlgol.life.editing import Mode
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, live_cells, occupied
from wlgol.life.rule import Rule
from wlgol.store._store import allow_over_budget
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell
from wlgol.view.scene import Overlays

# A selection is named only if it is this small, and repeats this soon.
MAX_SIDE, MAX_GENERATIONS = 200, 256
GHOST_DISTANCES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 16384, 65536)
DEFAULT_GHOST_DISTANCE = 128
RECHECK_SECONDS = 3.0  # for the offscreen hint in a run; a check costs more than a tick

_DIRECTIONS = (
    *("to the right", "down and to the right", "below", "down and to the left"),
    *("to the left", "up and to the left", "above", "up and to the right"),
)


class SelectedObject(NamedTuple):
    name: str
    lane: Tree | None = None  # if it is a spaceship


class OverlayBuilder:
    def __init__(self, context: Context, tabs: Tabs, stamps: Stamps) -> None:
        self.current = Overlays()
        self.shows_ghost = False
        self.ghost_distance = DEFAULT_GHOST_DISTANCE  # in generations
        self._context, self._tabs, self._stamps = context, tabs, stamps
        self.selected = Derived[SelectedObject](context.new_queue(jobs.NAMING), _selected_object)
        self._preview = Derived[Tree](context.new_queue(jobs.OVERLAY), _preview)
        self._selection = Derived[Tree](context.new_queue(jobs.OVERLAY), selected_area)
        self._lane = Derived[Tree](context.new_queue(jobs.LANE), _lane)
        self._ghost = self._new_ghost()

    def handlers(self) -> Handlers:
        return {
            "ghost": self._toggle_ghost,
            "ghost-nearer": partial(self._move_ghost, -1),
            "ghost-further": partial(self._move_ghost, 1),
        }

    def name_selection(self) -> None:
        tab = self._tabs.current
        is_small = tab.state.selection is not None and max(tab.state.selection.box[2:]) <= MAX_SIDE
        self.selected.update((tab.state,) if is_small and not tab.player.running else None)

    def update(self, cell: Cell | None, highlight: Tree | None) -> None:
        """`cell` is the one under the pointer. A panel's `highlight` takes the selection's tint."""
        stamp, tab = self._stamps.held, self._tabs.current
        pattern, selection = tab.pattern, tab.state.selection
        placed = stamp and cell and (stamp.clip, cell)
        self._preview.update(placed and (*placed, pattern.rule))
        self._selection.update(selection and (selection,))
        selected = self.selected.value
        other = selected.lane if selected and not tab.player.trails else None
        self._lane.update(placed and (*placed, pattern.rule, pattern.generation % 2, other))
        ghost = pattern, self.ghost_distance, placed, self._stamps.mode
        self._ghost.update(ghost if self.shows_ghost else None)
        preview, lane = self._preview.value, self._lane.value or other
        self.current = Overlays(
            preview, highlight or self._selection.value, lane, self._ghost.value
        )

    def _new_ghost(self) -> Derived[Tree]:
        return Derived(self._context.new_queue(jobs.GHOST), partial(_ghost, Runner()))

    def _toggle_ghost(self) -> None:
        self.shows_ghost = not self.shows_ghost
        self._ghost.update(None)
        self._ghost = self._new_ghost()  # which frees the memory of the old one's engine
        self._announce_ghost()

    def _move_ghost(self, steps: int) -> None:
        index = GHOST_DISTANCES.index(self.ghost_distance) + steps
        self.ghost_distance = GHOST_DISTANCES[max(0, min(index, len(GHOST_DISTANCES) - 1))]
        self.shows_ghost = True
        self._announce_ghost()

    def _announce_ghost(self) -> None:
        news = f"The ghost is {self.ghost_distance:,} generations on. Page Up and Down change that"
        self._context.say(news if self.shows_ghost else "Ghost off")


def _preview(clip: Clip, cell: Cell, rule: Rule) -> Tree:
    """Marks show only if there is nothing else, or they would pass for live cells."""
    stamp = clip.held_at(*cell).cells.with_rule(rule.on_grid(None))
    cells = live_cells(stamp) or occupied(stamp)
    return cells | on_grid(cells, rule) if rule.grid else cells


def _selected_object(state: State) -> SelectedObject | None:
    from wlgol.analysis.identification import identify

    if not (pattern := selected_or_all(state)):
        return None
    found = identify(pattern, MAX_GENERATIONS)
    if found.period is None or found.settles_at != pattern.generation:
        return SelectedObject(found.growth) if found.growth else None
    name = found.name or (found.kind if found.period == 1 else f"p{found.period} {found.kind}")
    return SelectedObject(name, lane_of(pattern, pattern.rule, pattern.generation))


def _lane(clip: Clip, cell: Cell, rule: Rule, parity: int, other: Tree | None) -> Tree | None:
    """The stamp's lane, if it has one, joined with another."""
    if lane := lane_of(clip.cells, rule, parity):
        x, y = clip.held_at(*cell).anchor
        lane = lane.translate(x - clip.anchor[0], y - clip.anchor[1])
    return lane | other if lane and other else lane


def _ghost(
    runner: Runner, pattern: Pattern, distance: int, placed: tuple[Clip, Cell] | None, mode: Mode
) -> Tree:
    if placed is not None:
        clip, cell = placed
        with suppress(OffGridError):  # a click there would place nothing either
            pattern = clip.held_at(*cell).laid_on(pattern, mode)
    return live_cells(advance_with(runner, pattern, distance))


class OffscreenHint:
    """Which way the pattern lies, when none of it is in view."""

    def __init__(self, context: Context, tabs: Tabs) -> None:
        self.direction = Derived[str](context.new_queue(jobs.OFFSCREEN_HINT), _direction)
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
