"""Every form that grids may take gives the same answers."""

import collections
import json
import sys

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_check as sc
from support import GUESS, RIGHT, P, S, X, Y, by_numpy, solved_grid


class HasArray:
    def __init__(self, array):
        self.__array__ = array.__array__


class HasDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def texts(array):
    return ["".join(map(str, row)) for row in array.tolist()]


def unaligned(array):
    return np.frombuffer(b"\0" + array.astype("int64").tobytes(), "int64", offset=1).reshape(-1, 81)


def sliced(rows, kind):
    """It starts within a byte of its bitmap of nulls."""
    return pa.array([None] * 11 + rows + [None], kind)[11:-1]


KINDS = ["i1", "u1", "i2", ">i2", "u2", "i4", "u4", "i8", ">u8", "f2", "f4", ">f8", "longdouble", object, "U1"]
TEXT_KINDS = [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.binary(81)]
LIST_KINDS = [pa.list_(pa.int8()), pa.large_list(pa.float32()), pa.list_(pa.int64(), 81)]
FORMS = {
    **{f"array of {kind}": lambda it, kind=kind: it.astype(kind) for kind in KINDS},
    **{f"arrow {kind}": lambda it, kind=kind: sliced(texts(it), kind) for kind in TEXT_KINDS},
    **{f"arrow {kind}": lambda it, kind=kind: sliced(it.tolist(), kind) for kind in LIST_KINDS},
    "square": lambda it: it.reshape(-1, 9, 9),
    "fortran": np.asfortranarray,
    "strided": lambda it: np.repeat(it, 2, axis=1)[:, ::2],
    "backwards": lambda it: it[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "__array__": HasArray,
    "memoryview": memoryview,
    "dlpack": HasDLPack,
    "lists": np.ndarray.tolist,
    "nested lists": lambda it: it.reshape(-1, 9, 9).tolist(),
    "arrays": list,
    "numpy scalars": lambda it: [list(row) for row in it],
    "strings": texts,
    "deque": lambda it: collections.deque(texts(it)),
    "json": lambda it: tuple(map(json.dumps, it.tolist())),
    "mixed": lambda it: [
        [row, row.tolist(), text, text.encode()][sum(row[:2]) % 4] for row, text in zip(it, texts(it), strict=True)
    ],
    "array of strings": lambda it: np.array(texts(it)),
    "array of bytes": lambda it: np.array(texts(it), "S90"),
    "array of any length strings": lambda it: np.array(texts(it), "T"),
    "pandas": lambda it: pd.Series(texts(it), index=range(100, 0, -1)),
    "pandas objects": lambda it: pd.Series(list(it)),
    "pandas categories": lambda it: pd.Series(texts(it), dtype="category"),
    "pandas cells": pd.DataFrame,
    "polars": lambda it: pl.Series(texts(it)),
    "polars arrays": lambda it: pl.Series(np.vstack([it[:3], it]).reshape(-1, 9, 9))[3:],
    "polars categories": lambda it: pl.Series(texts(it), dtype=pl.Categorical),
    "polars cells": pl.DataFrame,
    "arrow chunks": lambda it: pa.chunked_array([texts(it[:17]), [], texts(it[17:])]),
    "arrow tensors": lambda it: pa.FixedShapeTensorArray.from_numpy_ndarray(it.reshape(-1, 9, 9)),
    "datasets": lambda it: datasets.Dataset.from_dict({"grid": texts(it)})["grid"],
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_answers(name):
    guess, puzzles = FORMS[name](GUESS), FORMS[name](X)
    assert sc.is_valid(guess, puzzles).tolist() == sc.is_valid(GUESS, puzzles).tolist() == RIGHT
    assert sc.score(guess, puzzles, Y).summary() == sc.score(GUESS, X, Y).summary()
    assert sc.count_solutions(puzzles).tolist() == [1] * 100
    assert sc.isin(puzzles, P[:10]).tolist() == [True] * 10 + [False] * 90


@pytest.mark.parametrize("kind", ["uint8", "int64", "float32"])
def test_a_large_damaged_batch_agrees_with_numpy(kind):
    random = np.random.default_rng(1)
    puzzles, solutions = (np.tile(it, (400, 1)).astype(kind) for it in (X, Y))
    for grids in puzzles, solutions:
        grids[random.integers(40_000, size=9000), random.integers(81, size=9000)] = random.integers(12, size=9000)
    expected, scores = by_numpy(solutions, puzzles), sc.score(solutions, puzzles, np.tile(Y, (400, 1)))
    assert 0.5 < expected.mean() < 0.9
    assert np.array_equal(sc.is_valid(solutions, puzzles), expected)
    assert np.array_equal(scores.solved, expected)
    assert np.allclose(scores.cell_accuracy, (solutions == np.tile(Y, (400, 1))).mean(axis=1))


def test_no_number_is_wrapped_or_rounded_into_a_digit():
    wide = Y.astype("int64")
    almost = Y.astype("longdouble") + 8 * np.finfo("longdouble").eps
    for grids in wide + 256, wide + 2**32, -wide, wide + 48, Y + 0.25, almost, (wide.astype(object) + 2**64).tolist():
        assert not sc.is_valid(grids).any()


def test_a_masked_cell_is_not_the_number_under_it():
    assert sc.is_valid(np.ma.masked_array(Y, GUESS != Y)).tolist() == RIGHT


def test_a_bad_row_never_raises():
    class Unprintable:
        def __str__(self):
            raise RuntimeError

    endless = []
    endless.append(endless)
    triples = [int(S[0][at : at + 3]) for at in range(0, 81, 3)]
    ragged = [Y[0, :40].tolist(), Y[0, 40:].tolist()]
    flagged = [True if cell == 1 else cell for cell in Y[0].tolist()]
    bad = [None, "", "\ud800", S[0][1:], 7, 2.5, np.nan, pd.NA, [], {}, {1}, [{"a": object()}], b"\xff", True]
    bad += [Unprintable(), endless, triples, ragged, flagged, [None] * 81, np.zeros((2, 1, 1, 1, 2, 2)), np.float32(1)]
    bad += [[[float(cell) for cell in half] for half in ragged]]
    rows = [S[0], *bad]
    for answers in sc.is_valid(rows), sc.count_solutions(rows):
        assert answers.tolist() == [True] + [False] * len(bad)
    good = S[: 2 * len(bad)]
    assert sc.score(good + bad, good + bad).solved.tolist() == [True] * len(good) + [False] * len(bad)
    assert sc.isin(good + bad, good).tolist() == [True] * len(good) + [False] * len(bad)
    assert sc.groups(good + bad + bad).tolist() == list(range(4 * len(bad)))


@pytest.mark.parametrize("make", [list, pd.Series, pl.Series, pa.array, lambda it: pd.Series(it, dtype=object)])
def test_nulls_are_bad_rows(make):
    assert sc.is_valid(make([None, S[0], None, S[1]])).tolist() == [False, True, False, True]
    assert sc.is_valid(make([None, None])).tolist() == [False, False]
    assert sc.is_valid(make([])).shape == (0,)


def test_pandas_needs_no_pyarrow(monkeypatch):
    frame = pd.DataFrame({"solution": pd.Series([S[0], None], dtype="string[python]")})
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert sc.is_valid(frame.solution).tolist() == [True, False]
    assert sc.validate(frame).summary["codes"] == {"missing-grid": 1}


def test_one_grid_gives_a_scalar():
    square = Y[0].reshape(9, 9)
    for grid in S[0], S[0].encode(), Y[0], square, square.tolist(), list(square), Y[0].tolist(), np.array(S[0]):
        assert sc.is_valid(grid, P[0]) is True
        assert sc.is_valid(grid, P[1]) is False
        assert (sc.count_solutions(grid), sc.groups(grid), sc.isin(grid, Y)) == (1, 0, True)
        assert sc.score(grid, P[0]).solved is True
    assert sc.is_valid(Y[:1]).shape == (1,)
    assert sc.is_valid(Y[:81]).shape == (81,)


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (2, 4), (3, 4), (4, 4), (5, 5)])
def test_other_sizes(box):
    grid = solved_grid(*box)
    both = np.stack([grid, np.sort(grid)])
    for form in both, both.reshape(2, -1).tolist(), [" ".join(map(str, it.flat)) for it in both]:
        assert sc.is_valid(form).tolist() == [True, False]
        assert sc.groups(form).tolist() == [0, 1]
    assert sc.is_valid(grid.T, box=box[::-1]) is True
    assert sc.is_valid(grid, np.where(grid == 1, 2, 0), box=box) is False


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist])
def test_sixteen_by_sixteen_needs_a_box(form):
    small, large = form(np.tile(solved_grid(2, 2).ravel(), (16, 1))), form(solved_grid(4, 4))
    with pytest.raises(ValueError, match='box="4x4" or box="2x2"'):
        sc.is_valid(small)
    assert sc.is_valid(small, box="2x2").tolist() == [True] * 16
    assert sc.is_valid(large, box="4x4") is True


