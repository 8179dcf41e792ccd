"""Which table a name means, and how a table is stored."""

import pickle

import pytest

import wlgol
from tests.tables.helpers import HEAD, rule_from
from wlgol import Rule, RuleError
from wlgol.life.rule import (
    RuleFile,
    carrying,
    dynamics_of,
    find_rule,
    inline_text,
    restore_rule,
    set_rule_folders,
)
from wlgol.life.rule_names import UnknownRuleError


def table(states):
    return HEAD.replace(":3", f":{states}")


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Each folder that is searched, in order."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "usr"))
    names = "chosen", "beside", "data/wlgol/rules", ".golly/Rules", "usr/golly/Rules"
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.mkdir(parents=True)
    set_rule_folders(paths[:1])
    yield paths
    set_rule_folders([])


def test_the_order_of_the_search(folders):
    for states, folder in enumerate(folders, 11):
        (folder / "WireWorld.rule").write_text(table(states))
    inside = {"WireWorld.rule": RuleFile(table(10), "inside")}
    found = [find_rule("WireWorld", embedded=inside.get, beside=folders[1])]
    for folder in folders:
        found.append(find_rule("WireWorld", beside=folders[1]))
        (folder / "WireWorld.rule").unlink()
    assert [rule.states for rule in found] == [10, 11, 12, 13, 14, 4]
    assert [bool(inline_text(rule)) for rule in found] == [True] * 3 + [False] * 3


def test_only_an_embedded_table_changes_what_a_notation_means(folders):
    for name in "Life", "B3_S23", "LifeHistory", "HighLife":
        (folders[1] / f"{name}.rule").write_text(table(9))
        (folders[2] / f"{name}.rule").write_text(table(8))
    names = "Life", "B3/S23", "LifeHistory", "HighLife"
    assert [find_rule(name, beside=folders[1]).states for name in names] == [2, 2, 7, 9]
    assert Rule("HighLife") == "B36/S23"
    assert rule_from(table(5), "Life").states == 5


@pytest.mark.parametrize("name", ["Maple", "W1", "B9", "FooHistory", "My rule", "3D"])
def test_a_table_may_have_a_name_that_looks_like_a_faulty_notation(folders, name):
    (folders[4] / f"{name}.rule").write_text(table(5))
    rule = Rule(f" {name} : t8")
    assert (str(rule), rule.states) == (f"{name}:T8,8", 5)


@pytest.mark.parametrize("name", ["../Outside", "..\\Outside", "{}/Outside", "Out\0side"])
def test_a_name_cannot_leave_its_folder(folders, tmp_path, name):
    (tmp_path / "Outside.rule").write_text(table(5))
    with pytest.raises(UnknownRuleError):
        find_rule(name.format(tmp_path), beside=folders[1])


def test_built_in_names_ignore_case_and_have_old_forms():
    names = "wireworld", "Langton's Loops", "JvN-29", "JvN-32", "modJvN-32:T9"
    spellings = ["WireWorld", "Langtons-Loops", "JvN29", "Nobili32", "Hutton32:T9,9"]
    assert [str(Rule(name)) for name in names] == spellings


def test_looks_come_from_an_override_then_the_file_then_the_shared_file(folders):
    (folders[2] / "Foo-Bar.rule").write_text("@RULE Foo-Bar\n@NAMES\n1 mine")
    (folders[4] / "Foo-Bar.rule").write_text(HEAD + "@NAMES\n1 theirs")
    (folders[4] / "Foo-shared.rule").write_text("@NAMES\n1 shared\n@COLORS\n1 0 0 7")
    (folders[2] / "WireWorld.rule").write_text("@COLORS\n1 0 0 9")
    found = dynamics_of(Rule("Foo-Bar"))
    text = found.text
    assert (found.state_name(1), found.colours[1]) == ("mine", 7)
    assert text == HEAD.replace("Test", "Foo-Bar") + "@NAMES\n1 mine\n@COLORS\n1 0 0 7\n"
    assert dynamics_of(Rule("WireWorld")).colours[1:3] == (9, 0xFFFFFF)


def test_the_older_files_hold_one_section_each(folders):
    (folders[0] / "Test.table").write_text(HEAD.partition("@TABLE\n")[2] + "0,1,0,0,0,2")
    (folders[0] / "Test.colors").write_text("gradient = 0 0 1 0 0 3\ncolor=0 0 0 5")
    rule = Rule("Test")
    assert rule == rule_from(HEAD + "010002") == Rule.from_file(folders[0] / "Test.table")
    assert dynamics_of(rule).colours == (5, 1, 3)
    assert "\n@COLORS\n0 0 1 0 0 3\n0 0 0 5\n" in inline_text(rule)
    (folders[0] / "Bad.tree").write_text("\nnum_states=1")
    with pytest.raises(RuleError, match=r"Bad\.tree, line 2: num_states"):
        Rule("Bad")


def test_an_unknown_name_gets_the_nearest_and_the_places(folders):
    (folders[4] / "Evoloop.rule").write_text(HEAD)
    with pytest.raises(UnknownRuleError) as raised:
        find_rule("EvoLoops", embedded={}.get, beside=folders[1])
    assert str(raised.value) == (
        "no rule is named 'EvoLoops' (did you mean Evoloop?). If it is a table, paste its @RULE "
        "text in the window, or put EvoLoops.rule in ~/data/wlgol/rules. Searched the pattern, "
        "~/chosen, ~/beside, ~/data/wlgol/rules, ~/.golly/Rules, ~/usr/golly/Rules"
    )
    with pytest.raises(UnknownRuleError, match=r"did you mean Vote\?"):
        Rule("Vote for Life")


def test_a_table_is_its_name_and_its_transitions():
    rule = rule_from(HEAD + "0,1,0,0,0,2")
    assert rule == rule_from(HEAD + "# the same\n000102\n@COLORS\n1 1 1 1") == "Test"
    assert rule != rule_from(HEAD + "0,1,0,0,0,1")
    assert rule != rule_from(HEAD + "0,1,0,0,0,2", "Other")
    with pytest.raises(RuleError):
        wlgol.Pattern(rule) | wlgol.Pattern(rule_from(HEAD))


def test_a_stored_table_does_not_depend_on_files(folders):
    path = folders[2] / "Test.rule"
    path.write_text(HEAD + "0,1,0,0,0,2\n@COLORS\n1 0 0 7")
    pattern = wlgol.Pattern.from_cells([(0, 0)], "Test:T9,9")
    expected, text = pattern.advance(1).population, dynamics_of(pattern.rule).text
    stored = pickle.dumps((pattern, pattern.rule, Rule("WireWorld")))
    del pattern
    path.write_text(table(9))
    (folders[2] / "WireWorld.rule").write_text(table(9))

    pattern, rule, wireworld = pickle.loads(stored)
    assert rule == pattern.rule == restore_rule("Test:T9,9", text)
    assert (pattern.advance(1).population, expected, wireworld.states) == (5, 5, 4)
    assert (dynamics_of(rule).colours[1], inline_text(rule)) == (7, text)


def test_a_table_in_use_is_not_compiled_again():
    first = dynamics_of(rule_from(HEAD, "Test:T9"))
    assert dynamics_of(restore_rule("Test:T20", first.text)).diagram is first.diagram


def test_the_current_table_can_be_put_on_another_grid():
    with carrying([rule_from(HEAD, "Test:T9")]):
        assert Rule("Test") == rule_from(HEAD)
        assert inline_text(Rule("Test:P20")) == HEAD
        assert Rule("Life") == "B3/S23"
    with pytest.raises(UnknownRuleError):
        Rule("Test")
