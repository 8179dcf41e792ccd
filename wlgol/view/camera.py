"""Maps canvas pixels to cells, exactly at any distance from the origin."""

from typing import NamedTuple


class Camera(NamedTuple):
    """A window onto the picture of the whole universe at one zoom.

    That picture has cell (0, 0) at pixel (0, 0), and the canvas shows it from pixel (x, y) on. A
    cell is `cell_px` buffer pixels wide, or else a pixel is 2^`shift` cells wide and `cell_px` is 1.
    """

    x: int = 0
    y: int = 0
    cell_px: int = 8
    shift: int = 0

    def cell_at(self, px: float, py: float) -> tuple[int, int]:
        """The cell under a canvas pixel; zoomed out, the top-left one."""
        return (
            (self.x + int(px // 1)) // self.cell_px << self.shift,
            (self.y + int(py // 1)) // self.cell_px << self.shift,
        )

    def pixel_of(self, x: int, y: int) -> tuple[int, int]:
        """The canvas pixel at the top-left corner of a cell."""
        return (x >> self.shift) * self.cell_px - self.x, (y >> self.shift) * self.cell_px - self.y
