"""Exports the selection or the view as a picture or an animation."""

from functools import partial
from pathlib import Path

from wlgol.analysis.cycles import run_until_repeat
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.life.pattern import Pattern
from wlgol.trees.geometry import Box
from wlgol.view import animation, picture
from wlgol.view.chrome.picker import Row
from wlgol.view.scene import Canvas

MAX_FRAMES = 120
FORMATS = {
    ".png": Row("A picture of this generation", "PNG"),
    ".gif": Row(f"An animation, until it repeats or for {MAX_FRAMES} generations", "GIF"),
}


class ExportPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        self._tab, self._files = app.tab, app.files
        self._has_labels = app.tools.labels.are_shown
        self.options = [
            Choice(row, partial(self._choose_file, end)) for end, row in FORMATS.items()
        ]
        subject = "selection" if app.tab.state.selection else "view"
        super().__init__(f"Export the {subject}", "PNG or GIF")

    def _choose_file(self, ending: str) -> None:
        tab, document = self._tab, self._tab.document
        box = tab.state.selection.box if tab.state.selection else tab.viewport.cells_in_view
        fps = min(max(tab.player.clock.rate, 1), animation.MAX_FPS)
        canvas = tab.canvas()._replace(box=(0, 0, *tab.viewport.size))
        encode = partial(_encoded, tab.state, self._has_labels, box, canvas, fps)
        folder = document.path.parent if document.path else Path()
        self._files.export(folder / f"{document.stem}{ending}", encode)


def _encoded(
    state: State, has_labels: bool, box: Box, canvas: Canvas, fps: float, path: Path
) -> bytes:
    cells = selected_or_all(state)
    cells = cells if has_labels else cells.with_comments(())
    whole = state.pattern.with_comments(cells.comments)  # with only the selected labels
    if state.selection:
        picture.check_size((canvas := picture.cropped(canvas, box)).box[2:])
        canvas = picture.grown_for_labels(canvas, [cells])
    if not picture.is_animation(path):
        return picture.encode_png(whole, canvas)
    if ship := _spaceship_gif(cells, box, canvas, fps):
        return ship
    frames = run_until_repeat(whole, MAX_FRAMES, box=box).patterns
    return animation.encode_gif(frames, canvas, fps)


def _spaceship_gif(cells: Pattern, room: Box, canvas: Canvas, fps: float) -> bytes | None:
    """One period of a spaceship, cropped and followed. None for anything else, or if too large."""
    if cells.bbox is None or cells.bbox[2] > room[2] or cells.bbox[3] > room[3]:
        return None
    frames, move = run_until_repeat(cells, MAX_FRAMES)
    if move is None or move == (0, 0):
        return None
    # With the start of the next period, the camera keeps the ship's exact pace and the loop closes.
    boxes = animation.following([*frames, cells.translate(*move)])[:-1]
    canvas = picture.cropped(canvas, picture.with_margin(boxes[0]))
    return animation.encode_gif(frames, picture.grown_for_labels(canvas, [cells]), fps, boxes)
