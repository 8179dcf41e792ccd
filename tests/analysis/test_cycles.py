import pytest

from wlgol import Pattern, load
from wlgol.analysis.cycles import run_until_repeat


def summary(*arguments, **options):
    patterns, displacement = run_until_repeat(*arguments, **options)
    return len(patterns), displacement


def test_the_phases_stop_short_of_the_repeat():
    glider = load("glider")
    assert run_until_repeat(glider, 4) == ([glider.advance(n) for n in range(4)], (1, 1))
    assert summary(glider, 3) == (3, None)
    assert summary(glider, 9, step=6) == (2, (3, 3))
    assert summary(Pattern(), 9) == (1, (0, 0))
    assert summary(Pattern.from_cells([(0, 0)]), 9) == (9, None)


def test_a_move_counts_only_if_it_is_allowed_and_changes_nothing():
    assert summary(load("glider"), 9, may_move=False) == (9, None)
    assert summary(load("glider", "Life:T8,8"), 99) == (32, (0, 0))


@pytest.mark.parametrize(
    ("box", "expected"), [((0, 0, 36, 5), (30, (0, 0))), ((99, 99, 5, 5), (40, None))]
)
def test_only_the_cells_in_a_box_need_come_back(box, expected):
    assert summary(load("gosper-gun"), 40, box=box) == expected


def test_a_large_phase_ends_the_run():
    patterns, displacement = run_until_repeat(load("r-pentomino"), 99, max_population=8)
    assert ([each.population for each in patterns], displacement) == ([5, 6, 7, 9], None)
