"""The one interface through which the rest of wlgol asks about a rule.

Each family in `life/families` subclasses `Dynamics`. No other code asks which family a rule is of.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple, Protocol, Self

from wlgol.life.orientation import SQUARE, Lattice, Orientation
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Grid

Planes = tuple[Tree, ...]  # tree i has the cells whose state has bit i set

# Among a rule's colours, these stand for the theme's: of a live cell, and of where one has been.
THEME_CELL, THEME_TRAIL = -1, -2


class Shape(NamedTuple):
    """An icon that the view draws, such as "circle" or "arrow"."""

    name: str
    turns: int = 0  # quarters, anticlockwise
    is_cut_out: bool = False  # of a filled cell
    is_stencil: bool = True  # it takes the colour of its state


class Picture(NamedTuple):
    """An icon that a rule file gives."""

    side: int
    rgba: bytes
    is_stencil: bool


Icon = Shape | Picture


class Icons:
    """An icon for each state from 1, in one size or several. Sets are compared by identity."""

    def __init__(self, *sizes: tuple[Icon, ...]) -> None:
        self._sizes = sizes

    def for_side(self, side: int) -> tuple[Icon, ...]:
        """The icons of the size that is nearest to `side` pixels."""
        return min(self._sizes, key=lambda icons: abs(getattr(icons[0], "side", side) - side))


class Stepper(Protocol):
    """Holds a pattern, and steps it a generation at a time."""

    @property
    def tile_count(self) -> int:
        """The area that it holds, in tiles of 32×32 cells."""

    @property
    def awake_count(self) -> int:
        """How much of that area is doing more than blink."""

    def load(self, planes: Planes, generation: int) -> None:
        """Start from here. It costs nothing if this is what it holds."""

    def run(self, count: int, seconds: float) -> int:
        """Do from 1 to `count` generations, in about `seconds` at most, and say how many."""

    def planes(self) -> Planes: ...


class TileStepper(Stepper, Protocol):
    """Steps only the tiles that are awake."""

    @property
    def box(self) -> Box | None: ...

    def populations(self, count: int, step: int) -> list[int]:
        """Take `count` steps of `step` generations, and list the population after each."""


class FlatStepper(Stepper, Protocol):
    """Steps every cell of a rectangle."""

    def area_for(self, box: Box) -> int:
        """What `tile_count` would be for a pattern in this box."""


class HashLifeStepper(Protocol):
    def advance(
        self, planes: Planes, generation: int, count: int, deadline: float, level: int = 0
    ) -> Planes | None:
        """The cells `count` generations on, or None if `time.monotonic()` passes the deadline.

        With a `level`, only the centre of the square of that level about the origin is returned.
        """


class StreamLifeStepper(HashLifeStepper, Protocol):
    @property
    def passes(self) -> int:
        """How many times so far two streams in a square have been proved to pass each other."""

    @property
    def misses(self) -> int:
        """How many squares with cells in both of its trees have had to be cut finer instead."""


class Dynamics(ABC):
    """What a rule does, whatever its spelling. It is immutable, and equal if it does the same.

    Empty space always stays empty: a rule with B0 is rewritten for the cells that differ from the
    background.
    """

    states: int = 2
    grid: Grid | None = None

    @abstractmethod
    def identity(self) -> Hashable:
        """All that decides the evolution, but for the grid."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dynamics):
            return NotImplemented
        same_kind = type(self) is type(other) and self.grid == other.grid
        return same_kind and self.identity() == other.identity()

    def __hash__(self) -> int:
        return hash((self.identity(), self.grid))

    def on_grid(self, grid: Grid | None) -> Self:
        """The same rule on another grid, or on the plane."""
        from copy import copy  # few runs need it, and it slows start-up

        moved = copy(self)
        moved.grid = grid
        return moved

    # States

    @property
    def plane_count(self) -> int:
        """The bit planes needed to hold a state."""
        return (self.states - 1).bit_length()

    @property
    def colours(self) -> tuple[int, ...] | None:
        """0xRRGGBB or a `THEME_` colour for each state from 0, if the rule has its own."""
        return None

    @property
    def icons(self) -> Icons | None:
        return None

    @property
    def is_generations(self) -> bool:
        """Whether the states above 1 are the ages of cells that did not survive."""
        return False

    def state_name(self, state: int) -> str | None:
        has_ages = self.states == 2 or self.is_generations
        return ("dead", "alive", "dying")[min(state, 2)] if has_ages else None

    # Marks: the extra states of a History or Super rule, which annotate a two-state rule

    base_notation: str | None = None  # of that two-state rule, if this one has marks

    @property
    def has_marks(self) -> bool:
        return self.base_notation is not None

    def live_cells(self, planes: Planes) -> Tree:
        """The cells that are not in state 0, less those that are only marks."""
        return reduce(or_, planes)

    def walls(self, planes: Planes) -> Planes:
        """The marks that change how the live cells evolve."""
        return ()

    def converted(self, planes: Planes, target: "Dynamics") -> Planes:
        """The cells under another rule, without those whose state that rule lacks."""
        planes += (Tree(),) * (target.plane_count - len(planes))
        highest = target.states - 1
        above = Tree()  # the cells whose state exceeds `highest`, judged by the bits seen so far
        for bit, plane in enumerate(planes):
            above = plane & above if highest >> bit & 1 else plane | above
        return tuple(plane - above for plane in planes[: target.plane_count])

    def overlapped(self, first: Planes, second: Planes) -> tuple[Planes, Planes]:
        """Two sets of cells, each without what gives way to the other when they are combined."""
        return first, second

    # Space and time

    @property
    def reach(self) -> int:
        """The farthest, along an axis, that a cell can affect another in one generation."""
        return 1

    @property
    def phase_count(self) -> int:
        """2 if odd and even generations step differently, as under most B0 rules; else 1."""
        return 1

    @property
    def lattice(self) -> Lattice:
        return SQUARE

    @property
    @abstractmethod
    def symmetries(self) -> tuple[Orientation, ...]:
        """The lattice's orientations in which, on the plane, every pattern evolves alike."""

    def oriented_states(self, orientation: Orientation) -> Mapping[int, int]:
        """What each state that points somewhere becomes when its cell is turned or flipped."""
        return {}

    # Files

    @property
    def text(self) -> str | None:
        """The rule file that must travel with the spelling, if that alone does not define it."""
        return None

    @property
    def states_in_leaves(self) -> bool:
        """Whether Golly wants macrocell leaves of 2×2 states, rather than 8×8 pictures."""
        return True

    # Stepping

    @property
    def life_like_tables(self) -> tuple[bytes, ...] | None:
        """For a Life-like or Generations rule, each phase's 512-entry table of cells in state 1."""
        return None

    @abstractmethod
    def tile_stepper(self, threads: int) -> TileStepper: ...

    def flat_stepper(self, threads: int) -> FlatStepper | None:
        """None if the flat engine cannot run this family. It is asked only for plain grids."""
        return None

    def hashlife_stepper(self, threads: int) -> HashLifeStepper | None:
        """None if HashLife cannot run this family. It runs the plane, whatever the grid."""
        return None

    def streamlife_stepper(self, threads: int) -> StreamLifeStepper | None:
        """None unless the rule has two states, 3×3 cells and no B0."""
        return None
