from typing import Self, final

from wlgol.paint._view import View

@final
class Changes:
    def __new__(cls, view: View) -> Self: ...
