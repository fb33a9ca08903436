from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "SIDES",
    "VERSION",
    "augment",
    "count_solutions",
    "explain",
    "groups",
    "is_valid",
    "isin",
    "main",
    "minlex",
    "rate",
    "score",
    "score_groups",
    "side",
    "solve",
    "validate",
]

SIDES: list[int]
VERSION: str

# A column is a NumPy array, a list, or what an Arrow export returned.
def is_valid(solutions: object, puzzles: object, offset: int, box: str | None) -> NDArray[np.bool_]: ...
def count_solutions(puzzles: object, limit: int, offset: int, box: str | None) -> NDArray[np.integer[Any]]: ...
def solve(puzzles: object, offset: int, box: str | None) -> NDArray[np.uint8]: ...
def minlex(grids: object, offset: int, box: str | None) -> NDArray[np.uint8]: ...
def augment(
    columns: Sequence[object], copies: int, seed: int, offset: int, box: str | None
) -> list[NDArray[np.uint8]]: ...
def rate(
    puzzles: object, offset: int, box: str | None
) -> tuple[NDArray[np.float64], tuple[list[str], NDArray[np.uint8]], tuple[list[str], NDArray[np.uint8]]]: ...
def groups(grids: object, match: str, offset: int, box: str | None) -> NDArray[np.int64]: ...
def isin(grids: object, reference: object, match: str, offset: int, box: str | None) -> NDArray[np.bool_]: ...
def score(
    predictions: object, puzzles: object, labels: object, offset: int, box: str | None, answer_tag: bool
) -> tuple[str, list[NDArray[Any]]]: ...
def score_groups(
    grids: tuple[object, object, object], by: object, bins: str | None, offset: int, box: str | None, answer_tag: bool
) -> str: ...
def explain(
    solution: bytes | None, puzzle: bytes | None, offset: int, box: str | None
) -> tuple[bool, str, str | None, str, str]: ...
def validate(
    sources: Sequence[object],
    against: Sequence[object],
    puzzles_from: object,
    keywords: dict[str, Any],
    progress: Callable[[int, int, int, int | None], object] | None,
) -> tuple[bool | None, str, bytes, bytes]: ...
def side(box: str) -> int: ...
def main(args: Sequence[str]) -> int: ...
