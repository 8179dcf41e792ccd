"""apgsearch's soups, and the `soup:SEED[:SYMMETRY]` that names one.

A soup is the 256 bits of its seed's SHA-256, as a 16×16 square or a strip, copied by a symmetry.
Seeds are shared with Catagolue, so nothing here may change what one gives.
"""

import struct
from hashlib import sha256
from typing import NamedTuple, final

from wlgol.errors import PatternError
from wlgol.formats.symmetries import SYMMETRIES, symmetrised
from wlgol.trees._tree import Tree

_STRIP_WIDTHS = {"8x32": 32, "4x64": 64, "2x128": 128, "1x256": 256}
SOUP_SYMMETRIES = (*SYMMETRIES, *_STRIP_WIDTHS)

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_HALF, _SIDE = 16, 32
_SQUARE_ROWS, _BITMAP_ROWS = struct.Struct("<16H"), struct.Struct("<32I")


class SoupRows(NamedTuple):
    """Bit i of `rows[j]` is the cell (left + i, top + j)."""

    left: int
    top: int
    rows: tuple[int, ...]


def symmetry_named(text: str) -> str:
    """One of `SOUP_SYMMETRIES`, given in any case."""
    for name in SOUP_SYMMETRIES:
        if name.lower() == text.lower():
            return name
    raise PatternError(f"no symmetry {text!r}; choose from {', '.join(SOUP_SYMMETRIES)}")


def soup_name(seed: str, symmetry: str = "C1") -> str:
    """The PATTERN that opens a soup."""
    return f"soup:{seed}" if symmetry == "C1" and ":" not in seed else f"soup:{seed}:{symmetry}"


def soup_rows(seed: str, symmetry: str = "C1") -> SoupRows:
    """A soup as 16 rows of 16 bits in C1, as a strip, or else as 32 rows of 32."""
    bits = sha256(seed.encode("utf-8", "surrogateescape")).digest().translate(_REVERSED_BITS)
    if symmetry == "C1":
        return SoupRows(0, 0, _SQUARE_ROWS.unpack(bits))
    if symmetry in _STRIP_WIDTHS:
        step = _STRIP_WIDTHS[symmetry] // 8
        rows = (int.from_bytes(bits[at : at + step], "little") for at in range(0, len(bits), step))
        return SoupRows(0, 0, tuple(rows))
    square = _Bitmap.of((0,) * _HALF + _SQUARE_ROWS.unpack(bits)).translate(_HALF, 0)
    if symmetry == "C2_2" and not seed.startswith("l_"):  # apgsearch's versions differ here
        square = square.transpose()
    return SoupRows(-_HALF, -_HALF, symmetrised(square, SYMMETRIES[symmetry], _UPPER).rows())


def soup_cells(seed: str, symmetry: str = "C1") -> Tree:
    left, top, rows = soup_rows(seed, symmetry)
    return Tree.from_cells(
        (left + x, top + y)
        for y, row in enumerate(rows)
        for x in range(row.bit_length())
        if row >> x & 1
    )


def soup_of(recipe: str) -> Tree:
    """The soup for what follows `soup:`."""
    seed, _, symmetry = recipe.rpartition(":") if ":" in recipe else (recipe, "", "C1")
    if not seed:
        raise PatternError("expected soup:SEED[:SYMMETRY], such as soup:k_abc17:D8_1")
    return soup_cells(seed, symmetry_named(symmetry))


@final
class _Bitmap:
    """The 32×32 cells around the origin in one integer, so that a search need make no trees."""

    __slots__ = ("bits",)

    def __init__(self, bits: int) -> None:
        self.bits = bits

    @staticmethod
    def of(rows: tuple[int, ...]) -> "_Bitmap":
        return _Bitmap(int.from_bytes(_BITMAP_ROWS.pack(*rows), "little"))

    def rows(self) -> tuple[int, ...]:
        return _BITMAP_ROWS.unpack(self.bits.to_bytes(_BITMAP_ROWS.size, "little"))

    def __or__(self, other: "_Bitmap") -> "_Bitmap":
        return _Bitmap(self.bits | other.bits)

    def __and__(self, other: "_Bitmap") -> "_Bitmap":
        return _Bitmap(self.bits & other.bits)

    def translate(self, dx: int, dy: int) -> "_Bitmap":
        """Move right and down. No cell may leave the square."""
        return _Bitmap(self.bits << dy * _SIDE + dx)

    def flip_y(self) -> "_Bitmap":
        return _Bitmap.of(self.rows()[::-1])

    def flip_x(self) -> "_Bitmap":
        half_turn = self.bits.to_bytes(_BITMAP_ROWS.size, "big").translate(_REVERSED_BITS)
        return _Bitmap.of(_BITMAP_ROWS.unpack(half_turn)[::-1])

    def transpose(self) -> "_Bitmap":
        bits = self.bits
        for distance, mask in _BLOCK_SWAPS:
            differences = (bits ^ bits >> distance) & mask
            bits ^= differences | differences << distance
        return _Bitmap(bits)


def _block_swap(size: int) -> tuple[int, int]:
    """How far each north-east block of a size is from its south-west one, and a mask of them."""
    east = sum(1 << x for x in range(_SIDE) if x & size)
    return size * (_SIDE - 1), _Bitmap.of(tuple(0 if y & size else east for y in range(_SIDE))).bits


_BLOCK_SWAPS = tuple(map(_block_swap, (16, 8, 4, 2, 1)))
_UPPER = _Bitmap.of(tuple((1 << _SIDE) - (1 << y) for y in range(_SIDE)))
