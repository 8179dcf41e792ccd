"""Turns elapsed time into ticks: exactly one for each interval, however late it is asked."""

from math import floor, inf

# How far the interval may bend to stay in step with the display.
TOLERANCE = 0.005
# A tick just after a refresh leaves the most time to draw before the next one.
PHASE_AFTER_REFRESH = 0.1

# At this rate the ticks of one wake-up double every DOUBLING_SECONDS.
EXPONENTIAL = inf
DOUBLING_SECONDS = 0.25


class Clock:
    """Faster than the display, ticks come in batches, so that the loop wakes once per refresh.

    A large batch is a power of two, because that is the step that HashLife can reuse.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.deadline: float | None = None  # when the next batch is due; None while stopped
        self._refresh_interval = 1 / 60
        self._refresh_time: float | None = None
        self._started = 0.0
        self.batch = 1  # ticks for each wake-up
        self._plan()

    def start(self, now: float) -> None:
        self._started = now
        self.deadline = now + self._interval
        self.deadline += self._phase_error(self.deadline)

    def stop(self) -> None:
        self.deadline = None

    def set_rate(self, rate: float, now: float) -> None:
        self.rate = rate
        self._plan()
        if self.deadline is not None:
            self.start(now)

    def follow(self, refresh: tuple[float, float] | None) -> None:
        """Learn the display's interval and the time of one of its refreshes."""
        if refresh is not None:
            interval, self._refresh_time = refresh
            if interval != self._refresh_interval:
                self._refresh_interval = interval
                self._plan()

    def take(self, now: float) -> int:
        """The ticks that have fallen due since the last call."""
        if self.deadline is None or now < self.deadline:
            return 0
        batches = floor((now - self.deadline) / self._interval) + 1
        self.deadline += batches * self._interval
        # Approach the display's phase slowly, so that a display that misreports its rate cannot
        # change ours.
        most = TOLERANCE * self._interval
        self.deadline += max(-most, min(most, self._phase_error(self.deadline)))
        if self.rate == EXPONENTIAL:
            return 1 << floor((now - self._started) / DOUBLING_SECONDS)
        return batches * self.batch

    def _plan(self) -> None:
        if self.rate == EXPONENTIAL:
            self.batch, self._interval = 1, self._refresh_interval
        else:
            self.batch = max(1, round(self.rate * self._refresh_interval))
            if self.batch > 16:
                self.batch = 1 << self.batch.bit_length() - 1
            self._interval = self.batch / self.rate
        whole_refreshes = round(self._interval / self._refresh_interval) * self._refresh_interval
        self._in_step = abs(whole_refreshes - self._interval) <= TOLERANCE * self._interval
        if self._in_step:
            self._interval = whole_refreshes

    def _phase_error(self, deadline: float) -> float:
        if not self._in_step or self._refresh_time is None:
            return 0.0
        refreshes = (deadline - self._refresh_time) / self._refresh_interval - PHASE_AFTER_REFRESH
        return (round(refreshes) - refreshes) * self._refresh_interval
