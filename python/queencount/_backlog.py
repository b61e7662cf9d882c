"""The jobs that are still to be done, in the order in which they go out."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ._native import Plan
from ._pace import Pace


@dataclass(frozen=True, eq=False)
class Job:
    """Some blocks. A job may be sent out as several tasks, and the first result finishes it."""

    blocks: tuple[int, ...]
    # For a check, the run whose records it checks.
    author: str | None = None


class Backlog:
    """Makes blocks into jobs only as those are needed, so that each can have the right size.

    Attributes:
        unfinished: The jobs that have been made, and have no result yet.
    """

    def __init__(self, plan: Plan) -> None:
        self.unfinished: set[Job] = set()
        self._plan = plan
        self._first: deque[Job] = deque()
        # The blocks that are in no job yet, with their author if they are to be checked.
        self._sources: deque[tuple[Iterator[int], str | None]] = deque()
        self._work_in_sources = 0.0
        self._last: deque[Job] = deque()

    def is_empty(self) -> bool:
        return not self._sources and not self.unfinished

    def add_lazily(self, blocks: Iterator[int], work: float) -> None:
        self._sources.append((blocks, None))
        self._work_in_sources += work

    def add(self, blocks: Sequence[int], author: str | None = None) -> None:
        """Adds blocks that go before all others."""
        self._sources.appendleft((iter(blocks), author))
        self._work_in_sources += self._plan.work_of(blocks)

    def drop_checks_of(self, author: str) -> None:
        self.unfinished -= {job for job in self.unfinished if job.author == author}
        for source in [source for source in self._sources if source[1] == author]:
            self._sources.remove(source)
            self._work_in_sources -= self._plan.work_of(list(source[0]))

    def put_first(self, jobs: Iterable[Job]) -> None:
        self._first.extend(jobs)

    def put_last(self, job: Job) -> None:
        self._last.append(job)

    def take(self, pace: Pace) -> Iterator[Job]:
        """Gives out jobs for as long as the caller reads on."""
        while self._first or self._sources or self._last:
            if self._first:
                job = self._first.popleft()
            elif self._sources:
                job = self._make_job(pace)
            else:
                job = self._last.popleft()
            if job in self.unfinished:
                yield job

    def _make_job(self, pace: Pace) -> Job:
        source, author = self._sources[0]
        blocks, work = [], 0.0
        for block in source:
            blocks.append(block)
            work += self._plan.work_of([block])
            if pace.fills_a_task(len(blocks), work, self._work_in_sources):
                break
        else:
            self._sources.popleft()
        self._work_in_sources -= work
        job = Job(tuple(blocks), author)
        if blocks:
            self.unfinished.add(job)
        return job
