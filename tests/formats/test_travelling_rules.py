"""Rule tables inside a pattern, in its zip, beside it, or in a folder given by --rules."""

import textwrap
from pathlib import Path

import pytest

import wlgol
from tests.formats import corpus
from tests.formats.test_archive import in_empty_folder, zipped  # noqa: F401
from wlgol.cli import main
from wlgol.formats.reading import parse, read
from wlgol.life.rule import set_rule_folders


@pytest.fixture(autouse=True)
def no_rule_folders():
    yield
    set_rule_folders([])


def table(name="Turn", state=2):
    """A rule in which 1 becomes `state`."""
    settings = "n_states:6\nneighborhood:vonNeumann\nsymmetries:none"
    return f"@RULE {name}\nSample:\nx = 1, y = 1\nA!\n@TABLE\n{settings}\n1,0,0,0,0,{state}\n"


def dot(name="Turn"):
    return f"x = 1, y = 1, rule = {name}\nA!\n"


def becomes(pattern):
    return pattern.advance()[0, 0]


@pytest.mark.parametrize(
    "text",
    [
        dot() + table(),
        (dot() + table()).replace("\n", "\r\n"),
        textwrap.indent(dot() + table(), "    "),
        textwrap.indent(dot() + table(), "> "),
        f"```\n{dot()}{table()}```",
        f"[code]{dot()}{table()}[/code]",
        f"{dot()}```\n{table()}```",
        f"{dot()}[code]{table()}[/code]",
        f"{dot()}Code: Select all\n{table()}",
        dot("Turn(2)") + table("Turn(2)"),
        dot("Turn:T8") + table(),
        dot() + table().replace("Sample:", "@NAMES\n1 one\n@SAMPLE"),
        "o!\n" + table(),
        table() + dot(),
        "[M2]\n#R Turn\n1 0 1 0 0\n" + table(),
        *(dot(name) + table(name) for name in ("Life", "B3/S23", "WireWorld", "LifeHistory")),
    ],
)
def test_an_inline_rule_is_used_and_saved(text):
    loaded = parse(text, "in")
    assert (becomes(loaded.pattern), loaded.pattern.comments, loaded.warnings) == (2, (), ())
    assert wlgol.loads(wlgol.dumps(loaded.pattern)) == loaded.pattern


def test_the_rule_is_found_among_others_and_before_a_remark():
    loaded = parse(dot("Turn a remark") + table("Other", 3) + table(), "in")
    assert (becomes(loaded.pattern), loaded.pattern.comments) == (2, ("a remark",))
    assert loaded.warnings == ("in: ignored its inline rule Other",)


def test_a_post_with_the_rule_in_a_block_of_its_own():
    post = f"The rule:\n[code]{table()}[/code]\nand a dot:\n[code]\n{dot()}[/code]"
    assert becomes(parse(post, "in").pattern) == 2


def test_an_inline_rule_that_is_not_used_is_reported():
    loaded = parse(dot("Life") + "Prose.\n" + table(), "in")
    assert loaded.warnings == ("in: ignored its inline rule Turn",)
    assert (loaded.lossy, loaded.pattern.comments) == (True, ("Prose.",))


def test_an_inline_rule_of_another_name_is_mentioned():
    with pytest.raises(wlgol.RuleError, match=r"named 'turn'.*\. Its inline rule is Turn$"):
        parse(dot("turn") + table(), "in")


def test_a_rule_file_copied_with_its_fences():
    Path("Turn.rule").write_text(f"```\n{table()}```\n")
    Path("a.rle").write_text(dot())
    assert becomes(wlgol.load("a.rle")) == 2


@pytest.mark.parametrize("name", ["Turn.rule.txt", "Turn (1).rule", "Turn.RULE"])
def test_a_rule_file_that_a_browser_renamed_is_pointed_out(name):
    Path(name).write_text(table())
    Path("a.rle").write_text(dot())
    with pytest.raises(wlgol.RuleError) as raised:
        wlgol.load("a.rle")
    assert f"the table in ./{name}, rename that to Turn.rule." in str(raised.value)


def test_a_files_name_is_not_a_rules():
    with pytest.raises(wlgol.RuleError, match="without its folder or extension"):
        wlgol.Rule("rules/Turn.rule")


@pytest.mark.parametrize("stem", ["Turn (1)", "Life(2)", "a;b", "a,b=c"])
def test_any_name_from_a_file_survives_saving(stem):
    Path(f"{stem}.rule").write_text(table().removeprefix("@RULE Turn"))
    pattern = wlgol.Pattern.from_cells([(0, 0)], wlgol.Rule.from_file(f"{stem}.rule"))
    assert wlgol.loads(wlgol.dumps(pattern)) == pattern


