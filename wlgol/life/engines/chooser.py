"""Runs one pattern, and moves it to whichever engine costs the caller least.

Stepping engines are predictable, so the cheaper one runs as soon as the gain pays for the move.

A jumping engine is not: it starts slowly and gains speed as it learns, so its early pace says
little. It is judged by its *loss*: the time that it has taken, less what the best of the engines
before it in the table would have taken over the same generations. It runs while its loss is within
an *allowance*, which is a small share of the whole run, and it is tried again whenever the
allowance has doubled.
"""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from math import inf
from time import monotonic

from wlgol.errors import LimitError
from wlgol.life.dynamics import Planes, TileStepper
from wlgol.life.engines.cycles import CycleFinder
from wlgol.life.engines.engine import Engine, Steppers, TimeSource, Workload, as_float
from wlgol.life.engines.jumping import SAMPLE_SECONDS, SHORTEST_JUMP, Jumping
from wlgol.life.engines.stepping import Stepping, Tiles
from wlgol.life.planes import bounds
from wlgol.tiles._engine import tiles_needed
from wlgol.watch import checkpoint, watching

LIGHT_WORK = 512  # generations of one tile; measuring so few would add much to their cost
TRIAL_SHARE = 1 / 12  # of a run's time, spent on finding out which engine is faster
CLEAR_GAIN = 1.25  # prices that are closer than this may differ only by noise
SHORTEST_SLICE = 0.0003  # seconds; anything shorter cannot be measured
LONGEST_SLICE = 0.05  # seconds between reviews of a stepping engine, and between reports
WARM_UP = 0.05  # seconds that HashLife may lose on a small pattern before it has learnt it
LONGEST_LAG = 0.5  # further seconds that it may lose at a stretch, while someone is watching
# If a stepping engine takes more seconds to load, HashLife goes first, and may make that needless.
# A tenth of it is enough in a short call, where loading and reading tiles outweigh stepping them.
SLOW_LOAD = 0.016
SHORT_CALL = 64  # generations
GENERATIONS_TO_SLEEP = 3  # after a load, until which every tile is awake
FIRST_AWAKE = 2  # a guess, for each tile of the trees: empty tiles beside them wake too
LEAST_AWAKE = 1 / 50  # of the tiles; a jumping engine that would beat even so few is left alone
LONGEST_FALLBACK = 86_400.0  # seconds; if stepping would take longer, lack of memory ends the run
SAMPLING_SHARE = 1 / 16  # of a run's time on a finite grid, spent on looking for its cycle


