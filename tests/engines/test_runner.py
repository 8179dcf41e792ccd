"""Choosing an engine, deadlines, progress and cancelling."""

import random
import signal

import pytest

import wlgol
from tests.engines.helpers import CONWAY, advanced, square_soup
from tests.tiles.universes import soup, to_planes
from wlgol import watch
from wlgol.life.engines.chooser import Chooser
from wlgol.life.engines.cycles import CycleFinder
from wlgol.life.engines.runner import ENGINES, TABLE, Runner
from wlgol.life.pattern import advance_with
from wlgol.life.rule import Rule, dynamics_of
from wlgol.store._store import usage
from wlgol.trees._tree import Tree

BLINKER = Tree.from_cells([(0, 0), (1, 0), (2, 0)])
GLIDER = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])


@pytest.fixture
def work(monkeypatch):
    """Records each engine that does some generations, and how many."""
    log = []

    take_turn, names = Chooser._take_turn, {kind: name for name, kind in TABLE.items()}

    def recorded(self, *arguments):
        before = self._reached
        take_turn(self, *arguments)
        if done := self._reached - before:
            log.append((names[type(self._active)], done))

    monkeypatch.setattr(Chooser, "_take_turn", recorded)
    return log


def tiled(tree, spacing, doublings):
    for doubling in range(doublings):
        tree |= tree.translate(spacing << doubling, 0)
        tree |= tree.translate(0, spacing << doubling)
    return tree


def test_a_soup_starts_flat_and_its_ash_jumps(work):
    planes = square_soup(200)
    later = advanced("auto", planes, 2**40)
    assert (work[0][0], work[-1][0]) == ("flat", "hashlife")
    assert later == advanced("hashlife", planes, 2**40)


def test_tiles_take_over_when_the_pattern_that_hashlife_led_on_is_replaced(work):
    runner = Runner()
    runner.advance(CONWAY, (GLIDER,), 0, 2**40)
    assert work[-1][0] == "hashlife"
    planes = square_soup(300)
    work.clear()
    for generation in range(100):
        planes, _ = runner.advance(CONWAY, planes, generation, 1)
    assert "hashlife" not in dict(work)
    assert planes == advanced("tiles", square_soup(300), 100)


def test_a_loop_of_advance_keeps_its_engine_and_its_stride(work):
    fleet = wlgol.Pattern.from_cells(tiled(GLIDER, 64, 6).cells()).advance(2**30)
    work.clear()
    for _ in range(5):
        fleet = fleet.advance(2**30)
    assert work[-3:] == [("hashlife", 2**30)] * 3


def test_small_steps_between_jumps_forget_nothing(work):
    glider = wlgol.load("glider").advance(2**30)
    work.clear()
    for _ in range(5):
        glider = glider.advance(1).advance(2**30)
    assert work[-3:] == [("hashlife", 2**30)] * 3


def test_what_a_loop_keeps_goes_with_its_last_result():
    dense = wlgol.load("random:600x600:0.4:1")
    before = usage().charged
    later = dense.advance(5, engine="tiles")
    assert usage().charged > before + 100_000
    del later
    assert usage().charged <= before


@pytest.mark.parametrize("engine", ["auto", "tiles", "flat"])
def test_whole_cycles_on_a_torus_are_skipped(engine):
    glider = wlgol.load("glider").with_rule("B3/S23:T20,14")
    assert glider.advance(10**30 + 5, engine=engine) == glider.advance((10**30 + 5) % 560)


@pytest.mark.parametrize("rule", ["B3/S23:K9*,8", "B013/S1:T5,4", "B3/S23:S11", "345/2/4:C5,6"])
def test_skipping_cycles_lands_on_the_cells_that_stepping_does(rule):
    phases = [wlgol.load("random:4x4:0.6:2").with_rule(rule).advance(1000)]
    while (later := phases[-1].advance(1)) != phases[0]:
        phases.append(later)
    assert phases[0].advance(10**30 + 7) == phases[(10**30 + 7) % len(phases)]


