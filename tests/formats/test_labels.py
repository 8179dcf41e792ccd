"""Labels in comments: reading and changing them, and keeping them beside their cells."""

import pickle
import random
import re
import warnings
from fractions import Fraction

import pytest

import wlgol
from wlgol.formats import viewer_script
from wlgol.formats.labels import Label, added, changed, exchanged, labels_in
from wlgol.formats.writing import as_posted

FORMATS = "rle", "plaintext", "life106", "macrocell"
# The R-pentomino has no symmetry. Its label and the tip of its arrow are on its only cell of row 2.
MARKED = '#C [[ LABEL 1 2 8 "foot" ARROW 5 7 1 2 8 ]]\nx = 3, y = 3, rule = {}\nb2o$2o$bo!'


def own(text, cell=(3, 4)):
    return Label.own(cell, Fraction(8)).with_text(text)


def places(pattern):
    """Where each label, or the tip of each arrow, is now."""
    tips = (label._replace(points=label.points[-1:]) for label in labels_in(pattern.comments))
    return [tip.box_at(pattern.generation)[:2] for tip in tips]


def from_corner(pattern):
    return [(x - pattern.bbox[0], y - pattern.bbox[1]) for x, y in places(pattern)]


def reopened(pattern, format):
    with warnings.catch_warnings(action="ignore"):
        return wlgol.loads(wlgol.dumps(pattern, format))


def test_a_setting_holds_for_the_later_labels_of_its_own_kind():
    first, arrow, second, third = labels_in(
        (
            '[[ LABEL 1 -2.5 -4 "a" LABELSIZE 30 FIXED COLOR LABEL RED ARROWSIZE 5',
            'ARROW 0 0 1/2 3 8 ]] text [[ LABEL 0 0 8 FIXED "b\\nc" LABELSIZE 18',
            'COLOUR LABEL 240 255 255 LABEL 0 0 8 "##G #G" ]]',
        )
    )
    assert first == ("LABEL", ((1, Fraction(-5, 2)),), -4, "a", ())
    assert arrow == ("ARROW", ((0, 0), (Fraction(1, 2), 3)), 8, "", (("SIZE", "5"),))
    assert (second.text(), second.settings) == ("b\nc", (("COLOR", "RED"), ("SIZE", "30 FIXED")))
    assert (third.text({"G": 7}), third.settings) == ("#G 7", ())


@pytest.mark.parametrize(
    "script", ["LABEL", "LABEL 1 2 3", 'LABEL 1 2 "a"', 'LABEL 1 2 0 "a"', "ARROW 1 2 3 4", "COLOR"]
)
def test_an_incomplete_command_is_no_label(script):
    assert labels_in((f"[[ {script} ]]",)) == ()


def lifeviewer_words(text):
    """The words outside texts, by LifeViewer's rule: a text runs to a word that ends in a quote."""
    outside, is_in_text = [], False
    for word in re.findall(r"[^ \t\r\n{}]+", text):
        if is_in_text or word[0] == '"':
            is_in_text = word[-1] != '"'
        else:
            outside.append(word)
    return outside


@pytest.mark.parametrize("format", FORMATS)
def test_any_text_survives_a_file_and_never_becomes_a_command(format):
    pieces = [*'"“”\\n#GP{}[]&; \n\xa0\u2060é生😀!$', " ]] ", "[/code]", "&amp;", '" PASTE o! 9 9']
    pieces += "x = 1, y = 1", "@RULE A", "Rule: B2/S"
    generator, glider = random.Random(1), wlgol.loads("bo$2bo$3o!")
    for _ in range(150):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 8)))
        comments = added((), [own(text)])
        back = reopened(glider.with_comments(comments), format)
        assert back == glider
        assert [label.text({"G": 0, "P": 5}) for label in labels_in(back.comments)] == [text]
        assert lifeviewer_words(comments[-1]) == ["[[", "LABEL", "3", "4", "8", "]]"]
        assert not re.search(r"\[/code|&amp;|#[GP]", comments[-1])


@pytest.mark.parametrize("before", [(), ("Name: a", "", "b  c"), ("[[ LABELT 5 9 0 ZOOM 4 ]] d",)])
def test_adding_and_deleting_a_label_leaves_the_other_comments(before):
    label = own("in")
    comments = exchanged(before, None, label)
    assert labels_in(comments) == (label,)
    assert comments[: len(before)] == before
    assert exchanged(comments, label, None) == before


def test_a_change_rewrites_only_the_words_that_differ():
    comments = ('see [[ GPS 5  LABELSIZE 9 LABEL 1.0  2 8 "a" "hello" LABEL 5 5 8 "b" ]] now',)
    a, _ = labels_in(comments)
    assert exchanged(comments, a, a.moved(0, 3).with_text("c")) == (
        comments[0].replace('2 8 "a"', '5 8 "c"'),
    )
    assert exchanged(comments, a, None) == (comments[0].replace('LABEL 1.0  2 8 "a" ', ""),)
    assert changed(comments, lambda label: None) == ('see [[ GPS 5  "hello" ]] now',)


