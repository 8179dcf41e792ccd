"""When memory runs out, what is heavy in the history goes, and what is light stays."""

import pytest

import wlgol
from tests.app.driver import Driver
from tests.engines import helpers
from tests.recovery.windows import Window
from wlgol.app import eviction
from wlgol.store import _store


@pytest.fixture
def leave_room(monkeypatch):
    """Sets a tight budget. What other tests have left alive does not count as part of it."""

    def leave(size):
        helpers.leave_room(size)
        monkeypatch.setattr(eviction, "HEAVY", eviction.HEAVY * size / _store.usage().budget)

    yield leave
    _store.set_budget(_store.default_budget())


def fill_at_random(user, times):
    for _ in range(times):
        user.press("ctrl+5")
        user.wait(1)
        assert user.message is None


def in_memory(user):
    return [step.state.pattern for step in user.tab.history.undoable if step.state]


@pytest.mark.parametrize("make_user", [Driver, Window])
def test_an_explosive_run_leaves_the_strokes_alone(make_user, leave_room):
    user = make_user(wlgol.Pattern("Seeds"), engine="tiles")
    for x in range(12):
        user.drag((3 * x - 18, x % 5), (3 * x - 17, x % 5))
    strokes = [*in_memory(user), user.pattern]
    leave_room(2 << 20)
    user.press("enter", *["="] * 5)  # any faster, and the first tick could pass the limit
    for _ in range(2000):
        user.wait(0.05)
        if not user.tab.player.running:
            break
    assert "memory" in user.message
    assert in_memory(user) == strokes
    assert user.pattern.population > 50_000


def test_heavy_steps_go_and_light_ones_between_them_stay(leave_room):
    user = Driver(wlgol.Pattern(), size=(3360, 1644), cell_size=3)
    leave_room(4 << 20)
    for x in range(60):
        user.press("ctrl+5", "ctrl+a", "delete")
        user.drag((x, 0))
        user.press("ctrl+a", "delete", "escape")
        assert user.message is None
    populations = [pattern.population for pattern in in_memory(user)]
    assert populations.count(1) == 60
    assert 0 < sum(population > 1 for population in populations) < 60


def test_steps_that_are_in_the_journal_are_read_back_after_they_have_been_evicted(leave_room):
    user = Window(wlgol.Pattern(), cell_size=1)
    leave_room(3 << 20)
    populations = [0]
    for _ in range(40):
        fill_at_random(user, 1)
        populations.append(user.pattern.population)
    assert len(in_memory(user)) < len(user.tab.history.undoable) == 40
    for expected in reversed(populations):
        assert user.pattern.population == expected
        user.press("ctrl+z")


def test_a_closed_tab_gives_way_and_stays_under_recent(leave_room):
    # No other test has this seed, so nothing that one has left alive shares the soup's squares.
    user = Window("random:4000x4000:0.5:7301", cell_size=8)
    user.press("ctrl+w")
    user.wait(1)
    leave_room(1 << 20)
    user.app.files.preview(lambda: user.disk.open("random:4000x4000:0.5:7302"))
    user.turn()
    assert (user.message, user.app.tabs.closed, bool(user.pattern)) == (None, [], True)


def test_the_weighing_is_a_job_that_can_be_cancelled(monkeypatch):
    user = Driver("glider")
    monkeypatch.setattr(eviction, "weigh", lambda groups: pytest.fail("it ran on the loop"))
    user.held_jobs = []
    user.drag((9, 9))
    (edit,) = user.held_jobs
    user.app.job_failed(edit, _store.MemoryLimitError("out of memory"))
    user.press("escape")
    assert (user.message, user.tab.timeline.jobs.current) == ("Cancelled", None)
