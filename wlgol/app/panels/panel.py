"""What the app needs from any panel."""

from abc import ABC, abstractmethod

from wlgol.events import KeyPressed
from wlgol.life.dynamics import Box
from wlgol.view.chrome.part import Part, Style


class Panel(ABC):
    closed = False  # a panel closes itself by setting this

    @abstractmethod
    def part(self, canvas: Box, style: Style) -> Part: ...

    @abstractmethod
    def scroll(self, lines: int) -> None: ...

    @abstractmethod
    def key(self, event: KeyPressed) -> bool:
        """Whether the panel took the key."""
