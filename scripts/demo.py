"""`make run`: a Gosper gun on the user's desktop or, with none, in a private headless sway."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.compositors import Sway
from wlgol.errors import DisplayError
from wlgol.wayland.connection import Connection

ARGUMENTS = ("gosper-gun", "--run")
SECONDS = 5
SCREENSHOT = Path("build/screenshot.png")


def has_desktop():
    try:
        with Connection():
            return True
    except DisplayError:
        return False


def run_headless():
    print(f"No Wayland desktop: running for {SECONDS} seconds in a headless sway.", flush=True)
    if subprocess.run([Path(__file__).with_name("install-packages"), "headless"]).returncode:
        return 1
    SCREENSHOT.parent.mkdir(exist_ok=True)
    with Sway(size=(1100, 760), devices=False) as sway:
        app = sway.start_python("wlgol", *ARGUMENTS, "--stats", debug=False)
        app.wait_for(app.stats, "the first frame")
        time.sleep(SECONDS)
        sway.screenshot().save(SCREENSHOT)
        status = app.stop()
        print(*app.stderr(), sep="\n")
    print(f"Screenshot: {SCREENSHOT.absolute()}")
    return status


if __name__ == "__main__":
    if has_desktop():
        os.execv(sys.executable, [sys.executable, "-m", "wlgol", *ARGUMENTS])
    sys.exit(run_headless())
