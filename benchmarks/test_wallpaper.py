"""A wallpaper's tick must cost no more after six minutes than after two."""

import time

import pytest

import wlgol
from wlgol.app.wallpaper import WallpaperPattern
from wlgol.cli.wallpaper import DEFAULT_TPS
from wlgol.life.engines.runner import Runner
from wlgol.view.theme import DARK


@pytest.mark.parametrize(
    ("name", "rule"), [("random:20x20:0.3:1", "Seeds"), ("gosper-gun", "Life")]
)
def test_growth_off_the_screen(benchmark, report_ratio, name, rule):
    wallpaper = WallpaperPattern(wlgol.load(name, rule=rule), Runner(), None)
    wallpaper.lay_out((1920, 1080), 1.0, DARK)

    def minute():
        began = time.process_time()
        for _ in range(60 * DEFAULT_TPS):
            wallpaper.advance(1)
        return time.process_time() - began

    second = [minute() for _ in range(5)][1]
    sixth = benchmark.pedantic(minute, rounds=1)
    report_ratio(f"wallpaper, {rule}: the sixth minute / the second", sixth / second, at_most=1.5)
