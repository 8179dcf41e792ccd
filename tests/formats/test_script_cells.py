"""The cells that LifeViewer's scripts add, which must be added once and once only."""

import pickle
import random
import time

import pytest

import wlgol
from tests.formats import fuzzing
from wlgol.formats.reading import parse
from wlgol.formats.writing import as_posted

LATER = "test: its LifeViewer script pastes cells at later generations, which are not played"


def read(script, cells="x = 3, y = 1\n3o!"):
    return parse(f"#C [[ {script} ]]\n{cells}", "test")


def added(script):
    loaded = read(script, "x = 0, y = 0\n!")
    assert not loaded.warnings
    return set(loaded.pattern.cells())


@pytest.mark.parametrize(
    ("transform", "cell"),
    [
        *(("", (2, 1)), ("IDENTITY", (2, 1)), ("FLIP", (-2, -1)), ("FLIPX", (-2, 1))),
        *(("FLIPY", (2, -1)), ("SWAPXY", (1, 2)), ("SWAPXYFLIP", (-1, -2))),
        *(("RCW", (-1, 2)), ("RCCW", (1, -2))),
    ],
)
def test_a_paste_is_turned_about_its_corner_and_then_moved(transform, cell):
    expected = {(cell[0] + 10, cell[1] + 20)}
    assert added(f"PASTE $2bo! 10 20 {transform}") == expected
    assert added(f"RLE G o! 2 1 PASTE G 10 20 {transform}") == expected
    assert added(f"RLE g $2bo! {transform} PASTE g 10 20") == expected


def test_rle_may_be_wrapped_or_advanced():
    glider = wlgol.loads("bo$2bo$3o!")
    assert added("PASTE bo$2b\n#C o$\u200b3o!") == set(glider.cells())
    assert added("RLE g bo$2bo$3o! PASTE g[6]") == set(glider.advance(6).cells())


@pytest.mark.parametrize("mode", range(16))
def test_modes_are_truth_tables_within_the_box_of_the_paste(mode):
    mine, pasted = {(0, 0), (1, 0), (9, 0)}, {(0, 0), (3, 0)}
    box = {(x, 0) for x in range(4)}
    alive = {cell for cell in box if mode & 8 >> 2 * (cell in pasted) + (cell in mine)}
    names = {1: "AND", 3: "COPY", 4: "NOT", 6: "XOR", 7: "OR"}
    for spelling in (mode, f"{mode:04b}", names.get(mode, mode)):
        pattern = read(f"PASTEMODE {spelling} PASTE o2bo!", "2o7bo!").pattern
        assert set(pattern.cells()) == alive | {(9, 0)}


def test_states_and_grids():
    pattern = read("PASTE .CA! 0 0", "x = 2, y = 1, rule = WireWorld\nAB!").pattern
    assert [pattern[x, 0] for x in range(3)] == [1, 3, 1]
    torus = read("PASTE o! 1 1", "x = 4, y = 1, rule = Life:T20\n4o!").pattern
    assert set(torus.cells()) == {(-2, 0), (-1, 0), (0, 0), (1, 0), (-1, 1)}
    assert list(read("PASTE o! 1 1", "x = 0, y = 0, rule = Life:T20\n!").pattern.cells()) == [
        (1, 1)
    ]


@pytest.mark.parametrize(
    ("script", "population"),
    [
        ("PASTET 5 PASTE o! 9 9", 3),
        ("PASTET 5 PASTE o! 9 9 PASTET 0 PASTE o! 7 7", 4),
        ("PASTET 0 30 30 PASTE o! 9 9", 4),
        ("PASTET EVERY 30 PASTE o! 9 9", 4),
        ("PASTET EVERY 30 10 PASTE o! 9 9", 3),
        ("PASTE o! 9 9 RCW XT 3 10", 4),
    ],
)
def test_later_pastes_are_reported_and_kept(script, population):
    loaded = read(script)
    assert (loaded.pattern.population, loaded.warnings) == (population, (LATER,))
    assert "PASTE o! 9 9" in loaded.pattern.comments[0]


