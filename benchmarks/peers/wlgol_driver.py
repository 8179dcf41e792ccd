"""Runs one pattern on wlgol, and prints the engine's seconds, the population and the CPU time."""

import sys
import time

import wlgol


def main(engine: str, threads: str, file: str, generations: str, calls: str) -> None:
    pattern = wlgol.load(file, keep_marks=True)
    # This imports the engines, which is start-up and not engine time.
    wlgol.loads("3o!").advance(2000)
    start, cpu = time.perf_counter(), time.process_time()
    step = int(generations) // int(calls)
    for _ in range(int(calls)):
        pattern = pattern.advance(step, engine=engine, threads=int(threads) or None)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(seconds, pattern.population, cpu)


if __name__ == "__main__":
    main(*sys.argv[1:])
