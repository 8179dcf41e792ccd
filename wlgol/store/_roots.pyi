from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class Root:
    @property
    def id(self) -> int: ...
    @property
    def level(self) -> int: ...
    @property
    def population(self) -> int: ...

@disjoint_base
class TemporaryRoots:
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...
