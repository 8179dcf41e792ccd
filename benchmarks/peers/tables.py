"""The Markdown tables. Each ratio is of the best times of runs that took turns."""

import resource
from collections.abc import Iterable, Iterator
from math import inf
from statistics import geometric_mean

from benchmarks.peers.programs import Measurement
from benchmarks.peers.workloads import (
    AUTO_CEILING,
    AUTO_SECONDS,
    ENGINES,
    GROUPS,
    TORUS_CEILING,
    Workload,
)

# For each workload, the best of each run that finished: "bgolly", "lifelib", and wlgol's
# "defaults", "one thread", "two threads", and each engine by its name.
Results = dict[Workload, dict[str, Measurement]]


def report(results: Results) -> Iterator[str]:
    groups = {
        name: rows
        for name in GROUPS
        if (rows := {work: runs for work, runs in results.items() if work.group == name})
    }
    for name, rows in groups.items():
        yield from table(f"{GROUPS[name].title}: engine time", engine_rows(rows))
    compared = {work: runs for work, runs in results.items() if work.group in GROUPS}
    yield from table("Whole process: time and peak memory", process_rows(compared))
    yield from table("The automatic choice of engine", auto_rows(compared))
    yield from table("Threads and bounded grids", own_rows(results))
    yield from table("Summary: leads with the defaults", summary_rows(groups))


def table(title: str, rows: Iterable[list[str]]) -> Iterator[str]:
    header, *body = rows
    if body:
        yield f"### {title}\n"
        for row in [header, ["---"] + ["--:"] * (len(header) - 1), *body]:
            yield f"| {' | '.join(row)} |"
        yield ""


def lead_over(peer: str, runs: dict[str, Measurement], ours: str = "defaults") -> float:
    return runs[peer].engine / runs[ours].engine


def engine_rows(results: Results) -> Iterator[list[str]]:
    yield [
        *("Workload", "Generations", "bgolly", "wlgol", "CPU", "MB", "Lead"),
        *("On one thread", "Over lifelib"),
    ]
    for work, runs in results.items():
        ours, floors = runs["defaults"], (1, work.floor)
        floor, single_floor = floors if GROUPS[work.group].on_one_thread else floors[::-1]
        yield [
            *(work.name, generations(work.generations), engine_time(runs["bgolly"])),
            *(engine_time(ours), milliseconds(ours.cpu), megabytes(ours)),
            lead(lead_over("bgolly", runs), floor),
            lead(lead_over("bgolly", runs, "one thread"), single_floor),
            lead(lead_over("lifelib", runs)) if "lifelib" in runs else "",
        ]


def summary_rows(groups: dict[str, Results]) -> Iterator[list[str]]:
    """Geometric means, with the best and the worst row."""
    yield ["Group", "Over bgolly", "Best", "Worst", "On one thread", "Over lifelib", "Memory"]
    for name, results in groups.items():
        group, rows = GROUPS[name], results.values()
        floors = 1, group.mean_floor or 1
        floor, single_floor = floors if group.on_one_thread else floors[::-1]
        leads = {work.name: lead_over("bgolly", runs) for work, runs in results.items()}
        single = geometric_mean(lead_over("bgolly", runs, "one thread") for runs in rows)
        lifelib = [lead_over("lifelib", runs) for runs in rows if "lifelib" in runs]
        memory = geometric_mean(r["defaults"].megabytes / r["bgolly"].megabytes for r in rows)
        extremes = max(leads, key=leads.get), min(leads, key=leads.get)
        yield [
            *(group.title, lead(geometric_mean(leads.values()), floor)),
            *(f"{lead(leads[row])} {row}" for row in extremes),
            lead(single, single_floor),
            lead(geometric_mean(lifelib)) if lifelib else "",
            cost(memory, 1 if group.no_more_memory else inf),
        ]


def process_rows(results: Results) -> Iterator[list[str]]:
    yield [
        *("Workload", "wlgol", "bgolly", "Lead", "lifelib", "Lead"),
        *("wlgol MB", "bgolly MB", "lifelib MB"),
    ]
    for work, runs in results.items():
        ours, peers = runs["defaults"], [runs["bgolly"], runs.get("lifelib")]
        row = [work.name, milliseconds(ours.process)]
        for peer in peers:
            row += (
                [milliseconds(peer.process), lead(peer.process / ours.process)]
                if peer
                else [""] * 2
            )
        yield row + [megabytes(run) if run else "" for run in [ours, *peers]]


def auto_rows(results: Results) -> Iterator[list[str]]:
    yield ["Workload", *ENGINES, "auto", "auto / better"]
    for work, runs in results.items():
        engines, auto = [runs.get(engine) for engine in ENGINES], runs["defaults"]
        better = min((run.engine for run in engines if run), default=auto.engine)
        times = [engine_time(run) or "slower or unable" for run in [*engines, auto]]
        ceiling = AUTO_CEILING if auto.engine > AUTO_SECONDS else inf
        yield [work.name, *times, cost(auto.engine / better, ceiling)]


def own_rows(results: Results) -> Iterator[list[str]]:
    yield ["Comparison", "First", "Second", "Ratio"]
    for work, runs in results.items():
        if work.threads_floor:
            one, two = runs["one thread"], runs["two threads"]
            ratio = lead(one.engine / two.engine, work.threads_floor)
            yield [f"{work.name}: one thread, two", engine_time(one), engine_time(two), ratio]
    named = {work.name: runs for work, runs in results.items()}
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
