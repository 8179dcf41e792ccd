import gzip
import io
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wlgol
from wlgol import Pattern, Rule, watch
from wlgol.formats.peeking import peek
from wlgol.formats.reading import parse, read
from wlgol.life.editing import moved_onto

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
GLIDERS = {
    "rle": "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "plaintext": "!Name: Glider\n.O\n..O\nOOO\n",
    "life105": "#Life 1.05\n#D Name: Glider\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (a)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.\n#L A$3A\n",
    "apgcode": "xq4_456\n",
}

HABITS = {
    "clean": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "no last line break": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "indented": lambda text: ("\t " + text.replace("\n", "\n\t ")).encode(),
    "indented but for the first line": lambda text: text.replace("\n", "\n    ").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "non-breaking spaces": lambda text: f" {text} ".replace(" ", "\xa0").encode(),
    "spaces of no width": lambda text: ("\u200b" + text.replace("\n", "\u200b\n")).encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "in a code tag": lambda text: f"[code]{text.rstrip()}[/code]".encode(),
    "from a forum": lambda text: f"Code: Select all\n\n{text}".encode(),
    "quoted": lambda text: ("> " + text.replace("\n", "\n> ")).encode(),
}


def states(pattern):
    return {cell: pattern[cell] for cell in pattern.cells()}


def cells(text, rule=None):
    return list(parse(text, "test", rule).pattern.cells())


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", GLIDERS)
def test_a_file_as_people_save_it_is_the_clean_one(kind, habit):
    loaded = parse(HABITS[habit](GLIDERS[kind]), "test")
    assert (list(loaded.pattern.cells()), loaded.pattern.rule) == (GLIDER, "B3/S23")
    assert (loaded.format, loaded.warnings, loaded.lossy) == (kind, (), False)
    comments = [comment.replace("\xa0", " ") for comment in loaded.pattern.comments]
    assert comments == (["Name: Glider"] if "Glider" in GLIDERS[kind] else [])


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o",
        "bo$\n\n2bo $ 3\no !",
        ".A$2.A$3A!",
        "x = 3, y = 3\nbo2b$0b0bo$xyp$$$!",
        "x=1,y=1\nbo$2bo$3o!",
        "X = 3, Y = 3, Rule = Life,\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo $3o!",
        "x = 99999999999999999999, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3\n#C between\nbo$\n  #C within\n2bo$3o!",
        ".o.\n..o\nooo",
        "#C a picture\n.*\n..*\n***",
        "#Life 1.05\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.05\n#P1 0\n*\n#P+0 1\n..*\n***",
        "#Life 1.05\n#P\n.*\n\n..*\n***",
    ],
)
def test_other_ways_to_write_a_glider(text):
    assert cells(text) == GLIDER


def test_text_round_a_pattern_is_left_out_with_a_warning():
    for text in (
        "Look at this:\n\n#C mine\nx = 3, y = 3\nbo$2bo$3o!",
        "# A title\nLook!\n```\n!mine\n.O\n..O\nOOO\n```\nNice, no?",
    ):
        loaded = parse(text, "post")
        assert (list(loaded.pattern.cells()), loaded.pattern.comments) == (GLIDER, ("mine",))
        assert loaded.lossy
        assert loaded.warnings[0].startswith("post: ignored the text")


def test_a_comment_that_was_wrapped_loses_only_its_tail():
    pattern = parse("#CXRLE Pos=4,5\n#C wrapped in\nthe post\nx = 1, y = 1\no!", "post").pattern
    assert (pattern.bbox, pattern.comments) == ((4, 5, 1, 1), ("wrapped in",))


def test_rle_comments():
    text = "#N Name\n#O Me\n#C  indented\n#c\n#D d\n#Created today\nx = 1, y = 1\no! after\n#C end"
    assert wlgol.loads(text).comments == (
        *("Name: Name", "Author: Me", " indented", "", "d", "Created today", "after", "end"),
    )
    with pytest.warns(UserWarning, match="replaced the characters"):
        replaced = wlgol.loads(b"#C caf\xe9 \xc3\xa9 \x1b[2J\no!")
    assert replaced.comments == ("caf\ufffd é \ufffd[2J",)
    kept = parse("#C Nom\xa0: \ufffd\u200b.\no!", "test")
    assert (kept.pattern.comments, kept.lossy) == (("Nom\xa0: \ufffd\u200b.",), False)


