"""Streams, dense grids, tori and small steps: `python -m benchmarks.engines [--giants FOLDER]`.

The fastest peers for this work are in no registry, so it is measured against a *yardstick*: the
time of bgolly's QuickLife over 1,024 generations of a 2048² soup, taken in the same run.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import wlgol
from benchmarks.peers import programs
from benchmarks.peers.programs import Measurement
from benchmarks.peers.tables import cost, lead, megabytes, milliseconds, table
from benchmarks.peers.workloads import GOLLY, Workload, giant, soup

YARDSTICK = Workload("yardstick", "own", soup(2048), 1024, "B3/S23", "QuickLife")
QUICK_ROUNDS = 3  # the best counts, for work of under a second
PATIENCE = 3  # with a peer, in multiples of wlgol's time
WINDOW_SECONDS = 5  # to settle, and as many again to measure

Row = list[str]


class Bench:
    def __init__(self, folder: Path, giants: Path | None) -> None:
        self.folder, self.giants = folder, giants
        self.file_of = cache(lambda work: work.write(folder, giants))

    def yardstick(self) -> float:
        file = self.file_of(YARDSTICK)
        return min(programs.run_bgolly(YARDSTICK, file).engine for _ in range(QUICK_ROUNDS))

    def run(
        self, work: Workload, engine: str = "auto", threads: int = 0, calls: int = 1
    ) -> Measurement:
        print(work.name, engine, file=sys.stderr)
        file = self.file_of(work)
        runs = [programs.run_wlgol(work, file, engine, threads, calls=calls)]
        while len(runs) < QUICK_ROUNDS and runs[0].engine < 1:
            runs.append(programs.run_wlgol(work, file, engine, threads, calls=calls))
        return min(runs, key=lambda run: run.engine)

    def saved(self, name: str, pattern: wlgol.Pattern, generations: int) -> Workload:
        file = self.folder / f"source-{name}.mc"
        wlgol.save(pattern, file)
        return Workload(name, "own", str(file), generations)


def row(label: str, run: Measurement, measure: str, ratio: str) -> Row:
    return [label, milliseconds(run.engine), megabytes(run), measure, ratio]


def dense_rows(bench: Bench) -> Iterator[Row]:
    yardstick = bench.yardstick()
    yield ["The yardstick", milliseconds(yardstick), "", "", ""]
    for label, size, grid, generations, floor in [
        ("2048² torus for 1,024", "2048x2048", ":T2048,2048", 1024, 11),
        ("1920×1080 torus for 2,048", "1920x1080", ":T1920,1080", 2048, 8),
        ("8192² soup on the plane for 128", "8192x8192", "", 128, 2.5),
    ]:
        work = Workload(size, "own", f"random:{size}:0.5:1", generations, f"B3/S23{grid}")
        run = bench.run(work, threads=1)
        speed = lead(yardstick / run.engine, floor)
        yield row(f"{label}, one thread", run, "The yardstick's speed", speed)


def finite_rows(bench: Bench) -> Iterator[Row]:
    run = bench.run(bench.saved("glider", wlgol.load("glider", rule="B3/S23:T100,70"), 10**12))
    assert run.population == 5
    yield row("A glider on a 100×70 torus for 10^12", run, "Over a second", cost(run.engine, 1))

    # The rim of this array is of metapixels that are off, so any square of it has a whole one.
    galaxy = wlgol.load(GOLLY / "Patterns/HashLife/metapixel-galaxy.mc.gz")
    x, y = (corner + 1024 for corner in galaxy.bbox[:2])
    cell = galaxy.crop(x, y, 2048, 2048).translate(-x - 1024, -y - 1024)
    torus = bench.run(bench.saved("metapixel", cell.with_rule("B3/S23:T2048,2048"), 2**18))
    plane = bench.run(bench.saved("galaxy", galaxy, 2**18))
    measure = "Over their array on the plane"
    yield row(
        "A metapixel on a torus for 2^18", torus, measure, cost(torus.engine / plane.engine, 1)
    )


def stream_rows(bench: Bench) -> Iterator[Row]:
    ships = [
        ("0hd Demonoid to 2^19", giant("0hd-demonoid-p438852", 19), 27_599, 5),
        ("Gemini to 2^19", giant("gemini", 19), 847_146, 8),
    ]
    if (synthesis := bench.giants / "orthogonoid_synth.rle").exists():
        file = bench.folder / "built-orthogonoid.mc"
        programs.execute([sys.executable, "-m", "wlgol", "run", synthesis, "-g", 2**23, "-o", file])
        work = Workload("orthogonoid", "own", str(file), 2**22)
        ships.append(("The Orthogonoid's 2^22", work, 469_103, 30))
    lifelib = programs.build_lifelib_driver()
    for label, work, population, ceiling in ships:
        yardstick, run = bench.yardstick(), bench.run(work)
        assert run.population == population
        yield row(label, run, "Yardsticks", cost(run.engine / yardstick, ceiling))
        if lifelib:
            command = [lifelib, "streamlife", "b3s23", bench.file_of(work), work.generations]
            label, measure = f"{label}, on lifelib's StreamLife", "wlgol's lead"
            try:
                peer = programs.run_driver(command, timeout=PATIENCE * run.process)
                yield row(label, peer, measure, lead(peer.engine / run.engine))
            except programs.GaveUp:
                yield [label, f"Unfinished after {PATIENCE}× wlgol's time", "", measure, ""]


def small_step_rows(bench: Bench) -> Iterator[Row]:
    for work in giant("pi", 26), giant("camelship-p3948264", 22):
        jump, loop = bench.run(work), bench.run(work, calls=1024)
        assert jump.population == loop.population
        ratio = cost(loop.engine / jump.engine, 3)
        yield row(f"{work.name} in 1,024 calls of `advance`", loop, "Over one jump", ratio)
    work = replace(giant("camelship-p3948264", 0), generations=2048)
    auto, forced = (bench.run(work, engine, 1, calls=128) for engine in ("auto", "hashlife"))
    ratio = cost(auto.engine / forced.engine, 1.3)
    yield row("The camelship in steps of 16, one thread", auto, "Over HashLife alone", ratio)


def window_row(bench: Bench) -> Iterator[Row]:
    """The window's session on the real clock, without a compositor."""
    from tests.app.driver import Driver

    class RealTime(Driver):
        now = property(lambda _: time.monotonic(), lambda *_: None)

    window = RealTime(wlgol.load(bench.giants / "gemini.mc.gz"))
    window.tab.player.clock.set_rate(1000, window.now)
    window.tab.player.run()
    marks, calls = [], window.desktop.loop.calls
    for _ in range(2):
        end = window.now + WINDOW_SECONDS
        while window.now < end:
            time.sleep(0.001)
            window.session.turn([])
            while calls:
                calls.popleft()()
        marks.append((window.now, window.pattern.generation))
    seconds, generations = (second - first for first, second in zip(*marks, strict=True))
    share = generations / seconds / 1000
    verdict = f"{share:.2f}×" if share > 0.95 else f"**{share:.2f}×, behind**"
    yield ["Gemini in the window at 1,000 a second", "", "", "The rate asked for", verdict]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engines", description=__doc__)
    help = "holds their .mc.gz files, and perhaps LifeWiki's orthogonoid_synth.rle"
    parser.add_argument("--giants", type=Path, metavar="FOLDER", help=help)
    giants = parser.parse_args().giants
    parts = [dense_rows, finite_rows]
    if giants:
        parts += [small_step_rows, stream_rows, window_row]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), giants)
        rows = [row for part in parts for row in part(bench)]
    print(*table("Engines", [["Work", "Time", "MB", "Measure", "Ratio"], *rows]), sep="\n")


if __name__ == "__main__":
    main()
