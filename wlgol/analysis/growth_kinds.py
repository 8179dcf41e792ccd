"""Finds the engine of linear growth: whether it is a gun, a puffer or a rake, and its own period.

An engine is among the landmarks of the growth, and so are stray objects. A stray can be taken away
without changing anything else. If every landmark that moves is a stray, the engine is a gun.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import islice
from math import lcm
from operator import and_
from typing import NamedTuple

from wlgol.analysis.boxes import longer_side
from wlgol.analysis.clusters import part_of
from wlgol.analysis.cycles import divisors
from wlgol.analysis.growth import Displacement, Growth
from wlgol.analysis.objects import object_at, objects_holding
from wlgol.analysis.trajectory import Advancer
from wlgol.life.matching import surroundings
from wlgol.life.pattern import Pattern, painted
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell, hull, widened

_IN_PLACE = (0, 0)
_MARGIN = 32  # cells round a landmark, which hold the whole of any small object that it is part of
_PHASES = 16  # of an engine, at which to compare it
_LIKENESS = 3  # cells round a live one; no two patterns agree so far by chance
_WICK_LENGTH = 100  # cells; no loose piece of a ship is as long
_MAX_LISTED = 1_000_000  # cells

# A cell that is alive after each of these steps is no part of a passing ship.
_EVEN_STEPS = range(2, 48, 2)  # blinkers keep to them, but no stream does
_DEBRIS_STEPS = (12,) * 16  # the common oscillators all repeat in this time


class Engine(NamedTuple):
    kind: str
    period: int
    displacement: Displacement  # in its own period; that of the fastest, if there are several


def engine_of(growth: Growth, advance: Advancer) -> Engine:
    now, later = growth.sample, advance(growth.sample, growth.period)
    moves = _moving_engines(growth, advance)
    if not moves:
        return Engine("gun", _own_period(growth, _IN_PLACE, advance), _IN_PLACE)
    dx, dy = fastest = moves[0]
    period = _own_period(growth, fastest, advance)
    # What one engine has made keeps pace with it, so the cells that do not keep pace stay as few.
    lagging = (each.translate(dx, dy) - advance(each, growth.period) for each in (now, later))
    if len({each.population for each in lagging}) > 1:
        others = {*moves[1:], _IN_PLACE} & growth.landmarks.keys()
        period = lcm(period, *(_own_period(growth, move, advance) for move in others))
    kind = "puffer" if _leaves_debris(now, later, advance) else "rake"
    return Engine(kind, period, (dx * period // growth.period, dy * period // growth.period))


def is_engine_in(earlier: Pattern, growth: Growth, advance: Advancer) -> bool:
    """Whether some part of a moving engine was already on its course in an earlier generation."""
    periods, rest = divmod(earlier.generation - growth.sample.generation, growth.period)
    for dx, dy in filter(any, growth.landmarks):
        left, top, width, height = _box_round(growth.landmarks[dx, dy])
        swept = hull([(left, top, width, height), (left + dx, top + dy, width, height)])
        engine = advance(growth.sample, rest).crop(*swept).translate(periods * dx, periods * dy)
        boxes = (_box_round([cell], _LIKENESS) for cell in (engine & earlier).cells())
        alike = any(engine.crop(*box) == earlier.crop(*box) for box in boxes)
        if alike and not _is_stray(growth, (dx, dy), advance):  # the costly test comes last
            return True
    return False


def _moving_engines(growth: Growth, advance: Advancer) -> list[Displacement]:
    """How far each engine moves in the period of the growth, the fastest first."""
    moves = (
        move for move in growth.landmarks if any(move) and not _is_stray(growth, move, advance)
    )
    return sorted(moves, key=lambda move: (sorted(map(abs, move))[::-1], move), reverse=True)


def _is_stray(growth: Growth, move: Displacement, advance: Advancer) -> bool:
    now, landmarks = growth.sample, Tree.from_cells(growth.landmarks[move])
    nearby = part_of(now, surroundings(landmarks, _MARGIN))
    if (objects := objects_holding(nearby, landmarks)) is None:
        return False
    expected = painted(advance(now, growth.period), objects.translate(*move), 0)
    return advance(painted(now, objects, 0), growth.period) == expected


def _own_period(growth: Growth, move: Displacement, advance: Advancer) -> int:
    """The time after which the landmarks that make a move are back, with all that lies among them.

    Seen from the engine, what it has made has the engine's period too, whatever its own may be.
    """
    now, period, landmarks = growth
    if move not in landmarks:
        return period
    dx, dy = move
    box = _box_round(landmarks[move])
    if move == _IN_PLACE:  # stray oscillators may lie among the parts of a gun
        gun = now.crop(*box) & advance(now, period)
        gun = gun - _fixed_cells(now, _DEBRIS_STEPS, advance) or gun
        return next(shorter for shorter in divisors(period) if gun <= advance(now, shorter))

    def is_back_after_each(shorter: int) -> bool:
        """Compares many phases, since an engine may be plain ships for most of its period."""
        phase, stride = now, shorter * -(-period // shorter // _PHASES)
        for time in shorter, *range(shorter + stride, period, stride):
            phase = advance(phase, now.generation + time - phase.generation)
            (x, odd_x), (y, odd_y) = divmod(dx * time, period), divmod(dy * time, period)
            if odd_x or odd_y or phase.translate(-x, -y).crop(*box) != now.crop(*box):
                return False
        return True

    return next(filter(is_back_after_each, divisors(period)[:-1]), period)


def _leaves_debris(now: Pattern, later: Pattern, advance: Advancer) -> bool:
    """Whether the engine leaves anything but ships: cells that stay, or a wick."""
    before, after = (_fixed_cells(each, _EVEN_STEPS, advance).population for each in (now, later))
    if after > before:
        return True
    # The engine and the far end are small by now, so a cell away from both is in what was made.
    cell = next(islice(now.cells(), min(now.population // 3, _MAX_LISTED), None))
    if (made := object_at(now, *cell)) is None or made.displacement:
        return made is not None and made.displacement == _IN_PLACE
    return longer_side(made.pattern) > _WICK_LENGTH


def _fixed_cells(pattern: Pattern, steps: Iterable[int], advance: Advancer) -> Pattern:
    """The cells that are alive now, and after each of these steps in turn."""
    return reduce(and_, advance.series(pattern, steps))


def _box_round(cells: list[Cell], margin: int = _MARGIN) -> Box:
    return widened(hull([(x, y, 1, 1) for x, y in cells]), margin)
