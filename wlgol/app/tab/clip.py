"""Cells apart from any pattern: a stamp, a paste, or a selection that has been lifted.

A clip can be moved and turned with the labels in its comments, and run alone on the plane to find
its phases.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from wlgol.errors import PatternError
from wlgol.life import editing
from wlgol.life.orientation import Orientation
from wlgol.life.pattern import Pattern, may_have_script, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees.geometry import Box, Cell, hull

if TYPE_CHECKING:
    from wlgol.analysis.cycles import Phases

# Only this much is searched for a period, so the caches here keep nothing heavy alive.
MAX_PERIOD, MAX_POPULATION = 256, 20_000


class Clip(NamedTuple):
    cells: Pattern  # on the plane, so that they lose nothing by crossing a grid's edge
    box: Box
    anchor: Cell  # where a stamp is held
    phase: int = 0  # how many steps the cells have been advanced alone
    first_phase: Pattern | None = None  # the cells at phase 0, once the phase has been changed
    period: int | None = None  # in steps, once a change of phase has found it

    @staticmethod
    def of(cells: Pattern, box: Box) -> "Clip":
        return Clip(editing.on_plane(cells), box, (box[0] + box[2] // 2, box[1] + box[3] // 2))

    def moved(self, dx: int, dy: int) -> "Clip":
        """Where the lattice does not allow that move, it goes one cell further along x."""
        if not dynamics_of(self.cells.rule).lattice.allows_move(dx, dy):
            dx += -1 if dx < 0 else 1
        x, y, width, height = self.box
        return self._replace(
            cells=self.cells.translate(dx, dy),
            box=(x + dx, y + dy, width, height),
            anchor=(self.anchor[0] + dx, self.anchor[1] + dy),
            first_phase=self.first_phase and self.first_phase.translate(dx, dy),
        )

    def moved_to(self, left: int, top: int) -> "Clip":
        return self.moved(left - self.box[0], top - self.box[1])

    def held_at(self, x: int, y: int) -> "Clip":
        return self.moved(x - self.anchor[0], y - self.anchor[1])

    def oriented(self, orientation: Orientation) -> "Clip":
        """Turned or flipped where it is. Repeating that brings it back to the same place."""
        x, y, width, height = self.box
        corners = orientation.map(x, y), orientation.map(x + width - 1, y + height - 1)
        turned = self._replace(
            cells=editing.oriented(self.cells, orientation),
            box=hull([(*corner, 1, 1) for corner in corners]),
            anchor=orientation.map(*self.anchor),
            first_phase=self.first_phase and editing.oriented(self.first_phase, orientation),
        )
        xx, xy, yx, yy, _ = orientation
        if (xx and xy) or (yx and yy):  # hexagons shear the box, so they turn about the anchor
            return turned._replace(box=turned.cells.bbox or turned.box).held_at(*self.anchor)
        # Rounding towards zero undoes itself on the next quarter turn.
        offset = 0 if xx else abs(width - height) // 2 * (1 if width > height else -1)
        return turned.moved_to(x + offset, y - offset)

    def laid_on(self, pattern: Pattern, mode: editing.Mode = "add") -> Pattern:
        cells = self.cells.with_rule(pattern.rule)
        return with_labels_of(cells, editing.laid_on(cells, pattern, mode, self.box))


def with_labels_of(source: Pattern, pattern: Pattern) -> Pattern:
    if not may_have_script(source.comments):
        return pattern
    from wlgol.formats.labels import joined

    return joined(source, pattern)


def extent_of(pattern: Pattern) -> Box | None:
    """The box of the cells or, if there are only labels, of those."""
    if pattern or not may_have_script(pattern.comments):
        return pattern.bbox
    from wlgol.formats.labels import labels_in

    boxes = [label.box_at(pattern.generation) for label in labels_in(pattern.comments)]
    return hull(boxes) if boxes else None


def with_phase(clip: Clip, change: int, pattern: Pattern, wraps: bool) -> Clip:
    """Some phases on or back, under the pattern's rule.

    If it `wraps`, a spaceship returns to its first place after each period rather than fly on.
    """
    first = _alone(clip.first_phase or clip.cells, pattern.rule, pattern.generation)
    if (alive := first.with_rule(first.rule.base)).with_rule(first.rule) == first:
        first = alive  # or an unmarked clip would gain a trail
    phases, move = _phases_of(first) if first.population <= MAX_POPULATION else ([], None)
    phase = clip.phase + change
    if move is not None:
        laps, step = divmod(phase, len(phases))
        laps, phase = (0, step) if wraps else (laps, phase)
        cells = phases[step].translate(laps * move[0], laps * move[1])
    elif phase >= 0:
        cells = first.advance(phase * dynamics_of(first.rule).phase_count)
    else:
        try:  # a salvo has no period as a whole, but each of its ships has
            cells = first.rewind(-phase * dynamics_of(first.rule).phase_count)
        except PatternError as error:
            raise PatternError(f"No earlier phase is known: {error}") from None
    cells = with_labels_of(clip.cells, replace(cells, comments=()))  # which stay where they are
    box = cells.bbox or clip.box
    box = box if wraps else hull([box, clip.box])
    return Clip(cells, box, clip.anchor, phase, first, move and len(phases))


def _alone(cells: Pattern, rule: Rule, generation: int) -> Pattern:
    return replace(cells.with_rule(rule.on_grid(None)), generation=generation % 2)


@lru_cache(maxsize=2)
def _phases_of(first: Pattern) -> "Phases":
    from wlgol.analysis.cycles import run_until_repeat

    # Under a rule that alternates, only an even count leaves the cells fit to be put back.
    step = dynamics_of(first.rule).phase_count
    return run_until_repeat(first, MAX_PERIOD, step=step, max_population=MAX_POPULATION)
