from collections.abc import Iterator
from typing import final

import numpy as np
from numpy.typing import NDArray

from wlgol.store._roots import Root
from wlgol.trees.geometry import Box

@final
class Bands:
    def __new__(cls, tree: Root) -> Bands: ...

def bounding_box(root: Root) -> Box: ...
def population(planes: tuple[Root, ...]) -> int: ...
def cells(trees: tuple[Root, ...]) -> Iterator[tuple[int, int]]: ...
def mark_states(
    tree: Root, states: NDArray[np.uint8] | memoryview, left: int, top: int, plane: int
) -> None: ...
