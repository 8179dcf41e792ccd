"""`wlgol search`: count the objects in many random soups, or in a stream of patterns."""

import argparse
import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from itertools import islice

from wlgol.analysis.apgcode import name_of
from wlgol.analysis.executors import dask_executor, local_executor
from wlgol.analysis.growth_codes import EXPLOSIVE
from wlgol.analysis.search import (
    DEFAULT_SOUPS,
    Inputs,
    Search,
    Steps,
    check_symmetry,
    extend,
    new_search,
)
from wlgol.analysis.search_file import SearchFile, digest_of_input, json_of
from wlgol.cli import options
from wlgol.cli.census import table_lines
from wlgol.cli.console import STANDARD_OUTPUT, UsageError, report, warn
from wlgol.errors import LimitError
from wlgol.formats.apg_soup import SOUP_SYMMETRIES, symmetry_named
from wlgol.formats.members import members
from wlgol.formats.reading import STANDARD_INPUT, is_file, read
from wlgol.formats.text import counted, printable
from wlgol.life.rule import LIFE

_SAVE_SECONDS = 1.0
_RARE_AFTER = 1000  # soups; what turns up sooner is common


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--rule",
        metavar="R",
        help="a two-state or Generations rule (default: B3/S23, or the input's)",
    )
    add(
        "--symmetry",
        metavar="S",
        type=options.argument_type(symmetry_named),
        help=f"one of {', '.join(SOUP_SYMMETRIES)} (default: C1)",
    )
    add(
        "--soups",
        metavar="N",
        type=_soup_count,
        help=f"how many in all: 5000, 1e6 or 2^30 (default: {DEFAULT_SOUPS:,}, or all the input)",
    )
    add("--seed", metavar="ROOT", help="what each soup's seed starts with (default: made up)")
    add(
        "--input",
        metavar="FILE",
        help="count each RLE pattern in this file, or - for standard input, in place of soups",
    )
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
    if args.output in (STANDARD_OUTPUT, ""):
        raise UsageError("-o needs a file to resume from; --json prints the same")
    if args.input is None:
        args.soups = DEFAULT_SOUPS if args.soups is None else args.soups
        rule = LIFE if args.rule is None else args.rule
        found, inputs = new_search(rule, args.symmetry or "C1", args.seed), None
    elif args.seed is not None or args.symmetry:
        raise UsageError("--seed and --symmetry are for soups, not for --input")
    else:
        if args.input != STANDARD_INPUT and not is_file(args.input):
            read(args.input)  # a name that opens nothing is a failure, not one bad pattern
        inputs = Inputs(islice(members(args.input), args.soups), args.rule)
        found = inputs.new_search()
    digest = args.input and digest_of_input(args.input)

    with closing(SearchFile(args.output, digest)) if args.output else nullcontext() as file:
        if file:
            found = file.resume(found, any_seed=args.seed is None)
        if not found.soups:  # a stored search goes on as it began
            check_symmetry(found)
        run = (
            partial(inputs.extend, found, report) if inputs else partial(extend, found, args.soups)
        )
        show = partial(json_of, input_digest=digest) if args.json else _summary
        with _executor(found, args) as executor, closing(run(executor)) as steps:
            found = _follow(found, steps, args.soups, file, show)
    if exploded := found.counts[EXPLOSIVE]:
        warn([f"{exploded:,} of {found.soups:,} soups exploded, and count only as {EXPLOSIVE}"])
    return 1 if found.skipped else 0


@contextmanager
def _executor(found: Search, args: argparse.Namespace) -> Iterator[Executor | None]:
    if args.scheduler is None:
        left = None if args.soups is None else args.soups - found.soups
        with local_executor(args.workers, left) as local:
            yield local
        return
    logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in a line
    with dask_executor(args.scheduler) as (cluster, has_workers):
        if not has_workers:
            report(f"waiting for a worker to join {args.scheduler}")
        yield cluster


def _follow(
    found: Search,
    steps: Steps,
    soups: int | None,
    file: SearchFile | None,
    text_of: Callable[[Search], str],
) -> Search:
    """Saves the search as it goes, and prints it however it ends."""

    def save() -> None:
        if file:
            file.save(found)

    save()  # to learn now, and not after the work, if the file cannot be written
    saved = time.monotonic()
    try:
        with _progress(found, soups) as show:
            for found in steps:
                show(found)
                if time.monotonic() - saved > _SAVE_SECONDS:
                    save()
                    saved = time.monotonic()
    finally:  # Ctrl-C, or a lost cluster, keeps what is done
        try:
            save()
        finally:
            print(text_of(found), flush=True)
    return found


@contextmanager
def _progress(start: Search, soups: int | None) -> Iterator[Callable[[Search], None]]:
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
            if shown.soups >= _RARE_AFTER and not (code.startswith("xs") and name_of(code)):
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
            report(f"{_soups(done, start)} in {seconds:,.1f} s, {done / seconds:,.0f} a second")


def _summary(found: Search) -> str:
    objects = counted(found.counts.total(), "object")
    heading = f"{objects} in {_soups(found.soups, found)}; rule {found.rule}"
    if found.seed is not None:
        heading += f", symmetry {found.symmetry}, seed {found.seed}"
    first_samples = {code: "".join(samples[:1]) for code, samples in found.samples.items()}
    lines = [heading, *table_lines(found.counts, first_samples)]
    if found.longest_lived:
        since = f" after the first {found.timed_from:,}" if found.timed_from else ""
        width = len(f"{found.longest_lived[0].settles_at:,}")
        lines.append(f"longest lived{since}, in generations:")
        lines += [f"{settles_at:>{width},}  {soup}" for soup, settles_at in found.longest_lived]
    return "\n".join(map(printable, lines))


def _soup_count(text: str) -> int:
    with suppress(LimitError):  # its message is about generations
        if (count := options.generations(text)) < 2**63:
            return count
    raise argparse.ArgumentTypeError(f"{text!r} is not a count below 2^63")


def _soups(count: int, found: Search) -> str:
    return counted(count, "pattern" if found.seed is None else "soup")
