from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from wlgol.trees.geometry import Cell

@final
class Builder: ...

def read_cells(cells: Iterable[Cell]) -> dict[Cell, Builder]: ...
def read_states(states: NDArray[np.uint8], plane: int) -> Builder: ...
