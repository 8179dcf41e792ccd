"""Paints scenes into buffers, writing only what differs from what each buffer holds."""

from wlgol._render import Palette, Renderer, Target, View
from wlgol.view.palette import is_shaded, palette_for
from wlgol.view.scene import Canvas

__all__ = ["Painter", "Target"]


class Painter(Renderer):
    """For each frame, `prepare` a scene and, if that says it differs, `paint` any free target.

    Both are compiled. Python runs only here, when the canvas changes.
    """

    def __init__(self) -> None:
        self._views: dict[tuple[int, ...], View] = {}

    def lay_out(self, canvas: Canvas) -> tuple[View, Palette]:
        left, top, width, height = canvas.box
        camera = canvas.camera
        shape = (width, height, camera.cell_px, camera.shift, canvas.states, is_shaded(canvas))
        if shape not in self._views:  # a pan keeps the view, and what it has sampled
            self._views = {shape: View(*shape)}
        view = self._views[shape]
        view.aim(left, top, camera.x, camera.y, canvas.bounds)
        return view, palette_for(canvas)