class Chooser:
    def __init__(
        self,
        kinds: Sequence[type[Engine]],
        steppers: Steppers,
        planes: Planes,
        generation: int,
        clock: TimeSource,
        jump_first: bool = False,
    ) -> None:
        """`jump_first` says that the store may hold this pattern's future already."""
        self._jump_first = jump_first
        self._steppers, self._clock, self._work = steppers, clock, Workload()
        self._engines = [kind(steppers, self._work, clock) for kind in kinds]  # less any that fail
        self.active = self._engines[0]
        self._planes, self._generation = planes, generation  # as last given or read
        self._ahead = 0  # how far the active engine has gone since
        self._call_start = planes, generation
        self._first_generation = self._moved_at = generation
        self._counted_tiles = 0.0  # in the trees, when the workload was last true of them
        self._first_tiles = 0.0
        self._spent = 0.0  # seconds on this pattern, by which the next three fall due
        self._next_review = self._next_probe = self._next_sample = 0.0
        dynamics = steppers.dynamics
        is_finite = dynamics.grid is not None and dynamics.grid.is_finite
        self._cycles = CycleFinder(dynamics.phase_count) if is_finite else None

    @property
    def tile_count(self) -> float:
        """About how many tiles the pattern occupies."""
        return self._work.tiles

    @property
    def has_won_by_jumping(self) -> bool:
        return isinstance(self.active, Jumping) and not self.active.loss

    def resume(self, planes: Planes, generation: int) -> bool:
        """Go on from these cells, if they are the last result or what it was made from."""
        start = planes, generation
        if start != (self._planes, self._generation) and start != self._call_start:
            return False
        self._planes, self._generation = self._call_start = start
        self._ahead, self._moved_at = 0, min(self._moved_at, generation)
        return bool(self._engines)

    def follow(self, planes: Planes, generation: int) -> None:
        """Note where the pattern has got to, by a step that was too small to need choosing."""
        self._planes, self._generation = planes, generation

    def forget_start(self) -> None:
        """Stop holding the cells that the last call began with."""
        self._call_start = self._planes, self._generation

    def advance(self, count: int, within: float) -> tuple[Planes, int]:
        """The later planes, and the generations done: all, unless `within` seconds ran out."""
        self._work.count, self._work.within = count, within
        if not self._counted_tiles and len(self._engines) > 1:
            self._choose_first()
        if type(self.active) is Tiles and count <= LIGHT_WORK:
            tiles: TileStepper = self._steppers.of(Tiles)
            try:
                tiles.load(self._planes, self._generation)
                if tiles.awake_count * count <= LIGHT_WORK:
                    done = tiles.run(count, within)
                    self._planes = tiles.planes()
                    self._generation += done
                    return self._planes, done
            except LimitError:
                if not self._replace_failed(count):
                    raise
        return self._advance_measuring(count, monotonic() + within)

    def _advance_measuring(self, count: int, deadline: float) -> tuple[Planes, int]:
        start, shown, caller = self._generation, 0, copy_context()

        def report(_: object = None) -> None:
            nonlocal shown  # it never falls, though a guess may have been too high
            shown = max(shown, self._generation + self._ahead + self.active.underway() - start)
            caller.run(checkpoint, min(shown, count) / count)

        # An engine's checkpoints carry no progress. The caller's watcher gets them with it added.
        with watching(report):
            while True:
                try:
                    self._run(start + count, deadline, report)
                    return self._read(), self._generation - start
                except LimitError:
                    if not self._replace_failed(start + count - self._generation):
                        raise

    def _run(self, end: int, deadline: float, report: Callable[[], None]) -> None:
        self.active.load(self._planes, self._generation)
        while True:
            if self._cycles:
                self._skip_cycles(self._cycles, end)
            if left := end - self._generation - self._ahead:
                if self._spent >= self._next_review:
                    self._review(left)
                self._take_turn(left, deadline - monotonic())
            report()
            if self._generation + self._ahead == end or monotonic() >= deadline:
                return

    def _take_turn(self, left: int, seconds: float) -> None:
        engine, start = self.active, self._clock()
        if isinstance(engine, Jumping):
            rival = self._rival_of(engine)
            # A step may be abandoned for the rival, so keep it short unless it is far ahead.
            engine.cautious_above = rival.price() / 4 if isinstance(rival, Stepping) else inf
            done = self._ahead = engine.run(left, min(seconds, self._slack(engine, left)))
            self._read()
            took = self._clock() - start
            if rival:
                engine.loss = max(engine.loss + took - rival.price() * as_float(done), 0.0)
        else:
            due = min(self._next_review, self._next_sample if self._cycles else inf) - self._spent
            self._ahead += engine.run(left, min(seconds, max(due, SHORTEST_SLICE)))
            took = self._clock() - start
        self._spent += took

    def _read(self) -> Planes:
        if self._ahead:
            start = self._clock()
            self._planes = self.active.planes()
            self._generation += self._ahead
            self._ahead = 0
            self._spent += self._clock() - start
        return self._planes

    # Choosing

    def _choose_first(self) -> None:
        work = self._work
        work.tiles = self._counted_tiles = as_float(tiles_needed(self._planes))
        work.awake = self._first_tiles = FIRST_AWAKE * work.tiles
        work.box = bounds(self._planes)
        tiles = self._engines[0]
        if isinstance(tiles, Tiles) and not tiles.load_seconds():  # so this may be an edit of them
            tiles.survey()
        if work.awake * as_float(work.count) <= LIGHT_WORK:
            return
        self.active = first = min(
            self._stepping(), key=lambda e: e.load_seconds() + e.price() * as_float(work.count)
        )
        is_short_jump = isinstance(first, Tiles) and SHORTEST_JUMP <= work.count <= SHORT_CALL
        slow_load = SLOW_LOAD / 10 if is_short_jump else SLOW_LOAD
        if self._jump_first or first.load_seconds() > slow_load:
            self.active = self._next_in_table() or self.active
        self._next_review = SHORTEST_SLICE

    def _review(self, left: int) -> None:
        """Move to another engine, if one is better or is due for a trial."""
        active, better = self.active, None
        if isinstance(active, Jumping):
            better = self._review_jumping(active, left)
        elif isinstance(active, Stepping):
            # Slices are short at first, so that another engine gets an early trial.
            period = min(max(self._spent / 2, SHORTEST_SLICE), LONGEST_SLICE)
            self._next_review = self._spent + period
            better = self._review_stepping(active, left) if len(self._engines) > 1 else None
        if better:
            self._move_to(better)

    def _review_stepping(self, active: Stepping, left: int) -> Engine | None:
        if self._generation + self._ahead < self._moved_at + SHORTEST_JUMP:
            return None  # the first generations, with cold caches and no tile asleep, look slow
        active.survey()
        # Calls that have gone on for so long may be expected to go on as long again.
        future = as_float(left + self._call_start[1] - self._first_generation)
        leaving = SHORTEST_SLICE + (active.read_seconds() if self._ahead else 0.0)
        for other in self._engines:
            gain = (active.price() - CLEAR_GAIN * other.price()) * future
            if gain > leaving + other.load_seconds() and other is not active:
                return other
        # HashLife's first step and coming back each cost about what loading tiles does.
        return self._due_for_trial(left, leaving + 2 * Tiles.LOAD * self._work.tiles)

    def _review_jumping(self, active: Jumping, left: int) -> Engine | None:
        if not (rival := self._rival_of(active)):
            return None
        if has_lost := self._slack(active, left) <= 0:
            self._recount()  # if the pattern has grown, the rival has become slower too
            has_lost = self._slack(active, left) <= 0
        if has_lost or active.proves_useless():
            self._write_off(active, rival, left)
            return self._rival_of(active)
        if active.loss or active.pace == inf:
            return None
        for engine in self._stepping():
            engine.release()
        if active.keeps_up(left) and Tiles.LOAD * self._work.tiles > LONGEST_SLICE:
            return None  # trying another engine would stall what is being watched
        if self._spent >= self._next_probe:
            self._probe_tiles(active)
        # A jumping engine's pace is no guide to the rest of the run, so only time spent counts.
        return self._due_for_trial(0, SAMPLE_SECONDS) if active.is_labouring() else None

    def _due_for_trial(self, left: int, least_loss: float) -> Jumping | None:
        engine = self._next_in_table()
        allowance = self._allowance(self.active, left)
        if not engine or allowance <= 2 * max(engine.past_loss, least_loss):
            return None
        if engine.looks_useful(self._planes):
            return engine
        engine.past_loss = allowance
        return None

    def _allowance(self, rival: Engine, left: int) -> float:
        """The seconds that a jumping engine may lose to its rival, in all its trials."""
        # The second limit keeps a very long run from wasting much on a soup's early chaos.
        spent = self._spent - (self.active.loss if isinstance(self.active, Jumping) else 0.0)
        whole_run = spent + rival.price() * as_float(left) * self._growth(left)
        return min(TRIAL_SHARE * whole_run, self._learning_seconds() + spent / 3)

    def _growth(self, left: int) -> float:
        """How much larger the pattern will be on average, if its growth goes on for a while."""
        done = self._generation + self._ahead - self._first_generation
        grown = max(1 - self._first_tiles / self._work.tiles, 0.0)
        return 1 + grown * (min(left, 8 * done) / max(2 * done, 1))

    def _learning_seconds(self) -> float:
        return WARM_UP + 6 * Tiles.LOAD * self._work.tiles

    def _write_off(self, engine: Jumping, rival: Engine, left: int) -> None:
        """End a failed trial. The next is not due until the allowance has doubled."""
        engine.past_loss = max(engine.past_loss + engine.loss, self._allowance(rival, left))
        engine.loss = 0.0

    def _slack(self, engine: Jumping, left: int) -> float:
        """How much longer its next step may take. A loss must also pay for loading the rival."""
        if not (rival := self._rival_of(engine)):
            return inf
        allowed = self._allowance(rival, left) - engine.past_loss
        if self._work.within < inf:
            allowed = min(allowed, self._learning_seconds() + LONGEST_LAG)
        allowed = max(allowed, rival.load_seconds())
        return allowed + rival.price() * as_float(engine.next_step(left)) - engine.loss

    def _stepping(self) -> list[Stepping]:
        return [engine for engine in self._engines if isinstance(engine, Stepping)]

    def _rival_of(self, engine: Jumping) -> Engine | None:
        """The cheapest of the engines before it in the table."""
        simpler = self._engines[: self._engines.index(engine)]
        prices = {other: price for other in simpler if (price := other.price()) < inf}
        return min(prices, key=prices.__getitem__, default=None)

    def _next_in_table(self) -> Jumping | None:
        later = self._engines[self._engines.index(self.active) + 1 :]
        return next((engine for engine in later if isinstance(engine, Jumping)), None)

    # Keeping the counters true while a jumping engine runs

    def _recount(self) -> None:
        """Scale the workload by the growth of the trees. Tiles count their empty border too."""
        work, counted = self._work, as_float(tiles_needed(self._planes)) or 1.0
        growth, self._counted_tiles = counted / self._counted_tiles, counted
        work.tiles, work.awake = work.tiles * growth, work.awake * growth
        work.box = bounds(self._planes)

    def _probe_tiles(self, active: Jumping) -> None:
        """Measure tiles afresh, as most may now be asleep. Their generations are dropped."""
        start, tiles = self._clock(), self._engines[0]
        cost = 2 * tiles.load_seconds() + SHORTEST_SLICE
        if cost <= TRIAL_SHARE * self._spent:
            self._recount()
            cost = 2 * tiles.load_seconds() + SHORTEST_SLICE
        is_affordable = cost <= TRIAL_SHARE * self._spent
        self._next_probe = 4 * self._spent if is_affordable else cost / TRIAL_SHARE
        could_lose = active.pace > Tiles.STEP * LEAST_AWAKE * self._work.tiles
        if is_affordable and could_lose and isinstance(tiles, Tiles):
            try:
                tiles.load(self._planes, self._generation)
                tiles.run(GENERATIONS_TO_SLEEP, inf)
                tiles.run(SHORTEST_JUMP * self._work.count, cost / 16)
                tiles.survey()
            except LimitError:
                self._engines.remove(tiles)
            tiles.release()
        self._spent += self._clock() - start

    # From one engine to another

    def _move_to(self, engine: Engine) -> None:
        self._read()
        before, start = self.active, self._clock()
        if isinstance(before, Jumping) and isinstance(engine, Jumping):
            engine.take_stride(before)
        if isinstance(before, Stepping) and isinstance(engine, Jumping):
            # The stepper keeps its cells, since a trial that fails will soon come back to them.
            self._counted_tiles = as_float(tiles_needed(self._planes)) or 1.0
        else:
            before.release()
        self.active, self._moved_at = engine, self._generation
        engine.load(self._planes, self._generation)
        self._spent += self._clock() - start
        self._next_review = self._spent + (SHORTEST_SLICE if isinstance(engine, Stepping) else 0)

    def _replace_failed(self, left: int) -> bool:
        """After the active engine has passed a limit, says whether another can take over."""
        failed, self._ahead = self.active, 0  # the generations that it had not given back are lost
        failed.release()
        if isinstance(failed, Jumping):
            rival = self._rival_of(failed)
            is_watched = self._work.within < inf
            if rival and (is_watched or rival.price() * as_float(left) < LONGEST_FALLBACK):
                self._write_off(failed, rival, left)
                self.active, failed.pace = rival, inf
            else:
                self._engines.clear()
        else:
            jumping = self._next_in_table() if isinstance(failed, Tiles) else None
            self._engines.remove(failed)
            self.active = jumping or next(iter(self._engines), failed)
        return bool(self._engines)

    # Finite grids

    def _skip_cycles(self, cycles: CycleFinder, end: int) -> None:
        position = self._generation + self._ahead
        if cycles.length or not isinstance(self.active, Stepping):
            self._next_sample = inf if cycles.length else 0.0
        if self._spent >= self._next_sample:
            cost = self.active.read_seconds() if isinstance(self.active, Stepping) else 0.0
            seconds_left = self.active.price() * as_float(end - position)
            if seconds_left * SAMPLING_SHARE > 4 * cost:  # fewer samples would find no cycle
                cycles.note(self._read(), position)
            self._next_sample = self._spent + max(cost / SAMPLING_SHARE, SHORTEST_SLICE)
        if skipped := cycles.skippable(position, end - position):
            self._read()
            self._generation += skipped
            self.active.load(self._planes, self._generation)
