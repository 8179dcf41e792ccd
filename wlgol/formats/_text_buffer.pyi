from collections.abc import Callable
from typing import Self, final

@final
class TextBuffer:
    def __new__(cls, emit: Callable[[bytes], object]) -> Self: ...
