from wlgol._tree import Tree
from wlgol.formats.source import Source, StateCheck
from wlgol.life.planes import Planes

def read_nodes(
    source: Source, start: int, plane: int, check_state: StateCheck
) -> tuple[Tree, int, list[int]]: ...
def write_nodes(planes: Planes, by_state: bool) -> list[bytes]: ...
