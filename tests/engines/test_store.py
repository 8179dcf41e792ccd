"""The budget, collection, and threads that share the store."""

import math
import multiprocessing
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import wlgol
from tests.engines.helpers import CONWAY, MEGABYTE, advanced, leave_room, square_soup
from wlgol import watch
from wlgol.hashlife._hashlife import HashLife
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import dynamics_of
from wlgol.store import _store
from wlgol.trees._tree import Tree

SEEDS = dynamics_of(wlgol.Rule("B2/S"))


def scattered(count, seed=0):
    """Cells so far apart that each takes several nodes."""
    rng = random.Random(seed)
    return [(rng.randrange(10**5), rng.randrange(10**5)) for _ in range(count)]


def test_collection_frees_the_dead_and_spares_the_living():
    before = _store.usage()
    cells = scattered(1000)
    tree = Tree.from_cells(cells)
    Tree.from_cells(scattered(1000, seed=1))
    _store.collect()
    Tree.from_cells(scattered(1000, seed=2))  # overwrites whatever was freed
    assert set(tree.cells()) == set(cells)
    assert Tree.from_cells(cells).id == tree.id
    del tree
    _store.collect()
    assert _store.usage() == before


def test_a_reused_id_does_not_inherit_a_population():
    for side in range(2**40, 2**40 + 20):
        assert Tree.box(0, 0, side, side).population == side * side
        _store.collect()


def test_a_writer_is_run_again_once_garbage_is_collected():
    leave_room(2 * MEGABYTE)
    for seed in range(20):
        assert Tree.from_cells(scattered(2000, seed)).population == 2000


def test_what_does_not_fit_is_refused_and_nothing_is_lost():
    gun = wlgol.load("gosper-gun")
    cells = list(gun.cells())
    limit = _store.usage().in_use // MEGABYTE + 2  # other modules keep some patterns alive
    wlgol.set_max_memory(limit)
    with pytest.raises(wlgol.LimitError, match=f"memory limit of {limit} MB"):
        Tree.from_cells(scattered(20_000))
    with pytest.raises(wlgol.LimitError, match="an array needs more"):
        _store.require(2**100, "an array")
    assert list(gun.cells()) == cells
    wlgol.set_max_memory(8192)
    assert Tree.from_cells(scattered(20_000)).population == 20_000
    assert list(gun.cells()) == cells


@pytest.mark.parametrize("megabytes", [0, -1, float("nan"), float("inf")])
def test_a_senseless_budget_is_refused(megabytes):
    with pytest.raises(ValueError, match="from 1 up"):
        wlgol.set_max_memory(megabytes)


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_a_pattern_that_outgrows_the_budget_leaves_its_last_good_generation(engine):
    start = square_soup(16)
    leave_room(MEGABYTE)
    runner, planes, generation = Runner(engine), start, 0
    with pytest.raises(wlgol.LimitError, match="memory limit"):  # noqa: PT012
        while True:
            planes, done = runner.advance(SEEDS, planes, generation, 50, within=0.01)
            generation += done
    with pytest.raises(wlgol.LimitError, match="memory limit"):
        advanced(engine, start, 2**40, SEEDS)
    _store.set_budget(_store.default_budget())
    assert generation > 100
    assert planes == advanced("tiles", start, generation, SEEDS)


def test_a_gun_jumps_far_in_a_megabyte():
    gun = wlgol.load("gosper-gun")
    leave_room(MEGABYTE)
    assert gun.advance(30 * 2**64).population == 36 + 5 * 2**64


@pytest.mark.parametrize(("engine", "count"), [("auto", 1), ("hashlife", 1), ("auto", 10**6)])
def test_a_long_run_of_a_small_pattern_stays_small(engine, count):
    runner, generation = Runner(engine), 0
    planes = (Tree.from_cells(wlgol.load("gosper-gun" if count > 1 else "copperhead").cells()),)
    peak = left_by_other_tests = _store.usage().in_use + _store.usage().charged
    for _ in range(30_000 if count == 1 else 5000):
        planes, done = runner.advance(CONWAY, planes, generation, count, within=0.01)
        generation += done
        peak = max(peak, _store.usage().in_use + _store.usage().charged)
    assert peak - left_by_other_tests < 20 * MEGABYTE


def test_engines_give_back_all_that_they_took():
    before = _store.usage()
    for engine in ("auto", "tiles", "hashlife"):
        advanced(engine, square_soup(100), 5000)
    _store.collect()
    assert _store.usage() == before


@pytest.mark.parametrize("megabytes", [3, 512])
def test_threads_advance_edit_and_read_at_once(megabytes):
    def work(seed):
        engine = ("hashlife", "auto", "tiles")[seed % 3]
        pattern = wlgol.load(f"random:96x96:0.4:{seed}", rule=("B3/S23", "B36/S23")[seed % 2])
        seen = []
        for step in range(12):
            pattern = pattern.advance(150 + step, engine=engine) ^ pattern.rotate()
            pattern = pattern.crop(-100, -100, 200, 200)
            seen.append((pattern.population, pattern.bbox, hash(tuple(pattern.cells()))))
            if step == 6:
                _store.set_budget(budget + seed % 2 * MEGABYTE)
        return seen

    leave_room(megabytes * MEGABYTE)
    budget = _store.usage().budget
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(work, range(6)))
    assert together == [work(seed) for seed in range(6)]


def test_an_edit_gets_its_turn_in_the_midst_of_an_endless_jump():
    started, edited = threading.Event(), threading.Event()

    def watcher(_):
        started.set()
        if edited.is_set():
            raise watch.Cancelled

    def jump():
        with watch.watching(watcher):
            wlgol.load("random:64x64:0.3:1", rule="B2/S").advance(2**40, engine="hashlife")

    wlgol.set_max_memory(64)
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(jump)
        assert started.wait(30)
        for seed in range(50):
            assert Tree.from_cells(scattered(100, seed)).population == 100
            _store.collect()
        edited.set()
        assert isinstance(worker.exception(), watch.Cancelled)


def test_an_edit_does_not_collect_the_cache_of_a_paused_jump():
    plenty, counts = threading.Event(), []

    def watcher(_):
        counts.append(_store.usage().in_use)
        if counts[-1] > 30 * MEGABYTE or counts != sorted(counts):
            plenty.set()
            raise watch.Cancelled

    def jump(tree):
        with watch.watching(watcher):
            HashLife(SEEDS.tables).advance((tree,), 0, 2**40, math.inf)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(jump, square_soup(64)[0])
        while not plenty.wait(0.005):
            Tree.box(0, 0, 3, 3)
    assert counts == sorted(counts)


@pytest.mark.skipif("WLGOL_CHECKED" in os.environ, reason="the sanitiser reserves terabytes")
def test_the_default_budget_fits_a_limit_on_address_space():
    script = "import wlgol; print(wlgol.load('gosper-gun').advance(30 * 2**40).population)"
    command = ["sh", "-c", 'ulimit -v 200000; exec "$0" -c "$1"', sys.executable, script]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert int(shown) == 36 + 5 * 2**40


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_in_the_midst_of_a_jump_can_work():
    started, finished = threading.Event(), threading.Event()

    def watcher(_):
        started.set()
        if finished.is_set():
            raise watch.Cancelled

    def jump():
        with watch.watching(watcher):
            wlgol.load("random:64x64:0.3:1", rule="B2/S").advance(2**40, engine="hashlife")

    def in_child():
        _store.collect()
        assert wlgol.load("glider").advance(4).bbox == (1, 1, 3, 3)

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(jump)
        started.wait(30)
        child.start()
        finished.set()
    child.join(30)
    assert child.exitcode == 0
