from collections.abc import Hashable

from typing_extensions import disjoint_base

from wlgol.kernels._diagram import Diagram
from wlgol.trees._tree import Tree

class OutOfTime(Exception): ...

@disjoint_base
class HashLife:
    def __init__(self, tables: tuple[bytes, ...], threads: int = 1) -> None: ...
    def advance(
        self, planes: tuple[Tree, ...], generation: int, count: int, deadline: float, level: int = 0
    ) -> tuple[Tree, ...] | None: ...

@disjoint_base
class StreamLife(HashLife):
    def __init__(self, table: bytes, threads: int = 1) -> None: ...
    def split(self, first: Tree, second: Tree) -> None: ...
    @property
    def trees(self) -> tuple[Tree, Tree]: ...
    @property
    def passes(self) -> int: ...
    @property
    def misses(self) -> int: ...

@disjoint_base
class MultiStateHashLife:
    def __init__(self, key: Hashable, states: int, threads: int) -> None: ...
    def advance(
        self, planes: tuple[Tree, ...], generation: int, count: int, deadline: float, level: int = 0
    ) -> tuple[Tree, ...] | None: ...

@disjoint_base
class StateHashLife(MultiStateHashLife):
    def __init__(self, rule: tuple[bytes, int, str, int], threads: int) -> None: ...

@disjoint_base
class TableHashLife(MultiStateHashLife):
    def __init__(self, diagram: Diagram, key: Hashable, threads: int) -> None: ...
