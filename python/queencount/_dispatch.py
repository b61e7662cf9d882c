"""Gets a backlog of jobs done by an executor whose workers may die, hang or raise."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future
from itertools import chain, count, islice
from queue import Empty, SimpleQueue
from time import monotonic
from typing import NamedTuple

from ._backlog import Backlog, Job
from ._pace import SECONDS_PER_TASK, Pace, Timing
from ._progress import SECONDS_BETWEEN_REPORTS
from ._records import block_of
from ._worker import Order, Result, Task, plan_named, run_task

# A task cannot be sent to a chosen worker. So when no job gets done, one goes out in this many
# copies, round after round. If none of them succeeds, there is no worker that can do it.
COPIES_BY_ROUND = (4, 8, 16)
MOST_CAUSES_TOLD = 10


class Flight(NamedTuple):
    """A task whose result has not come yet."""

    job: Job
    sent: float
    company: int
    # How long the cluster had given no result. One that has no workers yet gets ever more time.
    silence: float


class Dispatcher:
    """Add to its `backlog`, and read its `results`. Leaving it cancels the tasks that wait."""

    def __init__(self, executor: Executor, order: Order) -> None:
        self.plan = plan_named(order.header)
        self.backlog = Backlog(self.plan)
        self._executor, self._order = executor, order
        self._pace = Pace(order.threads)
        self._serials = count()
        self._barred: tuple[str, ...] = ()

        self._flights: dict[Future[Result], Flight] = {}
        self._overdue: dict[Future[Result], Flight] = {}
        self._arrivals: SimpleQueue[tuple[Future[Result], float]] = SimpleQueue()
        self._last_success = monotonic()

        # These wait until some worker succeeds: jobs that failed, and checks that reached their
        # own author.
        self._failed: dict[Job, BaseException] = {}
        self._declined: dict[str, set[Job]] = {}
        self._causes_told: set[str] = set()
        self._rounds = 0
        # A run that checks its own records, since no other worker answers.
        self._lone_run: str | None = None

    def __enter__(self) -> Dispatcher:
        return self

    def __exit__(self, *_: object) -> None:
        for future in chain(self._flights, self._overdue):
            future.cancel()

    def bar(self, run: str) -> None:
        """Takes no more results from this run, and drops the checks of its records."""
        self._barred += (run,)
        self.backlog.drop_checks_of(run)

    def results(self) -> Iterator[tuple[Job, Result] | None]:
        """Each job with its result, and `None` every so often, until the backlog is empty."""
        while not self.backlog.is_empty():
            self._set_overdue_tasks_aside()
            self._send_jobs()
            if not self._flights:
                self._look_for_a_worker()
            try:
                future, arrived = self._arrivals.get(timeout=SECONDS_BETWEEN_REPORTS)
            except Empty:
                yield None
            else:
                yield self._receive(future, arrived)

    def _send_jobs(self) -> None:
        # A failed job keeps its place, so a worker that fails at once cannot use up all the jobs.
        room = self._pace.in_flight - len(self._flights) - len(self._failed)
        jobs = list(islice(self.backlog.take(self._pace), max(room, 0)))
        company = len(self._flights) + len(jobs)
        for job in jobs:
            self._send(job, company)

    def _send(self, job: Job, company: int, is_copy: bool = False) -> None:
        task = Task(
            order=self._order,
            serial=next(self._serials),
            blocks=job.blocks,
            most_seconds=2 * SECONDS_PER_TASK,
            author=None if job.author == self._lone_run else job.author,
            barred=self._barred,
            is_copy=is_copy,
        )
        now = monotonic()
        future = self._executor.submit(run_task, task)
        self._flights[future] = Flight(job, now, company, silence=now - self._last_success)
        future.add_done_callback(lambda it: self._arrivals.put((it, monotonic())))

    def _set_overdue_tasks_aside(self) -> None:
        """Their jobs go out again after all others, unless their results have come by then."""
        while self._flights and self._arrivals.empty():
            future, oldest = next(iter(self._flights.items()))
            if monotonic() - oldest.sent <= max(self._pace.patience, oldest.silence):
                return
            self._overdue[future] = self._flights.pop(future)
            self.backlog.put_last(oldest.job)

    def _look_for_a_worker(self) -> None:
        """Goes on when every job that was sent has failed or was declined."""
        unfinished = self.backlog.unfinished
        self._failed = {job: cause for job, cause in self._failed.items() if job in unfinished}
        declined = [job for job in chain(*self._declined.values()) if job in unfinished]
        job = next(chain(declined, self._failed), None)
        if job is None:
            return
        if self._rounds < len(COPIES_BY_ROUND):
            for _ in range(COPIES_BY_ROUND[self._rounds]):
                self._send(job, company=1, is_copy=True)
            self._rounds += 1
        elif declined:
            self._lone_run, self._rounds = job.author, 0
            self._declined.clear()
            self.backlog.put_first(declined)
        else:
            cause = self._failed[job]
            raise RuntimeError(f"a task failed wherever it was sent: {describe(cause)}") from cause

    def _receive(self, future: Future[Result], arrived: float) -> tuple[Job, Result] | None:
        flight = self._flights.pop(future, None) or self._overdue.pop(future)
        job = flight.job
        if job not in self.backlog.unfinished:
            return None
        cause = CancelledError() if future.cancelled() else future.exception()
        if cause is not None:
            self._fail(job, cause)
            return None
        result = future.result()
        if result.worker.run in self._barred:
            self.backlog.put_first([job])
        elif not result.records:
            self._declined.setdefault(result.worker.run, set()).add(job)
        else:
            self._finish(flight, result, turnaround=arrived - flight.sent)
            return job, result
        return None

    def _fail(self, job: Job, cause: BaseException) -> None:
        self._failed[job], text = cause, describe(cause)
        # The caller has been told of a barred run already.
        is_news = text not in self._causes_told and not any(run in text for run in self._barred)
        if is_news and len(self._causes_told) < MOST_CAUSES_TOLD:
            self._causes_told.add(text)
            warnings.warn(f"a task failed, and is sent again: {text}", RuntimeWarning, stacklevel=1)

    def _finish(self, flight: Flight, result: Result, turnaround: float) -> None:
        job, run = flight.job, result.worker.run
        self.backlog.unfinished.remove(job)
        computed = set(map(block_of, result.records))
        if rest := [block for block in job.blocks if block not in computed]:
            self.backlog.add(rest, job.author)
        work = self.plan.work_of(list(computed))
        self._pace.learn(Timing(len(computed), work, result.seconds, turnaround, flight.company))

        if self._rounds > 0:
            for future, copy in self._flights.items():
                if copy.job is job:
                    future.cancel()
        self._last_success, self._rounds = monotonic(), 0
        if run != self._lone_run:
            self._lone_run = None
        others = [self._declined.pop(author) for author in list(self._declined) if author != run]
        self.backlog.put_first({*self._failed, *chain(*others)})
        self._failed.clear()


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
