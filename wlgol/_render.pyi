from typing import Self, final

from wlgol._view import View

@final
class Changes:
    def __new__(cls, view: View) -> Self: ...
