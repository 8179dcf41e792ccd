"""Maps canvas pixels to cells, exactly at any distance from the origin."""

from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from wlgol.trees.geometry import Box

# The stops of the zoom, in buffer pixels. Those past 64 are for scaled screens.
CELL_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 112, 128)
MAX_SHIFT = 1024


class Camera(NamedTuple):
    """A window onto the picture of the whole universe at one zoom.

    That picture has cell (0, 0) at pixel (0, 0), and the canvas shows it from pixel (x, y) on. A
    cell is `cell_px` buffer pixels wide, or else that is 1 and a pixel is 2^`shift` cells wide.
    """

    x: int = 0
    y: int = 0
    cell_px: int = 8
    shift: int = 0

    def cell_at(self, px: float, py: float) -> tuple[int, int]:
        """The cell under a canvas pixel; zoomed out, the top-left one."""
        return (
            (self.x + floor(px)) // self.cell_px << self.shift,
            (self.y + floor(py)) // self.cell_px << self.shift,
        )

    def pixel_of(self, x: int, y: int) -> tuple[int, int]:
        """The canvas pixel at the top-left corner of a cell."""
        return (x >> self.shift) * self.cell_px - self.x, (y >> self.shift) * self.cell_px - self.y

    @property
    def cell_size(self) -> Fraction:
        """Buffer pixels per cell."""
        return Fraction(self.cell_px, 1 << self.shift)

    def panned(self, dx: int, dy: int) -> "Camera":
        return self._replace(x=self.x + dx, y=self.y + dy)

    def with_cell_size(self, size: Fraction, px: float = 0, py: float = 0) -> "Camera":
        """The nearest zoom that can be drawn, with the same place under the given pixel."""
        if size > Fraction(2, 3):
            cell_px, shift = round(size), 0
        else:
            cell_px, shift = 1, min(int(Fraction(3, 2) / size).bit_length() - 1, MAX_SHIFT)
        growth = Fraction(cell_px, 1 << shift) / self.cell_size

        def anchored(edge: int, pixel: int) -> int:
            # The pixel's centre, so that the same cell stays under it.
            return floor((edge + pixel + Fraction(1, 2)) * growth) - pixel

        return Camera(anchored(self.x, floor(px)), anchored(self.y, floor(py)), cell_px, shift)

    def zoomed(self, steps: int, px: float, py: float, largest_px: int = 64) -> "Camera":
        """Zoom in by some steps about a pixel, or out if they are negative."""
        sizes = sorted({size for size in CELL_SIZES if size < largest_px} | {largest_px})
        size = self.cell_size
        for _ in range(abs(steps)):
            if steps > 0:
                larger = (Fraction(other) for other in sizes if other > size)
                size = size * 2 if size < 1 else next(larger, size)
            else:
                size = size / 2 if size <= 1 else Fraction(max(s for s in sizes if s < size))
        return self.with_cell_size(size, px, py)

    def centred(self, box: Box, width: int, height: int) -> "Camera":
        """The same zoom, with a box of cells in the middle of a canvas."""
        left, top, right, bottom = self._replace(x=0, y=0).pixels_of(box)
        return self._replace(x=(left + right - width) // 2, y=(top + bottom - height) // 2)

    def pixels_of(self, box: Box) -> tuple[int, int, int, int]:
        """The left, top, right and bottom edges of the canvas pixels that show a box of cells."""
        x, y, columns, rows = box
        right, bottom = self.pixel_of(x + columns - 1, y + rows - 1)
        return *self.pixel_of(x, y), right + self.cell_px, bottom + self.cell_px

    def cells_within(self, width: int, height: int) -> Box:
        """The box of cells that a canvas shows, in whole or in part."""
        left, top = self.cell_at(0, 0)
        right, bottom = self.cell_at(width - 1, height - 1)
        return left, top, right - left + (1 << self.shift), bottom - top + (1 << self.shift)

    @staticmethod
    def fitted(box: Box, width: int, height: int, largest_px: int) -> "Camera":
        """The closest view, up to `largest_px` a cell, that shows all of a box, centred."""
        size = min(Fraction(width, box[2]), Fraction(height, box[3]), Fraction(largest_px))
        if size >= 1:
            return Camera(cell_px=floor(size)).centred(box, width, height)
        camera = Camera(cell_px=1, shift=(ceil(1 / size) - 1).bit_length())
        left, top, right, bottom = camera.pixels_of(box)
        # A box that straddles pixels can need one more than its size suggests.
        if right - left > max(width, 2) or bottom - top > max(height, 2):
            camera = camera._replace(shift=camera.shift + 1)
        return camera.centred(box, width, height)
