"""What a dataset is built from: solutions, ratings, forms up to symmetry and equivalent copies."""

import operator
from dataclasses import dataclass
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Answers
from ._columns import Box, box_name
from ._columns import grids as column

__all__ = ["Ratings", "augment", "minlex", "rate", "solve"]

Cells: TypeAlias = NDArray[np.uint8]


def solve(puzzles: object, *, offset: int = 0, box: Box = None) -> Cells:
    """Each puzzle's only solution, as a row of cells in the same `offset`.

    The row is all zeros if the puzzle has no solution or several, or is no grid. Sizes up to 16x16 are solved.

    >>> solve(["12.4.41.2..3.32.", "1..............."])
    array([[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1],
           [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], dtype=uint8)
    """
    box = box_name(box)
    rows, is_one = column(puzzles, box)
    solutions = _native.solve(rows, offset, box)
    return solutions.reshape(-1) if is_one else solutions


@dataclass(frozen=True, eq=False)
class Ratings:
    """What `rate` found for each puzzle. One without exactly one solution has none of the three."""

    rating: Answers
    """The classic Sudoku Explainer rating, or NaN if there is none."""
    level: Answers
    """From "easy" to "diabolical"; "extreme" if the scale's techniques do not finish the puzzle; or ""."""
    technique: Answers
    """The step that set the rating, such as "x-wing", or ""."""


def rate(puzzles: object, *, offset: int = 0, box: Box = None) -> Ratings:
    """How hard each 9x9 puzzle is.

    >>> rate("003020600900305001001806400008102900700000008006708200002609500800203009005010300")
    Ratings(rating=1.2, level='easy', technique='hidden-single')
    """
    box = box_name(box)
    rows, is_one = column(puzzles, box)
    ratings, *words = _native.rate(rows, offset, box)
    levels, techniques = (np.array(distinct, dtype=str)[indexes] for distinct, indexes in words)
    if is_one:
        return Ratings(ratings.item(), levels.item(), techniques.item())
    return Ratings(ratings, levels, techniques)


def minlex(grids: object, *, offset: int = 0, box: Box = None) -> Cells:
    """Of all grids that are equivalent to each one, the least, as a row of cells in the same `offset`.

    The grids are 4x4 or 9x9. A row that is no grid raises `ValueError`.

    >>> minlex(["4...............", "..........2....."])
    array([[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
           [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]], dtype=uint8)
    """
    box = box_name(box)
    rows, is_one = column(grids, box)
    forms = _native.minlex(rows, offset, box)
    return forms.reshape(-1) if is_one else forms


@overload
def augment(grids: object, /, *, copies: int = 1, seed: int = 0, offset: int = 0, box: Box = None) -> Cells: ...
@overload
def augment(
    first: object, second: object, /, *more: object, copies: int = 1, seed: int = 0, offset: int = 0, box: Box = None
) -> tuple[Cells, ...]: ...
def augment(
    *grids: object, copies: int = 1, seed: int = 0, offset: int = 0, box: Box = None
) -> Cells | tuple[Cells, ...]:
    """So many random equivalent copies of each row, without the row itself, in the same `offset`.

    It gives an array for one argument, and a tuple of arrays for several. A row's copies are together, and
    move alike in all arguments. A seed gives the same copies in every release. A row that is no grid raises
    `ValueError`.

    >>> puzzles, solutions = augment(["12.4.41.2..3.32."], ["1234341221434321"], copies=3)
    >>> puzzles.shape, bool(((puzzles == 0) | (puzzles == solutions)).all())
    ((3, 16), True)
    """
    if not grids:
        raise TypeError("augment needs at least one argument of grids")
    if not 0 <= operator.index(copies) <= 1_000_000:
        raise ValueError(f"copies={copies}: give a whole number from 0 to 1,000,000")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed={seed}: give a whole number from 0 that fits in 64 bits")
    box = box_name(box)
    augmented = _native.augment([column(given, box)[0] for given in grids], copies, seed, offset, box)
    return augmented[0] if len(grids) == 1 else tuple(augmented)
