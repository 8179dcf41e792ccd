from collections.abc import Callable
from typing import NamedTuple, ParamSpec, TypeVar

from wlgol.store._budget import MemoryLimitError as MemoryLimitError
from wlgol.store._budget import OverBudgetError as OverBudgetError
from wlgol.store._budget import allow_over_budget as allow_over_budget

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

class Usage(NamedTuple):
    nodes: int
    leaves: int
    in_use: int
    survived: int
    charged: int
    budget: int

def writes(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]: ...
def shortage_count() -> int: ...
def collect() -> None: ...
def require(size: int, what: str) -> None: ...
def usage() -> Usage: ...
def set_budget(size: int) -> None: ...
def default_budget() -> int: ...
