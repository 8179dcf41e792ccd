import io
import itertools
import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.cli.conftest import command, in_empty_folder
from wlgol import LimitError, Pattern, RuleError, census, dumps, load, search
from wlgol.analysis import batches, executors
from wlgol.analysis.batches import Task, map_batches
from wlgol.analysis.census import general_census
from wlgol.analysis.executors import dask_executor, local_executor
from wlgol.analysis.search import extend, new_search
from wlgol.analysis.search_file import SearchFile, json_of
from wlgol.analysis.trajectory import Advancer
from wlgol.formats.symmetries import SYMMETRIES
from wlgol.watch import Cancelled, checkpoint, watching

__all__ = ["command", "in_empty_folder"]

SOUPS = 2000
SEARCH = ("search", "--seed", "k_test", "--workers", "1")
PATTERNS = [load(f"random:8x8:0.5:{number}").translate(number, -9) for number in range(40)]


def fresh():
    return new_search("Life", "C1", "k_test")


@pytest.fixture(scope="module")
def expected():
    *_, found = extend(fresh(), SOUPS, None)
    return found


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as started:
        yield started


def test_the_published_frequencies():
    found = search(100_000, seed="k_wlgol")
    in_class = dict.fromkeys(("xs", "xp", "xq"), 0)
    for code, count in found.counts.items():
        in_class[code[:2]] = in_class.get(code[:2], 0) + count
    # One in so many of the still lifes, oscillators or ships, from Catagolue by way of LifeWiki.
    published = {
        "xs4_33": 2.0141,
        "xs6_696": 3.8007,
        "xs7_2596": 12.883,
        "xs5_253": 13.963,
        "xs6_356": 20.223,
        "xs4_252": 63.991,
        "xs8_6996": 65.793,
        "xs7_25ac": 198.66,
        "xs12_g8o653z11": 391.58,
        "xs6_25a4": 945.81,
        "xs14_g88m952z121": 1156.2,
        "xp2_7": 1.0103,
        "xp2_7e": 132.41,
        "xp2_318c": 423.43,
        "xq4_153": 1.0019,
    }
    for code, rarity in published.items():
        mean = in_class[code[:2]] / rarity
        assert abs(found.counts[code] - mean) < 4 * mean**0.5, code
    assert found.counts.total() / found.soups == pytest.approx(21.84, abs=0.25)


def test_the_workers_make_no_difference(expected):
    with local_executor(3) as processes:
        assert search(SOUPS, seed="k_test", executor=processes) == expected
    with ThreadPoolExecutor(2) as threads:
        assert search(SOUPS, seed="k_test", executor=threads) == expected


def test_a_local_worker_that_is_killed_is_replaced(expected):
    others = set(multiprocessing.active_children())
    with local_executor(2) as processes:
        steps = extend(fresh(), SOUPS, processes)
        assert next(steps).soups < SOUPS
        (set(multiprocessing.active_children()) - others).pop().kill()
        assert list(steps)[-1] == expected


def test_work_that_always_kills_its_worker_is_given_up():
    with local_executor(2) as processes, pytest.raises(LimitError, match="keep dying"):
        next(map_batches(lambda _: Task(1, partial(os._exit, 1)), processes))


def work_without_end():
    while True:
        checkpoint()
        time.sleep(0.001)


def test_work_under_way_is_cancelled_when_the_pool_is_left():
    with local_executor(2) as processes:
        future = processes.submit(work_without_end)
        while not future.running():
            time.sleep(0.001)
    assert isinstance(future.exception(), Cancelled)


@pytest.mark.parametrize("lost", [{0}, {3, 9}, set(range(8))])
def test_a_stalled_worker_does_not_stop_the_rest(lost, expected, monkeypatch):
    class Stalling(ThreadPoolExecutor):
        submitted = -1

        def submit(self, *arguments):
            self.submitted += 1
            return Future() if self.submitted in lost else super().submit(*arguments)

    monkeypatch.setattr(batches, "_PATIENCE_BATCHES", 3)
    with Stalling(2) as threads:
        assert search(SOUPS, seed="k_test", executor=threads) == expected


