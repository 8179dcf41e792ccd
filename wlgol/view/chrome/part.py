"""What every piece of chrome takes, a style, and what it gives, a part."""

from typing import NamedTuple

from wlgol.life.dynamics import Box
from wlgol.view.scene import Layer
from wlgol.view.theme import Theme


class Style(NamedTuple):
    theme: Theme
    scale: float

    def px(self, logical: float) -> int:
        """Buffer pixels. All layout is in these, so that edges are sharp at any scale."""
        return int(logical * self.scale + 0.5)


class Spot(NamedTuple):
    """A place that takes the pointer. With no target it only keeps clicks from the canvas."""

    box: Box
    target: str | int | None = None  # the name of an action, or a number of the open panel's own

    def holds(self, x: float, y: float) -> bool:
        left, top, width, height = self.box
        return left <= x < left + width and top <= y < top + height


class Part(NamedTuple):
    """Later layers and spots lie over earlier ones."""

    layers: tuple[Layer, ...] = ()
    spots: tuple[Spot, ...] = ()


def box_of(layer: Layer) -> Box:
    return layer.x, layer.y, layer.sprite.width, layer.sprite.height
