"""The choice of engine, replayed on a fake clock from paces that were recorded on one thread."""

import math
from typing import NamedTuple

import numpy as np
import pytest

from wlgol import LimitError
from wlgol.life.engines import chooser, jumping, stepping
from wlgol.life.engines.engine import Steppers
from wlgol.life.engines.runner import TABLE


class Recording(NamedTuple):
    generations: int
    tile_load: float  # milliseconds
    tiles: dict  # by generation: the tile count, and microseconds for a generation
    hashlife: list  # milliseconds to reach generations 16, 32, 64 and so on
    tile_read: float = 0.0  # milliseconds
    flat: float | None = None  # microseconds for a generation
    streamlife: list | None = None  # as for HashLife; without it, a half slower
    passes: float = 0.0  # for each of StreamLife's misses


RECORDINGS = {
    "soup": Recording(1024, 6.9, {0: (4096, 89), 1024: (4300, 80)}, [6, 14, 28, 44, 91, 183, 357]),
    "wick": Recording(4096, 2.3, {0: (1681, 36)}, [3, 5, 7, 12, 25, 44, 87, 170, 355]),
    "caterpillar": Recording(256, 571, {0: (420_811, 16_000)}, [350, 664, 1142, 1894, 3248]),
    "centipede": Recording(1024, 91, {0: (64_199, 3000)}, [115, 197, 333, 576, 888, 1475, 2271]),
    "caterloopillar": Recording(
        2**13, 16.5, {0: (9427, 390)}, [33, 45, 66, 89, 123, 178, 266, 451, 765, 1426]
    ),
    "demonoid": Recording(
        2**17,
        7.4,
        {0: (5907, 290)},
        [20, 29, 37, 51, 71, 101, 147, 227, 402, 702, 1377, 2607, 5159, 10_363],
    ),
    "unlimited-novelty": Recording(
        2**16,
        0.2,
        {0: (3, 0.3), 1024: (70, 1.9), 8192: (330, 9.1), 2**16: (1400, 40)},
        [0.3, 0.6, 0.8, 1, 1.4, 2, 6, 14, 28, 55, 79, 134, 217],
    ),
}

STREAMS = Recording(
    2**18,
    6.7,
    {0: (5907, 370)},
    [7, 11, 14, 20, 29, 47, 80, 160, 343, 650, 1164, 2400, 5000, 11_000, 24_000],
    tile_read=3,
    streamlife=[12, 20, 27, 34, 42, 52, 63, 75, 89, 120, 170, 270, 445, 820, 1500],
    passes=1.1,
)
THINNING_SOUP = Recording(
    2**15,
    2.5,
    {0: (4096, 100), 1000: (3400, 90), 3000: (1000, 35), 6000: (100, 4), 2**15: (20, 1)},
    [4 * 2**doubling for doubling in range(12)],
    tile_read=1.8,
    flat=35,
)


class Machine:
    """A stand-in for a rule. A pattern is only its generation, and work only moves the clock."""

    grid = None

    def __init__(self, recording, tiles=None, hashlife=None):
        self.recording, self.now = recording, 0.0
        self._tiles, self._hashlife = tiles or FakeTiles, hashlife or FakeHashLife
        self.learnt = self.paid = 0  # what the store remembers of finished and unfinished steps

    def tile_stepper(self, threads):
        return self._tiles(self)

    def flat_stepper(self, threads):
        return FakeFlat(self) if self.recording.flat else None

    def hashlife_stepper(self, threads):
        return self._hashlife(self, self.recording.hashlife)

    def streamlife_stepper(self, threads):
        recording = self.recording
        return self._hashlife(self, recording.streamlife or [1.5 * t for t in recording.hashlife])

    def tiles_at(self, generation):
        """The count, and the seconds for a generation."""
        marks, values = zip(*self.recording.tiles.items(), strict=True)
        count, pace = (np.interp(generation, marks, column) for column in zip(*values, strict=True))
        return int(count), pace / 1e6


class FakeTiles:
    box = 0, 0, 1, 1

    def __init__(self, machine):
        self._machine, self._generation, self.tile_count, self.awake_count = machine, None, 0, 0

    def costs(self):
        """The tiles held, and the seconds to load them and to step them."""
        count, pace = self._machine.tiles_at(self._generation)
        return count, self._machine.recording.tile_load / 1e3, pace

    def load(self, planes, generation):
        if generation != self._generation:
            self._generation, self.awake_count = generation, self._machine.tiles_at(generation)[0]
            self.tile_count, seconds, _ = self.costs()
            self._machine.now += seconds

    def run(self, count, seconds):
        self.tile_count, _, pace = self.costs()
        done = min(count, max(int(min(seconds, 0.005) / pace), 1))
        self._machine.now += done * pace
        self._generation += done
        self.awake_count = self._machine.tiles_at(self._generation)[0]
        return done

    def planes(self):
        self._machine.now += self._machine.recording.tile_read / 1e3
        return (self._generation,)


class FakeFlat(FakeTiles):
    def area_for(self, box):
        return self._machine.tiles_at(0)[0]

    def costs(self):
        recording = self._machine.recording
        return self.area_for(None), recording.tile_load / 4e3, recording.flat / 1e6


