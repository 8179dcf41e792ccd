"""`collisions` against a loop that follows its description to the letter."""

import pickle
import random

import pytest

from wlgol import Pattern, RuleError, collisions, load
from wlgol.analysis import collisions as module
from wlgol.errors import OffGridError
from wlgol.life.rule import dynamics_of
from wlgol.watch import Cancelled, watching

GLIDER, BLOCK, EATER = load("glider"), load("block"), load("xs7_178c")


def naive(pattern, part, box, generations):
    left, top, width, height = box
    corner_x, corner_y, _, _ = part.bbox
    for y in range(top, top + height):
        for x in range(left, left + width):
            try:
                placed = alone = part.translate(x - corner_x, y - corner_y)
            except OffGridError:
                continue
            if pattern & placed:
                continue
            whole, other, meets_at = pattern | placed, pattern, None
            for _ in range(generations):
                whole, other, alone = whole.advance(), other.advance(), alone.advance()
                if meets_at is None and whole != other | alone:
                    meets_at = whole.generation
            if meets_at not in (None, pattern.generation + 1):
                yield placed, meets_at, stands(alone, whole), whole


def stands(part, whole):
    steps = (0, 0), *dynamics_of(part.rule).lattice.adjacent
    cells = ((x + dx, y + dy) for x, y in part.cells() for dx, dy in steps)
    return bool(part) and all(whole[cell] == part[cell] for cell in cells)


def found(*arguments):
    return [(hit.part, hit.meets_at, hit.survives, hit.result) for hit in collisions(*arguments)]


@pytest.mark.parametrize(
    "rule",
    [
        *["Life", "B36/S23", "B3/S2-i34q", "B2/S34H", "B017/S1", "B0123478/S1234678"],
        *["23/3/3", "345/2/4", "R2,C0,M0,S5..9,B6..8,NM", "R1,C0,S2-3,B3,NL", "Life:P14,12"],
    ],
)
def test_it_agrees_with_a_naive_loop(rule):
    choose, hits = random.Random(rule), 0
    for trial in range(3):
        pattern, part = (
            load(f"random:{side}x{side}:0.6:{choose.randrange(999)}", rule).advance(trial)
            for side in (5, 3)
        )
        if not (pattern and part):
            continue
        if trial == 0:
            part = BLOCK.with_rule(rule)
        left, top, _, _ = pattern.bbox
        arguments = pattern, part, (left - 7, top - 6, choose.randint(8, 15), 7), 14 + trial
        expected = list(naive(*arguments))
        assert found(*arguments) == expected
        hits += len(expected)
    assert hits


@pytest.mark.parametrize("on_board", [True, False])
def test_an_eater_is_found_in_the_path_of_a_glider(on_board, monkeypatch):
    if not on_board:
        monkeypatch.setattr(module, "board_tables", lambda *_: None)
    eaten = []
    for eater in EATER.orientations():
        hits = collisions(GLIDER, eater, (10, 4, 1, 14), 64)
        eaten += [hit for hit in hits if hit.survives]
    assert all(hit.part <= hit.result for hit in eaten)
    assert sum(hit.result == hit.part for hit in eaten) >= 2


def test_a_long_box_is_in_reading_order_far_from_the_origin():
    far, pattern = 3**90, GLIDER | GLIDER.translate(250, 0)
    expected = list(naive(pattern, BLOCK, (-2, 5, 270, 2), 20))
    hits = collisions(pattern.translate(far, 0), BLOCK, (far - 2, 5, 270, 2), 20)
    assert [(hit.part.translate(-far, 0), hit.meets_at, hit.survives) for hit in hits] == [
        each[:3] for each in expected
    ]
    assert len(expected) > 20


def test_only_what_is_near_matters_in_a_vast_pattern_or_box():
    stream = load("gosper-gun").advance(2**20)
    x, y = next(stream.crop(100_000, 90_000, 99, 20_000).cells())
    hits = list(collisions(stream, BLOCK, (x, y + 4, 12, 1), 40))
    near = stream.crop(x - 99, y - 99, 200, 200)
    expected = list(naive(near, BLOCK, (x, y + 4, 12, 1), 40))
    assert [(hit.part, hit.meets_at, hit.survives) for hit in hits] == [
        each[:3] for each in expected
    ]
    assert hits
    everywhere = -(10**30), -(10**30), 2 * 10**30, 2 * 10**30
    assert found(GLIDER, BLOCK, everywhere, 20) == found(GLIDER, BLOCK, (-9, -9, 30, 30), 20)


@pytest.mark.parametrize("pattern", [GLIDER, load("pi-heptomino")], ids=["alone", "together"])
def test_cells_may_leave_the_board(pattern):
    box = 5, 2, 2, 3
    hits = list(collisions(pattern, BLOCK, box, 5000))
    assert [hit.meets_at for hit in hits] == [each[1] for each in naive(pattern, BLOCK, box, 200)]
    assert [hit.survives for hit in hits] == [(0, 0) in hit.result.find(hit.part) for hit in hits]


def test_marks_play_no_part():
    box = 4, 4, 8, 3
    marked = list(collisions(GLIDER.with_rule("LifeHistory"), BLOCK, box, 40))
    assert [(hit.meets_at, hit.survives) for hit in marked] == [
        each[1:3] for each in naive(GLIDER, BLOCK, box, 40)
    ]
    assert marked[0].result.rule.has_marks


def test_a_torus_wraps():
    glider, block = (each.with_rule("Life:T12") for each in (GLIDER, BLOCK))
    arguments = glider, block, (-5, -5, 5, 3), 48
    assert [each[:2] for each in found(*arguments)] == [each[:2] for each in naive(*arguments)]
    assert found(*arguments)


def test_nothing_meets_nothing():
    box = -9, -9, 20, 20
    assert found(Pattern(), BLOCK, box) == found(GLIDER, Pattern(), box) == []
    assert found(GLIDER, BLOCK, box, 0) == found(GLIDER, BLOCK, (5, 5, 0, 9)) == []


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(TypeError, match="two Patterns"):
        collisions(GLIDER, "block", (0, 0, 1, 1))
    with pytest.raises(ValueError, match="negative"):
        collisions(GLIDER, BLOCK, (0, 0, 1, 1), -1)
    with pytest.raises(RuleError, match="combine"):
        collisions(GLIDER, BLOCK.with_rule("HighLife"), (0, 0, 1, 1))


def test_a_hit_can_be_pickled_and_shown():
    hit = next(collisions(GLIDER, BLOCK, (6, 6, 3, 3)))
    assert pickle.loads(pickle.dumps(hit)).result == hit.result
    assert "meets_at" in repr(hit)
    assert hit._repr_html_().count("<img") == 2


def test_it_can_be_cancelled():
    def watcher(_):
        raise Cancelled

    with watching(watcher), pytest.raises(Cancelled):
        found(GLIDER, BLOCK, (0, 0, 50, 50))


@pytest.mark.parametrize("rule", ["Life", "B34/S34", "B2/S", "345/2/4"])
def test_survival_is_exact_in_a_wide_busy_pattern(rule):
    """Seeds spreads at the speed of light, so what is far away reaches the part just in time."""
    pattern = load("random:150x20:0.3:1", rule)
    left, top, _, _ = pattern.bbox
    part = load("xs4_33" if rule != "B2/S" else "xp2_12", rule)
    hits = list(collisions(pattern, part, (left + 60, top - 55, 1, 52), 51))
    assert hits
    assert [hit.survives for hit in hits] == [
        stands(hit.part.advance(51), hit.result) for hit in hits
    ]
