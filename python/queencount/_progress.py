"""Tells the caller's function how far the work has come."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from ._native import Meter
from ._types import Progress

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 0.1


def check_progress(progress: Progress | None) -> None:
    if progress is not None and not callable(progress):
        found = type(progress).__name__
        raise TypeError(f"progress must be a function of the share that is done, not {found}")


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
