"""Sets of integers, as sorted runs that neither overlap nor touch."""

from collections.abc import Iterable

from wlgol.kernels.sum_plan import Interval, Intervals


def merged(intervals: Iterable[Interval]) -> Intervals:
    runs: list[Interval] = []
    for first, last in sorted(each for each in intervals if each[0] <= each[1]):
        if runs and first <= runs[-1][1] + 1:
            runs[-1] = runs[-1][0], max(runs[-1][1], last)
        else:
            runs.append((first, last))
    return tuple(runs)


def contains(intervals: Intervals, number: int) -> bool:
    return any(first <= number <= last for first, last in intervals)


def shifted_within(intervals: Intervals, shift: int, bounds: Interval) -> Intervals:
    return merged((max(a + shift, bounds[0]), min(b + shift, bounds[1])) for a, b in intervals)


def subtracted_from(total: int, intervals: Intervals) -> Intervals:
    return merged((total - last, total - first) for first, last in intervals)


def complement(intervals: Intervals, bounds: Interval) -> Intervals:
    firsts = [bounds[0], *(last + 1 for _, last in intervals)]
    lasts = [*(first - 1 for first, _ in intervals), bounds[1]]
    return merged(zip(firsts, lasts, strict=True))
