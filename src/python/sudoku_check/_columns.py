"""Turns what callers have into what the native module takes: a NumPy array, a list or an Arrow export."""

import json
import sys
from collections import UserString
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native

Box: TypeAlias = str | tuple[int, int] | None

SIDES = frozenset(_native.SIDES)
ROW_SHAPES = frozenset(shape for side in SIDES for shape in [(side * side,), (side, side)])


def box_name(box: Box) -> str | None:
    if box is None or isinstance(box, str):
        return box
    if not isinstance(box, tuple | list) or len(box) != 2:
        raise TypeError(f'box is the rows and columns of one box, such as "2x3" or (2, 3), not {box!r}')
    return f"{box[0]}x{box[1]}"


def grids(value: Any, box: str | None) -> tuple[object, bool]:
    """A column, and whether `value` is one grid."""
    if type(value) is not np.ndarray:
        if isinstance(value, str | bytes):
            return [value], True
        value = unwrapped(value)
        if isinstance(value, list):
            return ([value], True) if is_one_list(value, box) else (value, False)
        if not isinstance(value, np.ndarray):
            return value, False
    shape, kind = value.shape, value.dtype.kind
    if kind in "biuf" and shape[1:] not in ROW_SHAPES and has_class_axis(shape):
        raise ValueError(
            f"an array of the shape {shape} holds logits or one-hot cells; make digits of them first, with argmax"
        )
    if kind not in "iufSUTO":
        raise TypeError(f"grids are numbers or strings, not {value.dtype}")
    if len(shape) == 1 and (kind not in "iuf" or shape == (0,)):
        return readable(value), False
    if (shape in ROW_SHAPES and is_one(shape, box)) or (not shape and kind in "SUT"):
        return readable(value[np.newaxis]), True
    if shape[1:] not in ROW_SHAPES:
        raise wrong_shape(shape)
    return readable(value), False


def has_class_axis(shape: tuple[int, ...]) -> bool:
    """Whether each cell has a score for each digit, on the last axis, on the one before the cells, or flattened."""
    if len(shape) == 2:
        return any(shape[1] in (side**3, side * side * (side + 1)) for side in SIDES if side >= 9)
    return len(shape) > 2 and (shape[1:-1] in ROW_SHAPES or shape[2:] in ROW_SHAPES)


def is_one(shape: tuple[int, ...], box: str | None) -> bool:
    """Whether the shape of one grid is meant so. (16, 16) is also that of sixteen 4x4 grids."""
    if shape[1:] not in ROW_SHAPES:
        return True
    if box is None:
        raise ValueError(f'the shape {shape} could be one grid or sixteen; say which with box="4x4" or box="2x2"')
    return _native.side(box) == shape[0]


def is_one_list(rows: list[Any], box: str | None) -> bool:
    count = len(rows)
    if count and is_cell(rows[0]) and all(row is None or is_cell(row) for row in rows):
        if (count,) not in ROW_SHAPES:
            raise wrong_shape((count,))
        return True
    return count in SIDES and all(is_row(row, count) for row in rows) and is_one((count, count), box)


def is_cell(value: object) -> bool:
    """NaN is pandas' missing row, and a long number is a grid that was not read as text."""
    return isinstance(value, int | float | np.integer | np.floating) and bool(-1000 < value < 1000)


def is_row(value: object, side: int) -> bool:
    if isinstance(value, list | tuple):
        return len(value) == side and not isinstance(value[0], list | tuple | dict | np.ndarray)
    if hasattr(value, "shape"):
        return bool(value.shape == (side,))
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray) and is_row(list(value), side)


def wrong_shape(shape: tuple[int, ...]) -> ValueError:
    return ValueError(f"grids have the shape (N, n*n) or (N, n, n), for an n in {sorted(SIDES)}, not {shape}")


def unwrapped(value: Any) -> object:
    """A NumPy array, a list or an Arrow export, with no copy where that is possible."""
    if isinstance(value, np.ndarray):
        # A masked cell must not be read as the number under it.
        return value if np.ma.is_masked(value) else np.asarray(value)
    if isinstance(value, list):
        return value
    if is_pandas(value, "Series", "Index"):
        return of_series(value)
    # A frame may have a column for each cell.
    if not is_frame(value) and (exported := arrow_export(value)) is not None:
        return exported
    if isinstance(value, memoryview) or (hasattr(value, "__array__") and not isinstance(value, np.generic)):
        return np.asarray(value)
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    if isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray):
        return list(value)
    raise TypeError(f"grids are an array, a sequence or a column, not {type(value).__name__}")


def readable(value: object) -> object:
    """An array whose elements the library does not know becomes a list."""
    if isinstance(value, np.ndarray):
        kind = value.dtype.kind
        if type(value) is not np.ndarray or not (kind in "iubSU" or (kind == "f" and value.itemsize <= 8)):
            return value.tolist()
    return value


def is_pandas(value: object, *classes: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, name) for name in classes))


def is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")


def of_series(series: Any) -> object:
    """A column that Arrow does not hold already may have mixed types, which it would refuse or coerce."""
    if hasattr(series.array, "__arrow_array__") and getattr(series.dtype, "storage", None) == "pyarrow":
        return arrow_export(series.array.__arrow_array__())
    return series.to_numpy(dtype=object, na_value=None).tolist()


def arrow_export(value: Any) -> object:
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(value, polars.Series):
        value = importable(polars, value)
    elif polars is not None and isinstance(value, polars.DataFrame):
        value = polars.DataFrame({column.name: importable(polars, column) for column in value.get_columns()})
    export = getattr(value, "__arrow_c_stream__", None) or getattr(value, "__arrow_c_array__", None)
    return export and export()


def importable(polars: Any, series: Any) -> Any:
    """arrow-rs has no 128-bit integers, and refuses polars' Null type, which comes with a buffer too many."""
    stand_ins = {"Null": polars.Boolean, "Int128": polars.String, "UInt128": polars.String}

    def replaced(dtype: Any) -> Any:
        if isinstance(dtype, polars.List):
            return polars.List(replaced(dtype.inner))
        if isinstance(dtype, polars.Array):
            return polars.Array(replaced(dtype.inner), dtype.size)
        if isinstance(dtype, polars.Struct):
            return polars.Struct({field.name: replaced(field.dtype) for field in dtype.fields})
        return stand_ins.get(dtype.base_type().__name__, dtype)

    dtype = replaced(series.dtype)
    return series if dtype == series.dtype else series.cast(dtype)


def simplified(value: Any, may_nest: bool) -> object:
    """The native module asks for this in place of a value that is no string, number, plain list or None."""
    try:
        plain = to_plain(value) if may_nest else str(value)
        if isinstance(plain, Mapping) or (isinstance(plain, list | tuple) and plain and isinstance(plain[0], dict)):
            return json.dumps(plain, default=to_plain)
        return plain if type(plain) in (list, str, bytes, float, int) and plain is not value else str(value)
    except Exception:  # A bad row never raises.
        return "(a value that cannot be read)"


def to_plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple):
        return value
    plain = value.tolist() if hasattr(value, "tolist") else unlisted(value)
    # The digits of a long double are exact, and a float of it may be rounded.
    return str(value) if type(plain) is type(value) else plain


def unlisted(value: Any) -> object:
    """The items of a row that has no `tolist`, such as a polars Series, an Arrow scalar or a range."""
    for method in "to_list", "as_py":
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return list(value) if is_sequence and not isinstance(value, str | bytes | bytearray | UserString) else value
