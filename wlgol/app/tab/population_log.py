"""The data of the population graph."""

from wlgol.view.chrome import graph


class PopulationLog:
    """The highest population seen in each span of generations, or None if it was jumped over.

    When it is full, the spans double, so the graph grows instead of scrolling, and a
    frame changes one column of it.
    """

    def __init__(self, generation: int) -> None:
        self.first = self._latest = generation
        self.columns = ""  # the text of the graph's readout
        self._span = 1
        self._top = 1
        self._peaks: list[int | None] = []

    @property
    def axes(self) -> graph.Axes:
        return graph.Axes(self.first, self.first + self._span * graph.COLUMNS, self._top)

    def record(self, generation: int, population: int) -> None:
        axes = self.axes
        while generation >= self.axes.last_generation:
            self._span *= 2
            self._peaks = [
                _highest(self._peaks[at : at + 2]) for at in range(0, len(self._peaks), 2)
            ]
        index = (generation - self.first) // self._span
        if generation < self._latest:
            del self._peaks[index:]
        self._latest = generation
        known = len(self._peaks)
        self._peaks += [None] * (index + 1 - known)
        self._peaks[index] = max(self._peaks[index] or 0, population)
        if population > self._top:
            self._top = _round_above(population)
        kept = min(index, known, len(self.columns)) if self.axes == axes else 0
        self.columns = self.columns[:kept] + graph.columns(self._peaks[kept:], self._top)


def _highest(peaks: list[int | None]) -> int | None:
    return max((peak for peak in peaks if peak is not None), default=None)


def _round_above(number: int) -> int:
    power: int = 10 ** (len(str(number)) - 1)
    return next(step * power for step in (2, 3, 5, 10) if step * power > number)