def test_offsets_and_rare_blanks():
    assert sc.is_valid(GUESS + 1, X + 1, offset=1).tolist() == RIGHT
    assert sc.is_valid(GUESS - 1, X.astype(int) - 1, offset=-1).tolist() == RIGHT
    for puzzles in np.where(X, X.astype(int), -1), np.where(X, X, np.nan), [it.replace("0", "x") for it in P]:
        assert sc.is_valid(GUESS, puzzles).tolist() == sc.score(GUESS, puzzles).solved.tolist() == RIGHT
    stray, lone = X[0].astype(int), Y[0].astype(int)
    stray[np.argmin(stray)] = lone[0] = -1
    for puzzle in P[0].replace("0", "x", 1), stray, lone, np.full(81, -1), np.where(X[0], X[0], 10):
        assert sc.is_valid(S[0], puzzle) is sc.score(S[0], puzzle).solved is False


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.is_valid(Y, X[:5]), "differ in length"),
        (lambda: sc.is_valid(Y, P[0]), "differ in length"),
        (lambda: sc.is_valid(Y[:, :80]), r"not \(100, 80\)"),
        (lambda: sc.is_valid(Y.reshape(-1, 3, 27)), "shape"),
        (lambda: sc.is_valid(Y.ravel()), "shape"),
        (lambda: sc.is_valid([1, 2, 3]), "shape"),
        (lambda: sc.is_valid(pd.DataFrame({"solution": S})), "shape"),
        (lambda: sc.is_valid(Y, X[:, :16]), "the other grids are"),
        (lambda: sc.is_valid(Y, box="2x2"), 'box="2x2" makes 4x4 grids'),
        (lambda: sc.is_valid(Y, box="5x7"), "rows and columns of one box"),
        (lambda: sc.groups(Y, match="alike"), '"exact", "equivalent"'),
        (lambda: sc.groups(Y[:, :36], match="equivalent"), "6x6"),
        (lambda: sc.count_solutions(solved_grid(5, 5)), "25x25"),
        (lambda: sc.score(Y), "neither puzzles nor labels"),
    ],
)
def test_a_wrong_value_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("value", [3.5, None, np.int8(1), {"solution": S}, set(S), iter(S), Y > 0, Y.astype(complex)])
def test_a_wrong_type_is_named(value):
    with pytest.raises(TypeError, match="grids are"):
        sc.is_valid(value)


def test_arrays_are_not_copied_or_kept():
    # A copy would need 81 GB.
    grids = np.broadcast_to(Y[0], (10**9, 81))
    references = sys.getrefcount(grids)
    with pytest.raises(ValueError, match="differ in length"):
        sc.is_valid(grids, X)
    assert sys.getrefcount(grids) == references
