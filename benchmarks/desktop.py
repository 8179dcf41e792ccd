"""The whole app on headless sway, beside a bare client that commits as often. Prints Markdown.

Usage: python -m benchmarks.desktop [MEASURE ...] [--rounds N]
"""

import argparse
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import wlgol
from benchmarks.peers.tables import cost, milliseconds, table
from benchmarks.test_screens import FLIGHT, FULL_HD, field
from tests.compositors import Sway
from wlgol.cli.wallpaper import DEFAULT_TPS

TPS = 20
GUN = ("wlgol", "gosper-gun", "--run")
FLOATING = "for_window [all] floating enable\n"  # so that a window has the size that it asks for
SETTLING_SECONDS = 1.0
CPU_SECONDS = FLIGHT / TPS - SETTLING_SECONDS - 0.5  # the gliders stay in their lanes
GUN_SECONDS = 30  # the first few seconds cost more, since they hold the first write for recovery
SOUP_SECONDS = 30


def bare(rate):
    return "benchmarks.bare_client", rate


def start(sway, command):
    """Start a program and return it, with the seconds until sway had its first frame."""
    if "wallpaper" in command:  # not a window, so sway announces nothing
        client = sway.start_python(*command, debug=False)
        time.sleep(SETTLING_SECONDS)
        return client, None
    watcher = sway.start("swaymsg", "-t", "subscribe", '["window"]', stdout=subprocess.PIPE)
    watcher.settle(0.05)
    began = time.monotonic()
    client = sway.start_python(*command, debug=False)
    watcher.process.stdout.read(1)
    return client, time.monotonic() - began


def finish(sway, client):
    if client.process.poll() is not None:
        raise RuntimeError("\n".join(client.stderr()))
    client.stop()
    client.wait_for(lambda: not sway.windows())


def cpu_share(sway, command, seconds=CPU_SECONDS):
    client, _ = start(sway, command)
    time.sleep(SETTLING_SECONDS)
    before = client.cpu_seconds()
    time.sleep(seconds)
    share = (client.cpu_seconds() - before) / seconds
    finish(sway, client)
    return share


def start_time(sway, command):
    client, seconds = start(sway, command)
    finish(sway, client)
    return seconds


def in_turns(measure, sway, commands, rounds):
    """The median for each command, of runs that took turns."""
    results = [[measure(sway, command) for command in commands] for _ in range(rounds)]
    return map(median, zip(*results, strict=True))


def cpu_row(label, sway, command, rate, ceiling, rounds, seconds=CPU_SECONDS):
    measure = partial(cpu_share, seconds=seconds)
    ours, theirs = in_turns(measure, sway, (command, bare(rate)), rounds)
    return [f"CPU: {label}", f"{ours:.2%}", f"{theirs:.2%}", cost(ours / theirs, ceiling)]


def within(text, value, limit, unit):
    return text if value < limit else f"**{text}, not under {limit}{unit}**"


def gun(rounds):
    with Sway(FULL_HD, config=FLOATING, devices=False) as sway:
        label = f"Gosper gun, {TPS} ticks a second"
        yield cpu_row(label, sway, GUN, TPS, 1.2, rounds, GUN_SECONDS)


def marks(rounds):
    """Against the same pattern under Life, rather than against the bare client."""
    with Sway(FULL_HD, config=FLOATING, devices=False) as sway:
        for pattern in ("gosper-gun", "random:512x512:0.4:1"):
            commands = [("wlgol", pattern, "--run", "--rule", r) for r in ("LifeHistory", "Life")]
            marked, plain = in_turns(cpu_share, sway, commands, rounds)
            label = f"CPU: {pattern} under LifeHistory, against Life"
            yield [label, f"{marked:.2%}", f"{plain:.2%}", cost(marked / plain, 2)]


def start_up(rounds):
    with Sway(FULL_HD, config=FLOATING) as sway:
        start_time(sway, GUN)  # fills the caches of bytecode and of fonts
        ours, theirs = in_turns(start_time, sway, (GUN, bare(TPS)), 3 * rounds)
    yield time_row("Start to first frame", ours, theirs, 1.5)


