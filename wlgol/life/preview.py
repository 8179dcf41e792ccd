"""The picture that a notebook shows. Importing this loads Pillow, so import it late."""

from io import BytesIO

from PIL import Image, ImageOps

from wlgol.trees._shades import shades
from wlgol.trees._tree import Tree

_LONGEST_SIDE = 512
_LARGEST_CELL = 12
_MARGIN = 8


def png_of(cells: Tree) -> bytes:
    """Dark cells on white, enlarged or reduced to fit."""
    left, top, width, height = cells.bbox or (0, 0, 1, 1)
    scale = ((max(width, height) - 1) // _LONGEST_SIDE).bit_length()
    columns, rows = ((width - 1) >> scale) + 1, ((height - 1) >> scale) + 1
    pixels = shades(cells.translate(-left, -top), scale, columns, rows)
    zoom = min(_LONGEST_SIDE // max(columns, rows), _LARGEST_CELL)
    image = Image.frombytes("L", (columns, rows), pixels)
    image = image.resize((columns * zoom, rows * zoom), Image.Resampling.NEAREST)
    file = BytesIO()
    ImageOps.invert(ImageOps.expand(image, _MARGIN)).save(file, "PNG")
    return file.getvalue()
