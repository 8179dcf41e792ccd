import gc
import random

from tests.tiles.universes import soup, to_planes
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import LIFE, dynamics_of
from wlgol.store import _store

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


def advanced(engine, planes, count, dynamics=CONWAY, generation=0):
    later, done = Runner(engine).advance(dynamics, planes, generation, count)
    assert done == count
    return later
