"""Tells when a run is spending its time on collecting garbage rather than on its work."""


class ThrashMeter:
    """Weighs the time spent collecting against all time, over spans of a second or two.

    Times are in seconds of CPU, so a pause or a busy machine counts for nothing.
    """

    SPAN = 1.0
    SHARE = 0.6

    def __init__(self) -> None:
        self._since = self._lost = 0.0
        self._thrashing = False

    def record(self, lost: float, now: float) -> bool:
        """Note that the last `lost` seconds were lost. Returns whether memory is too short."""
        if now - lost - self._since > 2 * self.SPAN:  # the last shortage was long ago
            self._since, self._lost, self._thrashing = now - lost, 0.0, False
        self._lost += lost
        if now - self._since >= self.SPAN:
            self._thrashing = self._lost > self.SHARE * (now - self._since)
            self._since, self._lost = now, 0.0
        return self._thrashing
