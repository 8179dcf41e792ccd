from typing_extensions import disjoint_base

from wlgol.trees._tree import Tree

@disjoint_base
class HashLife:
    def __init__(self, tables: tuple[bytes, ...], threads: int = 1) -> None: ...
    def advance(
        self, planes: tuple[Tree, ...], generation: int, count: int, deadline: float
    ) -> tuple[Tree, ...] | None: ...
