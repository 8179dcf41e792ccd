"""Objects, rewinding, replacing, convolving and canonical forms, each against a naive loop."""

import pickle
import random
from collections import Counter
from functools import reduce
from operator import or_

import pytest

from wlgol import Pattern, PatternError, PatternObject, RuleError, identify, load, loads
from wlgol.analysis.objects import copies_of, object_at
from wlgol.life.editing import oriented
from wlgol.life.rule import dynamics_of

BLOCK, GLIDER, LWSS = load("block"), load("glider"), load("lwss")
TRIANGLES = loads("#CXRLE Pos=1,0\nx = 3, y = 2, rule = R1,C0,S2-3,B3,NL\n2o$b2o!")
FAMILIES = {
    "life": [BLOCK, GLIDER, LWSS, load("pulsar"), load("queen-bee-shuttle"), load("hwss")],
    "generations": [load("brain-ship")],
    "hexagons": [load("hex-spinner")],
    "hexagonal ships": [load("hex-ship")],
    "triangles": [TRIANGLES],
    "b0": [Pattern.from_cells([(0, 0)], "B0/S")],
}
RULES = ["Life", "/2/4", "B2/S34H", "R1,C0,S2-3,B3,NL", "B03/S23", "LifeHistory", "W30", "JvN29"]


def union(patterns):
    return reduce(or_, patterns)


def scattered(kinds, rng):
    """For each copy: which kind it is, and a function that advances, turns and moves it."""
    dynamics = dynamics_of(kinds[0].rule)

    def placing(slot):
        time, turn = rng.randrange(30) * dynamics.phase_count, rng.choice(dynamics.symmetries)
        x, y = 300 * (slot % 3) + 2 * rng.randrange(9), 300 * (slot // 3) + 2 * rng.randrange(9)
        return lambda pattern: oriented(pattern.advance(time), turn).translate(x, y)

    return [(rng.choice(kinds), placing(slot)) for slot in range(7)]


def soup(rule, rng, cells=12):
    states = range(1, min(Pattern(rule).rule.states, 12))
    dots = (
        Pattern.from_numpy([[rng.choice(states)]], rule, (rng.randint(-20, 9), rng.randint(-5, 5)))
        for _ in range(cells)
    )
    return union(dots)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(3))
def test_objects_are_what_was_put_there_and_rewind_one_by_one(family, seed):
    parts = [place(kind) for kind, place in scattered(FAMILIES[family], random.Random(seed))]
    pattern = union(parts)
    found = {each.pattern: each for each in pattern.objects()}
    assert list(found) == sorted(parts, key=lambda part: next(part.cells())[::-1])
    for part in parts:
        ours, alone = found[part], identify(part, 200)
        assert ours == PatternObject(
            part, alone.period, alone.displacement, alone.apgcode, alone.name
        )
    assert pattern.advance(41).rewind(41) == pattern
    assert pattern.rewind(61).advance(61) == pattern


@pytest.mark.parametrize("name", ["schick-engine", "pentadecathlon", "mwss", "weekender", "galaxy"])
def test_an_object_keeps_its_loose_sparks_in_every_phase(name):
    for phase in map(load(name).advance, range(15)):
        assert [each.pattern for each in phase.objects()] == [phase]
    assert loads("2o$o!").objects() == [PatternObject(loads("2o$o!"))]


def test_a_cordership_keeps_the_blocks_that_it_has_yet_to_clear():
    fleet = load("/usr/share/golly/Patterns/Life/Spaceships/corderships.rle").objects()
    sizes = [each.pattern.population for each in fleet if each.period == 96]
    assert sizes == [289, 240, 216, 262]


def test_what_does_not_repeat_is_the_last_object():
    chaos = load("r-pentomino").advance(10)
    *objects, rest = (chaos | LWSS.translate(-30, 0) | BLOCK.translate(14, 0)).objects()
    assert [each.apgcode for each in objects] == ["xq4_6frc", "xs4_33"]
    assert rest == PatternObject(chaos)
    assert pickle.loads(pickle.dumps(objects)) == objects
    assert "<img" in rest._repr_html_()
    assert "xs4_33" in objects[1]._repr_html_()
    assert Pattern().objects() == []
    for lone in Pattern.from_cells([(0, 0)]), load("random:9x9:0.5:1", "B2/S"):
        assert lone.objects()[-1].period is None


@pytest.mark.parametrize("ship", [GLIDER, LWSS, load("hwss")])
def test_ships_are_objects_until_they_meet(ship):
    dx, dy = identify(ship).displacement
    for lane in range(3):
        first, second = ship, ship.rotate(2).translate(11 * dx, 11 * dy + lane)
        while (first | second).advance() == first.advance() | second.advance():
            first, second = first.advance(), second.advance()
            if len((first | second).components()) == 2 * len(first.components()):
                assert {each.pattern for each in (first | second).objects()} == {first, second}
            assert first.generation < 99


