"""The window as a whole: its size, the place of the canvas, and its own outline and edges."""

from wlgol.events import Edge
from wlgol.trees.geometry import Box
from wlgol.view.chrome import sprites, statusbar, tabstrip, toolbar
from wlgol.view.chrome.part import Part, Style
from wlgol.view.scene import Layer

DEFAULT_SIZE = (1184, 768 + toolbar.HEIGHT + statusbar.HEIGHT)
MINIMUM_SIZE = (400, 300)
EDGE_WIDTH = 5
CORNER_LENGTH = 16

_EDGES: dict[tuple[int, int], Edge] = {
    (-1, -1): "nw", (0, -1): "n", (1, -1): "ne",
    (-1, 0): "w", (1, 0): "e",
    (-1, 1): "sw", (0, 1): "s", (1, 1): "se",
}  # fmt: skip


def canvas_box(size: tuple[int, int], with_tabs: bool, style: Style) -> Box:
    width, height = size
    top = min(style.px(toolbar.HEIGHT) + style.px(tabstrip.HEIGHT) * with_tabs, height - 1)
    return 0, top, width, max(height - top - style.px(statusbar.HEIGHT), 1)


def outline(width: int, height: int, style: Style) -> Part:
    """For compositors that draw none."""
    weight = style.px(1)
    across = sprites.solid(width, weight, style.theme.faint)
    down = sprites.solid(weight, height, style.theme.faint)
    return Part(
        (
            Layer(0, 0, across),
            Layer(0, height - weight, across),
            Layer(0, 0, down),
            Layer(width - weight, 0, down),
        )
    )


def edge_at(x: float, y: float, width: int, height: int, style: Style) -> Edge | None:
    def sides(reach: int) -> tuple[int, int]:
        return (x >= width - reach) - (x < reach), (y >= height - reach) - (y < reach)

    if sides(style.px(EDGE_WIDTH)) == (0, 0):
        return None
    return _EDGES.get(sides(style.px(CORNER_LENGTH)))
