"""Threads that really contend for the store. `scripts/test-sanitised --threads` runs these too."""

import gc
import multiprocessing
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from math import inf

import numpy as np
import pytest

import wlgol
from tests.engines.helpers import (
    CONWAY,
    MEGABYTE,
    advanced,
    leave_room,
    opposed_streams,
    square_soup,
)
from wlgol import watch
from wlgol.hashlife._hashlife import HashLife, StreamLife
from wlgol.life.rule import dynamics_of
from wlgol.store import _store
from wlgol.store._lock import helper_counts
from wlgol.trees._tree import Tree

SEEDS = dynamics_of(wlgol.Rule("B2/S"))


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    yield
    sys.setswitchinterval(interval)


def cancel(_):
    raise watch.Cancelled


@contextmanager
def endless_jump(threads=1, until=lambda: True, hold=False):
    """Enters once `until` holds in a jump on another thread. With `hold`, that keeps the lock."""
    started, finished = threading.Event(), threading.Event()

    def watcher(_):
        if until():
            started.set()
        if finished.wait(30 if hold else 0):
            raise watch.Cancelled

    def jump(planes):
        with watch.watching(watcher):
            HashLife(SEEDS.tables, threads).advance(planes, 0, 2**40, inf)

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(jump, square_soup(64))
        try:
            assert started.wait(60)
            yield
        finally:
            finished.set()
        assert isinstance(worker.exception(), watch.Cancelled)


def test_charges_from_many_threads_add_up():
    states = np.random.default_rng(0).integers(0, 2, (1500, 40))
    pattern = wlgol.Pattern.from_numpy(states)
    before = _store.usage().charged

    def work(job):
        for _ in range(150):
            made = wlgol.Pattern.from_numpy(states) if job else pattern.translate(1, 1)
            assert made.bbox[2:] == (40, 1500)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert _store.usage().charged == before


@pytest.mark.parametrize("room", [MEGABYTE, 256 * MEGABYTE])
@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23", "B2/S345/4"])
def test_hashlife_gives_the_same_cells_on_more_threads_than_cores(rule, room):
    soup = wlgol.load("random:200x200:0.4:1", rule=rule)
    count = 150 if rule == "B2/S345/4" else 1001
    expected = soup.advance(count, engine="tiles", threads=1)
    leave_room(room)
    assert soup.advance(count, engine="hashlife", threads=8) == expected


def test_helpers_work_between_constant_collections():
    soups = [square_soup(256, seed) for seed in range(4)]
    expected = [advanced("tiles", planes, 4001) for planes in soups]
    leave_room(MEGABYTE)
    started, shortages = helper_counts()[0], _store.shortage_count()
    hashlife = HashLife(CONWAY.tables, 8)
    assert [hashlife.advance(planes, 0, 4001, inf) for planes in soups] == expected
    assert _store.shortage_count() > shortages + 2
    assert helper_counts()[0] > started


@pytest.mark.parametrize("room", [2 * MEGABYTE, 256 * MEGABYTE])
def test_streamlife_gives_the_same_cells_on_more_threads_than_cores(room):
    (soup,) = square_soup(128)
    planes = (opposed_streams(random.Random(0), "glider", 200, 64) | soup.translate(-900, 700),)
    expected = advanced("tiles", planes, 3 * 3001)
    leave_room(room)
    started, streamlife = helper_counts()[0], StreamLife(CONWAY.tables[0], 8)
    for _ in range(3):
        planes = streamlife.advance(planes, 0, 3001, inf)
    assert planes == expected
    assert streamlife.passes > 0
    assert helper_counts()[0] > started


def test_streamlives_of_two_rules_take_turns_with_collections():
    planes = (opposed_streams(random.Random(1), "glider", 30, 3),)
    rules = [dynamics_of(wlgol.Rule(rule)) for rule in ("B3/S23", "B38/S238")]
    expected = [advanced("tiles", planes, 1000, rule) for rule in rules]
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(r.streamlife_stepper(3).advance, planes, 0, 1000, inf) for r in rules]
        for _ in range(5):
            _store.collect()
    assert [run.result() for run in runs] == expected


def test_helpers_start_for_a_long_step_and_end_with_it():
    before, _ = helper_counts()
    with endless_jump(threads=4, until=lambda: helper_counts()[1] == 3):
        assert helper_counts()[0] >= before + 3
    assert helper_counts()[1] == 0


