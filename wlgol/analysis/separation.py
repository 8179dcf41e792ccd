"""Splits a cluster that repeats into the objects that do not need one another, as apgsearch does.

An island is a set of cells that touch, in the same generation or the next, round the whole cycle.
A group of islands is independent if it evolves alone just as it does in the cluster. So a bi-block
is two blocks, while a block on a table is one object.
"""

from collections import defaultdict
from functools import reduce
from itertools import combinations, pairwise, repeat
from operator import or_

from wlgol.analysis.clusters import part_of, require_room_for
from wlgol.analysis.cycles import Cycle, displacement, divisors
from wlgol.analysis.trajectory import Advancer
from wlgol.life._groups import group_labels
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell

IslandSet = frozenset[int]  # the labels of some islands

_MAX_CELLS = 1_000_000  # in all phases together; a larger cluster stays whole
_MAX_GROUPS = 16  # if a cluster has more, only single groups are split off
_MAX_TRIES = 2**16


def separate(cycle: Cycle, advance: Advancer) -> list[Cycle]:
    if cycle.start.population * cycle.period > _MAX_CELLS:
        return [cycle]
    require_room_for(cycle.start.population * cycle.period)
    islands = _Islands(list(advance.series(cycle.start, repeat(1, cycle.period))), advance)
    objects = islands.split(islands.joined()) if len(islands.labels) > 1 else []
    if len(objects) < 2:
        return [cycle]
    return [each for group in objects if (each := islands.cycle(group))]


class _Islands:
    def __init__(self, phases: list[Pattern], advance: Advancer) -> None:
        """`phases` has each generation of one period, and then the first of the next."""
        self._phases, self._advance = phases, advance
        self._reach = dynamics_of(phases[0].rule).reach
        layers = [list(phase.cells()) for phase in phases]
        labels = group_labels(layers, self._reach)
        self.labels = sorted(set(labels[0]))
        self._label_at = [
            dict(zip(*pair, strict=True)) for pair in zip(layers, labels, strict=True)
        ]
        self._cells = defaultdict[tuple[int, int], list[Cell]](list)  # by label and time
        for time, label_at in enumerate(self._label_at):
            for cell, label in label_at.items():
                self._cells[label, time].append(cell)
        self._independent: dict[IslandSet, bool] = {}
        self._tries = 0

    def phase(self, group: IslandSet, time: int) -> Pattern:
        cells = [cell for label in group for cell in self._cells[label, time]]
        return part_of(self._phases[time], Tree.from_cells(cells))

    def cycle(self, group: IslandSet) -> Cycle | None:
        """The cycle of an independent group. Its period divides that of the cluster."""
        start = self.phase(group, 0)
        for period in divisors(len(self._phases) - 1):
            if (moved := displacement(start, self.phase(group, period))) is not None:
                return Cycle(start, period, moved)
        return None

    def joined(self) -> list[IslandSet]:
        """The islands, with those together that plainly need each other."""
        group_of = {label: IslandSet([label]) for label in self.labels}
        for label in self.labels:
            while needed := self._needed_by(group_of[label], group_of):
                group = reduce(or_, needed, group_of[label])
                group_of |= dict.fromkeys(group, group)
        return sorted(set(group_of.values()), key=min)

    def split(self, groups: list[IslandSet]) -> list[IslandSet]:
        """Unions of these groups that are independent, and cannot be split further."""
        if all(map(self._is_independent, groups)):
            return groups
        for count in range(2, len(groups) if len(groups) <= _MAX_GROUPS else 3):
            if parts := self._divide(groups, count):
                return [group for part in parts for group in self.split(part)]
        return [reduce(or_, groups)]

    def _divide(self, groups: list[IslandSet], count: int) -> list[list[IslandSet]] | None:
        """The groups divided into `count` independent parts, the smallest first, or None."""
        if count == 1:
            return [groups] if self._is_independent(reduce(or_, groups)) else None
        largest = len(groups) // count if len(groups) <= _MAX_GROUPS else 1
        for size in range(1, largest + 1):
            for part in combinations(groups, size):
                self._tries += 1
                if self._tries > _MAX_TRIES:
                    return None
                if self._is_independent(reduce(or_, part)):
                    rest = [group for group in groups if group not in part]
                    if others := self._divide(rest, count - 1):
                        return [list(part), *others]
        return None

    def _is_independent(self, group: IslandSet) -> bool:
        if group not in self._independent:
            phases = (self.phase(group, time) for time in range(len(self._phases)))
            self._independent[group] = all(
                self._advance(phase, 1) == following for phase, following in pairwise(phases)
            )
        return self._independent[group]

    def _needed_by(self, group: IslandSet, group_of: dict[int, IslandSet]) -> set[IslandSet]:
        """Each other group that is the only one near a cell which this one gets wrong alone."""
        if len(group) == len(self.labels) or self._is_independent(group):
            return set()
        offsets = range(-self._reach, self._reach + 1)
        for time, label_at in enumerate(self._label_at[:-1]):
            wrong = self._advance(self.phase(group, time), 1) ^ self.phase(group, time + 1)
            needed = set[IslandSet]()
            for x, y in wrong.cells():
                near = {label_at.get((x + dx, y + dy)) for dx in offsets for dy in offsets}
                others = {group_of[label] for label in near if label is not None} - {group}
                if len(others) == 1:
                    needed |= others
            if needed:
                return needed
        return set()
