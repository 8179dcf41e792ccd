"""Draws one sprite with Pillow. Callers cache the result: this is too slow for a tick."""

from functools import lru_cache

from PIL import Image, ImageDraw

from wlgol._render import Sprite
from wlgol.life.dynamics import Icon
from wlgol.trees.geometry import Box
from wlgol.view.chrome.text import draw, measure

# Pillow's shapes have hard edges, so they are drawn this much larger and reduced.
OVERSAMPLING = 4


def _rgba(colour: int | None) -> tuple[int, int, int, int]:
    """None is transparent."""
    return (
        (0, 0, 0, 0) if colour is None else (colour >> 16, colour >> 8 & 0xFF, colour & 0xFF, 0xFF)
    )


@lru_cache(maxsize=16)
def _disc(radius: int) -> Image.Image:
    side = 2 * radius * OVERSAMPLING
    mask = Image.new("L", (side, side))
    ImageDraw.Draw(mask).ellipse((0, 0, side - 1, side - 1), fill=255)
    return mask.reduce(OVERSAMPLING)


def _rounded_mask(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width, height), 255)
    for disc_x, x in ((0, 0), (radius, width - radius)):
        for disc_y, y in ((0, 0), (radius, height - radius)):
            corner = _disc(radius).crop((disc_x, disc_y, disc_x + radius, disc_y + radius))
            mask.paste(corner, (x, y))
    return mask


class Bitmap:
    def __init__(self, width: int, height: int, background: int | None) -> None:
        self.width, self.height = max(width, 1), max(height, 1)
        self._image = Image.new("RGBA", (self.width, self.height), _rgba(background))

    def fill(self, box: Box, colour: int | None, radius: int = 0) -> None:
        x, y, width, height = box
        if width > 0 and height > 0:
            mask = _rounded_mask(width, height, radius) if radius else None
            self._image.paste(_rgba(colour), (x, y, x + width, y + height), mask)

    def frame(self, box: Box, colour: int, line: int, weight: int, radius: int) -> None:
        """Fill a rounded box and outline it."""
        x, y, width, height = box
        self.fill(box, line, radius)
        inside = x + weight, y + weight, width - 2 * weight, height - 2 * weight
        self.fill(inside, colour, radius - weight)

    def text(
        self, x: int, middle: int, text: str, size: int, colour: int, fixed: bool = False
    ) -> int:
        """Write with the capitals centred on the row `middle`. Returns where the text ends."""
        draw(self._image, (x, middle + round(size * 0.36)), text, size, _rgba(colour), fixed)
        return x + measure(text, size, fixed)

    def centred_text(self, text: str, size: int, colour: int) -> None:
        self.text((self.width - measure(text, size)) // 2, self.height // 2, text, size, colour)

    def stencil(self, mask: Image.Image, colour: int, centre: tuple[int, int]) -> None:
        left, top = centre[0] - mask.width // 2, centre[1] - mask.height // 2
        self._image.paste(_rgba(colour), (left, top, left + mask.width, top + mask.height), mask)

    def swatch(self, corner: tuple[int, int], side: int, colour: int, icon: Icon | None) -> None:
        """How the cells of one state look."""
        if icon is None:
            self.fill((*corner, side, side), colour, side // 5)
            return
        from wlgol.view.state_icons import icon_image  # most rules have no icons

        image = icon_image(icon, side, backing=0)
        self._image.paste(_rgba(colour) if icon.is_stencil else image, corner, image)

    def sprite(self, radius: int = 0) -> Sprite:
        """The picture, opaque except outside its rounded corners."""
        if radius:
            self._image.putalpha(_rounded_mask(self.width, self.height, radius))
        return Sprite(self.width, self.height, self._image.tobytes())
