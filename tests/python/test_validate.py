"""`validate` is the command's check."""

import gzip
import html
import inspect
import io
import json
import pickle
import re
import shutil

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_check as sc
from support import DATA, GUESS, P, S, X, Y, run

SAMPLE = DATA / "sample.csv"
COLUMNS = {"id": list("abcd"), "puzzle": P[:4], "solution": [S[0], S[0], None, S[3]]}


@pytest.mark.parametrize(
    ("name", "flags", "keywords"),
    [
        ("sample.csv", "", {}),
        (
            "sample.csv",
            "--max-findings 1 -j 1 --kernel portable",
            {"max_findings": 1, "threads": 1, "kernel": "portable"},
        ),
        ("sample.csv", "--fail-fast --delimiter , --box 3x3", {"fail_fast": True, "delimiter": ",", "box": (3, 3)}),
        ("sample.csv", "--solution 1 --puzzle solution --offset 1", {"solution": 1, "puzzle": "solution", "offset": 1}),
        (
            "sample.csv",
            "--solutions-only --extract --id puzzle",
            {"solutions_only": True, "extract": True, "id": "puzzle"},
        ),
        ("train.csv", "--minimal --stats --clues ..35", {"minimal": True, "stats": True, "clues": (None, 35)}),
        ("train.csv", "--puzzles-only --clues 34..36", {"puzzles_only": True, "clues": range(34, 37)}),
        ("train.csv", "--clues 36..", {"clues": "36.."}),
        (
            "bank.txt",
            "--unique --duplicates --match equivalent",
            {"unique": True, "duplicates": True, "match": "equivalent"},
        ),
        ("test.csv", "--against train.csv --match-on solution", {"against": "train.csv", "match_on": "solution"}),
        ("levels.csv", "--rate --by level", {"rate": True, "by": "level"}),
        ("levels.csv", "--rating 1.5.. --verify level=@level", {"rating": (1.5, None), "verify": {"level": "@level"}}),
        ("levels.csv", "--rating 1.2 --verify 1=@clues", {"rating": 1.2, "verify": "1=@clues"}),
        (
            "bank.txt",
            "--by @solution_count --bins 2,3.5 --count-to 3",
            {"by": "@solution_count", "bins": [2, 3.5], "count_to": 3},
        ),
        ("t*.csv", "--strict", {"strict": True}),
    ],
)
def test_keywords_do_what_flags_do(name, flags, keywords, monkeypatch):
    monkeypatch.chdir(DATA)
    done, report = run(name, "-f", "json", *flags.split()), sc.validate(name, **keywords)
    expected = json.loads(done.stdout)
    for hint in [*expected["summary"]["hints"], *report.summary["hints"]]:
        del hint["message"]
    assert (report.summary, report.findings) == (expected["summary"], expected["findings"])
    assert report.ok == bool(report) == (done.returncode == 0)


def test_every_flag_has_a_keyword():
    flags = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", run("--help").stdout.decode(), re.MULTILINE)
    missing = {flag.replace("-", "_") for flag in flags} - set(inspect.signature(sc.validate).parameters)
    assert missing == {"help", "version", "quiet", "color", "no_mmap"}


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        lambda it: pd.DataFrame(it, dtype=object).set_index("id"),
        pl.DataFrame,
        pa.table,
        pa.record_batch,
        lambda it: pa.table(it).to_reader(max_chunksize=3),
        lambda it: pa.concat_tables([pa.table(it)] * 3)[4:8],
        lambda it: pa.table({"id": it["id"], "data": pa.table(it).drop_columns("id").to_struct_array()}),
        lambda it: {**it, "puzzle": X[:4], "solution": pa.chunked_array([it["solution"][:1], it["solution"][1:]])},
        lambda it: datasets.Dataset.from_dict({name: rows[::-1] for name, rows in it.items()}).select([3, 2, 1, 0]),
    ],
)
def test_frames(make):
    findings = sc.validate(make(COLUMNS)).findings
    assert [(it["record"], it["id"], it["problems"][0]["code"]) for it in findings] == [
        (2, "b", "clue-mismatch"),
        (3, "c", "missing-grid"),
    ]


def test_arrays_are_inputs():
    for solutions in GUESS, pd.DataFrame(GUESS), pl.Series(GUESS):
        assert [it["record"] for it in sc.validate(solutions, puzzles_from=X).findings] == [*range(1, 101, 3)]
    assert sc.validate([Y, Y[:5]], duplicates=True).findings[0]["file"] == "<frame 1>"


def test_a_list_of_records_works_as_a_frame():
    records = [{"solution": grid} for grid in S]
    with pytest.raises(TypeError, match="make a data frame of it"):
        sc.validate(records)
    assert sc.validate(pd.DataFrame(records)).ok


def test_a_column_of_any_type_is_checked_or_named():
    frame = pd.DataFrame({"solution": S[:2], "when": pd.to_datetime(["2020-01-01", None]), "ok": [True, False]})
    frame = frame.assign(score=[0.5, np.nan], span=pd.to_timedelta([1, 2]), notes=[{"spare": "none"}, {"spare": S[5]}])
    for form in frame, pa.table(frame), pl.from_pandas(frame):
        with pytest.raises(sc.Error, match=r'in record 2, "notes.* leave it alone with solution="solution"'):
            sc.validate(form)
        report = sc.validate(form, solution="solution")
        assert report.ok
        assert report.summary["inputs"][0]["unchecked_columns"] in (["notes"], ["notes.spare"])
        assert "unchecked-column" in repr(report)
    with pytest.raises(TypeError, match=r"runs.* has Arrow's run-end encoded type.* cast it"):
        sc.validate(pa.table({"solution": S[:2], "runs": pa.RunEndEncodedArray.from_arrays([2], ["a"])}))


