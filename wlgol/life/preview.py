"""The picture that a notebook shows. Importing this loads Pillow, so import it late."""

from io import BytesIO

from PIL import Image, ImageOps

from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Dynamics, Planes
from wlgol.trees._shades import shades

_LONGEST_SIDE = 512
_LARGEST_CELL = 12
_MARGIN = 8


def png_of(planes: Planes, dynamics: Dynamics) -> bytes:
    """The cells in their states' colours, enlarged or reduced to fit."""
    left, top, width, height = plane_ops.bounds(planes) or (0, 0, 1, 1)
    scale = ((max(width, height) - 1) // _LONGEST_SIDE).bit_length()
    size = columns, rows = ((width - 1) >> scale) + 1, ((height - 1) >> scale) + 1
    colours = [f"#{colour:06x}" for colour in dynamics.colours or _fading(dynamics.states)]
    image = Image.new("RGB", size, colours[0])
    # Where states share a pixel, the lowest is drawn last: it is usually the live one.
    for state, cells in reversed(plane_ops.by_state(plane_ops.moved(planes, -left, -top)).items()):
        mask = Image.frombytes("L", size, shades(cells, scale, columns, rows))
        image.paste(colours[state], mask=mask)
    zoom = min(_LONGEST_SIDE // max(size), _LARGEST_CELL)
    image = image.resize((columns * zoom, rows * zoom), Image.Resampling.NEAREST)
    file = BytesIO()
    ImageOps.expand(image, _MARGIN, colours[0]).save(file, "PNG")
    return file.getvalue()


def _fading(states: int) -> list[int]:
    """White, black for the live state, and then blues that grow paler."""
    paleness = (160 * age // (states - 2) for age in range(states - 2))
    return [0xFFFFFF, 0x000000, *(0x2858F0 + 0x010100 * each for each in paleness)]