def test_quick_steps_start_no_helper():
    before, _ = helper_counts()
    glider = (Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),)
    hashlife = HashLife(CONWAY.tables, 2)
    for generation in range(400):
        glider = hashlife.advance(glider, generation, 1, inf)
    assert glider[0].bbox == (100, 100, 3, 3)
    assert helper_counts()[0] - before < 20  # a step may be made slow by other processes


@pytest.mark.parametrize("room", [4 * MEGABYTE, 256 * MEGABYTE])
def test_jumps_edits_readers_and_collections_interleave(room):
    def work(seed):
        planes, seen = square_soup(120, seed), []
        for step in range(4 if seed < 2 else 40):
            if seed < 2:
                planes = HashLife(CONWAY.tables, 3).advance(planes, 0, 300 + step, inf)
            else:
                planes = (planes[0].translate(step, 3).transpose() ^ Tree.box(0, 0, step, 9),)
            if seed == 2 and step % 4 == 0:
                _store.collect()
            seen.append((planes[0].population, planes[0].bbox, hash(tuple(planes[0].cells()))))
        return seen

    leave_room(room)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, range(4)))
    assert together == [work(seed) for seed in range(4)]


def test_what_is_made_or_found_during_a_collection_survives_it():
    large = Tree.from_cells((x, x * x % 1_000_003) for x in range(40_000))
    cells = [(x * 37, x * x % 1009) for x in range(50)]
    collecting, made = threading.Event(), []

    def collect():
        collecting.set()
        for _ in range(5):
            _store.collect()

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(collect)
        collecting.wait()
        while not worker.done():
            # Each tree is garbage before it is made for good, so the collector has not marked it.
            Tree.from_cells(cells).translate(len(made) + 1, 0)
            made.append(Tree.from_cells(cells).translate(len(made), 0))
        worker.result()
    large.transpose()  # overwrites whatever was freed
    assert len(made) > 10
    for dx, tree in list(enumerate(made))[:: len(made) // 100 + 1]:
        assert set(tree.cells()) == {(x + dx, y) for x, y in cells}
        assert Tree.from_cells(tree.cells()).id == tree.id


def test_a_watcher_may_make_patterns_while_helpers_run():
    planes = square_soup(256)
    expected, boxes = advanced("tiles", planes, 2000), []
    with watch.watching(lambda _: boxes.append(Tree.box(0, 0, len(boxes) + 1, 3))):
        assert HashLife(CONWAY.tables, 4).advance(planes, 0, 2000, inf) == expected
    assert [box.population for box in boxes] == [3 * (i + 1) for i in range(len(boxes))]


def test_the_wait_for_the_lock_ends_at_a_signal_or_a_cancel():
    main = threading.get_ident()
    with endless_jump(hold=True):
        with watch.watching(cancel), pytest.raises(watch.Cancelled):
            Tree.box(0, 0, 5, 5)
        timer = threading.Timer(0.02, signal.pthread_kill, (main, signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            Tree.box(0, 0, 5, 5)
    assert Tree.box(0, 0, 5, 5).population == 25


def test_a_writer_that_has_handed_over_can_be_cancelled_while_it_waits():
    running, held, cancelled = threading.Event(), threading.Event(), threading.Event()

    def watcher(_):
        running.set()
        if held.is_set():
            raise watch.Cancelled

    def jump(planes):
        with watch.watching(watcher), pytest.raises(watch.Cancelled):
            HashLife(SEEDS.tables, 3).advance(planes, 0, 2**40, inf)
        cancelled.set()

    @_store.writes
    def hold_the_lock():
        held.set()
        return cancelled.wait(30)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(jump, square_soup(64))
        running.wait(30)
        assert hold_the_lock()
    _store.collect()
    assert wlgol.load("glider").advance(4, engine="hashlife").bbox == (1, 1, 3, 3)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_during_a_jump_collects_by_itself():
    def in_child():
        gc.collect()
        _store.collect()
        live = _store.usage().in_use
        for seed in range(60):
            Tree.from_cells((x * 997, (x + seed) ** 2 % 100_003) for x in range(2000))
            assert _store.usage().in_use < 4 * live + 12 * MEGABYTE

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    with endless_jump(threads=2):
        child.start()
    child.join(60)
    assert child.exitcode == 0


def test_python_can_exit_while_a_daemon_thread_jumps():
    script = """if True:
        import threading, wlgol
        from wlgol.store._lock import helper_counts
        soup = wlgol.load("random:64x64:0.3:1", rule="B2/S")
        options = {"generations": 2**40, "engine": "hashlife", "threads": 4}
        threading.Thread(target=soup.advance, kwargs=options, daemon=True).start()
        while not helper_counts()[1]:
            pass
    """
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
