"""The engine that steps one generation at a time. It runs every rule, on every grid."""

from wlgol.life.dynamics import TileStepper

SLICE_SECONDS = 0.05  # between reports of progress


class TilesOnlyEngine:
    def __init__(self, stepper: TileStepper) -> None:
        self._stepper = stepper
        self.load, self.planes = stepper.load, stepper.planes

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        return self._stepper.run(count, min(seconds, SLICE_SECONDS))

    def underway(self) -> int:
        return 0
