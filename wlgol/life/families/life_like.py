"""Rules that are a table over 3×3 cells, with or without the ageing states of Generations."""

from collections.abc import Hashable
from functools import cached_property
from typing import Literal, NamedTuple

from wlgol.life.dynamics import (
    Dynamics,
    FlatStepper,
    HashLifeStepper,
    StreamLifeStepper,
    TileStepper,
)
from wlgol.life.families.grids import parse_grid, spell_grid
from wlgol.life.families.life_like_notations import parse_transitions
from wlgol.life.families.neighbourhoods import ALL_NEIGHBOURS, NE, NEIGHBOURHOODS, SW, is_symmetric
from wlgol.life.orientation import HEXAGONAL, SQUARE, Lattice, Orientation
from wlgol.trees.geometry import Grid

StateFamily = Literal["Generations", "History", "Super", "Investigator"]


class StateRule(NamedTuple):
    """A two-state table, and the states that a family adds to it. Life is Generations with two."""

    table: bytes
    states: int
    family: StateFamily = "Generations"
    neighbours: int = ALL_NEIGHBOURS  # the cells by which marks are "next to" each other


class LifeLike(Dynamics):
    """A table has one byte, 0 or 1, for each of the 512 neighbourhoods of state-1 cells:

        bit 8  7  6       NW N NE
            5  4  3       W  C  E
            2  1  0       SW S SE

    Entry 0 is always 0. Generation g steps by `tables[g % len(tables)]`. With more than two
    states, a cell in state 1 that does not survive goes to state 2, and ages until it passes
    `states - 1` and dies. Only a cell in state 0 can be born.
    """

    def __init__(
        self,
        tables: tuple[bytes, ...],
        states: int = 2,
        grid: Grid | None = None,
        is_generations: bool = False,  # spelt as one, even if it has only two states
    ) -> None:
        self.tables, self.states, self.grid = tables, states, grid
        self._is_spelt_as_generations = is_generations or states > 2

    def identity(self) -> Hashable:
        return self.tables, self.states

    @property
    def is_generations(self) -> bool:
        return self.states > 2

    @property
    def phase_count(self) -> int:
        return len(self.tables)

    @cached_property
    def lattice(self) -> Lattice:
        """A rule that ignores NE and SW is hexagonal, unless it has more symmetry on squares."""
        if any(t[cells] != t[cells & ~(NE | SW)] for t in self.tables for cells in NEIGHBOURHOODS):
            return SQUARE
        return max(SQUARE, HEXAGONAL, key=lambda lattice: len(self._symmetries_on(lattice)))

    @cached_property
    def symmetries(self) -> tuple[Orientation, ...]:
        return self._symmetries_on(self.lattice)

    def _symmetries_on(self, lattice: Lattice) -> tuple[Orientation, ...]:
        return tuple(
            orientation
            for orientation in lattice.orientations
            if all(is_symmetric(table, orientation) for table in self.tables)
        )

    @property
    def states_in_leaves(self) -> bool:
        return self._is_spelt_as_generations

    @property
    def life_like_tables(self) -> tuple[bytes, ...]:
        return self.tables

    @property
    def state_rule(self) -> StateRule:
        """For Generations, which has only one phase."""
        return StateRule(self.tables[0], self.states)

    def tile_stepper(self, threads: int) -> TileStepper:
        from wlgol._life import TileEngine
        from wlgol.kernels._tile_kernel import BitKernel

        phases = [StateRule(table, self.states) for table in self.tables]
        return TileEngine(BitKernel(phases), self.grid, threads)

    def flat_stepper(self, threads: int) -> FlatStepper:
        from wlgol.tiles._flat import FlatEngine

        phases = [StateRule(table, self.states) for table in self.tables]
        return FlatEngine(phases, self.grid, threads)

    def hashlife_stepper(self, threads: int) -> HashLifeStepper:
        from wlgol.hashlife._hashlife import HashLife, StateHashLife

        if self.states > 2:
            return StateHashLife(self.state_rule, threads)
        return HashLife(self.tables, threads)

    def streamlife_stepper(self, threads: int) -> StreamLifeStepper | None:
        from wlgol.hashlife._hashlife import StreamLife

        is_eligible = self.states == 2 and self.phase_count == 1
        return StreamLife(self.tables[0], threads) if is_eligible else None


def parse(stem: str, suffix: str) -> tuple[str, LifeLike] | None:
    if (transitions := parse_transitions(stem)) is None:
        return None
    grid = parse_grid(suffix) if suffix else None
    tables = against_empty_background(transitions.table)
    dynamics = LifeLike(tables, transitions.states, grid, transitions.is_generations)
    return transitions.spelling + spell_grid(grid), dynamics


def against_empty_background(table: bytes) -> tuple[bytes, ...]:
    """Rewrite a rule with B0, which would fill the plane, for cells that differ from the plane."""
    if not table[0]:
        return (table,)
    inverted_output = bytes(1 - state for state in table)
    if table[-1]:  # the background stays on: invert both what is read and what is written
        return (inverted_output[::-1],)
    return inverted_output, table[::-1]  # it blinks: invert on the way out, then on the way in
