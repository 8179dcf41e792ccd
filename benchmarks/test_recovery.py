"""The journal on ten million cells: what it costs the loop, the disk and the next start."""

import time
from itertools import count

import pytest

import wlgol
from tests.conftest import private_home  # noqa: F401
from tests.recovery.windows import Window, folder_size
from wlgol.desktop.recovery.autosave import Recovery
from wlgol.desktop.recovery.reopening import reopen_tabs

FRAME_SECONDS = 1 / 60


def soup():
    return wlgol.load("random:4600x4600:0.5:1")


def seconds_to_reopen():
    began = time.perf_counter()
    tabs, _, messages = reopen_tabs()
    assert (len(tabs), messages) == (1, ())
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
