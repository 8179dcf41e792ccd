"""After any history, a buffer equals a naive repaint, and the damage covers what changed."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from tests.render import naive
from tests.render.screen import Buffer, mask_of, noise
from wlgol.life.dynamics import Icons, Picture, Shape
from wlgol.life.pattern import assemble, planes_of
from wlgol.life.rule import Rule
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Grid
from wlgol.view.camera import Camera
from wlgol.view.painter import Painter
from wlgol.view.scene import Canvas, Layer, Overlays, Readout, Scene
from wlgol.view.theme import DARK, LIGHT

ZOOMS = [(px, 0) for px in (1, 1, 2, 3, 4, 5, 7, 8, 13, 40, 150)]
ZOOMS += [(1, shift) for shift in (1, 2, 3, 4, 5, 7, 12, 100, 1001)]
GLYPHS = [naive.glyphs_of(" 019×", noise(5 * width, 7, seed=width)) for width in (1, 4)]


def some_icons(states, are_shapes):
    if are_shapes:
        return Icons(tuple(Shape("arrow", state % 4, state % 3 == 0) for state in range(1, states)))
    pixels = (noise(7, 7, opaque=False, seed=state % 5).tobytes() for state in range(1, states))
    return Icons(tuple(Picture(7, rgba, False) for rgba in pixels))


class History:
    """Random changes to a scene, of every kind that the window can make."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.states = random.choice([2, 2, 2, 3, 6, 256])
        self.home = [random.choice([0, 0, 0, 1000, -(2**70), 2**1000]) for _ in "xy"]
        self.planes = (Tree(),) * (self.states - 1).bit_length()
        self.overlays, self.floating, self.readouts = Overlays(), [], ()
        self.canvas = Canvas((0, 0, 1, 1), Camera(), DARK, states=self.states)
        if random.random() < 0.3:
            colours = tuple(random.getrandbits(24) for _ in range(self.states))
            self.canvas = self.canvas._replace(colours=colours)
        if random.random() < 0.3:
            self.canvas = self.canvas._replace(icons=some_icons(self.states, random.random() < 0.5))
        self.resize()
        self.zoom()
        self.edit()

    def scene(self):
        return Scene(self.size, self.canvas, self.planes, self.overlays, self.layers, self.readouts)

    def change(self):
        common = [self.tick, self.edit, self.overlay, self.layer, self.readout] * 3
        rare = [self.pan, self.pan, self.zoom, self.restyle, self.bound, self.resize, self.clear]
        self.random.choice(common + rare)()

    def some_cells(self):
        """A patch somewhere in sight or just outside it, from one cell to a dense soup."""
        random, (_, _, width, height) = self.random, self.canvas.box
        x, y = self.canvas.camera.cell_at(random.randint(-9, width), random.randint(-9, height))
        side, density = random.choice([1, 3, 9, 40]), random.choice([0.05, 0.5, 1])
        cells = [(i, j) for i in range(side) for j in range(side) if random.random() < density]
        return Tree.from_cells(cells).translate(x - side // 2, y - side // 2)

    def tick(self):
        rule = Rule("B3/S23" if self.states == 2 else f"23/3/{self.states}")
        pattern = assemble(self.planes, rule)
        x, y = next(pattern.cells(), (0, 0))
        near = pattern.crop(x - 2**30, y - 2**30, 2**31, 2**31)  # as much as any engine can span
        self.planes = planes_of(near.advance() | (pattern - near))

    def edit(self):
        cells, state = self.some_cells(), self.random.randrange(self.states) or 1
        self.planes = tuple(
            plane ^ cells if state >> bit & 1 else plane - cells
            for bit, plane in enumerate(self.planes)
        )

    def clear(self):
        self.planes = (Tree(),) * len(self.planes)

    def overlay(self):
        tree = self.random.choice([None, self.some_cells(), self.planes[0].translate(1, 0)])
        self.overlays = self.overlays._replace(**{self.random.choice(Overlays._fields): tree})

    def pan(self):
        reach = self.random.choice([1, 10, 70, 300])
        dx, dy = (self.random.randint(-reach, reach) for _ in "xy")
        self.canvas = self.canvas._replace(camera=self.canvas.camera.panned(dx, dy))

    def zoom(self):
        # Which state a dot larger than a leaf shows is not specified.
        exact = [zoom for zoom in ZOOMS if zoom[1] <= naive.LEAF_SHIFT or not self.canvas.colours]
        cell_px, shift = self.random.choice(exact)
        box = self.planes[0].bbox if self.random.random() < 0.5 else None
        camera = Camera().with_cell_size(Fraction(cell_px, 2**shift))
        camera = camera.centred(box or (*self.home, 1, 1), *self.canvas.box[2:])
        self.canvas = self.canvas._replace(camera=camera)

    def restyle(self):
        self.canvas = self.canvas._replace(
            theme=self.random.choice([DARK, LIGHT]),
            scale=self.random.choice([1, 1.25, 1.5, 2, 3]),
            grid_lines=self.random.random() < 0.8,
        )

    def bound(self):
        width, height = (self.random.choice([0, 1, 7, 30, 200, 5000]) for _ in "xy")
        bounds = self.random.choice([None, Grid("T", width, height)])
        self.canvas = self.canvas._replace(bounds=bounds)

    def resize(self):
        width, height = self.random.randint(20, 200), self.random.randint(40, 150)
        top, bottom, side = (self.random.randint(0, 12) for _ in range(3))
        self.size = (width, height)
        self.canvas = self.canvas._replace(box=(side, top, width - side, height - top - bottom))
        bars = [(0, 0, width, top), (0, height - bottom, width, bottom), (0, 0, side, height)]
        self.bars = [Layer(x, y, naive.sprite_of(noise(w, h))) for x, y, w, h in bars]
        self.layers = (*self.bars, *self.floating)

    def somewhere(self):
        return self.random.randint(-20, self.size[0]), self.random.randint(-20, self.size[1])

    def layer(self):
        random = self.random
        match (
            random.choice(["add", "add", "remove", "move", "shuffle"]) if self.floating else "add"
        ):
            case "add":
                size = random.randint(1, 70), random.randint(1, 50)
                sprite = naive.sprite_of(noise(*size, opaque=random.random() < 0.4))
                self.floating.append(Layer(*self.somewhere(), sprite))
            case "remove":
                self.floating.remove(random.choice(self.floating))
            case "move":
                self.floating[0] = Layer(*self.somewhere(), self.floating[0].sprite)
            case "shuffle":
                random.shuffle(self.floating)
        self.layers = (*self.bars, *self.floating)

    def readout(self):
        random, readouts = self.random, list(self.readouts)
        text = "".join(random.choices(" 0000019×?", k=random.randint(0, 9)))
        if readouts and random.random() < 0.7:
            place = random.randrange(len(readouts))
            readouts[place] = readouts[place]._replace(text=text)
        else:
            readouts = [*readouts[-2:], Readout(*self.somewhere(), text, random.choice(GLYPHS))]
        self.readouts = tuple(readouts)

    def backing(self):
        """Readouts lie on opaque layers."""
        return tuple(Layer(x, y, BACKING) for x, y, _, _ in self.readouts)


BACKING = naive.sprite_of(noise(36, 7))


@pytest.mark.parametrize("seed", range(25))
def test_any_history_gives_the_pixels_of_a_full_repaint(seed, simd):
    history, painter = History(f"{seed} {simd}"), Painter()
    random, buffers, shown = history.random, [], None
    for _ in range(50):
        for _ in range(random.choice([0, 1, 1, 1, 2, 4])):
            history.change()
        scene = history.scene()
        if scene.readouts:
            scene = scene._replace(layers=scene.layers + history.backing())
        expected = naive.paint(scene)
        differs = painter.prepare(scene)
        if not differs:
            assert np.array_equal(expected, shown)
        if not differs or random.random() < 0.1:  # the frame is dropped
            continue

        if shown is None or shown.shape != expected.shape:
            buffers = [Buffer(*scene.size) for _ in range(random.randint(1, 3))]
            shown = np.zeros_like(expected)
        buffer = random.choice(buffers)
        damage = painter.paint(buffer.target)

        assert np.array_equal(buffer.pixels, expected)
        assert 0 < len(damage) <= 16
        assert mask_of(damage, scene.size)[expected != shown].all()
        assert sum(mask_of([box], scene.size).sum() - box[2] * box[3] for box in damage) == 0
        shown = expected
