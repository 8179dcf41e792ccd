"""`collisions`: what happens at each place where a part could go."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from heapq import merge
from operator import index, or_
from typing import NamedTuple

from wlgol.analysis.board._board import RADIUS, Collider
from wlgol.analysis.board.settling import board_tables
from wlgol.analysis.board.shapes import cell_states
from wlgol.analysis.boxes import box_of
from wlgol.analysis.trajectory import Advancer, Evolution
from wlgol.errors import OffGridError
from wlgol.life import planes as plane_ops
from wlgol.life.editing import on_plane, unmarked
from wlgol.life.pattern import Pattern, checked_box, fitted, occupied, planes_of, replace
from wlgol.life.rule import dynamics_of
from wlgol.life.wrapping import wrapped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, hull, middle, widened
from wlgol.watch import checkpoint, subtask

_MAX_SIDE = 256  # placements that the board tries at once, along each axis
_MAX_CELLS = 200_000  # on the board
_MAX_GENERATIONS = 2**30  # on the board


@dataclass(frozen=True, repr=False)
class Collision:
    """One placement of the part that meets the pattern."""

    part: Pattern
    """The part, in its place."""
    meets_at: int
    """The first generation that differs from the two run apart."""
    survives: bool
    """Whether the part stands in `result` as it would alone, with only dead cells around it."""
    _pattern: Pattern
    _generations: int

    @cached_property
    def result(self) -> Pattern:
        """The whole, after all the generations. It is worked out when it is first asked for."""
        return (self._pattern | self.part).advance(self._generations)

    def __repr__(self) -> str:
        return (
            f"<Collision part={self.part.bbox} meets_at={self.meets_at} survives={self.survives}>"
        )

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_values

        names = "part", "meets_at", "survives", "result"
        return table_of_values({name: getattr(self, name) for name in names})


class _Hit(NamedTuple):
    y: int  # of the part's top left
    x: int
    meets_after: int  # generations
    survives: bool


def collisions(
    pattern: Pattern, part: Pattern, box: Box, generations: int = 256
) -> Iterator[Collision]:
    """Put the top left of the part's `bbox` on each cell of `box`, in reading order, and run.

    Placements that share a cell with the pattern, differ from the two run apart after one
    generation, or have not met within `generations` are left out. So are those that a grid does
    not hold.
    """
    for each in pattern, part:
        if not isinstance(each, Pattern):
            raise TypeError(f"collisions takes two Patterns, not {type(each).__name__}")
    if (generations := index(generations)) < 0:
        raise ValueError("generations cannot be negative")
    box = checked_box(*box)
    rule = (pattern.crop(0, 0, 0, 0) | part).rule  # it raises if the rules do not combine
    part = replace(on_plane(part.with_rule(rule)), generation=pattern.generation, comments=())
    return _collisions(pattern.with_rule(rule), part, box, generations)


def _collisions(pattern: Pattern, part: Pattern, box: Box, generations: int) -> Iterator[Collision]:
    if part.bbox is None:
        return
    part = part.translate(-part.bbox[0], -part.bbox[1])
    for y, x, meets_after, survives in Trials(pattern, part, generations).within(box):
        placed = _placed(part, x, y, pattern)
        yield Collision(placed, pattern.generation + meets_after, survives, pattern, generations)


def _placed(part: Pattern, x: int, y: int, pattern: Pattern) -> Pattern:
    """A part from the plane, moved, on the pattern's grid."""
    moved = part.translate(x, y)
    return fitted(moved, planes_of(moved), pattern.rule) if pattern.rule.grid else moved


