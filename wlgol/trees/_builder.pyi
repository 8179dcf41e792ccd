from typing import final

import numpy as np
from numpy.typing import NDArray

from wlgol.trees._bitmaps import Bitmaps
from wlgol.trees._tree import Tree

@final
class Builder(Bitmaps):
    def tree(self) -> Tree: ...

def from_states(states: NDArray[np.uint8], plane: int) -> Tree: ...
