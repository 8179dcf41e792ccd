from wlgol.formats.source import Source, StateCheck
from wlgol.life.dynamics import Planes
from wlgol.trees._tree import Tree

def read_nodes(
    source: Source, start: int, plane: int, check_state: StateCheck
) -> tuple[Tree, int, list[int]]: ...
def write_nodes(planes: Planes, states_in_leaves: bool) -> list[bytes]: ...
