"""Tells a gun from a puffer or a rake, and finds its own period, apart from what it makes."""

from functools import reduce
from operator import and_

from wlgol.analysis.cycles import divisors
from wlgol.analysis.growth import Growth
from wlgol.analysis.history import Advance, patches_of
from wlgol.life.pattern import Pattern

# Gliders, the other small spaceships and the common oscillators all repeat in this time.
_DEBRIS_PERIOD = 12
_PHASES = 32  # of an engine, at which to compare it
_FIXED_SAMPLES = 16  # a cell that is alive in so many in a row is no part of a passing ship
_DEBRIS_STEP = 26  # between those samples: even, for blinkers, but the period of few streams


def kind_and_period(growth: Growth, advance: Advance) -> tuple[str, int]:
    now, period = growth
    later = advance(now, period)
    # A gun and its stream come back in place. Only ships that escaped before the stream do not.
    escaped = now - later
    flown = advance(escaped, period)
    if flown <= later and flown.population == escaped.population:
        return "gun", _gun_period(now, now - escaped, period, advance)
    before, after = (_fixed_cells(each, _DEBRIS_STEP, advance).population for each in (now, later))
    return "puffer" if after > before else "rake", _engine_period(now, period, advance)


def _fixed_cells(pattern: Pattern, step: int, advance: Advance) -> Pattern:
    """The cells that are alive every `step` generations."""
    phases = [pattern]
    for _ in range(_FIXED_SAMPLES):
        phases.append(advance(phases[-1], step))
    return reduce(and_, phases)


def _gun_period(pattern: Pattern, gun: Pattern, period: int, advance: Advance) -> int:
    """The time after which the gun and its stream are back, whatever stray debris does."""
    debris = _fixed_cells(pattern, _DEBRIS_PERIOD, advance)
    moving_parts = gun - debris or gun
    for shorter in divisors(period):
        if not moving_parts - advance(pattern, shorter):
            return shorter
    return period


def _engine_period(pattern: Pattern, period: int, advance: Advance) -> int:
    """Divides out what debris adds to the period of a moving engine.

    It sums the population over the period of debris, and leaves out the patches that have it.
    """
    cells = _summed_population(pattern, advance)
    gain = _summed_population(advance(pattern, period), advance) - cells
    for factor in (12, 6, 4, 3, 2):
        shorter = period // factor
        if period % factor or _DEBRIS_PERIOD % shorter == 0:
            continue
        later = advance(pattern, shorter)
        in_line = (_summed_population(later, advance) - cells) * factor == gain
        if in_line and _engine_recurs(pattern, later, advance):
            return shorter
    return period


def _summed_population(pattern: Pattern, advance: Advance) -> int:
    cells = 0
    for _ in range(_DEBRIS_PERIOD):
        cells += pattern.population
        pattern = advance(pattern, 1)
    return cells


def _engine_recurs(earlier: Pattern, later: Pattern, advance: Advance) -> bool:
    """Looks at many phases: an engine that mirrors itself may be symmetrical while it idles."""
    span = later.generation - earlier.generation
    stride = -(-span // _PHASES)
    for _ in range(0, span, stride):
        engine = patches_of(earlier) - patches_of(advance(earlier, _DEBRIS_PERIOD))
        if not engine <= patches_of(later):
            return False
        earlier, later = advance(earlier, stride), advance(later, stride)
    return True