def command_start_up(rounds):
    def seconds(_sway, arguments):
        began = time.monotonic()
        subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - began

    commands = (Path(sys.executable).with_name("wlgol"), "run", "glider"), ("-c", "pass")
    ours, theirs = in_turns(seconds, None, commands, 15 * rounds)
    yield time_row("`wlgol run glider`, against bare Python", ours, theirs, 3.5)


def time_row(label, ours, theirs, ceiling):
    return [label, milliseconds(ours), milliseconds(theirs), cost(ours / theirs, ceiling)]


def memory(_rounds):
    with Sway(FULL_HD, config=FLOATING) as sway:
        clients = [start(sway, command)[0] for command in (GUN, bare(TPS))]
        time.sleep(CPU_SECONDS)
        ours, theirs = (client.resident_mb() for client in clients)
    shown = within(f"{ours:.0f} MB", ours, 60, " MB")
    yield ["Resident memory with the gun", shown, f"{theirs:.0f} MB", ""]


def still_lifes(rounds):
    with Sway(FULL_HD, devices=False) as sway:
        for count in (22_000, 220_000):
            path = sway.folder / f"{count}.mc"
            wlgol.save(field(count), path)
            for view, options in (("fitted", ()), ("at 8 px", ("--cell-size", 8))):
                command = ("wlgol", path, "--run", *options)
                label = f"{count:,} still lifes and 3 gliders, {view}"
                yield cpu_row(label, sway, command, TPS, 2.5, rounds)


def wallpaper(rounds):
    with Sway(FULL_HD, devices=False) as sway:
        label = f"1920×1080 wallpaper, {DEFAULT_TPS} ticks a second"
        yield cpu_row(label, sway, ("wlgol", "wallpaper"), DEFAULT_TPS, 3, rounds)


def pacing(_rounds):
    with Sway(FULL_HD, devices=False) as sway:
        soup = ("random:1920x1080:0.5:1", "--cell-size", 1, "--tps", 60, "--run", "--stats")
        app, _ = start(sway, ("wlgol", *soup))
        time.sleep(SOUP_SECONDS)
        finish(sway, app)
        stats = app.stats()[-1]
    missed, owed = stats["missed"], stats["missed"] + stats["presented"]
    label = "1920×1080 soup at 1 px and 60 ticks a second"
    shown = within(f"{missed} of {owed:,}, {missed / owed:.2%}", 100 * missed / owed, 1, "%")
    yield [f"{label}: frames missed", shown, "", ""]
    yield [f"{label}: interval, p50 and p99", percentiles(stats, "interval"), "", ""]


def latency(_rounds):
    with Sway(FULL_HD) as sway:
        app, _ = start(sway, ("wlgol", "glider", "--stats"))
        time.sleep(SETTLING_SECONDS)
        sway.input.move(100, 300)
        sway.input.button("left", True)
        for step in range(200):
            sway.input.move(100 + 8 * step, 300 + step)
            time.sleep(0.025)  # longer than a refresh, so that no frame waits for the one before
        sway.input.button("left", False)
        finish(sway, app)
        delay = percentiles(app.stats()[-1], "input_to_commit")
    yield ["Input to commit while drawing, p50 and p99", delay, "", ""]


def percentiles(stats, name):
    return ", ".join(f"{stats[f'{name}_us_p{percent}'] / 1000:.1f} ms" for percent in (50, 99))


MEASURES = {
    measure.__name__: measure
    for measure in (
        gun,
        marks,
        start_up,
        command_start_up,
        memory,
        still_lifes,
        wallpaper,
        pacing,
        latency,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.measures) - set(MEASURES):
        parser.error(f"no measure {unknown.pop()!r}")
    rows = [["Measure", "wlgol", "Bare client", "Ratio"]]
    for name in args.measures or MEASURES:
        rows += MEASURES[name](args.rounds)
    print(*table("The whole app on headless sway; CPU is the share of one core", rows), sep="\n")


if __name__ == "__main__":
    main()
