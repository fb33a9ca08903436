"""Logs that pandas wrote are scored as their JSON is, and Python gives the same marks."""

import json

import pandas as pd
import sudoku_check as sc
from support import P, S, run


def test_a_list_of_answers_gets_the_same_marks_in_memory_and_in_every_format(tmp_path):
    answers = [[f"It is {answer}", "No idea.", S[9]] for answer in S[:4]]
    frame = pd.DataFrame({"puzzle": P[:4], "completions": answers})
    assert sc.score(answers, P[:4]).solved.tolist() == [True, False, False] * 4
    frame.to_csv(tmp_path / "log.csv")
    frame.to_parquet(tmp_path / "log.parquet")
    for name in "log.csv", "log.parquet":
        report = json.loads(run("score", tmp_path / name, "-f", "json").stdout)
        assert [report["records"], report["parsed"], report["solved"]] == [12, 8, 4]


def test_parquet_keeps_the_reason_to_stop_beside_each_answer(tmp_path):
    outputs = [{"text": f"So far {S[0]}", "finish_reason": reason} for reason in ("stop", "length")]
    pd.DataFrame({"puzzle": P[:1], "outputs": [outputs]}).to_parquet(tmp_path / "log.parquet")
    report = json.loads(run("score", tmp_path / "log.parquet", "-f", "json").stdout)
    assert [report["records"], report["solved"], report["truncated"]] == [2, 1, 1]


def test_a_reward_can_ask_for_the_answer_tag():
    replies = [S[0], f"<answer>{S[0]}</answer><eos>", [{"type": "text", "text": f"<answer>{S[0]}</answer>"}]]
    assert sc.reward(answer_tag=True)(replies, puzzle=P[:1] * 3) == [0, 1, 1]
