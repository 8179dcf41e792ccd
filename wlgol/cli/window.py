"""`wlgol [PATTERN]`: the window."""

import argparse
import gc
from functools import partial
from typing import TYPE_CHECKING

from wlgol.cli import options

if TYPE_CHECKING:
    from wlgol.app.files import Opened
    from wlgol.app.panels.library import Item


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser, optional=True)
    parser.add_argument("--run", action="store_true", help="start running rather than paused")
    parser.add_argument(
        "--tps",
        metavar="N",
        type=options.parse_tps,
        help="generations a second, from 0.1 to 1e9 and beyond (default: 20)",
    )
    options.add_view_arguments(parser)
    parser.add_argument(
        "--stats", action="store_true", help="write frame statistics as JSON to standard error"
    )


def execute(args: argparse.Namespace) -> int:
    gc.disable()  # importing makes many objects and no garbage
    from wlgol.view.chrome.text import begin_font_search

    begin_font_search()
    from wlgol.app.app import App
    from wlgol.desktop.folders import settings_file
    from wlgol.desktop.session import run_window
    from wlgol.desktop.settings_file import read_settings
    from wlgol.life.engines.runner import Runner

    gc.freeze()  # so that no collection during a frame has to look through them
    gc.enable()
    opened = _first_pattern(args)
    settings, mistakes = read_settings()
    options.warn(mistakes)
    briefly = tuple(mistake.replace(f"{settings_file().parent}/", "") for mistake in mistakes)
    make_app = partial(
        App,
        opened._replace(warnings=opened.warnings + briefly),
        settings=settings._replace(
            theme=args.theme or settings.theme, speed=args.tps or settings.speed
        ),
        runner=Runner(args.engine, args.threads),
        shelves=_shelves,
        cell_size=args.cell_size,
    )
    if (warning := run_window(make_app, args.run, args.stats)) is not None:
        options.warn([warning])
    return 0


def _first_pattern(args: argparse.Namespace) -> "Opened":
    from wlgol.app.files import Opened
    from wlgol.desktop.recovery import reopen_latest
    from wlgol.life.rule import LIFE

    if args.pattern is not None:
        name = "Standard input" if args.pattern == "-" else args.pattern
        return Opened.of(options.load_pattern(args), name)
    options.apply_memory_limit(args)
    if args.rule is not None:  # a new universe; the last one is still under Recent
        return Opened.blank(args.rule)
    with options.progress("Reopening"):
        opened, messages = reopen_latest()
    options.warn(messages)
    return (opened or Opened.blank(LIFE))._replace(warnings=messages)


def _shelves() -> list["Item"]:
    from wlgol.desktop.shelves import list_shelves

    return list_shelves()
