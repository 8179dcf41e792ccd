"""Tables evolve as a naive simulator and bgolly say, on each engine."""

import json
import random
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import wlgol
from tests import bgolly
from tests.tables.helpers import advanced, rule_from
from tests.tables.naive import KINDS, RandomTable
from tests.tiles.universes import to_cells
from wlgol import Rule
from wlgol.life.pattern import planes_of
from wlgol.life.rule import dynamics_of

ENGINES = "tiles", "hashlife"
GOLLY_RULES = Path("/usr/share/golly/Rules")
ANSWERS = json.loads((Path(__file__).parents[1] / "data/rule-answers.json").read_text())


@pytest.mark.parametrize("states", [4, 200])
@pytest.mark.parametrize(("neighbourhood", "symmetry"), KINDS)
def test_random_tables_agree_with_the_naive_simulator(neighbourhood, symmetry, states):
    rng = random.Random(f"{neighbourhood} {symmetry} {states}")
    table = RandomTable(rng, neighbourhood, symmetry, rng.randint(states * 3 // 4, states))
    cells, count = table.soup(rng, 9), rng.randint(2, 5)
    expected = table.advance(cells, count)
    assert expected != cells
    for engine in ENGINES:
        assert advanced(rule_from(table.text(), "Random"), cells, count, engine) == expected


@pytest.mark.parametrize("grid", ["T9,8", "P8,9", "K9,8*", "C8,8", "S8", "T9+2,8", "T0,8"])
def test_random_tables_on_bounded_grids(grid):
    rng = random.Random(grid)
    table = RandomTable(rng, "Moore", "none", 5)
    rule, cells = rule_from(table.text(), f"Random:{grid}"), table.soup(rng, 8)
    assert advanced(rule, cells, 6) == table.advance(cells, 6, dynamics_of(rule).grid)


@pytest.mark.parametrize(("neighbourhood", "symmetry"), KINDS)
def test_random_tables_agree_with_bgolly(tmp_path, neighbourhood, symmetry):
    rng = random.Random(f"bgolly {neighbourhood} {symmetry}")
    table = RandomTable(rng, neighbourhood, symmetry, rng.randint(3, 12))
    if (neighbourhood, symmetry) == ("Moore", "permute"):
        del table.lines[3:]  # bgolly expands each line into thousands
    (tmp_path / "Random.rule").write_text(table.text())
    cells = table.soup(rng, 20)
    expected = bgolly.advance("Random", cells, 0, 21, "RuleLoader", rules=tmp_path)
    for engine in ENGINES:
        assert advanced(Rule.from_file(tmp_path / "Random.rule"), cells, 21, engine) == expected


@pytest.mark.parametrize("name", ["JvN29", "Nobili32", "Hutton32"])
def test_von_neumanns_rules_agree_with_bgolly_on_a_soup_of_every_state(name):
    rng, rule = random.Random(name), Rule(name)
    cells = {cell: rng.randrange(rule.states) for cell in product(range(200), range(200))}
    cells = {cell: state for cell, state in cells.items() if state}
    assert advanced(rule, cells, 2) == bgolly.advance(name, cells, 0, 2, "JvN")


@pytest.mark.parametrize("name", ["WireWorld", "Langtons-Loops"])
def test_built_in_tables_have_the_transitions_of_gollys_files(name):
    assert dynamics_of(Rule(name)).text is None
    assert Rule(name) == Rule.from_file(GOLLY_RULES / f"{name}.rule")


@pytest.mark.parametrize("name", ["Byl-Loop", "Chou-Reggia-1", "Evoloop", "SDSR-Loop"])
def test_a_table_and_the_tree_that_golly_made_of_it_are_one_rule(name):
    text = (GOLLY_RULES / f"{name}.rule").read_text("latin-1")
    assert rule_from(text.replace("@TABLE", "@SKIPPED")) == rule_from(text)


@pytest.mark.parametrize(
    "answer",
    [each for each in ANSWERS if "@RULE" in each["rle"]],
    ids=lambda answer: answer["rle"].split("\n")[0].split()[-1],
)
def test_recorded_answers(answer):
    pattern = wlgol.loads(answer["rle"])
    for engine in ["auto"] if pattern.rule.grid else ENGINES:
        later = pattern.advance(answer["generations"], engine=engine)
        states = Counter(str(state) for state in to_cells(planes_of(later)).values())
        assert (states, list(later.bbox[2:])) == (answer["states"], answer["size"])


@pytest.mark.parametrize(
    ("neighbourhood", "symmetry", "lattice", "count"),
    [
        ("Moore", "none", "square", 1),
        ("Moore", "reflect_horizontal", "square", 2),
        ("Moore", "rotate4", "square", 4),
        ("vonNeumann", "permute", "square", 8),
        ("hexagonal", "none", "hexagonal", 1),
        ("hexagonal", "rotate3", "hexagonal", 3),
        ("hexagonal", "rotate6reflect", "hexagonal", 12),
    ],
)
def test_a_pattern_evolves_alike_in_each_of_the_rules_symmetries(
    neighbourhood, symmetry, lattice, count
):
    rng = random.Random(7)
    table = RandomTable(rng, neighbourhood, symmetry, 4)
    rule, cells = rule_from(table.text(), "Random"), table.soup(rng, 10)
    dynamics, later = dynamics_of(rule), advanced(rule, cells, 3)
    assert (dynamics.lattice.name, len(dynamics.symmetries)) == (lattice, count)
    for turn in dynamics.symmetries:
        turned = advanced(rule, {turn.map(*cell): state for cell, state in cells.items()}, 3)
        assert turned == {turn.map(*cell): state for cell, state in later.items()}


def test_a_trees_symmetries_are_found():
    names = "Life", "Evoloop", "Langtons-Ant"
    rules = [Rule.from_file(GOLLY_RULES / f"{name}.rule") for name in names]
    assert [len(dynamics_of(rule).symmetries) for rule in rules] == [8, 4, 1]
