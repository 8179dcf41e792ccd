"""Retakes the pictures of the README and the tutorial from the real window, in a private sway."""

from pathlib import Path

from PIL import Image

import wlgol
from tests.compositors import Sway

DOCS = Path(__file__).parents[1] / "docs"
GUN_PERIOD = 120


def gun_and_friends():
    gun = wlgol.load("simkin-gun").rotate(2).advance(GUN_PERIOD)
    friends = {"pulsar": (50, 2), "galaxy": (-22, 44)}
    for name, place in friends.items():
        gun |= wlgol.load(name).translate(*place)
    return gun


def screenshot():
    with Sway(size=(1120, 640)) as sway:
        path = sway.folder / "gun-and-friends.rle"
        wlgol.save(gun_and_friends(), path)
        app = sway.start_wlgol(path, "snark", "fx77", "--cell-size", "7")
        sway.input.press("/")
        sway.input.type("snark")
        app.settle()
        sway.input.press("shift+enter")
        app.settle()
        sway.input.press("n")
        sway.input.move(620, 430)
        app.settle(1)
        sway.screenshot().save(DOCS / "window.png", optimize=True)


def animation():
    frames = []
    with Sway(size=(760, 400)) as sway:
        app = sway.start_wlgol("r-pentomino", "--cell-size", "4")
        sway.input.press("h")
        sway.input.move(759, 399)
        for _ in range(150):
            sway.input.press("space", "space")
            app.settle(0.05)
            frames.append(sway.screenshot())
    palette = frames[-1].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "running.gif", save_all=True, append_images=rest, duration=60, loop=0)


def tutorial():
    """Follows docs/tutorial.md, step by step."""
    with Sway(size=(880, 600)) as sway:
        app, user = sway.start_wlgol(), sway.input

        def aim(x, y, picture=None):
            user.move(x, y)
            app.settle(1)
            if picture:
                sway.screenshot().save(DOCS / picture, optimize=True)

        user.press("[", "5")
        user.click(300, 130)
        user.press("/")
        user.type("buckaroo")
        app.settle()
        user.press("shift+enter")
        app.settle()
        user.press("n")
        aim(500, 310, "tutorial-snap.png")
        user.click(500, 310)
        user.press("8", "n")
        aim(330, 470)
        user.click(330, 470)
        user.press("escape", "enter")
        app.wait_for_frames(app.frames() + 280)
        user.press("enter")
        for text, x, y in ("Gosper gun", 300, 82), ("Buckaroo", 555, 360), ("Eater", 262, 456):
            aim(x, y)
            user.press("l")
            user.type(text)
            user.press("enter")
        aim(879, 599, "tutorial-labels.png")
        user.press("ctrl+c")
        assert wlgol.identify(wlgol.loads(app.wait_for(sway.paste))).period == 30


if __name__ == "__main__":
    tutorial()
    screenshot()
    animation()