class Trials:
    """The placements of a part whose top left is at the origin. Marks play no part; walls do."""

    def __init__(self, pattern: Pattern, part: Pattern, generations: int) -> None:
        pattern, part = unmarked(pattern), unmarked(part)
        if marked := [each.rule for each in (pattern, part) if each.rule.has_marks]:  # for walls
            pattern = pattern.with_rule(marked[0].on_grid(pattern.rule.grid))
            part = part.with_rule(marked[0].on_grid(None))
        self._pattern, self._part, self._generations = pattern, part, generations
        self._advance = Advancer(keep_marks=False)
        self._reach = dynamics_of(pattern.rule).reach
        self._tables = board_tables(pattern.rule, pattern.generation)
        self._pattern_alone = Evolution(pattern, self._advance)

    def within(self, box: Box) -> Iterator[_Hit]:
        """The placements in a box that meet the pattern, in reading order."""
        left, top, width, height = self._within_reach(box)
        for y in range(top, top + height if width else top, _MAX_SIDE):
            checkpoint((y - top) / height)
            right, rows = left + width, min(_MAX_SIDE, top + height - y)
            blocks = (
                (x, y, min(_MAX_SIDE, right - x), rows) for x in range(left, right, _MAX_SIDE)
            )
            yield from merge(*map(self._in_block, blocks))

    def _within_reach(self, box: Box) -> Box:
        """The part of a box from which a placement could meet the pattern in time."""
        if not (self._pattern.bbox and self._part.bbox and self._generations):
            return 0, 0, 0, 0
        if self._pattern.rule.grid:
            return box
        reached = widened(self._pattern.bbox, 2 * self._reach * self._generations + 1)
        (left, top, width, height), (x, y, across, down) = reached, self._part.bbox
        return _overlap(box, (left - x - across, top - y - down, width + across, height + down))

    def _in_block(self, box: Box) -> Iterator[_Hit]:
        left, top, width, height = box
        if (hits := self._on_board(box)) is not None:
            yield from hits
            return
        for y in range(top, top + height):
            for x in range(left, left + width):
                checkpoint()
                if hit := self._try(x, y):
                    yield hit

    # On the board

    def _on_board(self, box: Box) -> list[_Hit] | None:
        """None if the board does not run the rule, or cannot hold the two run apart."""
        if not self._tables or self._generations > _MAX_GENERATIONS:
            return None
        left, top, width, height = box
        x, y, part_width, part_height = box_of(self._part)
        covered = left + x, top + y, width + part_width, height + part_height
        pattern = self._pattern.crop(*widened(covered, self._light_cone))
        if not pattern.bbox:
            return []
        both = hull([pattern.bbox, covered])
        cells = pattern.population + self._part.population
        if max(both[2:]) >= 2 * RADIUS or cells > _MAX_CELLS or self._standing is None:
            return None
        centre_x, centre_y = middle(both)
        dx, dy = left - centre_x, top - centre_y
        collider = Collider(
            self._tables,
            pattern.rule.states,
            planes_of(pattern.translate(-centre_x, -centre_y)),
            planes_of(self._part.translate(dx, dy)),
            [(x + dx, y + dy, state) for x, y, state in self._standing],
            width,
            height,
            self._generations,
        )
        with subtask():
            found = collider.run()
        if found is None:
            return None
        hits = []
        for y, x, meets_after, survives in found:
            if survives is None:  # it left the board
                survives = self._survives(self._part.translate(left + x, top + y))
            hits.append(_Hit(top + y, left + x, meets_after, survives))
        return hits

    @cached_property
    def _light_cone(self) -> int:
        """No cell further than this from the part's place can affect it, wherever it goes."""
        stays = self._advance(self._part, 1) == self._part
        return (1 if stays else 2) * self._generations + 2

    @cached_property
    def _standing(self) -> list[tuple[int, int, int]] | None:
        """The part's last cells and those around them, in reading order, if they are near."""
        last = self._advance(self._part, self._generations)
        if last.population > _MAX_CELLS or max(map(abs, last.bbox or (0,))) > 4 * RADIUS:
            return None
        cells = cell_states(last) + [(x, y, 0) for x, y in _cells_around(last).cells()]
        return sorted(cells, key=lambda cell: (cell[1], cell[0]))

    # On the general engines

    def _try(self, x: int, y: int) -> _Hit | None:
        try:
            placed = alone = _placed(self._part, x, y, self._pattern)
        except OffGridError:
            return None
        if self._pattern & placed:
            return None
        time = 0
        while time < self._generations and alone and (other := self._pattern_alone.after(time)):
            # While the two are apart, nothing need be compared.
            steps = min(self._time_apart(other, alone), self._generations - time)
            together = None if steps else self._advance(other | alone, 1)
            alone, time = self._advance(alone, steps or 1), time + (steps or 1)
            if together is not None and together != self._pattern_alone.after(time) | alone:
                return _Hit(y, x, time, self._survives(placed)) if time > 1 else None
        return None

    def _time_apart(self, first: Pattern, second: Pattern) -> int:
        """Generations for which, judged by their boxes, neither can affect the other."""
        if first.rule.grid or not (first.bbox and second.bbox):
            return 0
        _, _, across, down = hull([first.bbox, second.bbox])
        gap = max(across - first.bbox[2] - second.bbox[2], down - first.bbox[3] - second.bbox[3])
        return max(gap, 0) // (2 * self._reach)

    def _survives(self, placed: Pattern) -> bool:
        alone = self._advance(placed, self._generations)
        whole = self._advance(self._pattern | placed, self._generations)
        return bool(alone) and alone <= whole and not _cells_around(alone) & occupied(whole)


def _cells_around(pattern: Pattern) -> Tree:
    """The dead cells that touch the pattern, across joined edges too."""
    cells, dynamics = occupied(pattern), dynamics_of(pattern.rule)
    near = reduce(or_, (cells.translate(*step) for step in dynamics.lattice.adjacent))
    return plane_ops.occupied(wrapped((near,), dynamics)) - cells


def _overlap(first: Box, second: Box) -> Box:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right = min(first[0] + first[2], second[0] + second[2])
    bottom = min(first[1] + first[3], second[1] + second[3])
    return left, top, max(right - left, 0), max(bottom - top, 0)