def test_a_cycle_is_not_skipped_from_before_it_began():
    cycles, planes = CycleFinder(1), (BLINKER,)
    cycles.note(planes, 100)
    cycles.note(planes, 130)
    assert (cycles.skippable(100, 95), cycles.skippable(99, 95)) == (90, 0)


@pytest.mark.parametrize("size", ["1,1", "2,8", "16,16", "128,32", "4,256"])
@pytest.mark.parametrize("name", ["B3/S23", "B013/S1", "345/2/4", "LifeHistory", "WireWorld"])
def test_hashlife_runs_a_torus_whose_sides_are_powers_of_two(name, size):
    dynamics = dynamics_of(Rule(f"{name}:T{size}"))
    grid = dynamics.grid
    cells = soup(random.Random(size), (grid.left, grid.top, *grid[1:3]), dynamics.states, 0.6)
    planes = to_planes(cells, dynamics)
    for generation, count in (0, 1), (1, 16), (0, 301):
        expected = advanced("tiles", planes, count, dynamics, generation)
        assert advanced("hashlife", planes, count, dynamics, generation) == expected


def test_more_cells_than_tiles_could_hold_step_one_generation_at_a_time():
    runner = Runner()
    runner.advance(CONWAY, (BLINKER,), 0, 1)
    fleet = tiled(GLIDER, 16, 37)
    planes = (fleet,)
    for generation in range(400):
        planes, _ = runner.advance(CONWAY, planes, generation, 1, within=10)
    assert planes == (fleet.translate(100, 100),)
    with pytest.raises(wlgol.LimitError):
        advanced("tiles", planes, 1)


def test_a_watched_run_at_a_huge_stride_moves_on_after_an_explosive_edit():
    seeds, runner = dynamics_of(Rule("B2/S")), Runner("hashlife")
    ship = Tree.from_cells([(1, 0), (2, 0), (0, 1), (3, 1)])
    planes, generation = runner.advance(seeds, (ship,), 0, 2**500)
    planes = (planes[0] | square_soup(30)[0],)
    assert any(runner.advance(seeds, planes, generation, 2**500, 0.05)[1] for _ in range(100))


def test_cells_too_far_apart_for_tiles():
    pair = GLIDER | GLIDER.translate(2**200, 0)
    assert advanced("auto", (pair,), 4) == (pair.translate(1, 1),)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_deadline_returns_exactly_the_generations_that_it_names(engine):
    runner, planes, generation = Runner(engine), square_soup(200), 0
    while generation < 300:
        planes, done = runner.advance(CONWAY, planes, generation, 2**50, within=0.0005)
        generation += done
    assert generation < 2**50
    assert planes == advanced("hashlife", square_soup(200), generation)


@pytest.mark.parametrize("engine", ENGINES)
def test_progress_climbs_to_the_end(engine):
    shares = []
    planes = tiled(square_soup(300)[0], 333, 2)
    with watch.watching(shares.append):
        advanced(engine, (planes,), 5000)
    shares = [share for share in shares if share is not None]
    assert shares == sorted(shares)
    assert 0 <= min(shares) < 1
    assert shares[-1] == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_stops_endless_work_and_leaves_the_runner_sound(engine):
    explosive = wlgol.load("random:64x64:0.3:1", rule="B2/S")
    expected = explosive.advance(100, engine="tiles")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    runner = Runner(engine)
    with pytest.raises(KeyboardInterrupt):
        advance_with(runner, explosive, 2**40)
    signal.signal(signal.SIGVTALRM, before)
    assert advance_with(runner, explosive, 100) == expected


@pytest.mark.parametrize(
    ("rule", "cause"), [("5,34,45,34,58", "this rule"), ("B3/S23:T20,20", "this bounded grid")]
)
def test_hashlife_says_what_it_cannot_run(rule, cause):
    pattern = wlgol.Pattern.from_cells([(0, 0)]).with_rule(rule)
    with pytest.raises(wlgol.RuleError, match=cause):
        pattern.advance(1, engine="hashlife")


@pytest.mark.parametrize("options", [{"engine": "quicklife"}, {"threads": 0}])
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Runner(**options)
