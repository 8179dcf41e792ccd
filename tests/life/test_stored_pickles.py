"""Pickles that releases have written. The files are never changed."""

import pickle
from pathlib import Path

import pytest

import wlgol
from wlgol.life.rule import dynamics_of, set_rule_folders

DATA = Path(__file__).parents[1] / "data"


def stored(name):
    return pickle.loads((DATA / name).read_bytes())


@pytest.fixture(autouse=True)
def other_tables_of_the_same_names(tmp_path):
    for name in "Drift", "WireWorld":
        table = "@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:none\n"
        (tmp_path / f"{name}.rule").write_text(table)
    set_rule_folders([tmp_path])
    yield
    set_rule_folders([])


def test_tables():
    drift, torus, wires = stored("pickles-2/rules.pickle")
    assert [drift, torus, wires] == ["Drift", "Drift:T8,6", "WireWorld"]
    assert [drift.states, torus.states, wires.states] == [3, 3, 4]
    assert drift == wlgol.Rule.from_file(DATA / "Drift.rule")
    assert dynamics_of(drift).colours == (0x000000, 0xFF8000, 0x0080FF)


def test_a_pattern_with_its_rules_text():
    drift = stored("pickles-2/patterns.pickle")["drift"]
    assert (drift.rule, drift.generation, drift.bbox) == ("Drift:T8,6", 3, (2, 0, 2, 2))
    assert drift.comments == ("Name: Drifters", "déjà vu")
    assert drift.to_numpy().tolist() == [[2, 1], [0, 2]]
    later = drift.advance(3)  # round the torus
    assert (later.bbox, later.to_numpy().tolist()) == ((-3, 0, 2, 2), [[1, 2], [0, 1]])
    assert wlgol.loads(wlgol.dumps(drift)) == drift


def test_a_pattern_of_a_built_in_table():
    wire = stored("pickles-2/patterns.pickle")["wire"]
    assert wire.to_numpy().tolist() == [[3, 2, 1, 3]]
    assert wire.advance().to_numpy().tolist() == [[3, 3, 2, 1]]
