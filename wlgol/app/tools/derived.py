"""A value that a job computes from some inputs, and again whenever those change."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from wlgol.app.context import Context
from wlgol.app.jobs import Policy, Task

Value = TypeVar("Value")


class Derived(Generic[Value]):
    """When computing it is slow, it lags behind its inputs instead of blocking the loop."""

    def __init__(
        self, context: Context, policy: Policy, compute: Callable[..., Value | None]
    ) -> None:
        self.value: Value | None = None
        self._jobs, self._compute = context.new_queue(policy), compute
        self._inputs: tuple[object, ...] | None = None

    def update(self, inputs: tuple[object, ...] | None) -> None:
        """With no inputs there is no value, and no job."""
        if inputs == self._inputs:
            return
        self._inputs, job = inputs, self._jobs.current
        if inputs is None or (job is not None and job.is_slow):
            self.value = None
            self._jobs.cancel_all()
        if inputs is not None:
            work = partial(self._compute, *inputs)
            task = Task("Previewing", work, self._set, lambda _: self._set(None))
            self._jobs.submit(lambda: task, series=self)

    def _set(self, value: Value | None) -> None:
        self.value = value
