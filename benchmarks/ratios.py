"""Speed targets. Each is a ratio of two times from one run, so it holds on any machine."""

import math
from typing import NamedTuple


class SpeedTarget(NamedTuple):
    label: str
    at_least: float | None = None
    at_most: float | None = None

    def is_met(self, value):
        return (self.at_least or 0) <= value <= (self.at_most or math.inf)

    def verdict(self, value):
        if not (self.at_least or self.at_most):
            return ""
        bound = f"at least {self.at_least}x" if self.at_least else f"at most {self.at_most}x"
        return f"{bound:<14} {'met' if self.is_met(value) else 'MISSED'}"


class Ratio(NamedTuple):
    """The median time of one benchmark over that of another, each named as pytest names it."""

    label: str
    time_of: str
    over: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def target(self):
        return SpeedTarget(self.label, self.at_least, self.at_most)
