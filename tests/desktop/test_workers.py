import queue
import threading
import time

import pytest

from wlgol.app.jobs import EDIT, JUMP, READ, WRITE, JobQueue, Task
from wlgol.desktop.workers import Workers
from wlgol.errors import PatternError
from wlgol.watch import checkpoint


class Bench:
    def __init__(self):
        self.calls, self.results, self.errors = queue.SimpleQueue(), [], []
        self.workers = Workers(self.calls.put, self._fail, lambda job: None)
        self.queue = JobQueue(JUMP, self.workers.run)

    def submit(self, work, policy=None):
        self.queue.submit(lambda: Task("Testing", work, self.results.append), policy=policy)
        return self.queue.current

    def turn_until(self, condition):
        while not condition():
            self.calls.get(timeout=20)()

    def _fail(self, job, error):
        self.errors.append(error)
        job.fail(str(error))


@pytest.fixture
def bench():
    bench = Bench()
    yield bench
    bench.workers.close()


def until(event):
    while not event.is_set():
        checkpoint(0.5)
        time.sleep(0.001)
    return threading.current_thread()


def test_a_quick_job_runs_on_the_loop_and_starts_no_thread(bench):
    bench.submit(threading.active_count)
    assert bench.results == [threading.active_count()]


def test_reading_never_runs_on_the_loop(bench):
    bench.submit(threading.current_thread, READ)
    bench.turn_until(lambda: bench.results)
    assert bench.results != [threading.current_thread()]


def test_a_slow_job_moves_to_a_thread_and_reports_progress(bench):
    finish = threading.Event()
    job = bench.submit(lambda: until(finish))
    bench.turn_until(lambda: job.is_slow)
    assert job.progress == 0.5
    finish.set()
    bench.turn_until(lambda: bench.results)
    assert bench.results != [threading.current_thread()]


def test_a_cancelled_job_stops_and_gives_nothing(bench):
    job = bench.submit(lambda: until(threading.Event()))
    bench.turn_until(lambda: job.is_slow)
    bench.queue.cancel()
    bench.submit(lambda: "next")
    bench.turn_until(lambda: bench.results)
    assert bench.results == ["next"]


@pytest.mark.parametrize("policy", [EDIT, WRITE])
def test_bad_input_is_reported_and_the_queue_goes_on(bench, policy):
    def fail():
        raise PatternError("bad")

    bench.submit(fail, policy)
    bench.submit(lambda: "next", policy)
    bench.turn_until(lambda: bench.results)
    assert (list(map(str, bench.errors)), bench.results) == (["bad"], ["next"])