def test_columns_of_the_null_type_are_read():
    columns = {"solution": S[:2], "none": [None] * 2, "lists": [[], [None]], "structs": [{"a": None}] * 2}
    for frame in pa.table(columns), pl.DataFrame(columns):
        assert sc.validate(frame).ok
    assert sc.is_valid(pl.Series([None, None])).tolist() == [False, False]


def test_a_failing_stream_is_no_end_of_data():
    def batches():
        yield pa.record_batch({"solution": S})
        raise OSError("the disk is gone")

    with pytest.raises(OSError, match="the disk is gone"):
        sc.validate(pa.RecordBatchReader.from_batches(pa.schema({"solution": pa.string()}), batches()))


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        ("absent.csv", {}, "absent.csv: cannot open"),
        ([], {}, "empty"),
        (SAMPLE, {"against": []}, "empty"),
        (pd.DataFrame({"solution": []}), {}, "no records"),
        ({"solution": S, "puzzle": P[:2]}, {}, "differ in length"),
        ({"puzzle": P}, {}, "use puzzles_only=True to check the clues, unique=True to solve them"),
        (SAMPLE, {"solution": "answer"}, "no such column"),
        (SAMPLE, {"unique": True, "solutions_only": True}, "unique=True cannot be used with solutions_only=True"),
        (SAMPLE, {"puzzles_only": True, "solutions_only": True}, "cannot be used with"),
        (SAMPLE, {"match": "equivalent"}, "need duplicates=True or against="),
        (SAMPLE, {"box": "7x7"}, "one box"),
        (SAMPLE, {"clues": "many"}, "give a range"),
        (SAMPLE, {"threads": -1}, "threads=-1"),
        (SAMPLE, {"kernel": "abacus"}, "no abacus kernel"),
        ({"solution": S, "spare": S}, {"strict": True}, "spare"),
    ],
)
def test_exit_2_is_an_error_that_names_keywords(source, keywords, message):
    with pytest.raises(sc.Error, match=message) as raised:
        sc.validate(source, **keywords)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert "--" not in str(copy)
    assert (str(copy), vars(copy)) == (str(raised.value), vars(raised.value))


def test_an_error_has_its_place_and_the_rest_of_the_run():
    with pytest.raises(sc.Error, match="and 1 more") as raised:
        sc.validate(["absent", SAMPLE, "gone"])
    assert (raised.value.code, raised.value.file, raised.value.summary["records"]) == ("unreadable", "absent", 20)


def test_output_files_are_those_of_the_command(tmp_path, monkeypatch):
    names = {"output": "report.html", "summary": "summary.json", "valid_out": "good.csv.gz", "invalid_out": "bad.csv"}
    flags = [f"--{keyword.replace('_', '-')}={name}" for keyword, name in names.items()]
    for folder in "ours", "theirs":
        (tmp_path / folder).mkdir()
        shutil.copy(SAMPLE, tmp_path / folder)
    monkeypatch.chdir(tmp_path / "ours")
    report = sc.validate(".", max_findings=2, **names)
    run(".", "--max-findings=2", *flags, cwd=tmp_path / "theirs")
    ours, theirs = ({it.name: it.read_bytes() for it in (tmp_path / folder).iterdir()} for folder in ("ours", "theirs"))
    assert ours == theirs
    assert len(gzip.decompress(ours["good.csv.gz"]).splitlines()) == 18
    assert len(report.findings) == 2
    assert html.escape(ours["report.html"].decode()) in report._repr_html_()


def test_a_refused_or_failed_run_writes_nothing(tmp_path):
    data = shutil.copy(SAMPLE, tmp_path)
    for source, keywords, message in [
        (data, {"valid_out": data}, "would overwrite it"),
        (SAMPLE, {"against": data, "output": data}, "would overwrite it"),
        (data, {"valid_out": tmp_path / "clean.parquet"}, "promises a .parquet file"),
        (data, {"output": tmp_path / "report.xlsx"}, "promises a .xlsx file"),
        ([data, "absent.csv"], {"valid_out": tmp_path / "clean.csv"}, "cannot open"),
        (COLUMNS, {"valid_out": tmp_path / "clean.csv"}, "select its rows"),
    ]:
        with pytest.raises(sc.Error, match=message):
            sc.validate(source, **keywords)
    assert {it.name: it.read_bytes() for it in tmp_path.iterdir()} == {"sample.csv": SAMPLE.read_bytes()}


def test_to_pandas_has_the_rows_of_the_csv_report():
    expected = pd.read_csv(io.BytesIO(run(SAMPLE, "-f", "csv").stdout), dtype=str)
    assert sc.validate(SAMPLE).to_pandas().to_csv() == expected.to_csv()
    assert list(sc.validate(Y).to_pandas().columns) == list(expected.columns)


def test_users_text_stays_text_in_a_notebook():
    attack = '"><script>alert(1)</script>'
    page = sc.validate({"id": [attack], "solution": [S[0][:-1] + "<"]})._repr_html_()
    assert "<script>" not in page
    assert "alert(1)" in page
    assert "<script>alert" not in html.unescape(page)


def test_progress(capsys):
    seen, size = [], SAMPLE.stat().st_size
    sc.validate(SAMPLE, progress=seen.append)
    assert seen[-1] == sc.Progress(records=20, invalid=3, bytes=size, total_bytes=size)
    sc.validate(SAMPLE, progress=True)
    assert capsys.readouterr().err.endswith("#] 100% 20 records, 3 invalid\n")
