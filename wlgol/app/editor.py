"""Edits: drawing, stamps, and the selection."""

from collections.abc import Callable
from functools import reduce
from typing import Literal, NamedTuple

from wlgol.app.jobs import Job
from wlgol.app.piece import MODES, Mode, Piece, span
from wlgol.app.state import Selection, State
from wlgol.app.workspace import Workspace
from wlgol.formats.soup import soup
from wlgol.life.dynamics import Box
from wlgol.life.pattern import Pattern, painted, planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

Cell = tuple[int, int]
Change = Callable[[Piece], Piece]


class Stamp(NamedTuple):
    title: str
    piece: Piece
    key: int | None = None  # if it is one of the nine
    pending: tuple[Change, ...] = ()  # asked for, and not yet made to `piece`

    def changed_piece(self) -> Piece:
        return reduce(lambda piece, change: change(piece), self.pending, self.piece)


class Editor:
    def __init__(self, workspace: Workspace) -> None:
        self.tool: Literal["draw", "select"] = "draw"
        self.stamp: Stamp | None = None
        self.mode: Mode = "add"
        self._ink = 1
        self._workspace = workspace

    @property
    def ink(self) -> int:
        """The state that is drawn."""
        return self._ink if self._ink < self._workspace.state.pattern.rule.states else 1

    def use(self, tool: Literal["draw", "select"]) -> None:
        self.tool, self.stamp = tool, None

    def next_ink(self) -> None:
        states = self._workspace.state.pattern.rule.states
        self._ink = self.ink % (states - 1) + 1
        if states == 2:
            self._workspace.say("This rule has only one live state")

    def next_mode(self) -> None:
        self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]
        if self.stamp is None:
            self._workspace.say(f"Stamps and pastes will {self.mode}")

    def draw_line(self, start: Cell, end: Cell, ink: int) -> None:
        line = _line(start, end)
        self._repaint(lambda state: painted(state.pattern, Tree.from_cells(line), ink))

    def set_rule(self, rule: Rule) -> None:
        before = self._workspace.state.pattern
        self._repaint(lambda state: state.pattern.with_rule(rule))
        self._workspace.jobs.submit(lambda: self._report_loss(before))

    def take(self, title: str, pattern: Pattern, key: int | None = None) -> None:
        if (box := pattern.bbox) is None:
            self._workspace.say(f"{title} has no cells", "error")
        else:
            self.stamp = Stamp(title, Piece(planes_of(pattern), box), key)

    def place_stamp(self, cell: Cell) -> None:
        assert self.stamp is not None
        piece, mode = self.stamp.changed_piece, self.mode
        self._repaint(lambda state: piece().centred_on(*cell).put_on(state.pattern, mode))

    def select(self, box: Box | None) -> None:
        self._select(lambda state: box)

    def select_all(self) -> None:
        self.stamp = None
        self._select(lambda state: state.pattern.bbox)

    def clear(self) -> None:
        if self._workspace.state.selection is None:
            self._workspace.say("Select something to clear; Ctrl+A selects it all")
        else:
            self._workspace.edit(cleared)

    def fill_at_random(self, view: Box) -> None:
        def fill(state: State) -> Pattern:
            box = state.selection.box if state.selection else view
            left, top, width, height = _inside_grid(box, state.pattern.rule)
            if width <= 0 or height <= 0:
                return state.pattern
            cells = soup(width, height).translate(left + width // 2, top + height // 2)
            return Piece((cells,), (left, top, width, height)).put_on(state.pattern, "replace")

        self._repaint(fill)

    def move_selection(self, left: int, top: int) -> None:
        self._workspace.edit(
            lambda state: _transformed(state, lambda piece: piece.moved_to(left, top)),
            supersedes=True,
        )

    def nudge(self, dx: int, dy: int) -> None:
        def nudged(piece: Piece) -> Piece:
            return piece.moved_to(piece.box[0] + dx, piece.box[1] + dy)

        self._workspace.edit(lambda state: _transformed(state, nudged), supersedes=True)

    def transform(self, change: Change) -> None:
        """Change the stamp if one is held, or else the selection."""
        if self.stamp is not None:
            self.stamp = self.stamp._replace(pending=(*self.stamp.pending, change))
            self._workspace.stamp_changes.submit(self._plan_stamp_change)
        elif self._workspace.state.selection is not None:
            self._workspace.edit(lambda state: _transformed(state, change))
        else:
            self._workspace.say("Take a stamp or select something first")

    def next_phase(self) -> None:
        pattern, is_stamp = self._workspace.state.pattern, self.stamp is not None

        def advanced(piece: Piece) -> Piece:
            piece = piece.advanced(pattern)
            box = piece.cells.bbox or piece.box
            # A stamp stays under the pointer, and a selection grows to keep all of its cells.
            return piece._replace(box=box if is_stamp else span(box, piece.box))

        self.transform(advanced)

    def _plan_stamp_change(self) -> Job[Piece] | None:
        if (stamp := self.stamp) is None or not stamp.pending:
            return None

        def done(piece: Piece) -> None:
            if (held := self.stamp) is not None and held.piece is stamp.piece:
                self.stamp = held._replace(piece=piece, pending=held.pending[len(stamp.pending) :])

        return Job("edit", "Editing", stamp.changed_piece, done, lambda: done(stamp.piece))

    def _select(self, choose: Callable[[State], Box | None]) -> None:
        workspace = self._workspace

        def select() -> None:
            box = choose(workspace.state)
            workspace.history.amend(workspace.state._replace(selection=box and Selection(box)))

        workspace.after_edits(select)

    def _repaint(self, change: Callable[[State], Pattern]) -> None:
        self._workspace.edit(lambda state: state.edited(change(state), state.settled_selection))

    def _report_loss(self, before: Pattern) -> None:
        if (lost := before.population - self._workspace.state.pattern.population) > 0:
            self._workspace.say(f"This rule has no place for {lost:,} cells; undo brings them back")


def lift(state: State) -> tuple[Piece, Pattern]:
    """The selected cells, and the pattern without them."""
    assert state.selection is not None
    box, lifted, beneath = state.selection
    if lifted is not None and beneath is not None:
        return lifted, beneath
    return Piece.cut_from(state.pattern, box), painted(state.pattern, Tree.box(*box), 0)


def cleared(state: State) -> State:
    return state.edited(lift(state)[1], None) if state.selection else state


def _transformed(state: State, change: Change) -> State:
    if state.selection is None:
        return state
    piece, beneath = lift(state)
    piece = change(piece)
    if (grid := dynamics_of(beneath.rule).grid) is not None:
        piece = piece.kept_inside(grid)
    return state.edited(piece.put_on(beneath), Selection(piece.box, piece, beneath))


def _inside_grid(box: Box, rule: Rule) -> Box:
    def clipped(low: int, length: int, grid_low: int, grid_length: int) -> tuple[int, int]:
        if not grid_length:
            return low, length
        return max(low, grid_low), min(low + length, grid_low + grid_length) - max(low, grid_low)

    if (grid := dynamics_of(rule).grid) is None:
        return box
    left, width = clipped(box[0], box[2], grid.left, grid.width)
    top, height = clipped(box[1], box[3], grid.top, grid.height)
    return left, top, width, height


def _line(start: Cell, end: Cell) -> list[Cell]:
    """Cells that touch, from one end to the other. Integers keep it exact far from the origin."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    return [
        (start[0] + (dx * at + steps // 2) // steps, start[1] + (dy * at + steps // 2) // steps)
        for at in range(steps + 1)
    ]
