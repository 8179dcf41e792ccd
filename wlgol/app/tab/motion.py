"""What a clip does when it runs alone on the plane: its phases, and a spaceship's lane."""

from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING

from wlgol.app.tab.clip import Clip
from wlgol.errors import WlgolError
from wlgol.life.pattern import Pattern, occupied, replace
from wlgol.life.planes import hull
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

if TYPE_CHECKING:
    from wlgol.analysis.cycles import Phases

# Only this much is searched for a period, so the caches here keep nothing heavy alive.
MAX_PERIOD, MAX_POPULATION = 256, 20_000
LANE_LENGTH = 4096  # cells, at least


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
        raise WlgolError("No earlier phase is known, since no period was found")
    box = cells.bbox or clip.box
    box = box if wraps else hull([box, clip.box])
    return Clip(cells, box, clip.anchor, phase, first, move and len(phases))


def lane_of(cells: Pattern, rule: Rule, generation: int) -> Tree | None:
    """Every cell that a spaceship will pass over. For anything else it is None."""
    is_small = cells.population <= MAX_POPULATION
    return _lane_of(_alone(cells, rule.base, generation)) if is_small else None


def _alone(cells: Pattern, rule: Rule, generation: int) -> Pattern:
    return replace(cells.with_rule(rule.on_grid(None)), generation=generation % 2)


@lru_cache(maxsize=1)
def _lane_of(first: Pattern) -> Tree | None:
    phases, move = _phases_of(first)
    if move is None or move == (0, 0):
        return None
    lane, (dx, dy) = reduce(or_, map(occupied, phases)), move
    while max(abs(dx), abs(dy)) < LANE_LENGTH:
        lane, dx, dy = lane | lane.translate(dx, dy), 2 * dx, 2 * dy
    return lane


@lru_cache(maxsize=2)
def _phases_of(first: Pattern) -> "Phases":
    from wlgol.analysis.cycles import run_until_repeat

    # Under a rule that alternates, only an even count leaves the cells fit to be put back.
    step = dynamics_of(first.rule).phase_count
    return run_until_repeat(first, MAX_PERIOD, step=step, max_population=MAX_POPULATION)
