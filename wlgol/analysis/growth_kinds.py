"""Tells a gun from a puffer or a rake, and finds its own period, apart from what it makes."""

from collections.abc import Iterable
from functools import reduce
from operator import and_

from wlgol.analysis.cycles import divisors
from wlgol.analysis.growth import Growth
from wlgol.analysis.trajectory import Advancer, patches_of
from wlgol.life.pattern import Pattern

# Gliders, the other small spaceships and the common oscillators all repeat in this time.
_DEBRIS_PERIOD = 12
_PHASES = 32  # of an engine, at which to compare it

# A cell that is alive after each of these steps is no part of a passing ship.
_EVEN_STEPS = range(2, 48, 2)  # blinkers keep to them, but no stream does
_DEBRIS_STEPS = (_DEBRIS_PERIOD,) * 16


def kind_and_period(growth: Growth, advance: Advancer) -> tuple[str, int]:
    now, period = growth
    later = advance(now, period)
    before, after = (_fixed_cells(each, _EVEN_STEPS, advance).population for each in (now, later))
    if after > before:
        return "puffer", _engine_period(now, period, advance)
    # A gun and its stream come back in place. Only ships that escaped before the stream do not.
    escaped = now - later
    flown = advance(escaped, period)
    if flown <= later and flown.population == escaped.population:
        return "gun", _gun_period(now, now - escaped, period, advance)
    return "rake", _engine_period(now, period, advance)


def _fixed_cells(pattern: Pattern, steps: Iterable[int], advance: Advancer) -> Pattern:
    """The cells that are alive now, and after each of these steps in turn."""
    phases = [pattern]
    for step in steps:
        phases.append(advance(phases[-1], step))
    return reduce(and_, phases)


def _gun_period(pattern: Pattern, gun: Pattern, period: int, advance: Advancer) -> int:
    """The time after which the gun and its stream are back, whatever stray debris does."""
    debris = _fixed_cells(pattern, _DEBRIS_STEPS, advance)
    moving_parts = gun - debris or gun
    for shorter in divisors(period):
        if moving_parts <= advance(pattern, shorter):
            return shorter
    return period


def _engine_period(pattern: Pattern, period: int, advance: Advancer) -> int:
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


def _summed_population(pattern: Pattern, advance: Advancer) -> int:
    cells = 0
    for _ in range(_DEBRIS_PERIOD):
        cells += pattern.population
        pattern = advance(pattern, 1)
    return cells


def _engine_recurs(earlier: Pattern, later: Pattern, advance: Advancer) -> bool:
    """Looks at many phases: an engine that mirrors itself may be symmetrical while it idles."""
    span = later.generation - earlier.generation
    stride = -(-span // _PHASES)
    for _ in range(0, span, stride):
        engine = patches_of(earlier) - patches_of(advance(earlier, _DEBRIS_PERIOD))
        if not engine <= patches_of(later):
            return False
        earlier, later = advance(earlier, stride), advance(later, stride)
    return True
