"""Hands out batches of work to an executor, and gives the results back in order.

In order, what is done is always the inputs from the first up to some number. So that number is all
that a search needs in order to resume, and its samples do not depend on who finished first.

An executor does not say how many workers it has, and a cluster gains and loses them. The number of
batches sent out therefore grows while they are started promptly, and shrinks while they queue. A
batch is a pure function, so one that holds up the rest is simply sent again.
"""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from wlgol.errors import LimitError
from wlgol.watch import checkpoint

Result = TypeVar("Result")

_FIRST_SIZE = 4  # inputs; in an explosive rule each may take a second
_MAX_GROWTH = 4  # of the size, from one batch to the next
_BATCH_SECONDS = 0.1
_BATCHES_PER_SECOND = 400  # Dask cannot keep up with more, so batches get longer instead
_MIN_OUT = 8  # batches that are with the executor at once
_MAX_OUT = 8192
_QUEUE_BATCHES = 4  # a wait of this many times a batch's length means that batches are queueing
_BACKLOG = 16  # times the batches out: how many may be done while an earlier one is not
_PATIENCE_BATCHES = 20  # a batch is sent again once it has been out for this many times its length
_MAX_DEATHS = 3  # the search fails once one batch has lost more workers than this
_POLL_SECONDS = 0.05


class Task(NamedTuple, Generic[Result]):
    size: int  # how many inputs it has
    run: Callable[[], Result]  # it can be pickled


class _Done(NamedTuple, Generic[Result]):
    result: Result
    size: int
    seconds: float


@dataclass(eq=False)
class _Batch(Generic[Result]):
    state: Task[Result] | _Done[Result]
    attempts: list[Future[_Done[Result]]] = field(default_factory=list)
    sent_at: float = 0.0
    deaths: int = 0


def map_batches(
    take: Callable[[int], Task[Result] | None], executor: Executor | None, total: int | None = None
) -> Generator[Result, None, None]:
    """`take(n)` gives a task of at most the next n inputs, or None when there are no more.

    With no executor the tasks are run inline. `total` is the number of inputs, if that is known.
    """
    if executor is not None:
        yield from _Dispatcher(take, executor, total).results()
        return
    size = _FIRST_SIZE
    while task := take(size):
        done = _run(task)
        size = _next_size(done, _BATCH_SECONDS)
        yield done.result


def _run(task: Task[Result]) -> _Done[Result]:
    started = monotonic()
    return _Done(task.run(), task.size, monotonic() - started)


def _next_size(done: _Done[Result], seconds: float) -> int:
    return int(done.size * seconds / max(done.seconds, seconds / _MAX_GROWTH)) or 1


class _Dispatcher(Generic[Result]):
    def __init__(
        self, take: Callable[[int], Task[Result] | None], executor: Executor, total: int | None
    ) -> None:
        self._take, self._executor, self._inputs_left = take, executor, total
        self._unreported = deque[_Batch[Result]]()  # in order
        self._out = set[_Batch[Result]]()  # those of them that are not done
        self._sent: dict[Future[_Done[Result]], _Batch[Result]] = {}
        self._size, self._max_out, self._exhausted = _FIRST_SIZE, _MIN_OUT, False
        self._longest = 0.0  # seconds that a batch has run for

    def results(self) -> Generator[Result, None, None]:
        try:
            while self._send_new():
                self._resend_overdue()
                checkpoint()
                for future in wait(self._sent, _POLL_SECONDS, FIRST_COMPLETED).done:
                    self._receive(future)
                while self._unreported and isinstance(done := self._unreported[0].state, _Done):
                    self._unreported.popleft()
                    yield done.result
        finally:
            for future in self._sent:
                future.cancel()

    @property
    def _batch_seconds(self) -> float:
        return max(_BATCH_SECONDS, self._max_out / _BATCHES_PER_SECOND)

    def _send_new(self) -> bool:
        """Returns whether there is anything left to wait for."""
        while (
            not self._exhausted
            and len(self._out) < self._max_out
            and len(self._unreported) < _BACKLOG * self._max_out
        ):
            size = self._size
            if self._inputs_left is not None:  # the last shrink, so the workers finish together
                size = min(size, _FIRST_SIZE + self._inputs_left // self._max_out)
                self._inputs_left = max(self._inputs_left - size, 0)
            if task := self._take(size):
                self._unreported.append(batch := _Batch(task))
                self._out.add(batch)
                self._send(batch)
            else:
                self._exhausted = True
        return bool(self._unreported)

    def _send(self, batch: _Batch[Result]) -> None:
        assert isinstance(batch.state, Task)
        future = self._executor.submit(_run, batch.state)
        self._sent[future], batch.sent_at = batch, monotonic()
        batch.attempts.append(future)

    def _resend_overdue(self) -> None:
        """Patience doubles with each attempt, since the batch may just be a slow one."""
        now, patience = monotonic(), _PATIENCE_BATCHES * self._batch_seconds + 2 * self._longest
        for batch in sorted(self._out, key=lambda batch: batch.sent_at):
            if now - batch.sent_at > patience * 2 ** (len(batch.attempts) - 1):
                self._send(batch)

    def _receive(self, future: Future[_Done[Result]]) -> None:
        batch = self._sent.pop(future, None)
        if batch is None or batch not in self._out:  # another attempt has won
            return
        try:
            done = future.result()
        except BrokenExecutor:  # a local pool starts afresh; any other raises again in `submit`
            batch.attempts.remove(future)
            batch.deaths += 1
            if batch.deaths > _MAX_DEATHS:
                raise LimitError(
                    "the workers keep dying; the system may be out of memory"
                ) from None
            self._send(batch)
            return
        # An earlier attempt is left with its worker, so Dask sees that as busy and sends no more.
        for later in batch.attempts[batch.attempts.index(future) + 1 :]:
            later.cancel()
            self._sent.pop(later, None)
        self._longest = max(self._longest, done.seconds)
        waited = monotonic() - batch.sent_at - done.seconds
        if waited > _QUEUE_BATCHES * self._batch_seconds:
            self._max_out = max(self._max_out - 1, _MIN_OUT)
        elif 2 * len(self._out) > self._max_out:
            self._max_out = min(self._max_out + 1, _MAX_OUT)
        self._size = _next_size(done, self._batch_seconds)
        batch.state, batch.attempts = done, []
        self._out.remove(batch)
