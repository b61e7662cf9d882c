"""Tells the caller's function how far the work has come."""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from typing import TypeVar

from ._arguments import check_progress
from ._native import Meter
from ._types import Progress

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 0.1


def with_progress(progress: Progress | None, work: Callable[[Meter], T]) -> T:
    """Gives the result of `work`, and meanwhile calls `progress` with what its meter shows.

    The work moves to another thread, so that `progress` runs on the caller's own with no native
    code beneath it.
    """
    check_progress(progress)
    meter = Meter()
    if progress is None:
        return work(meter)

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(meter))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, name="queencount", daemon=True).start()
    try:
        while not wait([outcome], SECONDS_BETWEEN_REPORTS).done:
            if (done := meter.done) is not None:
                progress(done)
    except BaseException as reason:
        meter.stop()
        # Saving can fail while a count stops, and the caller must not believe that all was saved.
        if isinstance(failure := outcome.exception(), OSError):
            raise reason from failure
        raise
    result = outcome.result()
    progress(1.0)
    return result


class Reporter:
    """Calls `progress` now and then, with a share that never falls and is always below 1."""

    def __init__(self, progress: Progress | None, work: float) -> None:
        self._progress, self._work = progress, work
        self._done = 0.0
        self._last_report = monotonic()

    def report(self, work_done: float) -> None:
        if self._progress is None or monotonic() - self._last_report < SECONDS_BETWEEN_REPORTS:
            return
        self._last_report = monotonic()
        if self._work > 0:
            self._done = max(self._done, min(work_done / self._work, math.nextafter(1, 0)))
        self._progress(self._done)
