"""`wlgol search`: count the objects in many random soups."""

import argparse
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext

from wlgol.analysis.apgcode import name_of
from wlgol.analysis.executors import dask_executor, local_executor
from wlgol.analysis.growth_codes import EXPLOSIVE
from wlgol.analysis.search import DEFAULT_SOUPS, Search, Steps, check_symmetry, extend, new_search
from wlgol.analysis.search_file import SearchFile, json_of
from wlgol.cli import options
from wlgol.cli.census import table_lines
from wlgol.cli.console import report, warn
from wlgol.formats.apg_soup import SOUP_SYMMETRIES, symmetry_named
from wlgol.formats.text import printable

_SAVE_SECONDS = 1.0
_RARE_AFTER = 1000  # soups; what turns up sooner is common


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rule", metavar="R", default="B3/S23", help="a two-state rule (default: B3/S23)")
    add(
        "--symmetry",
        metavar="S",
        type=options.argument_type(symmetry_named),
        default="C1",
        help=f"one of {', '.join(SOUP_SYMMETRIES)} (default: C1)",
    )
    add(
        "--soups",
        metavar="N",
        type=_soup_count,
        default=DEFAULT_SOUPS,
        help=f"how many in all: 5000, 1e6 or 2^30 (default: {DEFAULT_SOUPS:,})",
    )
    add("--seed", metavar="ROOT", help="what each soup's seed starts with (default: made up)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        metavar="N",
        type=options.positive_integer,
        help="how many processes to use (default: one for each processor)",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("-o", "--output", metavar="FILE", help="keep the JSON in this file, and resume from it")
    add("--json", action="store_true", help="print one JSON object")


def execute(args: argparse.Namespace) -> int:
    if args.output == "-":
        raise options.UsageError("-o needs a file to resume from; --json prints the same")
    found = new_search(args.rule, args.symmetry, args.seed)
    with closing(SearchFile(args.output)) if args.output else nullcontext() as file:
        return _search(file.resume(found, args.seed is None) if file else found, file, args)


def _search(found: Search, file: SearchFile | None, args: argparse.Namespace) -> int:
    if not found.soups:  # a stored search goes on as it began
        check_symmetry(found)

    def save() -> None:
        if file:
            file.save(found)

    with _steps(found, args) as steps:
        save()  # to learn now, and not after the work, if the file cannot be written
        saved = time.monotonic()
        try:
            with _progress(found, args.soups) as show:
                for found in steps:
                    show(found)
                    if time.monotonic() - saved > _SAVE_SECONDS:
                        save()
                        saved = time.monotonic()
        finally:  # Ctrl-C, or a lost cluster, keeps what is done
            try:
                save()
            finally:
                print(json_of(found) if args.json else _summary(found), flush=True)
    if exploded := found.counts[EXPLOSIVE]:
        warn([f"{exploded:,} of {found.soups:,} soups exploded, and count only as {EXPLOSIVE}"])
    return 0


@contextmanager
def _steps(found: Search, args: argparse.Namespace) -> Iterator[Steps]:
    with ExitStack() as stack:
        if args.scheduler is None:
            executor = stack.enter_context(local_executor(args.workers, args.soups - found.soups))
        else:
            logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in a line
            executor, has_workers = stack.enter_context(dask_executor(args.scheduler))
            if not has_workers:
                report(f"waiting for a worker to join {args.scheduler}")
        yield stack.enter_context(closing(extend(found, args.soups, executor)))


@contextmanager
def _progress(start: Search, soups: int) -> Iterator[Callable[[Search], None]]:
    """On standard error: rare finds as they turn up, and the rate, live on a terminal."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since the workers are forked
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    bar = tqdm(
        total=soups, initial=start.soups, unit=" soups", leave=False, disable=not on_terminal
    )
    started, shown = time.monotonic(), start

    def show(found: Search) -> None:
        nonlocal shown
        bar.update(found.soups - shown.soups)
        for code in sorted(found.counts.keys() - shown.counts.keys()):
            if _is_rare(code, found):
                bar.clear()
                name = f" ({name_of(code)})" if name_of(code) else ""
                report(f"found {code}{name} in {found.samples[code][0]}")
        shown = found

    try:
        yield show
    finally:
        bar.close()
        if done := shown.soups - start.soups:
            seconds = time.monotonic() - started
            report(f"{_soups(done)} in {seconds:,.1f} s, {done / seconds:,.0f} a second")


def _is_rare(code: str, found: Search) -> bool:
    """Whether it took many soups to find, and is not just one of the named still lifes."""
    first_soup = found.samples[code][0].removeprefix(f"soup:{found.seed}").partition(":")[0]
    return int(first_soup) >= _RARE_AFTER and not (code.startswith("xs") and name_of(code))


def _summary(found: Search) -> str:
    heading = (
        f"{found.counts.total():,} objects in {_soups(found.soups)};"
        f" rule {found.rule}, symmetry {found.symmetry}, seed {found.seed}"
    )
    first_samples = {code: "".join(samples[:1]) for code, samples in found.samples.items()}
    return "\n".join(map(printable, [heading, *table_lines(found.counts, first_samples)]))


def _soup_count(text: str) -> int:
    if (count := options.generations(text)) < 2**63:
        return count
    raise argparse.ArgumentTypeError(f"{text!r} is not a count below 2^63")


def _soups(count: int) -> str:
    return "1 soup" if count == 1 else f"{count:,} soups"
