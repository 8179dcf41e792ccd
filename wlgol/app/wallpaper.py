"""What a wallpaper shows on one screen: a pattern, or soups that follow one another."""

from collections import deque
from collections.abc import Callable
from fractions import Fraction
from math import ceil

from wlgol.errors import LimitError
from wlgol.formats.soup import soup
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, assemble, occupied, planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Grid, hull
from wlgol.view.camera import Camera
from wlgol.view.palette import mix, state_colours
from wlgol.view.scene import Canvas, Scene
from wlgol.view.theme import Theme

CELL_SIZE = Fraction(12)  # logical pixels
FADE = 0.6
LONGEST_TICK = 0.1  # seconds
GENERATIONS_BETWEEN_CHECKS = 60  # a multiple of the common periods

# Soups as (density, whether they use every state). A rule gets the first that stays active under
# it. Life gets the sparse one, which skips the flicker of a dense soup's first generations.
SOUPS = ((0.2, False), (0.5, False), (0.7, True))
TRIAL_SIDE = 96

# A soup has settled when its population keeps coming back. Comparing cells would not do: a glider
# can take millions of generations to return to its place on a torus.
POPULATIONS_REMEMBERED = 4
REPEATS_TO_SETTLE = 3

# Cells this far outside both the screen and the starting pattern are deleted.
MARGIN = 64
GAP_SEARCH = 32  # how much farther out to look for a gap, so as not to cut an object in two


def faded(theme: Theme) -> Theme:
    """The cells' colours taken most of the way to the background, to stay behind icons and text."""
    return theme._replace(
        cell=mix(theme.cell, theme.background, FADE),
        dying_first=mix(theme.dying_first, theme.background, FADE),
        dying_last=mix(theme.dying_last, theme.background, FADE),
        grid=theme.background,  # so the lines show only as gaps between cells
        grid_major=theme.background,
        outside=theme.background,
    )