@pytest.mark.parametrize(
    ("header", "corner", "generation", "rule"),
    [
        ("#CXRLE Pos=-3,20 Gen=7", (-3, 20), 7, "B3/S23"),
        (f"#CXRLE Gen={2**1024} Pos={2**1000},{-(2**70)}", (2**1000, -(2**70)), 2**1024, "B3/S23"),
        ("#P -3 20", (-3, 20), 0, "B3/S23"),
        ("#R 5 -6\n#r 23/36", (5, -6), 0, "B36/S23"),
        ("#r 23/3\nx = 1, y = 1, rule = Life History", (0, 0), 0, "LifeHistory"),
        ("x = 1, y = 1, rule = B3/S23:T30,20", (0, 0), 0, "B3/S23:T30,20"),
    ],
)
def test_rle_headers(header, corner, generation, rule):
    pattern = wlgol.loads(f"{header}\no!")
    assert (pattern.bbox[:2], pattern.generation, pattern.rule) == (corner, generation, rule)


@pytest.mark.parametrize(
    "text", ["#r23/36\no!", "#R HighLife\no!", "[M2]\n#RB36/S23\n*$", "#Life 1.05\n#R23/36\n*"]
)
def test_a_rule_is_not_mistaken_for_a_comment(text):
    assert wlgol.loads(text).rule == "B36/S23"


def test_rle_states():
    pattern = wlgol.loads("x = 9, y = 1, rule = /2/256\nAX.2pA\nxA$yOo!")
    expected = {(0, 0): 1, (1, 0): 24, (3, 0): 25, (4, 0): 25, (5, 0): 217, (0, 1): 255, (1, 1): 1}
    assert states(pattern) == expected


def test_gaps_of_any_size_cost_nothing():
    far = 2**500
    text = f"o{far}b2o{10**17}$o{str(far)[:20]}\n{str(far)[20:]}$bo!"
    assert cells(text) == [(0, 0), (far + 1, 0), (far + 2, 0), (0, 10**17), (1, 10**17 + far)]
    step = 10**17 - 1  # each fits a machine word, and their sum does not
    assert cells("o" + f"{step}b" * 200 + "o" + f"{step}$" * 200 + "o!") == [
        *((0, 0), (200 * step + 1, 0), (0, 200 * step))
    ]
    assert cells(f"#Life 1.06\n{-far} 5\n1 6\n2 {far}") == [(-far, 5), (1, 6), (2, far)]


def test_the_longest_run():
    assert wlgol.loads(f"b{2**31}o!").bbox == (1, 0, 2**31, 1)


def test_doubtful_rle_is_read_with_a_warning():
    with pytest.warns(UserWarning, match="no ! after its last row, so it may be cut short"):
        assert wlgol.loads("x = 3, y = 2\n3o$o").population == 4
    with pytest.warns(UserWarning, match="last row is short and has no line break"):
        assert wlgol.loads("O..\nOO.\nOO").population == 5
    with pytest.warns(UserWarning, match="ignored the other patterns"):
        assert wlgol.loads("x = 1, y = 1\no!\nx = 2, y = 1\n2o!").population == 1
    with pytest.warns(UserWarning, match="has 4 cells, not the 5"):
        assert wlgol.load("xs5_33").population == 4


def test_macrocell_with_states_and_small_roots():
    pattern = wlgol.loads("[M2]\n#R /2/200\n#G 12\n1 0 1 199 2\n#C late\n")
    assert states(pattern) == {(0, 0): 1, (-1, 1): 199, (0, 1): 2}
    assert (pattern.generation, pattern.comments) == (12, ("late",))
    assert cells("[M2]\n1 1 0 0 0\n2 0 0 0 1") == [(0, 1)]
    assert cells("[M2]\n*$") == [(-4, -3)]


@given(st.integers(0, 2**32), st.sampled_from([5, 16, 70]), st.sampled_from([0, 15, 31, 2**40 - 1]))
def test_a_macrocell_moves_its_rows_across_every_boundary(seed, side, shift):
    part = wlgol.load(f"random:{side}x{side}:0.3:{seed}").translate(shift, shift)
    pattern = part | part.translate(0, 128) | part.translate(256, -1) | part.translate(0, 256)
    assert wlgol.loads(wlgol.dumps(pattern, "mc")) == pattern


def test_a_large_pattern_is_built_in_slabs():
    soup = wlgol.load("random:3000x900:0.02:1", "/2/3").advance()
    assert wlgol.loads(wlgol.dumps(soup)) == soup


