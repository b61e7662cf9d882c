"""Learns from finished tasks how large the next should be, and how many the cluster can take."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

# A task aims at this time, which is also what a lost task costs.
SECONDS_PER_TASK = 20.0
# Tasks shrink towards the end of a count, so that all workers finish together. Below this time,
# the engine's own cost would matter.
FEWEST_SECONDS_PER_TASK = 0.25
# The cost of a block is only guessed, so a task has at most this many times the blocks of one
# that has finished.
GROWTH = 4
MOST_BLOCKS_PER_TASK = 10_000

FIRST_TASKS_IN_FLIGHT = 8
SPARE_TASKS = 2

# A task is overdue after this many times the longest recent wait for one.
PATIENCE = 4
FEWEST_SECONDS_OF_PATIENCE = 10.0

TASKS_REMEMBERED = 32


class Timing(NamedTuple):
    """What one finished task has shown."""

    blocks: int
    work: float
    # How long it was computed, and how long the caller waited for it.
    seconds: float
    turnaround: float
    # How many tasks were in flight when it set out.
    company: int


class Pace:
    """The pace of a cluster whose tasks each have this many threads.

    Attributes:
        in_flight: How many tasks should be in flight.
        patience: The seconds after which a task is overdue.
    """

    def __init__(self, threads: int) -> None:
        self.in_flight = FIRST_TASKS_IN_FLIGHT
        self.patience = FEWEST_SECONDS_OF_PATIENCE
        self._threads = threads
        self._most_blocks = 1
        self._work_per_second = 0.0
        self._recent: deque[Timing] = deque(maxlen=TASKS_REMEMBERED)

    def learn(self, timing: Timing) -> None:
        self._recent.append(timing)
        blocks, works, times, turnarounds, companies = zip(*self._recent)
        seconds = max(sum(times), 1e-6)
        self._work_per_second = sum(works) / seconds
        self._most_blocks = min(GROWTH * max(blocks), MOST_BLOCKS_PER_TASK)
        self.patience = max(PATIENCE * max(turnarounds), FEWEST_SECONDS_OF_PATIENCE)
        # An executor does not tell its size. But if tasks are computed for a third of their time
        # in flight, then a third of them are running. Twice that number gives each core a next
        # task, and it doubles for as long as no task has to wait.
        running = max(companies) * seconds / max(sum(turnarounds), seconds)
        self.in_flight = round(2 * running) + SPARE_TASKS

    def fills_a_task(self, blocks: int, work: float, work_left: float) -> bool:
        """Whether the next task needs no more than this, of the work that no task has yet."""
        least = FEWEST_SECONDS_PER_TASK * self._work_per_second
        most = SECONDS_PER_TASK * self._work_per_second
        wanted = min(max(work_left / (2 * self.in_flight), least), most)
        return blocks >= self._threads and (work >= wanted or blocks >= self._most_blocks)
