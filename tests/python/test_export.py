"""Exports, read back by the libraries that users have."""

import datetime
import decimal
import json
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
import sudoku_check as sc
from support import DATA, P, S, X, Y, run

MOMENT = datetime.datetime(2024, 5, 1, 12, 30, 0, 250_000)
TYPED = pa.table(
    {
        "solution": S[:3],
        "flag": [True, None, False],
        "small": pa.array([-128, None, 127], pa.int8()),
        "hash": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "unsigned": pa.array([2**32 - 1, 0, None], pa.uint32()),
        "single": pa.array([0.1, float("inf"), None], pa.float32()),
        "double": [1e-300, 3.0, None],
        "price": pa.array([decimal.Decimal("-0.05"), decimal.Decimal("12.50"), None], pa.decimal128(6, 2)),
        "text": ['a "b",\nc', "", None],
        "bytes": [b"\xff\x00", b"", None],
        "day": [MOMENT.date(), datetime.date(1900, 1, 1), None],
        "time": [MOMENT.time(), None, datetime.time()],
        "local": [MOMENT, None, MOMENT.replace(year=1960)],
        "utc": pa.array([1, None, -1], pa.timestamp("ns", "UTC")),
        "tags": [["a", None], [], None],
        "rows": [[[1], [], None], None, [[2, 3]]],
        "flags": [[True], [False, None], []],
        "meta": [
            {"level": "hard", "more": {"n": 1, "at": [MOMENT]}},
            None,
            {"level": None, "more": {"n": 2, "at": []}},
        ],
        "lone": [{"n": 1}, {"n": 2}, None],
        "moves": [[{"row": 1, "to": 2.5}, {"row": None, "to": 1.0}], [], None],
        "steps": [[{"n": 1}], None, []],
    }
)


def stored(table, kind, folder):
    if kind == "frame":
        return table
    path = folder / f"in.{kind}"
    (pq.write_table if kind == "parquet" else pyarrow.feather.write_feather)(table, path)
    return path


@pytest.mark.parametrize("kind", ["parquet", "arrow", "frame"])
def test_parquet_keeps_every_type(kind, tmp_path):
    assert sc.export(stored(TYPED, kind, tmp_path), tmp_path / "out.parquet").ok
    back = pq.read_table(tmp_path / "out.parquet")
    assert [field.name for field in TYPED.schema if not back[field.name].equals(TYPED[field.name])] == []
    assert pl.read_parquet(tmp_path / "out.parquet").equals(pl.from_arrow(TYPED))


def test_json_has_the_values_of_typed_columns(tmp_path):
    sc.export(TYPED.drop_columns("bytes"), tmp_path / "out.json")
    first, second, _ = json.loads((tmp_path / "out.json").read_text(), parse_constant=pytest.fail)
    assert first == {
        **TYPED.drop_columns(["bytes", "utc"]).to_pylist()[0],
        "single": 0.1,
        "price": -0.05,
        "day": "2024-05-01",
        "time": "12:30:00.250",
        "local": "2024-05-01T12:30:00.250",
        "utc": "1970-01-01T00:00:00.000000001Z",
        "meta": {"level": "hard", "more": {"n": 1, "at": ["2024-05-01T12:30:00.250"]}},
    }
    assert (second["single"], second["text"], second["meta"]) == (float("inf"), "", None)
    with pytest.raises(sc.Error, match='in record 1, "bytes" has a value that is not UTF-8'):
        sc.export(TYPED, tmp_path / "refused.json")
    assert not (tmp_path / "refused.json").exists()


def test_old_timestamps_categories_and_uuids(tmp_path):
    key = uuid.UUID(int=5)
    table = pa.table({"solution": S[:1], "at": [MOMENT], "key": pa.array([key.bytes], pa.uuid())})
    table = table.append_column("level", pa.array(["easy"]).dictionary_encode())
    pq.write_table(table, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True)
    sc.export(tmp_path / "in.parquet", tmp_path / "out.parquet")
    expected = {"solution": S[0], "at": MOMENT, "key": str(key), "level": "easy"}
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [expected]


def test_an_interval_is_not_taken_for_a_uuid(tmp_path):
    pyarrow.feather.write_feather(
        pa.table({"solution": S[:1], "x": [pa.MonthDayNano([1, 2, 3])]}), tmp_path / "a.arrow"
    )
    with pytest.raises(sc.Error, match="has a type that is not exported"):
        sc.export(tmp_path / "a.arrow", tmp_path / "b.jsonl")


def test_a_null_struct_in_a_list_stays_null(tmp_path):
    inner = [{"n": 1}, None, {"n": None}]
    rows = [[{"a": 1, "b": {"c": inner}}, None, {"a": None, "b": None}, {"a": 2, "b": {"c": None}}], None, [None]]
    pq.write_table(pa.table({"solution": S[:3], "x": rows}), tmp_path / "a.parquet")
    sc.export(tmp_path / "a.parquet", tmp_path / "b.jsonl")
    assert [json.loads(line)["x"] for line in (tmp_path / "b.jsonl").read_text().splitlines()] == rows


def test_columns_outside_the_rows_are_kept(tmp_path):
    (folder := tmp_path / "lr=0.1").mkdir()
    frame = pd.DataFrame({"solution": S[:3], "level": ["a b", "c", "c"]}, index=pd.RangeIndex(10, 4, -2, name="id"))
    frame.to_parquet(folder / "indexed.parquet")
    frame.to_parquet(folder / "set", partition_cols=["level"], index=False)
    for source, expected in [("indexed.parquet", frame.reset_index()), ("set", frame), ("set/*/*.parquet", frame)]:
        sc.export(folder / source, tmp_path / "out.parquet")
        assert pd.read_parquet(tmp_path / "out.parquet").to_dict("list") == expected.to_dict("list")