def test_workers_beyond_the_first_few_are_used():
    busy, many_are_busy = set(), threading.Event()

    def work():
        busy.add(threading.get_ident())
        if len(busy) >= 40:
            many_are_busy.set()
        time.sleep(0.02)
        busy.remove(threading.get_ident())

    with ThreadPoolExecutor(50) as threads:
        results = map_batches(lambda _: Task(1, work), threads)
        assert any(many_are_busy.is_set() for _ in zip(range(3000), results, strict=False))
        results.close()


def test_a_search_inside_a_worker_of_a_pool(expected):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(search, (SOUPS,), {"seed": "k_test"}) == expected


def test_a_dask_cluster_that_loses_a_worker_and_then_its_scheduler(expected, cluster, command):
    address = cluster.scheduler_address
    done = command(*SEARCH[:3], "--soups", str(SOUPS), "--scheduler", address, "--json")
    assert done.out == json_of(expected) + "\n"
    Path("many.rle").write_text("".join(map(dumps, PATTERNS)))
    of_input = "search", "--input", "many.rle", "--json"
    assert command(*of_input, "--scheduler", address).out == command(*of_input).out
    with dask_executor(address) as (executor, _):
        assert executor.submit(search, SOUPS, seed="k_test").result() == expected

    with dask_executor(address) as (executor, _):
        steps = extend(fresh(), SOUPS, executor)
        assert next(steps).soups < SOUPS
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert list(steps)[-1] == expected

    def search_without_end():
        with dask_executor(address) as (executor, _):
            for _ in extend(fresh(), 10**9, executor):
                cluster.close()

    with pytest.raises(executors.WlgolError, match="lost the Dask scheduler"):
        search_without_end()


def test_an_unreachable_scheduler_gives_one_line(command, monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:  # bound, so that the port is ours, but not listening
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, out, err = command("search", "--scheduler", address, "-o", "out.json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert f"no Dask scheduler answers at {address}" in err
    assert not Path("out.json").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_search_that_is_stopped_resumes_to_the_same_result(stop, command):
    arguments = [*SEARCH[:3], "--workers", "2", "--soups", "1e9", "-o", "out.json", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "wlgol", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        for line in process.stderr:
            assert line.startswith("wlgol: found ")
            if stop == signal.SIGINT or json.loads(Path("out.json").read_text())["soups"]:
                break
        process.send_signal(stop)
        out, _ = process.communicate()  # which also waits for the workers to exit
    saved = Path("out.json").read_text()
    assert (process.returncode, out) == ((130, saved) if stop == signal.SIGINT else (-stop, ""))

    done = json.loads(saved)["soups"]
    assert done > 0
    soups = ("--soups", str(done + 100), "--json")
    resumed = command("search", "-o", "out.json", *soups)
    assert "100 soups in" in resumed.err
    assert resumed.out == Path("out.json").read_text() == command(*SEARCH, *soups).out


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        (("--rule", "HighLife"), "its rule is B3/S23, not B36/S23"),
        (("--seed", "k_other"), "its seed is k_test, not k_other"),
        (("--symmetry", "d8_1"), "its symmetry is C1, not D8_1"),
    ],
)
def test_the_file_of_another_search_is_refused(option, complaint, command):
    command(*SEARCH, "--soups", "5", "-o", "out.json")
    before = Path("out.json").read_bytes()
    status, out, err = command(*SEARCH, "--soups", "9", "-o", "out.json", *option)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert complaint in err
    assert Path("out.json").read_bytes() == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "x = 1, y = 1\no!",
        lambda text: "[]",
        lambda text: text[:-20],
        lambda text: text.replace('"soups": 5', '"soups": -5'),
        lambda text: text.replace('"count": ', '"count": 0.'),
        lambda text: text.replace("xp2_7", "xs4_33"),
        lambda text: text.replace("B3/S23", "B9"),
        lambda text: text.replace('"version": 2', '"version": 3'),
        lambda text: text.replace('"settles_at": ', '"settles_at": -'),
    ],
)
def test_a_file_that_is_no_search_is_left_alone(spoil, command):
    text = spoil(command(*SEARCH, "--soups", "5", "--json").out)
    Path("out.json").write_text(text)
    status, _, err = command(*SEARCH, "-o", "out.json")
    assert (status, err.count("\n"), Path("out.json").read_text()) == (1, 1, text)
    assert "out.json: not a search" in err


