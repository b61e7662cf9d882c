"""Adds up checkpoints, and audits them."""

from __future__ import annotations

import json
import warnings
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import SupportsIndex

from . import _native
from ._arguments import check_executor, check_progress, wrong_type
from ._board import heat_map_of, puzzle_of
from ._cluster import audit_on
from ._evidence import Audit, Merge, audit_in, evidence_in
from ._progress import with_progress
from ._types import Answer, FilePath, FilePaths, Progress, Shard


def merge(paths: FilePaths, *, output: FilePath | None = None, unique: bool = False) -> Merge:
    """Adds up the checkpoints of one count, or says what they lack.

    Args:
        paths: A checkpoint, or several. They may be in use.
        output: A checkpoint in which to gather all the records. If it exists, it keeps its own.
        unique: Whether to count the classes under rotation and reflection too.

    Raises:
        ValueError: if a file cannot be read, is damaged, or belongs to another count.
        OSError: if `output` cannot be written.
    """
    found = _native.merge(paths, output, unique)
    merged = Merge(
        **evidence_in(json.loads(found["summary"])),
        outcome=found["outcome"],
        missing_shards=tuple(found["missing_shards"]),
        error=found["error"],
    )
    answer: Answer | None = found["answer"]
    if answer is None:
        return merged
    if answer["warning"] is not None:
        warnings.warn(answer["warning"], RuntimeWarning, stacklevel=2)
    squares, classes = answer["by_square"], answer["by_class"]
    puzzle = puzzle_of(merged.n, merged.queens, merged.blocked)
    return replace(
        merged,
        count=answer["count"],
        by_column=answer["by_column"],
        by_square=None if squares is None else heat_map_of(squares, puzzle),
        by_class=classes,
        unique=None if classes is None else sum(classes.values()),
    )


def audit(
    paths: FilePaths,
    *,
    sample: SupportsIndex | None = None,
    seed: str | int | None = None,
    all: bool = False,
    repair: FilePath | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    shard: Shard | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Recomputes records of a count's checkpoints, with another kernel, and compares.

    By default it takes 64 random blocks or, if the files disagree, the blocks in conflict.

    Args:
        paths: A checkpoint, or several. They are never changed.
        sample: How many blocks to take.
        seed: What chooses them. By default it is a fresh one, which the result gives.
        all: Whether to take every block.
        repair: A new checkpoint, which gets the records that the audit has not discredited. A
            count can resume it.
        checkpoint: A file of the audit's own, so that the same call resumes it.
        executor: As in `count`. A block on which a worker differs from the files is computed once
            more by the caller, whose subtotal decides.
        threads, shard, progress: As in `count`.

    Raises:
        ValueError: if a file cannot be read, is damaged, or belongs to another count.
        OSError: if `checkpoint` or `repair` cannot be written.
    """
    check_progress(progress)
    check_executor(executor)
    if isinstance(seed, bool) or not isinstance(seed, (str, int, type(None))):
        raise wrong_type(seed, "seed", "a str or an int")
    counter, seed = _native.Counter(None, threads), None if seed is None else str(seed)
    with closing(_native.Auditor(paths, all, sample, seed, shard, checkpoint, repair)) as auditor:
        if executor is None:
            text = with_progress(progress, partial(auditor.finish, counter))
        else:
            audit_on(executor, auditor, threads, progress)
            text = auditor.finish(counter, _native.Meter())
            if progress is not None:
                progress(1.0)
    report = json.loads(text)
    if "warning" in report:
        warnings.warn(report["warning"], RuntimeWarning, stacklevel=2)
    return audit_in(report)
