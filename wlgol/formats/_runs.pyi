from typing import Self, final

from wlgol.formats._row_builder import RowBuilder
from wlgol.formats.source import Source, StateCheck

@final
class RunDecoder:
    def __new__(cls, builder: RowBuilder, check_state: StateCheck, mcell: bool = False) -> Self: ...
    def read(self, source: Source) -> None: ...
