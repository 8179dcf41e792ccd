"""Where a part fits: the nearest place in which it meets a pattern, survives and leaves no debris.

Parts have no descriptions of their inputs, so the search is by trial, in three stages:

1. The pattern is run, to see which spaceships pass near the part, however late they come.
2. The part is collided with one ship from each lane, alone. That is quick in a pattern of any size,
   and the part has time to recover, as it may never have in a stream.
3. The placements that survive are tried in the real pattern, nearest first.

If no ship gives a fit, as for a catalyst beside a reaction, stage 2 uses all the cells nearby.
A reflector that comes with a ship to demonstrate it is tried only as that ship shows.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, reduce
from itertools import chain, starmap
from operator import or_
from typing import NamedTuple

from wlgol.analysis.boxes import at_origin, box_of, origin_of
from wlgol.analysis.clusters import clusters_of
from wlgol.analysis.collisions import Trials
from wlgol.analysis.cycles import Cycle, run_until_repeat
from wlgol.analysis.site import MAX_SHIP_PERIOD, Outcome, Site
from wlgol.analysis.trajectory import Advancer
from wlgol.errors import OffGridError
from wlgol.formats.labels import joined
from wlgol.life.editing import on_plane, oriented, unmarked
from wlgol.life.matching import surroundings
from wlgol.life.orientation import IDENTITY, Orientation
from wlgol.life.pattern import Pattern, live_cells, may_have_script, occupied, painted, replace
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell, middle, widened
from wlgol.watch import checkpoint, subtask

REACH = 8  # cells that a part may move, along each axis
MAX_PART = 2000  # cells; a larger stamp is a pattern, not a part
_MAX_PERIOD = 128  # of a part whose phases are tried
_MAX_LANES = 4
_LOOK_EVERY = 32  # generations; a ship at half the speed of light cannot cross the zone unseen
_RECOVERY = 192  # generations after a ship has crossed the zone, for the part to mend itself
_REACTION = 256  # generations for which a part is tried against all the cells nearby
_SHIP_PHASES = 4  # an orientation is given up if it fits in none of this many first phases


class Variant(NamedTuple):
    """The part in one orientation and phase, centred where it is held."""

    part: Pattern  # with all its states
    cells: Pattern  # without marks
    phase: int
    orientation: Orientation


class Placement(NamedTuple):
    variant: Variant
    move: Cell

    @property
    def part(self) -> Pattern:
        return self.variant.part.translate(*self.move)

    @property
    def cells(self) -> Pattern:
        return self.variant.cells.translate(*self.move)

    @property
    def distance(self) -> tuple[int, bool, int]:
        """A key that sorts first the placement nearest to the part as it is held."""
        (dx, dy), variant = self.move, self.variant
        return dx**2 + dy**2, variant.orientation != IDENTITY, variant.phase


class _Probe(NamedTuple):
    """Cells to collide the part with, in place of the whole pattern."""

    cells: Pattern
    generations: int
    heading: Cell | None = None  # the displacement, if they are a ship


class _Fit(NamedTuple):
    placement: Placement
    cells: Pattern
    output: Pattern  # the ships that come out


class Snap(NamedTuple):
    part: Pattern  # on the plane
    cleared: Tree  # the cells of ships that must make room, as in a stream with too small gaps


def snapped(pattern: Pattern, part: Pattern) -> Snap | None:
    """The part in the nearest place, orientation and phase that fit, or None.

    A part that can pass a signal on must do so, and a place where it closes a loop comes before
    any other. Any spaceships that came with the part to demonstrate it are left behind.
    """
    if not (search := _Search.of(pattern, part)):
        return None
    site = search.site
    fits = list(search.fits(search.ship_probes())) or list(search.fits(search.whole_probes()))
    fits = [fit for fit in fits if fit.output] or fits
    fits.sort(key=lambda fit: fit.placement.distance)
    loops = (fit for fit in fits if fit.output and site.closes_loop(fit.cells, fit.output))

    def works(fit: _Fit, cleared: Tree) -> bool:
        here = site.without(cleared)
        with suppress(OffGridError):
            if here.is_clean(fit.cells):
                return not fit.output or here.emits(fit.cells, fit.output)
        return False

    for fit in chain(loops, fits):
        if not search.ships_touching(fit.cells, 1) and works(fit, Tree()):
            return Snap(fit.placement.part, Tree())
    for fit in fits:  # no place is free, so ships have to make room
        if (in_way := search.ships_touching(fit.cells, 3)) and works(fit, in_way):
            return Snap(fit.placement.part, in_way)
    return None


def outcomes_near(pattern: Pattern, part: Pattern) -> list[tuple[Outcome, Pattern]]:
    """Each different outcome within reach, with the nearest part that gives it, simplest first."""
    if not (search := _Search.of(pattern, part)):
        return []
    site, advance = search.site, Advancer(keep_marks=False)
    arrival = max((ship.start.generation for ship in search.ships()), default=pattern.generation)
    generations = arrival - pattern.generation + _REACTION
    placements: list[Placement] = []
    for variant in search.variants:
        placements += search.meetings(on_plane(site.cells), variant, generations)
    placements.sort(key=lambda placement: placement.distance)
    # Most reactions come about in many places. Naming one costs far more than running it.
    reactions, found = set[object](), dict[object, tuple[Outcome, Pattern]]()
    for done, placement in enumerate(placements):
        checkpoint(done / len(placements))
        with suppress(OffGridError), subtask():
            whole = advance(site.with_part(placement.cells), generations)
            alone = site.alone.after(generations)
            reaction = at_origin(on_plane(whole - alone)), (alone - whole).population
            if reaction not in reactions and (outcome := site.outcome(placement.cells)):
                found.setdefault(outcome.text(""), (outcome, placement.part))
            reactions.add(reaction)
    return sorted(found.values(), key=lambda each: each[0].rank)


class _Search:
    """A part, and the surroundings of the place where it is held."""

    def __init__(self, pattern: Pattern, part: Pattern) -> None:
        self._advance = advance = Advancer(keep_marks=False)
        x, y = origin_of(part)
        bare, self._inputs = _without_demonstration(part.translate(-x, -y))
        bare = replace(bare.translate(x, y), comments=part.comments)  # the cache ignores labels
        self.variants, self._period = _variants(bare, advance)
        left, top, width, height = box_of(unmarked(bare))
        side = max(width, height)
        square = left - (side - width) // 2, top - (side - height) // 2, side, side
        self._zone = widened(square, REACH + 3)  # beyond it, nothing touches any placement
        self._view = widened(self._zone, 4)
        self.site = Site(pattern, self._zone)

    @staticmethod
    def of(pattern: Pattern, part: Pattern) -> "_Search | None":
        """None if the pattern or the part has no live cells, or the part has too many."""
        part = as_part(part, pattern)
        if not (live_cells(pattern) and 0 < live_cells(part).population <= MAX_PART):
            return None
        return _Search(pattern, part)

    def meetings(
        self, cells: Pattern, variant: Variant, generations: int, must_survive: bool = False
    ) -> Iterator[Placement]:
        """Each placement within reach that meets the cells."""
        left, top, _, _ = box_of(variant.cells)
        trials = Trials(cells, variant.cells.translate(-left, -top), generations)
        allows_move = dynamics_of(cells.rule).lattice.allows_move
        for y, x, _, survives in trials.within(widened((left, top, 1, 1), REACH)):
            if (survives or not must_survive) and allows_move(x - left, y - top):
                yield Placement(variant, (x - left, y - top))

    def fits(self, probes: Iterable[_Probe]) -> Iterator[_Fit]:
        """The placements that survive a probe, change it, and leave nothing but ships."""
        for cells, generations, heading in probes:
            unmet, fitting = self._advance(cells, generations), set[Orientation]()
            for variant in self.variants:
                if fitting and variant.phase >= _SHIP_PHASES and variant.orientation not in fitting:
                    continue
                if self._inputs and heading not in _turned(self._inputs, variant.orientation):
                    continue
                for placement in self.meetings(cells, variant, generations, must_survive=True):
                    part = placement.cells
                    whole = self._advance(cells | part, generations)
                    rest = whole - self._advance(part, generations)
                    output = rest - unmet
                    if self._is_leaving(output) if output or self._inputs else rest != unmet:
                        fitting.add(variant.orientation)
                        yield _Fit(placement, part, output)

    def ship_probes(self) -> Iterator[_Probe]:
        return map(self._probe_of, self.ships())

    def whole_probes(self) -> Iterator[_Probe]:
        cells = on_plane(self.site.cells).crop(*widened(self._zone, _REACTION // 4))
        if not self._inputs and (self._period > 1 or self._advance(cells, 1) != cells):
            yield _Probe(cells, _REACTION)

    def ships(self) -> Iterator[Cycle]:
        """The first ship on each lane that passes near the part."""
        seen = set[Pattern]()
        first_seen: dict[object, int] = {}  # generations, by lane
        for later in self.site.future(_LOOK_EVERY):
            if (near := later.crop(*self._view)) in seen:
                continue
            seen.add(near)
            for ship in self._ships_among(near):
                if (lane := _lane_key(ship)) in first_seen:
                    if later.generation - first_seen[lane] > _REACTION:
                        return  # it is a stream, whose other lanes have had time to show
                elif self._is_flying(ship.start, later):
                    first_seen[lane] = later.generation
                    yield ship
                    if len(first_seen) == _MAX_LANES:
                        return

    def ships_touching(self, part: Pattern, distance: int) -> Tree:
        """The cells of the ships that are within some cells of a part now."""
        near = surroundings(occupied(part), distance) if self._ships_now else Tree()
        return reduce(or_, (ship for ship in self._ships_now if ship & near), Tree())

    @cached_property
    def _ships_now(self) -> list[Tree]:
        cells = self.site.cells
        ships = (ship.start for ship in self._ships_among(cells.crop(*self._view)))
        return [occupied(ship) for ship in ships if self._is_flying(ship, cells)]

    def _ships_among(self, cells: Pattern) -> Iterator[Cycle]:
        if 0 < cells.population <= MAX_PART:
            for cluster in clusters_of(on_plane(cells), 0, self._advance):
                if cycle := self.site.as_ship(cluster):
                    yield cycle._replace(start=replace(cluster, generation=cells.generation))

    def _is_leaving(self, cells: Pattern) -> bool:
        """Whether there are cells beyond the zone, and none of the cells stay where they are."""
        is_out = cells.crop(*self._zone) != cells
        return is_out and not cells & self._advance(cells, 6 * MAX_SHIP_PERIOD)

    def _is_flying(self, ship: Pattern, whole: Pattern) -> bool:
        """The debris of a reaction can look like a ship for a moment."""
        near = on_plane(whole.crop(*widened(box_of(ship), 16)))
        return self._advance(ship, 8) <= self._advance(near, 8)

    def _probe_of(self, ship: Cycle) -> _Probe:
        """The ship, taken back to before it enters the zone."""
        axis = int(abs(ship.displacement[1]) > abs(ship.displacement[0]))
        step, now = ship.displacement[axis], self.site.cells.generation
        start, length = box_of(ship.start)[axis::2]
        edge, side = self._zone[axis::2]
        inside = start + length - edge if step > 0 else edge + side - start
        enters = ship.start.generation - (inside // abs(step) + 1) * ship.period
        early = (enters - now) % self._period  # so that the part starts in the phase that it has
        cells = replace(ship.at(enters - early, self._advance), generation=now)
        crossing = side // abs(step) * ship.period
        return _Probe(cells, early + crossing + _RECOVERY, ship.displacement)


def as_part(cells: Pattern, pattern: Pattern) -> Pattern:
    """The cells on the plane, under the pattern's rule. They keep any marks, and gain no trail."""
    rule = pattern.rule.base.on_grid(None)
    if cells.rule.has_marks and cells.rule.base.on_grid(None) == rule:
        rule = cells.rule.on_grid(None)
    part = replace(cells.with_rule(rule), generation=pattern.generation, comments=())
    return joined(cells, part) if may_have_script(cells.comments) else part


