"""`score(by=)` gives the groups of the command."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sudoku_check as sc
from support import P, S, X, Y, run

ANSWERS = [S[0], "I give up.", f"It is {S[2]}.", S[0], S[4], S[5]]
TIERS = ["b", "a", "b", None, "a", "a"]


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--by @level", {"by": "@level"}),
        ("--by @clues --bins 36", {"by": "@clues", "bins": [36]}),
        ("--by tier", {"by": TIERS}),
        ("--by tier", {"by": pd.Series(TIERS, dtype="category")}),
        ("--by tier", {"by": pl.Series(TIERS)}),
        ("--by n", {"by": [10, 9, 8, 10, 9, 8]}),
        ("--by n --bins 9", {"by": np.array([10, 9, 8, 10, 9, 8]), "bins": 9}),
    ],
)
def test_groups_are_those_of_the_command(flags, keywords):
    frame = pd.DataFrame({"puzzle": P[:6], "solution": S[:6], "response": ANSWERS, "tier": TIERS, "n": [10, 9, 8] * 2})
    done = run("score", "-f", "json", *flags.split(), input=frame.to_csv(index=False).encode())
    expected = json.loads(done.stdout)["groups"]
    assert sum(group["solved"] for group in expected) == 4
    assert sc.score(ANSWERS, P[:6], S[:6], **keywords).summary()["groups"] == expected


def test_either_reference_will_do():
    for references, figure in [({"puzzles": X[:4] + 1}, "solved"), ({"labels": Y[:4] + 1}, "exact")]:
        groups = sc.score(Y[[0, 1, 2, 2]] + 1, **references, offset=1, by=list("aabb")).summary()["groups"]
        assert [group[figure] for group in groups] == [2, 1]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"by": "level"}, "no property"),
        ({"by": "@level"}, "a property of puzzles"),
        ({"by": ["a"]}, "differ in length"),
        ({"bins": [3]}, "needs"),
        ({"by": ["a", "b"], "bins": [3]}, "gathers numbers"),
    ],
)
def test_groups_that_cannot_be_made_are_refused(keywords, words):
    with pytest.raises(ValueError, match=words):
        sc.score(S[:2], labels=S[:2], **keywords)
