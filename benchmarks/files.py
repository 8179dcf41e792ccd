"""Times RLE against bgolly: one large file, many small ones, and 10 MB to 100 MB. Prints Markdown.

    python -m benchmarks.files [--rounds N] [--small-only]

Each figure is the best of interleaved rounds, each in a new process, and is processor time, so
that the disk is left out for both programs. bgolly's time to save is its time to load and save,
less its time to load.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.ratios import SpeedTarget

SOUPS = {"10 MB": "random:3630x3630:0.5:1", "100 MB": "random:11480x11480:0.5:1"}
SMALL_FILES, SMALL_GENERATIONS = 1000, 100
WLGOL = [sys.executable, "-m", "wlgol"]
BGOLLY = ["bgolly", "-a", "QuickLife", "-M", "4000", "-q", "-q", "-m", "0"]


def load_and_save(source, target):
    """Runs in the child. The peaks count from what Python and wlgol take before any pattern."""
    import wlgol

    wlgol.dumps(wlgol.loads("o!"))
    idle, start = peak_megabytes(), time.process_time()
    pattern = wlgol.load(source)
    loaded, load_peak = time.process_time(), peak_megabytes() - idle
    wlgol.save(pattern, target)
    figures = {"load": loaded - start, "save": time.process_time() - loaded}
    print(json.dumps(figures | {"load peak": load_peak, "peak": peak_megabytes() - idle}))


def peak_megabytes():
    """Not from getrusage, whose figure starts at the parent's."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def run(*command):
    """The command's processor time, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def one_round(files, target):
    small = files["10 MB"]
    figures = {
        "bgolly load": run(*BGOLLY, small)[0],
        "bgolly convert": run(*BGOLLY, "-o", target, small)[0],
        "command load": run(*WLGOL, "run", small)[0],
        "command convert": run(*WLGOL, "convert", small, target)[0],
    }
    for size, path in files.items():
        _, printed = run(sys.executable, "-m", __spec__.name, "--child", path, target)
        assert target.read_bytes() == path.read_bytes(), "the pattern did not survive"
        figures |= {f"{size} {name}": value for name, value in json.loads(printed).items()}
    return figures


def compare_small_files(folder, rounds):
    """One `wlgol run` for all the files, against a bgolly for each. The populations must agree."""
    import wlgol

    paths = [Path(folder, f"small-{seed}.rle") for seed in range(SMALL_FILES)]
    for seed, path in enumerate(paths):
        wlgol.save(wlgol.load(f"random:16x16:0.5:{seed}"), path)
    ours, theirs = [], []
    for _ in range(rounds):
        seconds, printed = run(*WLGOL, "run", *paths, "-g", SMALL_GENERATIONS, "--json")
        ours.append(seconds)
        each = [run("bgolly", "-m", SMALL_GENERATIONS, "-i", SMALL_GENERATIONS, p) for p in paths]
        theirs.append(sum(seconds for seconds, _ in each))
        populations = [json.loads(line)["population"] for line in printed.splitlines()]
        assert populations == [int(text.split()[-1].replace(b",", b"")) for _, text in each]
    ratio = min(theirs) / min(ours)
    verdict = " ".join(SpeedTarget("", at_least=3).verdict(ratio).split())
    print("| Small files | A bgolly for each | One `wlgol run` | Ratio | Target |")
    print("|---|--:|--:|--:|---|")
    print(
        f"| {SMALL_FILES:,} soups of 16×16, for {SMALL_GENERATIONS} generations "
        f"| {min(theirs) * 1e3:.0f} ms | {min(ours) * 1e3:.0f} ms | {ratio:.1f}× | {verdict} |\n"
    )


def print_table(best):
    best["bgolly save"] = best["bgolly convert"] - best["bgolly load"]
    against_bgolly = [
        (SpeedTarget("Load 10 MB", at_least=3), "bgolly load", "10 MB load"),
        (SpeedTarget("Save 10 MB", at_least=1), "bgolly save", "10 MB save"),
        (SpeedTarget("`wlgol run`, with Python's start-up"), "bgolly load", "command load"),
        (
            SpeedTarget("`wlgol convert`, with Python's start-up"),
            "bgolly convert",
            "command convert",
        ),
    ]
    scaling = [
        (SpeedTarget(label, at_most=12), f"100 MB {name}", f"10 MB {name}")
        for label, name in (
            ("Time to load", "load"),
            ("Time to save", "save"),
            ("Peak memory to load", "load peak"),
            ("Peak memory to load and save", "peak"),
        )
    ]
    for heading, rows in (("bgolly | wlgol", against_bgolly), ("100 MB | 10 MB", scaling)):
        print(f"| RLE of a soup | {heading} | Ratio | Target |\n|---|--:|--:|--:|---|")
        for target, *names in rows:
            ratio = best[names[0]] / best[names[1]]
            cells = [
                f"{best[n]:.0f} MB" if "peak" in n else f"{best[n] * 1e3:.0f} ms" for n in names
            ]
            verdict = " ".join(target.verdict(ratio).split())
            print(f"| {target.label} | {' | '.join(cells)} | {ratio:.1f}× | {verdict} |")
        print()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--small-only", action="store_true")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        load_and_save(*args.child)
        return
    with tempfile.TemporaryDirectory() as folder:
        # An installed wlgol has its bytecode, so let this one keep some wherever it runs.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        run(*WLGOL, "run", "glider", "-g", 1, "--json")
        compare_small_files(folder, args.rounds)
        if args.small_only:
            return
        files = {size: Path(folder, f"{size}.rle") for size in SOUPS}
        for size, path in files.items():
            run(*WLGOL, "convert", SOUPS[size], path)
        rounds = [one_round(files, Path(folder, "saved.rle")) for _ in range(args.rounds)]
    print_table({name: min(figures[name] for figures in rounds) for name in rounds[0]})


if __name__ == "__main__":
    main()
