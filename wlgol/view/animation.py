"""Looping GIFs. Each frame after the first holds only the part that the painter damaged."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from PIL import GifImagePlugin, Image

from wlgol import watch
from wlgol.life.pattern import Pattern
from wlgol.store._store import require
from wlgol.trees.geometry import Box, hull
from wlgol.view.camera import Camera
from wlgol.view.picture import EMPTY_VIEW, OffscreenRenderer
from wlgol.view.scene import Canvas

MAX_FPS = 50  # delays are in hundredths of a second, and viewers slow down a delay of one
LEAVE_IN_PLACE = 1  # a frame's disposal: the next is drawn over it
TRAILER = b";"


def encode_gif(
    frames: Sequence[Pattern], canvas: Canvas, fps: float, boxes: Sequence[Box] = ()
) -> bytes:
    """Given a box for each frame, the camera moves as they do."""
    corners = [canvas.camera.pixel_of(*box[:2]) for box in boxes]
    cameras = [canvas.camera.panned(x - corners[0][0], y - corners[0][1]) for x, y in corners]
    data = bytearray()
    for number, (box, image) in enumerate(_changes(frames, canvas, cameras)):
        watch.checkpoint(number / len(frames))
        if number == 0:
            header, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0})
            data += b"".join(header)
        # Rounding the times, not the delays, keeps the average rate exact.
        delay = round(100 * (number + 1) / fps) - round(100 * number / fps)
        data += b"".join(
            GifImagePlugin.getdata(
                image,
                box[:2],
                duration=10 * delay,
                disposal=LEAVE_IN_PLACE,
                include_color_table=True,
            )
        )
        require(len(data), "the animation")
    return bytes(data + TRAILER)


def _changes(
    frames: Sequence[Pattern], canvas: Canvas, cameras: Sequence[Camera]
) -> Iterator[tuple[Box, Image.Image]]:
    renderer = OffscreenRenderer(canvas)
    for pattern, camera in zip_longest(frames, cameras):
        box = hull(renderer.draw(pattern, camera) or [(0, 0, 1, 1)])  # a frame cannot be empty
        # Exact for up to 256 colours, which only labels or a rule of hundreds of states can pass.
        yield box, renderer.image(box).quantize(method=Image.Quantize.MAXCOVERAGE)


def following(frames: Sequence[Pattern], first: Box | None = None) -> list[Box]:
    """A box for each frame that keeps pace with the pattern, at a steady speed.

    The speed is that of the middle of its box, from the first frame to the last that has cells.
    `first` is where to start; by default the boxes are just large enough for every frame.
    """
    seen = {number: frame.bbox for number, frame in enumerate(frames) if frame.bbox}
    if not seen:
        return [first or EMPTY_VIEW] * len(frames)
    start, end = seen[min(seen)], seen[max(seen)]
    # In half cells and half frames, so that all stays in whole numbers.
    dx, dy = (2 * (end[axis] - start[axis]) + end[axis + 2] - start[axis + 2] for axis in (0, 1))
    span = 2 * max(max(seen) - min(seen), 1)
    moves = [
        ((dx * number + span // 2) // span, (dy * number + span // 2) // span)
        for number in range(len(frames))
    ]
    left, top, width, height = first or hull(
        [(x - moves[n][0], y - moves[n][1], w, h) for n, (x, y, w, h) in seen.items()]
    )
    return [(left + x, top + y, width, height) for x, y in moves]
