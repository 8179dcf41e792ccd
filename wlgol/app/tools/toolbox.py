"""All the tools, and the actions that go to whichever of them is in use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from wlgol.app.actions import DIRECTIONS, FAR, Handlers
from wlgol.app.context import Context
from wlgol.app.files import Files
from wlgol.app.tab.clip import Clip, with_phase
from wlgol.app.tabs import Tabs
from wlgol.app.tools.clipboard import ClipboardTool
from wlgol.app.tools.cursor import KeyboardCursor
from wlgol.app.tools.labels import LabelTool
from wlgol.app.tools.overlays import OffscreenHint, OverlayBuilder
from wlgol.app.tools.pencil import Pencil
from wlgol.app.tools.selector import Selector
from wlgol.app.tools.stamps import Stamps
from wlgol.life.orientation import Lattice, Orientation
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of
from wlgol.trees.geometry import Cell

ARROW_PAN = 40  # logical pixels

DragMode = Literal["draw", "select", "hand"]  # what a plain drag does; each is also an action


class Toolbox:
    def __init__(
        self, context: Context, tabs: Tabs, files: Files, stamps: Sequence[tuple[str, Pattern]]
    ):
        self.drag_mode: DragMode = "draw"
        self.pencil = Pencil(context, tabs)
        self.selector = Selector(context, tabs)
        self.stamps = Stamps(context, tabs, stamps)
        self.cursor = KeyboardCursor(context, tabs, self.pencil, self.selector, self.stamps)
        self.clipboard = ClipboardTool(context, tabs, files, self.stamps)
        self.overlays = OverlayBuilder(context, tabs, self.stamps)
        self.labels = LabelTool(context, tabs, self.stamps)
        self.offscreen = OffscreenHint(context, tabs)
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        tools = self.pencil, self.selector, self.stamps, self.clipboard, self.overlays, self.labels
        return {
            **{name: run for tool in tools for name, run in tool.handlers().items()},
            **{name: partial(self._arrow, *step) for name, step in DIRECTIONS.items()},
            **{
                f"far-{name}": partial(self._arrow, FAR * dx, FAR * dy)
                for name, (dx, dy) in DIRECTIONS.items()
            },
            "draw": partial(self._use, "draw"),
            "select": partial(self._use, "select"),
            "hand": partial(self._use, "hand"),
            "clear": self._clear,
            "select-all": self._select_all,
            "rotate": partial(self._orient, lambda lattice: lattice.turn),
            "rotate-back": partial(self._orient, lambda lattice: lattice.turns[-1]),
            "flip-x": partial(self._orient, lambda lattice: lattice.flip_x),
            "flip-y": partial(self._orient, lambda lattice: lattice.flip_y),
            "phase": partial(self._change_phase, 1),
            "previous-phase": partial(self._change_phase, -1),
        }

    def cancel(self) -> bool:
        """Drop the stamp, or else the selection, or else the cursor. False if there is none."""
        if self.stamps.held is not None:
            self.stamps.drop()
        elif self._tabs.current.state.selection is not None:
            self.selector.select(None)
        elif self.cursor.cell is not None:
            self.cursor.cell = None
        else:
            return False
        return True

    def has_subject(self) -> bool:
        """Whether there is a stamp or a selection to act on. If not, this tells the user."""
        if self.stamps.held is None and self._tabs.current.state.selection is None:
            self._context.say("Take a stamp or select something first")
            return False
        return True

    def move(self, dx: int, dy: int) -> None:
        if self.stamps.held is not None:
            self.stamps.nudge(dx, dy)
        else:
            self.selector.nudge(dx, dy)

    def draw_with(self, state: int) -> None:
        self.pencil.choose(state)
        self._use("draw")

    def pick_state(self, cell: Cell) -> None:
        if state := self._tabs.current.pattern[cell]:
            self.draw_with(state)
        else:
            self._context.say("That cell is empty. A right drag erases")

    def _use(self, mode: DragMode) -> None:
        self.drag_mode = mode
        self.stamps.drop()

    def _clear(self) -> None:
        """The selection, or else the label that is pointed at, or else the cursor's cell."""
        label, cell = self.labels.at(self.labels.pointed_at), self.cursor.cell
        if self._tabs.current.state.selection is not None or not (label or cell):
            self.selector.clear()
        elif label:
            self.labels.put(label, None)
        elif cell:
            self.pencil.draw_line(cell, cell, 0)

    def _select_all(self) -> None:
        self.stamps.drop()
        self.selector.select_all()

    def _arrow(self, dx: int, dy: int) -> None:
        tab = self._tabs.current
        shift = tab.viewport.camera.shift
        if self.stamps.held is not None or tab.state.selection is not None:
            self.move(dx << shift, dy << shift)
        else:
            step = self._context.style.px(ARROW_PAN)
            tab.viewport.pan(dx * step, dy * step)

    def _transform(self, change: Callable[[Clip], Clip]) -> None:
        if self.stamps.held is not None:
            self.stamps.transform(change)
        elif self.has_subject():
            self.selector.transform(change)

    def _orient(self, choose: Callable[[Lattice], Orientation]) -> None:
        dynamics = dynamics_of(self._tabs.current.pattern.rule)
        orientation = choose(dynamics.lattice)
        if dynamics.oriented_states(orientation):
            self._context.say("The arrows turn too, but what a machine builds may not", "warning")
        elif orientation not in dynamics.symmetries:
            text = "This rule lacks that symmetry, so the cells may now evolve differently"
            self._context.say(text, "warning")
        self._transform(lambda clip: clip.oriented(orientation))

    def _change_phase(self, change: int) -> None:
        pattern, is_stamp = self._tabs.current.pattern, self.stamps.held is not None
        self._transform(lambda clip: with_phase(clip, change, pattern, wraps=is_stamp))
