"""All the tools, and the actions that go to whichever of them is in use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from wlgol.app.actions import DIRECTIONS, Handlers
from wlgol.app.context import Context
from wlgol.app.tab.clip import Clip, span
from wlgol.app.tabs import Tabs
from wlgol.app.tools.clipboard import Clipboard
from wlgol.app.tools.overlays import OverlayBuilder
from wlgol.app.tools.pencil import Pencil
from wlgol.app.tools.selector import Selector
from wlgol.app.tools.stamps import Stamps
from wlgol.life.pattern import Pattern

ARROW_PAN = 40  # logical pixels

DragMode = Literal["draw", "select"]  # what a plain drag does; each is also an action


class Toolbox:
    def __init__(self, context: Context, tabs: Tabs, stamps: Sequence[tuple[str, Pattern]]):
        self.drag_mode: DragMode = "draw"
        self.pencil = Pencil(context, tabs)
        self.selector = Selector(context, tabs)
        self.stamps = Stamps(context, tabs, stamps)
        self.clipboard = Clipboard(context, tabs, self.stamps)
        self.overlays = OverlayBuilder(context, tabs, self.stamps)
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        return {
            **self.pencil.handlers(),
            **self.selector.handlers(),
            **self.stamps.handlers(),
            **self.clipboard.handlers(),
            **{name: partial(self._arrow, *step) for name, step in DIRECTIONS.items()},
            "draw": partial(self._use, "draw"),
            "select": partial(self._use, "select"),
            "select-all": self._select_all,
            "rotate": partial(self._transform, Clip.rotated),
            "flip-x": partial(self._transform, Clip.flipped_x),
            "flip-y": partial(self._transform, Clip.flipped_y),
            "phase": self._next_phase,
        }

    def cancel(self) -> bool:
        """Drop the stamp, or else the selection. Returns False if there is neither."""
        if self.stamps.held is not None:
            self.stamps.drop()
        elif self._tabs.current.state.selection is not None:
            self.selector.select(None)
        else:
            return False
        return True

    def _use(self, mode: DragMode) -> None:
        self.drag_mode = mode
        self.stamps.drop()

    def _select_all(self) -> None:
        self.stamps.drop()
        self.selector.select_from(lambda state: state.pattern.bbox)

    def _arrow(self, dx: int, dy: int) -> None:
        tab = self._tabs.current
        if tab.state.selection is not None and self.stamps.held is None:
            shift = tab.viewport.camera.shift
            self.selector.nudge(dx << shift, dy << shift)
        else:
            step = self._context.style.px(ARROW_PAN)
            tab.viewport.pan(dx * step, dy * step)

    def _transform(self, change: Callable[[Clip], Clip]) -> None:
        if self.stamps.held is not None:
            self.stamps.transform(change)
        elif self._tabs.current.state.selection is not None:
            self.selector.transform(change)
        else:
            self._context.say("Take a stamp or select something first")

    def _next_phase(self) -> None:
        pattern, is_stamp = self._tabs.current.pattern, self.stamps.held is not None

        def advanced(clip: Clip) -> Clip:
            clip = clip.advanced(pattern)
            box = clip.cells.bbox or clip.box
            # A stamp stays under the pointer, and a selection grows to keep all of its cells.
            return clip._replace(box=box if is_stamp else span(box, clip.box))

        self._transform(advanced)
