"""What a wallpaper shows on one screen: a pattern, or soups that follow one another."""

from collections import deque
from fractions import Fraction
from math import ceil

from wlgol.errors import LimitError
from wlgol.formats.soup import soup
from wlgol.life.dynamics import Box
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, assemble, occupied, planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.view.camera import Camera
from wlgol.view.palette import mix
from wlgol.view.scene import Canvas, Scene
from wlgol.view.theme import Theme

CELL_SIZE = Fraction(12)  # logical pixels
DENSITY = 0.2  # sparse enough to spare the eye the boiling of a soup's first generations
FADE = 0.6
LONGEST_TICK = 0.1  # seconds

# A soup has settled when its population keeps coming back. Comparing cells would not do: a glider
# can take millions of generations to return to its place on a torus.
GENERATIONS_BETWEEN_LOOKS = 60  # a multiple of the common periods
LOOKS_REMEMBERED = 4
RETURNS_TO_SETTLE = 3


def calmed(theme: Theme) -> Theme:
    """The cells' colours taken most of the way to the background, to stay behind icons and text."""
    return theme._replace(
        cell=mix(theme.cell, theme.background, FADE),
        dying_first=mix(theme.dying_first, theme.background, FADE),
        dying_last=mix(theme.dying_last, theme.background, FADE),
        grid=theme.background,  # so the lines show only as gaps between cells
        grid_major=theme.background,
        outside=theme.background,
    )


class Scenery:
    """Given a rule, it runs soups on a torus the size of the screen, and reseeds when one settles.

    Given a pattern, it runs that, and begins again once nothing of it is left in view.
    """

    def __init__(self, subject: Pattern | Rule, runner: Runner, cell_size: Fraction | None) -> None:
        self.pattern = subject if isinstance(subject, Pattern) else assemble((), subject)
        self.at_rest = False  # no tick will ever change it
        self._subject = subject
        self._runner = runner
        self._cell_size = cell_size
        self._soup_box: Box = (0, 0, 0, 0)
        self._next_look = 0
        self._start_looking()

    def lay_out(self, size: tuple[int, int], scale: float, theme: Theme) -> None:
        """Call before the first tick or scene, and when any of these changes."""
        wanted = (self._cell_size or CELL_SIZE) * Fraction(scale)
        camera = Camera().with_cell_size(wanted)
        if isinstance(self._subject, Rule):
            box = self._fit_soup(self._subject, *(ceil(side / camera.cell_size) for side in size))
        else:
            box = self._subject.bbox or (0, 0, 1, 1)
            if self._cell_size is None:
                camera = Camera.fitted(box, *size, camera.cell_px)
        rule = self.pattern.rule
        self._size = size
        self._canvas = Canvas(
            (0, 0, *size),
            camera.centred(box, *size),
            calmed(theme),
            scale,
            states=rule.states,
            bounds=dynamics_of(rule).grid,
        )

    def scene(self) -> Scene:
        return Scene(self._size, self._canvas, planes_of(self.pattern))

    def advance(self, ticks: int) -> None:
        before = self.pattern
        try:
            self.pattern = advance_with(self._runner, before, ticks, LONGEST_TICK)
        except LimitError:
            if before.generation == self._first_generation:
                raise
            self._begin_again()  # it has outgrown its memory, and a wallpaper must go on
            return
        if isinstance(self._subject, Pattern) and self.pattern == before:
            stepped_once = self.pattern.generation == before.generation + 1  # or it may oscillate
            self.at_rest = stepped_once and (before == self._subject or not self._is_over())
        if self.pattern.generation >= self._next_look:
            self._next_look = self.pattern.generation + GENERATIONS_BETWEEN_LOOKS
            if self._is_over():
                self._begin_again()

    def _fit_soup(self, rule: Rule, columns: int, rows: int) -> Box:
        grid = dynamics_of(rule).grid
        if grid is None:
            rule = Rule(f"{rule}:T{columns},{rows}")
        else:
            columns, rows = grid.width or columns, grid.height or rows
        box = (-(columns // 2), -(rows // 2), columns, rows)
        if box != self._soup_box:
            self._soup_box = box
            self.pattern = assemble((), rule)
            self._begin_again()
        return box

    def _begin_again(self) -> None:
        if isinstance(self._subject, Pattern):
            self.pattern = self._subject
        else:
            self.pattern = assemble([soup(*self._soup_box[2:], DENSITY)], self.pattern.rule)
        self._start_looking()

    def _start_looking(self) -> None:
        self._first_generation = self.pattern.generation
        self._next_look = self.pattern.generation + GENERATIONS_BETWEEN_LOOKS
        self._populations: deque[int] = deque(maxlen=LOOKS_REMEMBERED)
        self._returns = 0

    def _is_over(self) -> bool:
        if isinstance(self._subject, Pattern):
            return not occupied(self.pattern).crop(*self._canvas.camera.cells_within(*self._size))
        population = self.pattern.population
        self._returns = self._returns + 1 if population in self._populations else 0
        self._populations.append(population)
        return population == 0 or self._returns == RETURNS_TO_SETTLE
