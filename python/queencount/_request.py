"""Carries out a count, on this machine or through an executor."""

from __future__ import annotations

import warnings
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, SupportsIndex

from ._arguments import check_executor, check_progress
from ._cluster import count_on
from ._native import Checkpoint, Counter, Meter, Puzzle
from ._progress import with_progress
from ._types import Answer, FilePath, Method, Progress, Shard


class Request(NamedTuple):
    """The arguments that say how to count, whatever is counted."""

    method: Method | None
    threads: SupportsIndex | None
    checkpoint: FilePath | None
    shard: Shard | None
    executor: Executor | None
    progress: Progress | None

    def answer(self, puzzle: Puzzle, question: str, wants_classes: bool = False) -> Answer | None:
        """The answer, unless only a shard is counted."""
        check_progress(self.progress)
        check_executor(self.executor)
        if self.shard is not None and self.checkpoint is None:
            raise ValueError("a shard gives no result, so it needs a checkpoint to keep its work")
        if self.executor is None:
            counter = Counter(self.method, self.threads)
            count = partial(counter.count, puzzle, question, wants_classes)
            answer = with_progress(self.progress, partial(count, self.checkpoint, self.shard))
        else:
            answer = self._answer_on(self.executor, puzzle, question, wants_classes)
        if answer is not None and answer["warning"] is not None:
            warnings.warn(answer["warning"], RuntimeWarning, stacklevel=3)
        return answer

    def _answer_on(
        self, executor: Executor, puzzle: Puzzle, question: str, wants_classes: bool
    ) -> Answer | None:
        counter, path = Counter(self.method, self.threads), self.checkpoint
        with ExitStack() as stack:
            if path is None:
                path = Path(stack.enter_context(TemporaryDirectory())) / "count.ckpt"
            with closing(Checkpoint(counter, puzzle, question, path, self.shard)) as checkpoint:
                count_on(executor, checkpoint, self.threads, self.progress)
            answer = counter.count(puzzle, question, wants_classes, path, self.shard, Meter())
        if self.progress is not None:
            self.progress(1.0)
        return answer
