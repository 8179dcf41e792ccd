"""Buffers and scenes for the painter's tests."""

import numpy as np

from tests.render import naive
from wlgol.trees._tree import Tree
from wlgol.view.camera import Camera
from wlgol.view.painter import Painter, Target
from wlgol.view.scene import Canvas, Scene
from wlgol.view.theme import DARK

POISON = 0x00DEAD00  # no painted pixel lacks its alpha byte
GLIDER = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
NEXT_GLIDER = Tree.from_cells([(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)])


class Buffer:
    def __init__(self, width, height):
        self.pixels = np.full((height, width), POISON, np.uint32)
        self.target = Target(self.pixels.data, width, height)


class Screen:
    """A painter with one buffer, which already shows a scene."""

    def __init__(self, scene):
        self.painter, self.buffer = Painter(), Buffer(*scene.size)
        self.pixels = self.buffer.pixels
        self.show(scene)

    def show(self, scene):
        self.painter.prepare(scene)
        return self.painter.paint(self.buffer.target)

    def written_by(self, scene):
        """Which pixels showing a scene writes. Each must get its right colour."""
        self.pixels[:] = POISON
        self.show(scene)
        written, expected = self.pixels != POISON, naive.paint(scene)
        assert (self.pixels == expected)[written].all()
        self.pixels[:] = expected
        return written


def scene_of(*planes, size=(320, 240), camera=None, **canvas):
    canvas = {"theme": DARK, **canvas}
    return Scene(size, Canvas((0, 0, *size), camera or Camera(), **canvas), planes or (Tree(),))


def mask_of(boxes, size):
    mask = np.zeros(size[::-1], bool)
    for x, y, width, height in boxes:
        mask[max(y, 0) : y + height, max(x, 0) : x + width] = True
    return mask


def noise(width, height, opaque=True, seed=0):
    """RGBA in which a misplaced pixel would show."""
    random = np.random.default_rng(seed)
    rgba = random.integers(0, 256, (height, width, 4), np.uint8)
    rgba[..., 3] = 255 if opaque else random.choice([0, 1, 77, 128, 254, 255], (height, width))
    return rgba
