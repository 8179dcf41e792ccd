"""A compiled rule table, as the rest of wlgol sees it."""

from array import array
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Self

from wlgol.kernels._diagram import Diagram, DiagramTiles
from wlgol.life.dynamics import Dynamics, HashLifeStepper, Icons, TileStepper
from wlgol.life.families.tables.looks import (
    default_colours,
    distinct_colours,
    read_colours,
    read_icons,
    read_names,
)
from wlgol.life.families.tables.sections import Section, first_section
from wlgol.life.orientation import HEXAGONAL, IDENTITY, SQUARE, Lattice, Orientation
from wlgol.trees.geometry import Cell, Grid


class RuleTable(Dynamics):
    def __init__(
        self,
        name: str,
        diagram: Diagram,
        colours: tuple[int, ...] | None,
        state_names: Mapping[int, str],
        text: str | None = None,
        is_hexagonal: bool = False,  # declared so, whatever its symmetries
        pointers: Sequence[Mapping[Cell, int]] = (),  # each kind's states, by where they point
        icons: Icons | str | None = None,  # or the @ICONS section, which is read when first drawn
    ) -> None:
        self.name, self.diagram, self.states = name, diagram, diagram.states
        self.state_names, self._pointers = state_names, pointers
        self._colours, self._text, self._is_hexagonal = colours, text, is_hexagonal
        self._icons = icons
        self._original: RuleTable | None = None  # a copy keeps it in the weak caches of tables

    def identity(self) -> Hashable:
        return self.name, self.states, self._digest

    @cached_property
    def _digest(self) -> Hashable:
        return self.diagram.digest()

    def on_grid(self, grid: Grid | None) -> Self:
        moved = super().on_grid(grid)
        moved._original = self._original or self
        return moved

    @property
    def colours(self) -> tuple[int, ...] | None:
        return self._colours or (distinct_colours(self.states) if self.states > 2 else None)

    @cached_property
    def icons(self) -> Icons | None:
        icons = self._icons
        return read_icons(icons, self.states) if isinstance(icons, str) else icons

    def with_looks(self, sections: list[Section]) -> "RuleTable":
        """The same table, with the colours, names and icons that these sections give."""
        colours, names, icons = self._colours, self.state_names, self._icons
        if section := first_section(sections, "COLORS"):
            colours = read_colours(section, colours or default_colours(self.states))
        if section := first_section(sections, "NAMES"):
            names = {**names, **read_names(section)}
        if section := first_section(sections, "ICONS"):
            icons = section.body
        rest = self._text, self._is_hexagonal, self._pointers, icons
        return RuleTable(self.name, self.diagram, colours, names, *rest)

    def state_name(self, state: int) -> str | None:
        return self.state_names.get(state)

    @property
    def text(self) -> str | None:
        return self._text

    @cached_property
    def lattice(self) -> Lattice:
        """A tree cannot say that it is hexagonal, but it has more symmetry there if it is."""
        if self._is_hexagonal:
            return HEXAGONAL
        return max(SQUARE, HEXAGONAL, key=lambda lattice: len(self._symmetries_on(lattice)))

    @cached_property
    def symmetries(self) -> tuple[Orientation, ...]:
        return self._symmetries_on(self.lattice)

    def oriented_states(self, orientation: Orientation) -> Mapping[int, int]:
        """A stamp can be turned on another lattice, to where none of its states points."""
        return {
            state: kind.get(orientation.map(*step), state)
            for kind in self._pointers
            for step, state in kind.items()
        }

    def _symmetries_on(self, lattice: Lattice) -> tuple[Orientation, ...]:
        """Those that the transitions have, whether or not the file declares them."""
        upright = self._fingerprint(IDENTITY)
        return tuple(each for each in lattice.orientations if self._fingerprint(each) == upright)

    def _fingerprint(self, orientation: Orientation) -> int:
        """A hash of the turned rule that does not depend on the order in which cells are read.

        It is the rule as a polynomial, evaluated at a pseudo-random point (Blum, Chandra and
        Wegman, 1980).
        """
        offsets = (orientation.map(x, y) for x, y in self.diagram.offsets)
        return self.diagram.weighted_sum([_weights(offset, self.states) for offset in offsets])

    def tile_stepper(self, threads: int) -> TileStepper:
        from wlgol._life import TileEngine

        return TileEngine(DiagramTiles(self.diagram), self.grid, threads)

    def hashlife_stepper(self, threads: int) -> HashLifeStepper:
        from wlgol.hashlife._hashlife import TableHashLife

        return TableHashLife(self.diagram, self.identity(), threads)


def _weights(offset: tuple[int, int], states: int) -> "array[int]":
    """One for each state. They add up to 1, so a cell that the rule ignores has no effect."""
    from random import Random

    weights = array("Q", Random(repr(offset)).randbytes(8 * (states - 1)))
    weights.append((1 - sum(weights)) % (1 << 64))
    return weights
