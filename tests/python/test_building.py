"""Solutions, ratings, minlex forms and equivalent copies of arrays."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_check as sc
from support import P, S, X, Y, by_numpy, generated, numbers

EMPTY = "0" * 81
X_WING = "100000569492056108056109240009640801064010000218035604040500016905061402621000005"
ESCARGOT = "100007090030020008009600500005300900010080002600004000300000010040000007007000300"


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pl.Series, pa.array, numbers])
def test_every_kind_of_column_is_solved(form):
    solutions = sc.solve(form(P))
    assert solutions.dtype == np.uint8
    assert np.array_equal(solutions, Y)


def test_only_a_unique_solution_is_given():
    solutions = sc.solve([EMPTY, P[0], "11" + EMPTY[2:], None, "no grid"])
    assert np.array_equal(solutions[1], Y[0])
    assert not np.delete(solutions, 1, axis=0).any()
    assert np.array_equal(sc.solve(P[0]), Y[0])
    assert sc.solve([]).shape == (0, 81)


@pytest.mark.parametrize("box", ["2x2", "3x2", "4x4"])
def test_other_sizes_are_solved_and_copied(box):
    puzzles, solutions = generated(5, box)
    assert sc.is_valid(sc.solve(puzzles, box=box), puzzles, box=box).all()
    more_puzzles, more_solutions = sc.augment(puzzles, solutions, copies=9, box=box)
    assert len(more_puzzles) == 45
    assert sc.is_valid(more_solutions, more_puzzles, box=box).all()


def test_results_are_in_the_offset_of_the_input():
    assert np.array_equal(sc.solve(X + 1, offset=1), Y + 1)
    assert np.array_equal(sc.solve(X.astype(int) - 1, offset=-1), Y - 1)
    assert not sc.solve(np.ones((1, 81)), offset=1).any()
    assert np.array_equal(sc.minlex(X + 1, offset=1), sc.minlex(X) + 1)
    assert np.array_equal(sc.augment(X + 1, offset=1), sc.augment(X) + 1)


def test_counts_stop_at_the_limit():
    assert sc.count_solutions([EMPTY, P[0], None], limit=500).tolist() == [500, 1, 0]
    assert sc.count_solutions([EMPTY, P[0]], limit=1).tolist() == [1, 1]
    assert sc.count_solutions("0" * 16, limit=1_000_000) == 288
    assert sc.count_solutions(P).dtype == np.uint8


def test_ratings():
    rated = sc.rate([X_WING, ESCARGOT, EMPTY, None])
    assert rated.rating[0] == 3.2
    assert np.isnan(rated.rating[1:]).all()
    assert rated.level.tolist() == ["hard", "extreme", "", ""]
    assert rated.technique.tolist() == ["x-wing", "", "", ""]
    assert sc.rate([]).level.shape == (0,)


def test_copies_are_sound_equivalent_and_new():
    puzzles, solutions = sc.augment(X, Y, copies=3, seed=1)
    assert puzzles.shape == (300, 81)
    assert by_numpy(solutions, puzzles).all()
    assert len(np.unique(np.concatenate([X, puzzles]), axis=0)) == 400
    assert np.array_equal(sc.minlex(puzzles), sc.minlex(X).repeat(3, axis=0))
    assert np.array_equal(sc.minlex(solutions), sc.minlex(S).repeat(3, axis=0))


def test_copies_depend_on_the_seed_and_the_row_alone():
    many = sc.augment(np.tile(X, (60, 1)), copies=2, seed=1)
    assert np.array_equal(many[:200:2], sc.augment(P, seed=1))
    assert not np.array_equal(many[:200], many[200:400])
    assert not np.array_equal(sc.augment(P, seed=2), sc.augment(P, seed=1))


def test_a_form_is_no_greater_than_any_copy():
    form = bytes(sc.minlex(P[0]))
    assert form < min(map(bytes, sc.augment(P[0], copies=2000)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.minlex([P[0], None]), "index 1 is no 9x9 grid"),
        (lambda: sc.augment(P[:2], [S[0], S[1][1:]]), "index 1 is no 9x9 grid"),
        (lambda: sc.augment(X, Y[:5]), "length"),
        (lambda: sc.augment(X, Y[:, :16]), "16 numbers"),
        (lambda: sc.augment(X, copies=-1), "copies=-1"),
        (lambda: sc.minlex(X.astype(int) - 1, offset=-1), "with offset=-1, a blank"),
        (lambda: sc.solve(X, offset=250), "with offset=250, a digit"),
        (lambda: sc.minlex(Y[:, :36]), "6x6"),
        (lambda: sc.rate(Y[:, :16]), "4x4"),
        (lambda: sc.count_solutions(P, limit=0), "from 1 to 1,000,000"),
        (lambda: sc.count_solutions(P, limit=1_000_001), "from 1 to 1,000,000"),
    ],
)
def test_a_wrong_value_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
