"""The window's flags and figures, and what it stored, in release 1.0.0. Only ever add to this."""

import shutil
from pathlib import Path

import pytest

from tests.release.test_python import STORED

FLAGS = "--tps 60 --cell-size 4 --theme dark --stats --rule Life --engine auto --threads 1"
FLAGS += " --max-memory 64"
FIELDS = {"generation", "population", "frames", "cells_repainted", "frame_us_p50", "frame_us_p99"}
FIELDS |= {"presented", "missed", "interval_us_p50", "interval_us_p99", "final"}


def folder(sway, kind, name=""):
    path = Path(sway.env[f"XDG_{kind}_HOME"], "wlgol", name)
    path.mkdir(parents=True, exist_ok=True)
    return path


def test_flags_and_statistics(sway):
    pointer = sway.input
    app = sway.start_wlgol("glider", "--run", *FLAGS.split())
    app.wait_for_frames(10)
    pointer.press("g")
    app.wait_for_frames(app.frames() + 10)
    assert app.stop() == 0
    assert FIELDS | {"input_to_commit_us_p50", "input_to_commit_us_p99"} <= app.stats()[-1].keys()


def test_the_wallpaper_takes_the_same_flags(sway):
    app = sway.start_wlgol("wallpaper", "glider", *FLAGS.split())
    app.wait_for_frames(10)
    assert app.stop() == 0
    assert app.stats()[-1]["population"] == 5


@pytest.mark.parametrize(
    ("name", "generation", "population"), [("drawn", 1, 26), ("star-wars", 3, 21), ("seen", 2, 43)]
)
def test_recovery_files_open(sway, name, generation, population):
    shutil.copy(STORED / "recovery" / f"{name}.wlgol", folder(sway, "STATE", "recovery"))
    app = sway.start_wlgol("--stats")
    assert app.stop() == 0
    final = app.stats()[-1]
    assert (final["generation"], final["population"]) == (generation, population)


def test_settings_with_every_key_apply_without_a_warning(sway):
    shutil.copy(STORED / "settings.toml", folder(sway, "CONFIG"))
    keyboard = sway.input
    app = sway.start_wlgol("blinker", "--stats")
    assert (0xFF, 0xD1, 0x66) in {colour for _, colour in sway.screenshot().getcolors(1 << 20)}
    frames = app.frames()
    keyboard.press("c")  # these settings make it the key that steps
    app.wait_for_frames(frames + 1)
    assert app.stop() == 0
    assert app.stats()[-1]["generation"] == 1
    assert [line for line in app.stderr() if not line.startswith("{")] == []
