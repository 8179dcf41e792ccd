"""Shows the labels of the current tab, and adds, changes, moves and deletes them.

The modules that read and draw labels are loaded when a pattern first has a script.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tab.state import Moment, State
from wlgol.app.tabs import Tabs
from wlgol.app.tools.stamps import Stamps
from wlgol.life.pattern import Pattern, may_have_script, replace
from wlgol.trees.geometry import Cell
from wlgol.view.scene import Canvas, Layer

if TYPE_CHECKING:
    from wlgol.formats.labels import Label
    from wlgol.view.labels import LabelLayers


class LabelTool:
    def __init__(self, context: Context, tabs: Tabs, stamps: Stamps) -> None:
        self.are_shown = True
        self.pointed_at: tuple[float, float] | None = None  # on the canvas, before any menu opened
        self.draft: tuple[Label | None, Label] | None = None  # a label, and what is being typed
        self._context, self._tabs, self._stamps = context, tabs, stamps
        self._varies = False  # as of the last layout
        self._inputs: object = None
        self._layers: tuple[Layer, ...] = ()

    def handlers(self) -> Handlers:
        return {"labels": self._toggle, "delete-label": self._delete, "fit": self._fit}

    def tick_inputs(self, pattern: Pattern) -> object:
        return pattern.comments, self._varies and pattern.generation

    def layers(self, canvas: Canvas, cell: Cell | None) -> tuple[Layer, ...]:
        """The pattern's labels, and those of a stamp that is held at a cell."""
        pattern, held = self._tabs.current.pattern, self._stamps.held
        clip = held.clip if held and cell and not self._stamps.is_snapping else None
        carried = clip.cells.comments if clip else ()
        inputs = pattern.comments, carried, carried and cell, self.are_shown, self.draft, canvas
        if (inputs, self._varies and (pattern, pattern.generation)) == self._inputs:
            return self._layers
        self._layers, self._varies = (), False
        if self.are_shown and (self.draft or may_have_script((*pattern.comments, *carried))):
            from wlgol.formats.labels import labels_in, labels_of
            from wlgol.view.labels import vary

            labels = [*labels_in(pattern.comments)]
            if self.draft:
                labels = [*(label for label in labels if label != self.draft[0]), self.draft[1]]
            if clip and cell:
                dx, dy = cell[0] - clip.anchor[0], cell[1] - clip.anchor[1]
                labels += (each.moved(dx, dy) for each in labels_of(clip.cells, pattern.generation))
            self._layers, self._varies = self._drawn.lay_out(pattern, canvas, labels), vary(labels)
        self._inputs = inputs, self._varies and (pattern, pattern.generation)
        return self._layers

    def at(self, point: tuple[float, float] | None) -> "Label | None":
        """The label whose text shows at a point of the window."""
        if not (point and self._layers):
            return None
        return self._drawn.text_at(point[0], point[1] - self._tabs.current.viewport.canvas[1])

    def put(self, old: "Label | None", new: "Label | None") -> None:
        """Add, change or delete a label, as one step of undo."""
        self._tabs.current.timeline.edit(partial(_relabelled, old, new))

    def mover(self, label: "Label") -> Callable[[int, int], None]:
        """A function that moves a label, by some cells from where it is now."""
        timeline, current = self._tabs.current.timeline, label

        def move(dx: int, dy: int) -> None:
            def done() -> None:
                nonlocal current
                current = moved

            moved = label.moved(dx, dy)
            timeline.edit(lambda state: _relabelled(current, moved, state), done, supersedes=True)

        return move

    @cached_property
    def _drawn(self) -> "LabelLayers":
        from wlgol.view.labels import LabelLayers

        return LabelLayers()

    def _toggle(self) -> None:
        self.are_shown = not self.are_shown
        self._context.say("Labels are shown" if self.are_shown else "Labels are hidden")

    def _fit(self) -> None:
        """Fit the cells, and the labels unless they are hidden."""
        tab = self._tabs.current
        tab.viewport.fit(tab.pattern if self.are_shown else tab.pattern.with_comments(()))

    def _delete(self) -> None:
        if label := self.at(self.pointed_at):
            self.put(label, None)
        else:
            self._context.say("Point at a label first")


def _relabelled(old: "Label | None", new: "Label | None", state: State) -> State:
    """The earlier generations change too, so that stepping back, Reset and a loop keep it."""
    from wlgol.formats.labels import exchanged

    change, patterns = cache(partial(exchanged, old=old, new=new)), dict[int, Pattern]()

    def relabelled(pattern: Pattern) -> Pattern:
        if id(pattern) not in patterns:  # a moment that is an edit must remain one
            patterns[id(pattern)] = replace(pattern, comments=change(pattern.comments))
        return patterns[id(pattern)]

    if relabelled(state.pattern).comments == state.pattern.comments:
        return state
    start, now, *past = (
        Moment(relabelled(moment.pattern), relabelled(moment.edit), moment.trail)
        for moment in (state.start, state.now, *state.past)
    )
    return State(start, now.counted(), tuple(past), state.settled_selection)