def test_finished_commands_leave_the_script_and_the_camera_stays_on_its_cells():
    loaded = read('X 1 RLE b 2o$2o! PASTEMODE XOR PASTE b 10 5 RCW ZOOM 4 T "PASTE o!"')
    assert loaded.pattern.comments == ('[[ X -3 ZOOM 4 T "PASTE o!" ]]',)
    assert loaded.lossy  # so that saving does not replace the author's script
    assert read("PASTE o! 5 5").pattern.comments == ()


def test_soups():
    script = "RANDOMIZE RANDWIDTH 100 RANDHEIGHT 40 RANDFILL 25"
    soup = read(script).pattern
    assert (soup.bbox[2:], soup.comments) == ((100, 40), ())
    assert 800 < soup.population < 1200
    assert soup != read(script).pattern
    assert read(f"{script} RANDSEED A").pattern == read(f"RANDSEED A {script}").pattern
    assert (
        read("RANDOMIZE RANDFILL 100", "x = 1, y = 1, rule = Life:T9\no!").pattern.population == 81
    )
    assert added("RANDFILL 100 PASTE RANDCELLS 2 1 5 6") == {(5, 6), (6, 6)}


def test_a_pattern_that_never_had_its_pastes_keeps_its_cells():
    """Release 1.1 stored such patterns."""
    pattern = wlgol.loads("3o!").with_comments("[[ PASTE 2o$2o! 10 5 ]]")
    assert pickle.loads(pickle.dumps(pattern)) == pattern
    again = parse(wlgol.dumps(pattern), "test").pattern
    assert (again, again.comments) == (pattern, pattern.comments)
    assert read("PASTE 2o$2o! 10 5", "#CXRLE Gen=2\n3o!").pattern == pattern


@pytest.mark.parametrize(
    "script",
    [
        "PASTE o![999999999]",
        "RLE a 99999o$99999o! " + "PASTE a 1 1 " * 5000,
        "PASTE RANDCELLS 99999 99999 " * 100,
        "PASTEMODE ONE PASTE o99999$99999bo!",
        "PASTE 99999999999999999999o!",
        "PASTE nameless",
        "PASTE C!",
        "PASTE",
        "PASTE o! " + "X 1 " * 50_000,
    ],
    ids=lambda script: script[:20],
)
def test_absurd_scripts_add_nothing_and_say_so(script):
    began = time.process_time()
    loaded = read(script)
    assert (loaded.pattern.population, len(loaded.warnings)) == (3, 1)
    assert time.process_time() - began < 20  # it would be hours with no bound


def test_any_script_is_read_and_saving_never_changes_the_cells():
    chance = random.Random(23)
    pieces = (
        *("PASTE 2o$2o!", "PASTE g", "PASTE g[2]", "RLE g bo$2bo$3o!", "PASTE A.B!", "RCW", "XT"),
        *("PASTET 0", "PASTET EVERY 4", "PASTET", "PASTEMODE XOR", "PASTEMODE 9", "RANDOMIZE"),
        *("X", "Y", "3 -4", "1/2", "7", "9" * 30, '"', "]]", "[[", "\n#C", "RLE", "PASTE"),
    )
    for _ in range(300):
        script = " ".join(chance.choices(pieces, k=chance.randint(1, 8)))
        rule = chance.choice(("Life", "Life", "LifeHistory", "/2/3", "Life:T30"))
        text = f"x = 3, y = 1, rule = {rule}\n3o!\n#C [[ RANDWIDTH 4 RANDHEIGHT 4 {script} ]]"
        fuzzing.check(text.encode())  # which saves it in each format, and opens it again
        opened = parse(text, "test").pattern
        for pattern in (opened, opened.advance(3).with_generation(0), opened - opened):
            assert parse(wlgol.dumps(pattern), "test").pattern == pattern
            assert parse(as_posted(pattern), "test").pattern.population == pattern.population
