"""The Markdown tables. Each ratio is of the best times of runs that took turns."""

import resource
from collections.abc import Iterable, Iterator
from statistics import geometric_mean

from benchmarks.peers.programs import Measurement
from benchmarks.peers.workloads import (
    AUTO_CEILING,
    MEAN_FLOORS,
    TORUS_CEILING,
    TWO_THREADS_FLOOR,
    Workload,
)

# For each workload, the best of each run that finished: "bgolly", "lifelib", and wlgol's
# "one thread", "two threads", "tiles", "hashlife" and "auto".
Results = dict[Workload, dict[str, Measurement]]

GROUPS = {
    "tiles": "Soups and Lidka",
    "hashlife": "Five HashLife patterns",
    "others": "The other patterns of Golly's HashLife folder",
}


def report(results: Results) -> Iterator[str]:
    compared = {work: runs for work, runs in results.items() if work.group in GROUPS}
    for group, title in GROUPS.items():
        rows = {work: runs for work, runs in results.items() if work.group == group}
        yield from table(f"{title}: engine time", engine_rows(group, rows))
    yield from table("Whole process: time and peak memory", process_rows(compared))
    yield from table("The automatic choice of engine", auto_rows(compared))
    yield from table("Threads and bounded grids", own_rows(results))


def table(title: str, rows: Iterable[list[str]]) -> Iterator[str]:
    header, *body = rows
    if body:
        yield f"### {title}\n"
        for row in [header, ["---"] + ["--:"] * (len(header) - 1), *body]:
            yield f"| {' | '.join(row)} |"
        yield ""


def default_run(work: Workload, runs: dict[str, Measurement]) -> Measurement:
    return runs["tiles" if work.tiles_only else "auto"]


def engine_rows(group: str, results: Results) -> Iterator[list[str]]:
    yield [
        *("Workload", "Generations", "bgolly", "wlgol, one thread", "Lead"),
        *("lifelib", "wlgol, defaults", "Lead"),
    ]
    leads: tuple[list[float], list[float]] = [], []
    for work, runs in results.items():
        row = [work.name, generations(work.generations)]
        pairs = [
            (runs["bgolly"], runs["one thread"]),
            (runs.get("lifelib"), default_run(work, runs)),
        ]
        for (peer, ours), floor, ratios in zip(pairs, work.floors or (1, 1), leads, strict=True):
            if peer:
                ratios.append(peer.engine / ours.engine)
            row += [engine_time(peer), engine_time(ours), lead(ratios[-1], floor) if peer else ""]
        yield row
    if group in MEAN_FLOORS and len(results) > 1:
        row = ["Geometric mean", ""]
        for ratios, mean_floor in zip(leads, MEAN_FLOORS[group], strict=True):
            row += ["", "", lead(geometric_mean(ratios), mean_floor or 1) if ratios else ""]
        yield row


def process_rows(results: Results) -> Iterator[list[str]]:
    yield [
        *("Workload", "wlgol", "bgolly", "Lead", "lifelib", "Lead"),
        *("wlgol MB", "bgolly MB", "lifelib MB"),
    ]
    for work, runs in results.items():
        ours, peers = default_run(work, runs), [runs["bgolly"], runs.get("lifelib")]
        row = [work.name, milliseconds(ours.process)]
        for peer in peers:
            row += (
                [milliseconds(peer.process), lead(peer.process / ours.process)]
                if peer
                else [""] * 2
            )
        row += [megabytes(run) if run else "" for run in [ours, *peers]]
        if work.group == "hashlife" and ours.megabytes > runs["bgolly"].megabytes:
            row[-3] = f"**{row[-3]}, more than bgolly**"
        yield row


def auto_rows(results: Results) -> Iterator[list[str]]:
    yield ["Workload", "tiles", "hashlife", "auto", "auto / better"]
    for work, runs in results.items():
        engines = [runs.get("tiles"), runs.get("hashlife")]
        better = min(run.engine for run in engines if run)
        times = [engine_time(run) or "slower or unable" for run in [*engines, runs["auto"]]]
        yield [work.name, *times, cost(runs["auto"].engine / better, AUTO_CEILING)]


def own_rows(results: Results) -> Iterator[list[str]]:
    yield ["Comparison", "First", "Second", "Ratio"]
    named = {work.name: runs for work, runs in results.items()}
    if "large-soup" in named:
        one, two = named["large-soup"]["one thread"], named["large-soup"]["two threads"]
        ratio = lead(one.engine / two.engine, TWO_THREADS_FLOOR)
        yield ["4096² soup: one thread, two threads", engine_time(one), engine_time(two), ratio]
    if "torus" in named and "plane" in named:
        torus, plane = named["torus"]["one thread"], named["plane"]["one thread"]
        ratio = cost(torus.engine / plane.engine, TORUS_CEILING)
        yield ["2048² soup: torus, plane", engine_time(torus), engine_time(plane), ratio]


def generations(count: int) -> str:
    return (
        f"2^{count.bit_length() - 1}" if count > 1024 and count.bit_count() == 1 else f"{count:,}"
    )


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def megabytes(run: Measurement) -> str:
    """Linux starts a child's peak at its parent's, so that a lower one cannot be seen."""
    own_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{run.megabytes:.0f}" if run.megabytes > own_peak else f"≤ {own_peak:.0f}"


def engine_time(run: Measurement | None) -> str:
    return milliseconds(run.engine) if run else ""


def lead(ratio: float, floor: float = 1) -> str:
    if ratio < 1:
        return f"**{ratio:.2f}×, lost**"
    return f"{ratio:.1f}×" if ratio >= floor else f"**{ratio:.2f}×, under {floor:g}×**"


def cost(ratio: float, ceiling: float) -> str:
    return f"{ratio:.2f}×" if ratio <= ceiling else f"**{ratio:.2f}×, over {ceiling:g}×**"
