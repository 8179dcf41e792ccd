"""Turning and moving, on every lattice and across every kind of edge."""

import random

import pytest

import wlgol
from tests import naive_life
from wlgol import Pattern, PatternError, Rule
from wlgol.life.editing import laid_on, moved_onto, on_plane

TRIANGLES = "R1,C0,S2-3,B3,NL"
JOINED = "T12,9 T12+5,9 T12,9-2 T12,0 K12*,9 K12*+1,9 K9,12* K9,12*+1 C12,9 S11"


def scattered(rule, seed, side=6):
    chance, states = random.Random(seed), Rule(rule).states
    rows = [[chance.randrange(states) * (chance.random() < 0.7) for _ in range(side)]]
    rows += [[chance.randrange(min(states, 6)) for _ in range(side)] for _ in range(side - 1)]
    return Pattern.from_numpy(rows, rule, origin=(-side // 2, -side // 2))


@pytest.mark.parametrize(
    ("rule", "turns"),
    [
        ("Life", 4),
        ("B2o/S2m34H", 6),
        ("B2/S34HHistory", 6),
        ("345/2/4", 4),
        ("WireWorld", 4),
        ("R2,C0,S4-7,B4-5,NH", 6),
        (TRIANGLES, 2),
        ("B03/S23", 4),
        ("Life:T16,16", 4),
    ],
)
def test_turns_and_flips_commute_with_advancing(rule, turns):
    middle = (0, 0.5) if rule == TRIANGLES else (2, 2)
    changes = [lambda p, n=n: p.rotate(n, about=middle) for n in range(-1, turns)]
    changes += [lambda p: p.flip_x(about=middle), lambda p: p.flip_y(about=middle)]
    for seed in range(4):
        pattern = scattered(rule, seed)
        for change in changes:
            assert change(pattern).advance(6) == change(pattern.advance(6))
        assert pattern.rotate(turns) == pattern
        assert len({pattern.rotate(n) for n in range(turns)}) == turns
        series = pattern.populations(6)
        for image in pattern.rotate(), pattern.flip_x(), pattern.flip_y():
            assert image.populations(6) == series


def test_a_turned_hexagonal_oscillator_keeps_its_period():
    assert wlgol.identify(wlgol.load("hex-spinner").rotate()).period == 12


def test_triangles_are_not_turned_over_by_a_flip():
    with pytest.raises(ValueError, match="would not land"):
        Pattern.from_cells([(0, 0)], TRIANGLES).flip_y(about=0)


def test_arrows_turn_with_their_cells():
    east, north, west, south = 9, 10, 11, 12
    wire = Pattern.from_numpy([[east, north]], "JvN29")
    assert wire.rotate().to_numpy().tolist() == [[south], [east]]
    assert wire.flip_x().to_numpy().tolist() == [[north, west]]


@pytest.mark.parametrize("grid", JOINED.split())
def test_a_cell_that_is_moved_over_an_edge_is_where_the_engines_see_it(grid):
    rule = Rule(f"Life:{grid}")
    grid = rule.grid
    width, height = grid.width, grid.height or 5
    beyond = [(x, y) for x in range(width) for y in (-1, height)]
    beyond += [(x, y) for x in (-1, width) for y in range(height)]
    for x, y in beyond:
        moved = Pattern.from_cells([(0, 0)], rule).translate(x + grid.left, y + grid.top)
        seen_x, seen_y = naive_life.joined(grid, x, y)
        assert list(moved.cells()) == [(seen_x + grid.left, seen_y + grid.top)]


@pytest.mark.parametrize("grid", ["T32,20", "T32+5,20", "T32,20-3", "K32*,20", "K20,32*+1"])
@pytest.mark.parametrize("periods", [7, 50, 1000])
def test_moving_a_glider_is_the_same_as_letting_it_fly(grid, periods):
    glider = wlgol.loads("bo$2bo$3o!").with_rule(f"Life:{grid}")
    assert glider.translate(periods, periods) == glider.advance(4 * periods)


@pytest.mark.parametrize("grid", ["C40,30", "S40"])
def test_a_glider_crosses_twisted_and_turned_edges_as_if_it_flew(grid):
    glider = wlgol.loads("bo$2bo$3o!").translate(9, -3).with_rule(f"Life:{grid}")
    for periods in range(0, 400, 7):
        assert glider.translate(periods, periods) == glider.advance(4 * periods)


def test_a_full_torus_moves_any_distance_and_keeps_its_states():
    torus = scattered("345/2/4:T8,8", 1, side=8)
    assert torus.translate(3, -5).translate(-3 + 8 * 2**70, 5) == torus
    assert torus.translate(3, 0)[-4, 1] == torus[1, 1]


@pytest.mark.parametrize(
    ("grid", "change", "lost"),
    [
        ("P16,6", lambda p: p.translate(4, 0), 2),
        ("P16,6", Pattern.rotate, 9),
        ("T16,6", Pattern.rotate, 6),
        ("T16,6", lambda p: p.with_rule("Life:T5,6"), 7),
        ("T16,6", lambda p: p.with_rule("Life:P11,6"), 1),
    ],
)
def test_an_operation_that_would_lose_cells_counts_them(grid, change, lost):
    row = Pattern.from_cells([(x, 0) for x in range(-6, 6)], f"Life:{grid}")
    with pytest.raises(PatternError, match=f"^{lost} cells? would not fit on the grid"):
        change(row)


def test_a_vast_pattern_is_refused_by_a_small_torus_without_being_expanded():
    stream = wlgol.load("gosper-gun").advance(2**60)
    with pytest.raises(PatternError, match="would not fit"):
        stream.with_rule("Life:T64,64")


@pytest.mark.parametrize("grid", ["T8,8", "P3,3", "P0,4", "K9*,5"])
def test_a_pattern_that_is_off_a_new_grid_is_centred_on_it(grid):
    glider = wlgol.loads("bo$2bo$3o!").translate(1000, -77)
    centred = moved_onto(glider, Rule(f"Life:{grid}"))
    left = 1000 if grid == "P0,4" else -1
    assert on_plane(centred) == glider.translate(left - 1000, 77 - 1)


def test_a_pattern_that_is_on_a_new_grid_stays_where_it_is():
    glider = wlgol.loads("bo$2bo$3o!").translate(10, 5)
    assert moved_onto(glider, Rule("Life:T64,64")).bbox == glider.bbox


def test_centring_keeps_the_parity_of_triangles():
    still = Pattern.from_cells([(101, 0), (102, 0), (102, 1), (103, 1)], TRIANGLES)
    for x in range(2):
        centred = moved_onto(still.translate(x, x), Rule(f"{TRIANGLES}:T20,20"))
        assert centred.advance() == centred


def test_a_paste_wraps_and_so_does_the_box_that_it_replaces():
    full = Pattern.from_numpy([[1] * 6] * 6, "Life:T6,6", origin=(-3, -3))
    pasted = laid_on(Pattern.from_cells([(3, 0)]), full, "replace", (2, 0, 3, 1))
    assert list((full - pasted).cells()) == [(-2, 0), (2, 0)]
