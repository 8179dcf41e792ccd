"""Pattern, the one value that files, edits, engines and the window all exchange.

The class is public. The functions after it are for the other layers of wlgol.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import index
from typing import TYPE_CHECKING, Any, Literal, final

from wlgol.errors import LimitError, PatternError, RuleError
from wlgol.life import planes as layers
from wlgol.life.counts import MAX_BITS, MAX_GENERATIONS
from wlgol.life.dynamics import Box
from wlgol.life.planes import Planes
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from wlgol.life.engines.runner import Runner

_PICKLE_VERSION = 1


@final
class Pattern:
    """Cells under a rule at some generation. x grows to the right and y grows down.

    A pattern never changes: each operation returns a new one, which shares memory with it.
    `Pattern(rule)` is empty; `wlgol.load`, `from_cells` and `from_numpy` make the others.
    On a bounded grid, the cells that an operation puts off the grid are dropped.
    """

    __slots__ = ("__weakref__", "_comments", "_generation", "_occupied", "_planes", "_rule")
    _planes: Planes
    _rule: Rule
    _generation: int
    _comments: tuple[str, ...]
    _occupied: Tree | None  # memoised

    def __new__(cls, rule: Rule | str = LIFE) -> Pattern:
        return assemble((), Rule(rule))

    @staticmethod
    def from_cells(cells: Iterable[tuple[int, int]], rule: Rule | str = LIFE) -> Pattern:
        """A pattern with a live cell at each (x, y)."""
        return _placed_on_grid((Tree.from_cells(cells),), Rule(rule))

    @staticmethod
    def from_numpy(
        array: ArrayLike, rule: Rule | str = LIFE, origin: tuple[int, int] = (0, 0)
    ) -> Pattern:
        """A pattern from states indexed [y, x]. `origin` is the (x, y) of element [0, 0]."""
        from wlgol.life.arrays import from_array

        rule = Rule(rule)
        left, top = map(index, origin)
        return _placed_on_grid(layers.moved(from_array(array, rule), left, top), rule)

    @property
    def rule(self) -> Rule:
        """The rule, with its grid if that is bounded."""
        return self._rule

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._generation

    @property
    def comments(self) -> tuple[str, ...]:
        """The comments from the pattern's file, a line each."""
        return self._comments

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return occupied(self).population

    @property
    def bbox(self) -> Box | None:
        """The smallest (left, top, width, height) round the cells, or None if there are none."""
        return layers.bounds(self._planes)

    def __getitem__(self, cell: tuple[int, int]) -> int:
        """The state of the cell at `pattern[x, y]`."""
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise TypeError("a cell is pattern[x, y]; pattern.cells() lists them")
        x, y = map(index, cell)
        return sum(plane.contains(x, y) << bit for bit, plane in enumerate(self._planes))

    def cells(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each cell that is not in state 0, row by row."""
        return occupied(self).cells()

    def to_numpy(self, box: Box | None = None) -> NDArray[np.uint8]:
        """The states, indexed [y, x], within (left, top, width, height); by default `bbox`."""
        from wlgol.life.arrays import to_array

        box = (self.bbox or (0, 0, 0, 0)) if box is None else _checked_box(*box)
        return to_array(self._planes, box)

    def advance(
        self,
        generations: int = 1,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        threads: int | None = None,
    ) -> Pattern:
        """The pattern that many generations later. Every engine gives the same cells."""
        from wlgol.life.engines.runner import Runner

        generations = index(generations)
        if generations < 0:
            raise ValueError("a pattern cannot be advanced backwards")
        return advance_with(Runner(engine, threads), self, generations)

    def with_rule(self, rule: Rule | str) -> Pattern:
        """The same cells under another rule, but for those in a state that it lacks."""
        rule = Rule(rule)
        planes = layers.with_states(self._planes, dynamics_of(rule))
        return assemble(planes, rule, self._generation, self._comments)

    def translate(self, dx: int, dy: int) -> Pattern:
        """Moved right by `dx` and down by `dy`."""
        return replace(self, planes=layers.moved(self._planes, index(dx), index(dy)))

    def rotate(self, turns: int = 1) -> Pattern:
        """Turned clockwise by quarter turns. The top-left corner of `bbox` stays in place."""
        return self._reoriented(layers.ROTATIONS[index(turns) % 4])

    def flip_x(self) -> Pattern:
        """Mirrored left to right within `bbox`."""
        return self._reoriented(Tree.flip_x)

    def flip_y(self) -> Pattern:
        """Mirrored top to bottom within `bbox`."""
        return self._reoriented(Tree.flip_y)

    def crop(self, x: int, y: int, width: int, height: int) -> Pattern:
        """Only the cells within a rectangle, where they are."""
        box = _checked_box(x, y, width, height)
        return replace(self, planes=[plane.crop(*box) for plane in self._planes])

    def __or__(self, other: Pattern) -> Pattern:
        """The cells of either, in this pattern's state where both have one."""
        return self._combined(other, layers.union)

    def __and__(self, other: Pattern) -> Pattern:
        """The cells of this pattern where the other has one too."""
        return self._combined(other, layers.intersection)

    def __xor__(self, other: Pattern) -> Pattern:
        """The cells that only one of the two has."""
        return self._combined(other, layers.symmetric_difference)

    def __sub__(self, other: Pattern) -> Pattern:
        """The cells of this pattern where the other has none."""
        return self._combined(other, layers.difference)

    def __bool__(self) -> bool:
        """Whether there are any cells."""
        return any(self._planes)

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if type(other) is Pattern else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return (
            f"<Pattern rule={self._rule} generation={self._generation}"
            f" population={self.population} bbox={self.bbox}>"
        )

    def _repr_png_(self) -> bytes:
        from wlgol.life.preview import png_of

        return png_of(occupied(self))

    def __reduce__(self) -> tuple[Callable[..., Pattern], tuple[object, ...]]:
        packed = tuple(map(pack, self._planes))
        parts = packed, str(self._rule), self._generation, self._comments
        return _unpickle, (_PICKLE_VERSION, parts)

    def _identity(self) -> tuple[Planes, Rule, int]:
        phase = self._generation % dynamics_of(self._rule).phase_count
        return self._planes, self._rule, phase

    def _reoriented(self, turn: Callable[[Tree], Tree]) -> Pattern:
        return replace(self, planes=layers.reoriented(self._planes, turn))

    def _combined(self, other: object, operation: Callable[[Planes, Planes], Planes]) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        if self._rule != other._rule:
            raise RuleError(
                f"cannot combine patterns of {self._rule} and {other._rule}; see with_rule()"
            )
        planes = operation(self._planes, other._planes)
        return _new(planes, self._rule, self._generation, self._comments)


def planes_of(pattern: Pattern) -> Planes:
    return pattern._planes


def occupied(pattern: Pattern) -> Tree:
    """The cells that are not in state 0."""
    if pattern._occupied is None:
        pattern._occupied = layers.occupied(pattern._planes)
    return pattern._occupied


def assemble(
    planes: Iterable[Tree], rule: Rule, generation: int = 0, comments: Iterable[str] = ()
) -> Pattern:
    """A pattern from its parts, clipped to the rule's grid. Missing planes are empty."""
    _check_generation(generation)
    dynamics = dynamics_of(rule)
    planes = layers.clipped(tuple(planes), dynamics.grid)
    planes += (Tree(),) * (dynamics.plane_count - len(planes))
    return _new(planes, rule, generation, tuple(comments))


def replace(
    pattern: Pattern,
    *,
    planes: Iterable[Tree] | None = None,
    generation: int | None = None,
    comments: Iterable[str] | None = None,
) -> Pattern:
    return assemble(
        pattern._planes if planes is None else planes,
        pattern._rule,
        pattern._generation if generation is None else generation,
        pattern._comments if comments is None else comments,
    )


def painted(pattern: Pattern, cells: Tree, state: int) -> Pattern:
    """The pattern with these cells, as far as they are on its grid, set to a state."""
    (cells,) = layers.clipped((cells,), dynamics_of(pattern._rule).grid)
    planes = layers.painted(pattern._planes, cells, state)
    return _new(planes, pattern._rule, pattern._generation, pattern._comments)


def advance_with(
    runner: Runner, pattern: Pattern, count: int, within: float | None = None
) -> Pattern:
    """Advance by `count` generations, or by as many as fit `within` seconds."""
    rule, generation = pattern._rule, pattern._generation
    _check_generation(generation + count)
    planes, done = runner.advance(dynamics_of(rule), pattern._planes, generation, count, within)
    return _new(planes, rule, generation + done, pattern._comments)


def _new(planes: Planes, rule: Rule, generation: int, comments: tuple[str, ...]) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._planes, pattern._rule, pattern._generation = planes, rule, generation
    pattern._comments, pattern._occupied = comments, None
    return pattern


def _unpickle(version: int, parts: tuple[Any, ...]) -> Pattern:
    """Stored pickles refer to this function by its name and module."""
    if version != _PICKLE_VERSION:
        raise PatternError(f"the pattern was pickled by a newer wlgol, in format {version}")
    packed, rule, generation, comments = parts
    return assemble(map(unpack, packed), Rule(rule), generation, comments)


def _placed_on_grid(planes: Planes, rule: Rule) -> Pattern:
    """Grids are centred and arrays are not, so refuse to drop cells that were asked for."""
    pattern = assemble(planes, rule)
    grid = dynamics_of(rule).grid
    if grid and pattern._planes[: len(planes)] != planes:
        raise PatternError(
            f"some cells lie off the grid of {rule}, whose top-left cell is {grid.left, grid.top}"
        )
    return pattern


def _check_generation(generation: int) -> None:
    if generation > MAX_GENERATIONS:
        raise LimitError(f"the generation would pass the limit of 2^{MAX_BITS}")


def _checked_box(x: int, y: int, width: int, height: int) -> Box:
    box = index(x), index(y), index(width), index(height)
    if width < 0 or height < 0:
        raise ValueError("a width or height cannot be negative")
    return box
