"""Pure functions on the selected part of a state."""

from collections.abc import Callable

from wlgol.app.tab.clip import Clip
from wlgol.app.tab.marks import converted
from wlgol.app.tab.state import Selection, State
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, painted, planes_of, replace
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree


def lift(state: State) -> tuple[Clip, Pattern]:
    """The selected cells, and the pattern without them."""
    assert state.selection is not None
    box, lifted, beneath, _ = state.selection
    if lifted is not None and beneath is not None:
        return lifted, beneath
    return Clip.cut_from(state.pattern, box), painted(state.pattern, Tree.box(*box), 0)


def selected_or_all(state: State) -> Pattern:
    """The selected cells alone, with no comments, or else the whole pattern."""
    if state.selection is None:
        return state.pattern
    planes = _selected_planes(state)
    if state.selection.is_all and planes == planes_of(state.pattern):
        return state.pattern
    return replace(state.pattern, planes=planes, comments=())


def cleared(state: State) -> State:
    return state.edited(lift(state)[1], None) if state.selection else state


def cleared_outside(state: State) -> State:
    if state.selection is None:
        return state
    pattern = replace(state.pattern, planes=_selected_planes(state))
    return state.edited(pattern, state.settled_selection)


def transformed(state: State, change: Callable[[Clip], Clip]) -> State:
    if state.selection is None:
        return state
    clip, beneath = lift(state)
    clip = change(clip)
    if (grid := dynamics_of(beneath.rule).grid) is not None:
        clip = clip.kept_inside(grid)
    selection = Selection(clip.box, clip, beneath, state.selection.is_all)
    return state.edited(clip.put_on(beneath), selection)


def _selected_planes(state: State) -> Planes:
    assert state.selection is not None
    clip = state.selection.lifted or Clip.cut_from(state.pattern, state.selection.box)
    return converted(clip.planes, clip.rule, state.pattern.rule)
