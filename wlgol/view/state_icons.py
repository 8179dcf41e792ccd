"""Draws a rule's icons at the size of a cell."""

from functools import lru_cache

from PIL import Image, ImageDraw

from wlgol._render import IconSheet, Sprite
from wlgol.life.dynamics import Icon, Icons, Picture, Shape

LARGEST_SIDE = 128  # beyond this the painter stretches an icon, so a sheet stays under 17 MB
_OVERSAMPLING = 4

# Polygons, as x and y in sixteenths of a cell. Arrows point east, and hexagons lean as a grid does.
_ARROW = (1, 6, 8, 6, 8, 1.5, 15.5, 8, 8, 14.5, 8, 10, 1, 10)
_DIAMOND = (8, 0.5, 15.5, 8, 8, 15.5, 0.5, 8)
_ACROSS, _DOWN = (0, 5.5, 16, 5.5, 16, 10.5, 0, 10.5), (5.5, 0, 10.5, 0, 10.5, 16, 5.5, 16)
_POLYGONS: dict[str, tuple[tuple[float, ...], ...]] = {
    "diamond": (_DIAMOND,),
    "hexagon": ((0.5, 0.5, 8, 0.5, 15.5, 8, 15.5, 15.5, 8, 15.5, 0.5, 8),),
    "triangle": ((0, 1, 15, 16, 0, 16),),
    "two triangles": ((0, 1, 15, 16, 0, 16), (1, 0, 16, 0, 16, 15)),
    "arrow": (_ARROW,),
    "double arrow": (
        (0.5, 2, 4.5, 2, 9, 8, 4.5, 14, 0.5, 14, 5, 8),
        (7, 2, 11, 2, 15.5, 8, 11, 14, 7, 14, 11.5, 8),
    ),
    "bar": (_ACROSS,),
    "cross": (_ACROSS, _DOWN),
}


@lru_cache(maxsize=4)
def icon_sheet(icons: Icons, side: int, backing: int | None) -> IconSheet:
    """`backing` is a colour to put behind icons that have colours of their own."""
    side = min(side, LARGEST_SIDE)
    chosen = icons.for_side(side)
    drawn = {icon: icon_image(icon, side, backing).tobytes() for icon in set(chosen)}
    sheet = Sprite(side, side * len(chosen), b"".join(drawn[icon] for icon in chosen))
    return IconSheet(sheet, chosen[0].is_stencil)


def icon_image(icon: Icon, side: int, backing: int | None = None) -> Image.Image:
    """One icon in RGBA. A stencil is white, and only its alpha matters."""
    if isinstance(icon, Shape):
        image = Image.new("RGBA", (side, side), "white")
        image.putalpha(_mask(icon, side))
        return image
    image = _scaled(icon, side)
    if backing is None or icon.is_stencil:
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, f"#{backing:06x}"), image)


def _scaled(picture: Picture, side: int) -> Image.Image:
    """Enlarged by a whole factor first, so that pixel art stays crisp."""
    image = Image.frombytes("RGBA", (picture.side, picture.side), picture.rgba)
    large = picture.side * -(-_OVERSAMPLING * side // picture.side)
    image = image.resize((large, large), Image.Resampling.NEAREST)
    return image.resize((side, side), Image.Resampling.BOX)


def _mask(shape: Shape, side: int) -> Image.Image:
    large = side * _OVERSAMPLING
    ink, ground = (0, 255) if shape.is_cut_out else (255, 0)
    mask = Image.new("L", (large, large), ground)
    draw, unit = ImageDraw.Draw(mask), (large - 1) / 16
    if shape.name == "circle":
        draw.ellipse([unit * number for number in (0.5, 0.5, 15.5, 15.5)], ink)
    for polygon in _POLYGONS.get(shape.name, ()):
        draw.polygon([unit * number for number in polygon], ink)
    return mask.rotate(90 * shape.turns).reduce(_OVERSAMPLING)
