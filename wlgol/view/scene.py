"""What is shown, as one comparable value. A frame is needed only when this value changes."""

from typing import NamedTuple

from wlgol._render import Glyphs, Sprite
from wlgol.life.dynamics import Icons
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Grid
from wlgol.view.camera import Camera
from wlgol.view.theme import Theme


class Canvas(NamedTuple):
    """How cells are shown: everything about the canvas that a tick leaves alone."""

    box: Box  # in the buffer
    camera: Camera
    theme: Theme
    scale: float = 1.0  # buffer pixels per logical pixel, for the weight and fading of lines
    grid_lines: bool = True
    states: int = 2
    bounds: Grid | None = None  # cells outside it get their own colour
    colours: tuple[int, ...] | None = None  # the rule's own, for each state
    icons: Icons | None = None


class Overlays(NamedTuple):
    """Sets of cells that change the colour of the cells they cover. None costs nothing."""

    preview: Tree | None = None
    selection: Tree | None = None
    trail: Tree | None = None
    ghost: Tree | None = None  # a later generation, or a lane


class Layer(NamedTuple):
    """A picture over the canvas or beside it. Sprites are compared by identity."""

    x: int
    y: int
    sprite: Sprite


class Readout(NamedTuple):
    """Text that changes often, in opaque glyphs of one width. It lies on an opaque layer."""

    x: int
    y: int
    text: str
    glyphs: Glyphs


class Scene(NamedTuple):
    """Layers are drawn in order, after the canvas and before the readouts.

    Opaque layers cover whatever part of the buffer the canvas does not.
    """

    size: tuple[int, int]
    canvas: Canvas
    planes: tuple[Tree, ...]
    overlays: Overlays = Overlays()
    layers: tuple[Layer, ...] = ()
    readouts: tuple[Readout, ...] = ()
