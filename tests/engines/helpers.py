import gc
import random

import wlgol
from tests.tiles.universes import soup, to_planes
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import planes_of
from wlgol.life.rule import LIFE, dynamics_of
from wlgol.store import _store
from wlgol.trees._tree import Tree

MEGABYTE = 1 << 20
CONWAY = dynamics_of(LIFE)


def leave_room(size):
    """Set a budget with so many bytes to spare, whatever other tests have left alive."""
    gc.collect()
    _store.collect()
    usage = _store.usage()
    _store.set_budget(usage.in_use + usage.charged + size)


def square_soup(side, seed=0):
    return to_planes(soup(random.Random(seed), (-side // 2, -side // 2, side, side)), CONWAY)


def ship(name):
    """A ship, and its move in four generations."""
    pattern = wlgol.load(name)
    (x, y), (later_x, later_y) = pattern.bbox[:2], pattern.advance(4).bbox[:2]
    return pattern, (later_x - x, later_y - y)


def stream(rng, name, count, aside=0):
    """Ships in one lane, at uneven distances and in any phase, that fly towards the origin."""
    pattern, (dx, dy) = ship(name)
    phases = [planes_of(pattern.advance(phase))[0] for phase in range(4)]
    tree, back = Tree(), 0
    for _ in range(count):
        back += rng.randrange(8, 30)
        x, y = (0, aside) if dx else (aside, 0)
        tree |= rng.choice(phases).translate(x - back * dx, y - back * dy)
    return tree


def opposed_streams(rng, name, count, aside):
    """Two streams that fly head on, with the lane of one moved aside."""
    return stream(rng, name, count, aside) | stream(rng, name, count).flip_x().flip_y()


def advanced(engine, planes, count, dynamics=CONWAY, generation=0):
    later, done = Runner(engine).advance(dynamics, planes, generation, count)
    assert done == count
    return later
