from wlgol.formats.source import Emit
from wlgol.life.dynamics import Planes
from wlgol.trees._tree import Tree

def write_runs(
    anywhere: Tree, changes: Planes, left: int, top: int, multistate: bool, emit: Emit
) -> None: ...
def write_coordinates(tree: Tree, emit: Emit) -> None: ...
