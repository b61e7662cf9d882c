"""Checks the arguments that the native module never sees. It checks all the others."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import get_args

from ._types import Progress, Symmetry


def check_progress(progress: Progress | None) -> None:
    if progress is not None and not callable(progress):
        raise wrong_type(progress, "progress", "a function of the share that is done")


def check_executor(executor: Executor | None) -> None:
    if executor is not None and not isinstance(executor, Executor):
        expected = "a concurrent.futures.Executor, such as Dask's client.get_executor()"
        raise wrong_type(executor, "executor", expected)


def checked_symmetry(symmetry: Symmetry | None) -> Symmetry | None:
    if symmetry is not None and not isinstance(symmetry, str):
        raise wrong_type(symmetry, "symmetry", "a str")
    if symmetry not in (None, *get_args(Symmetry)):
        raise ValueError(f"{symmetry!r} is not a symmetry: choose from half-turn, quarter-turn")
    return symmetry


def wrong_type(value: object, name: str, expected: str) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")
