"""Older formats, typed pictures, and headers with more in them than a size and a rule."""

import pytest

import wlgol
from tests.formats.test_readers import GLIDER, cells, states
from wlgol.formats.reading import parse

BODY = "bo$2bo$3o!"


@pytest.mark.parametrize(
    ("field", "rule"),
    [
        ("B3/S23 4", "B3/S23"),
        ("B3/S23 a glider", "B3/S23"),
        ("B36/S23 (HighLife)", "B36/S23"),
        ("B36/S23, found in 1994", "B36/S23"),
        ("B36/S23, h = 0, v = 0", "B36/S23"),
        ("B36/S23,h=0", "B36/S23"),
        ("B3/S 23", "B3/S23"),
        ("23/36 # note", "B36/S23"),
        ("B3/S23:T30,20 a torus", "B3/S23:T30,20"),
        ("B3/S23:T30,20, fps = 4", "B3/S23:T30,20"),
        ("B3/S23 : T30, 20", "B3/S23:T30,20"),
        ("B3/S23:T 30,20", "B3/S23:T30,20"),
        ("B3/S23: T 30 , 20 (a torus)", "B3/S23:T30,20"),
        ("B2/S345/C 4", "345/2/4"),
        ("B3/S23 c/4", "B3/S23"),
        ("B2/S 2c/5", "B2/S"),
        ("B2/S34 H", "B2/S34H"),
        ("HighLife(replicator)", "B36/S23"),
        ("B36 / S23", "B36/S23"),
        ("23 / 36", "B36/S23"),
        ("B 36/S 23", "B36/S23"),
        ("B36 S23", "B36/S23"),
        ("R2, C0, M1, S3..9, B5..8, NN, a remark", "R2,C0,M1,S3..9,B5..8,NN"),
        ("R2,C2,S3-9,B5,7,N# (hash)", "R2,C0,S3-9,B5,7,N#"),
        ("5,34,45,34,58 Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
        ("B2o/S2m34H hex", "B2o/S2m34H"),
        ("WireWorld clock", "WireWorld"),
        ("34 Life", "B34/S34"),
        ("2x2", "B36/S125"),
        ("Day & Night (symmetric)", "B3678/S34678"),
        ("Day & Night:T30,20", "B3678/S34678:T30,20"),
        ("Day & Night:T30, 20 a torus", "B3678/S34678:T30,20"),
        ("WireWorld:P9 clock", "WireWorld:P9,9"),
        ("HighLife, by Nathan Thompson", "B36/S23"),
        ("HighLifeHistory marked up", "B36/S23History"),
        ("B3/S23 (B3/S23)", "B3/S23"),
        ("Conway--", "B3/S2-ei3"),
        ("leaplife:T9", "B2n3/S23-q:T9,9"),
        ("LeapLifeHistory", "B2n3/S23-qHistory"),
        ("History", "LifeHistory"),
        ("history:T9", "LifeHistory:T9,9"),
        ("MAPARYXfhZofugWaH7oaIDogA/G4", "MAPARYXfhZofugWaH7oaIDogA/4"),
        ("r2b0000c0s0003c1", "R2,C0,S1,7-10,B7-8"),
        ("g3r2b800000s000002z", "R2,C3,S0,2,B24"),
        ("day_and-night", "B3678/S34678"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "x = 3, y = 3, rule = {}\n" + BODY,
        "x = 3, y = 3, h = 1, v = 2, rule = {} " + BODY,
        "#r {}\n" + BODY,
        "#Life 1.05\n#R {}\n.*\n..*\n***",
        "[M2]\n#R {}\n.*$..*$***$",
    ],
)
def test_a_rule_ends_where_a_remark_or_a_field_starts(layout, field, rule):
    pattern = parse(layout.format(field), "test").pattern
    assert (pattern.rule, pattern.population) == (rule, 5)


@pytest.mark.parametrize(
    "text",
    [
        f"x = 3, y = 3, color = 255 0 0, fps = 10\n{BODY}",
        f"x = 3, y = 3 (a glider)\n{BODY}",
        f"#N Glider #C Small. x = 3, y = 3, rule = B3/S23 {BODY}",
        f"#N Glider x = 3, y = 3, rule = B3/S23 {BODY}".replace(" ", "\xa0"),
        f"#C x = 1, y = 0 is its tip\n{BODY}",
        "#MCell\n#L .A$..A$3A\n#D its tip is at x = 1, y = 0",
        f"#C 2k3h@!\n{BODY}",
        "#C first\n#N Glider x=3,y=3 bo$2bo$\n3o!",
        "x = 3, y = 3, rule = B3/S23 1b 1o $2bo$3o!",
        f"#C not x = 1, y = 1, rule = B2/S o!\n{BODY}",
        "x = 3, y = 3\nbz$2bx$3y!",
        "x = 3, y = 3\r\nbo$2bo$3o\r\n\x1a",
        "!dblife\n.O\n2.O\n3O\n\x1a",
        ".X.\n..X\nXXX",
        "!x marks it\n.x\n!exactly\n..x\nxxx",
        " O\n  O\nOOO\n",
        "\t *\n\t  *\n\t***  \n",
        "     x\n      x\n    xxx",
        "\xa0o\n\xa0\xa0o\nooo",
        "#N Glider\n#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R\n1 0\n2 1\n#R 1 2\n-1 0\n0 0\n#A\n2 2",
        "#P1,0\no\n#P 0, 1\n..o\nooo",
        "#P\n.*\n..*\n***",
    ],
)
def test_a_glider(text):
    loaded = parse(text, "test")
    assert (list(loaded.pattern.cells()), loaded.pattern.rule) == (GLIDER, "B3/S23")
    assert loaded.warnings == ()


def test_digits_after_a_rule_are_reported():
    warning = "test: took the rule to be B3/S23, without the 4 after it"
    assert parse("x = 1, y = 1, rule = B3/S23 4\no!", "test").warnings == (warning,)
    with pytest.raises(wlgol.RuleError, match="may mean B3/S2 or B3/S23"):
        parse("x = 1, y = 1, rule = B3/S2 3\no!", "test")


def test_a_picture_with_spaces_is_not_squashed():
    assert cells("o o\n\no  o") == [(0, 0), (2, 0), (0, 2), (3, 2)]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("x = 3, y = 3, rule = B2/S 34H", "may mean B2/S or B2/S34H"),
        ("x = 3, y = 3, rule = B3/S2 -i34q", "may mean B3/S2 or B3/S2-i34q"),
        ("x = 3, y = 3, rule = B3/S23 T30,20", "may mean B3/S23 or B3/S23:T30,20"),
        ("x = 3, y = 3, rule = B2/S34 (hexagonal)", "may mean B2/S34 or B2/S34H"),
        ("x = 3, y = 3, rule = B3/S23 or HighLife", "may mean B3/S23 or B36/S23"),
        ("x = 3, y = 3, rule = Life (B36/S23)", "may mean Life or B36/S23"),
        ("x = 3, y = 3, rule = B3/S23, rule = B36/S23", "may mean B3/S23 or B36/S23"),
        ("#r 23/36\nx = 3, y = 3, rule = Life", "different rules, 23/36 and Life"),
        *((f"#r {name}", "no rule is named") for name in ("Life-", "-Life", "Life'", "High--Life")),
        *((f"#r {name}", "no rule is named") for name in ("WireWorld_", "Life,2", "Life--History")),
    ],
)
def test_an_unclear_rule_is_never_guessed(header, cause):
    with pytest.raises(wlgol.RuleError, match=cause):
        wlgol.loads(f"{header}\n{BODY}")
    assert parse(f"{header}\n{BODY}", "test", "Seeds").pattern.population == 5


