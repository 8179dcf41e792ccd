"""Runs one pattern, and moves it to whichever engine costs the caller least.

The *active* engine runs in short turns, and between turns the chooser reviews it.

Stepping engines are predictable, so the cheaper one runs as soon as the gain pays for the move.

A jumping engine is not: it starts slowly and gains speed as it learns, so its early pace says
little. It runs on trial against its *rival*, the cheapest of the engines before it in the table.
Its *loss* is the time that it has taken, less what the rival would have taken over the same
generations. The trial goes on while the loss is within an *allowance*, which is a small share of
the whole run. After a failed trial, the next comes when the allowance has doubled.
"""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from math import inf
from time import monotonic, thread_time
from typing import NamedTuple

from wlgol.errors import LimitError
from wlgol.life.dynamics import Planes
from wlgol.life.engines.cycles import CycleFinder
from wlgol.life.engines.engine import Engine, Steppers, Workload, as_float
from wlgol.life.engines.jumping import SAMPLE_SECONDS, SHORTEST_JUMP, Jumping
from wlgol.life.engines.stepping import Stepping, Tiles
from wlgol.life.planes import bounds
from wlgol.tiles._engine import tiles_needed
from wlgol.watch import checkpoint, watching

LIGHT_WORK = 512  # generations of one tile; measuring so few would add much to their cost
TRIAL_SHARE = 1 / 12  # of a run's time, spent on finding out which engine is faster
CLEAR_GAIN = 1.25  # prices that are closer than this may differ only by noise
FAR_AHEAD = 3  # times faster than its rival, an engine stays whatever its counters say
SHORTEST_TURN = 0.0003  # seconds; anything shorter cannot be measured
LONGEST_TURN = 0.05  # seconds between reviews of a stepping engine, and between reports
WARM_UP = 0.05  # seconds that HashLife may lose on a small pattern before it has learnt it
LONGEST_LAG = 0.5  # further seconds that it may lose at a stretch, while someone is watching
LEAST_PATIENCE = 2.0  # seconds that a step of HashLife may always take
# Seconds. If a stepping engine takes longer to load, HashLife goes first and may spare that cost.
# The limit is a tenth in a short call, where loading and reading tiles outweigh stepping them.
SLOW_LOAD = 0.016
SHORT_CALL = 64  # generations
GENERATIONS_TO_SLEEP = 3  # after a load, until which every tile is awake
FIRST_AWAKE = 2  # a guess, for each tile of the trees: empty tiles beside them wake too
LEAST_AWAKE = 1 / 50  # of the tiles; if a jumping engine beats even so few, tiles are not probed
LONGEST_FALLBACK = 86_400.0  # seconds; if stepping would take longer, lack of memory ends the run
SAMPLING_SHARE = 1 / 16  # of a run's time on a finite grid, spent on looking for its cycle


class Rival(NamedTuple):
    engine: Engine
    price: float  # worked out once for each decision, since a short call would feel every repeat


