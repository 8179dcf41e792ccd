from typing import Self, final

from wlgol.paint._inks import Palette
from wlgol.paint._view import View

@final
class Brush:
    def __new__(cls, view: View, palette: Palette) -> Self: ...
