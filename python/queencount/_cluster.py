"""Lets an executor do the computing of a count or of an audit.

Each only fills in blocks. The ordinary code for one machine then finds little or nothing left to
compute, and adds up and checks the result.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from concurrent.futures import Executor
from statistics import mode
from time import monotonic
from typing import SupportsIndex
from uuid import uuid4

from ._backlog import Job
from ._cross_checks import CrossChecks
from ._dispatch import Dispatcher
from ._native import Auditor, Checkpoint
from ._progress import Reporter
from ._records import block_of, kernel_of
from ._types import Progress
from ._worker import Order, Result

SECONDS_BETWEEN_SYNCS = 2.0


def count_on(
    executor: Executor,
    checkpoint: Checkpoint,
    threads: SupportsIndex | None,
    progress: Progress | None,
) -> None:
    """Fills `checkpoint` with the blocks of its shard."""
    remaining = checkpoint.remaining()
    reporter = Reporter(progress, remaining.work)
    with Dispatcher(executor, order_of(checkpoint.header(), threads)) as dispatcher:
        dispatcher.backlog.add_lazily(remaining, remaining.work - remaining.work_done)
        checks = CrossChecks(checkpoint, dispatcher)
        checks.catch_up()
        for arrival in results_with_syncs(dispatcher, checkpoint):
            if arrival is not None:
                checks.receive(*arrival)
            reporter.report(remaining.work_done + checks.work_added)


def audit_on(
    executor: Executor, auditor: Auditor, threads: SupportsIndex | None, progress: Progress | None
) -> None:
    """Checks off the blocks that the workers confirm.

    A worker that differs from the files may be the faulty one, so such a block stays unchecked.
    """
    blocks = auditor.unchecked()
    if not blocks:
        return
    kernel = mode(kernel_of(auditor.records_of(block)[0]) for block in blocks)
    with Dispatcher(executor, order_of(auditor.header(), threads, kernel)) as dispatcher:
        work, work_done = dispatcher.plan.work_of(blocks), 0.0
        reporter = Reporter(progress, work)
        dispatcher.backlog.add(blocks)
        for arrival in results_with_syncs(dispatcher, auditor):
            if arrival is not None:
                _, result = arrival
                auditor.add_confirmations(result.worker.description, result.records)
                work_done += dispatcher.plan.work_of([block_of(it) for it in result.records])
            reporter.report(work_done)


def order_of(header: str, threads: SupportsIndex | None, kernel: str | None = None) -> Order:
    return Order(uuid4().hex, header, 1 if threads is None else operator.index(threads), kernel)


def results_with_syncs(
    dispatcher: Dispatcher, file: Checkpoint | Auditor
) -> Iterator[tuple[Job, Result] | None]:
    last_sync = monotonic()
    for arrival in dispatcher.results():
        yield arrival
        if monotonic() - last_sync >= SECONDS_BETWEEN_SYNCS:
            file.sync()
            last_sync = monotonic()
