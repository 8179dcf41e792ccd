"""Turns and flips, and the lattices that they belong to."""

from typing import NamedTuple


class Orientation(NamedTuple):
    """Takes the cell (x, y) to (xx·x + xy·y, yx·x + yy·y + dy)."""

    xx: int
    xy: int
    yx: int
    yy: int
    dy: int = 0  # 1 where a triangle that is turned over must land on a cell of the other parity

    def map(self, x: int, y: int) -> tuple[int, int]:
        return self.xx * x + self.xy * y, self.yx * x + self.yy * y + self.dy

    def then(self, other: "Orientation") -> "Orientation":
        """This one, followed by the other."""
        a, b = other, self
        return Orientation(
            a.xx * b.xx + a.xy * b.yx,
            a.xx * b.xy + a.xy * b.yy,
            a.yx * b.xx + a.yy * b.yx,
            a.yx * b.xy + a.yy * b.yy,
            a.yy * b.dy + a.dy,
        )


IDENTITY = Orientation(1, 0, 0, 1)


class Lattice(NamedTuple):
    """The shape of a rule's cells. Every lattice is stored, and drawn, on the square grid."""

    name: str
    turn: Orientation  # the smallest, clockwise
    flip_x: Orientation  # left to right
    flip_y: Orientation  # top to bottom
    adjacent: tuple[tuple[int, int], ...]  # the steps to the cells that touch one
    is_chequered: bool = False  # cells of two kinds alternate, like the colours of a chessboard

    @property
    def turns(self) -> tuple[Orientation, ...]:
        """Every turn, clockwise, starting with none."""
        turns = [IDENTITY]
        while (turned := turns[-1].then(self.turn)) != IDENTITY:
            turns.append(turned)
        return tuple(turns)

    @property
    def orientations(self) -> tuple[Orientation, ...]:
        """Every turn, and then the mirror image of each."""
        turns = self.turns
        return (*turns, *(turn.then(self.flip_x) for turn in turns))

    def allows_move(self, dx: int, dy: int) -> bool:
        """Whether a pattern behaves alike after the move. An odd one turns each triangle over."""
        return not (self.is_chequered and (dx + dy) % 2)


_AROUND = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)

SQUARE = Lattice(
    "square",
    turn=Orientation(0, -1, 1, 0),
    flip_x=Orientation(-1, 0, 0, 1),
    flip_y=Orientation(1, 0, 0, -1),
    adjacent=_AROUND,
)
# Each row of hexagons lies half a cell to the left of the one above, so NE and SW do not touch.
HEXAGONAL = Lattice(
    "hexagonal",
    turn=Orientation(1, -1, 1, 0),
    flip_x=Orientation(-1, 1, 0, 1),
    flip_y=Orientation(1, -1, 0, -1),
    adjacent=tuple((dx, dy) for dx, dy in _AROUND if dx != -dy),
)
# Triangles point up and down by turns.
TRIANGULAR = Lattice(
    "triangular",
    turn=Orientation(-1, 0, 0, -1, dy=1),
    flip_x=Orientation(-1, 0, 0, 1),
    flip_y=Orientation(1, 0, 0, -1, dy=1),
    adjacent=_AROUND,
    is_chequered=True,
)
