"""Turns what `validate` is given into paths, and frames of named columns."""

import datetime
import decimal
import importlib
import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._columns import arrow_export, is_frame, is_pandas, of_series, readable, unwrapped


def sources(given: object, name: str, keeps_types: bool = False) -> list[object]:
    """A list has several inputs. Reports call a frame `<name>`, with its index if it is one of several."""
    if not isinstance(given, list | tuple):
        return [source(given, name, keeps_types)]
    return [source(item, f"{name} {index}", keeps_types) for index, item in enumerate(given)]


def source(given: Any, name: str, keeps_types: bool = False) -> object:
    if isinstance(given, str | bytes | os.PathLike):
        return os.fsdecode(given)
    named = columns(given)
    return f"<{name}>", [(name, with_types(values)) for name, values in named] if keeps_types else named


def with_types(values: object) -> object:
    """The native module reads flags, dates and dicts in a list as their text. An export keeps their types."""
    if not isinstance(values, list):
        return values
    first = next((value for value in values if value is not None), None)
    if isinstance(first, list | tuple) and first:
        first = first[0]
    if not isinstance(first, bool | np.bool_ | datetime.date | datetime.time | decimal.Decimal | Mapping):
        return values
    if all(isinstance(value, bool | np.bool_) for value in values):
        return np.array(values)
    try:
        pyarrow = importlib.import_module("pyarrow")
        # As objects, pandas' timestamps would lose their nanoseconds.
        typed = sys.modules["pandas"].Series(values) if is_pandas(first, "Timestamp") else values
        return arrow_export(pyarrow.array(typed, from_pandas=True))
    except (ImportError, ValueError, TypeError, OverflowError, NotImplementedError):
        # No one type fits them all, or there is no pyarrow to find it.
        return values


def columns(frame: Any) -> list[tuple[str | None, object]]:
    if is_pandas(frame, "DataFrame"):
        # An index may be the ids, or hold grids. It comes last, so that positions count as in the frame.
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        index = [(level.name or "index", level) for level in levels if level.name or level.dtype.kind != "i"]
        return [(str(name), of_frame(series)) for name, series in [*frame.items(), *index]]
    if isinstance(frame, Mapping):
        return [(str(name), of_mapping(values)) for name, values in frame.items()]
    if hasattr(type(frame), "with_format"):
        # A Hugging Face dataset. Its slice heeds any shuffle or filter, which its `data` does not.
        frame = frame.with_format("arrow")[:]
    if not is_pandas(frame, "Series") and (exported := arrow_export(frame)) is not None:
        return [(None, exported)]
    if is_frame(frame) or not hasattr(frame, "__len__"):
        raise TypeError(f"an input is a path, a data frame, a dict of columns or an array, not {type(frame).__name__}")
    return [(None, of_mapping(frame))]


def of_frame(series: Any) -> object:
    has_numbers = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iufb"
    return readable(series.to_numpy()) if has_numbers else of_series(series)


def of_mapping(values: object) -> object:
    if np.isscalar(values) or getattr(values, "shape", None) == ():
        raise TypeError("a column has a value for each row; for a list of records, make a data frame of it")
    return readable(unwrapped(values))
