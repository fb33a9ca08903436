"""The command's export, of files or data frames."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from ._report import Path, Report, run, validate

__all__ = ["export"]


def export(
    source: object,
    path: Path,
    *,
    columns: str | Sequence[str] = "*",
    split: str | Mapping[str, float] | None = None,
    sample: int | None = None,
    augment: int = 0,
    seed: int = 0,
    blank: str | None = None,
    output_offset: int = 0,
    **options: Any,
) -> Report:
    """Write the valid records of `source` to `path`, as `sudoku-check export` does, and give the check's report.

    The extension of `path` picks the format. With `split`, such as `{"train": 0.9, "test": 0.1}`, it needs
    `{split}` in it. `source` and the other `options` are those of `validate`.

    Where the command would exit with status 2, this raises `Error` and writes no file.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "solved.csv")
    ...     export({"puzzle": ["12.4.41.2..3.32."]}, path, columns="puzzle,@solution")
    ...     print(path.read_text(), end="")
    Report(ok=True, records=1, valid=1, invalid=0)
    puzzle,solution
    1204041020030320,1234341221434321
    """
    arguments = inspect.signature(validate).bind(source, **options)
    arguments.apply_defaults()
    if isinstance(split, Mapping):
        split = ",".join(f"{side}={share}" for side, share in split.items())
    # The binding reads each value as the text of a flag.
    own = {
        "path": path,
        "columns": columns if isinstance(columns, str) else ",".join(columns),
        "split": split,
        "sample": None if sample is None else str(sample),
        "augment": str(augment),
        "seed": str(seed),
        "blank": blank,
        "output_offset": str(output_offset),
    }
    return run(dict(arguments.arguments), export=dict(own))
