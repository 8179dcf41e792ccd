"""Pure functions on the selected part of a state."""

from collections.abc import Callable

from wlgol.app.tab.clip import Clip
from wlgol.app.tab.state import Selection, State
from wlgol.errors import OffGridError
from wlgol.life.pattern import Pattern, may_have_script, occupied, painted, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.wrapping import wrapped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell, hull


def selected_or_all(state: State) -> Pattern:
    """The selected cells and labels, with no other comments, or else the whole pattern."""
    pattern, selection = state.pattern, state.selection
    if selection is None:
        return pattern
    if selection.lifted is None:
        cells = replace(pattern.crop(*selection.box), comments=_split(selection, pattern)[0])
    else:
        cells = selection.lifted.laid_on(replace(pattern, planes=(), comments=()))
    return pattern if selection.is_all and cells == pattern else cells


def selected_area(selection: Selection) -> Tree:
    """The box, and where it lands across joined edges, less the cells that it only floats over."""
    box, lifted, beneath, _ = selection
    area = Tree.box(*box)
    if lifted is None or beneath is None:
        return area
    others = occupied(beneath) - on_grid(occupied(lifted.cells), beneath.rule)
    return (area | on_grid(area, beneath.rule)) - others


def cleared(state: State) -> State:
    return (
        state.edited(_lift(state.selection, state.pattern)[1], None) if state.selection else state
    )


def cleared_outside(state: State) -> State:
    cells, comments = selected_or_all(state), state.pattern.comments
    if may_have_script(comments):
        from wlgol.formats.labels import changed, labels_in

        kept = set(labels_in(cells.comments))
        comments = changed(comments, lambda label: label if label in kept else None)
    return state.with_pattern(replace(cells, comments=comments))


def stretched(box: Box, cell: Cell) -> Box:
    """The box grown to take in a cell, or with its nearest corner drawn in to a cell inside it."""
    if (grown := hull([box, (*cell, 1, 1)])) != box:
        return grown
    x, y = (
        start + length - 1 if 2 * (at - start) < length - 1 else start
        for at, start, length in zip(cell, box[:2], box[2:], strict=True)
    )
    return hull([(x, y, 1, 1), (*cell, 1, 1)])


def shrunk(state: State) -> State:
    if (selection := state.selection) is None:
        return state
    clip, _ = _lift(selection, state.pattern)
    box = clip.cells.bbox or selection.box
    lifted = selection.lifted and selection.lifted._replace(box=box)
    return state._replace(selection=selection._replace(box=box, lifted=lifted))


def with_object_selected(cell: Cell, state: State) -> State:
    """The object is lifted at once, so that other cells inside its box are left out."""
    from wlgol.analysis.objects import object_at

    pattern, picked = state.pattern, object_at(state.pattern, *cell)
    if picked is None or (box := picked.pattern.bbox) is None:
        return state
    beneath = painted(pattern, occupied(picked.pattern), 0)
    labels, rest = _split(Selection(box), pattern)
    clip = Clip.of(replace(pattern - beneath, comments=labels), box)
    return state._replace(selection=Selection(box, clip, replace(beneath, comments=rest)))


def transformed(state: State, change: Callable[[Clip], Clip]) -> State:
    """The selection wraps across joined edges and stops at dead ones, or else this raises."""
    if state.selection is None:
        return state
    clip, beneath = _lift(state.selection, state.pattern)
    clip = change(clip)
    try:
        pattern = clip.laid_on(beneath)
    except OffGridError:
        clip = _pushed_back(clip, beneath.rule)
        pattern = clip.laid_on(beneath)
    return state.edited(pattern, Selection(clip.box, clip, beneath, state.selection.is_all))


def come_round(clip: Clip, rule: Rule) -> Clip:
    """A clip that has passed wholly across a joined edge, taken to where its cells now show."""
    if rule.grid is None or rule.grid.holds(clip.box):
        return clip
    box = on_grid(Tree.box(*clip.box), rule).bbox
    if box is None or sorted(box[2:]) != sorted(clip.box[2:]):
        return clip
    return Clip.of(clip.cells.with_rule(rule), box)


def on_grid(cells: Tree, rule: Rule) -> Tree:
    """Where cells land that may lie beyond the edges of the rule's grid."""
    return wrapped((cells,), dynamics_of(rule))[0]


def _lift(selection: Selection, pattern: Pattern) -> tuple[Clip, Pattern]:
    """The selected cells and labels, and the pattern without them."""
    box, lifted, beneath, _ = selection
    if lifted is not None and beneath is not None:
        return lifted, beneath
    labels, rest = _split(selection, pattern)
    cells, beneath = pattern.crop(*box), painted(pattern, Tree.box(*box), 0)
    return Clip.of(replace(cells, comments=labels), box), replace(beneath, comments=rest)


def _split(selection: Selection, pattern: Pattern) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The selected labels as comments, and the other comments. Select All takes every label."""
    if not may_have_script(pattern.comments):
        return (), pattern.comments
    from wlgol.formats.labels import split

    return split(pattern, None if selection.is_all else selection.box)


def _pushed_back(clip: Clip, rule: Rule) -> Clip:
    def push(low: int, length: int, grid_low: int, grid_length: int) -> int:
        return max(grid_low, min(low, grid_low + grid_length - length)) - low if grid_length else 0

    grid, (x, y, width, height) = rule.grid, clip.cells.bbox or clip.box
    assert grid is not None
    return clip.moved(push(x, width, grid.left, grid.width), push(y, height, grid.top, grid.height))
