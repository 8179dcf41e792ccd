"""Random patterns, and the `random:WxH[:DENSITY[:SEED]]` that names one."""

import os
import re

from wlgol.errors import PatternError
from wlgol.formats._soup import random_leaves
from wlgol.formats.limits import integer
from wlgol.formats.symmetries import DIAGONAL_GROUPS, SQUARE_GROUPS, SYMMETRIES, symmetrised
from wlgol.store._store import require
from wlgol.trees._tree import Tree

_FULL_DENSITY = 1 << 32
_SEEDS = 1 << 64
_BYTES_PER_LEAF = 56  # its 256 cells, and its share of the nodes and tables above it
_RECIPE = r"([0-9]+)[xX×]([0-9]+)(?::([0-9]*\.?[0-9]+|[0-9]+\.)?(?::([0-9]+))?)?"


def soup(width: int, height: int, density: float = 0.5, seed: int | None = None) -> Tree:
    """Random cells in a box centred on the origin. A seed always gives the same ones."""
    box = -(width // 2), -(height // 2), width, height
    share = round(density * _FULL_DENSITY)
    if share <= 0 or width <= 0 or height <= 0:
        return Tree()
    if share >= _FULL_DENSITY:
        return Tree.box(*box)
    require((width // 16 + 1) * (height // 16 + 1) * _BYTES_PER_LEAF, "a soup of that size")
    if seed is None:
        seed = int.from_bytes(os.urandom(8))
    return random_leaves(*box, share, seed % _SEEDS).crop(*box)


def symmetric_soup(
    width: int, height: int, density: float = 0.5, symmetry: str = "C1", seed: int | None = None
) -> Tree:
    """A soup that fills a box around the origin and has one of `SYMMETRIES`.

    A side loses a cell where the symmetry needs it odd or even. Quarter turns and diagonal mirrors
    need a square, so they take the shorter side.
    """
    chosen = group, shift_x, shift_y = SYMMETRIES[symmetry]
    if group in SQUARE_GROUPS:
        width = height = min(width, height)
    cells = soup(width, height, density, seed)
    if group not in ("C1", "D2_x"):  # keep only the half or the quarter that gets copied
        right, bottom = (width + shift_x) // 2, (height + shift_y) // 2
        left = {"D2_+": -(width // 2), "C2": shift_x - right}.get(group, 0)
        cells = cells.crop(left, 0, width if group == "D2_+" else right - left, bottom)
    return symmetrised(cells, chosen, _upper_triangle(width) if group in DIAGONAL_GROUPS else cells)


def _upper_triangle(reach: int) -> Tree:
    """The cells with x ≥ y, out to at least this distance from the origin."""
    triangle, side = Tree.box(0, 0, 1, 1), 1
    while side < 2 * reach:
        triangle |= triangle.translate(side, side) | Tree.box(side, 0, side, side)
        side *= 2
    return triangle.translate(-side // 2, -side // 2)


def soup_of(recipe: str) -> tuple[Tree, str]:
    """The soup for what follows `random:`, and a recipe with the seed that gives it again."""
    match = re.fullmatch(_RECIPE, recipe)
    if match is None:
        raise PatternError("expected random:WxH[:DENSITY[:SEED]], such as random:64x64:0.3:7")
    density = float(match[3] or 0.5)
    seed = int.from_bytes(os.urandom(4)) if match[4] is None else integer(match[4])
    if density > 1:
        raise PatternError("the density is a fraction from 0 to 1, such as 0.3")
    if seed >= _SEEDS:
        raise PatternError("the seed must be less than 2^64")
    cells = soup(integer(match[1]), integer(match[2]), density, seed)
    return cells, recipe if match[4] else f"{match[1]}x{match[2]}:{match[3] or 0.5}:{seed}"
