"""Looping GIFs. Each frame after the first holds only the part that the painter damaged."""

from collections.abc import Iterator, Sequence

from PIL import GifImagePlugin, Image

from wlgol import watch
from wlgol.life.dynamics import Box
from wlgol.life.pattern import Pattern
from wlgol.store._store import require
from wlgol.view.picture import Easel
from wlgol.view.scene import Canvas

MAX_FPS = 50  # delays are in hundredths of a second, and viewers slow down a delay of one
LEAVE_IN_PLACE = 1  # a frame's disposal: the next is drawn over it
TRAILER = b";"


def encode_gif(frames: Sequence[Pattern], canvas: Canvas, fps: float) -> bytes:
    data = bytearray()
    for number, (box, image) in enumerate(_changes(frames, canvas)):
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


def _changes(frames: Sequence[Pattern], canvas: Canvas) -> Iterator[tuple[Box, Image.Image]]:
    easel = Easel(canvas)
    for pattern in frames:
        boxes = easel.draw(pattern) or [(0, 0, 1, 1)]  # a frame cannot be empty
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        right, bottom = max(x + w for x, _, w, _ in boxes), max(y + h for _, y, _, h in boxes)
        box = (left, top, right - left, bottom - top)
        # Exact for up to 256 colours, which only a rule with hundreds of states can pass.
        yield box, easel.image(box).quantize(method=Image.Quantize.MAXCOVERAGE)
