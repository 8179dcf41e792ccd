"""The data of the population graph."""

from wlgol.view.chrome import graph


class PopulationLog:
    """The highest population seen in each span of generations. When it is full, the spans double.

    So the graph grows instead of scrolling, and a frame changes one column of it.
    """

    def __init__(self, generation: int) -> None:
        self.first = self._latest = generation
        self.columns = ""  # the text of the graph's readout
        self._span = 1
        self._top = 1
        self._peaks: list[int] = []

    @property
    def axes(self) -> graph.Axes:
        return graph.Axes(self.first, self.first + self._span * graph.COLUMNS, self._top)

    def record(self, generation: int, population: int) -> None:
        axes = self.axes
        while generation >= self.axes.last_generation:
            self._span *= 2
            self._peaks = [max(self._peaks[at : at + 2]) for at in range(0, len(self._peaks), 2)]
        index = (generation - self.first) // self._span
        if generation < self._latest:
            del self._peaks[index:]
        self._latest = generation
        known = len(self._peaks)
        if missing := max(index + 1 - known, 0):  # a straight line crosses what was jumped over
            last = self._peaks[-1] if known else population
            self._peaks += [
                last + (population - last) * (step + 1) // missing for step in range(missing)
            ]
        self._peaks[index] = max(self._peaks[index], population)
        if population > self._top:
            self._top = _round_above(population)
        kept = min(index, known, len(self.columns)) if self.axes == axes else 0
        self.columns = self.columns[:kept] + graph.columns(self._peaks[kept:], self._top)


def _round_above(number: int) -> int:
    power: int = 10 ** (len(str(number)) - 1)
    return next(step * power for step in (2, 3, 5, 10) if step * power > number)
