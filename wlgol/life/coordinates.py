"""Checks the points and boxes that callers give, and makes them exact integers."""

from collections.abc import Iterable
from operator import index
from typing import Any, SupportsIndex

from wlgol.trees.geometry import Box

Point = tuple[float, float]  # whole numbers are the centres of cells, and halves their edges


def as_point(about: Any) -> Any:
    """A flip heeds only one coordinate, so a number serves as both."""
    return about if about is None or isinstance(about, Iterable) else (about, about)


def in_halves(coordinate: float) -> int:
    """Twice the coordinate, as an exact integer: floats and numpy's integers lose large values."""
    if isinstance(coordinate, SupportsIndex):
        return 2 * index(coordinate)
    if 2 * coordinate % 1:
        raise ValueError(f"about {coordinate}, the cells would not land on cells")
    return int(2 * coordinate)


def checked_box(x: int, y: int, width: int, height: int) -> Box:
    box = index(x), index(y), index(width), index(height)
    if width < 0 or height < 0:
        raise ValueError("a width or height cannot be negative")
    return box