def test_objects_that_lie_close_or_far_or_on_a_grid():
    assert [each.name for each in loads("2ob2o$2ob2o!").objects()] == ["block", "block"]
    assert [each.name for each in (GLIDER | BLOCK.translate(2**200, 9)).objects()] == [
        "glider",
        "block",
    ]
    (ship,) = load("glider", "Life:T20,20").objects()
    assert (ship.pattern.rule, ship.displacement) == ("B3/S23:T20,20", (1, 1))
    trailing = GLIDER.with_rule("LifeHistory").advance(40)
    assert [(each.name, each.pattern.population) for each in trailing.objects()] == [("glider", 5)]
    stream = Counter(each.name for each in load("gosper-gun").advance(3000).objects())
    assert stream["glider"] == 100


def test_picking_an_object_out_of_chaos():
    pattern = load("acorn").advance(300) | loads("2ob2o$2ob2o!").translate(90, 0)
    block = PatternObject(BLOCK.translate(93, 0), 1, (0, 0), "xs4_33", "block")
    assert object_at(pattern, 94, 1) == block
    assert object_at(pattern, 110, 0) is None
    assert object_at(load("r-pentomino"), 1, 1) == PatternObject(load("r-pentomino"))


@pytest.mark.parametrize("name", ["queen-bee-shuttle", "pulsar", "lwss", "brain-ship"])
def test_any_cell_picks_the_whole_object(name):
    pattern = load(name)
    for cell in list(pattern.cells())[::7]:
        picked = object_at(pattern, *cell)
        assert (picked.pattern, picked.period) == (pattern, identify(pattern).period)


def test_rewinding_keeps_the_count_the_comments_and_the_marks():
    assert [GLIDER.advance(9).rewind(n).generation for n in (0, 4, 99)] == [9, 5, 0]
    assert GLIDER.rewind(2**70) == GLIDER.translate(-(2**68), -(2**68))
    assert GLIDER.rewind().comments == GLIDER.comments
    assert Pattern().rewind(5) == Pattern()
    torus = load("glider", "Life:T20,20")
    assert torus.rewind(80) == torus
    marks = loads("x = 3, y = 2, rule = LifeHistory\n2CD$2C!", keep_marks=True).translate(0, 30)
    assert (marks | GLIDER).rewind(4) == marks | GLIDER.translate(-1, -1)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (load("r-pentomino"), r"cell at \(1, 0\) is not part"),
        (GLIDER | BLOCK.translate(-9, -9), "would have met"),
        (load("glider", "Life:P20,20"), "would not fit"),
    ],
)
def test_what_has_no_such_past_is_refused(pattern, message):
    with pytest.raises(PatternError, match=message):
        pattern.rewind(100)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (GLIDER, LWSS.translate(3, -2)),
        (load("r-pentomino"), load("acorn")),
        (load("hex-spinner"), load("hex-ship", load("hex-spinner").rule)),
        (load("brain-ship"), load("brain-ship").rotate().translate(5, 0)),
        (TRIANGLES, TRIANGLES.translate(7, 1)),
        (GLIDER, Pattern()),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_replacing_agrees_with_a_loop_over_every_variant(old, new, seed):
    pattern = union(place(old) for _, place in scattered([old], random.Random(seed)))
    pattern |= old.translate(-200, 0) | old.translate(-201, 100)
    found = identify(old, 200)
    kept, added, seen = pattern, Pattern(old.rule), set()
    for turn in dynamics_of(old.rule).symmetries:
        for time in range(found.period if found.settles_at == 0 else 1):
            before, after = (oriented(each.advance(time), turn) for each in (old, new))
            for move in pattern.find(before):
                if (copy := before.translate(*move)) not in seen:
                    seen.add(copy)
                    kept, added = kept - copy, added | after.translate(*move)
    assert seen
    assert pattern.replace(old, new) == kept | added
    assert pattern.replace(old, old) == pattern


def test_replacing_leaves_what_touches_and_looks_past_marks():
    touching = loads("2o$2o$2bo!")
    assert (touching | BLOCK.translate(9, 0)).replace(BLOCK, Pattern()) == touching
    trailing = GLIDER.with_rule("LifeHistory").advance(41)
    assert trailing.replace(GLIDER, Pattern()) == trailing - GLIDER.advance(41)
    marked = loads("x = 2, y = 2, rule = LifeHistory\n2C$2C!", keep_marks=True)
    assert BLOCK.translate(5, 5).replace(BLOCK, marked) == marked.translate(5, 5)
    (dot,) = FAMILIES["b0"]
    assert not dot.advance().replace(dot, Pattern(dot.rule))


def test_vast_arrays_stay_compressed():
    row = Pattern.from_cells([(0, 0)])
    for bit in range(300):
        row |= row.translate(8 << bit, 0)
    array = row.convolve(row.rotate())
    assert (array.population, array[8 * 3**99, 8 * 5**99]) == (4**300, 1)
    beehive = load("beehive")
    assert array.convolve(BLOCK).replace(BLOCK, beehive) == beehive.convolve(array)


