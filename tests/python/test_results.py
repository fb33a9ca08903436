"""Audits, scores, rewards and explanations."""

import json
import pickle
from array import array
from collections import UserList, deque

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import sudoku_check as sc
from support import DATA, GUESS, RIGHT, P, S, X, Y, run

SMALL_PUZZLE, SMALL = "12.4.41.2..3.32.", "1234341221434321"


def test_equivalent_grids_share_a_group():
    disguised = np.where(X, X % 9 + 1, 0).reshape(-1, 9, 9).transpose(0, 2, 1).reshape(-1, 81)
    both = np.vstack([X, disguised] * 100)
    assert sc.groups(both).tolist() == [*range(200)] * 100
    assert sc.groups(both[:2000], match="equivalent").tolist() == [*range(100)] * 20
    assert sc.groups(both).dtype == np.int64
    assert sc.isin(disguised, X[:50], match="equivalent").tolist() == [True] * 50 + [False] * 50
    assert not sc.isin(disguised, X).any()
    assert not sc.isin(X, []).any()


def test_scores_agree_with_numpy():
    scores, same = sc.score(GUESS, X, Y), GUESS == Y
    assert scores.parsed.all()
    assert scores.solved.tolist() == scores.exact.tolist() == RIGHT
    assert np.allclose(scores.cell_accuracy, same.mean(axis=1))
    assert np.allclose(scores.blank_accuracy, (same & (X == 0)).sum(axis=1) / (X == 0).sum(axis=1))
    assert scores.summary()["blank_accuracy"] == pytest.approx(same[X == 0].mean())
    assert "<td>66</td>" in scores._repr_html_()
    assert np.isnan(sc.score(Y, Y, Y).blank_accuracy).all()


def test_a_figure_that_lacks_what_it_needs_is_none():
    by_puzzles, by_labels = sc.score(GUESS, X), sc.score(GUESS, labels=Y)
    assert (by_puzzles.exact, by_puzzles.cell_accuracy, by_puzzles.blank_accuracy) == (None, None, None)
    assert (by_labels.solved, by_labels.blank_accuracy, by_labels.exact.tolist()) == (None, None, RIGHT)


def test_the_summary_is_that_of_the_command():
    path = DATA / "predictions.jsonl"
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    summary = sc.score(*([row[name] for row in rows] for name in ("prediction", "puzzle", "solution"))).summary()
    assert summary["records"] == 8
    assert summary.items() <= json.loads(run("score", path, "-f", "json").stdout).items()


def test_chats_are_read_from_lists_and_from_arrow():
    def chat(puzzle, answer):
        return [{"role": "user", "content": f"Solve {puzzle}"}, {"role": "assistant", "content": f"It is\n{answer}."}]

    chats = [chat(P[0], S[0]), chat(P[1], S[0])]
    for form in chats, pa.array(chats), pa.array(chats).to_pandas():
        assert sc.score(form, form).solved.tolist() == [True, False]


def test_mostly_bad_references_are_refused_with_the_offset_that_fits():
    with pytest.raises(ValueError, match=r"100 of 100 records, first at index 0.*offset=1"):
        sc.score(GUESS + 1, X + 1, Y + 1)
    assert sc.score(GUESS + 1, X + 1, Y + 1, offset=1).solved.tolist() == RIGHT
    with pytest.raises(ValueError, match="only the puzzles or only the labels"):
        sc.score(GUESS, X, Y[::-1])
    assert sc.score(GUESS, X).solved.tolist() == RIGHT
    assert sc.score(GUESS[:19], X[:19], Y[::-1][:19]).summary()["bad_references"] == 19


