"""`census`: the objects that a pattern leaves, each with its apgcode, name and place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from wlgol.analysis.apgcode import census_code, name_of
from wlgol.analysis.ash import Ash, periodic_clusters
from wlgol.analysis.board.settling import ash_on_board, settled_on_board
from wlgol.analysis.boxes import box_of
from wlgol.analysis.clusters import Cluster, as_cluster, clusters_of
from wlgol.analysis.cycles import Cycle, cycle_from, displacement
from wlgol.analysis.growth import Growth, QuadraticGrowth, start_of_growth
from wlgol.analysis.growth_codes import (
    PATHOLOGICAL,
    QUADRATIC,
    REPLICATOR,
    irregular_code,
    linear_code,
)
from wlgol.analysis.growth_kinds import is_engine_in
from wlgol.analysis.outcome import DEFAULT_GENERATIONS, check_arguments, follow
from wlgol.analysis.separation import separate
from wlgol.analysis.trajectory import Advancer, Trajectory
from wlgol.errors import RuleError
from wlgol.life.editing import unmarked
from wlgol.life.pattern import Pattern, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.watch import subtask

# In a pattern that never settles, what repeats within this many generations is an object.
_MAX_PERIOD = 120
_COMMON_PERIOD = 4
_ENGINE_WINDOW = 512  # generations at least; what an engine touches in them is part of it
_ENGINE_PERIODS = 32  # an engine is followed alone for this many periods


@dataclass(frozen=True)
class CensusObject:
    apgcode: str
    pattern: Pattern
    """Its cells, in their place."""

    @property
    def name(self) -> str | None:
        """Its common name, if it has one."""
        return name_of(self.apgcode)

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_values

        return table_of_values({"name": self.name, **vars(self)})


@dataclass(frozen=True, repr=False)
class Census:
    """What `census` found.

    Counting is much quicker than finding the places and `settles_at`, so those may be worked out
    only when they are first asked for.
    """

    objects: tuple[CensusObject, ...]
    """The commonest first, each as it is at generation `settles_at`."""
    settles_at: int | None
    """The first generation from which there is nothing but these objects. None if there is none."""

    @cached_property
    def counts(self) -> Counter[str]:
        """How many objects have each apgcode."""
        return Counter(each.apgcode for each in self.objects)

    if not TYPE_CHECKING:  # or a type checker would allow any attribute

        def __getattr__(self, name: str) -> Any:
            """Fills in the fields of a census that `_counted` made."""
            if name not in ("objects", "settles_at"):
                raise AttributeError(f"'Census' object has no attribute {name!r}", name=name)
            found = _located(*self._source)
            vars(self).update(objects=found.objects, settles_at=found.settles_at)
            return vars(self)[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Census, (self.objects, self.settles_at)

    def __repr__(self) -> str:
        return f"<Census settles_at={self.settles_at} counts={dict(self.counts)}>"

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_counts

        examples = {each.apgcode: each.pattern for each in reversed(self.objects)}
        time = self.settles_at
        caption = "Does not settle" if time is None else f"Settles at generation {time:,}"
        return table_of_counts(caption, self.counts, examples.get)


def census(pattern: Pattern, max_generations: int = DEFAULT_GENERATIONS) -> Census:
    """Run a pattern until it settles, and separate it into objects.

    What grows, or has not settled within `max_generations`, is counted under apgsearch's codes for
    such things. Raises `RuleError` unless the rule has two states or is of Generations, and has no
    bounded grid.
    """
    max_generations = check_arguments("census", pattern, max_generations)
    pattern = unmarked(pattern)
    with settled_on_board(pattern, max_generations) as board:
        if board:
            return _counted(board.codes(), pattern, max_generations)
    return general_census(pattern, max_generations, Advancer())


def _counted(codes: list[str], pattern: Pattern, max_generations: int) -> Census:
    """A census that has only its counts so far."""
    found = object.__new__(Census)
    vars(found).update(counts=by_count(Counter(codes)), _source=(pattern, max_generations))
    return found


def _located(pattern: Pattern, max_generations: int) -> Census:
    """The census with all its fields, of a pattern without marks."""
    advance = Advancer()
    if ash := ash_on_board(pattern, max_generations, advance):
        return _settled_census(ash, advance)
    return general_census(pattern, max_generations, advance)


def general_census(pattern: Pattern, max_generations: int, advance: Advancer) -> Census:
    """A census on the general engines, which take what the board cannot."""
    trajectory = Trajectory(unmarked(pattern), advance)
    check_rule(trajectory.first.rule)
    outcome = follow(trajectory, max_generations)
    if isinstance(outcome, Cycle | Ash):
        return _settled_census(outcome, advance)
    if isinstance(outcome, QuadraticGrowth):
        return Census((CensusObject(QUADRATIC, trajectory.first),), None)
    objects = _growing_objects(outcome, trajectory) if outcome else _unsettled_objects(trajectory)
    return Census(_commonest_first(objects), None)


def check_rule(rule: Rule) -> None:
    dynamics = dynamics_of(rule)
    if rule.has_marks:
        raise RuleError(f"no census in {rule}: use {rule.base}, which has no marks or walls")
    if dynamics.states > 2 and not dynamics.is_generations:
        raise RuleError(f"no census in {rule}: apgcodes spell only two states, or Generations")
    if dynamics.grid:
        raise RuleError(f"no census in {rule}: on a bounded grid, objects meet its edges")


def by_count(counts: Counter[str]) -> Counter[str]:
    """The commonest first, and then in order of apgcode."""
    return Counter(dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))))


def _commonest_first(objects: Iterable[CensusObject]) -> tuple[CensusObject, ...]:
    objects = list(objects)
    counts = Counter(each.apgcode for each in objects)

    def rank(each: CensusObject) -> tuple[object, ...]:
        left, top, _, _ = box_of(each.pattern)
        return -counts[each.apgcode], each.apgcode, top, left

    return tuple(sorted(objects, key=rank))


def _settled_census(outcome: Cycle | Ash, advance: Advancer) -> Census:
    clusters = outcome.clusters if isinstance(outcome, Ash) else _clusters_in(outcome, advance)
    settles_at = outcome.start.generation
    return Census(_commonest_first(_objects_of(clusters, settles_at, advance)), settles_at)


def _clusters_in(cycle: Cycle, advance: Advancer) -> list[Cluster]:
    """Tries short windows first: the period of the whole may be far longer than any part's."""
    window = 1
    while window < 4 * cycle.period:
        if (clusters := periodic_clusters(cycle.start, window, advance)) is not None:
            return clusters
        window *= 4
    return [Cluster(cycle.start, (0, 0), cycle)]  # a ship that is slow to clear up behind itself


