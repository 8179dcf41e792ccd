"""On a finite grid every run ends in a cycle, and the whole cycles that remain can be skipped.

The chooser shows the cells to a `CycleFinder` now and then. Two samples that are equal lie a whole
number of periods apart, which is all that skipping needs. Samples come at uneven generations, so
by the birthday paradox about √p of them find a period of p.
"""

from wlgol.life.dynamics import Planes

MOST_CELLS_KEPT = 1 << 20  # in all the samples, though one is kept whatever its size
CELLS_PER_SAMPLE = 64  # what a sample counts for, besides its own cells


class CycleFinder:
    def __init__(self, phase_count: int) -> None:
        self._phase_count = phase_count
        self._generations: dict[tuple[Planes, int], int] = {}  # of the samples that are kept
        self._cells_kept = 0
        self._samples = 0
        self._start = 0  # a generation that is known to be in the cycle
        self.length = 0  # a multiple of the period, once it is known

    def note(self, planes: Planes, generation: int) -> None:
        state = planes, generation % self._phase_count
        earlier = self._generations.get(state, generation)
        if earlier < generation:
            self._start, self.length = earlier, generation - earlier
            self._generations.clear()
            return
        self._samples += 1
        if self._samples.bit_count() == 1 and self._cells_kept >= MOST_CELLS_KEPT:
            self._generations.clear()  # those may all be from before the cycle began
            self._cells_kept = 0
        if self._cells_kept < MOST_CELLS_KEPT:
            self._generations[state] = generation
            self._cells_kept += CELLS_PER_SAMPLE + sum(plane.population for plane in planes)

    def skippable(self, generation: int, count: int) -> int:
        """The most of `count` further generations that are known to change nothing."""
        return count - count % self.length if self.length and generation >= self._start else 0