def test_mcell_board_and_states():
    text = "#MCell 4.00\n#GAME Generations\n#RULE 3/2/30\n#BOARD 10x8\n#WRAP 1\n#D hi\n#L A.aB$2B"
    pattern = wlgol.loads(text)
    assert (pattern.rule, pattern.comments) == ("3/2/30:T10,8", ("hi",))
    assert states(pattern) == {(-1, -1): 1, (1, -1): 26, (-1, 0): 2, (0, 0): 2}


@pytest.mark.parametrize("rule", ["LifeHistory", "lifesuper", "B3/S23History", "Life History"])
def test_marks_are_dropped(rule):
    loaded = parse(f"x = 7, y = 1, rule = {rule}\nABCDEpAH!", "test", keep_marks=False)
    assert list(loaded.pattern.cells()) == [(0, 0), (2, 0), (4, 0), (5, 0)]
    dropped = "test: dropped its marks, and kept its live cells under B3/S23"
    assert loaded.warnings[-1] == dropped
    assert loaded.lossy


@pytest.mark.parametrize(
    ("text", "box", "lost"),
    [
        ("x = 5, y = 3, rule = Life:T8,6\n3o!", (-2, -1, 3, 1), 0),
        ("x = 9, y = 1, rule = Life:P8,6\n9o!", (-4, -3, 8, 1), 1),
        ("x = 1, y = 1, rule = Life:T8,6\n8o!", (-4, 0, 8, 1), 0),  # the header is too small
        ("x = 0, y = 0, rule = Life:T8,6\n3o!", (-4, -3, 3, 1), 0),
        ("x = 99, y = 1, rule = Life:T0,6\n99o!", (-49, 0, 99, 1), 0),
        ("#r Life:T8,6\n3o!", (-1, 0, 3, 1), 0),
        ("#CXRLE Pos=2,2\nx = 4, y = 1, rule = Life:T8,6\n4o!", (2, 2, 2, 1), 2),
    ],
)
def test_placing_on_a_bounded_grid(text, box, lost):
    loaded = parse(text, "test")
    assert (loaded.pattern.bbox, loaded.lossy) == (box, bool(lost))
    assert [warning.split()[2] for warning in loaded.warnings] == ([str(lost)] if lost else [])


@pytest.mark.parametrize(
    "rule", ["Life:T20", "Life:P9,7", "/2/3:K8*,9", "LifeHistory:T0,5", "Seeds"]
)
@pytest.mark.parametrize(
    "text",
    [
        "#CXRLE Pos=0,0\nbo$2bo$3o!",
        "#CXRLE Pos=100,-70\n7o!",
        "#CXRLE Pos=0,0\nx = 5, y = 1, rule = LifeHistory\nABCDE!",
        "#CXRLE Pos=-1,0\nx = 3, y = 1, rule = WireWorld:T30\nABC!",
        "#CXRLE Pos=41,0\n#r R1,C0,S2-3,B3,NL\n2o$b2o!",
    ],
)
def test_asking_for_a_rule_is_changing_to_it(text, rule):
    assert parse(text, "test", rule).pattern == moved_onto(wlgol.loads(text), Rule(rule))


def test_cells_with_no_position_are_centred_on_a_grid_that_is_asked_for():
    assert wlgol.loads("bo$2bo$3o!", "Life:T20").bbox == (-1, -1, 3, 3)
    still = wlgol.loads(
        "x = 4, y = 2, rule = R1,C0,S2-3,B3,NL\nb2o$2b2o!", "R1,C0,S2-3,B3,NL:T20,20"
    )
    assert still.advance() == still


def test_a_grid_that_is_asked_for_drops_no_cell():
    with pytest.raises(wlgol.PatternError, match=r"^test: 1 cell would not fit"):
        parse("9o!", "test", "Life:P8")
    assert parse("#r Life:P8\n9o!", "test", "Life:P9").pattern.population == 9


def test_the_box_that_a_header_declares():
    assert parse("#CXRLE Pos=1,2\nx = 7, y = 6\n3$3bo!", "test").box == (1, 2, 7, 6)
    assert parse("3$3bo!", "test").box is None


@pytest.mark.parametrize(
    ("code", "rule", "row"),
    [
        ("xp1_1_01", "/2/3", [1, 2]),
        ("xp1_1_011_01", "/2/4", [1, 2, 3]),
        ("xp1_1_01111_0101_011", "/2/6", [1, 2, 3, 4, 5]),
        ("xs1_1_0", "Life", [1]),
    ],
)
def test_an_apgcode_with_layers(code, rule, row):
    assert wlgol.load(code, rule).to_numpy().tolist() == [row]