@pytest.mark.parametrize("before", ["[[ ZOOM 4", '[[ T 5 "never closed'])
def test_a_label_can_follow_a_script_that_was_left_open(before):
    assert labels_in(added((before,), [own("a")])) == (own("a"),)


def test_a_label_that_could_not_be_read_back_is_refused(monkeypatch):
    with pytest.raises(wlgol.LimitError, match="too far out"):
        added((), [own("a", (10**40, 0))])
    monkeypatch.setattr(viewer_script, "MAX_WORDS", 20)
    with pytest.raises(wlgol.LimitError, match="too many labels"):
        added((), [own(str(number)) for number in range(5)])


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B2/S34H", "R1,C0,S2-3,B3,NL", "B3/S23:T8,8", "B3/S23:K8*,8"]
)
def test_labels_stay_on_their_cell_through_any_moves_and_turns(rule):
    generator = random.Random(rule)
    pattern = wlgol.loads("#CXRLE Pos=0,0\n" + MARKED.format(rule))
    foot = pattern.crop(1, 2, 1, 1)
    for _ in range(30):
        dx, turns = 2 * generator.randint(-3, 3), generator.randrange(6)
        move = generator.choice(
            [
                lambda each, dx=dx: each.translate(dx, 2),
                lambda each, turns=turns: each.rotate(
                    2 * turns if "L" in rule else turns, about=(0, 0)
                ),
                lambda each: each.flip_x(about=(0, 0)),
            ]
        )
        pattern, foot = move(pattern), move(foot)
        if generator.random() < 0.3:  # reading the comments in between must make no difference
            assert places(pattern)[0] == foot.bbox[:2]
    assert places(pickle.loads(pickle.dumps(pattern)))[0] == foot.bbox[:2]


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "R1,C0,S2-3,B3,NL"])
def test_every_orientation_and_the_canonical_form_keep_the_labels(rule):
    pattern = wlgol.loads(MARKED.format(rule)).translate(10, -6)
    for image in pattern.orientations():
        assert all(image[cell] for cell in places(image))
        assert places(image.canonical()) == places(pattern.canonical())


def test_a_pattern_without_labels_keeps_its_very_comments():
    pattern = wlgol.loads("#C [[ ZOOM 4 ]] and LABEL 1 2 3\nbo$2bo$3o!")
    assert pattern.rotate().translate(4, 5).with_generation(9).comments == pattern.comments


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T40,40"])
def test_files_and_posts_keep_labels_beside_cells_that_have_run(rule, format):
    script = (
        '[[ LABEL 9 9 8 "a" LABELTRACK 1/4 1/4 LABEL 1 1 8 "b" LABELT 4 99 2 LABEL 2 2 8 "c" ]]'
    )
    pattern = wlgol.loads(f"#CXRLE Pos=0,0\n#C {script}\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!")
    later = pattern.advance(20).translate(-7, 3).rotate()
    assert from_corner(later)[1] == (1, 1)
    assert from_corner(reopened(later, format)) == from_corner(later)
    posted = wlgol.loads(as_posted(later))
    assert from_corner(posted.advance(8)) == from_corner(later.advance(8))
    assert labels_in(posted.comments)[2].setting("T") == "0 79 2"


def test_a_label_whose_time_is_over_is_not_posted():
    pattern = wlgol.loads('#C [[ LABELT 0 3 0 LABEL 0 0 8 "a" ]]\n3o!')
    assert "LABEL" in as_posted(pattern.advance(3))
    assert "LABEL" not in as_posted(pattern.advance(4))


def test_labels_go_with_cells_that_are_centred_on_a_grid():
    assert from_corner(wlgol.loads(MARKED.format("B3/S23"), rule="Life:T30,20")) == [(1, 2)] * 2
    far = "#CXRLE Pos=100,100\n" + MARKED.format("B3/S23").replace("1 2 8", "101 102 8")
    assert from_corner(wlgol.loads(far, rule="Life:P30,20")) == [(1, 2)] * 2


@pytest.mark.parametrize("rule", [None, "Life", "Life:T50,50"])
def test_on_the_grid_that_a_file_names_labels_count_from_the_middle_as_in_lifeviewer(rule):
    assert from_corner(wlgol.loads(MARKED.format("B3/S23:T30,20"), rule=rule)) == [(2, 3)] * 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("PASTE 2o$2o! 10 -4", "PASTE 2o$2o! 13 -9"),
        ("PASTE glider RCW", "PASTE glider 3 -5 RCW"),
        ("PASTE RANDCELLS 8 8 1 1", "PASTE RANDCELLS 8 8 4 -4"),
        ("PASTE", "PASTE"),
    ],
)
def test_later_pastes_move_with_the_cells(before, after):
    pattern = wlgol.load("block").with_comments([f"[[ PASTET 30 {before} ]]"])
    assert pattern.translate(3, -5).comments == (f"[[ PASTET 30 {after} ]]",)
