"""Rule files as people write them, and the messages for their mistakes."""

import gc
import random
import zipfile
from pathlib import Path

import pytest

from tests.engines.helpers import MEGABYTE, leave_room
from tests.tables import fuzzing
from tests.tables.helpers import HEAD, advanced, rule_from
from wlgol import LimitError, Rule, RuleError
from wlgol.life.families.tables import transitions
from wlgol.life.rule import dynamics_of
from wlgol.life.rule_places import MAX_RULE_FILE
from wlgol.store import _store
from wlgol.watch import Cancelled, watching

GOLLY = Path("/usr/share/golly")
CLEAN = HEAD + "var a={0,1,2}\nvar b={0,1,2}\n0,1,0,0,0,2\n2,a,b,0,0,1\n"
TREE = "@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
NODES = "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def many_states(count, symmetry="none"):
    states = ",".join(map(str, range(count)))
    variables = "".join(f"var {name}={{{states}}}\n" for name in "abcdefghi")
    return f"@TABLE\nn_states:{count}\nneighborhood:Moore\nsymmetries:{symmetry}\n{variables}"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("@TABLE", "by Andr\xe9\n@TABLE # at last").encode("latin-1"),
        CLEAN.rstrip(),
        CLEAN + "\x1a",
        CLEAN.replace("\n", " \t\n\n    "),
        CLEAN.replace(",", ",\xa0"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(":", ": ").replace("n_states", "N_STATES").replace("var", "Var"),
        CLEAN.replace("a={", "a{").replace("b={0,1,2}", "b=a"),
        CLEAN.replace("2}", "2]"),
        CLEAN.replace("var a", "var 0carry").replace(",a,", ",0carry,"),
        CLEAN.replace("var a", "var B").replace(",a,", ",B,"),
        CLEAN.replace("0,1,0,0,0,2", "0,,1,0,0,0,2,1, and a remark"),
        CLEAN.replace("0,1,0,0,0,2", "var two={2}\n0,1,0,0,0,two # one state needs no binding"),
        CLEAN.replace("var a", "010002\nvar a={1}\nvar a"),
        CLEAN.replace("rotate4", "none") + "symmetries:rotate4\n",
        CLEAN.replace("@RULE Test\n", ""),
        CLEAN.replace("@TABLE", "  @TREE is what Golly prefers\n@NUTSHELL\n0, 1 -> 2\n@TABLE"),
        CLEAN + "@TREE\nnever read\n",
        CLEAN + "@RULE Next\n@COLORS\n1 1 1 1\n",
    ],
)
def test_other_ways_to_write_a_table_give_the_same_rule(data):
    clean, other = dynamics_of(rule_from(CLEAN)), dynamics_of(rule_from(data))
    assert (other, other.colours) == (clean, clean.colours)
    assert rule_from(other.text) == rule_from(CLEAN)


def test_a_cell_that_matches_no_line_keeps_its_state():
    cells = {(0, 0): 1, (1, 0): 2}
    assert advanced(rule_from(HEAD), cells, 5) == cells


