"""The canvas and its camera: size, scale, panning, zooming, fitting and following."""

from collections.abc import Callable
from fractions import Fraction
from math import floor
from typing import NamedTuple

from wlgol.formats.playback import Playback
from wlgol.life.pattern import Pattern, may_have_script
from wlgol.trees.geometry import Box, Cell, encloses, hull
from wlgol.view.camera import Camera
from wlgol.view.scene import Canvas
from wlgol.view.theme import DARK

# Logical pixels.
DEFAULT_CELL = 8
LARGEST_CELL = 64
SMALLEST_CELL_TO_AIM_AT = 3
LARGEST_FITTED_CELL = 32

# Fitting leaves a margin of this share of the canvas on each side.
MARGIN = Fraction(1, 32)
# Zooming out for a label makes it cover more cells, so fitting is tried again, this many times.
MOST_REFITS = 6


class SavedView(NamedTuple):
    """A camera in terms that outlive the window's size and scale."""

    x: Fraction  # the centre, in cells
    y: Fraction
    cell_size: Fraction  # logical pixels


class Viewport:
    def __init__(self, canvas: Box, scale: float) -> None:
        self.canvas, self._scale = canvas, Fraction(scale)
        self.camera = Camera()
        self.following = False
        # While following, the camera may move at a script's speed, in cells a generation.
        self.velocity: tuple[Fraction, Fraction] | None = None
        self._tracked = 0  # the generation that it has been moved for
        self._zooms_to_follow = True  # following may zoom out, until the user zooms in
        # Compositors often settle on a size only after the first frame, so the opening view is
        # made again for each size until the user does something.
        self._reframe: Callable[[], None] | None = None
        self._leftover = (0.0, 0.0)  # the fractions of a pixel that panning has not yet used

    @property
    def size(self) -> tuple[int, int]:
        return self.canvas[2:]

    @property
    def centre(self) -> tuple[int, int]:
        """In the window."""
        return self.canvas[2] // 2, self.canvas[1] + self.canvas[3] // 2

    @property
    def cell_size(self) -> Fraction:
        return self.camera.cell_size / self._scale

    @property
    def saved_view(self) -> SavedView:
        x, y, size = self.camera.x, self.camera.y, self.camera.cell_size
        return SavedView(
            (x + self.size[0] // 2) / size, (y + self.size[1] // 2) / size, self.cell_size
        )

    @property
    def can_aim(self) -> bool:
        """Whether cells are large enough to draw on."""
        return self.cell_size >= SMALLEST_CELL_TO_AIM_AT

    @property
    def cells_in_view(self) -> Box:
        return self.camera.cells_within(*self.size)

    def toggle_following(self) -> None:
        self.following, self._zooms_to_follow, self.velocity = not self.following, True, None

    def cell_at(self, x: float, y: float) -> Cell:
        return self.camera.cell_at(x, y - self.canvas[1])

    def past_edge(self, point: tuple[float, float], margin: int) -> list[float]:
        """How far to pan, in x and y, to bring a point of the window a margin inside the canvas."""
        return [
            min(at - start - margin, 0) + max(at - start - length + margin, 0)
            for at, start, length in zip(point, self.canvas[:2], self.size, strict=True)
        ]

    def configure(self, canvas: Box, scale: float) -> None:
        if (canvas, Fraction(scale)) == (self.canvas, self._scale):
            return
        view = self.saved_view
        self.canvas, self._scale = canvas, Fraction(scale)
        if self._reframe is not None:
            self._reframe()
        else:
            self._look(view)

    def keep_view(self) -> None:
        """Stop remaking the opening view when the size changes."""
        self._reframe = None

    def restore(self, view: SavedView) -> None:
        self._reframe = lambda: self._look(view)
        self._reframe()

    def frame(
        self, pattern: Pattern, cell_size: Fraction | None = None, script: Playback | None = None
    ) -> None:
        """The opening view: centred, and zoomed out until it fits unless a size is given.

        A script may move it, size it and make it follow. A size that is given here comes first.
        """
        box, generation = _extent(pattern) or (-1, -1, 2, 2), pattern.generation
        asked = script or Playback()
        size = cell_size or asked.cell_size
        if script is not None:
            self.following, self.velocity = bool(script.fits or script.velocity), script.velocity
            self._zooms_to_follow = size is None

        def reframe() -> None:
            if size is None:
                largest = LARGEST_FITTED_CELL if asked.fits else DEFAULT_CELL
                if any(asked.offset):  # the script has chosen what to show
                    camera = self._fitted(box, self._px(largest))
                else:
                    camera = self._fitted_with_labels(box, largest, pattern)
            else:
                camera = self._sized(size).centred(box, *self.size)
            self.camera = camera.panned(*(round(each * camera.cell_size) for each in asked.offset))
            self._tracked = generation

        self._reframe = reframe
        reframe()

    def fit(self, pattern: Pattern) -> None:
        if (box := _extent(pattern)) is None:
            self.frame(pattern)
        else:
            self.camera = self._fitted_with_labels(box, LARGEST_FITTED_CELL, pattern)

    def fit_box(self, box: Box) -> None:
        self.camera, self.following = self._fitted(box, self._px(LARGEST_FITTED_CELL)), False

    def centre_on(self, x: int, y: int) -> None:
        self.camera, self.following = self.camera.centred((x, y, 1, 1), *self.size), False

    def uncover(self, box: Box, covered: int, may_zoom: bool) -> None:
        """Move a box that is in view out from under `covered` pixels on the right."""
        left, _, right, _ = self.camera.pixels_of(box)
        free = self.size[0] - covered
        if self.following or not 0 < free < right <= self.size[0]:
            return
        if right - left < free:
            self.pan((left + right - free) // 2, 0)
        elif may_zoom and left >= 0:
            self.visit(box, covered)

    def visit(self, box: Box, covered: int) -> None:
        """Centre a box beside `covered` pixels on the right, zooming only to make it legible."""
        largest_px = self.camera.cell_px if self.can_aim else self._px(DEFAULT_CELL)
        self.camera, self.following = self._fitted(box, largest_px, covered), False

    def pan(self, dx: float, dy: float) -> None:
        dx, dy = dx + self._leftover[0], dy + self._leftover[1]
        self._leftover = dx % 1, dy % 1
        self.camera = self.camera.panned(floor(dx), floor(dy))
        self.following = False

    def zoom(self, steps: int, x: float, y: float) -> None:
        self._zooms_to_follow = steps < 0
        self.camera = self.camera.zoomed(steps, x, y - self.canvas[1], self._px(LARGEST_CELL))

    def follow(self, pattern: Pattern) -> None:
        """Move at the velocity, or else no more than it takes to keep the pattern well in view."""
        if self.velocity is not None:
            now, before, self._tracked = pattern.generation, self._tracked, pattern.generation
            speeds = (each * self.camera.cell_size for each in self.velocity)  # in pixels
            # Places are rounded, rather than moves, so that no error builds up.
            self.camera = self.camera.panned(*(floor(v * now) - floor(v * before) for v in speeds))
            return
        if (box := pattern.bbox) is None:
            return
        fitted = self._fitted(box, self._px(LARGEST_CELL))
        if self._zooms_to_follow and fitted.cell_size < self.camera.cell_size:
            self.camera = fitted
            return
        left, top, right, bottom = self.camera.pixels_of(box)
        width, height = self.size
        self.camera = self.camera.panned(
            _pan_towards_middle(left, right, width), _pan_towards_middle(top, bottom, height)
        )

    def _px(self, logical: int) -> int:
        return int(logical * self._scale + 0.5)

    def _sized(self, cell_size: Fraction) -> Camera:
        return Camera().with_cell_size(min(cell_size, Fraction(LARGEST_CELL)) * self._scale)

    def _look(self, view: SavedView) -> None:
        camera = self._sized(view.cell_size)
        self.camera = camera._replace(
            x=round(view.x * camera.cell_size) - self.size[0] // 2,
            y=round(view.y * camera.cell_size) - self.size[1] // 2,
        )

    def _fitted_with_labels(self, box: Box, largest: int, pattern: Pattern) -> Camera:
        """Shows a box, and the labels near it unless they cannot fit or would fade out first."""
        if not may_have_script(pattern.comments):
            return self._fitted(box, self._px(largest))
        from wlgol.view.labels import best_cell_size, extents

        largest = min(best_cell_size(pattern, largest), LARGEST_FITTED_CELL)
        camera = tried = self._fitted(box, self._px(largest))
        whole = 0, 0, *self.size
        for _ in range(MOST_REFITS):
            canvas = Canvas(whole, tried, DARK, float(self._scale))
            if (drawn := next(extents([pattern], canvas, 0), None)) is None:
                break
            if encloses(whole, drawn):
                return tried
            box = hull([box, tried.panned(*drawn[:2]).cells_within(*drawn[2:])])
            tried = self._fitted(box, tried.cell_px)
        return camera

    def _fitted(self, box: Box, largest_px: int, covered: int = 0) -> Camera:
        free = max(1, self.size[0] - covered), self.size[1]
        width, height = (side - 2 * floor(side * MARGIN) for side in free)
        return Camera.fitted(box, width, height, largest_px).centred(box, *free)


def _extent(pattern: Pattern) -> Box | None:
    """What is worth seeing whole: a grid that is bounded both ways, or else the cells."""
    grid = pattern.rule.grid
    if grid is not None and grid.width and grid.height:
        box = grid.left, grid.top, grid.width, grid.height
        # A vast grid would hide a small pattern.
        if max(grid.width, grid.height) <= 8 * max(32, *(pattern.bbox or box)[2:]):
            return box
    return pattern.bbox


def _pan_towards_middle(low: int, high: int, side: int) -> int:
    """How far to pan along one axis to bring a stretch of pixels near enough to the middle."""
    slack = abs(side - (high - low)) // 6
    off_centre = (low + high - side) // 2
    return off_centre - max(-slack, min(slack, off_centre))
