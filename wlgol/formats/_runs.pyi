from typing import Self, final

from wlgol.formats._pen import Pen
from wlgol.formats.source import Source, StateCheck

@final
class Runs:
    def __new__(cls, pen: Pen, check_state: StateCheck, mcell: bool = False) -> Self: ...
    def read(self, source: Source) -> None: ...
