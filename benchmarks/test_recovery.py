"""What recovery costs on ten million cells, and after a year of use."""

import os
import shutil
import time
from itertools import count

import pytest

import wlgol
from tests.conftest import private_home  # noqa: F401
from tests.recovery.windows import Window, folder_size, recovery_files
from wlgol.desktop.disk import Disk
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery.autosave import Recovery
from wlgol.desktop.recovery.reopening import Reopening

FRAME_SECONDS = 1 / 60


def soup():
    return wlgol.load("random:4600x4600:0.5:1")


def seconds_to_reopen():
    began = time.perf_counter()
    reopening = Reopening()
    assert (len(reopening.tabs), reopening.messages) == (1, [])
    return time.perf_counter() - began


def test_a_stroke_while_the_journal_is_written(benchmark, report_ratio):
    user, rows = Window(soup(), recovery=Recovery, size=(1920, 1080), cell_size=8), count(-50)
    user.frame()

    def stroke():
        user.now += 1  # so that each stroke starts a write, unless the last is still under way
        y = next(rows)
        user.drag((-100, y), (-30, y + 5), (40, y - 5), (100, y))
        assert user.frame()

    benchmark.pedantic(stroke, rounds=80)
    user.quit()
    stats = benchmark.stats.stats
    report_ratio(
        "10M cells, recovery on: a stroke / one frame", stats.median / FRAME_SECONDS, at_most=1
    )
    report_ratio("10M cells, recovery on: the slowest / one frame", stats.max / FRAME_SECONDS)


@pytest.mark.parametrize(("edits", "chords"), [(1000, ()), (12, ("space",))])
def test_many_edits(benchmark, report_ratio, edits, chords):
    Window(soup()).quit()
    size, seconds = folder_size(), seconds_to_reopen()
    user = Window.reopening()
    for x in range(edits):
        user.app.context.gesture = object()
        cell = wlgol.Pattern.from_cells([(3000 + x, 0)])
        user.tab.edit(lambda pattern, cell=cell: pattern | cell)
        user.turn()
        user.press(*chords)
    user.quit()
    del user
    label = f"10M cells, {edits} edits{' a generation apart' * bool(chords)}"
    report_ratio(f"{label}: folder / one copy", folder_size() / size)
    later = benchmark.pedantic(seconds_to_reopen, rounds=3)
    report_ratio(f"{label}: reopening / with no edits", later / seconds)


def fill_recent(entries):
    """Empty the folder, and put so many edited entries of yesterday in it."""
    shutil.rmtree(recovery_folder(), ignore_errors=True)
    user = Window("glider")
    user.drag((9, 9))
    user.quit()
    (journal,), yesterday = recovery_files(), time.time() - 86_400
    for number in range(entries):
        os.utime(shutil.copy(journal, journal.with_stem(f"{number:016x}")), (yesterday, yesterday))
    journal.unlink()


def small_soups(tabs):
    return [f"random:16x16:0.5:{seed}" for seed in range(tabs)]


def cpu_seconds(action):
    began = time.process_time()
    action()
    return time.process_time() - began


def costs_with(entries):
    """Of a new tab, and of the library with its listing and its first pictures."""
    fill_recent(entries)
    user, soups = Window("block", recent=Disk().list_recent), iter(small_soups(7))

    def new_tab():
        user.app.tabs.add(user.disk.open(next(soups)))
        user.wait(1)
        user.move((300, 300))

    def library():
        user.press("/")
        user.frame()
        user.press("escape")

    costs = [min(cpu_seconds(action) for _ in range(7)) for action in (new_tab, library)]
    user.quit()
    assert len(recovery_files()) == entries + 8
    return costs


def test_3000_entries(benchmark, report_ratio):
    """The library is timed without the folders of patterns, whose listing would hide the cost."""
    few, many = costs_with(30), benchmark.pedantic(costs_with, (3000,))
    report_ratio("Recent of 3,000 / of 30: a new tab", many[0] / few[0], at_most=1.5)
    report_ratio("Recent of 3,000 / of 30: the library", many[1] / few[1], at_most=1.5)


def test_an_edit_among_400_new_tabs_and_3000_entries(benchmark, report_ratio):
    """The window has just started, with no index, and each stroke comes in the midst of a write."""
    fill_recent(3000)
    user, columns = Window(*small_soups(400), recovery=Recovery, cell_size=8), count()

    def edit_and_wait():
        began, now = time.perf_counter(), user.now
        user.drag((next(columns), 12))
        while user.tab.history.current.stored is None:
            time.sleep(0.005)
            user.wait(now + time.perf_counter() - began - user.now)

    benchmark.pedantic(edit_and_wait, rounds=5)
    user.quit()
    longest = benchmark.stats.stats.max
    report_ratio("400 tabs, 3,000 entries: an edit's wait / one second", longest, at_most=1)


def test_quitting(benchmark, report_ratio):
    def seconds_to_quit(tabs):
        fill_recent(3000)
        user = Window(*small_soups(tabs))
        for _ in range(tabs):
            user.press("]", "ctrl+tab")  # so that every journal has to be written again
        return cpu_seconds(user.quit)

    ratio = benchmark.pedantic(seconds_to_quit, (400,)) / seconds_to_quit(40)
    report_ratio("Quitting with 400 tabs / ten times 40", ratio / 10, at_most=1.5)
