from collections.abc import Callable
from typing import NamedTuple, ParamSpec, Self, TypeVar

from typing_extensions import disjoint_base

from wlgol.errors import LimitError

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

class Exhausted(LimitError): ...

class Usage(NamedTuple):
    nodes: int
    leaves: int
    in_use: int
    survived: int
    charged: int
    budget: int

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

def writes(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]: ...
def collect() -> None: ...
def require(size: int, what: str) -> None: ...
def usage() -> Usage: ...
def set_budget(size: int) -> None: ...
def default_budget() -> int: ...
