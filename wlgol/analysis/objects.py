"""The objects in a pattern that need not have settled, and what can be done once they are known.

An object is a set of cells that repeats when it is run alone. Which cells belong together depends
on how far ahead one looks. The block of a shuttle is part of the shuttle, which only a long look
shows, while gliders that are about to collide are apart only in a short one. So clusters are cut
with the longest look first, and a cluster that does not repeat is cut again with a shorter one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from wlgol.analysis.apgcode import apgcode_of, name_of
from wlgol.analysis.boxes import at_origin, box_of, origin_of
from wlgol.analysis.clusters import clusters_of, interaction_distance, part_of
from wlgol.analysis.cycles import Cycle, cycle_from
from wlgol.analysis.separation import separate
from wlgol.analysis.trajectory import Advancer
from wlgol.errors import PatternError
from wlgol.life import planes as plane_ops
from wlgol.life.editing import on_plane
from wlgol.life.matching import find, surroundings
from wlgol.life.pattern import Pattern, occupied, painted, planes_of, replace
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell, widened
from wlgol.watch import checkpoint

MAX_PERIOD = 1024
# For each look: how far light travels in it, and the longest period that is then tried.
_LOOKS = ((1024, MAX_PERIOD), (256, 256), (64, 256), (16, 64), (4, 64), (0, 64))
_SURROUNDINGS = 128  # cells each way, within which to look for the rest of an object
_ROLLED_LOOK = 64  # on a torus; it joins a shuttle to its blocks, but cut objects spread little
_AIM = 2  # cells; a hollow object can be picked by its middle


@dataclass(frozen=True)
class PatternObject:
    """One of a pattern's objects. Cells that do not repeat have None in all but `pattern`."""

    pattern: Pattern
    """Its live cells, in their place."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """The (x, y) that it moves by in one period."""
    apgcode: str | None = None
    name: str | None = None
    """Its common name, if it has one."""

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_values

        return table_of_values(vars(self))


class _Placed(NamedTuple):
    cycle: Cycle  # shared by all the copies of an object in one phase and orientation
    move: Cell  # from where the cycle starts to where this copy is

    @property
    def pattern(self) -> Pattern:
        return self.cycle.start.translate(*self.move)

    @property
    def cells(self) -> Tree:
        return occupied(self.cycle.start).translate(*self.move)


def objects_of(pattern: Pattern) -> list[PatternObject]:
    finder = _Finder()
    placed, rest = finder.split_on_grid(pattern)
    objects = [finder.described(each, pattern) for each in placed]
    objects.sort(key=lambda each: plane_ops.first_cell(occupied(each.pattern))[::-1])
    return [*objects, PatternObject(part_of(pattern, rest))] if rest else objects


def object_at(pattern: Pattern, x: int, y: int) -> PatternObject | None:
    """The object that has the live cell nearest to (x, y), or else the cluster of cells there."""
    nearby = _alone(_around(pattern, x, y, _SURROUNDINGS))
    aimed = _around(nearby, x, y, _AIM).cells()
    cell = min(aimed, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y), default=None)
    if cell is None:
        return None
    finder = _Finder()
    for each in finder.objects_in(nearby, 1, cell):
        if each.cells.contains(*cell):
            return finder.described(each, pattern)
    cluster = next(part for part in clusters_of(nearby, 1, finder.advance) if part[cell])
    return PatternObject(part_of(pattern, occupied(cluster)))


def objects_holding(pattern: Pattern, cells: Tree) -> Tree | None:
    """The whole objects that some cells are part of, or None if any is part of no object."""
    placed, _ = _Finder().split(_alone(pattern))
    objects = _cells_of([each for each in placed if each.cells & cells])
    return None if cells - objects else objects


def rewound(pattern: Pattern, generations: int) -> Pattern:
    """Takes each object back along its cycle, and runs the result forward to check it."""
    finder, now = _Finder(), _alone(pattern)
    placed, rest = finder.split_on_grid(pattern)
    if rest:
        raise PatternError(
            f"cannot rewind: the cell at {plane_ops.first_cell(rest)} is not part of a still life,"
            " an oscillator or a spaceship"
        )
    generation = pattern.generation - generations
    earlier_phase = cache(lambda cycle: cycle.at(generation, finder.advance))
    objects = (earlier_phase(cycle).translate(*move) for cycle, move in placed)
    cells = reduce(or_, objects, Pattern(now.rule))
    if generation < 0:  # under an alternating rule, the cells make sense only with their parity
        generation %= dynamics_of(pattern.rule).phase_count
    # Cells that were already as they are now keep their marks, and dead marks stay too.
    cells = cells.with_rule(pattern.rule.base)
    changed = plane_ops.differences(planes_of(now), planes_of(cells))
    earlier = replace(painted(pattern, changed, 0) | cells, generation=generation)
    if _alone(finder.advance(earlier, generations)) != now:
        raise PatternError(
            f"cannot rewind by {generations:,}: the objects would have met something on their way"
        )
    return earlier


def phases_of(pattern: Pattern) -> list[Pattern]:
    """Each generation of a pattern's period, run alone. One that does not repeat has only its own.

    Under an alternating rule there is a phase of each parity even so.
    """
    start, advance = _alone(pattern), Advancer()
    if cycle := cycle_from(start, MAX_PERIOD, advance):
        return cycle.phases(advance)
    return [advance(start, count) for count in range(dynamics_of(start.rule).phase_count)]


def copies_of(pattern: Pattern, target: Pattern) -> list[Pattern]:
    """The live cells of each isolated `target`, in any orientation and phase, in reading order.

    They have no grid, and one that lies across a torus's edge is whole, partly beyond that edge.
    """
    alive, shapes = _alone(pattern), set[Pattern]()
    planes, dynamics = planes_of(alive), dynamics_of(pattern.rule.base)
    for phase in phases_of(target):
        if (phase.generation - pattern.generation) % dynamics.phase_count == 0:
            shapes.update(map(at_origin, phase.with_rule(alive.rule).orientations()))
    found = (
        shape.translate(*move)
        for shape in filter(None, shapes)
        for move in find(planes, planes_of(shape), dynamics)
    )
    return sorted(found, key=lambda copy: origin_of(copy)[::-1])


class _Finder:
    """Cuts patterns into objects, and examines each different cluster only once."""

    def __init__(self) -> None:
        self.advance = advance = Advancer()
        self._objects: dict[tuple[Pattern, int], list[_Placed]] = {}
        self._cycle_with_sparks = cache(partial(_cycle_with_sparks, advance))
        self._apgcode_of = cache(lambda cycle: apgcode_of(cycle, advance))

    def split(self, pattern: Pattern) -> tuple[list[_Placed], Tree]:
        """The objects, and the cells that are left over."""
        # The shortest look usually explains everything, and costs far less than the longest.
        placed = list(self.objects_in(pattern, len(_LOOKS) - 1))
        if not (rest := occupied(pattern) - _cells_of(placed)):
            return placed, rest
        nearby = surroundings(rest, _SURROUNDINGS)
        placed = [each for each in placed if not each.cells & nearby]
        doubtful = painted(pattern, _cells_of(placed), 0)
        # The longest look is for the likes of a Cordership. It costs too much where chaos spreads.
        later = self.advance(doubtful, _LOOKS[1][0] // dynamics_of(pattern.rule).reach)
        is_spreading = later.population > 4 * doubtful.population
        others = list(self.objects_in(doubtful, 1 if is_spreading else 0))
        return placed + others, occupied(doubtful) - _cells_of(others)

    def split_on_grid(self, pattern: Pattern) -> tuple[list[_Placed], Tree]:
        """As `split` does. An object that lies across a torus's edge is placed partly off the grid.

        The torus is rolled by half along each axis, to bring such objects clear of the edges.
        """
        grid, rest, placed = pattern.rule.grid, pattern.with_rule(pattern.rule.base), []
        if grid and grid.kind == "T":
            halves = {0, grid.width // 4 * 2}, {0, grid.height // 4 * 2}  # even, for triangles
            window = _ROLLED_LOOK // dynamics_of(pattern.rule).reach
            spans = {move: sum(box_of(rest.translate(*move))[2:]) for move in product(*halves)}
            for dx, dy in sorted(spans, key=spans.__getitem__):  # the most compact first
                clusters = clusters_of(on_plane(rest.translate(dx, dy)), window, self.advance)
                if whole := [each for each in clusters if grid.holds(_with_neighbours(each))]:
                    for cycle, (x, y) in self.split(reduce(or_, whole))[0]:
                        placed.append(_Placed(cycle, (x - dx, y - dy)))
                        rest -= placed[-1].pattern.with_rule(rest.rule)
                if len(whole) == len(clusters):
                    break
        others, left_over = self.split(on_plane(rest))
        return placed + others, left_over

    def objects_in(self, pattern: Pattern, look: int, at: Cell | None = None) -> Iterator[_Placed]:
        """What this look and the shorter ones find, in every cluster or the one `at` a cell."""
        return (each for each in self._candidates(pattern, look, at) if each.pattern <= pattern)

    def _candidates(self, pattern: Pattern, look: int, at: Cell | None) -> Iterator[_Placed]:
        """Objects with the sparks that they should have now, though the pattern may lack those."""
        window = _LOOKS[look][0] // dynamics_of(pattern.rule).reach
        for cluster in clusters_of(pattern, window, self.advance):
            if at is None or cluster[at]:
                checkpoint()
                x, y = origin_of(cluster)
                key = cluster.translate(-x, -y), look
                if key not in self._objects:
                    within = at and (at[0] - x, at[1] - y)
                    self._objects[key] = list(self._objects_in_cluster(*key, within))
                for cycle, (dx, dy) in self._objects[key]:
                    yield _Placed(cycle, (x + dx, y + dy))

    def described(self, placed: _Placed, pattern: Pattern) -> PatternObject:
        cycle, code = placed.cycle, self._apgcode_of(placed.cycle)
        cells = part_of(pattern, occupied(placed.pattern.with_rule(pattern.rule.base)))
        return PatternObject(cells, cycle.period, cycle.displacement, code, name_of(code))

    def _objects_in_cluster(
        self, cluster: Pattern, look: int, at: Cell | None
    ) -> Iterable[_Placed]:
        if cycle := self._cycle_with_sparks(cluster, _LOOKS[look][1]):
            return [_Placed(part, (0, 0)) for part in separate(cycle, self.advance)]
        if look + 1 < len(_LOOKS):
            return self._candidates(cluster, look + 1, at)
        return self._crowded_objects(cluster)

    def _crowded_objects(self, cluster: Pattern) -> list[_Placed]:
        """Objects that lie so close together that they share neighbours, though none touch.

        Chaos has many such shapes by chance. So unless objects make up the whole cluster, only
        those count that their neighbours leave alone in this generation.
        """
        found, rest = [], cluster
        for body in cluster.components():
            x, y = origin_of(body)
            cycle = self._cycle_with_sparks(body.translate(-x, -y), _LOOKS[-1][1])
            if cycle and (placed := _Placed(cycle, (x, y))).pattern <= rest:
                found.append(placed)
                rest -= placed.pattern
        return [each for each in found if not rest or self._is_undisturbed(each, cluster)]

    def _is_undisturbed(self, placed: _Placed, cluster: Pattern) -> bool:
        alone = placed.pattern
        both = cluster.crop(*_with_neighbours(alone))
        return self.advance(both, 1) == self.advance(alone, 1) | self.advance(both - alone, 1)


def _cycle_with_sparks(advance: Advancer, cells: Pattern, max_period: int) -> Cycle | None:
    """The cycle that some cells fall into, if they are all part of it already."""
    later = advance(cells, max_period // 4)  # when any loose sparks would have died
    if cycle := cycle_from(later, max_period, advance):
        now = cycle.at(cells.generation, advance)
        if cells <= now:
            return cycle._replace(start=replace(now, generation=cells.generation))
    return None


def _alone(pattern: Pattern) -> Pattern:
    """The live cells, with no marks, walls or edges to disturb them."""
    return on_plane(pattern.with_rule(pattern.rule.base))


def _with_neighbours(pattern: Pattern) -> Box:
    """The box that holds every cell which could affect the pattern's next generation."""
    return widened(box_of(pattern), interaction_distance(pattern))


def _cells_of(placed: list[_Placed]) -> Tree:
    return reduce(or_, (each.cells for each in placed), Tree())


def _around(pattern: Pattern, x: int, y: int, distance: int) -> Pattern:
    return pattern.crop(*widened((x, y, 1, 1), distance))
