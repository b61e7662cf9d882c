"""What runs on a cluster's worker: it is sent a task, and returns records.

A worker is one process. Its release may differ from the caller's, so the names here must stay, and
a new field needs a default.
"""

from __future__ import annotations

import os
import socket
import time
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from ._native import VERSION, Counter, Plan, new_run

# A task is computed in up to this many slices, and the worker looks at the clock between them.
SLICES = 8
# Threads wait for each other at the end of a slice, so it must not be too short.
FEWEST_BLOCKS_PER_THREAD = 8
# A worker that cannot do a task waits this long. Otherwise it would be the only idle one, and the
# engine would give it every task.
SECONDS_OF_PAUSE = 0.05


class Order(NamedTuple):
    """What all tasks of one call have in common."""

    # A random text. A worker's records for one call make up one run.
    call: str
    # The first line of the checkpoint, which names the problem and the plan.
    header: str
    threads: int
    # An audit prefers another kernel to this one, which made the records.
    audited_kernel: str | None = None


class Task(NamedTuple):
    order: Order
    # No two tasks are equal, since Dask answers a repeated call from its cache.
    serial: int
    blocks: tuple[int, ...]
    # After this long, the worker leaves the remaining blocks to other tasks.
    most_seconds: float
    # The run that has computed these blocks once, and so should not check them.
    author: str | None
    # The runs that were shown wrong.
    barred: tuple[str, ...]
    # Whether it is one of several copies that are meant to reach different workers.
    is_copy: bool


class Worker(NamedTuple):
    # The id of its run.
    run: str
    # The run's line for a checkpoint, as JSON.
    description: str
    # What messages call it. A checkpoint names no host, so this is not saved.
    name: str


class Result(NamedTuple):
    worker: Worker
    # Lines of a checkpoint. There are none if the worker is the task's author.
    records: list[str]
    seconds: float


def run_task(task: Task) -> Result:
    """The function that an executor is given."""
    worker = this_worker(task.order)
    if worker.run == task.author:
        time.sleep(SECONDS_OF_PAUSE if task.is_copy else 0)
        return Result(worker, [], 0.0)
    started = time.monotonic()
    try:
        if worker.run in task.barred:
            raise RuntimeError("it has computed a wrong subtotal")
        records = compute(task)
    except Exception as error:
        time.sleep(SECONDS_OF_PAUSE)
        raise RuntimeError(f"{worker.name} cannot count: {error}") from error
    return Result(worker, records, time.monotonic() - started)


def compute(task: Task) -> list[str]:
    order, blocks, started = task.order, task.blocks, time.monotonic()
    counter, plan = Counter(None, order.threads), plan_named(order.header)
    step = max(len(blocks) // SLICES, FEWEST_BLOCKS_PER_THREAD * order.threads)
    run, records = this_worker(order).description, []
    while blocks:
        records += plan.compute(counter, run, blocks[:step], order.audited_kernel)
        blocks, seconds = blocks[step:], time.monotonic() - started
        if seconds > task.most_seconds:
            break
        # Each slice sets the kernel up anew, so a task far from its limit takes longer ones.
        if seconds < task.most_seconds / (2 * SLICES):
            step *= 4
    return records


@lru_cache(maxsize=2)
def plan_named(header: str) -> Plan:
    return Plan(header)


_naming = Lock()


def this_worker(order: Order) -> Worker:
    # The threads of a process must agree on their run, while a forked child needs its own.
    with _naming:
        return worker_of(os.getpid(), order)


@lru_cache(maxsize=256)
def worker_of(process: int, order: Order) -> Worker:
    run, description = new_run()
    name = f"process {process} on {socket.gethostname()} (queencount {VERSION}, run {run})"
    return Worker(run, description, name)
