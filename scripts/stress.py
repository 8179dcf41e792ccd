"""Random input and resizing on a running soup, in a private sway.

    python -m scripts.stress [MINUTES]

Prints memory, descriptors and threads each half minute. Fails if the app ends, complains, or grows.
"""

import random
import sys
import time

from tests.compositors import Sway
from wlgol.app.actions import ACTIONS

SOUP = ("random:600x400:0.4:1", "--run", "--tps", "60", "--max-memory", "64")
SAMPLE_SECONDS = 30
# Quitting would end the test, and so could a stray click in the menu.
CHORDS = [
    action.keys[0]
    for action in ACTIONS.values()
    if action.keys and action.name not in ("quit", "menu")
]


def poke(sway, generator):
    hand = sway.input

    def point():
        return generator.randrange(sway.size[0]), generator.randrange(sway.size[1])

    def resize():
        width, height = generator.randrange(300, 1280), generator.randrange(200, 720)
        sway.run("swaymsg", f"floating enable, resize set {width} {height}", check=False)

    def reseed():
        hand.press("escape", "escape", "escape", "ctrl+n", "ctrl+5", "enter")

    def select():
        with hand.holding("shift"):
            hand.drag(point(), point())

    moves = {
        lambda: hand.press(generator.choice(CHORDS)): 40,
        lambda: hand.move(*point()): 20,
        lambda: hand.drag(point(), point(), button=generator.choice(["middle", "right"])): 8,
        lambda: hand.drag(point(), point(), point()): 8,
        lambda: hand.wheel(generator.choice([-2, -1, 1])): 8,
        lambda: hand.press("escape"): 6,
        select: 2,
        resize: 5,
        reseed: 1,
        lambda: sway.command(f"output HEADLESS-1 scale {generator.choice([1, 1, 2])}"): 0.3,
    }
    generator.choices(list(moves), list(moves.values()))[0]()


def main():
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    generator, samples, pokes = random.Random(1), [], 0
    with Sway() as sway:
        app = sway.start_python("wlgol", *SOUP, debug=False, cwd=sway.folder)
        app.wait_for(sway.windows)
        for _ in range(round(minutes * 60 / SAMPLE_SECONDS)):
            end = time.monotonic() + SAMPLE_SECONDS
            while time.monotonic() < end and app.process.poll() is None:
                poke(sway, generator)
                pokes += 1
                time.sleep(0.01)
            if app.process.poll() is not None:
                sys.exit(f"it ended with {app.process.returncode}:\n" + "\n".join(app.stderr()))
            samples.append((app.resident_mb(), app.descriptors(), app.threads()))
            print(
                "{:6} inputs {:6.0f} MB {:3} descriptors {:2} threads".format(pokes, *samples[-1])
            )
        status, complaints = app.stop(), app.stderr()
    if status or complaints:
        sys.exit(f"it ended with {status}:\n" + "\n".join(complaints))
    half = len(samples) // 2
    for name, values in zip(
        ("memory", "descriptors", "threads"), zip(*samples, strict=True), strict=True
    ):
        if max(values[half:]) > 1.15 * max(values[: half or 1]) + 2:
            sys.exit(f"{name} grew")


if __name__ == "__main__":
    main()
