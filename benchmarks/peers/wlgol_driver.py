"""Runs one pattern on wlgol, and prints the engine's seconds and the population."""

import sys
import time

import wlgol
import wlgol.life.engines.runner  # now, since importing belongs to the time of the process


def main(engine: str, threads: str, file: str, generations: str) -> None:
    pattern = wlgol.load(file)
    wlgol.loads("3o!").advance(1)  # imports the engines, which is start-up and not engine time
    start = time.perf_counter()
    after = pattern.advance(int(generations), engine=engine, threads=int(threads) or None)
    print(time.perf_counter() - start, after.population)


if __name__ == "__main__":
    main(*sys.argv[1:])
