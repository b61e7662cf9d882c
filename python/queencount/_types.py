"""The types of the arguments that several functions share."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, SupportsIndex, Union

Squares = Iterable[Iterable[SupportsIndex]]
Method = Literal["split", "backtrack"]
FilePath = Union[str, PathLike[str]]
Progress = Callable[[float], object]
