from collections.abc import Iterable, Sequence

from wlgol.life.orientation import Orientation
from wlgol.trees._tree import Tree

def spellings(
    layers: Sequence[Tree],
    origin: tuple[int, int],
    orientations: Iterable[Orientation],
    chequered: bool = False,
) -> list[str]: ...
