import json
from pathlib import Path

import pytest

import wlgol


def test_summary(command):
    assert command("run", "r-pentomino", "-g", "1,103") == (
        0,
        "generation  1,103\npopulation  116\nbbox        501 x 525 at (-240, -258)\n"
        "rule        B3/S23\n",
        "",
    )


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_json(command, engine):
    options = "--json", "--engine", engine, "--threads", "2"
    assert command("run", "r-pentomino", "-g", "1103", *options).out == (
        '{"generation": 1103, "population": 116, "bbox": [-240, -258, 501, 525], '
        '"rule": "B3/S23"}\n'
    )


def test_json_integers_are_exact_and_no_cells_have_no_box(command):
    far = json.loads(command("run", "glider", "-g", "2^200", "--json").out)
    assert (far["generation"], far["bbox"]) == (2**200, [2**198, 2**198, 3, 3])
    dead = json.loads(command("run", "diehard", "-g", "1e3", "--rule", "23/3", "--json").out)
    assert dead == {"generation": 1000, "population": 0, "bbox": None, "rule": "B3/S23"}


def test_a_saved_run_goes_on_where_it_stopped(command):
    assert command("run", "acorn", "-g", "100", "-o", "a.mc.gz").out.startswith("generation  100")
    command("run", "a.mc.gz", "-g", "50", "-o", "a.mc.gz")
    saved = wlgol.load("a.mc.gz")
    assert (saved, saved.generation) == (wlgol.load("acorn").advance(150), 150)


def test_a_dash_prints_rle_alone(command):
    rle = "x = 3, y = 1, rule = B36/S23\n3o!\n"
    Path("a").write_text("OOO")
    assert command("run", "a", "--rule", "HighLife", "-o", "-") == (0, rle, "")
    assert command("convert", "a", "-", "--rule", "HighLife") == (0, rle, "")
    assert command("run", "a", "-o", "-", "--json")[:2] == (2, "")


def test_warnings_go_to_standard_error(command):
    warning = "wlgol: warning: a.lif: .lif cannot hold the generation (2)\n"
    assert command("run", "blinker", "-g", "2", "-o", "a.lif")[::2] == (0, warning)
