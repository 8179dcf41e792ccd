"""Where a pattern that has no position goes on a bounded grid."""

from wlgol.trees.geometry import Box, Grid


def offset_on(grid: Grid, box: Box, hint: tuple[int, int] | None) -> tuple[int, int]:
    """The move that centres the pattern if it fits, and otherwise puts it at the top left.

    Golly goes by the size in the header. So do we, unless that would clip a pattern that fits.
    """
    left, top, width, height = box
    if hint is not None:
        x, y = _start(grid, *hint)
        if _holds(grid, left + x, top + y, width, height):
            return x, y
    x, y = _start(grid, width, height)
    if _holds(grid, x, y, width, height):
        return x - left, y - top
    return x, y


def _start(grid: Grid, width: int, height: int) -> tuple[int, int]:
    x, y = -(width // 2), -(height // 2)
    fits = width > 0 and height > 0 and _holds(grid, x, y, width, height)
    return (x, y) if fits else (grid.left, grid.top)


def _holds(grid: Grid, x: int, y: int, width: int, height: int) -> bool:
    across = not grid.width or grid.left <= x <= grid.left + grid.width - width
    down = not grid.height or grid.top <= y <= grid.top + grid.height - height
    return across and down