def test_mistakes_give_the_line_in_the_whole_file():
    with pytest.raises(wlgol.RuleError, match=r"a\.rle.{1,7}11: "):
        parse(dot() + table(state=9), "a.rle")
    with pytest.raises(wlgol.PatternError, match=r"^Turn.rule: is a rule file, not a pattern"):
        parse(table(), "Turn.rule")
    with pytest.raises(wlgol.LimitError, match="100 rules"):
        parse(dot() + table() * 101, "in")


def test_the_order_of_the_places(capsys):
    def result(name):
        assert main(["run", name, "-g", "1", "-o", "-", "--rules", "chosen"]) == 0
        return wlgol.loads(capsys.readouterr().out)[0, 0]

    for folder in ("chosen", "here"):
        Path(folder).mkdir()
    Path("here/a.rle").write_text(dot())
    Path("here/Turn.rule").write_text(table(state=2))
    assert result("here/a.rle") == 2
    Path("chosen/Turn.rule").write_text(table(state=3))
    assert result("here/a.rle") == 3
    rules = {"a/Turn.rule": table(state=0), "b/Turn.rule": table(state=4)}
    members = {"b/plain.rle": dot(), "b/inline.rle": dot() + table(state=5)}
    Path("here/a.zip").write_bytes(zipped(rules | members))
    assert (result("here/a.zip/b/plain.rle"), result("here/a.zip/b/inline.rle")) == (4, 5)
    assert main(["run", "glider", "--rules", "nowhere"]) == 2


def test_the_table_that_is_asked_for_wins_over_an_embedded_one():
    Path("a.rle").write_text(dot() + table(state=2))
    Path("Turn.rule").write_text(table(state=2))
    assert read("a.rle").warnings == read("a.rle", "Turn").omitted == ()

    Path("Turn.rule").write_text(table(state=3))
    own, asked = read("a.rle"), read("a.rle", "Turn:T9")
    assert (becomes(own.pattern), becomes(asked.pattern)) == (2, 3)
    assert own.warnings[0].startswith("a.rle: its inline rule Turn differs from the rule file")
    assert asked.omitted == ("the inline rule Turn",)


def test_a_table_comes_before_a_name_from_the_forum(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert wlgol.Rule("Arrow").states == 2
    Path("wlgol/rules").mkdir(parents=True)
    Path("wlgol/rules/Arrow.rule").write_text(table("Arrow"))
    assert wlgol.Rule("Arrow").states == 6


def test_the_users_rule_may_name_a_table_that_came_with_the_pattern():
    loaded = parse(dot() + table(), "in", "Turn:P9")
    assert (str(loaded.pattern.rule), becomes(loaded.pattern), loaded.lossy) == (
        "Turn:P9,9",
        2,
        False,
    )


def test_a_rule_from_beside_the_pattern_goes_with_it(tmp_path):
    for folder in ("here", "there"):
        Path(folder).mkdir()
    Path("here/a.rle").write_text(dot())
    Path("here/Turn.rule").write_text(table())
    pattern = wlgol.load("here/a.rle")
    wlgol.save(pattern, "there/a.rle")
    assert wlgol.load("there/a.rle") == pattern
    with pytest.raises(wlgol.PatternError, match=r"\.mc cannot hold the table of Turn; use \.rle"):
        wlgol.save(pattern, "there/a.mc")

    # bgolly 3.3 ignores an inline rule, so it gets that part of the text as a file.
    Path("there/Turn.rule").write_text(Path("there/a.rle").read_text().partition("!\n\n")[2])
    with pytest.warns(UserWarning, match="cannot hold the table"):
        wlgol.save(pattern, "there/a.mc")
    for path in ("there/a.rle", "there/a.mc"):
        assert corpus.run_bgolly(path, pattern, 1, tmp_path / "there")[0] == pattern.advance()


def test_installed_and_built_in_tables_are_saved_by_name():
    for name in ("WireWorld", "Codd"):
        assert wlgol.dumps(wlgol.loads(dot(name))) == dot(name)


@pytest.mark.parametrize("name", ["../Turn", "/tmp/../Turn", "..\\Turn"])
def test_a_rules_name_cannot_point_outside_its_folder(name):
    Path("here").mkdir()
    Path("Turn.rule").write_text(table())
    Path("here/a.rle").write_text(dot(name))
    with pytest.raises(wlgol.RuleError):
        read("here/a.rle")
