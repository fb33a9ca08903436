"""The command's check, of files or data frames."""

import html
import json
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _native
from ._bins import Bins, bin_edges
from ._columns import Box, box_name
from ._sources import source as one_source
from ._sources import sources

__all__ = ["Error", "Progress", "Report", "validate"]

Path: TypeAlias = str | os.PathLike[str]
Globs: TypeAlias = Path | Iterable[Path] | None
Clues: TypeAlias = tuple[int | None, int | None] | range | int | str | None
Ratings: TypeAlias = tuple[float | None, float | None] | float | str | None
Claims: TypeAlias = Mapping[Any, str] | Iterable[str] | None


class Error(Exception):
    """The check could not be made or finished: the command would exit with status 2.

    `code`, `file` and `line` are those of the first error. `summary` has all of them, if the run began.
    """

    def __init__(
        self,
        message: str,
        code: str = "usage",
        file: str | None = None,
        line: int | None = None,
        summary: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.file, self.line, self.summary = code, file, line, summary


class Progress(NamedTuple):
    """How far `validate` has come. A frame or a pipe has no `total_bytes`."""

    records: int
    invalid: int
    bytes: int
    total_bytes: int | None


@dataclass(frozen=True, repr=False)
class Report:
    """What `validate` found. It is true if `ok`, and a notebook shows it as the HTML report."""

    ok: bool
    """All input was read, it held at least one record, and every record passed."""
    summary: dict[str, Any]
    """The JSON report's `summary`."""
    _lines: bytes
    _page: bytes

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        """The JSON report's `findings`: one for each invalid record, up to `max_findings`."""
        return [json.loads(line) for line in self._lines.splitlines()]

    def to_pandas(self) -> Any:
        """A pandas frame with a row for each finding, and the columns of the CSV report."""
        import pandas

        def row(finding: dict[str, Any]) -> dict[str, Any]:
            codes = " ".join(dict.fromkeys(problem["code"] for problem in finding["problems"]))
            return {
                **finding,
                "codes": codes,
                "message": "; ".join(problem["message"] for problem in finding["problems"]),
            }

        names = ["file", "line", "record", "id", "codes", "message", "puzzle", "solution"]
        return pandas.DataFrame(map(row, self.findings), columns=names).astype({"line": "Int64", "record": "int64"})

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}={self.summary[name]}" for name in ("records", "valid", "invalid"))
        hints = [hint["code"] for hint in self.summary["hints"]]
        return f"Report(ok={self.ok}, {counts}{f', hints={hints}' if hints else ''})"

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's styles and script touch nothing else.
        page, style = html.escape(self._page.decode()), "width:100%;height:40em;border:0"
        return f'<iframe title="sudoku-check report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def validate(
    source: object,
    *,
    solution: str | int | None = None,
    puzzle: str | int | None = None,
    id: str | int | None = None,
    puzzles_only: bool = False,
    solutions_only: bool = False,
    delimiter: str | None = None,
    puzzles_from: object = None,
    join: str | None = None,
    include: Globs = None,
    exclude: Globs = None,
    offset: int | Mapping[Any, int] = 0,
    box: Box = None,
    extract: bool = False,
    strict: bool = False,
    unique: bool = False,
    minimal: bool = False,
    clues: Clues = None,
    rating: Ratings = None,
    verify: Claims = None,
    stats: bool = False,
    rate: bool = False,
    by: str | int | None = None,
    bins: Bins = None,
    count_to: int | None = None,
    duplicates: bool = False,
    against: object = None,
    match: Literal["exact", "equivalent"] | None = None,
    match_on: Literal["puzzle", "solution"] | None = None,
    output: Path | None = None,
    format: Literal["text", "csv", "jsonl", "json", "html", "github", "markdown"] | None = None,
    summary: Path | None = None,
    max_findings: int | None = None,
    fail_fast: bool = False,
    valid_out: Path | None = None,
    invalid_out: Path | None = None,
    threads: int | None = None,
    kernel: str = "auto",
    progress: Callable[[Progress], object] | bool | None = None,
) -> Report:
    """Check a dataset as the command does. The keywords are its long flags.

    `source` is a path to a file, a folder or a pattern; a data frame, a dict of columns or an array; or a
    list of those. So are `against` and, but for the list, `puzzles_from`. `clues` and `rating` are
    `(least, most)`, with None for an open end. `verify` maps columns to properties, as in
    `{"difficulty": "@level"}`, and `bins` is a list of numbers.
    `include` and `exclude` are a glob or a list of them. `offset` may map single files to their offsets,
    where a frame has the name that reports give it, such as "<against>".

    `progress=True` shows a bar on standard error. A function is called instead, on the calling thread,
    ten times a second and at the end; an exception from it ends the run.

    Where the command would exit with status 2, this raises `Error`.

    >>> report = validate({"id": ["a", "b"], "solution": ["1234341221434321", "1234341221434322"]})
    >>> report
    Report(ok=False, records=2, valid=1, invalid=1)
    >>> report.findings[0]["id"], report.findings[0]["problems"][0]["code"]
    ('b', 'row-repeat')
    """
    return run(dict(locals()), export=None)


