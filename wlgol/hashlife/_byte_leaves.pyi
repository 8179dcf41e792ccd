from collections.abc import Hashable

from typing_extensions import disjoint_base

from wlgol.hashlife._multistate import MultiStateHashLife
from wlgol.kernels._diagram import Diagram

@disjoint_base
class TableHashLife(MultiStateHashLife):
    def __init__(self, diagram: Diagram, key: Hashable, threads: int) -> None: ...
