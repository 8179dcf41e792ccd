"""The suffix that bounds a rule's grid, such as `:T30,20`, read and spelt as Golly does."""

import re
from typing import Any

from wlgol.errors import RuleError
from wlgol.trees.geometry import Grid

MAX_SIDE = 2_000_000_000

_NAMES = {"P": "plane", "T": "torus", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]*)(\*?)([+-][0-9]+)?"
_GRID = rf"([PTKCS]){_SIDE}(?:,{_SIDE})?"


def parse_grid(text: str) -> Grid | None:
    """The grid named by what follows the colon, or None if it is unbounded both ways."""
    match = re.fullmatch(_GRID, text.upper())
    if match is None:
        raise RuleError("a grid is P, T, K, C or S and a size, such as :T30,20")
    kind: Any = match[1]
    name = _NAMES[kind]
    width = int(match[2] or 0)
    height = int(match[5] or width)
    twists = bool(match[3]), bool(match[6])
    shifts = int(match[4] or 0), int(match[7] or 0)

    if max(width, height) > MAX_SIDE:
        raise RuleError(f"a side of a grid is at most {MAX_SIDE:,}")
    if kind in "KCS" and not (width and height):
        raise RuleError(f"a {name} cannot be unbounded")
    if kind == "S" and width != height:
        raise RuleError("a sphere must be square")
    if any(twists) and kind != "K":
        raise RuleError(f"a {name} takes no twist (*)")
    if any(shifts) and kind not in "TK":
        raise RuleError(f"a {name} takes no shift")

    if kind == "K":
        return _klein_bottle(width, height, shifts, twists)
    if any(shifts):
        return _shifted_torus(width, height, shifts)
    if not (width or height):
        return None
    return Grid(kind, width, height, horizontal_twist=kind == "C", vertical_twist=kind == "C")


def _shifted_torus(width: int, height: int, shifts: tuple[int, int]) -> Grid:
    if all(shifts):
        raise RuleError("a torus can be shifted along one pair of edges only")
    if not (width and height):
        raise RuleError("an unbounded tube takes no shift")
    return Grid("T", width, height, _remainder(shifts[0], width), _remainder(shifts[1], height))


def _klein_bottle(
    width: int, height: int, shifts: tuple[int, int], twists: tuple[bool, bool]
) -> Grid:
    if all(twists):
        raise RuleError("a Klein bottle has one twist; with two it is a cross-surface (:C)")
    horizontal = twists[0]
    if shifts[1] if horizontal else shifts[0]:
        raise RuleError("a Klein bottle can be shifted along its twisted edges only")
    # Up to the choice of origin, only an even edge can be shifted, and only by one.
    across = int(_remainder(shifts[0], width) != 0 and width % 2 == 0)
    down = int(_remainder(shifts[1], height) != 0 and height % 2 == 0)
    return Grid("K", width, height, across, down, horizontal, not horizontal)


def _remainder(shift: int, side: int) -> int:
    """Like `%`, but with the sign of the shift."""
    return shift % side if shift >= 0 else -(-shift % side)


def spell_grid(grid: Grid | None) -> str:
    """The canonical suffix, with its colon."""
    if grid is None:
        return ""
    if grid.kind == "S":
        return f":S{grid.width}"

    def side(length: int, twist: bool, shift: int) -> str:
        star = "*" if twist and grid.kind == "K" else ""
        return f"{length}{star}{shift:+}" if shift else f"{length}{star}"

    width = side(grid.width, grid.horizontal_twist, grid.horizontal_shift)
    height = side(grid.height, grid.vertical_twist, grid.vertical_shift)
    return f":{grid.kind}{width},{height}"
