"""No match is missed, no shard goes unread and no dataset is written over, unless a keyword says so."""

import array
import collections

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_check as sc
from support import P, S, X, Y

DOTTED = [puzzle.replace("0", ".") for puzzle in P]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sc.groups([f"Solve: {puzzle}" for puzzle in P[:9]]), "9 of 9 rows of `grids`"),
        (lambda: sc.isin([P[0], None, None], P), "2 of 3 rows of `grids`.*index 1"),
        (lambda: sc.isin(P, [*P[:50], None, *P[50:]]), "1 of 101 rows of `reference`.*index 50"),
        (lambda: sc.isin(P, X + 1), "`reference`.*offset=1"),
        (lambda: sc.isin(["1234341221434321"], S), "cannot be read as 9x9"),
        (lambda: sc.isin(DOTTED, X + 1, offset=1), "digit 9 and the 100 grids of `grids`"),
        (lambda: sc.isin(X + 1, DOTTED, offset=1), "digit 9 and the 100 grids of `reference`"),
        (lambda: sc.isin(Y - 1, Y), "digit 9"),
    ],
)
def test_no_match_must_prove_something(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_the_ways_out_find_the_matches():
    tokens = X + 1
    assert sc.isin(DOTTED, tokens - 1).all()
    assert sc.isin(tokens, tokens, offset=1).all()
    assert sc.isin([P[0], None], P).tolist() == [True, False]


@pytest.mark.parametrize("make", [pl.Series, pd.Series, pa.array, pa.scalar, collections.deque, array.array])
def test_a_row_is_any_sequence_of_numbers(make):
    rows = [make("b", row) if make is array.array else make(row) for row in Y[:3].tolist()]
    assert sc.is_valid(rows).all()
    assert sc.isin(rows, S[:2]).tolist() == [True, True, False]
    assert sc.reward("exact", label="cells")(S[:3], cells=rows) == [1, 1, 1]


def test_a_failed_shard_is_refused_until_it_is_left_out(tmp_path):
    (tmp_path / "train.csv").write_text(S[0])
    (tmp_path / "test.csv").write_text("404: Not Found")
    with pytest.raises(sc.Error, match=r'exclude=".*test\.csv"'):
        sc.validate(tmp_path)
    for keywords in {"exclude": tmp_path / "test.csv"}, {"exclude": ["a", "te*"]}, {"include": "train.*"}:
        report = sc.validate(tmp_path, **keywords)
        assert report.ok
        assert report.summary["skipped_members"] == [f"{tmp_path}/test.csv"]


def test_each_input_may_have_its_own_offset(tmp_path):
    tokens, train = tmp_path / "tokens.npy", {"puzzle": DOTTED}
    np.save(tokens, X[:30] + 1)
    with pytest.raises(sc.Error, match=r'offset=\{"<against>": 0\}'):
        sc.validate(tokens, against=train, puzzles_only=True, offset=1)
    for source, offset in (tokens, {tokens: 1, "<against>": 0}), (X[:30] + 1, {"<frame>": 1}):
        assert sc.validate(source, against=train, puzzles_only=True, offset=offset).summary["codes"] == {"overlap": 30}


def test_an_output_never_replaces_a_dataset(tmp_path):
    first, second = tmp_path / "a.txt", tmp_path / "b.txt"
    first.write_text(S[0] + "\n")
    second.write_text(S[1] + "\n")
    for source, keyword in (first, "output"), (first, "summary"), (tmp_path, "valid_out"):
        with pytest.raises(sc.Error, match="holds grids"):
            sc.validate(source, **{keyword: second})
        assert second.read_text() == S[1] + "\n"
    for _ in range(2):
        assert sc.validate(tmp_path, valid_out=second, exclude="b.txt", output=tmp_path / "report.json").ok
        assert second.read_text() == S[0] + "\n"
