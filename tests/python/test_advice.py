"""What the messages advise a user of pandas to do works."""

import json

import pandas as pd
import pytest
import sudoku_check as sc
from support import P, S, generated, run


def test_naming_the_columns_of_a_frame(tmp_path):
    frame, path = pd.DataFrame({"puzzle": P, "solution": S}), tmp_path / "frame.json"
    frame.to_json(path)
    with pytest.raises(sc.Error, match='add "/solution" to the name of the input'):
        sc.validate(path)
    assert sc.validate(path / "solution", puzzles_from=path / "puzzle").summary["valid"] == 100


@pytest.mark.parametrize(("hint", "missing"), [("leading-zeros", []), ("float-suffix", [None])])
def test_dtype_str(hint, missing, tmp_path):
    # A 4x4 grid fits a number, and a missing one turns its column into floats.
    puzzles, solutions = generated(20, "2x2")
    original, copy = tmp_path / "original.csv", tmp_path / "copy.csv"
    pd.DataFrame({"puzzle": puzzles + puzzles[: len(missing)], "solution": solutions + missing}).to_csv(
        original, index=False
    )
    pd.read_csv(original).to_csv(copy, index=False)
    assert "dtype=str in pandas" in {it["code"]: it["message"] for it in sc.validate(copy).summary["hints"]}[hint]
    pd.read_csv(original, dtype=str).to_csv(copy, index=False)
    assert sc.validate(copy).summary["valid"] == 20


def test_explode(tmp_path):
    frame = pd.DataFrame({"prediction": S[:4], "solution": [[label, S[9]] for label in S[:4]]})
    path = tmp_path / "samples.jsonl"
    frame.to_json(path, orient="records", lines=True)
    assert b"pandas' explode" in run("score", path).stderr
    frame.explode("solution").to_json(path, orient="records", lines=True)
    assert json.loads(run("score", path, "-f", "json").stdout)["exact"] == 4