def test_folded_comments_and_remarks_are_kept():
    folded = wlgol.loads(f"#N Glider #C Small. x = 3, y = 3, rule = B36/S23 (HighLife) {BODY}")
    assert (folded.rule, folded.comments) == ("B36/S23", ("Name: Glider", "Small.", "(HighLife)"))


@pytest.mark.parametrize("body", [".*\n..*\n***", "#P 0 0\n.*\n..*\n***", "#A\n1 0"])
def test_the_rule_of_an_xlife_file(body):
    assert wlgol.loads(f"#C a\n#r 23/36\n{body}").rule == "B36/S23"


@pytest.mark.parametrize("body", [BODY, ".*\n..*\n***", "#P 0 0\n.*\n..*\n***"])
def test_a_rule_with_no_space_after_its_tag(body):
    pattern = wlgol.loads(f"#rB36/S23\n#really\n{body}")
    assert (pattern.rule, pattern.comments) == ("B36/S23", ("really",))


@pytest.mark.parametrize(
    "layout", ["!{}\nOOO", "#C {}\nx = 3, y = 1\n3o!", "#Life 1.06\n#D {}\n0 0"]
)
@pytest.mark.parametrize(
    ("comment", "rule"),
    [
        ("Rule: B36/S23", "B36/S23"),
        (" rule = 23/36 ", "B36/S23"),
        ("B36/S23", "B36/S23"),
        ("Rule b36s23", "B36/S23"),
        ("B2/S:T9", "B2/S:T9,9"),
        ("R2,C0,S3-9,B5,NN", "R2,C0,S3-9,B5,NN"),
        ("Rule: WireWorld", "WireWorld"),
        ("Rule: Day & Night", "B3678/S34678"),
    ],
)
def test_a_comment_names_the_rule_if_nothing_else_does(layout, comment, rule):
    loaded = parse(layout.format(comment), "test")
    assert (loaded.pattern.rule, loaded.pattern.comments, loaded.warnings) == (rule, (), ())
    assert parse(layout.format(comment), "test", "Life").pattern.rule == "B3/S23"
    assert wlgol.loads(f"#C {comment}\nx = 1, y = 1, rule = Seeds\no!").rule == "B2/S"