def test_the_last_json_record_has_a_say_in_the_types(tmp_path):
    early = {"solution": S[0], "n": 1, "late": None, "mixed": 1, "meta": {"a": [1]}, "none": None}
    late = {**early, "n": 1.5, "late": True, "mixed": "x", "meta": {"b": "y"}}
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in [early] * 400 + [late]))
    sc.export(tmp_path / "in.jsonl", tmp_path / "out.parquet")
    first, *_, last = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert first == {**early, "n": 1.0, "mixed": "1", "meta": {"a": [1], "b": None}}
    assert last == {**late, "meta": {"a": None, "b": "y"}}


@pytest.mark.parametrize("kind", ["parquet", "npz"])
def test_a_whole_number_is_never_rounded(kind, tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"solution": S[0], "n": n}) + "\n" for n in [2**53 + 1, 0.5]))
    with pytest.raises(sc.Error, match="9007199254740993"):
        sc.export(tmp_path / "in.jsonl", tmp_path / f"out.{kind}")


def test_numpy_arrays_have_fitting_types(tmp_path):
    columns = {
        "puzzle": P[:2],
        "id": ["é", "two"],
        "n": np.array([1, -2], "int16"),
        "gap": [1, None],
        "ok": [True, False],
    }
    columns |= {"pairs": np.arange(8, dtype="float32").reshape(2, 2, 2), "ragged": [[1], [2, 3]]}
    sc.export(columns, tmp_path / "out.npz", columns=["*", "@solution", "@clues"], output_offset=1)
    arrays = dict(np.load(tmp_path / "out.npz"))
    expected = {**columns, "puzzle": X[:2] + 1, "solution": Y[:2] + 1, "clues": (X[:2] > 0).sum(axis=1)}
    expected |= {"gap": [1, np.nan], "ragged": ["[1]", "[2,3]"]}
    assert arrays.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_array_equal(arrays[name], np.asarray(values), strict=True, err_msg=name)


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz", "out.jsonl", "out.json", "out.parquet"])
def test_a_pandas_frame_comes_back(name, tmp_path):
    frame = pd.DataFrame(
        {"quizzes": P[:3], "n": [1, 2, 3], "share": [0.5, None, -1e-7], "by": ['a "b",\nc', "#x;", "é"]}
    )
    sc.export(frame, tmp_path / name)
    if "csv" in name:
        back = pd.read_csv(tmp_path / name, dtype={"quizzes": str})
    elif "json" in name:
        back = pd.read_json(tmp_path / name, lines=name.endswith("l"), dtype={"quizzes": str})
    else:
        back = pd.read_parquet(tmp_path / name)
    pd.testing.assert_frame_equal(back, frame)


def test_a_pandas_frame_keeps_its_own_types(tmp_path):
    frame = pd.DataFrame(
        {"solution": S[:2], "at": [MOMENT, None], "ok": pd.array([True, None]), "meta": [{"a": 1}] * 2}
    )
    sc.export(frame, tmp_path / "out.parquet")
    first, second = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert first == {"solution": S[0], "at": MOMENT, "ok": True, "meta": {"a": 1}}
    assert (second["at"], second["ok"]) == (None, None)


def test_it_writes_what_the_command_writes(tmp_path):
    flags = ["--split", "train=0.5,test=0.5", "--sample", 10, "--augment", 2, "--seed", 3, "--blank", ".", "--unique"]
    run("export", DATA / "sample.csv", *flags, "-o", tmp_path / "a-{split}.csv")
    report = sc.export(
        DATA / "sample.csv",
        tmp_path / "b-{split}.csv",
        split={"train": 0.5, "test": 0.5},
        sample=10,
        augment=2,
        seed=3,
        blank=".",
        unique=True,
    )
    assert (report.ok, len(report.findings)) == (False, 3)
    for side in "train", "test":
        assert (tmp_path / f"a-{side}.csv").read_text() == (tmp_path / f"b-{side}.csv").read_text()


def test_its_copies_are_those_of_augment(tmp_path):
    sc.export(X, tmp_path / "out.npy", augment=2, seed=5)
    copies = np.load(tmp_path / "out.npy").reshape(-1, 3, 81)[:, 1:].reshape(-1, 81)
    assert np.array_equal(copies, sc.augment(X, copies=2, seed=5))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.csv", {"columns": "nope"}, 'columns= asks for "nope"'),
        ("out.csv", {"split": {"a": 0.5}}, "add up to 0.5"),
        ("out.csv", {"split": "a=1"}, "split= writes a file for each side"),
        ("out.csv", {"sample": 0}, "sample=0"),
        ("out.csv", {"sample": 101}, "sample= asks for 101"),
        ("out.csv", {"augment": -1}, "augment=-1"),
        ("out.csv", {"blank": ".."}, "blank="),
        ("out.csv", {"fail_fast": True}, "fail_fast=True would leave"),
        ("out.xlsx", {}, "cannot be a .xlsx file"),
    ],
)
def test_a_refusal_names_its_keyword_and_writes_nothing(name, options, message, tmp_path):
    with pytest.raises(sc.Error, match=message):
        sc.export({"puzzle": P}, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_keyword_is_a_type_error(tmp_path):
    with pytest.raises(TypeError, match="colums"):
        sc.export({"puzzle": P}, tmp_path / "out.csv", colums="puzzle")
