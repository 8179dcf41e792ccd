"""Random patterns, and the `random:WxH[:DENSITY[:SEED]]` that names one."""

import os
import re

from wlgol._tree import Tree
from wlgol.errors import PatternError
from wlgol.formats._soup import random_leaves
from wlgol.formats.limits import integer
from wlgol.store._store import require

_CERTAIN = 1 << 32
_SEEDS = 1 << 64
_BYTES_PER_LEAF = 56  # its 256 cells, and its share of the nodes and tables above it
_RECIPE = r"([0-9]+)[xX×]([0-9]+)(?::([0-9]*\.?[0-9]+|[0-9]+\.)?(?::([0-9]+))?)?"


def soup(width: int, height: int, density: float = 0.5, seed: int | None = None) -> Tree:
    """Random cells in a box centred on the origin. A seed always gives the same ones."""
    box = -(width // 2), -(height // 2), width, height
    share = round(density * _CERTAIN)
    if share <= 0 or width <= 0 or height <= 0:
        return Tree()
    if share >= _CERTAIN:
        return Tree.box(*box)
    require((width // 16 + 1) * (height // 16 + 1) * _BYTES_PER_LEAF, "a soup of that size")
    if seed is None:
        seed = int.from_bytes(os.urandom(8))
    return random_leaves(*box, share, seed % _SEEDS).crop(*box)


def soup_of(recipe: str) -> Tree:
    """The soup for what follows `random:`."""
    match = re.fullmatch(_RECIPE, recipe)
    if match is None:
        raise PatternError("expected random:WxH[:DENSITY[:SEED]], such as random:64x64:0.3:7")
    density = float(match[3] or 0.5)
    seed = None if match[4] is None else integer(match[4])
    if density > 1:
        raise PatternError("the density is a fraction from 0 to 1, such as 0.3")
    if seed is not None and seed >= _SEEDS:
        raise PatternError("the seed must be less than 2^64")
    return soup(integer(match[1]), integer(match[2]), density, seed)
