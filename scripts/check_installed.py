"""Runs an installed `wlgol` away from the checkout: the command, the library and the window.

Usage: python -m scripts.check_installed VENV
"""

import json
import sys
from pathlib import Path

from tests.compositors import Sway

# Golly's own copy, as people get it. Debian's golly package has it here.
GOLLY_FILE = Path("/usr/share/golly/Patterns/Life/Guns/golly-ticker.rle")
REPORT = (
    "import wlgol, wlgol.kernels._simd as s; print(wlgol.__file__, s.selected(), *s.available())"
)
RUN_A_SHIPPED_SCRIPT = "import wlgol; wlgol.window().do('script:density')"


def check(venv: Path):
    wlgol = venv / "bin/wlgol"
    with Sway() as sway:
        sway.env.pop("PYTHONPATH", None)
        away = {"cwd": sway.folder}

        path, variant, *variants = sway.run(venv / "bin/python", "-c", REPORT, **away).split()
        assert Path(path.decode()).is_relative_to(venv), path
        assert variant != b"baseline" or variants == [b"baseline"], "not on the vector path"

        summary = json.loads(sway.run(wlgol, "run", "r-pentomino", "-g", "1103", "--json", **away))
        assert summary["population"] == 116, summary

        app = sway.start(wlgol, GOLLY_FILE, "--run", "--stats", **away)
        app.wait_for(lambda: any(line["generation"] >= 10 for line in app.stats()), "ten ticks")
        first = sway.screenshot()
        app.wait_for(lambda: sway.screenshot() != first, "the picture to move")
        sway.run(venv / "bin/python", "-c", RUN_A_SHIPPED_SCRIPT, **away)
        assert app.stop() == 0, app.stderr()
        print(f"The installed wlgol ran {GOLLY_FILE.name} with {variant.decode()}:")
        print(app.stats()[-1])


if __name__ == "__main__":
    check(Path(sys.argv[1]).resolve())
