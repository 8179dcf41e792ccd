"""`wlgol [PATTERN ...]`: the window."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import util
from itertools import islice
from typing import TYPE_CHECKING

from wlgol.cli import console, options
from wlgol.errors import WlgolError
from wlgol.events import Configured

if TYPE_CHECKING:
    from pathlib import Path

    from wlgol.app.tab.tab import Opened
    from wlgol.desktop.recovery.reopening import Reopening

_FirstTabs = tuple[Sequence["Opened"], "Reopening | None", tuple[str, ...]]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser, optional=True, several=True)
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
    _put_off_unused_imports()
    from wlgol.view.chrome.text import begin_font_search

    begin_font_search()
    from wlgol.app.app import App
    from wlgol.desktop.disk import Disk
    from wlgol.desktop.folders import settings_file
    from wlgol.desktop.session import run_window
    from wlgol.desktop.settings_file import read_settings
    from wlgol.life.engines.runner import Runner

    gc.freeze()  # so that no collection during a frame has to look through them
    gc.enable()
    several = _file_of_several(args)
    first, reopening, messages = _first_tabs(args, several is not None)
    if not first:
        return 1
    settings, mistakes = read_settings()
    console.warn(mistakes)
    messages += tuple(mistake.replace(f"{settings_file().parent}/", "") for mistake in mistakes)
    settings = settings._replace(
        theme=args.theme or settings.theme, speed=args.tps or settings.speed
    )

    def make_app(window: Configured) -> App:
        current = reopening.shown if reopening else 0
        tabs = [opened._replace(speed=args.tps or opened.speed) for opened in first]
        app = App(window, tabs, settings, Runner(args.engine, args.threads), Disk(), current)
        app.context.warn((*(line for opened in first for line in opened.warnings), *messages))
        if args.cell_size is not None:
            for tab in app.tabs.open:
                tab.frame(args.cell_size)
        if reopening is not None:
            reopening.open_late_tabs(app, args.tps)
        if several is not None:
            app.files.open_path(several)  # which asks for one of them
        return app

    failures = run_window(make_app, args.run, args.stats)
    console.warn(failures)
    return 1 if failures or len(first) < len(args.patterns) else 0


def _put_off_unused_imports() -> None:
    """Pillow loads its tables of tags, and pywayland its XML scanner. Each delays the first frame.

    The tables load on first use. Of the scanner's package, pywayland needs one module and not the
    `__init__` that imports the rest.
    """
    for name in ("PIL.ExifTags", "PIL.TiffTags", "pywayland.scanner"):
        if name not in sys.modules and (spec := util.find_spec(name)) and spec.loader:
            module = sys.modules[name] = util.module_from_spec(spec)
            package, _, attribute = name.partition(".")
            setattr(sys.modules[package], attribute, module)
            if package == "PIL":
                util.LazyLoader(spec.loader).exec_module(module)


def _file_of_several(args: argparse.Namespace) -> "Path | None":
    """The only PATTERN, if it is a file of several patterns and is to be read as it is written."""
    from pathlib import Path

    if len(args.patterns) != 1 or args.rule or not args.keep_marks:
        return None
    if os.path.isfile(name := args.patterns[0]) and not name.startswith("/dev/"):
        from wlgol.formats.members import members

        with suppress(WlgolError):  # reading it will say what is wrong
            return Path(name) if list(islice(members(name), 1, 2)) else None
    return None


def _first_tabs(args: argparse.Namespace, is_blank: bool) -> _FirstTabs:
    """What to open, the earlier work that it is from, and messages about what was left out."""
    from wlgol.app.tab.tab import Opened
    from wlgol.desktop.folders import recovery_folder
    from wlgol.life.rule import LIFE

    if is_blank:
        return [Opened.blank(LIFE)], None, ()
    if args.patterns:
        return _named_tabs(args)
    if args.rule is not None:  # a new universe; the last one is still under Recent
        return [Opened.blank(args.rule)], None, ()
    if not recovery_folder().is_dir():
        return [Opened.blank(LIFE)], None, ()
    from wlgol.desktop.recovery.reopening import Reopening

    with console.progress("Reopening"):
        reopening = Reopening()
    console.warn(reopening.messages)
    return reopening.tabs or [Opened.blank(LIFE)], reopening, tuple(reopening.messages)


def _named_tabs(args: argparse.Namespace) -> _FirstTabs:
    from wlgol.desktop.disk import Disk
    from wlgol.formats.reading import check_rule

    check_rule(args.rule)
    tabs, errors = [], []
    for name in args.patterns:
        try:
            loaded = options.load_pattern(args, name)
            tabs.append(Disk().opened(loaded, "Standard input" if name == "-" else name))
        except WlgolError as error:
            errors.append(str(error))
            console.report(errors[-1])
    return tabs, None, tuple(errors)
