"""The types that all chrome shares: each function takes a Style and returns a Part."""

from typing import NamedTuple

from wlgol.trees.geometry import Box
from wlgol.view.scene import Layer
from wlgol.view.theme import Theme


class Style(NamedTuple):
    theme: Theme
    scale: float

    def px(self, logical: float) -> int:
        """Buffer pixels. All layout is in these, so that edges are sharp at any scale."""
        return int(logical * self.scale + 0.5)


class TabTarget(NamedTuple):
    number: int  # its place among the open tabs
    closes: bool = False


class StateTarget(NamedTuple):
    state: int


# What a click means: an action, a tab, a state, or a number that the open panel understands.
ClickTarget = str | TabTarget | StateTarget | int | None
SCROLLBAR = -1  # the open panel's


class HitArea(NamedTuple):
    """A place that takes the pointer. With no target it only keeps clicks from the canvas."""

    box: Box
    target: ClickTarget = None

    def holds(self, x: float, y: float) -> bool:
        left, top, width, height = self.box
        return left <= x < left + width and top <= y < top + height


class Part(NamedTuple):
    """Later layers and hit areas lie over earlier ones."""

    layers: tuple[Layer, ...] = ()
    hit_areas: tuple[HitArea, ...] = ()


def box_of(layer: Layer) -> Box:
    return layer.x, layer.y, layer.sprite.width, layer.sprite.height


def overlap(first: Part, second: Part) -> bool:
    return any(
        all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))
        for a in map(box_of, first.layers)
        for b in map(box_of, second.layers)
    )
