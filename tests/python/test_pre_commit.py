"""The hooks, and the manual's examples of them."""

import re

import yaml
from support import ROOT, S, run

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
EXAMPLES = re.findall(r"(?m)^ +- id: sudoku-check.*\n(?: {8}.*\n)+", (ROOT / "docs/reports.md").read_text())


def test_a_pattern_is_searched_for_as_pre_commit_does():
    paths = ["data/a.csv", "old/data/a.csv", "Puzzles/easy.txt.gz", "sudoku.csv.bak", "src/sudoku.py"]
    for hook, chosen in (HOOKS["sudoku-check"], paths[2:3]), (yaml.safe_load(EXAMPLES[0])[0], paths[:1]):
        assert [path for path in paths if re.search(hook["files"], path)] == chosen


def test_the_folder_hook_finds_a_duplicate_in_a_file_that_did_not_change(tmp_path):
    (tmp_path / "data").mkdir()
    for name in "old.txt", "new.txt":
        (tmp_path / "data" / name).write_text(S[0])
    example = yaml.safe_load(EXAMPLES[1])[0]
    assert HOOKS[example["id"]]["pass_filenames"] is False
    assert run(*example["args"], cwd=tmp_path).returncode == 1
