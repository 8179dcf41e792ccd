"""The surroundings of one place in a pattern, and what a part that is put there does to them."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

from wlgol.analysis.apgcode import name_of
from wlgol.analysis.boxes import at_origin, box_of
from wlgol.analysis.census import census
from wlgol.analysis.clusters import clusters_of
from wlgol.analysis.cycles import Cycle, cycle_from, run_until_repeat
from wlgol.analysis.trajectory import Advancer, Evolution
from wlgol.errors import RuleError
from wlgol.life.editing import on_plane, unmarked
from wlgol.life.matching import surroundings
from wlgol.life.pattern import Pattern, live_cells, occupied, painted, replace
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, hull, middle, widened
from wlgol.watch import checkpoint

HORIZON = 4096  # generations that are looked ahead at most
MAX_SHIP_PERIOD = 12
# A pattern with more than _MAX_CELLS is cropped, with the widest margin that leaves no more.
_MAX_CELLS = 4000
_MARGINS = (1024, 512, 256, 128)
_EXPLODED = 2000  # cells gained, after which a run is given up; a gun of period 30 gains 700
_FEW_CELLS = 64  # more than a part disturbs while it takes a ship
_MAX_NAMED = 1000  # cells of debris
_STRIDE = 256  # generations between looks for a meeting
_SETTLING = 512  # generations that a meeting is given, besides as long again as it took to come
# The gaps between the samples that tell debris from passing signals. They are irregular, so that
# no stream or oscillator is caught in the same phase each time.
_GAPS = (7, 11, 13, 17, 19, 23, 29, 31, 6, 10, 14, 22, 26, 9, 15)


class Outcome(NamedTuple):
    """What comes of a part that meets the pattern."""

    survives: bool
    made: tuple[tuple[str, int], ...] | None  # apgcodes and counts; None if they cannot be told
    cells: Pattern  # of what is made, or of a part that survives and makes nothing
    is_clean: bool = False  # only ships are made, and nothing is damaged
    period: int | None = None  # of the whole, if it repeats with the part at work

    @property
    def rank(self) -> tuple[object, ...]:
        """A key that sorts the simplest outcome first."""
        count = sum(count for _, count in self.made or ())
        return not self.period, not self.survives, self.made is None, count, self.cells.population

    def text(self, part_name: str) -> str:
        """Such as "2 blocks, glider"."""
        words = [f"{part_name} survives"] if self.survives else []
        if self.period:
            words.append(f"period {self.period:,}")
        elif self.made is None:
            words.append(f"{self.cells.population:,} cells of debris")
        else:  # the count of a stream's ships would say only how long it was watched
            words += (_counted(code, count, not self.is_clean) for code, count in self.made)
        return ", ".join(words) or "nothing left"


class Site:
    """The live cells and walls round a box. Parts are given on the plane, without marks."""

    def __init__(self, pattern: Pattern, box: Box) -> None:
        self._pattern, self._box = pattern, box
        self.cells, self.horizon = pattern, HORIZON
        self._advance = advance = Advancer(keep_marks=False)
        self._cycle_of = cache(lambda cells: cycle_from(cells, MAX_SHIP_PERIOD, advance))
        for margin in _MARGINS:
            if self.cells.population <= _MAX_CELLS:
                break
            # Whatever the cut sets off takes this long to arrive, at half the speed of light.
            self.cells, self.horizon = pattern.crop(*widened(box, margin)), 2 * margin
        self.cells = unmarked(self.cells)
        self.alone = Evolution(self.cells, advance)

    def without(self, cells: Tree) -> "Site":
        return Site(painted(self._pattern, cells, 0), self._box) if cells else self

    def future(self, step: int) -> Iterator[Pattern]:
        """The pattern now, and after each step up to the horizon, until it repeats or explodes."""
        seen = set[Pattern]()
        for time in range(0, self.horizon + 1, step):
            if (later := self.alone.after(time)) in seen or self._has_exploded(later):
                return
            seen.add(later)
            yield later

    def as_ship(self, cells: Pattern) -> Cycle | None:
        """The cycle of some cells, moved to the origin, if they are a spaceship."""
        checkpoint()
        cycle = self._cycle_of(at_origin(cells))
        return cycle if cycle and any(cycle.displacement) else None

    def with_part(self, part: Pattern) -> Pattern:
        """Raises `OffGridError` if the grid does not hold the part."""
        return self.cells | self._on_grid(part)

    def closes_loop(self, part: Pattern, ships: Pattern) -> bool:
        """Whether the whole comes to repeat with the part at work. It emits these `ships`."""
        if self.cells.rule.grid:  # everything on a grid repeats in the end
            return False
        if self.horizon < HORIZON and (self.cells - self._standing).population > _FEW_CELLS:
            return False  # machinery that has been cut does not repeat
        # Most outputs point away from everything, and need no run.
        later = self._advance(ships, 2 * _STRIDE).bbox
        if not (part.bbox and later and self._standing.crop(*_beyond(part.bbox, later))):
            return False
        is_bounded = self._is_bounded(self.with_part(part))
        return is_bounded and bool((outcome := self.outcome(part)) and outcome.period)

    def emits(self, part: Pattern, ships: Pattern) -> bool:
        """Whether the ships that the part should emit get out.

        In a stream that is too dense for the part, the next ship may stop them.
        """
        near = widened(box_of(part), 6)  # more of the pattern may take them after that
        if self.cells.rule.grid or not (cycle := cycle_from(ships, MAX_SHIP_PERIOD, self._advance)):
            return True
        times = range(ships.generation, ships.generation - HORIZON, -cycle.period)
        earlier = (cycle.at(time, self._advance) for time in times)
        leaving = next((each for each in earlier if each.crop(*near)), ships)
        return not occupied(leaving) - self.lanes(part)

    def is_clean(self, part: Pattern) -> bool:
        """Whether the part meets the pattern, and both go on with no debris and no damage."""
        if self.cells & (part := self._on_grid(part)) or not (met := self._after_meeting(part)):
            return False
        return self._aftermath(part, *met) == (True, True)

    def outcome(self, part: Pattern) -> Outcome | None:
        """None if the part meets nothing."""
        if not (met := self._after_meeting(part := self._on_grid(part))):
            return None
        time, whole, alone = met
        if self._has_exploded(whole):
            return Outcome(False, None, whole)
        survives, is_clean = self._aftermath(part, *met)
        others = self.alone.after(time)
        new = occupied(self._trusted(whole) - self.cells - (others | alone if survives else others))
        near = surroundings(new, 8)
        clusters = clusters_of(on_plane(whole & replace(whole, planes=[near])), 2, self._advance)
        made = [each for each in clusters if occupied(each) & new]
        if is_clean:  # all else is a reaction in progress
            made = list(filter(self.as_ship, made))
        cells = reduce(or_, made, on_plane(whole.crop(0, 0, 0, 0)))
        period = self._period(whole) if is_clean and (survives or cells) else None
        if period and survives and self._advance(whole - alone, period) == whole - alone:
            period = None  # the rest repeats without the part
        shown = part if survives and not cells else cells
        return Outcome(survives, _counts(cells), shown, is_clean, period)

    def lanes(self, part: Pattern) -> Tree:
        """Every cell that will live, once the part is there."""
        whole = self.with_part(part)
        most, lanes = whole.population + _EXPLODED, occupied(whole)
        if history := whole.rule.with_marks():  # its trail spares a look at each generation
            whole, step, end = whole.with_rule(history), _STRIDE // 4, self.horizon
        else:
            step, end = 1, _STRIDE
        advance = Advancer()
        for _ in range(0, end, step):
            checkpoint()
            lanes |= occupied(whole := advance(whole, step))
            if live_cells(whole).population > most:
                break
        return lanes

    @cached_property
    def _standing(self) -> Pattern:
        """The cells that are there both now and later, which leaves out ships."""
        return on_plane(self.cells & self.alone.after(_STRIDE))

    def _after_meeting(self, part: Pattern) -> tuple[int, Pattern, Pattern] | None:
        """A time well after the two have met, with the whole and the part alone at that time."""
        whole, time, end = self.cells | part, 0, None
        while time < (end or self.horizon):
            checkpoint()
            step = min(max(time, 16), _STRIDE)  # short at first, in case it explodes
            whole, part, time = self._advance(whole, step), self._advance(part, step), time + step
            if end is None and whole != self.alone.after(time) | part:
                end = min(2 * time + _SETTLING, max(self.horizon, time + _STRIDE))
            if self._has_exploded(whole):
                break
        return (time, whole, part) if end else None

    def _aftermath(
        self, part: Pattern, time: int, whole: Pattern, alone: Pattern
    ) -> tuple[bool, bool]:
        """Whether the part survives, and whether there is neither debris nor damage.

        Signals pass, so debris is a new cell that is always alive with the part, and never without.
        Damage is the reverse, for a cell that was there at first.
        """
        debris, damage = self._trusted(whole) - self.cells, self._trusted(self.cells | part)
        survives, home = False, widened(box_of(part), 2)
        for number, gap in enumerate(_GAPS):
            apart = self.alone.after(time) | alone
            debris, damage = (debris & whole) - apart, (damage & apart) - whole
            body = alone.crop(*home) or alone  # a gun's ships are no part of it
            survives = survives or (bool(body) and body <= whole)
            wrong = debris.population + damage.population
            if survives and (not wrong or (number > 2 and wrong > _FEW_CELLS)):
                break
            if (later := self._advance(whole, gap)) == whole:
                break
            whole, alone, time = later, self._advance(alone, gap), time + gap
        return survives, not debris and not damage

    def _period(self, whole: Pattern) -> int | None:
        if not self._is_bounded(whole):
            return None
        phases, move = run_until_repeat(whole, HORIZON, self._advance, may_move=False)
        return len(phases) if move else None

    def _trusted(self, cells: Pattern) -> Pattern:
        """The cells that are far from where the pattern was cut, if it was."""
        is_cut = self.horizon < HORIZON
        return cells.crop(*widened(self._box, self.horizon // 4)) if is_cut else cells

    def _is_bounded(self, whole: Pattern) -> bool:
        later = self._advance(whole, self.horizon // 2)
        return later.crop(*widened(box_of(whole), 32)) == later

    def _on_grid(self, part: Pattern) -> Pattern:
        rule = part.rule.on_grid(self.cells.rule.grid)
        return replace(part.with_rule(rule), generation=self.cells.generation)

    def _has_exploded(self, pattern: Pattern) -> bool:
        return pattern.population > 2 * self.cells.population + 2 * _EXPLODED


def _beyond(start: Box, later: Box) -> Box:
    """The box round a straight path, which goes on several times as far."""
    (x, y), (to_x, to_y) = middle(start), middle(later)
    return hull([start, widened((x + 8 * (to_x - x), y + 8 * (to_y - y), 1, 1), 16)])


def _counts(cells: Pattern) -> tuple[tuple[str, int], ...] | None:
    if not cells:
        return ()
    try:
        counts = census(cells, HORIZON).counts if cells.population <= _MAX_NAMED else Counter()
    except RuleError:
        return None
    is_settled = counts and all(code.startswith("x") for code in counts)
    return tuple(counts.items()) if is_settled or not cells.advance(HORIZON) else None


def _counted(apgcode: str, count: int, with_count: bool) -> str:
    name = name_of(apgcode) or (apgcode if len(apgcode) <= 16 else apgcode.partition("_")[0])
    if count == 1:
        return name
    if not name[-1].islower() or name[-1] in "sxy":
        return f"{count} × {name}" if with_count else name
    plural = f"{name[:-1]}ves" if name.endswith("loaf") else f"{name}s"
    return f"{count} {plural}" if with_count else plural