@pytest.mark.parametrize(
    "comment", ["Replicator", "3/4/5", "B52", "B29s", "BS", "Rules are rules", "B36/S23 has it too"]
)
def test_other_comments_name_no_rule(comment):
    pattern = wlgol.loads(f"!{comment}\nOOO")
    assert (pattern.rule, pattern.comments) == ("B3/S23", (comment,))


def test_an_unknown_rule_in_a_comment_does_not_become_life():
    with pytest.raises(wlgol.RuleError, match="Unheard-of"):
        wlgol.loads("!Rule: Unheard-of\nOOO")


@pytest.mark.parametrize(
    "text",
    ["#Life 1.06 0 1 2 3", "#Life 1.05 #P 0 0 .* **", "[M2] #R B3/S23 .*$**$\n", "#MCell 4 #L 3A"],
)
def test_other_formats_cannot_be_folded(text):
    with pytest.raises(wlgol.PatternError, match="has lost its line breaks"):
        wlgol.loads(text)


def test_a_remark_after_r_is_a_comment():
    loaded = parse(f"#R some remark\nx = 3, y = 3\n{BODY}", "test")
    assert (loaded.pattern.rule, loaded.pattern.comments) == ("B3/S23", ("some remark",))
    assert loaded.warnings == (
        "test: took 'some remark' for a remark, since no rule has that name",
    )
    assert wlgol.loads(f"#R a remark\nx = 3, y = 3, rule = Life\n{BODY}").comments == ("a remark",)


@pytest.mark.parametrize("text", ["!{}\n!{}\n!{}\nOOO", "#C {}\n#C {}\n#C {}\n3o!"])
def test_a_comment_that_only_seems_to_name_a_rule_stays_as_written(text):
    comments = "first", "Rule: of thumb (mine)", "last"
    assert parse(text.format(*comments), "test").pattern.comments == comments


def test_a_remark_after_r_does_not_replace_the_rule():
    assert wlgol.loads(f"#r 23/36\n#R some remark\n{BODY}").rule == "B36/S23"


def test_mcell_ages_are_alive():
    ages = "#MCell\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L ACI"
    assert cells(ages) == cells(ages, "HighLife") == [(0, 0), (1, 0), (2, 0)]
    brain = "#MCell\n#GAME Generations\n#RULE /2/3\n#L ABD"
    assert states(wlgol.loads(brain)) == {(0, 0): 1, (1, 0): 2, (2, 0): 1}
    assert cells(brain, "Life") == [(0, 0), (2, 0)]


def test_mcells_votes():
    assert wlgol.loads("#MCell\n#GAME Vote for life\n#RULE 56789\n#L A").rule == wlgol.Rule("Vote")
    assert wlgol.loads("#MCell\n#GAME Vote for Life\n#RULE 46789\n#L A").rule == wlgol.Rule(
        "Anneal"
    )


@pytest.mark.parametrize(
    ("script", "warns"),
    [
        ("[[ ZOOM 4 ]] then PASTE it", False),
        ("[[ PASTEMODE OR ]]", False),
        ("[[ RLE g bo$2bo$3o! PASTET EVERY 30 PASTE g 0 0 ]]", True),
        ("[[ PASTET 4\n#C PASTE 2o$2o! 9 9 ]]", True),
    ],
)
def test_a_script_that_adds_cells_later_is_reported(script, warns):
    for text in (f"#C {script}\no!", f"o!\n#C {script}"):
        warning = (
            "test: its LifeViewer script pastes cells at later generations, which are not played"
        )
        assert parse(text, "test").warnings == (warning,) * warns
