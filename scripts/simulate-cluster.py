#!/usr/bin/env python3
"""Measures how busy one caller keeps a large cluster, and how much memory it needs.

The caller is the real one, with the real blocks and a real checkpoint. The workers and the clock
are simulated: a block takes time in proportion to its estimated work, give or take chance, and the
clock also advances by all the real time that the caller spends. The subtotals are made up, so they
are not added up.
"""

import argparse
import heapq
import random
import resource
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import closing
from pathlib import Path
from queue import Empty
from typing import Any
from unittest.mock import patch

from queencount import _cluster, _dispatch, _worker
from queencount._native import Checkpoint, Counter, Puzzle

SECONDS_PER_YEAR = 365.25 * 86_400
# An empty task costs Dask's scheduler up to this long, and it handles one at a time.
SECONDS_IN_SCHEDULER = 0.01


class Cluster(Executor):
    """An executor, and also the clock and the queue of arrivals that the caller waits on."""

    def __init__(self, cores: int, core_seconds: float) -> None:
        self.busy_seconds = self.waited_seconds = 0.0
        self.tasks = 0
        self._core_seconds = core_seconds
        self._seconds_per_work: float | None = None
        self._random = random.Random(0)
        self._started = time.monotonic()
        self._scheduler_is_free = 0.0
        # When each core is next free, and when each task ends.
        self._cores = [(0.0, core) for core in range(cores)]
        self._ends: list[tuple[float, int, Future[Any], _worker.Result]] = []
        self._workers: dict[int, _worker.Worker] = {}
        self._arrivals: deque[object] = deque()

    def now(self) -> float:
        return time.monotonic() - self._started + self.waited_seconds

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        [task] = args
        self._scheduler_is_free = max(self._scheduler_is_free, self.now()) + SECONDS_IN_SCHEDULER
        free, core = heapq.heappop(self._cores)
        result = self._result_of(task, core)
        end = max(free, self._scheduler_is_free) + result.seconds
        future: Future[Any] = Future()
        heapq.heappush(self._cores, (end, core))
        heapq.heappush(self._ends, (end, task.serial, future, result))
        self.tasks += 1
        return future

    def _result_of(self, task: _worker.Task, core: int) -> _worker.Result:
        if core not in self._workers:
            self._workers[core] = _worker.worker_of(core, task.order)
        worker, plan = self._workers[core], _worker.plan_named(task.order.header)
        if worker.run == task.author:
            return _worker.Result(worker, [], 0.0)
        if self._seconds_per_work is None:
            self._seconds_per_work = self._core_seconds / plan.work
        seconds = plan.work_of(task.blocks) * self._seconds_per_work
        records = [f"{block} {8 * block} portable" for block in task.blocks]
        return _worker.Result(worker, records, seconds * self._random.uniform(0.5, 1.5))

    def put(self, arrival: object) -> None:
        self._arrivals.append(arrival)

    def empty(self) -> bool:
        return not self._arrivals and not (self._ends and self._ends[0][0] <= self.now())

    def get(self, timeout: float) -> object:
        if not self._arrivals and self._ends:
            end, _, future, result = heapq.heappop(self._ends)
            self.waited_seconds += max(end - self.now(), 0)
            if not future.cancelled():
                self.busy_seconds += result.seconds
                future.set_result(result)
        if not self._arrivals:
            raise Empty
        return self._arrivals.popleft()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--n", type=int, default=30)
    parser.add_argument("--cores", type=int, default=2000)
    parser.add_argument("--core-years", type=float, default=4.6, help="the cost of the count")
    options = parser.parse_args()

    core_seconds = options.core_years * SECONDS_PER_YEAR
    cluster = Cluster(options.cores, core_seconds)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(_dispatch, "monotonic", cluster.now),
        patch.object(_dispatch, "SimpleQueue", lambda: cluster),
    ):
        count = Counter(None, None), Puzzle(options.n, [], []), "total", Path(folder) / "q.ckpt"
        with closing(Checkpoint(*count, None)) as checkpoint:
            _cluster.count_on(cluster, checkpoint, None, None)
        seconds = cluster.now()
        # A count ends by reading its checkpoint again, which takes memory too.
        with closing(Checkpoint(*count, None)) as checkpoint:
            if next(checkpoint.remaining(), None) is not None:
                sys.exit("error: the count ended with blocks missing")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{cluster.tasks} tasks on {options.cores} cores in {seconds / 3600:.2f} simulated hours")
    print(f"the cores were busy for {cluster.busy_seconds / options.cores / seconds:.1%} of that")
    print(f"they did {cluster.busy_seconds / core_seconds:.3f} times the work of the count")
    print(f"the caller worked for {seconds - cluster.waited_seconds:.0f} s, in {megabytes:.0f} MiB")


if __name__ == "__main__":
    main()
