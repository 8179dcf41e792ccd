from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class Lease:
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...
