"""Settles a pattern on the board, if the board runs its rule and it fits."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from wlgol.analysis.ash import Ash
from wlgol.analysis.board._board import RADIUS, Settler
from wlgol.analysis.board.shapes import Shapes
from wlgol.analysis.boxes import box_of, longer_side
from wlgol.analysis.clusters import Cluster
from wlgol.analysis.trajectory import Advancer
from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.rule import Rule, dynamics_of

_MAX_CELLS = 30_000
_MAX_COORDINATE = 2**50  # a pattern beyond this is moved before it is loaded
_MAX_IDLE = 4

# Boards are kept for the shapes that they know. A board in use is taken out, so none is shared.
_idle: dict[tuple[Rule, int], "Board"] = {}


def board_tables(rule: Rule, generation: int) -> tuple[bytes, ...] | None:
    """The table for this generation and any other for the next, if the board runs the rule."""
    dynamics = dynamics_of(rule)
    if dynamics.grid or not (tables := dynamics.life_like_tables):
        return None
    return tables[::-1] if generation % 2 else tables


def board_for(rule: Rule, generation: int = 0) -> "Board | None":
    """A board to use in a `with` block, for patterns that are at such a generation."""
    parity = generation % dynamics_of(rule).phase_count
    if board := _idle.pop((rule, parity), None):
        return board
    tables = board_tables(rule, parity)
    return Board(rule, parity, tables) if tables else None


@contextmanager
def settled_on_board(pattern: Pattern, max_generations: int) -> Iterator["Board | None"]:
    """The board on which the pattern has just settled, or None if the board cannot tell."""
    fits = longer_side(pattern) < 2 * RADIUS and pattern.population <= _MAX_CELLS
    with (fits and board_for(pattern.rule, pattern.generation)) or nullcontext() as board:
        yield board if board and board.settle(pattern, max_generations) else None


def ash_on_board(pattern: Pattern, max_generations: int, advance: Advancer) -> Ash | None:
    """None if the board cannot tell. The ash of a pattern that dies has no clusters."""
    with settled_on_board(pattern, max_generations) as board:
        if board is None or (lifespan := board.lifespan()) is None:
            return None
        clusters = board.clusters(pattern.generation)
    return Ash(advance(pattern, lifespan), clusters)


class Board:
    """`settle` or `settle_rows` runs a pattern, and the other methods then describe its ash."""

    def __init__(self, rule: Rule, parity: int, tables: tuple[bytes, ...]) -> None:
        self._rule, self._parity = rule, parity
        self._settler = Settler(tables, rule.states, Shapes(rule, parity).describe)
        self._centre = 0, 0
        self.codes, self.lifespan = self._settler.codes, self._settler.lifespan
        self.settles_by, self.settle_rows = self._settler.settles_by, self._settler.settle

    def __enter__(self) -> "Board":
        return self

    def __exit__(self, *exception: object) -> None:
        self._settler.forget_source()
        if len(_idle) >= _MAX_IDLE:
            _idle.clear()
        _idle[self._rule, self._parity] = self

    def settle(self, pattern: Pattern, max_generations: int) -> bool:
        """Whether a pattern, which must fit the board, was proved to be ash in time."""
        left, top, width, height = box_of(pattern)
        x, y = self._centre = left + width // 2 - 8, top + height // 2 - 8  # as for a soup
        if abs(x) + abs(y) > _MAX_COORDINATE:
            pattern, x, y = pattern.translate(-x, -y), 0, 0
        return self._settler.settle(planes_of(pattern), -x, -y, max_generations)

    def clusters(self, generation: int) -> list[Cluster]:
        """The clusters of the ash. `generation` is that of the pattern that `settle` was given."""
        age = generation - self._parity + self._settler.proved_at
        found, (left, top) = self._settler.clusters(), self._centre
        cycles = {shape: shape.cycle(age) for shape in {shape for shape, _ in found}}
        return [
            Cluster(cycles[shape].start.translate(*origin), origin, cycles[shape])
            for shape, origin in ((shape, (left + x, top + y)) for shape, (x, y) in found)
        ]
