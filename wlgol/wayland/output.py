"""The size, scale and refresh rate of one screen."""

from pywayland.protocol.wayland import WlOutput, WlOutputProxy


class Output:
    def __init__(self, proxy: WlOutputProxy) -> None:
        self.proxy = proxy
        self.scale = 1
        self.refresh_interval = 0.0  # seconds; 0 when unknown
        self._pixels = (0, 0)
        self._sideways = False

    @property
    def size(self) -> tuple[int, int]:
        """In logical pixels, or zeros until described. A fractional scale makes it a low guess."""
        width, height = self._pixels[::-1] if self._sideways else self._pixels
        return width // self.scale, height // self.scale

    def on_geometry(self, *description: int) -> None:
        transform = description[-1]
        self._sideways = transform % 2 == 1  # the odd transforms turn by 90° or 270°

    def on_mode(self, flags: int, width: int, height: int, millihertz: int) -> None:
        if flags & WlOutput.mode.current:
            self._pixels = width, height
            self.refresh_interval = 1000 / millihertz if millihertz > 0 else 0.0

    def on_scale(self, factor: int) -> None:
        self.scale = factor
