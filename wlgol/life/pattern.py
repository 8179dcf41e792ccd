"""Pattern, the one value that files, edits, engines and the window all exchange.

The class is public. The functions after it are for the other layers of wlgol.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from operator import index
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsIndex, final

from wlgol.errors import LimitError, OffGridError, PatternError, RuleError
from wlgol.life import planes as plane_ops
from wlgol.life.counts import MAX_BITS, MAX_GENERATIONS
from wlgol.life.dynamics import Planes
from wlgol.life.orientation import IDENTITY, Lattice, Orientation
from wlgol.life.rule import LIFE, Rule, dynamics_of, restore_rule
from wlgol.life.wrapping import wrapped
from wlgol.store._store import allow_over_budget
from wlgol.trees._bands import cells as union_cells
from wlgol.trees._bands import population as union_population
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from wlgol.analysis.objects import PatternObject
    from wlgol.life.engines.runner import Runner

Point = tuple[float, float]  # whole numbers are the centres of cells, and halves their edges
Lines = tuple[str, ...]


class _Analysis(Protocol):
    def objects_of(self, pattern: Pattern) -> list[PatternObject]: ...
    def rewound(self, pattern: Pattern, generations: int) -> Pattern: ...
    def phases_of(self, pattern: Pattern) -> list[Pattern]: ...


class _Labels(Protocol):
    def moved(self, comments: Lines, dx: int, dy: int, turn: Orientation) -> Lines: ...
    def delayed(self, comments: Lines, generations: int) -> Lines: ...
    def wrapped_on(self, comments: Lines, rule: Rule, generation: int) -> Lines: ...


class _MovedComments:
    """Comments whose labels are rewritten only when read, since analysis moves cells very often."""

    def __init__(self, comments: Comments, dx: int, dy: int, turn: Orientation = IDENTITY) -> None:
        if isinstance(comments, _MovedComments):
            x, y = turn.map(*comments.move)
            dx, dy, turn = x + dx, y + dy, comments.turn.then(turn)
            comments = comments.original
        else:
            dy += turn.dy
        self.original: Lines = comments
        self.move: tuple[int, int] = dx, dy
        self.turn: Orientation = Orientation(*turn[:4])

    @cached_property
    def lines(self) -> Lines:
        lines = self.original
        return _labels().moved(lines, *self.move, self.turn) if may_have_script(lines) else lines


Comments = Lines | _MovedComments


@final
class Pattern:
    """Cells under a rule at some generation. x grows to the right and y grows down.

    A pattern never changes: each operation returns a new one, which shares memory with it.
    `Pattern(rule)` is empty; `wlgol.load`, `from_cells` and `from_numpy` make the others.
    On a bounded grid, cells wrap across joined edges. An operation that would lose any raises a
    `PatternError`.
    """

    __slots__ = ("__weakref__", "_comments", "_generation", "_planes", "_population", "_rule")
    _planes: Planes
    _rule: Rule
    _generation: int
    _comments: Comments
    _population: int | None  # memoised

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
        return _placed_on_grid(plane_ops.moved(from_array(array, rule), left, top), rule)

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
        """The comments from the pattern's file, a line each. Labels in them move with the cells."""
        comments = self._comments
        return comments if isinstance(comments, tuple) else comments.lines

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        if self._population is None:
            self._population = union_population(self._planes)
        return self._population

    @property
    def bbox(self) -> Box | None:
        """The smallest (left, top, width, height) round the cells, or None if there are none."""
        return plane_ops.bounds(self._planes)

    def __getitem__(self, cell: tuple[int, int]) -> int:
        """The state of the cell at `pattern[x, y]`."""
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise TypeError("a cell is pattern[x, y]; pattern.cells() lists them")
        x, y = map(index, cell)
        return plane_ops.state_at(self._planes, (x, y))

    def cells(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each cell that is not in state 0, row by row."""
        return union_cells(self._planes)

    def to_numpy(self, box: Box | None = None) -> NDArray[np.uint8]:
        """The states, indexed [y, x], within (left, top, width, height); by default `bbox`."""
        from wlgol.life.arrays import to_array

        box = (self.bbox or (0, 0, 0, 0)) if box is None else checked_box(*box)
        return to_array(self._planes, box)

    def advance(
        self,
        generations: int = 1,
        *,
        engine: Literal["auto", "tiles", "flat", "hashlife", "streamlife"] = "auto",
        threads: int | None = None,
    ) -> Pattern:
        """The pattern that many generations later. Every engine gives the same cells."""
        if (generations := index(generations)) < 0:
            raise ValueError("a pattern cannot be advanced backwards")
        runner = _runner_class().idle(engine, threads)
        later = advance_with(runner, self, generations)
        runner.rest(later)
        return later

    def populations(self, generations: int, step: int = 1) -> list[int]:
        """The population now, and after every `step` generations, up to `generations`."""
        generations, step = index(generations), index(step)
        if generations < 0 or step < 1:
            raise ValueError("a series needs generations from 0 up, and a step from 1 up")
        _check_generation(self._generation + generations)
        runner, dynamics = _runner_class()(), dynamics_of(self._rule)
        series = runner.populations(
            dynamics, self._planes, self._generation, generations // step, step
        )
        return [self.population, *series]

    def with_rule(self, rule: Rule | str) -> Pattern:
        """The same cells under another rule. Every live cell of a rule with marks stays alive.

        Otherwise cells in a state that the new rule lacks are dropped.
        """
        if (rule := Rule(rule)) == self._rule:
            return _new(self._planes, rule, self._generation, self._comments)
        planes = dynamics_of(self._rule).converted(self._planes, dynamics_of(rule))
        return fitted(self, planes, rule)

    def with_comments(self, lines: Iterable[str] | str) -> Pattern:
        """The same cells with other comments. Text with line breaks becomes several lines."""
        texts = [lines] if isinstance(lines, str) else lines
        return replace(self, comments=[line for t in texts for line in str.splitlines(t) or [""]])

    def with_generation(self, generation: int) -> Pattern:
        """The same cells, counted as that generation."""
        if (generation := index(generation)) < 0:
            raise ValueError("a generation cannot be negative")
        if (generation - self._generation) % dynamics_of(self._rule).phase_count:
            raise RuleError(
                f"odd and even generations differ in {self._rule}; advance the pattern by 1 first"
            )
        comments = self.comments
        if may_have_script(comments):
            comments = _labels().delayed(comments, generation - self._generation)
        return replace(self, generation=generation, comments=comments)

    def translate(self, dx: int, dy: int) -> Pattern:
        """Moved right by `dx` and down by `dy`."""
        dx, dy = index(dx), index(dy)
        return fitted(with_labels_moved(self, dx, dy), plane_ops.moved(self._planes, dx, dy))

    def rotate(self, turns: int = 1, *, about: Point | None = None) -> Pattern:
        """Turned clockwise, about a point or else keeping `bbox`'s top left.

        A turn is a quarter on squares, a sixth on hexagons, and a half on triangles.
        """
        choices = self._lattice.turns
        return self._reoriented(choices[index(turns) % len(choices)], about)

    def flip_x(self, *, about: Point | float | None = None) -> Pattern:
        """Mirrored left to right, about a point or a column, or else within `bbox`."""
        point = about if about is None or isinstance(about, Iterable) else (about, 0)
        return self._reoriented(self._lattice.flip_x, point)

    def flip_y(self, *, about: Point | float | None = None) -> Pattern:
        """Mirrored top to bottom, about a point or a row, or else within `bbox`."""
        point = about if about is None or isinstance(about, Iterable) else (0, about)
        return self._reoriented(self._lattice.flip_y, point)

    def orientations(self) -> list[Pattern]:
        """The distinct turns and flips that the rule allows and the grid holds, this one first."""
        images: dict[Pattern, None] = {}
        for orientation in (IDENTITY, *dynamics_of(self._rule).symmetries):
            with suppress(OffGridError):
                images[self._reoriented(orientation, None)] = None
        return list(images)

    def components(self) -> list[Pattern]:
        """The groups of cells that touch, each where it is, in reading order."""
        from wlgol.life.matching import components

        return list(map(self._with, components(self._planes, self._lattice)))

    def find(self, target: Pattern) -> list[tuple[int, int]]:
        """Each (dx, dy) that moves `target` on to equal cells that have only dead ones around."""
        from wlgol.life.matching import find

        cells, target = self._under_one_rule(_checked("find", target))
        if not target:
            raise ValueError("an empty pattern would be found everywhere")
        return find(cells._planes, target._planes, dynamics_of(cells._rule))

    def objects(self) -> list[PatternObject]:
        """The still lifes, oscillators and spaceships as they are now, in reading order.

        Any cells that do not repeat when they are run alone are one more object, the last.
        """
        return _analysis().objects_of(self)

    def rewind(self, generations: int = 1) -> Pattern:
        """An earlier pattern of the same objects, which gives this one when it is advanced.

        Raises `PatternError` if there is none. The generation stops at 0.
        """
        if (generations := index(generations)) < 0:
            raise ValueError("a pattern cannot be rewound forwards")
        return _analysis().rewound(self, generations) if generations else self

    def replace(self, old: Pattern, new: Pattern) -> Pattern:
        """With each isolated `old`, in any orientation and phase, changed to `new` likewise.

        `new` is moved, turned and advanced just as `old` had to be, so their places matter.
        """
        from wlgol.life.matching import replaced

        self._under_one_rule(_checked("replace", old))
        mine, _ = self._under_one_rule(_checked("replace", new))
        if not live_cells(old):
            raise ValueError("an empty pattern would be found everywhere")
        alive, pairs = self.with_rule(self._rule.base), []
        dynamics, rule = dynamics_of(alive._rule), mine._rule.on_grid(None)
        new = assemble(new._planes, new._rule.on_grid(None), old._generation)
        for phase in _analysis().phases_of(old):
            if (phase._generation - self._generation) % dynamics.phase_count == 0:
                new = new.advance(phase._generation - new._generation)
                pairs.append((phase._planes, new.with_rule(rule)._planes))
        removed, added = replaced(alive._planes, pairs, dynamics, dynamics_of(rule))
        return painted(mine, removed, 0) | mine._with_overlapping(added)

    def convolve(self, other: Pattern) -> Pattern:
        """A copy of `other` moved by the (x, y) of each live cell. The result stays compressed."""
        from wlgol.life.matching import copies

        mine, other = self._under_one_rule(_checked("convolve", other))
        planes = copies(live_cells(mine), other._planes, dynamics_of(mine._rule))
        return mine._with_overlapping(planes)

    def canonical(self) -> Pattern:
        """The same value for every place and orientation. It is at the origin, on the plane."""
        from wlgol.life.matching import canonical

        planes = canonical(self._planes, dynamics_of(self._rule))
        result = _new(planes, self._rule.on_grid(None), self._generation, self._comments)
        if (box := result.bbox) and may_have_script(self.comments):  # find how the cells got there
            for image in result._with(self._planes).orientations():
                left, top, _, _ = image.bbox or box
                if (image := image.translate(box[0] - left, box[1] - top)) == result:
                    return image
        return result

    def crop(self, x: int, y: int, width: int, height: int) -> Pattern:
        """Only the cells within a rectangle, where they are."""
        return self._with(plane_ops.cropped(self._planes, checked_box(x, y, width, height)))

    def __or__(self, other: Pattern) -> Pattern:
        """The cells of either, in this pattern's state where both have one."""
        return self._combined(other, plane_ops.union)

    def __and__(self, other: Pattern) -> Pattern:
        """The cells of this pattern where the other has one too."""
        return self._combined(other, plane_ops.intersection)

    def __xor__(self, other: Pattern) -> Pattern:
        """The cells that only one of the two has."""
        return self._combined(other, plane_ops.symmetric_difference)

    def __sub__(self, other: Pattern) -> Pattern:
        """The cells of this pattern where the other has none."""
        return self._combined(other, plane_ops.difference)

    def __le__(self, other: Pattern) -> bool:
        """Whether the other has each cell of this pattern, in the same state."""
        if not isinstance(other, Pattern):
            return NotImplemented
        mine, theirs = self._under_one_rule(other)
        return plane_ops.intersection(theirs._planes, mine._planes) == mine._planes

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        if copy is False:
            raise ValueError("a pattern holds no array, so one cannot be had without a copy")
        if np.dtype(dtype) == object:  # an array of patterns is wanted, so be one element of it
            element = np.empty((), object)
            element[()] = self
            return element
        return self.to_numpy().astype(dtype or "uint8", copy=False)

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
        from wlgol.view.picture import notebook_png  # this goes up the layers

        with allow_over_budget():
            return notebook_png(self)

    def __reduce__(self) -> tuple[Callable[..., Pattern], tuple[object, ...]]:
        packed, text = tuple(map(pack, self._planes)), dynamics_of(self._rule).text
        return _unpickle, (2, (packed, str(self._rule), self._generation, self.comments, text))

    @property
    def _lattice(self) -> Lattice:
        return dynamics_of(self._rule).lattice

    def _identity(self) -> tuple[Planes, Rule, int]:
        phase = self._generation % dynamics_of(self._rule).phase_count
        return self._planes, self._rule, phase

    def _with(self, planes: Planes) -> Pattern:
        """For planes that are known to suit the rule and its grid."""
        return _new(planes, self._rule, self._generation, self._comments)

    def _with_overlapping(self, planes: Planes) -> Pattern:
        """For copies of a pattern, which may land on each other when they wrap round the grid."""
        dynamics = dynamics_of(self._rule)
        has_dead_edges = dynamics.grid and dynamics.grid.kind == "P"
        return fitted(self, planes if has_dead_edges else wrapped(planes, dynamics))

    def _reoriented(self, orientation: Orientation, about: Point | None) -> Pattern:
        dynamics = dynamics_of(self._rule)
        turned = plane_ops.oriented(self._planes, orientation, dynamics)
        if about is None:  # keep the top-left corner of the box, as nearly as the lattice allows
            if (before := self.bbox) is None or (after := plane_ops.bounds(turned)) is None:
                return self
            dx, dy = before[0] - after[0], before[1] - after[1]
            dx += not self._lattice.allows_move(dx, dy)
        else:  # the move that takes the point's image back to the point, worked out in half cells
            x, y = map(_doubled, about)
            to_x, to_y = orientation.map(x, y)
            (dx, odd_x), (dy, odd_y) = divmod(x - to_x, 2), divmod(y - to_y - orientation.dy, 2)
            if odd_x or odd_y or not self._lattice.allows_move(dx, dy):
                raise ValueError(f"about {about}, the cells would not land on cells")
        return fitted(with_labels_moved(self, dx, dy, orientation), plane_ops.moved(turned, dx, dy))

    def _combined(self, other: object, operation: Callable[[Planes, Planes], Planes]) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        mine, theirs = self._under_one_rule(other)
        first, second = dynamics_of(mine._rule).overlapped(mine._planes, theirs._planes)
        return mine._with(operation(first, second))

    def _under_one_rule(self, other: Pattern) -> tuple[Pattern, Pattern]:
        """Both patterns. If their rules differ only in marks, the one with more states serves."""
        if self._rule is other._rule or self._rule == other._rule:
            return self, other
        if self._rule.base != other._rule.base:
            raise RuleError(
                f"cannot combine patterns of {self._rule} and {other._rule}; see with_rule()"
            )
        rule = max(self._rule, other._rule, key=lambda rule: rule.states)
        return self.with_rule(rule), other.with_rule(rule)


def planes_of(pattern: Pattern) -> Planes:
    return pattern._planes


def occupied(pattern: Pattern) -> Tree:
    """The cells that are not in state 0."""
    return plane_ops.occupied(pattern._planes)


def live_cells(pattern: Pattern) -> Tree:
    """The cells that are not in state 0, less those that are only marks."""
    return dynamics_of(pattern._rule).live_cells(pattern._planes)


def assemble(
    planes: Iterable[Tree], rule: Rule, generation: int = 0, comments: Iterable[str] | Comments = ()
) -> Pattern:
    """A pattern from its parts, clipped to the rule's grid. Missing planes are empty."""
    _check_generation(generation)
    dynamics = dynamics_of(rule)
    planes = plane_ops.clipped(tuple(planes), dynamics.grid)
    planes += (Tree(),) * (dynamics.plane_count - len(planes))
    kept = comments if isinstance(comments, _MovedComments) else tuple(comments)
    return _new(planes, rule, generation, kept)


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


def fitted(pattern: Pattern, planes: Planes, rule: Rule | None = None) -> Pattern:
    """The pattern with other cells, which are wrapped on to its grid. None may be lost."""
    rule = rule or pattern._rule
    kept = wrapped(planes, dynamics_of(rule))
    comments = pattern._comments
    if kept is not planes:
        if lost := union_population(planes) - union_population(kept):
            cells = "1 cell" if lost == 1 else f"{lost:,} cells"
            raise OffGridError(f"{cells} would not fit on the grid of {rule}", lost)
        if may_have_script(pattern.comments):
            comments = _labels().wrapped_on(pattern.comments, rule, pattern._generation)
    return _new(kept, rule, pattern._generation, comments)


def may_have_script(comments: Iterable[str]) -> bool:
    """A quick test, which spares other patterns the loading of the code for labels and pastes."""
    return any("[[" in line for line in comments)


def with_labels_moved(pattern: Pattern, dx: int, dy: int, turn: Orientation = IDENTITY) -> Pattern:
    """The same cells, with the labels turned about the origin and then moved."""
    if not pattern._comments or (dx, dy, turn) == (0, 0, IDENTITY):
        return pattern
    comments = _MovedComments(pattern._comments, dx, dy, turn)
    return _new(pattern._planes, pattern._rule, pattern._generation, comments)


def checked_box(x: int, y: int, width: int, height: int) -> Box:
    """A box that a caller gave, as exact integers."""
    box = index(x), index(y), index(width), index(height)
    if width < 0 or height < 0:
        raise ValueError("a width or height cannot be negative")
    return box


def painted(pattern: Pattern, cells: Tree, state: int) -> Pattern:
    """The pattern with these cells, as far as they are on its grid, set to a state."""
    (cells,) = plane_ops.clipped((cells,), dynamics_of(pattern._rule).grid)
    return pattern._with(plane_ops.painted(pattern._planes, cells, state))


def advance_with(
    runner: Runner, pattern: Pattern, count: int, within: float | None = None
) -> Pattern:
    """Advance by `count` generations, or by as many as fit `within` seconds."""
    rule, generation = pattern._rule, pattern._generation
    _check_generation(generation + count)
    planes, done = runner.advance(dynamics_of(rule), pattern._planes, generation, count, within)
    return _new(planes, rule, generation + done, pattern._comments)


def _analysis() -> _Analysis:
    """An import that goes up the layers: objects are found by running parts of a pattern."""
    from wlgol.analysis import objects

    return objects


def _labels() -> _Labels:
    """An import that goes up the layers: labels are commands in the comments."""
    from wlgol.formats import labels

    return labels


def _checked(method: str, argument: Pattern) -> Pattern:
    if not isinstance(argument, Pattern):
        raise TypeError(f"{method} takes a Pattern, not {type(argument).__name__}")
    return argument


@cache
def _runner_class() -> type[Runner]:
    from wlgol.life.engines.runner import Runner  # reading and converting need no engine

    return Runner


def _new(planes: Planes, rule: Rule, generation: int, comments: Comments) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._planes, pattern._rule, pattern._generation = planes, rule, generation
    pattern._comments, pattern._population = comments, None
    return pattern


def _unpickle(version: int, parts: tuple[Any, ...]) -> Pattern:
    """Stored pickles refer to this function by its name and module."""
    if version not in (1, 2):
        raise PatternError(f"the pattern was pickled by a newer wlgol, in format {version}")
    packed, spelling, generation, comments = parts[:4]
    rule = restore_rule(spelling, parts[4] if version == 2 else None)
    return assemble(map(unpack, packed), rule, generation, comments)


def _placed_on_grid(planes: Planes, rule: Rule) -> Pattern:
    """Grids are centred and arrays are not, so refuse to drop cells that were asked for."""
    pattern = assemble(planes, rule)
    grid = dynamics_of(rule).grid
    if grid and pattern._planes[: len(planes)] != planes:
        raise PatternError(
            f"some cells lie off the grid of {rule}, whose top-left cell is {grid.left, grid.top}"
        )
    return pattern


def _doubled(coordinate: float) -> int:
    """Twice the coordinate, as an exact integer: floats and numpy's integers lose large values."""
    if isinstance(coordinate, SupportsIndex):
        return 2 * index(coordinate)
    if 2 * coordinate % 1:
        raise ValueError(f"about {coordinate}, the cells would not land on cells")
    return int(2 * coordinate)


def _check_generation(generation: int) -> None:
    if generation > MAX_GENERATIONS:
        raise LimitError(f"the generation would pass the limit of 2^{MAX_BITS}")
