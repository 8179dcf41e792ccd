"""Random input, resizing, labels, snaps and scripts, over every rule family, in a private sway.

    python -m scripts.stress [MINUTES [SEED]]

Prints memory, descriptors and threads each half minute. Fails if the app ends, complains, or grows.
The store takes about three minutes to fill its budget, so a run of under five may seem to grow.
"""

import random
import sys
import time
from pathlib import Path

from tests.compositors import Sway
from wlgol.app.actions import ACTIONS

SOUP = ("random:600x400:0.4:1", "--run", "--tps", "60", "--max-memory", "64")
SAMPLE_SECONDS = 30
# Quitting would end the test, and so could a stray click in the menu. Nothing is saved, since the
# library and the path prompt can open real files.
LEFT_OUT = ("quit", "menu", "save", "save-as", "export")
CHORDS = [
    action.keys[0] for action in ACTIONS.values() if action.keys and action.name not in LEFT_OUT
]
RULES = (
    *("Life", "Life:T90,60", "B2-a/S12", "B03/S23", "345/2/4", "B2o/S2m34H"),
    *("LifeHistory", "LifeSuper", "LifeInvestigator", "WireWorld", "JvN29"),
    "R5,C0,M1,S34..58,B34..45,NM",
)
PATTERNS = ("snark", "fx77", "gosper-gun", "langtons-loop", "wireworld-clock", "bosco", "acorn")

TEXTS = ("in", "a longer label", 'say "]]" #G')
SCRIPT_KEYS = {"invert": "f6", "density": "f7", "torus": "f8"}
POST = (
    '#C [[ ZOOM 8 GPS 30 TRACK 1/4 1/4 LOOP 400 LABEL 0 -5 8 "generation #G" ARROW -30 9 -2 1 8\n'
    '#C COLOR LABEL Yellow LABELT 0 300 20 LABELTRACK 1/4 1/4 LABEL 6 1 4 "glider" ]]\nbo$2bo$3o!'
)


def poke(sway, generator):
    hand = sway.input

    def point():
        return generator.randrange(sway.size[0]), generator.randrange(sway.size[1])

    def resize():
        """This also brings back a window that a new scale has left off the screen, unfocused."""
        width, height = generator.randrange(300, 1280), generator.randrange(200, 720)
        steps = f"focus, floating enable, resize set {width} {height}, move position center"
        sway.run("swaymsg", f'[title="wlgol$"] {steps}', check=False)

    def answer(chord, text, key="enter"):
        hand.press("escape", chord)
        hand.type(text)
        hand.press(key)

    def reseed():
        hand.press("ctrl+t")
        answer("ctrl+l", generator.choice(RULES))
        hand.press("ctrl+5", "enter")

    def take_from_library():
        answer("/", generator.choice(PATTERNS), generator.choice(["enter", "shift+enter"]))

    def carry_to_next_tab():
        select()
        hand.press("ctrl+c", "ctrl+tab", "ctrl+v", "r", "ctrl+space")
        hand.click(*point())

    def pick_object():
        place = point()
        with hand.holding("shift"):
            hand.click(*place)
            hand.click(*place)

    def label():
        place = point()
        hand.move(*place)
        answer("l", generator.choice(TEXTS))
        hand.drag(place, point())

    def open_post():
        sway.copy(POST.encode())
        hand.press("escape", "escape", "ctrl+shift+o", "enter")

    def snap():
        hand.press("escape", "escape", "ctrl+t", "5")
        hand.click(*point())
        hand.press(generator.choice("18"), "n")
        for _ in range(3):
            hand.move(*point())
        hand.press(generator.choice(["shift+n", "r"]))
        hand.click(*point())

    def run_script():
        select()
        hand.press(generator.choice(list(SCRIPT_KEYS.values())))

    def close_tabs():
        """Without this their number, and so the memory that they need, would only grow."""
        hand.press("escape", "escape", *["ctrl+w"] * 12)
        reseed()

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
        take_from_library: 1,
        carry_to_next_tab: 1,
        pick_object: 1,
        label: 2,
        open_post: 0.5,
        snap: 0.5,
        run_script: 0.3,
        close_tabs: 0.3,
        lambda: answer("ctrl+l", generator.choice(RULES)): 1,
        lambda: answer("ctrl+g", generator.choice(["+500", "-20", "2^30"])): 1,
        lambda: answer("ctrl+shift+n", "100x60 35%"): 0.5,
        lambda: sway.command(f"output HEADLESS-1 scale {generator.choice([1, 1, 2])}"): 0.3,
    }
    generator.choices(list(moves), list(moves.values()))[0]()


def let_catch_up(app):
    """On a busy machine input could outrun the app, and sway drops a client that falls behind."""
    stat = Path(f"/proc/{app.process.pid}/stat")
    for _ in range(50):
        time.sleep(0.01)
        if stat.read_text().rpartition(") ")[2][0] != "R":  # its loop is no longer running
            break


def main():
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    generator, samples, pokes = random.Random(seed), [], 0
    with Sway() as sway:
        settings = sway.folder / "config/wlgol/settings.toml"
        settings.parent.mkdir(parents=True)
        keys = (f'"script:{name}" = "{key}"\n' for name, key in SCRIPT_KEYS.items())
        settings.write_text("[keys]\n" + "".join(keys))
        app = sway.start_python("wlgol", *SOUP, debug=False, cwd=sway.folder)
        app.wait_for(sway.windows)
        for _ in range(round(minutes * 60 / SAMPLE_SECONDS)):
            end = time.monotonic() + SAMPLE_SECONDS
            while time.monotonic() < end and app.process.poll() is None:
                poke(sway, generator)
                pokes += 1
                let_catch_up(app)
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
