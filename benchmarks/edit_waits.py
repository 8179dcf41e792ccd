"""How long an edit waits while another thread fills, grows and collects a large store."""

import threading
import time

import wlgol
from benchmarks.peers.tables import table

BUDGETS = (4096, 200)  # megabytes: the first only grows the index, and the second collects too
SOUP, GENERATIONS = "random:4096x4096:0.4:1", 4096


def waits(megabytes: int) -> list[float]:
    wlgol.set_max_memory(megabytes)
    soup, glider = wlgol.load(SOUP), wlgol.load("glider")
    jump = threading.Thread(target=lambda: soup.advance(GENERATIONS, engine="hashlife"))
    jump.start()
    seconds: list[float] = []
    while jump.is_alive():
        time.sleep(0.01)
        start = time.perf_counter()
        glider | glider.translate(7 * len(seconds), 5)
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)


def row(megabytes: int) -> list[str]:
    seconds = waits(megabytes)
    shown = seconds[len(seconds) // 2], seconds[len(seconds) * 99 // 100], seconds[-1]
    return [f"{megabytes:,} MB", *(f"{wait * 1000:.1f} ms" for wait in shown)]


def main() -> None:
    rows = [["Budget", "Median", "p99", "Longest"], *map(row, BUDGETS)]
    print(*table("An edit during a jump", rows), sep="\n")


if __name__ == "__main__":
    main()