class Chooser:
    def __init__(
        self,
        kinds: Sequence[type[Engine]],
        steppers: Steppers,
        planes: Planes,
        generation: int,
        jump_first: bool = False,
    ) -> None:
        """`jump_first` says that the store may hold this pattern's future already."""
        self.work, self._jump_first = Workload(), jump_first
        self._engines = [kind(steppers, self.work) for kind in kinds]  # less any that fail
        self._active = self._engines[0]
        grid = steppers.dynamics.grid
        is_finite = grid is not None and grid.is_finite
        self._cycles = CycleFinder(steppers.dynamics.phase_count) if is_finite else None

        self._planes, self._generation = planes, generation  # as last given or read
        self._reached = generation  # by the active engine, which may not have been read since
        self._call_start = planes, generation
        self._first_generation = self._moved_at = generation

        self._first_tiles = 0.0  # that the pattern occupied at first
        self._counted_tiles = 0.0  # in the trees, when the workload was last true of them
        self._spent = 0.0  # seconds on this pattern. The three times below are on this scale
        self._next_review = self._next_probe = 0.0
        self._next_sample = 0.0 if self._cycles else inf

    @property
    def has_won_by_jumping(self) -> bool:
        return isinstance(self._active, Jumping) and not self._active.loss

    def resume(self, planes: Planes, generation: int) -> bool:
        """Go on from these cells, if they are the last result or what it was made from."""
        start = planes, generation
        if start != (self._planes, self._generation) and start != self._call_start:
            return False
        self.follow(planes, generation)
        self._call_start, self._moved_at = start, min(self._moved_at, generation)
        return bool(self._engines)

    def follow(self, planes: Planes, generation: int) -> None:
        """Note where the pattern has got to."""
        self._planes, self._generation, self._reached = planes, generation, generation

    def forget_start(self) -> None:
        """Stop holding the cells that the last call began with."""
        self._call_start = self._planes, self._generation

    def advance(self, count: int, within: float) -> tuple[Planes, int]:
        """The later planes, and the generations done: all, unless `within` seconds ran out."""
        self.work.count, self.work.within = count, within
        if not self._counted_tiles and len(self._engines) > 1:
            self._choose_first()
        if type(self._active) is Tiles and count <= LIGHT_WORK:
            tiles = self._active.stepper
            try:
                tiles.load(self._planes, self._generation)
                if tiles.awake_count * count <= LIGHT_WORK:
                    done = tiles.run(count, within)
                    self.follow(tiles.planes(), self._generation + done)
                    return self._planes, done
            except LimitError:
                if not self._replace_failed(count):
                    raise
        return self._advance_in_turns(count, monotonic() + within)

    # Running

    def _advance_in_turns(self, count: int, deadline: float) -> tuple[Planes, int]:
        start, shown, caller = self._generation, 0, copy_context()

        def report(_: object = None) -> None:
            nonlocal shown  # it never falls, though a guess may have been too high
            shown = max(shown, self._reached + self._active.underway() - start)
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
        self._active.load(self._planes, self._generation)
        while True:
            if self._cycles:
                self._skip_cycles(self._cycles, end)
            if left := end - self._reached:
                if self._spent >= self._next_review:
                    self._review(left)
                self._take_turn(left, deadline - monotonic())
            report()
            if self._reached == end or monotonic() >= deadline:
                return

    def _take_turn(self, left: int, seconds: float) -> None:
        engine, start = self._active, thread_time()
        if isinstance(engine, Jumping):
            self._jump(engine, left, seconds)
        else:
            due = min(self._next_review, self._next_sample) - self._spent
            self._reached += engine.run(left, min(seconds, max(due, SHORTEST_TURN)))
        self._spent += thread_time() - start

    def _jump(self, engine: Jumping, left: int, seconds: float) -> None:
        """Take one step, and add to the engine's loss or take from it."""
        start, rival = thread_time(), self._rival_of(engine)
        engine.cautious_above = engine.patience = inf
        if self._next_jumping():
            # Even under quadratic growth a step takes only three times all those before it. A
            # slower one may have met streams that have just begun to pass, and shorter steps let
            # the next engine be tried on those later cells.
            engine.patience = max(4 * self._spent, LEAST_PATIENCE)
        if rival:
            seconds = min(seconds, self._time_limit(engine, rival, left))
            if isinstance(rival.engine, Stepping):
                # A step may be abandoned for the rival, so keep it short unless it is far ahead.
                engine.cautious_above = rival.price / 4
        done = engine.run(left, seconds)
        self.follow(engine.planes(), self._generation + done)
        if rival:
            took = thread_time() - start
            engine.loss = max(engine.loss + took - rival.price * as_float(done), 0.0)

    def _read(self) -> Planes:
        if self._reached > self._generation:
            start = thread_time()
            self.follow(self._active.planes(), self._reached)
            self._spent += thread_time() - start
        return self._planes

    def _skip_cycles(self, cycles: CycleFinder, end: int) -> None:
        """Sample the cells if that is due, and skip whole cycles once their length is known."""
        if cycles.length:
            self._next_sample = inf
        elif self._spent >= self._next_sample or isinstance(self._active, Jumping):
            cost = self._active.read_seconds()
            seconds_left = self._active.price() * as_float(end - self._reached)
            if seconds_left * SAMPLING_SHARE > 4 * cost:  # fewer samples would find no cycle
                cycles.note(self._read(), self._reached)
            self._next_sample = self._spent + max(cost / SAMPLING_SHARE, SHORTEST_TURN)
        if skipped := cycles.skippable(self._reached, end - self._reached):
            self.follow(self._read(), self._reached + skipped)
            self._active.load(self._planes, self._generation)

    # Choosing

    def _choose_first(self) -> None:
        work, tiles = self.work, self._engines[0]
        work.tiles = self._counted_tiles = self._count_tiles()
        work.awake = self._first_tiles = FIRST_AWAKE * work.tiles
        work.box = bounds(self._planes)
        if isinstance(tiles, Tiles) and not tiles.load_seconds():  # it holds the last pattern
            tiles.survey()
        count = as_float(work.count)
        if work.awake * count <= LIGHT_WORK:
            return
        first = min(self._stepping(), key=lambda each: each.load_seconds() + each.price() * count)
        self._active, self._next_review = first, SHORTEST_TURN
        is_short_jump = first is tiles and SHORTEST_JUMP <= count <= SHORT_CALL
        slow_load = SLOW_LOAD / 10 if is_short_jump else SLOW_LOAD
        if self._jump_first or first.load_seconds() > slow_load:
            self._active = self._next_jumping() or first

    def _review(self, left: int) -> None:
        active, better = self._active, None
        if isinstance(active, Jumping):
            better = self._review_jumping(active, left)
        elif isinstance(active, Stepping):
            better = self._review_stepping(active, left)
        if better:
            self._move_to(better)

    def _review_stepping(self, active: Stepping, left: int) -> Engine | None:
        """Another engine, if one is cheaper or is due for a trial."""
        # Turns are short at first, so that another engine gets an early trial.
        self._next_review = self._spent + min(max(self._spent / 2, SHORTEST_TURN), LONGEST_TURN)
        if len(self._engines) == 1:
            return None
        if self._reached < self._moved_at + SHORTEST_JUMP:
            return None  # the first generations, with cold caches and no tile asleep, look slow
        active.survey()
        # A loop of calls may be expected to go on for as many generations as it has done.
        future = as_float(left + self._call_start[1] - self._first_generation)
        leaving = SHORTEST_TURN + (active.read_seconds() if self._reached > self._generation else 0)
        price = active.price()
        for other in self._engines:
            gain = 0.0 if other is active else (price - CLEAR_GAIN * other.price()) * future
            if gain > leaving + other.load_seconds():
                return other
        # HashLife's first step and coming back each cost about what loading tiles does.
        return self._due_for_trial(price, left, leaving + 2 * Tiles.LOAD * self.work.tiles)

    def _review_jumping(self, active: Jumping, left: int) -> Engine | None:
        """Its rival if the trial has failed, or the next jumping engine if that is due for one."""
        if not (rival := self._rival_of(active)):
            return None
        if has_lost := self._time_limit(active, rival, left) <= 0:
            self._recount()  # if the pattern has grown, the rival has become slower too
            rival = self._rival_of(active) or rival
            has_lost = self._time_limit(active, rival, left) <= 0
        if has_lost or (active.proves_useless() and FAR_AHEAD * active.pace > rival.price):
            self._end_trial(active, rival, left)
            return rival.engine
        if active.loss or active.pace == inf:
            return None
        # It is ahead, so the stepping engines need not keep their cells.
        for engine in self._stepping():
            engine.release()
        if active.keeps_up(left) and Tiles.LOAD * self.work.tiles > LONGEST_TURN:
            return None  # trying another engine would stall what is being watched
        if self._spent >= self._next_probe:
            self._probe_tiles(active)
        # A jumping engine's pace is no guide to the rest of the run, so only time spent counts.
        return (
            self._due_for_trial(0.0, 0, SAMPLE_SECONDS) if active.outweighs_rebuilding() else None
        )

    def _stepping(self) -> list[Stepping]:
        return [engine for engine in self._engines if isinstance(engine, Stepping)]

    def _next_jumping(self) -> Jumping | None:
        later = self._engines[self._engines.index(self._active) + 1 :]
        return next((engine for engine in later if isinstance(engine, Jumping)), None)

    # Trials of jumping engines

    def _rival_of(self, engine: Jumping) -> Rival | None:
        cheapest, least = None, inf
        for other in self._engines[: self._engines.index(engine)]:
            if (price := other.price()) < least:
                cheapest, least = other, price
        return Rival(cheapest, least) if cheapest else None

    def _due_for_trial(self, price: float, left: int, least_loss: float) -> Jumping | None:
        """The next jumping engine, if it is due to challenge the active one, at that price."""
        engine, allowance = self._next_jumping(), self._allowance(price, left)
        if not engine or allowance <= 2 * max(engine.past_loss, least_loss):
            return None
        if engine.looks_useful(self._planes, allowance / 8):
            return engine
        engine.past_loss = allowance
        return None

    def _allowance(self, rival_price: float, left: int) -> float:
        """The seconds that a jumping engine may lose to its rival, in all its trials."""
        spent = self._spent - (self._active.loss if isinstance(self._active, Jumping) else 0.0)
        whole_run = spent + rival_price * as_float(left) * self._growth(left)
        # The second limit keeps a very long run from wasting much on a soup's early chaos.
        return min(TRIAL_SHARE * whole_run, self._learning_seconds() + spent / 3)

    def _growth(self, left: int) -> float:
        """How much larger the pattern will be on average, if its growth goes on for a while."""
        done = self._reached - self._first_generation
        grown = max(1 - self._first_tiles / self.work.tiles, 0.0)
        return 1 + grown * (min(left, 8 * done) / max(2 * done, 1))

    def _learning_seconds(self) -> float:
        return WARM_UP + 6 * Tiles.LOAD * self.work.tiles

    def _time_limit(self, engine: Jumping, rival: Rival, left: int) -> float:
        """The seconds that the engine's next step may take before its trial has failed."""
        allowed = self._allowance(rival.price, left) - engine.past_loss
        if self.work.is_watched:
            allowed = min(allowed, self._learning_seconds() + LONGEST_LAG)
        allowed = max(allowed, rival.engine.load_seconds())  # going back would cost that anyway
        return allowed + rival.price * as_float(engine.next_step(left)) - engine.loss

    def _end_trial(self, engine: Jumping, rival: Rival, left: int) -> None:
        """Record a failed trial, so that the next is not due until the allowance has doubled."""
        engine.past_loss = max(engine.past_loss + engine.loss, self._allowance(rival.price, left))
        engine.loss = 0.0

    # Keeping the workload true while a jumping engine runs

    def _count_tiles(self) -> float:
        return as_float(tiles_needed(self._planes)) or 1.0

    def _recount(self) -> None:
        """Scale the workload by the growth of the trees. Tiles count their empty border too."""
        work, counted = self.work, self._count_tiles()
        growth, self._counted_tiles = counted / self._counted_tiles, counted
        work.tiles, work.awake = work.tiles * growth, work.awake * growth
        work.box = bounds(self._planes)

    def _probe_tiles(self, active: Jumping) -> None:
        """Measure tiles afresh, as most may now be asleep. Their generations are dropped."""
        start, tiles = thread_time(), self._engines[0]
        cost = 2 * tiles.load_seconds() + SHORTEST_TURN
        if cost <= TRIAL_SHARE * self._spent:
            self._recount()
            cost = 2 * tiles.load_seconds() + SHORTEST_TURN
        is_affordable = cost <= TRIAL_SHARE * self._spent
        self._next_probe = 4 * self._spent if is_affordable else cost / TRIAL_SHARE
        could_lose = active.pace > Tiles.STEP * LEAST_AWAKE * self.work.tiles
        if is_affordable and could_lose and isinstance(tiles, Tiles):
            try:
                tiles.load(self._planes, self._generation)
                tiles.run(GENERATIONS_TO_SLEEP, inf)
                tiles.run(SHORTEST_JUMP * self.work.count, cost / 16)
                tiles.survey()
            except LimitError:
                self._engines.remove(tiles)
            tiles.release()
        self._spent += thread_time() - start

    # From one engine to another

    def _move_to(self, engine: Engine) -> None:
        self._read()
        before, start = self._active, thread_time()
        if isinstance(before, Jumping) and isinstance(engine, Jumping):
            engine.take_stride(before)
        if isinstance(before, Stepping) and isinstance(engine, Jumping):
            # The stepper keeps its cells, since a trial that fails will soon come back to them.
            self._counted_tiles = self._count_tiles()
        else:
            before.release()
        self._active, self._moved_at = engine, self._generation
        engine.load(self._planes, self._generation)
        self._spent += thread_time() - start
        self._next_review = self._spent + (SHORTEST_TURN if isinstance(engine, Stepping) else 0)

    def _replace_failed(self, left: int) -> bool:
        """After the active engine has passed a limit, says whether another can take over."""
        failed, self._reached = self._active, self._generation  # what was not read back is lost
        failed.release()
        if isinstance(failed, Jumping):
            rival = self._rival_of(failed)
            if rival and (self.work.is_watched or rival.price * as_float(left) < LONGEST_FALLBACK):
                self._end_trial(failed, rival, left)
                self._active, failed.pace = rival.engine, inf
            else:
                self._engines.clear()
        else:
            jumping = self._next_jumping() if isinstance(failed, Tiles) else None
            self._engines.remove(failed)
            self._active = jumping or next(iter(self._engines), failed)
        return bool(self._engines)