def _objects_of(
    clusters: list[Cluster], generation: int, advance: Advancer
) -> Iterator[CensusObject]:
    @cache
    def parts(cycle: Cycle) -> list[tuple[str, Pattern]]:
        return [
            (census_code(part, advance), part.at(generation, advance))
            for part in separate(cycle, advance)
        ]

    for _, origin, cycle in clusters:
        for code, shape in parts(cycle) if cycle else ():
            yield CensusObject(code, replace(shape.translate(*origin), generation=generation))


def _growing_objects(growth: Growth, trajectory: Trajectory) -> Iterator[CensusObject]:
    """Counts from when the growth began, so that an engine's output is part of the engine."""
    steady, advance = start_of_growth(growth, trajectory), trajectory.advance
    start = trajectory.first if _began_with_engine(steady, growth, trajectory) else steady
    parts = clusters_of(start, max(_ENGINE_WINDOW, growth.period), advance)
    if len(parts) == 1:
        yield CensusObject(linear_code(growth), parts[0])
        return
    clusters = _with_cycles(parts, advance)
    yield from _objects_of(clusters, start.generation, advance)
    searched = trajectory.last.generation - start.generation
    needed = _ENGINE_PERIODS * max(_MAX_PERIOD, growth.period)
    needed += 4 * (steady.generation - start.generation)  # growth is judged over the second half
    for part in (cluster.pattern for cluster in clusters if not cluster.cycle):
        alone = Trajectory(part, advance)
        outcome = follow(alone, min(needed, searched))
        if isinstance(outcome, Cycle | Ash):
            yield from _settled_census(outcome, advance).objects
        elif isinstance(outcome, QuadraticGrowth):
            yield CensusObject(QUADRATIC, part)
        else:
            yield CensusObject(linear_code(outcome) if outcome else irregular_code(alone), part)


def _with_cycles(parts: list[Pattern], advance: Advancer) -> list[Cluster]:
    """The parts of a pattern that has not settled, as clusters. Many of them never repeat."""

    @cache
    def find_cycle(shape: Pattern) -> Cycle | None:
        if cycle := cycle_from(shape, _COMMON_PERIOD, advance):
            return cycle
        # Populations come far more cheaply than cells, and rule out nearly every period.
        with subtask():
            first, *later = shape.populations(_MAX_PERIOD)
        for period in (period for period, count in enumerate(later, 1) if count == first):
            if (moved := displacement(shape, advance(shape, period))) is not None:
                return Cycle(shape, period, moved)
        return None

    return [as_cluster(part, find_cycle) for part in parts]


def _began_with_engine(steady: Pattern, growth: Growth, trajectory: Trajectory) -> bool:
    """Whether the engine ran from the first, apart from all else, while its wake was settling."""
    first, advance = trajectory.first, trajectory.advance
    if steady is first or not is_engine_in(first, growth, advance):
        return False
    parts = clusters_of(first, max(_ENGINE_WINDOW, growth.period), advance)
    alone = (advance(part, steady.generation - first.generation) for part in parts)
    return reduce(or_, alone) == steady


def _unsettled_objects(trajectory: Trajectory) -> Iterator[CensusObject]:
    """What repeats in a late sample, and all the rest as one. Fast growth is not taken apart."""
    code, rest = irregular_code(trajectory), trajectory.last
    if code not in (PATHOLOGICAL, REPLICATOR):
        yield CensusObject(code, trajectory.first)
        return
    if code == REPLICATOR:  # a late sample at which few copies are left
        halfway = trajectory.index_at(trajectory.first.generation + trajectory.span // 2)
        rest = min(trajectory.samples[halfway:], key=lambda sample: sample.population)
    parts = clusters_of(rest, _MAX_PERIOD, trajectory.advance)
    clusters = _with_cycles(parts, trajectory.advance)
    for each in _objects_of(clusters, rest.generation, trajectory.advance):
        rest -= each.pattern
        yield each
    if rest:
        yield CensusObject(code, rest)
