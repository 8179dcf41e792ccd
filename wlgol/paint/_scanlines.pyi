from typing import Self, final

from wlgol.paint._palette import Palette
from wlgol.paint._view import View

@final
class ScanlinePainter:
    def __new__(cls, view: View, palette: Palette) -> Self: ...
