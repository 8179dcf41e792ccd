from collections.abc import Iterator
from typing import final

import numpy as np
from numpy.typing import NDArray

from wlgol.trees._tree import Tree

@final
class Bands:
    def __new__(cls, tree: Tree) -> Bands: ...

def cells(tree: Tree) -> Iterator[tuple[int, int]]: ...
def mark_states(
    tree: Tree, states: NDArray[np.uint8] | memoryview, left: int, top: int, plane: int
) -> None: ...
