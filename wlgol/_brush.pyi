from typing import Self, final

from wlgol._inks import Palette
from wlgol._view import View

@final
class Brush:
    def __new__(cls, view: View, palette: Palette) -> Self: ...