def test_a_row_may_be_any_sequence_of_numbers():
    cells = Y[0].tolist()
    rows = [pl.Series(cells), pa.array(cells), pa.scalar(cells), deque(cells), array("b", cells), UserList(cells)]
    rows += [pl.Series(Y[0].reshape(9, 9).tolist()), [deque(row) for row in Y[0].reshape(9, 9).tolist()]]
    assert sc.reward("exact", label="cells")([S[0]] * len(rows), cells=rows) == [1.0] * len(rows)
    assert sc.score(rows, [P[0]] * len(rows)).solved.all()
    assert sc.is_valid(rows[-1]) is True


def test_each_row_of_a_score_has_its_own_size():
    assert sc.score([S[0], SMALL, S[1]], [P[0], SMALL_PUZZLE, P[1]]).solved.all()


def test_a_copy_of_the_puzzle_and_a_cut_draft_earn_nothing():
    cut = [{"content": f"A draft: {S[0]} Now", "finish_reason": "length"}]
    assert sc.reward("parsed")([f"I cannot solve {P[0]}", cut, f"So {S[0]}"], puzzle=[P[0]] * 3) == [0.0, 0.0, 1.0]


def test_each_metric_is_a_reward():
    almost = "".join(map(str, GUESS[0]))
    completions = [f"<answer>{S[0]}</answer>", [{"content": f"So:\n{almost}"}], f"<think>{S[0]}", None]
    blanks = (GUESS == Y)[0, X[0] == 0].mean()
    seconds = {"parsed": 1, "solved": 0, "exact": 0, "cell_accuracy": 80 / 81, "blank_accuracy": blanks}
    for metric, second in seconds.items():
        reward = pickle.loads(pickle.dumps(sc.reward(metric, label="answer")))
        rewards = reward(completions=completions, puzzle=[P[0]] * 4, answer=Y[[0] * 4], trainer_state=None)
        assert rewards == pytest.approx([1, second, 0, 0])
        assert {type(it) for it in rewards} == {float}
        assert reward.__name__ == f"sudoku_{metric}"


def test_a_reward_takes_puzzles_of_mixed_sizes_from_prompts():
    prompts = [f"Solve this: {P[0]}", [{"role": "user", "content": f"Solve this: {SMALL_PUZZLE}"}], f"And {P[0]}"]
    assert sc.reward(puzzle="prompt")([S[0], SMALL, SMALL], prompts=prompts) == [1.0, 1.0, 0.0]


def test_a_reward_tells_of_misuse():
    with pytest.raises(ValueError, match="needs label="):
        sc.reward("exact")
    with pytest.raises(ValueError, match="give one of"):
        sc.reward("right")
    with pytest.raises(ValueError, match=r"needs the column 'puzzle', and was given \['quiz'\]"):
        sc.reward()(S, quiz=P)
    with pytest.raises(ValueError, match="100 completions"):
        sc.reward()(S, puzzle=P[:2])
    with pytest.warns(RuntimeWarning, match="fail the check themselves"):
        assert sc.reward()(S[:1], puzzle=[P[0][1:]]) == [0.0]


def test_an_explanation_is_that_of_the_command():
    wrong = "".join(map(str, GUESS[0]))
    printed = run("explain", wrong, "--puzzle", P[0]).stdout.decode().rstrip()
    for form in wrong, GUESS[0], GUESS[0].reshape(9, 9).astype(float), list(GUESS[0]):
        explanation = sc.explain(form, X[0])
        assert (explanation.ok, explanation.correct, str(explanation)) == (False, S[0], printed)
    assert explanation.problems == sc.validate({"puzzle": P[:1], "solution": [wrong]}).findings[0]["problems"]
    assert sc.explain(S[0]).ok
    with pytest.raises(TypeError, match="a grid is"):
        sc.explain(3.5)
    with pytest.raises(ValueError, match="one grid"):
        sc.explain(Y)


def test_results_survive_pickling():
    for result in sc.score(GUESS, X, Y), sc.explain(P[0]), sc.validate(DATA / "sample.csv"):
        copy = pickle.loads(pickle.dumps(result))
        assert (repr(copy), copy._repr_html_()) == (repr(result), result._repr_html_())
        assert len(repr(copy)) < 120
