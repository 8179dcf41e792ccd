"""HashLife on rules with more than two states gives what the tiles give."""

import math
import random

import pytest

from tests.engines.helpers import MEGABYTE, advanced, leave_room
from tests.tables.helpers import rule_from
from tests.tables.naive import RandomTable
from tests.tiles.universes import soup, to_planes
from wlgol import Rule, loads
from wlgol.life.pattern import planes_of
from wlgol.life.rule import dynamics_of
from wlgol.store import _store

RULES = [
    *("/2/3", "345/2/4", "45678/2478/25", "23/3/256", "2-a3/2e3/17", "2/2/5H", "12/13/9V"),
    *("LifeHistory", "B2-a/S12History", "LifeSuper", "B2/S34HSuper", "B36/S23Investigator"),
    *("WireWorld", "Langtons-Loops", "Nobili32", "Perrier", "TriTurmite_120010"),
]
# A loop of eight cells of wire, which sends an electron down a dead end every eight generations.
CLOCK = "x = 0, y = 0, rule = WireWorld\n.BAC$C3.40C$.3C!"


def soup_for(dynamics, seed=0, side=40):
    return to_planes(soup(random.Random(seed), (-9, -30, side, side), dynamics.states), dynamics)


@pytest.mark.parametrize("rule", RULES)
def test_steps_of_any_length(simd, rule):
    dynamics = dynamics_of(Rule(rule))
    planes = soup_for(dynamics, rule)
    for count in 1, 2, 3, 16, 37, 64:
        expected = advanced("tiles", planes, count, dynamics)
        assert advanced("hashlife", planes, count, dynamics) == expected
    assert expected != planes


@pytest.mark.parametrize("states", [2, 16, 17, 256])
def test_tables_of_each_number_of_planes(states):
    rng = random.Random(states)
    table = RandomTable(rng, "Moore", "rotate4", states)
    dynamics = dynamics_of(rule_from(table.text()))
    planes = to_planes(table.soup(rng, 30), dynamics)
    assert advanced("hashlife", planes, 45, dynamics) == advanced("tiles", planes, 45, dynamics)


def test_a_jump_too_long_for_tiles():
    clock = loads(CLOCK).advance(64).translate(2**70, -5)
    assert planes_of(clock.advance(2**100)) == planes_of(clock) != planes_of(clock.advance(3))


def test_tables_of_one_name_do_not_share_results():
    tables = [RandomTable(random.Random(seed), "vonNeumann", "none", 4) for seed in range(3)]
    for dynamics in (dynamics_of(rule_from(table.text())) for table in tables):
        planes = soup_for(dynamics)
        assert advanced("hashlife", planes, 32, dynamics) == advanced("tiles", planes, 32, dynamics)


@pytest.mark.parametrize("rule", ["Langtons-Loops", "45678/2478/25"])
def test_a_stepper_survives_collections_and_deadlines(rule):
    dynamics = dynamics_of(Rule(rule))
    start = planes = soup_for(dynamics)
    stepper = dynamics.hashlife_stepper(1)
    assert stepper.advance(planes, 0, 1000, 0.0) is None
    for step in range(6):
        planes = stepper.advance(planes, 9 * step, 9, math.inf)
        _store.collect()
        soup_for(dynamics, step)  # takes the ids that were freed
    assert planes == advanced("tiles", start, 54, dynamics)


@pytest.mark.parametrize(("rule", "count"), [("Ed-rep", 100), ("/2/3", 500)])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_step_that_collects_on_the_way(rule, count, threads):
    dynamics = dynamics_of(Rule(rule))
    planes = soup_for(dynamics, side=60)
    expected = advanced("tiles", planes, count, dynamics)
    leave_room(2 * MEGABYTE)
    before = _store.usage().survived
    assert dynamics.hashlife_stepper(threads).advance(planes, 0, count, math.inf) == expected
    assert _store.usage().survived > before
