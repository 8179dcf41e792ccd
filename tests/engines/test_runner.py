"""Choosing an engine, deadlines, progress and cancelling."""

import signal

import pytest

import wlgol
from tests.engines.helpers import CONWAY, advanced, square_soup
from wlgol import watch
from wlgol.life.engines.auto import AutoEngine
from wlgol.life.engines.runner import ENGINES, Runner
from wlgol.life.pattern import advance_with
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

BLINKER = Tree.from_cells([(0, 0), (1, 0), (2, 0)])
GLIDER = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])


@pytest.fixture
def work(monkeypatch):
    """Records each engine that does some generations, and how many."""
    log = []

    run = AutoEngine.run

    def recorded(self, *arguments):
        engine = "hashlife" if self._active is self._hashlife else "tiles"
        if done := run(self, *arguments):
            log.append((engine, done))
        return done

    monkeypatch.setattr(AutoEngine, "run", recorded)
    return log


def tiled(tree, spacing, doublings):
    for doubling in range(doublings):
        tree |= tree.translate(spacing << doubling, 0)
        tree |= tree.translate(0, spacing << doubling)
    return tree


def test_a_soup_starts_on_tiles_and_its_ash_jumps(work):
    planes = square_soup(200)
    later = advanced("auto", planes, 2**40)
    assert (work[0][0], work[-1][0]) == ("tiles", "hashlife")
    assert later == advanced("hashlife", planes, 2**40)


def test_tiles_take_over_when_the_pattern_that_hashlife_led_on_is_replaced(work):
    runner = Runner()
    runner.advance(CONWAY, (GLIDER,), 0, 2**40)
    assert work[-1][0] == "hashlife"
    planes = square_soup(300)
    for generation in range(100):
        planes, _ = runner.advance(CONWAY, planes, generation, 1)
    assert work[-1][0] == "tiles"
    assert planes == advanced("tiles", square_soup(300), 100)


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
    ("rule", "cause"), [("5,34,45,34,58", "this rule"), ("B3/S23:T20,20", "a bounded grid")]
)
def test_hashlife_says_what_it_cannot_run(rule, cause):
    pattern = wlgol.Pattern.from_cells([(0, 0)]).with_rule(rule)
    with pytest.raises(wlgol.RuleError, match=cause):
        pattern.advance(1, engine="hashlife")


@pytest.mark.parametrize("options", [{"engine": "quicklife"}, {"threads": 0}])
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Runner(**options)
