"""Scores in the form that reinforcement learning libraries call."""

import json
import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from . import _native
from ._columns import Box, box_name

__all__ = ["Reward", "reward"]

# In the order of the native module's arrays.
Metric: TypeAlias = Literal["parsed", "solved", "exact", "cell_accuracy", "blank_accuracy"]
METRICS = get_args(Metric)


@dataclass
class Reward:
    """What `reward` returns. It can be pickled, and its `__name__` names it in a trainer's logs."""

    metric: Metric
    puzzle: str | None
    label: str | None
    offset: int
    box: str | None
    answer_tag: bool = False

    def __post_init__(self) -> None:
        self.__name__ = f"sudoku_{self.metric}"

    __hash__ = object.__hash__

    def __call__(self, completions: Iterable[Any], **columns: Any) -> list[float]:
        """The reward of each completion: a string, or a list of chat messages."""
        if isinstance(completions, str | bytes):
            raise TypeError("completions are a list, not one string")
        completions = list(completions)
        puzzles, labels = (rows_of(name, columns, len(completions)) for name in (self.puzzle, self.label))
        rewards, unsound = [], 0
        # One at a time, since a batch may mix sizes, and a reward must not depend on its neighbours.
        for completion, puzzle, label in zip(completions, puzzles, labels, strict=True):
            response = [with_roles(completion)]
            totals, figures = _native.score(response, puzzle, label, self.offset, self.box, self.answer_tag)
            figure = float(figures[METRICS.index(self.metric)].mean())
            rewards.append(0.0 if math.isnan(figure) else figure)
            unsound += json.loads(totals)["bad_references"]
        if unsound:
            message = "some puzzles or labels fail the check themselves, so their rewards mean little; validate them"
            warnings.warn(f"{self.__name__}: {message}", RuntimeWarning, stacklevel=2)
        return rewards


def reward(
    metric: Metric = "solved",
    *,
    puzzle: str | None = "puzzle",
    label: str | None = None,
    offset: int = 0,
    box: Box = None,
    answer_tag: bool = False,
) -> Reward:
    """A reward function as TRL calls it: `f(completions, **columns) -> list[float]`, each from 0 to 1.

    `metric` is a figure of `score`. `puzzle` and `label` name the dataset's columns, and only those
    that the metric needs are read. With `answer_tag`, only an answer in an `<answer>` tag earns anything.

    >>> solved = reward("solved", puzzle="quiz")
    >>> solved(["<answer>1234 3412 2143 4321</answer>", "No idea."], quiz=["12.4.41.2..3.32."] * 2)
    [1.0, 0.0]
    """
    if metric not in METRICS:
        raise ValueError(f"metric={metric!r}: give one of {', '.join(map(repr, METRICS))}")
    # Either grid tells how many cells a parsed answer has.
    needs_label = metric != "solved" and (metric != "parsed" or label is not None)
    needs_puzzle = metric == "blank_accuracy" or not needs_label
    for keyword, name, is_needed in ("puzzle", puzzle, needs_puzzle), ("label", label, needs_label):
        if is_needed and name is None:
            raise ValueError(f"the metric {metric!r} needs {keyword}=, the name of a column")
    puzzle, label = puzzle if needs_puzzle else None, label if needs_label else None
    return Reward(metric, puzzle, label, offset, box_name(box), answer_tag)


def rows_of(name: str | None, columns: Mapping[str, Any], count: int) -> list[list[Any] | None]:
    """Each row as a column of its own."""
    if name is None:
        return [None] * count
    # TRL passes the column `prompt` as `prompts`.
    values = columns.get(name, columns.get("prompts") if name == "prompt" else None)
    if values is None:
        raise ValueError(f"the reward needs the column {name!r}, and was given {sorted(columns)}")
    if len(values) != count:
        raise ValueError(f"there are {count} completions, but the column {name!r} has {len(values)} rows")
    return [[value] for value in values]


def with_roles(completion: Any) -> object:
    """A message of a completion is the model's, unless it says otherwise."""
    messages = [completion] if isinstance(completion, Mapping) else completion
    if isinstance(messages, list) and all(isinstance(message, Mapping) for message in messages):
        # The blocks of one message have a type, and no role.
        if all("type" in message and "content" not in message for message in messages):
            return messages
        return [message if "from" in message else {"role": "assistant", **message} for message in messages]
    return completion
