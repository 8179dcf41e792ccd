from collections.abc import Hashable

from typing_extensions import disjoint_base

from wlgol.kernels._diagram import Diagram
from wlgol.trees._tree import Tree

@disjoint_base
class MultiStateHashLife:
    def __init__(self, key: Hashable, states: int, threads: int) -> None: ...
    def advance(
        self, planes: tuple[Tree, ...], generation: int, count: int, deadline: float
    ) -> tuple[Tree, ...] | None: ...

@disjoint_base
class StateHashLife(MultiStateHashLife):
    def __init__(self, rule: tuple[bytes, int, str, int], threads: int) -> None: ...

@disjoint_base
class TableHashLife(MultiStateHashLife):
    def __init__(self, diagram: Diagram, key: Hashable, threads: int) -> None: ...
