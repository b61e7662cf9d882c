"""The types of the arguments that several functions share, and of an answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, SupportsIndex, TypedDict, Union

Squares = Iterable[Iterable[SupportsIndex]]
Method = Literal["split", "backtrack"]
Symmetry = Literal["half-turn", "quarter-turn"]
Shard = tuple[SupportsIndex, SupportsIndex]
FilePath = Union[str, PathLike[str]]
FilePaths = Union[FilePath, Iterable[FilePath]]
Progress = Callable[[float], object]


class Answer(TypedDict):
    """What the native module gives for a finished count. Parts that nobody asked for are None."""

    count: int
    by_column: list[int] | None
    by_square: list[list[int]] | None
    by_class: dict[int, int] | None
    warning: str | None
