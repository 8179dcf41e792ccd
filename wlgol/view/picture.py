"""Pictures of patterns, drawn by the window's own painter with no display."""

import io
from collections.abc import Sequence
from fractions import Fraction
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PIL import Image

from wlgol.errors import LimitError, PatternError
from wlgol.life import planes
from wlgol.life.pattern import Pattern, assemble, live_cells, may_have_script, occupied, planes_of
from wlgol.life.rule import LIFE, dynamics_of
from wlgol.store._store import require
from wlgol.trees.geometry import Box, hull, widened
from wlgol.view.camera import CELL_SIZES, Camera
from wlgol.view.painter import Painter, Target
from wlgol.view.scene import Canvas, Scene
from wlgol.view.theme import DARK, THEMES

if TYPE_CHECKING:
    from wlgol.view.labels import LabelLayers

Size = tuple[int, int]

MAX_SIDE = 16_384
DEFAULT_ROOM = (1280, 1024)  # a picture of no given size is cut down from this
NOTEBOOK_ROOM = (512, 512)
DEFAULT_CELL_PX = 16
LARGEST_FITTED_PX = 64
MARGIN_CELLS = 2
MARGIN_PX = 8  # where the margin in cells would be less
WHOLE_GRID_SIDE = 400  # a bounded grid up to this is shown whole, however little is on it
EMPTY_VIEW: Box = (-8, -8, 16, 16)

# White on black, to serve as a thumbnail's alpha channel.
STENCIL = DARK._replace(
    background=0,
    sparse=0x707070,
    cell=0xFFFFFF,
    dense=0xFFFFFF,
    dying_first=0xA0A0A0,
    dying_last=0x484848,
)


class OffscreenRenderer:
    """A buffer to draw patterns in, one after another, on one canvas."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.size = width, height = canvas.box[2:]
        check_size(self.size)
        require(2 * 4 * width * height, f"a picture of {width}x{height}")  # ours, and Pillow's
        self._pixels = memoryview(bytearray(4 * width * height))
        self._painter, self._target = Painter(), Target(self._pixels, width, height)
        self._labels: LabelLayers | None = None

    def draw(self, pattern: Pattern, camera: Camera | None = None) -> list[Box]:
        """Returns boxes that cover what changed. A camera replaces the canvas's own."""
        if camera is not None:
            self._canvas = self._canvas._replace(camera=camera)
        scene = Scene(self.size, self._canvas, planes_of(pattern))
        if may_have_script(pattern.comments):
            from wlgol.view.labels import LabelLayers

            self._labels = self._labels or LabelLayers()
            scene = scene._replace(layers=self._labels.lay_out(pattern, self._canvas))
        self._painter.prepare(scene)
        return self._painter.paint(self._target)

    def image(self, box: Box | None = None) -> Image.Image:
        left, top, width, height = box or self._canvas.box
        stride = 4 * self.size[0]
        pixels = self._pixels[top * stride + 4 * left :]
        return Image.frombytes("RGB", (width, height), pixels, "raw", "BGRX", stride)