def test_a_second_search_on_one_file_is_refused(command):
    Path("link.json").symlink_to("out.json")
    with closing(SearchFile("out.json")) as file:
        for _ in range(3):  # before the first save, and after each has replaced the file
            before = Path("out.json").read_bytes()
            for name in "out.json", "link.json":
                status, out, err = command(*SEARCH, "--soups", "5", "-o", name)
                assert (status, out, "another search is using it" in err) == (1, "", True)
            assert Path("out.json").read_bytes() == before
            file.save(fresh())
    assert command(*SEARCH, "--soups", "5", "-o", "out.json").status == 0
    assert sorted(os.listdir()) == ["link.json", "out.json"]


@pytest.mark.parametrize(
    "rule", ["Life", "B2/S34H", "B2/S013V", "R1,C0,S2-3,B3,NL", "R1,C0,S2-3,B3,NW111101010"]
)
def test_a_symmetry_is_refused_unless_the_rule_keeps_it(rule):
    for symmetry, (group, shift_x, shift_y) in SYMMETRIES.items():
        soups = [load(f"soup:k_{n}:{symmetry}", rule).advance(1) for n in range(3)]
        if all(is_symmetric(set(soup.cells()), group, shift_x, shift_y) for soup in soups):
            assert search(0, rule=rule, symmetry=symmetry).symmetry == symmetry
        else:
            with pytest.raises(RuleError, match=r"does not keep .*choose from C1"):
                search(0, rule=rule, symmetry=symmetry)


def is_symmetric(cells, group, shift_x, shift_y):
    a, b = shift_x - 1, shift_y - 1
    maps = {
        "flip x": lambda x, y: (a - x, y),
        "flip y": lambda x, y: (x, b - y),
        "half": lambda x, y: (a - x, b - y),
        "quarter": lambda x, y: (a - y, x),
        "transpose": lambda x, y: (y, x),
    }
    names = {
        "C1": [],
        "C2": ["half"],
        "C4": ["quarter"],
        "D2_+": ["flip y"],
        "D2_x": ["transpose"],
        "D4_+": ["flip x", "flip y"],
        "D4_x": ["half", "transpose"],
        "D8": ["quarter", "transpose"],
    }
    return all({maps[name](*cell) for cell in cells} == cells for name in names[group])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_resumes(encoding, command):
    fields = json.loads(command(*SEARCH, "--soups", "5", "--json").out)
    Path("out.json").write_text(json.dumps(fields, indent=2), encoding, newline="\r\n")
    soups = ("--soups", "9", "--json")
    assert command(*SEARCH, "-o", "out.json", *soups).out == command(*SEARCH, *soups).out


def test_samples_are_the_first_soups_that_have_the_object():
    found = search(12, rule="HighLife", symmetry="D2_+1", seed="a:b")
    names = [f"soup:a:b{number}:D2_+1" for number in range(12)]
    counts = {name: census(load(name, "HighLife")).counts for name in names}
    assert found.samples == {
        code: [name for name in names if code in counts[name]][:5] for code in found.counts
    }


def test_a_seed_is_made_up_and_reported(command):
    first, second = (json.loads(command("search", "--soups", "3", "--json").out) for _ in "12")
    assert first["seed"] != second["seed"]
    assert list(first) == [
        "rule",
        "symmetry",
        "seed",
        "soups",
        "objects",
        "longest_lived",
        "version",
    ]
    again = command("search", "--soups", "3", "--json", "--seed", first["seed"])
    assert json.loads(again.out) == first


