from collections.abc import Callable
from typing import Self, final

@final
class Output:
    def __new__(cls, emit: Callable[[bytes], object]) -> Self: ...
