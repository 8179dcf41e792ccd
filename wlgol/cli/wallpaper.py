"""`wlgol wallpaper`: Life behind the desktop's windows."""

import argparse

from wlgol.cli import options

DEFAULT_TPS = 8


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser, optional=True)
    parser.add_argument(
        "--tps",
        metavar="N",
        type=options.parse_tps,
        default=DEFAULT_TPS,
        help=f"generations a second (default: {DEFAULT_TPS})",
    )
    options.add_view_arguments(parser)
    parser.add_argument(
        "--stats", action="store_true", help="write frame statistics to standard error, as JSON"
    )


def execute(args: argparse.Namespace) -> int:
    from wlgol.app.wallpaper import WallpaperPattern
    from wlgol.desktop.stats import Stats
    from wlgol.desktop.wallpaper import Wallpaper
    from wlgol.life.engines.runner import Runner
    from wlgol.life.pattern import Pattern
    from wlgol.life.rule import LIFE, Rule
    from wlgol.view.theme import THEMES

    subject: Pattern | Rule
    if args.pattern is None:
        subject = LIFE if args.rule is None else Rule(args.rule)
    else:
        subject = options.load_pattern(args).pattern
    Wallpaper(
        lambda: WallpaperPattern(subject, Runner(args.engine, args.threads), args.cell_size),
        args.tps,
        THEMES.get(args.theme),
        Stats() if args.stats else None,
    ).run()
    return 0