def to_image(
    pattern: Pattern,
    *,
    cell_size: float | Fraction | None = None,
    size: tuple[int, int] | None = None,
    theme: Literal["dark", "light"] = "dark",
    box: Box | None = None,
    labels: bool = True,
) -> Image.Image:
    """An RGB picture of a pattern, as the window would show it.

    `cell_size` is in pixels. It is rounded to a whole number, or to 1/2, 1/4, 1/8 and so on.
    `size` is the picture's (width, height), with the pattern in its middle. Whichever of the two
    is not given is chosen so that the whole pattern shows. `box`, as (left, top, width, height) in
    cells, is shown in place of the whole pattern, and with no margin. `labels` says whether to draw
    the labels and arrows of a LifeViewer script in the comments.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError(f"to_image takes a Pattern, not {type(pattern).__name__}; see wlgol.load")
    pattern = pattern if labels else pattern.with_comments(())
    return _drawn(pattern, canvas_for([pattern], cell_size, size, theme, box))


def encode_png(pattern: Pattern, canvas: Canvas) -> bytes:
    file = io.BytesIO()
    _drawn(pattern, canvas).save(file, "PNG")
    return file.getvalue()


def notebook_png(pattern: Pattern) -> bytes:
    """What a notebook shows for a pattern: a small picture, light as most notebooks are."""
    return encode_png(pattern, canvas_for([pattern], None, None, "light", room=NOTEBOOK_ROOM))


def thumbnail(pattern: Pattern, width: int, height: int, colour: int) -> Image.Image:
    """The pattern fitted and centred, in one 0xRRGGBB colour on a transparent background."""
    if not dynamics_of(pattern.rule).is_generations:  # its states do not fade, as ages do
        pattern = assemble([live_cells(pattern) or occupied(pattern)], LIFE)
    box = pattern.bbox or EMPTY_VIEW
    fits = box[2] <= width and box[3] <= height
    if fits:
        camera = Camera.fitted(box, width, height, max(1, min(width, height) // 6))
    else:  # the camera's powers of two would waste up to half of the room, so draw more and shrink
        camera = Camera.fitted(box, 2 * width, 2 * height, 1)
    canvas = cropped(
        Canvas(box, camera, STENCIL, grid_lines=False, states=pattern.rule.states), box
    )
    stencil = _drawn(pattern.with_comments(()), canvas).getchannel("G")
    if not fits:
        from PIL import ImageOps  # the toolbar needs none, and so starts sooner

        stencil.thumbnail((width, height), Image.Resampling.HAMMING)
        stencil = ImageOps.autocontrast(stencil)

    alpha = Image.new("L", (width, height))
    alpha.paste(stencil, ((width - stencil.width) // 2, (height - stencil.height) // 2))
    picture = Image.new("RGBA", alpha.size, f"#{colour:06x}")
    picture.putalpha(alpha)
    return picture


def canvas_for(
    patterns: Sequence[Pattern],
    cell_size: float | Fraction | None,
    size: Size | None,
    theme: str,
    box: Box | None = None,
    room: Size = DEFAULT_ROOM,
    subject: Box | None = None,
) -> Canvas:
    """One canvas for all the frames of a picture, with the meanings that `to_image` gives.

    Without a `box` it shows the `subject`, or else all the cells and a margin, with their labels.
    """
    if theme not in THEMES:
        raise ValueError(f"no theme {theme!r}; there are {' and '.join(THEMES)}")
    if size is not None:
        width, height = size
        size = index(width), index(height)
        check_size(size)
    margin = 0 if box or subject else MARGIN_CELLS
    shown = subject or _subject(patterns) if box is None else _checked_box(box)
    largest_px = DEFAULT_CELL_PX if size is None else LARGEST_FITTED_PX
    if cell_size is not None:
        camera = _zoomed_to(cell_size)
    else:
        if may_have_script(patterns[0].comments):
            from wlgol.view.labels import best_cell_size

            largest_px = best_cell_size(patterns[0], largest_px)
        camera = _fitted(shown, size or room, largest_px, margin)
    check_size(own_size := size or _room_for(shown, camera, margin))
    dynamics = dynamics_of(patterns[0].rule)
    canvas = Canvas(
        (0, 0, *own_size),
        camera.centred(shown, *own_size),
        THEMES[theme],
        states=dynamics.states,
        bounds=dynamics.grid,
        colours=dynamics.colours,
        icons=dynamics.icons,
    )
    if box or not may_have_script(patterns[0].comments):
        return canvas
    if size is None:
        return grown_for_labels(canvas, patterns)
    return _aimed_at_labels(canvas, patterns, shown, may_zoom=cell_size is None)


def _aimed_at_labels(
    canvas: Canvas, patterns: Sequence[Pattern], box: Box, may_zoom: bool
) -> Canvas:
    """The closest view that has a box of cells and the labels whole, if there is one."""
    for steps in range(len(CELL_SIZES) if may_zoom else 1):
        camera = canvas.camera.zoomed(-steps, 0, 0)
        size = _room_for(box, camera, 0)
        bare = canvas._replace(box=(0, 0, *size), camera=camera.centred(box, *size))
        grown = grown_for_labels(bare, patterns)
        spare_x, spare_y = canvas.box[2] - grown.box[2], canvas.box[3] - grown.box[3]
        if grown == bare:  # the labels need no room, or have faded before they could fit
            break
        if min(spare_x, spare_y) >= 0:
            return canvas._replace(camera=grown.camera.panned(-spare_x // 2, -spare_y // 2))
    return canvas


def grown_for_labels(canvas: Canvas, patterns: Sequence[Pattern]) -> Canvas:
    """The canvas of a picture, widened to hold the labels near it whole, if the limit allows."""
    if not may_have_script(patterns[0].comments):
        return canvas
    from wlgol.view.labels import extents

    left, top, width, height = hull([canvas.box, *extents(patterns, canvas, MARGIN_PX)])
    if max(width, height) > MAX_SIDE:
        return canvas
    return canvas._replace(box=(0, 0, width, height), camera=canvas.camera.panned(left, top))


def cropped(canvas: Canvas, box: Box) -> Canvas:
    """The canvas of a picture that shows just a box of cells, at the same zoom."""
    left, top, right, bottom = canvas.camera.pixels_of(box)
    camera = canvas.camera.panned(left, top)
    return canvas._replace(box=(0, 0, right - left, bottom - top), camera=camera)


def is_animation(path: Path) -> bool:
    if path.suffix.lower() not in (".png", ".gif"):
        raise PatternError(f"{path}: a picture's name must end in .png or .gif")
    return path.suffix.lower() == ".gif"


def with_margin(box: Box) -> Box:
    return widened(box, MARGIN_CELLS)


def check_size(size: Size) -> None:
    if min(size) < 1:
        raise ValueError("a picture must be at least one pixel wide and high")
    if max(size) > MAX_SIDE:
        raise LimitError(
            f"the picture would pass the limit of {MAX_SIDE:,} pixels a side; "
            "give a smaller size or cell size"
        )


def _drawn(pattern: Pattern, canvas: Canvas) -> Image.Image:
    renderer = OffscreenRenderer(canvas)
    renderer.draw(pattern)
    return renderer.image()


def _subject(patterns: Sequence[Pattern]) -> Box:
    grid = patterns[0].rule.grid
    if grid and all(0 < side <= WHOLE_GRID_SIDE for side in (grid.width, grid.height)):
        return grid.left, grid.top, grid.width, grid.height
    trees = tuple(tree for pattern in patterns for tree in planes_of(pattern))
    return planes.bounds(trees) or EMPTY_VIEW


def _checked_box(box: Box) -> Box:
    x, y, width, height = map(index, box)
    if min(width, height) < 1:
        raise ValueError("a box must be at least one cell wide and high")
    return x, y, width, height


def _zoomed_to(cell_size: float | Fraction) -> Camera:
    if not cell_size > 0:
        raise ValueError("a cell size must be above zero")
    if cell_size > MAX_SIDE:
        raise LimitError(f"a cell would pass the limit of {MAX_SIDE:,} pixels a side")
    exact = cell_size if isinstance(cell_size, Fraction) else Fraction(float(cell_size))
    return Camera().with_cell_size(exact)


def _fitted(box: Box, size: Size, largest_px: int, margin: int) -> Camera:
    """With a margin, but never at the price of showing several cells in a pixel."""
    x, y, columns, rows = box
    border = 2 * margin
    if columns + border <= size[0] and rows + border <= size[1]:
        box = (x, y, columns + border, rows + border)
    return Camera.fitted(box, *size, largest_px)


def _room_for(box: Box, camera: Camera, margin: int) -> Size:
    """The size that shows a box, with as much of a margin as the limit leaves."""
    left, top, right, bottom = camera.pixels_of(box)
    border = 2 * max(margin * camera.cell_px, MARGIN_PX) if margin else 0
    width, height = (max(n, min(n + border, MAX_SIDE)) for n in (right - left, bottom - top))
    return width, height
