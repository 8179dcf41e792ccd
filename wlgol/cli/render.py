"""wlgol render: a PNG of one generation, or a looping GIF of several."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from wlgol import watch
from wlgol.cli import console, options
from wlgol.errors import PatternError

if TYPE_CHECKING:
    from wlgol.life.pattern import Pattern

DEFAULT_FRAMES = 120
DEFAULT_FPS = 20
BYTES_PER_FRAME = 500  # roughly what keeping a pattern costs, apart from its cells


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .png or .gif file")
    options.add_generations_argument(parser)
    parser.add_argument(
        "--frames",
        metavar="N",
        type=options.positive_integer,
        help=f"frames in a GIF (default: until the first comes round, {DEFAULT_FRAMES} at most)",
    )
    parser.add_argument(
        "--step", metavar="N", type=_step, help="generations from frame to frame (default: 1)"
    )
    parser.add_argument(
        "--fps",
        metavar="N",
        type=options.parse_tps,
        help=f"frames a second (default: {DEFAULT_FPS})",
    )
    parser.add_argument(
        "--size",
        metavar="WxH",
        type=_size,
        help="the picture's size in pixels (default: enough for the pattern in every frame)",
    )
    parser.add_argument(
        "--box", metavar="X,Y,W,H", type=_box, help="the cells to show (default: all of them)"
    )
    parser.add_argument("--follow", action="store_true", help="keep pace with a moving pattern")
    parser.add_argument(
        "--no-labels", action="store_true", help="leave out the labels and arrows of its script"
    )
    options.add_view_arguments(parser)


def execute(args: argparse.Namespace) -> int:
    from wlgol.formats.atomic import check_writable, write_atomically
    from wlgol.view import animation, picture

    path = Path(args.output)
    animated = picture.is_animation(path)
    if not animated and (args.frames not in (None, 1) or args.step or args.fps):
        raise console.UsageError("--frames, --step and --fps are for a .gif; a .png is one frame")
    check_writable(path)
    fps = args.fps or DEFAULT_FPS
    if fps > animation.MAX_FPS:
        fps = animation.MAX_FPS
        console.warn([f"a GIF plays at most {fps} frames a second; --step makes it faster"])

    source, theme = options.load_pattern(args), args.theme or "dark"
    if source.path and path.exists() and path.samefile(source.path):
        raise PatternError(f"{path}: replacing it would lose the pattern; choose another name")
    pattern = source.pattern.with_comments(()) if args.no_labels else source.pattern
    # If the sizes that were given are too large even for one cell, say so before the work.
    picture.canvas_for([pattern], args.cell_size, args.size, theme, args.box or (0, 0, 1, 1))
    frames = _frames(pattern, args, args.frames if animated else 1)
    boxes = animation.following(frames, args.box) if args.follow else []
    shown, subject = (frames[:1], picture.with_margin(boxes[0])) if boxes else (frames, None)
    canvas = picture.canvas_for(shown, args.cell_size, args.size, theme, args.box, subject=subject)
    with console.progress("Drawing"):
        if animated:
            data = animation.encode_gif(frames, canvas, fps, boxes)
        else:
            data = picture.encode_png(frames[0], canvas)
    write_atomically(path, data)
    return 0


def _frames(pattern: "Pattern", args: argparse.Namespace, count: int | None) -> list["Pattern"]:
    """All are computed before any is drawn, since together they decide the picture's extent."""
    from wlgol.analysis.cycles import run_until_repeat
    from wlgol.analysis.trajectory import Advancer
    from wlgol.store._store import require

    most, step = count or DEFAULT_FRAMES, args.step or 1
    require(most * BYTES_PER_FRAME, f"an animation of {most:,} frames")
    with console.progress("Advancing"):
        frames = [pattern.advance(args.generations, engine=args.engine, threads=args.threads)]
    advance = Advancer(args.engine, args.threads)
    with console.progress("Animating"):
        if count is None:
            return run_until_repeat(frames[0], most, advance, step=step, may_move=args.follow)[0]
        while len(frames) < count:
            watch.checkpoint(len(frames) / count)
            frames.append(advance(frames[-1], step))
    return frames


def _box(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"(-?[0-9]{1,309}, *){2}[1-9][0-9]{0,308}, *[1-9][0-9]{0,308}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a box such as -10,-10,40,30")
    return tuple(map(int, text.split(",")))


def _step(text: str) -> int:
    if step := options.generations(text):
        return step
    raise argparse.ArgumentTypeError("a step is at least one generation")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch("([1-9][0-9]{0,17})[xX×]([1-9][0-9]{0,17})", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 800x600")
    return int(match[1]), int(match[2])
