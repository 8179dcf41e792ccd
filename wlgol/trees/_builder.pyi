from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from wlgol.trees._tree import Tree

@final
class Builder:
    def tree(self) -> Tree: ...

def from_cells(cells: Iterable[tuple[int, int]]) -> Tree: ...
def from_states(states: NDArray[np.uint8], plane: int) -> Tree: ...
