"""What a held button does on the canvas. Each drag is a function of the pointer's new position."""

from collections.abc import Callable

from wlgol.app.editor import Editor
from wlgol.app.piece import span
from wlgol.app.viewport import Viewport
from wlgol.life.dynamics import Box

Point = tuple[float, float]
Drag = Callable[[Point], None]


def stroke(editor: Editor, viewport: Viewport, start: Point, ink: int, at_once: bool) -> Drag:
    """Paint along the pointer's path; from the press on, or else once it has left its cell."""
    # A place on the screen, not a cell: a jump of the camera must not draw a line across space.
    last = start
    if at_once:
        editor.draw_line(viewport.cell_at(*start), viewport.cell_at(*start), ink)

    def drag(point: Point) -> None:
        nonlocal last
        ends = viewport.cell_at(*last), viewport.cell_at(*point)
        last = point
        if ends[0] != ends[1] and viewport.camera.shift == 0:
            editor.draw_line(*ends, ink)

    return drag


def marquee(editor: Editor, viewport: Viewport, start: Point) -> Drag:
    def pixel_box(point: Point) -> Box:
        side = 1 << viewport.camera.shift
        return *viewport.cell_at(*point), side, side

    anchor = box = pixel_box(start)
    editor.select(None)

    def drag(point: Point) -> None:
        nonlocal box
        if (spanned := span(anchor, pixel_box(point))) != box:
            box = spanned
            editor.select(box)

    return drag


def carry(editor: Editor, viewport: Viewport, start: Point, box: Box) -> Drag:
    """Move the selection."""
    grabbed = cell = viewport.cell_at(*start)

    def drag(point: Point) -> None:
        nonlocal cell
        if viewport.cell_at(*point) != cell:
            cell = viewport.cell_at(*point)
            editor.move_selection(box[0] + cell[0] - grabbed[0], box[1] + cell[1] - grabbed[1])

    return drag


def pan(viewport: Viewport, start: Point) -> Drag:
    last = start

    def drag(point: Point) -> None:
        nonlocal last
        viewport.pan(last[0] - point[0], last[1] - point[1])
        last = point

    return drag
