"""The sets of cells that the canvas tints: the stamp, the selection, their lanes and the ghost."""

from functools import partial

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.jobs import Policy
from wlgol.app.tab.clip import Clip, Mode
from wlgol.app.tab.marks import converted
from wlgol.app.tab.motion import lane_of
from wlgol.app.tabs import Tabs
from wlgol.app.tools.derived import Derived
from wlgol.app.tools.objects import Objects
from wlgol.app.tools.stamps import Stamps
from wlgol.life import planes as plane_ops
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, live_cells
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell
from wlgol.view.scene import Overlays

GHOST_DISTANCES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 16384, 65536)
DEFAULT_GHOST_DISTANCE = 128


class OverlayBuilder:
    def __init__(self, context: Context, tabs: Tabs, stamps: Stamps, objects: Objects) -> None:
        self.current = Overlays()
        self.shows_ghost = False
        self.ghost_distance = DEFAULT_GHOST_DISTANCE  # in generations
        self._context, self._tabs, self._stamps, self._objects = context, tabs, stamps, objects
        self._preview = Derived[Tree](context, Policy("overlay", restarts=True), _preview)
        self._selection = Derived[Tree](context, Policy("overlay", restarts=True), Tree.box)
        self._lane = Derived[Tree](context, Policy("lane", restarts=True), _lane)
        self._ghost = self._new_ghost()

    def handlers(self) -> Handlers:
        return {
            "ghost": self._toggle_ghost,
            "ghost-nearer": partial(self._move_ghost, -1),
            "ghost-further": partial(self._move_ghost, 1),
        }

    def update(self, cell: Cell | None, highlight: Tree | None) -> None:
        """`cell` is the one under the pointer. A panel's `highlight` takes the ghost's colour."""
        stamp, state = self._stamps.held, self._tabs.current.state
        pattern, selection = state.pattern, state.selection
        placed = stamp and cell and (stamp.clip, cell)
        self._preview.update(placed and (*placed, pattern.rule))
        self._selection.update(selection and selection.box)
        selected = self._objects.selected.value
        other = selected.lane if selected and not self._tabs.current.player.trails else None
        self._lane.update(placed and (*placed, pattern.rule, pattern.generation % 2, other))
        ghost = pattern, self.ghost_distance, placed, self._stamps.mode
        self._ghost.update(ghost if self.shows_ghost else None)
        preview, lane = self._preview.value, self._lane.value or other
        self.current = Overlays(
            preview, self._selection.value, lane, highlight or self._ghost.value
        )

    def _new_ghost(self) -> Derived[Tree]:
        return Derived(self._context, Policy("ghost"), partial(_ghost, Runner()))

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
    planes = converted(clip.held_at(*cell).planes, clip.rule, rule)
    return plane_ops.live_cells(planes, dynamics_of(rule)) or plane_ops.occupied(planes)


def _lane(clip: Clip, cell: Cell, rule: Rule, parity: int, other: Tree | None) -> Tree | None:
    """The stamp's lane, if it has one, joined with another."""
    if lane := lane_of(clip, rule, parity):
        lane = lane.translate(cell[0] - clip.anchor[0], cell[1] - clip.anchor[1])
    return lane | other if lane and other else lane


def _ghost(
    runner: Runner, pattern: Pattern, distance: int, placed: tuple[Clip, Cell] | None, mode: Mode
) -> Tree:
    if placed is not None:
        clip, cell = placed
        pattern = clip.held_at(*cell).put_on(pattern, mode)
    return live_cells(advance_with(runner, pattern, distance))
