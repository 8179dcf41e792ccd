"""A rule as the engines see it, whatever its spelling was."""

from typing import Literal, NamedTuple

Box = tuple[int, int, int, int]  # left, top, width, height


class Grid(NamedTuple):
    """A bounded grid as Golly defines it. A width or height of 0 is unbounded."""

    kind: Literal["P", "T", "K", "C", "S"]  # plane, torus, Klein bottle, cross-surface, sphere
    width: int
    height: int
    horizontal_shift: int = 0  # "T30+5,20": along the top and bottom edges
    vertical_shift: int = 0  # "T30,20+5": along the left and right edges
    horizontal_twist: bool = False  # "K30*,20": the top and bottom edges join reversed
    vertical_twist: bool = False  # "K30,20*": the left and right edges join reversed

    @property
    def left(self) -> int:
        return -(self.width // 2)

    @property
    def top(self) -> int:
        return -(self.height // 2)


class Dynamics(NamedTuple):
    """Transition tables, the number of states, and the grid.

    A table has one byte, 0 or 1, for each of the 512 neighbourhoods of state-1 cells:

        bit 8  7  6       NW N NE
            5  4  3       W  C  E
            2  1  0       SW S SE

    Entry 0 is always 0. A B0 rule is already rewritten for cells stored against an empty
    background, and so may need two tables: generation g steps by `tables[g % len(tables)]`.
    With more than two states, a cell in state 1 that does not survive goes to state 2 and ages
    until it passes `states - 1` and dies. Only a cell in state 0 can be born.
    """

    tables: tuple[bytes, ...]
    states: int = 2
    grid: Grid | None = None

    @property
    def plane_count(self) -> int:
        """Bit planes needed to hold a state. Plane i holds bit i."""
        return (self.states - 1).bit_length()