def test_lifelibs_generations_ship_flies():
    ship = wlgol.load("xq4_46bqs8_08", "g3b3s23")
    later = ship.advance(4)
    assert later != ship
    assert later.to_numpy().tolist() == ship.to_numpy().tolist()
    for code in "xp1_1_1", "xp1_1_01_01", "xp1_1_0_01":
        with pytest.raises(wlgol.PatternError, match="no states of /2/3"):
            wlgol.load(code, "/2/3")


def test_another_rule_rescues_an_unsupported_one():
    loaded = parse("x = 3, y = 1, rule = WireWorld\nABC!", "test", "/2/3")
    assert states(loaded.pattern) == {(0, 0): 1, (1, 0): 2}
    assert loaded.warnings == ("test: dropped 1 cell in states that /2/3 lacks",)
    assert cells("x = 3, y = 1, rule = LifeHistory\nCFA!", "HighLife") == [(0, 0), (2, 0)]
    assert cells("#MCell\n#GAME Weighted Life\n#RULE NW1\n#L A", Rule("Life")) == [(0, 0)]


def test_a_default_rule_serves_only_text_that_names_none():
    brain = Rule("/2/3")
    loaded = parse("2A$2B!", "test", default=brain)
    assert loaded.pattern.rule == brain
    loaded = parse("x = 1, y = 1, rule = Life\no!", "test", default=brain)
    assert loaded.pattern.rule == "B3/S23"


def test_what_a_name_can_be(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert wlgol.load("Glider").population == wlgol.load("xq4_153").population == 5
    assert wlgol.load("glider", "Life:T8").bbox == (-1, -1, 3, 3)
    assert wlgol.load("soup:k_abc0", "Life:T64").bbox == (-8, -8, 16, 16)
    assert read("glider").path is None
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"7o!"))))
    assert wlgol.load("-").population == 7

    (tmp_path / "acorn").mkdir()
    assert wlgol.load("acorn").population == 7
    for name in ("glider", "xq4_153", "random:8x8"):
        (tmp_path / name).write_text("o!")
        assert wlgol.load(name) == wlgol.load(tmp_path / name) == Pattern.from_cells([(0, 0)])
        assert read(name).path == name


def test_peeking_reads_only_the_start(tmp_path):
    path = tmp_path / "a.rle.gz"
    text = wlgol.dumps(wlgol.load("random:2000x2000:0.5:1", "HighLife")).encode()
    path.write_bytes(gzip.compress(text, 1)[:-1000])
    assert peek(path)[0].rule == "B36/S23"


@pytest.mark.parametrize("kind", ["rle", "plaintext", "life106", "macrocell"])
def test_reading_reports_progress_and_can_be_cancelled(kind):
    soup = wlgol.load("random:800x800:0.5:1").translate(400, 400)
    text, shares = wlgol.dumps(soup, kind), []

    def cancel_half_way(share):
        shares.append(share or 0)
        if shares[-1] > 0.5:
            raise watch.Cancelled

    with pytest.raises(watch.Cancelled), watch.watching(cancel_half_way):
        wlgol.loads(text)
    assert shares[-1] < 0.9
    assert wlgol.loads(text) == soup


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("#P -1 -1\n*\n#P 10 10\n*\n", "B3/S23"),
        ("#D a note\n#Life 1.05\n#R 23/36\n#P -1 -1\n*\n#P 10 10\n*\n", "B36/S23"),
        ("#C a note\n#Life 1.06\n-1 -1\n10 10\n", "B3/S23"),
    ],
)
def test_life_1_0x_is_known_without_its_first_line(text, rule):
    assert wlgol.loads(text) == wlgol.Pattern.from_cells([(-1, -1), (10, 10)], rule)


@pytest.mark.parametrize(
    "text",
    ["x = 3, y = 3\nbo$2bo$\n#r B36/S23\n3o!", "#MCell 4\n#GAME Generations\n#L .A$..A$3A"],
)
def test_a_late_or_missing_rule_does_not_become_life(text):
    with pytest.raises(wlgol.WlgolError, match="rule"):
        wlgol.loads(text)


def test_rle_that_is_cut_anywhere_says_so():
    text = wlgol.dumps(wlgol.load("gosper-gun").with_comments([]))
    for end in range(1, text.index("!")):
        with suppress(wlgol.WlgolError):
            assert "cut short" in parse(text[:end], "test").warnings[0]
