"""An answer for each grid of a batch."""

import json
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from . import _native
from ._bins import Bins, bin_edges
from ._columns import Box, box_name
from ._columns import grids as column
from ._sources import of_mapping

__all__ = ["Scores", "count_solutions", "groups", "is_valid", "isin", "score"]

Match: TypeAlias = Literal["exact", "equivalent"]

# An array with an answer for each row, or a Python scalar for one grid. A union would make every caller narrow it.
Answers: TypeAlias = NDArray[Any] | Any


def is_valid(solutions: object, puzzles: object = None, *, offset: int = 0, box: Box = None) -> Answers:
    """Whether each solution obeys the rules, and keeps the clues of its puzzle.

    Each stored number is its digit plus `offset`. `box` is the rows and columns of one box, such as
    "3x2"; by default the size of the grids decides. A row that is no grid is False.

    >>> is_valid(["1234341221434321", "1234341221434321"], ["12.4.41.2..3.32.", "2..............."])
    array([ True, False])
    >>> is_valid([[0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0]], offset=-1)
    True
    """
    box = box_name(box)
    rows, is_one = column(solutions, box)
    valid = _native.is_valid(rows, optional(puzzles, box), offset, box)
    return valid.item() if is_one else valid


def count_solutions(puzzles: object, limit: int = 2, *, offset: int = 0, box: Box = None) -> Answers:
    """How many solutions each puzzle has, or `limit` if that is less. A row that is no grid has 0.

    By default that is 0, 1, or 2 for several. `limit` may be up to 1,000,000.
    Sizes up to 16x16 are solved. A puzzle above 9x9 that is too hard raises `Error`.

    >>> count_solutions(["12.4.41.2..3.32.", "1...............", "11.............."]).tolist()
    [1, 2, 0]
    >>> count_solutions("1...............", limit=100)
    72
    """
    box = box_name(box)
    rows, is_one = column(puzzles, box)
    counts = _native.count_solutions(rows, limit, offset, box)
    return counts.item() if is_one else counts


def groups(grids: object, *, match: Match = "exact", offset: int = 0, box: Box = None) -> Answers:
    """For each grid, the index of the first that is the same. A row that is no grid has its own.

    With `match="equivalent"`, 4x4 and 9x9 grids are the same if they differ only by Sudoku's symmetries.
    It raises `ValueError` if most rows are no grids.

    >>> groups(["12.4.41.2..3.32.", "1...............", "1204041020030320", None, None]).tolist()
    [0, 1, 0, 3, 4]
    """
    box = box_name(box)
    rows, is_one = column(grids, box)
    firsts = _native.groups(rows, match, offset, box)
    return firsts.item() if is_one else firsts


def isin(grids: object, reference: object, *, match: Match = "exact", offset: int = 0, box: Box = None) -> Answers:
    """Whether each grid is the same as one in `reference`. `match` is as in `groups`.

    It raises `ValueError` where False would prove nothing: if most of `grids` or any of `reference` are no
    grids, or if 20 or more grids on one side never use a digit that the other side does.

    >>> isin(["12.4.41.2..3.32.", "1..............."], ["1204041020030320"])
    array([ True, False])
    """
    box = box_name(box)
    rows, is_one = column(grids, box)
    found = _native.isin(rows, column(reference, box)[0], match, offset, box)
    return found.item() if is_one else found


@dataclass(frozen=True, repr=False, eq=False)
class Scores:
    """What `score` found: each figure for each row, or None if it lacks the puzzles or labels that it needs."""

    parsed: Answers
    """The prediction has the right number of cells."""
    solved: Answers
    """It obeys the rules and keeps the puzzle's clues."""
    exact: Answers
    """It equals the label."""
    cell_accuracy: Answers
    """The share of all cells that equal the label's."""
    blank_accuracy: Answers
    """The same share of the puzzle's blanks. It is NaN for a puzzle with none."""
    _totals: str
    _groups: str = "null"

    def summary(self) -> dict[str, Any]:
        """The figures of `sudoku-check score --format json`: counts, and accuracies pooled over all rows."""
        return {**json.loads(self._totals), "groups": json.loads(self._groups)}

    def _figures(self) -> list[tuple[str, str]]:
        summary = json.loads(self._totals)
        if not summary["truncated"]:
            del summary["truncated"]
        known = [(name, value) for name, value in summary.items() if value is not None]
        return [(name, f"{value:.4f}" if isinstance(value, float) else str(value)) for name, value in known]

    def __repr__(self) -> str:
        return f"Scores({', '.join(f'{name}={value}' for name, value in self._figures())})"

    def _repr_html_(self) -> str:
        return (
            f"<table>{''.join(f'<tr><th>{name}</th><td>{value}</td></tr>' for name, value in self._figures())}</table>"
        )


def score(
    predictions: object,
    puzzles: object = None,
    labels: object = None,
    *,
    offset: int = 0,
    box: Box = None,
    answer_tag: bool = False,
    by: object = None,
    bins: Bins = None,
) -> Scores:
    """Score a model's answers by their puzzles, their labels or both.

    A string or a list of chat messages may have its grid among words. Every row stays in every denominator.
    A row that is a list of answers gives one mark for each. With `answer_tag`, only an `<answer>` tag counts.
    It raises `ValueError` if the puzzle or label fails the check in more than half of 20 or more rows,
    or if as many predictions run from 0 to 8, as class indexes do.

    `by` is a property such as "@level", or has a value for each row. `summary()["groups"]` then has the
    figures for each value. `bins` is a list of numbers, which gathers those of `by` in ranges.

    >>> scores = score(["<answer>1234 3412 2143 4321</answer>", "I give up."], ["12.4.41.2..3.32."] * 2)
    >>> scores.solved
    array([ True, False])
    >>> scores
    Scores(records=2, parsed=1, solved=1, bad_references=0)
    """
    box = box_name(box)
    rows, is_one = column(predictions, box)
    grids = rows, optional(puzzles, box), optional(labels, box)
    totals, arrays = _native.score(*grids, offset, box, answer_tag)
    grouped = "null"
    if by is not None:
        values = by if isinstance(by, str) else of_mapping(by)
        grouped = _native.score_groups(grids, values, bin_edges(bins), offset, box, answer_tag)
    elif bins is not None:
        raise ValueError("bins= gathers the numbers of by=, so it needs that")
    is_one = is_one and len(arrays[0]) == 1
    parsed, solved, exact, cells, blanks = [array.item() for array in arrays] if is_one else arrays
    if labels is None:
        return Scores(parsed, solved, None, None, None, totals, grouped)
    if puzzles is None:
        return Scores(parsed, None, exact, cells, None, totals, grouped)
    return Scores(parsed, solved, exact, cells, blanks, totals, grouped)


def optional(value: object, box: str | None) -> object:
    return None if value is None else column(value, box)[0]
