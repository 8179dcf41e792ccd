"""Cells to and from arrays. Importing this loads numpy, so import it late."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wlgol.errors import PatternError
from wlgol.life.dynamics import Planes
from wlgol.life.rule import Rule, dynamics_of
from wlgol.store._store import require
from wlgol.trees._bands import mark_states
from wlgol.trees._builder import read_states
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box


def to_array(planes: Planes, box: Box) -> NDArray[np.uint8]:
    left, top, width, height = box
    require(max(width, 1) * max(height, 1), "the array")
    states = np.zeros((height, width), np.uint8)
    for bit, plane in enumerate(planes):
        mark_states(plane, states, left, top, bit)
    return states


def from_array(array: ArrayLike, rule: Rule) -> Planes:
    """The planes of an array whose element [0, 0] is at the origin."""
    values = np.asarray(array)
    if values.ndim != 2:
        raise PatternError(f"an array of cells has 2 dimensions, not {values.ndim}")
    if values.dtype.kind not in "biuf":
        raise PatternError(f"an array of cells holds whole numbers, not {values.dtype}")
    require(values.size, "the array")
    with np.errstate(invalid="ignore"):  # what does not survive the cast is reported below
        states = np.ascontiguousarray(values, np.uint8)
    wrong = (states != values) | (states > rule.states - 1)
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise PatternError(
            f"array[{row}, {column}] is {values[row, column]},"
            f" but the states of {rule} are 0 to {rule.states - 1}"
        )
    bits = range(dynamics_of(rule).plane_count)
    return tuple(Tree.from_builder(read_states(states, bit)) for bit in bits)
