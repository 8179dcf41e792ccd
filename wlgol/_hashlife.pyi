from typing_extensions import disjoint_base

from wlgol._tree import Tree

class OutOfTime(Exception): ...

@disjoint_base
class HashLife:
    def __init__(self, tables: tuple[bytes, ...]) -> None: ...
    def advance(self, tree: Tree, generation: int, count: int, deadline: float) -> Tree | None: ...