class WallpaperPattern:
    """Given a rule, it runs soups on a torus the size of the screen, and reseeds when one settles.

    Given a pattern, it runs that, and begins again once nothing of it is left in view.
    """

    def __init__(self, subject: Pattern | Rule, runner: Runner, cell_size: Fraction | None) -> None:
        self.pattern = subject if isinstance(subject, Pattern) else assemble((), subject)
        self.at_rest = False  # no tick will ever change it
        self._subject = subject
        self._runner = runner
        self._cell_size = cell_size
        self._box: Box = (0, 0, 0, 0)  # of the soup, or of the pattern as it starts
        self._soup = SOUPS[0]
        self._next_check = 0
        self._reset_checks()

    def lay_out(self, size: tuple[int, int], scale: float, theme: Theme) -> None:
        """Call before the first tick or scene, and when any of these changes."""
        wanted = (self._cell_size or CELL_SIZE) * Fraction(scale)
        camera = Camera().with_cell_size(wanted)
        if isinstance(self._subject, Rule):
            self._fit_soup(self._subject, *(ceil(side / camera.cell_size) for side in size))
        else:
            self._box = self._subject.bbox or (0, 0, 1, 1)
            if self._cell_size is None:
                camera = Camera.fitted(self._box, *size, camera.cell_px)
        rule = self.pattern.rule
        self._size = size
        self._canvas = Canvas(
            (0, 0, *size),
            camera.centred(self._box, *size),
            faded(theme),
            scale,
            states=rule.states,
            bounds=rule.grid,
            colours=_faded_colours(rule, theme),
        )

    def scene(self) -> Scene:
        return Scene(self._size, self._canvas, planes_of(self.pattern))

    def advance(self, ticks: int) -> None:
        before = self.pattern
        try:
            self.pattern = advance_with(self._runner, before, ticks, LONGEST_TICK)
            self._check(before)
        except LimitError:
            if before.generation == self._first_generation:
                raise
            self._begin_again()  # it has outgrown its memory, and a wallpaper must go on

    def _check(self, before: Pattern) -> None:
        if isinstance(self._subject, Pattern) and self.pattern == before:
            stepped_once = self.pattern.generation == before.generation + 1  # or it may oscillate
            self.at_rest = stepped_once and (before == self._subject or not self._is_over())
        if self.pattern.generation >= self._next_check:
            self._next_check = self.pattern.generation + GENERATIONS_BETWEEN_CHECKS
            self.pattern = _trimmed(self.pattern, hull([self._box, self._cells_in_view()]))
            if self._is_over():
                self._begin_again()

    def _fit_soup(self, rule: Rule, columns: int, rows: int) -> None:
        rule = rule.on_grid(rule.grid or Grid("T", columns, rows))
        assert rule.grid is not None
        columns, rows = rule.grid.width or columns, rule.grid.height or rows
        box = (-(columns // 2), -(rows // 2), columns, rows)
        if box != self._box:
            self._box, self.pattern = box, assemble((), rule)
            self._soup = next((each for each in SOUPS if self._stays_active(*each)), SOUPS[-1])
            self._begin_again()

    def _stays_active(self, density: float, every_state: bool) -> bool:
        trial = _soup(self.pattern.rule, TRIAL_SIDE, TRIAL_SIDE, density, every_state, seed=0)
        later = advance_with(self._runner, trial, GENERATIONS_BETWEEN_CHECKS, LONGEST_TICK)
        return advance_with(self._runner, later, 1) != later

    def _begin_again(self) -> None:
        if isinstance(self._subject, Pattern):
            self.pattern = self._subject
        else:
            self.pattern = _soup(self.pattern.rule, *self._box[2:], *self._soup)
        self._reset_checks()

    def _reset_checks(self) -> None:
        self._first_generation = self.pattern.generation
        self._next_check = self.pattern.generation + GENERATIONS_BETWEEN_CHECKS
        self._populations: deque[tuple[int, ...]] = deque(maxlen=POPULATIONS_REMEMBERED)
        self._repeats = 0

    def _cells_in_view(self) -> Box:
        return self._canvas.camera.cells_within(*self._size)

    def _is_over(self) -> bool:
        cells = self.pattern.with_rule(self.pattern.rule.base)  # since marks never die
        if isinstance(self._subject, Pattern):
            return not cells.crop(*self._cells_in_view())
        # By plane, since the total never changes under rules such as WireWorld.
        population = tuple(plane.population for plane in planes_of(cells))
        self._repeats = self._repeats + 1 if population in self._populations else 0
        self._populations.append(population)
        return not cells or self._repeats == REPEATS_TO_SETTLE


def _faded_colours(rule: Rule, theme: Theme) -> tuple[int, ...] | None:
    if (own := dynamics_of(rule).colours) is None:
        return None
    colours = state_colours(theme, rule.states, own)[: rule.states]
    return tuple(mix(colour, theme.background, FADE) for colour in colours)


def _soup(
    rule: Rule, width: int, height: int, density: float, every_state: bool, seed: int | None = None
) -> Pattern:
    dynamics, cells = dynamics_of(rule), soup(width, height, density, seed)
    if not every_state:
        return assemble([cells], rule)
    seeds = (None if seed is None else seed + 1 + bit for bit in range(dynamics.plane_count))
    planes = tuple(cells & soup(width, height, 0.5, each) for each in seeds)
    return assemble(dynamics.converted(planes, dynamics), rule)


def _trimmed(pattern: Pattern, box: Box) -> Pattern:
    """Without the cells far outside a box, so that growth that nobody sees costs nothing."""
    if (extent := pattern.bbox) is None:
        return pattern
    dynamics, cells = dynamics_of(pattern.rule), occupied(pattern)
    left, top, width, height = extent
    gap = 2 * dynamics.reach + 1  # cells on either side of such a gap do not interact
    margin, grid = max(MARGIN * dynamics.reach, *(side // 4 for side in box[2:])), dynamics.grid
    if not (grid and grid.width):
        left, width = _span(box[0], box[2], margin, gap, lambda x: cells.crop(x, top, gap, height))
    if not (grid and grid.height):
        top, height = _span(box[1], box[3], margin, gap, lambda y: cells.crop(left, y, width, gap))
    return pattern.crop(left, top, width, height)


def _span(
    start: int, length: int, margin: int, gap: int, strip_at: Callable[[int], Tree]
) -> tuple[int, int]:
    """A span along one axis, widened by the margin and then out to an empty strip at each end."""
    low, high = start - margin, start + length + margin
    low = next((at for at in range(low, low - GAP_SEARCH, -1) if not strip_at(at - gap)), low)
    high = next((at for at in range(high, high + GAP_SEARCH) if not strip_at(at)), high)
    return low, high - low
