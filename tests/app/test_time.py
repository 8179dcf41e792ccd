import pytest

import wlgol
from tests.app.driver import Driver
from wlgol.app.clock import EXPONENTIAL
from wlgol.app.tab import player
from wlgol.life.pattern import planes_of
from wlgol.view.chrome.graph import UNKNOWN

GUN = wlgol.load("gosper-gun")


def test_it_starts_paused_at_twenty_ticks_a_second():
    user = Driver(GUN)
    user.wait(5)
    assert (user.pattern.generation, user.tab.player.clock.deadline) == (0, None)
    user.press("enter")
    for _ in range(100):
        user.wait(0.01001)
    assert (user.pattern.generation, user.pattern) == (20, GUN.advance(20))


def test_a_long_stop_is_made_up_in_full():
    user = Driver(GUN)
    user.press("enter")
    user.wait(600.01)
    user.wait(0)
    assert user.pattern.generation == 12_000


def test_ticks_that_fall_due_during_a_job_are_not_lost():
    user = Driver(GUN)
    user.press("enter")
    user.held_jobs = []
    for _ in range(10):
        user.wait(0.0501)
    user.release_jobs()
    user.wait(0)
    assert user.pattern.generation == 10


def test_backlog_is_cut_to_a_second_when_the_machine_cannot_keep_up():
    user = Driver("random:256x256:0.5:1", engine="tiles")
    user.tab.player.clock.set_rate(1e9, 0)
    user.press("enter")
    for _ in range(3):
        user.held_jobs = []
        user.wait(0.02)
        user.wait(0.5)
        user.release_jobs()
    assert user.tab.player.achieved < 1e8
    assert 0.9e9 < user.tab.player._ticks_due <= 1e9
    user.wait(0)
    assert user.tab.timeline.jobs.current is None


def test_space_pauses_and_then_steps():
    user = Driver(GUN)
    user.press("enter", "space")
    assert (user.tab.player.running, user.pattern.generation) == (False, 0)
    user.press("space", "space")
    assert user.pattern == GUN.advance(2)


def test_speed_climbs_from_a_tenth_to_doubling():
    user = Driver(GUN)
    user.press(*"-" * 30)
    assert user.tab.player.clock.rate == 0.1
    user.press(*"+" * 30, "enter")
    assert user.tab.player.clock.rate == EXPONENTIAL
    for _ in range(70):
        user.wait(0.25)
    assert user.pattern.generation > 2**64


@pytest.mark.parametrize(
    ("typed", "generation"), [("1,000", 1000), ("2^64", 2**64), ("+30", 40), ("-3", 7), ("0", 0)]
)
def test_going_to_a_generation(typed, generation):
    user = Driver(GUN)
    user.press(*["space"] * 10)
    user.answer("ctrl+g", typed)
    assert (user.pattern.generation, user.pattern) == (generation, GUN.advance(generation))


def test_tab_goes_as_far_again():
    user = Driver(GUN)
    user.answer("ctrl+g", "+30")
    user.press("tab", "tab")
    assert user.pattern.generation == 90


@pytest.mark.parametrize("typed", ["soon", "2^2000", "1.5"])
def test_a_bad_generation_is_explained_and_goes_nowhere(typed):
    user = Driver(GUN)
    user.answer("ctrl+g", typed)
    assert user.app.panels.current.is_error
    assert user.pattern.generation == 0


def test_rewinding_from_far_away_recomputes_each_generation():
    user = Driver(GUN)
    user.answer("ctrl+g", "2^40")
    user.hold("backspace", 20)
    assert user.pattern.generation == 2**40 - 21
    assert user.pattern == GUN.advance(2**40 - 21)


def test_rewinding_stops_at_the_start():
    user = Driver(GUN)
    user.press("space", "backspace", "backspace")
    assert user.pattern.generation == 0
    assert "Nothing before generation 0" in user.message


