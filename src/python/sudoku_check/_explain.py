"""One grid, with all that is wrong with it."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._columns import ROW_SHAPES, Box, box_name, to_plain

__all__ = ["Explanation", "explain"]


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `explain` found. `print` draws it, and so does a notebook."""

    ok: bool
    """The solution is valid, or a puzzle alone is proved to have exactly one."""
    problems: list[dict[str, Any]]
    """As in the JSON report: each has `code`, `field`, `message` and `cells`."""
    correct: str | None
    """The puzzle's solution, if it has exactly one."""
    _text: str
    _html: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Explanation(ok={self.ok}, codes={list(dict.fromkeys(problem['code'] for problem in self.problems))})"

    def _repr_html_(self) -> str:
        return self._html


def explain(solution: object = None, puzzle: object = None, *, offset: int = 0, box: Box = None) -> Explanation:
    """Say what is wrong with one grid: a string, a list or an array. A puzzle alone is solved.

    >>> explain("1234341221434322").problems[0]["message"]
    '2 appears twice in row 4 (r4c3, r4c4)'
    >>> explain(puzzle="12.4.41.2..3.32.").correct
    '1234341221434321'
    """
    ok, problems, correct, text, html = _native.explain(spelled(solution), spelled(puzzle), offset, box_name(box))
    return Explanation(ok, json.loads(problems), correct, text, html)


def spelled(grid: Any) -> bytes | None:
    if grid is None or isinstance(grid, bytes):
        return grid
    if isinstance(grid, str):
        return grid.encode(errors="replace")
    if not isinstance(grid, list | tuple):
        if not (hasattr(grid, "__array__") or hasattr(grid, "__dlpack__")):
            raise TypeError(f"a grid is a string, a list or an array, not {type(grid).__name__}")
        array = np.asanyarray(grid) if hasattr(grid, "__array__") else np.from_dlpack(grid)
        if array.ndim > 1 and array.shape not in ROW_SHAPES:
            raise ValueError(f"one grid has the shape (n*n,) or (n, n), not {array.shape}")
        grid = array.tolist()
    return json.dumps(grid, default=to_plain).encode()