@pytest.mark.parametrize("rule", [*RULES, "Life:T50,14", "Life:K50*,14"])
@pytest.mark.parametrize("seed", range(3))
def test_convolving_is_a_union_of_moved_copies(rule, seed):
    rng = random.Random(seed)
    pattern, other = soup(rule, rng, 9 + 20 * seed), soup(rule, rng, 20)
    states = sorted({other[cell] for cell in other.cells()})
    expected = union(
        Pattern.from_numpy([[state]], rule, cell).translate(*move)
        for state in states
        for cell in other.cells()
        if other[cell] == state
        for move in pattern.with_rule(pattern.rule.base).cells()
    )
    assert pattern.convolve(other) == expected
    assert not pattern.convolve(Pattern(rule))
    assert not Pattern(rule).convolve(other)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_canonical_is_one_orientation_whichever_is_given(rule, seed):
    pattern = soup(rule, random.Random(seed))
    images = pattern.orientations()
    (value,) = {
        each.translate(2**70 + n, n - 2 * seed).canonical() for n, each in enumerate(images)
    }
    assert value.bbox[:2] in ((0, 0), (1, 0))
    assert any(value.find(each) for each in images)
    assert Pattern(rule).canonical() == Pattern(rule)


def test_canonical_does_not_depend_on_the_process_or_the_grid():
    assert GLIDER.canonical() == load("glider", "Life:T9,9").canonical() == loads("3o$o$bo!")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: GLIDER.rewind(-1), ValueError),
        (lambda: GLIDER.rewind(1.5), TypeError),
        (lambda: GLIDER.replace(Pattern(), BLOCK), ValueError),
        (lambda: GLIDER.replace("block", BLOCK), TypeError),
        (lambda: GLIDER.replace(BLOCK, None), TypeError),
        (lambda: GLIDER.replace(BLOCK, BLOCK.with_rule("HighLife")), RuleError),
        (lambda: GLIDER.convolve([(0, 0)]), TypeError),
        (lambda: load("glider", "Life:P3,3").convolve(load("glider", "Life:P3,3")), PatternError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("grid", ["T40,36", "T41,0", "T40+3,36"])
@pytest.mark.parametrize("name", ["glider", "beacon", "pulsar", "lwss", "brain-ship", "hex-ship"])
def test_an_object_is_whole_across_the_edges_of_a_torus(name, grid):
    (alone,) = load(name).objects()
    middle = alone.pattern.with_rule(alone.pattern.rule.on_grid(grid))
    for move in (19, 0), (0, 16), (12, 14), (19, 17):
        pattern = middle.translate(*move)
        (found,) = pattern.objects()
        assert (found.pattern, found.apgcode) == (pattern, alone.apgcode)
        assert found.displacement == alone.displacement
        assert pattern.rewind(7).advance(7) == pattern


@pytest.mark.parametrize("grid", ["T20,16", "T21,0", "T20+3,16", "T20,16+5"])
@pytest.mark.parametrize("name", ["glider", "beacon", "brain-ship"])
def test_finding_and_replacing_look_across_the_edges_of_a_torus(name, grid):
    ship = load(name)
    ship = ship.with_rule(ship.rule.on_grid(grid))
    x, y = next(ship.cells())
    neighbour, new = Pattern.from_cells([(x - 1, y - 1)], ship.rule), ship.flip_x().advance()
    for move in ((dx, dy) for dx in range(5, 13) for dy in (0, 6, 8, 9)):
        pattern = ship.translate(*move)
        assert [ship.translate(*found) for found in pattern.find(ship)] == [pattern]
        assert [copy.with_rule(ship.rule) for copy in copies_of(pattern, ship)] == [pattern]
        assert pattern.replace(ship, new) == new.translate(*move)
        touched = (ship | neighbour).translate(*move)
        assert (touched.find(ship), touched.replace(ship, new)) == ([], touched)


def test_a_pattern_that_goes_right_round_a_torus_is_found():
    ring = Pattern.from_cells([(x, 0) for x in range(-4, 4)], "Life:T8,5")
    assert (0, 0) in ring.find(ring)
    assert not ring.replace(ring, Pattern(ring.rule))
    column = Pattern.from_cells([(0, y) for y in range(-2, 3)], ring.rule)
    assert column.replace(ring, Pattern(ring.rule)) == column  # turned, the ring would not fit


@pytest.mark.parametrize("dx", range(6, 30))
def test_a_shuttle_keeps_its_blocks_at_the_edge_of_a_torus(dx):
    pattern = load("queen-bee-shuttle", "Life:T60").translate(dx, 0)
    assert [(each.pattern, each.period) for each in pattern.objects()] == [(pattern, 30)]