def test_a_long_run_keeps_few_moments():
    user = Driver("glider")
    user.press("enter")
    for _ in range(3000):
        user.wait(0.05)
    assert len(user.tab.state.past) < 40


def test_reset_returns_to_the_last_edit_of_the_first_generation():
    user = Driver("block")
    user.drag((8, 8), (10, 8))
    start = user.pattern
    user.press("space", "space", "space")
    user.drag((20, 20))
    user.press("ctrl+r")
    assert (user.pattern.generation, user.pattern) == (0, start)


@pytest.mark.parametrize("interruption", ["escape", "edit"])
def test_a_long_job_is_cancelled(interruption):
    user = Driver(GUN)
    user.held_jobs = []
    user.answer("ctrl+g", "1e9")
    (job,) = user.held_jobs
    user.press("escape") if interruption == "escape" else user.drag((0, -5))
    assert job.must_stop
    user.release_jobs()
    assert (user.pattern.generation, user.pattern[0, -5]) == (0, int(interruption == "edit"))


def test_an_engine_that_cannot_run_the_rule_says_so_and_pauses():
    user = Driver(wlgol.load("glider", rule="Life:T20"), engine="hashlife")
    user.press("enter")
    user.wait(0.06)
    assert "hashlife" in user.message.lower()
    assert not user.tab.player.running


def test_trails_hold_every_generation_even_across_a_jump():
    user = Driver("r-pentomino")
    start = user.pattern
    user.press("h")
    user.answer("ctrl+g", "40")
    lived = {cell for count in range(40) for cell in start.advance(count).cells()}
    assert set(user.scene().overlays.trail.cells()) == lived
    user.press("h", "space")
    assert (user.scene().overlays.trail, user.tab.state.now.trail) == (None, None)
    assert user.scene().planes == planes_of(start.advance(41))


def test_the_graph_gains_one_column_a_generation_and_halves_when_full():
    user = Driver("diehard")
    user.press("p")
    seen = []
    for _ in range(130):
        user.press("space")
        seen.append(user.tab.log.columns)
    assert [len(seen[index]) for index in (0, 126, 127)] == [2, 128, 65]
    assert seen[-1][-1] == "!"  # the level of no cells at all
    user.press("backspace", "backspace", "backspace")
    assert len(user.tab.log.columns) == 64


def test_selecting_and_copying_do_not_cancel_a_jump():
    user = Driver(GUN)
    user.held_jobs = []
    user.answer("ctrl+g", "1000")
    user.press("ctrl+a", "ctrl+c")
    user.release_jobs()
    assert (user.pattern.generation, user.selection) == (1000, GUN.bbox)


@pytest.mark.parametrize("chord", ["backspace", "ctrl+r"])
def test_going_back_past_an_edit_says_so(chord):
    user = Driver(GUN)
    user.press("space")
    user.drag((0, -9))
    user.press(chord)
    assert "before an edit" in user.message


def test_ticks_computed_ahead_need_no_job_and_give_way_to_any_change(monkeypatch):
    monkeypatch.setattr(player, "LOOKAHEAD_SECONDS", 10)
    user = Driver(GUN)
    user.press("enter")
    for _ in range(20):
        user.wait(0.05001)
    user.held_jobs = []
    user.wait(0.1)
    assert (user.held_jobs, user.scene().planes) == ([], planes_of(GUN.advance(22)))
    user.release_jobs()
    user.drag((0, -9), (2, -9))
    edited = user.pattern
    for count in range(1, 9):
        user.wait(0.05)
        assert user.pattern == edited.advance(count)
    user.press("+", "+", "+")
    user.wait(0.02)
    assert (user.pattern.generation, user.pattern) == (32, edited.advance(10))


def test_the_graph_leaves_a_gap_where_it_measured_nothing():
    user = Driver(GUN)
    user.press("p", "space")
    user.answer("ctrl+g", "100")
    assert [column == UNKNOWN for column in user.tab.log.columns] == [False] * 2 + [True] * 98 + [
        False
    ]
