"""The choice of engine, replayed on a fake clock from paces that were recorded on one thread."""

import math
from typing import NamedTuple

import numpy as np
import pytest

from wlgol import LimitError
from wlgol.life.engines.auto import AutoEngine
from wlgol.life.engines.hashlife import HashLifeEngine


class Recording(NamedTuple):
    generations: int
    tile_load: float  # milliseconds
    tiles: dict  # by generation: the tile count, and microseconds for a generation
    hashlife: list  # milliseconds to reach generations 16, 32, 64 and so on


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


class Machine:
    """A pattern here is only its generation, and work only moves the clock."""

    def __init__(self, recording):
        self.recording, self.now = recording, 0.0

    def tiles_at(self, generation):
        """The count, and the seconds for a generation."""
        marks, values = zip(*self.recording.tiles.items(), strict=True)
        count, pace = (np.interp(generation, marks, column) for column in zip(*values, strict=True))
        return int(count), pace / 1e6

    def hashlife_seconds(self, generations):
        times = self.recording.hashlife
        marks = [16 << doubling for doubling in range(len(times))]
        return np.interp(generations, [0, *marks], [0, *times]) / 1e3

    def run(self, engine):
        engine.load((0,), 0)
        left = self.recording.generations
        while left:
            left -= engine.run(left, math.inf, False)
        assert engine.planes() == (self.recording.generations,)
        return self.now


class FakeTiles:
    def __init__(self, machine):
        self._machine, self._generation, self.tile_count = machine, None, 0

    def load(self, planes, generation):
        if generation != self._generation:
            self._machine.now += self._machine.recording.tile_load / 1e3
        self._generation, self.tile_count = generation, self._machine.tiles_at(generation)[0]

    def run(self, count, seconds, interactive=False):
        self.tile_count, pace = self._machine.tiles_at(self._generation)
        done = min(count, max(int(min(seconds, 0.005) / pace), 1))
        self._machine.now += done * pace
        self._generation += done
        return done

    def planes(self):
        return (self._generation,)


class FakeHashLife:
    """Its cost follows the generations that it has computed, and it keeps unfinished work."""

    def __init__(self, machine):
        self._machine, self._learnt, self._paid = machine, 0, 0.0

    def advance(self, planes, generation, count, deadline):
        cost = self._machine.hashlife_seconds
        due = max(cost(self._learnt + count) - cost(self._learnt) - self._paid, 1e-5)
        time = min(due, max(deadline - self._machine.now, 1e-5))
        self._machine.now += time
        self._paid += time
        if time < due:
            return None
        self._learnt, self._paid = self._learnt + count, 0.0
        return (generation + count,)


@pytest.fixture
def engines(monkeypatch):
    def make(recording, tiles=FakeTiles, hashlife=FakeHashLife):
        machine = Machine(recording)

        def clock():
            return machine.now

        monkeypatch.setattr("wlgol.life.engines.hashlife.monotonic", clock)
        jumps = HashLifeEngine(hashlife(machine), clock)
        auto = AutoEngine(
            jumps, lambda: tiles(machine), lambda planes: machine.tiles_at(planes[0])[0], 1, clock
        )
        return machine, {"auto": auto, "hashlife": jumps, "tiles": tiles(machine)}

    return make


@pytest.mark.parametrize("name", RECORDINGS)
def test_auto_is_within_a_fifth_of_the_better_engine(engines, name):
    seconds = {}
    for engine in "auto", "tiles", "hashlife":
        machine, made = engines(RECORDINGS[name])
        seconds[engine] = machine.run(made[engine])
    assert seconds["auto"] <= 1.2 * min(seconds["tiles"], seconds["hashlife"])


def test_sleeping_tiles_are_found_although_hashlife_went_first(engines):
    """A small soup in a vast field of still lifes, which no count of tiles gives away."""
    field = Recording(2**17, 60, {0: (40_000, 20)}, [2 * 2**doubling for doubling in range(14)])
    machine, made = engines(field)
    assert machine.run(made["auto"]) < 0.3 * machine.hashlife_seconds(2**17)


class ShortOfMemory(FakeHashLife):
    def advance(self, *arguments):
        raise LimitError("no room")


def test_tiles_finish_what_hashlife_has_no_room_for_unless_they_never_would(engines):
    machine, made = engines(RECORDINGS["caterloopillar"], hashlife=ShortOfMemory)
    assert machine.run(made["auto"]) < 1.1 * 2**13 * 390e-6
    machine, made = engines(RECORDINGS["wick"]._replace(generations=2**60), hashlife=ShortOfMemory)
    with pytest.raises(LimitError):
        machine.run(made["auto"])


def test_hashlife_redoes_the_generations_of_tiles_that_run_out_of_room(engines):
    class Overflowing(FakeTiles):
        def run(self, *arguments):
            if self._generation > 100:
                raise LimitError("no room")
            return super().run(*arguments)

    machine, made = engines(RECORDINGS["soup"], tiles=Overflowing)
    assert machine.run(made["auto"]) > machine.hashlife_seconds(1024)


def test_hashlife_is_tried_when_a_long_run_comes_in_short_calls(engines):
    machine, made = engines(RECORDINGS["demonoid"])
    auto, total = made["auto"], RECORDINGS["demonoid"].generations
    for generation in range(0, total, 64):
        auto.load((generation,), generation)
        left = 64
        while left:
            left -= auto.run(left, math.inf, False)
        assert auto.planes() == (generation + 64,)
    assert machine.now < 1.2 * machine.hashlife_seconds(total)