def test_an_explosive_rule_is_reported(command):
    status, out, err = command(*SEARCH, "--rule", "Seeds", "--soups", "2")
    assert status == 0
    assert out.splitlines()[1].split() == ["2", "zz_EXPLOSIVE", "soup:k_test0"]
    assert "2 of 2 soups exploded" in err


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--rule WireWorld", 1),
        ("--rule Life:T64", 1),
        ("--rule LifeHistory", 1),
        ("--scheduler foo://127.0.0.1:1", 1),
        ("--scheduler tls://127.0.0.1:1", 1),
        ("-o no/folder.json", 1),
        ("--symmetry C3", 2),
        ("--soups -1", 2),
        ("--workers 2 --scheduler x", 2),
        ("-o -", 2),
        ("--output=", 2),  # as from a shell variable that is not set
        ("--rule=", 1),
        ("--input no-such.rle", 1),
        ("--input - --seed k_", 2),
    ],
)
def test_bad_arguments_give_one_line(arguments, status, command):
    result = command("search", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)


def test_bad_arguments_in_python():
    with pytest.raises(RuleError, match="two states"):
        search(1, rule="WireWorld")
    with pytest.raises(ValueError, match="negative"):
        search(-1)
    with pytest.raises(TypeError, match="seed"):
        search(1, seed=7)
    assert search(0).counts == {}


def test_a_search_can_be_cancelled_and_leaves_no_worker():
    def watcher(share):
        if share:
            raise Cancelled

    others = multiprocessing.active_children()
    with watching(watcher), pytest.raises(Cancelled):
        search(10**9)
    assert multiprocessing.active_children() == others


def test_a_search_is_not_resumed_after_its_table_was_edited(command, private_home):
    table = "@RULE Fade\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n"
    arguments = (*SEARCH, "--rule", "Fade", "-o", "out.json", "--soups")
    file = private_home / "data/wlgol/rules/Fade.rule"
    file.parent.mkdir(parents=True)
    file.write_text(f"{table}100000\n")
    assert [command(*arguments, soups).status for soups in "23"] == [0, 0]
    file.write_text(f"{table}110000\n")
    status, _, err = command(*arguments, "4")
    assert (status, "has changed" in err) == (1, True)


def test_a_search_stored_in_version_1_resumes_and_says_which_soups_were_timed(command):
    shutil.copy(Path(__file__).parents[1] / "data" / "search-1.json", "out.json")
    for soups in "55", "60":
        resumed = command("search", "-o", "out.json", "--soups", soups, "--json")
        assert "5 soups in" in resumed.err
    longest = longest_lived(
        {name: load(name) for name in (f"soup:k_test{n}" for n in range(50, 60))}
    )
    assert json.loads(resumed.out) == json.loads(
        command(*SEARCH, "--soups", "60", "--json").out
    ) | {
        "longest_lived": [{"soup": soup, "settles_at": time} for soup, time in longest],
        "timed_from": 50,
    }


def test_a_search_stored_in_version_2_resumes(command):
    shutil.copy(Path(__file__).parents[1] / "data" / "search-2.json", "out.json")
    soups = ("--soups", "60", "--json")
    resumed = command("search", "-o", "out.json", *soups)
    assert ("10 soups in" in resumed.err, resumed.out) == (True, command(*SEARCH, *soups).out)


def test_a_stored_search_on_hexagons_resumes_with_one_code_for_each_object(command):
    stored = Path(__file__).parents[1] / "data" / "search-1-hexagons.json"
    shutil.copy(stored, "out.json")
    soups = ("--rule", "B2/S34H", "--soups", "60", "--json")
    resumed = json.loads(command("search", "-o", "out.json", *soups).out)["objects"]
    assert resumed == json.loads(command(*SEARCH, *soups).out)["objects"]
    assert len(resumed) < len(json.loads(stored.read_text())["objects"])


def longest_lived(patterns):
    times = [
        (name, general_census(each, 10**5, Advancer()).settles_at)
        for name, each in patterns.items()
    ]
    return tuple(sorted(times, key=lambda pair: -pair[1])[:5])


