"""Saves the workers' records, and has a share of them computed again by other workers."""

from __future__ import annotations

import math
import random
import warnings

from ._backlog import Job
from ._dispatch import Dispatcher
from ._native import Checkpoint, Counter, new_run
from ._records import block_of, run_of, subtotal_of
from ._worker import Result

SHARE_CHECKED = 0.02

# The caller's own seed must neither choose the blocks nor be disturbed.
_random = random.SystemRandom()


class CrossChecks:
    """Takes the results of a dispatcher into a checkpoint, and adds the checks to its backlog.

    Attributes:
        work_added: The work of the blocks that the checkpoint has gained, less those that it lost.
    """

    def __init__(self, checkpoint: Checkpoint, dispatcher: Dispatcher) -> None:
        self.work_added = 0.0
        self._checkpoint, self._dispatcher = checkpoint, dispatcher
        self._names: dict[str | None, str] = {None: "a run without a name"}
        # For each run, how many more of its blocks should be checked.
        self._owed: dict[str, float] = {}

    def catch_up(self) -> None:
        """Settles the disputes and makes the checks that a stopped count did not get to."""
        self._settle(self._checkpoint.conflicts())
        for run, (confirmed, blocks) in self._checkpoint.blocks_by_run().items():
            owed = math.ceil(SHARE_CHECKED * (confirmed + len(blocks))) - confirmed
            self._check_some(blocks, owed, run)

    def receive(self, job: Job, result: Result) -> None:
        run, blocks = result.worker.run, [block_of(record) for record in result.records]
        self._names[run] = result.worker.name
        disputed = self._checkpoint.add(result.worker.description, result.records)
        if job.author is None:
            self.work_added += self._dispatcher.plan.work_of(blocks)
            # Rounding up checks every worker at once, however little it computes.
            owed = self._owed.get(run, 0.0) + SHARE_CHECKED * len(blocks)
            self._owed[run] = owed - math.ceil(owed)
            self._check_some(blocks, math.ceil(owed), run)
        wrong = self._settle(disputed)
        # A check by a faulty worker has shown nothing.
        if job.author is not None and run in wrong and job.author not in wrong:
            self._dispatcher.backlog.add(blocks, job.author)

    def _check_some(self, blocks: list[int], how_many: int, author: str) -> None:
        if how_many > 0:
            self._dispatcher.backlog.add(sorted(_random.sample(blocks, how_many)), author)

    def _settle(self, disputed: list[int]) -> set[str | None]:
        """Lets the caller's own machine decide, and returns the runs that it has shown wrong."""
        all_wrong: set[str | None] = set()
        for block in disputed:
            records = self._checkpoint.records_of(block)
            # One verdict usually ends all the disputes.
            if len(set(map(subtotal_of, records))) <= 1:
                continue
            _, judge = new_run()
            [truth] = self._dispatcher.plan.compute(Counter(None, 1), judge, [block], None)
            self._checkpoint.add(judge, [truth])
            wrong = {run_of(it) for it in records if subtotal_of(it) != subtotal_of(truth)}
            # A warning may be set to raise, so the file is mended first.
            for message in [self._discredit(run, block) for run in wrong]:
                warnings.warn(message, RuntimeWarning, stacklevel=1)
            all_wrong |= wrong
        return all_wrong

    def _discredit(self, run: str | None, block: int) -> str:
        lost = self._checkpoint.discredit(run)
        self.work_added -= self._dispatcher.plan.work_of(lost)
        self._dispatcher.backlog.add(lost)
        if run is not None:
            self._dispatcher.bar(run)
        name = self._names.get(run, f"the earlier run {run}")
        return (
            f"{name} computed block {block} wrongly, so it gets no more work, and its unconfirmed "
            f"blocks are computed again: there are {len(lost)}"
        )