def test_bound_variables_are_tried_before_symmetries_and_in_listed_order():
    text = HEAD + "var a={2,1}\nvar b={0,1,2}\n0,a,0,b,0,a\n"
    assert advanced(rule_from(text), {(0, -1): 1, (0, 1): 2}, 1)[0, 0] == 2
    assert advanced(rule_from(text.replace("2,1}", "1,2}")), {(0, -1): 2, (0, 1): 1}, 1)[0, 0] == 1


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("@TABLE\n0,1,0,0,0,1", 2, "expected n_states: before '0,1,0,0,0,1'"),
        ("@TABLE\nn_states:2\nneighborhood:Moore", 3, "the table does not set symmetries"),
        (HEAD.replace(":3", ":257"), 3, "n_states must be from 2 to 256, not '257'"),
        (HEAD.replace("vonNeumann", "Margolus"), 4, "the neighborhood must be one of vonNeumann"),
        (HEAD.replace("rotate4", "rotate8"), 5, "vonNeumann has no symmetry 'rotate8'; use none"),
        (CLEAN + "n_states:4", 10, "n_states cannot change"),
        (HEAD + "\n# note\n0,1,0,0,0", 8, "expected 6 states for vonNeumann, not 5"),
        (HEAD + "01000", 6, "expected 6 states for vonNeumann, not 5"),
        (HEAD + "0,1,0,0,3,1", 6, "there is no state '3', as n_states is 3"),
        (HEAD + "0,1,0,0,-1,1", 6, "'-1' is neither a state nor a variable"),
        (HEAD + "var a={0,b}", 6, "'b' is neither a state nor a variable"),
        (HEAD + "var a={}", 6, "a variable needs a name and some states"),
        (HEAD + "0,\x1b[2J,0,0,0,1", 6, "'[2J' is neither"),
        (CLEAN + "0,a,0,0,0,b", 10, "the new state is 'b', which the line does not bind"),
        (CLEAN + "a,0,0,b,0,1", 10, "empty space must stay empty, but a 0 among 0s becomes 1"),
        (many_states(256) + "1,a,a,b,b,c,c,0,0,2", 14, "variables and symmetries make more than"),
        ("@TREE\nnum_states=2\n1 0 1", 3, "expected num_neighbors="),
        (TREE.replace("=4", "=6"), 4, "num_neighbors must be 4 or 8, not 6"),
        (TREE + "1 0", 6, "expected a level and 2 numbers, not '1 0'"),
        (TREE + "1 0 2", 6, "there is no state 2"),
        (TREE + "1 0 1\n2 0 1", 7, "node 1 is not an earlier node of level 1"),
        (TREE + "1 0 1\n3 0 0", 7, "node 0 is not an earlier node of level 2"),
        (TREE + "1 0 1", 6, "the tree has 1 nodes, but num_nodes is 5"),
        (TREE + NODES.replace("5 3 3", "4 2 2"), 10, "the last node is the root"),
        (TREE + NODES.replace("1 0 1", "1 1 1"), 2, "empty space must stay empty"),
    ],
)
def test_a_mistake_gives_its_file_line_and_cause(tmp_path, text, line, cause):
    path = tmp_path / "Test.rule"
    path.write_text(text)
    with pytest.raises(RuleError) as raised:
        Rule.from_file(path)
    assert str(raised.value).startswith(f"{path}, line {line}: {cause}")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"x = 1, y = 1\no!", "there is no @TABLE or @TREE section"),
        (b"@RULE a:b\n", "'a:b' cannot be the name of a rule"),
        (CLEAN.encode("utf-16"), "is UTF-16 text; save it as UTF-8"),
        (b"#" * (MAX_RULE_FILE + 1), "a rule file has at most 16 MiB"),
        (b"\n" * MAX_RULE_FILE, "a rule file has at most 1,048,576 lines"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_rule(tmp_path, data, cause):
    if data:
        (tmp_path / "Test.rule").write_bytes(data)
    with pytest.raises(RuleError, match=rf"Test\.rule: {cause}"):
        Rule.from_file(tmp_path / "Test.rule")


def explosive():
    """Each line looks for its own pair of states anywhere, so a diagram must recall them all."""
    lines = (f"1,{n},{n + 1},a,b,c,d,e,f,{n}\n" for n in range(2, 250, 2))
    return many_states(256, "permute") + "".join(lines)


def test_a_table_with_no_small_diagram_is_refused(monkeypatch):
    monkeypatch.setattr(transitions, "MAX_STEPS", 1 << 22)  # the real limit takes seconds to reach
    with pytest.raises(RuleError, match=r"line \d+: the transitions up to here combine in too"):
        rule_from(explosive())


def test_compiling_keeps_to_the_budget_and_returns_its_memory():
    leave_room(4 * MEGABYTE)
    before = _store.usage().charged
    try:
        with pytest.raises(LimitError, match=r"Test\.rule: the rule needs more than the memory"):
            rule_from(explosive())
        rule = rule_from(many_states(64) + "1,a,2,b,c,3,d,e,f,5")
        gc.collect()
        assert _store.usage().charged > before
        del rule
        assert _store.usage().charged == before
    finally:
        _store.set_budget(_store.default_budget())


def test_compiling_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        rule_from(explosive())


def test_permute_is_not_expanded():
    rule = rule_from(many_states(9, "permute") + "0,1,2,3,4,5,6,7,8,8")
    ring = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    assert advanced(rule, dict(zip(ring, [5, 3, 8, 1, 2, 7, 4, 6], strict=True)), 1)[0, 0] == 8


@pytest.mark.parametrize(
    ("section", "colours"),
    [
        ("", (0x303030, 0xFF0000, 0xFFFF00)),
        ("0 0 0 0\n2 1 2 3 dark # blue\n9 1 1 1\nprose", (0, 0xFF0000, 0x010203)),
        ("0 0 255 0 255 0\n", (0x303030, 0x0000FF, 0x00FF00)),
        ("1 9 9 9\n0 0 255 0 255 0 blue to green\n2, 300, 0, 0", (0x303030, 0x0000FF, 0xFF0000)),
    ],
)
def test_colours(section, colours):
    assert dynamics_of(rule_from(f"{HEAD}@COLORS\n{section}")).colours == colours


def test_names_of_states():
    dynamics = dynamics_of(rule_from(HEAD + "@NAMES\n# remark\n0 off\n 2\twire #2\x1b!\n"))
    assert [dynamics.state_name(state) for state in range(3)] == ["off", None, "wire #2 !"]


def test_the_text_that_is_saved_holds_no_control_characters():
    rule = rule_from(HEAD.replace("@TABLE", "a\x1b[2J\0b\u202e\tc\n@TABLE"))
    assert dynamics_of(rule).text.split("\n")[1] == "a [2J b \tc"


def test_every_rule_that_golly_ships_compiles():
    files = {path.stem: path.read_bytes() for path in GOLLY.glob("Rules/*.rule")}
    for archive in GOLLY.rglob("*.zip"):
        with zipfile.ZipFile(archive) as root:
            files |= {Path(n).stem: root.read(n) for n in root.namelist() if n.endswith(".rule")}
    states = {name: rule_from(data, name).states for name, data in files.items() if name[0] != "."}
    assert (states["AnimatedPixelArt"], states["Tempesti"], states["Flow6"]) == (253, 10, 6)


def test_mutated_files_give_a_rule_or_one_line():
    rng = random.Random(1)
    samples = fuzzing.samples()
    endings = {
        fuzzing.check(fuzzing.mutated(rng.choice(samples), samples, rng)) for _ in range(300)
    }
    assert len(endings) > 15