@pytest.mark.parametrize("rule", ["Life", "23/3/3"])
def test_the_longest_lived_soups(rule):
    soups = {name: load(name, rule) for name in (f"soup:k_test{n}" for n in range(60))}
    assert search(60, rule=rule, seed="k_test").longest_lived == longest_lived(soups)


def test_a_search_of_patterns_is_the_sum_of_their_censuses():
    too_wide = load("block") | load("r-pentomino").translate(5000, 0)
    patterns = [
        *PATTERNS,
        Pattern(),
        too_wide,
        load("glider", "LifeHistory"),
        load("acorn").advance(7),
    ]
    found = search(patterns=iter(patterns))
    assert (found.soups, found.seed, found.skipped) == (len(patterns), None, 0)
    assert found.counts == sum((census(each).counts for each in patterns), Counter())
    times = [time for _, time in longest_lived(dict(enumerate(patterns)))]
    assert [each.settles_at for each in found.longest_lived] == times
    assert all(census(load(names[0])).counts[code] for code, names in found.samples.items())
    with ThreadPoolExecutor(3) as threads:
        assert search(patterns=patterns, executor=threads) == found
    assert found._repr_html_().count("<img") == len(found.counts)


def test_patterns_are_taken_only_as_they_are_needed():
    found = search(7, patterns=itertools.repeat(load("blinker")), rule="HighLife")
    assert (found.counts, str(found.rule)) == ({"xp2_7": 7}, "B36/S23")
    assert search(patterns=[]).soups == 0
    with pytest.raises(TypeError, match="must hold Patterns"):
        search(patterns=["glider"])


def test_a_pattern_of_another_rule_gives_a_warning_and_the_rest_go_on():
    patterns = [load("block", "HighLife"), load("block"), load("boat", "HighLife")]
    with pytest.warns(UserWarning, match="pattern 2: its rule is B3/S23") as warned:
        found = search(patterns=patterns)
    assert (found.soups, found.skipped, warned[0].filename) == (2, 1, __file__)


@pytest.mark.parametrize("source", ["many.rle", "-"])
def test_a_bad_pattern_in_a_stream_gets_its_line(source, command, monkeypatch):
    text = "x = 2, y = 2\n2o$2o!\nx = 3, y = 1, rule = B9\n3o!\nx = 3, y = 3\nb2o$2o$bo!\n"
    Path("many.rle").write_text(text)
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode())))
    )
    status, out, err = command("search", "--input", source, "--json", "--workers", "2")
    found = json.loads(out)
    assert (status, found["soups"], found["skipped"], ":3: " in err) == (1, 2, 1, True)
    assert found["longest_lived"][0]["settles_at"] == 1103
    assert census(load(found["longest_lived"][0]["soup"])).settles_at == 1103


def test_a_search_warns_of_what_it_left_out_of_an_input(command):
    Path("many.rle").write_text("o!\n#C [[ PASTET 5 PASTE 3o! ]]\nx = 2, y = 2\n2o$2o!\n")
    status, out, err = command("search", "--input", "many.rle", "--workers", "2")
    assert (status, out.partition(";")[0]) == (0, "1 object in 2 patterns")
    assert err.count("wlgol: warning: many.rle: its LifeViewer script pastes cells at later") == 1


def test_a_search_of_a_file_resumes_only_with_that_file(command):
    Path("many.rle").write_text("".join(map(dumps, PATTERNS)))
    of_input = "search", "--input", "many.rle", "--json", "--workers", "1"
    command(*of_input, "-o", "out.json", "--soups", "15")
    resumed = command(*of_input, "-o", "out.json")
    assert ("25 patterns in" in resumed.err, resumed.out) == (True, command(*of_input).out)
    Path("many.rle").write_text("".join(map(dumps, PATTERNS[::-1])))
    assert "a search of other patterns" in command(*of_input, "-o", "out.json").err
    assert "a search of an --input" in command(*SEARCH, "-o", "out.json").err
    assert Path("out.json").read_text() == resumed.out