class FakeHashLife:
    """Its cost follows the generations that it has computed, and it keeps unfinished work."""

    def __init__(self, machine, milliseconds):
        self._machine, self._milliseconds = machine, milliseconds
        self.passes = self.misses = 0

    def seconds(self, generations):
        marks = [16 << doubling for doubling in range(len(self._milliseconds))]
        return np.interp(generations, [0, *marks], [0, *self._milliseconds]) / 1e3

    def advance(self, planes, generation, count, deadline):
        machine = self._machine
        self.misses += 2000
        self.passes += 2000 * machine.recording.passes
        if planes == ("sample",):
            machine.now += 0.004
            return planes
        due = self.seconds(machine.learnt + count) - self.seconds(machine.learnt)
        due = max(max(due, self.seconds(16) / 2) - machine.paid, 1e-5)
        time = min(due, max(deadline - machine.now, 1e-5))
        machine.now += time
        machine.paid += time
        if time < due:
            return None
        machine.learnt, machine.paid = machine.learnt + count, 0.0
        return (generation + count,)


@pytest.fixture
def replay(monkeypatch):
    def seconds(recording, engine="auto", every=None, **fakes):
        machine = Machine(recording, **fakes)

        def clock():
            return machine.now

        for module in chooser, jumping, stepping:
            monkeypatch.setattr(module, "thread_time", clock)
        for module in chooser, jumping:
            monkeypatch.setattr(module, "monotonic", clock)
        monkeypatch.setattr(chooser, "tiles_needed", lambda planes: machine.tiles_at(planes[0])[0])
        monkeypatch.setattr(chooser, "bounds", lambda planes: FakeTiles.box)
        monkeypatch.setattr(jumping, "_part_of", lambda *_: "sample")
        steppers = Steppers(machine, 1)
        kinds = [kind for name, kind in TABLE.items() if engine in (name, "auto")]
        choice = chooser.Chooser([kind for kind in kinds if steppers[kind]], steppers, (0,), 0)
        every = every or recording.generations
        for generation in range(0, recording.generations, every):
            assert choice.resume((generation,), generation)
            assert choice.advance(every, math.inf) == ((generation + every,), every)
        return machine.now

    return seconds


@pytest.mark.parametrize("name", RECORDINGS)
def test_auto_is_within_a_fifth_of_the_better_engine(replay, name):
    best = min(replay(RECORDINGS[name], engine) for engine in ("tiles", "hashlife"))
    assert replay(RECORDINGS[name]) <= 1.2 * best


def test_streams_are_found(replay):
    assert replay(STREAMS) <= 1.2 * replay(STREAMS, "streamlife") < replay(STREAMS, "hashlife") / 5


class LateStreams(FakeHashLife):
    """Streams pass from generation 2^15 on, in a part so small that most samples miss it."""

    def advance(self, planes, generation, count, deadline):
        machine = self._machine
        machine.samples = getattr(machine, "samples", 0) + (planes == ("sample",))
        if planes == ("sample",) and machine.learnt > 2**15 and machine.samples // 2 % 8 == 0:
            self.passes += 2000
        return super().advance(planes, generation, count, deadline)


def test_streams_that_begin_to_pass_within_a_long_step_are_found(replay):
    early = [50 * doubling for doubling in range(1, 13)]
    synthesis = Recording(
        2**17,
        60,
        {0: (40_000, 100_000)},
        [*early, 200_000, 600_000],
        streamlife=[*early, 5000, 15_000],
        passes=0.1,
    )
    assert replay(synthesis, hashlife=LateStreams) < replay(synthesis, "hashlife") / 10


def test_streamlife_is_not_used_for_short_calls_that_only_rebuild_the_tree(replay):
    short = STREAMS._replace(generations=4096)
    assert replay(short, every=16) <= 1.1 * replay(short, "hashlife", every=16)


def test_a_soup_starts_flat_and_goes_to_tiles_as_it_thins(replay):
    assert replay(THINNING_SOUP) < min(replay(THINNING_SOUP, e) for e in ("tiles", "flat"))


def test_reading_the_cells_back_counts_against_tiles(replay):
    """In one call the tiles are the faster here, and in calls of 16 generations they are not."""
    slow_to_read = Recording(2**13, 2, {0: (1500, 40)}, [2**n for n in range(1, 11)], tile_read=6)
    assert replay(slow_to_read) <= 1.2 * replay(slow_to_read, "tiles")
    assert replay(slow_to_read, every=16) <= 1.2 * replay(slow_to_read, "hashlife", every=16)


def test_sleeping_tiles_are_found_although_hashlife_went_first(replay):
    """A small soup in a vast field of still lifes, which no count of tiles gives away."""
    field = Recording(2**17, 60, {0: (40_000, 20)}, [2 * 2**doubling for doubling in range(14)])
    assert replay(field) < 0.3 * replay(field, "hashlife")


class ShortOfMemory(FakeHashLife):
    def advance(self, *arguments):
        raise LimitError("no room")


def test_tiles_finish_what_hashlife_has_no_room_for_unless_they_never_would(replay):
    assert replay(RECORDINGS["caterloopillar"], hashlife=ShortOfMemory) < 1.1 * 2**13 * 390e-6
    with pytest.raises(LimitError):
        replay(RECORDINGS["wick"]._replace(generations=2**60), hashlife=ShortOfMemory)


class Overflowing(FakeTiles):
    def run(self, *arguments):
        if self._generation > 100:
            raise LimitError("no room")
        return super().run(*arguments)


def test_hashlife_redoes_the_generations_of_tiles_that_run_out_of_room(replay):
    soup = RECORDINGS["soup"]
    assert (
        replay(soup, "hashlife") < replay(soup, tiles=Overflowing) < 1.2 * replay(soup, "hashlife")
    )


def test_when_no_engine_has_room_the_run_ends(replay):
    with pytest.raises(LimitError):
        replay(RECORDINGS["soup"], tiles=Overflowing, hashlife=ShortOfMemory)


def test_hashlife_is_tried_when_a_long_run_comes_in_short_calls(replay):
    small = RECORDINGS["unlimited-novelty"]
    assert replay(small, every=4096) < 1.3 * replay(small, "hashlife", every=4096)