@lru_cache(maxsize=2)
def _without_demonstration(part: Pattern) -> tuple[Pattern, list[Cell]]:
    """The part without its spaceships, unless it is nothing else.

    With it come the displacements of those ships, if the part takes them and passes something on.
    """
    ships = {
        each.pattern: move for each in part.objects() if (move := each.displacement) and any(move)
    }
    bare = painted(part, reduce(or_, map(occupied, ships), Tree()), 0)
    if not (ships and live_cells(bare)):
        return part, []
    whole, alone, unmet = (
        unmarked(each).advance(_REACTION) for each in (part, bare, reduce(or_, ships))
    )
    return bare, list(ships.values()) if whole - alone and not unmet <= whole else []


def _turned(moves: list[Cell], orientation: Orientation) -> list[Cell]:
    left, top = orientation.map(0, 0)
    return [(x - left, y - top) for x, y in starmap(orientation.map, moves)]


def _variants(part: Pattern, advance: Advancer) -> tuple[list[Variant], int]:
    """Each different orientation and phase, the phases in order; and the part's period."""
    dynamics, first = dynamics_of(part.rule), unmarked(part)
    step = dynamics.phase_count
    phases, repeats = run_until_repeat(
        first, _MAX_PERIOD, advance, step=step, max_population=MAX_PART
    )
    count = len(phases) if repeats else 1
    turns = list(dict.fromkeys((IDENTITY, *dynamics.symmetries)))
    moves = [_centring(oriented(first, turn), first) for turn in turns]
    variants: dict[Pattern, Variant] = {}
    for phase in range(count):
        checkpoint()
        whole = replace(part.advance(phase * step), generation=part.generation)
        for turn, move in zip(turns, moves, strict=True):
            image = oriented(whole, turn).translate(*move)
            cells = unmarked(image)
            variants.setdefault(at_origin(cells), Variant(image, cells, phase, turn))
    return list(variants.values()), count * step


def _centring(image: Pattern, part: Pattern) -> Cell:
    """The move that takes the middle of the image to that of the part."""
    (x, y), (to_x, to_y) = (middle(box_of(each)) for each in (image, part))
    is_allowed = dynamics_of(part.rule).lattice.allows_move(to_x - x, to_y - y)
    return to_x - x + (not is_allowed), to_y - y


def _lane_key(ship: Cycle) -> object:
    """Equal for ships of one kind that follow each other."""
    (left, top), (dx, dy) = origin_of(ship.start), ship.displacement
    shapes = _shapes_of(ship._replace(start=at_origin(ship.start)))
    return frozenset((shape, (left + x) * dy - (top + y) * dx) for shape, (x, y) in shapes)


@lru_cache(maxsize=16)
def _shapes_of(ship: Cycle) -> list[tuple[Pattern, Cell]]:
    return [(at_origin(phase), origin_of(phase)) for phase in ship.phases(Advancer())]
