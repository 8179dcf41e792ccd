"""What is worked out only to be shown: tinted cells, the selection's name, the way to the cells."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import partial, reduce
from math import atan2, pi
from operator import or_
from typing import NamedTuple

from wlgol.app import jobs
from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import Derived
from wlgol.app.tab.clip import MAX_POPULATION
from wlgol.app.tab.selection import on_grid, selected_area, selected_or_all
from wlgol.app.tab.state import State
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Aim, Stamps
from wlgol.errors import OffGridError
from wlgol.life.editing import Mode, on_plane, unmarked
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import (
    Pattern,
    advance_with,
    assemble,
    live_cells,
    occupied,
    painted,
    planes_of,
    replace,
)
from wlgol.life.planes import occupied as union_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.wrapping import wrapped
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
    lane: Tree | None = None  # if it is a spaceship, or grows


class Preview(NamedTuple):
    """The stamp as it shows on the canvas."""

    plain: Tree  # cells in the ordinary live state
    live: Tree
    states: Pattern | None  # the cells in other states, which show in their own colours
    marks: Tree  # dead marks that the pattern's rule has no colours for


class Forecast(NamedTuple):
    lanes: Tree | None
    outcome: str = ""  # empty if the stamp meets nothing
    is_doomed: bool = False


class OverlayBuilder:
    def __init__(self, context: Context, tabs: Tabs, stamps: Stamps) -> None:
        self.current = Overlays()
        self.stamp_states: Pattern | None = None  # to be shown among the pattern's cells
        self.shows_ghost = False
        self.ghost_distance = DEFAULT_GHOST_DISTANCE  # in generations
        self._context, self._tabs, self._stamps = context, tabs, stamps
        self.selected = Derived[SelectedObject](context.new_queue(jobs.NAMING), _selected_object)
        self._preview = Derived[Preview](context.new_queue(jobs.OVERLAY), _preview)
        self._selection = Derived[Tree](context.new_queue(jobs.OVERLAY), selected_area)
        self._forecast = Derived[Forecast](context.new_queue(jobs.LANE), _forecast)
        self._ghost = self._new_ghost()

    def handlers(self) -> Handlers:
        return {
            "ghost": self._toggle_ghost,
            "ghost-nearer": partial(self._move_ghost, -1),
            "ghost-further": partial(self._move_ghost, 1),
        }

    @property
    def outcome(self) -> str:
        """What the stamp would make where it is."""
        forecast = self._forecast.value
        if not (self._stamps.held and forecast) or self._tabs.current.player.running:
            return ""
        return forecast.outcome

    @property
    def shows_doom(self) -> bool:
        """Whether the ghost is on, and the stamp will not survive."""
        forecast = self._forecast.value
        return bool(self.shows_ghost and self.outcome and forecast and forecast.is_doomed)

    def show_ghost(self, distance: int) -> None:
        self.ghost_distance, self.shows_ghost = distance, True
        self._announce_ghost()

    def name_selection(self) -> None:
        tab = self._tabs.current
        is_small = tab.state.selection is not None and max(tab.state.selection.box[2:]) <= MAX_SIDE
        self.selected.update((tab.state,) if is_small and not tab.player.running else None)

    def update(self, cell: Cell | None, highlight: Tree | None) -> None:
        """`cell` is the one under the pointer. A panel's `highlight` takes the selection's tint."""
        stamp, tab = self._stamps.held, self._tabs.current
        pattern, selection = tab.pattern, tab.state.selection
        aim, mode = self._stamps.aim(cell), self._stamps.mode
        empty = replace(pattern, planes=(), generation=pattern.generation % 2) if aim else pattern
        self._preview.update(aim and (aim, pattern.rule))
        self._selection.update(selection and (selection,))
        # In a run the forecast is of the stamp alone, so that a tick does not call for another.
        among = empty if tab.player.running or mode != "add" else pattern
        self._forecast.update(stamp and aim and (aim, among, stamp.part_name))
        self._ghost.update((pattern, self.ghost_distance, aim, mode) if self.shows_ghost else None)

        selected, forecast, preview = self.selected.value, self._forecast.value, self._preview.value
        self.stamp_states = preview and preview.states
        with allow_over_budget():
            self.current = Overlays(
                preview and (preview.live if self.shows_doom else preview.plain),
                _joined(
                    highlight or self._selection.value,
                    (aim and aim.cleared) or None,
                    occupied(self.stamp_states) if self.stamp_states else None,
                ),
                (forecast and forecast.lanes)
                or (selected.lane if selected and not tab.player.trails else None),
                _joined(self._ghost.value, (preview and preview.marks) or None),
            )

    def _new_ghost(self) -> Derived[Tree]:
        return Derived(self._context.new_queue(jobs.GHOST), partial(_ghost, Runner()))

    def _toggle_ghost(self) -> None:
        self.shows_ghost = not self.shows_ghost
        self._ghost.update(None)
        self._ghost = self._new_ghost()  # which frees the memory of the old one's engine
        self._announce_ghost()

    def _move_ghost(self, steps: int) -> None:
        """To the next of the usual distances, or by a factor of 4 beyond them."""
        now, usual = self.ghost_distance, GHOST_DISTANCES
        if steps > 0:
            self.show_ghost(usual[bisect_right(usual, now)] if now < usual[-1] else 4 * now)
        else:
            nearer = usual[max(bisect_left(usual, now) - 1, 0)]
            self.show_ghost(max(nearer, now // 4))

    def _announce_ghost(self) -> None:
        news = f"The ghost is {self.ghost_distance:,} generations on. Page Up and Down change that"
        self._context.say(news if self.shows_ghost else "Ghost off")


def _joined(*trees: Tree | None) -> Tree | None:
    present = [tree for tree in trees if tree is not None]
    return reduce(or_, present) if present else None


def _preview(aim: Aim, rule: Rule) -> Preview:
    cells = aim.placed.cells
    stamp = cells.with_rule(rule.on_grid(None))
    live, (first, *others) = live_cells(stamp), planes_of(stamp)
    plain = first - union_of(tuple(others)) if others else first
    states = painted(stamp, plain, 0)
    if rule.grid:
        states = assemble(wrapped(planes_of(states), dynamics_of(rule)), rule)
    marks = occupied(cells) - occupied(stamp) if cells.rule.has_marks else Tree()
    return Preview(_landing(plain, rule), _landing(live, rule), states or None, marks)


def _landing(cells: Tree, rule: Rule) -> Tree:
    return cells | on_grid(cells, rule) if rule.grid else cells


def _selected_object(state: State) -> SelectedObject | None:
    from wlgol.analysis.identification import identify

    if not (pattern := selected_or_all(state)):
        return None
    found = identify(pattern, MAX_GENERATIONS)
    if found.period is None or found.settles_at != pattern.generation:
        return SelectedObject(found.growth, _lanes(state, pattern)) if found.growth else None
    name = found.name or (found.kind if found.period == 1 else f"p{found.period} {found.kind}")
    return SelectedObject(name, _lanes(state, pattern) if any(found.displacement or ()) else None)


def _lanes(state: State, selected: Pattern) -> Tree:
    from wlgol.analysis.site import Site

    return Site(state.pattern, selected.bbox or (0, 0, 0, 0)).lanes(on_plane(unmarked(selected)))


def _forecast(aim: Aim, pattern: Pattern, name: str) -> Forecast | None:
    from wlgol.analysis.site import Site
    from wlgol.analysis.snapping import MAX_PART, as_part

    if aim.clip.cells.population > MAX_POPULATION:
        return None
    part = unmarked(as_part(aim.placed.cells, pattern))
    site = Site(aim.beneath(pattern), part.bbox or aim.placed.box)
    try:
        outcome = site.outcome(part) if site.cells and part.population <= MAX_PART else None
        lanes = site.lanes(part)
    except OffGridError:
        return None
    if outcome is None:
        return Forecast(lanes)
    return Forecast(lanes, outcome.text(name), not (outcome.survives or outcome.period))


def _ghost(runner: Runner, pattern: Pattern, distance: int, aim: Aim | None, mode: Mode) -> Tree:
    if aim is not None:
        with suppress(OffGridError):  # a click there would place nothing either
            pattern = aim.laid_on(pattern, mode)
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