def run(keywords: dict[str, Any], export: dict[str, object] | None) -> Report:
    """`keywords` has every argument of `validate`, and `export` those that only an export has."""
    against, puzzles_from, progress = keywords["against"], keywords["puzzles_from"], keywords["progress"]
    threads, offset = keywords["threads"], keywords["offset"]
    inputs = sources(keywords["source"], "frame", keeps_types=export is not None)
    references = [] if against is None else sources(against, "against")
    if not inputs or (against is not None and not references):
        raise Error("the list of inputs is empty", "no-records")
    puzzles = None if puzzles_from is None else one_source(puzzles_from, "puzzles")
    show = show_bar if progress is True else progress or None
    tell = None if show is None else lambda *figures: show(Progress(*figures))
    if threads is not None and operator.index(threads) < 0:
        raise Error(f"threads={threads}: give a whole number from 0")
    # The binding reads each value as the text of a flag, and a list as a flag that is repeated.
    spellings: dict[str, Callable[[Any], object]] = {
        "box": box_name,
        "clues": clue_range,
        "include": globs,
        "exclude": globs,
        "rating": rating_range,
        "verify": claims,
        "bins": bin_edges,
    }
    keywords.update({keyword: spell(keywords[keyword]) for keyword, spell in spellings.items()})
    if isinstance(offset, Mapping):
        keywords.update(offset=[f"{os.fspath(file)}={number}" for file, number in offset.items()])
    keywords.update(export=export)
    try:
        ok, totals, lines, page = _native.validate(inputs, references, puzzles, keywords, tell)
    finally:
        if progress is True:
            print(file=sys.stderr)
    if ok is None:
        raise failure(json.loads(totals))
    return Report(ok, json.loads(totals), lines, page)


def globs(given: Globs) -> list[str]:
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return [os.fspath(given)]
    return [os.fspath(glob) for glob in given]


def clue_range(clues: Clues) -> str | None:
    """The range as the command takes it. Both ends count."""
    if clues is None or isinstance(clues, str):
        return clues
    if isinstance(clues, range):
        return f"{clues.start}..{clues.stop - 1}"
    if isinstance(clues, int):
        return str(clues)
    return f"{clues[0] or 0}..{'' if clues[1] is None else clues[1]}"


def rating_range(rating: Ratings) -> float | str | None:
    if isinstance(rating, tuple | list):
        return "..".join("" if end is None else str(end) for end in rating)
    return rating


def claims(verify: Claims) -> list[str]:
    if isinstance(verify, Mapping):
        return [f"{column}={name}" for column, name in verify.items()]
    if isinstance(verify, str):
        return [verify]
    return list(verify or [])


def failure(summary: dict[str, Any]) -> Error:
    errors = summary["errors"] or [{"code": "no-records", "file": None, "line": None, "message": "no records"}]
    first = errors[0]
    place = ":".join(str(part) for part in (first["file"], first["line"]) if part is not None)
    more = f" (and {len(errors) - 1} more, in .summary)" if len(errors) > 1 else ""
    message = f"{place}{': ' if place else ''}{first['message']}{more}"
    return Error(message, first["code"], first["file"], first["line"], summary)


def show_bar(progress: Progress) -> None:
    bar = ""
    if progress.total_bytes:
        share = min(progress.bytes / progress.total_bytes, 1)
        bar = f"[{'#' * int(30 * share):.<30}] {share:4.0%} "
    print(f"\r{bar}{progress.records:,} records, {progress.invalid:,} invalid", end="", file=sys.stderr, flush=True)
