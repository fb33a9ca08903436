"""Splits of columnar files, read back by the libraries that wrote their inputs."""

import datetime
import decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import GUESS, RIGHT, S, run

SOLUTIONS = ["".join(map(str, grid)) for grid in GUESS]
ROWS = range(len(SOLUTIONS))


def with_nulls(values, kind=None):
    return pa.array([None if row % 7 == 1 else value for row, value in enumerate(values)], kind)


TABLE = pa.table(
    {
        "solution": SOLUTIONS,
        "level": pa.DictionaryArray.from_arrays(with_nulls([2 - row % 3 for row in ROWS]), list("abc"), ordered=True),
        "flag": with_nulls([row % 5 == 0 for row in ROWS]),
        "price": with_nulls([decimal.Decimal(row) / 8 for row in ROWS]),
        "when": with_nulls([datetime.datetime(1900 + row, 1, 2) for row in ROWS], pa.timestamp("ns")),
        "tags": with_nulls([["a", None, "b"][: row % 4] for row in ROWS], pa.large_list(pa.string())),
        "extra": with_nulls([{"rank": row, "pair": [row, -row]} for row in ROWS]),
        "counts": with_nulls([[("k", row)] for row in ROWS], pa.map_(pa.string(), pa.int16())),
        "nothing": pa.nulls(len(ROWS)),
    },
    metadata={"made by": "a test"},
)


def split(folder, *inputs):
    """The paths of the valid and the invalid output."""
    valid, invalid = (folder / f"{name}{inputs[0].suffix}" for name in ("valid", "invalid"))
    done = run(*inputs, "--valid-out", valid, "--invalid-out", invalid)
    assert done.returncode == 1, done.stderr
    return valid, invalid


def assert_is_split(outputs, table, read):
    for path, kept in zip(outputs, (RIGHT, np.logical_not(RIGHT).tolist()), strict=True):
        written = read(path)
        written.validate(full=True)
        assert written.schema.equals(table.schema, check_metadata=True)
        assert written.to_pylist() == table.filter(kept).to_pylist()


def write_ipc(path, table, new=pa.ipc.new_file, **options):
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(table, max_chunksize=30)
    return path


def read_ipc(path):
    return pa.ipc.open_file(path).read_all()


@pytest.mark.parametrize("codec", [None, "lz4", "zstd"])
@pytest.mark.parametrize(
    ("new", "opener"), [(pa.ipc.new_file, pa.ipc.open_file), (pa.ipc.new_stream, pa.ipc.open_stream)]
)
def test_arrow_keeps_every_value_and_type(tmp_path, codec, new, opener):
    outputs = split(tmp_path, write_ipc(tmp_path / "in.arrow", TABLE, new, compression=codec))
    assert_is_split(outputs, TABLE, lambda path: opener(path).read_all())
    assert opener(outputs[0]).read_all()["level"].chunk(0).dictionary.to_pylist() == list("abc")


@pytest.mark.parametrize("codec", ["uncompressed", "lz4", "zstd"])
def test_polars_reads_back_its_string_views(tmp_path, codec):
    frame = pl.from_arrow(TABLE.drop_columns("counts")).with_columns(level=pl.col("level").cast(pl.Enum(list("cab"))))
    frame.write_ipc(tmp_path / "in.arrow", compression=codec)
    valid, _ = split(tmp_path, tmp_path / "in.arrow")
    written = pl.read_ipc(valid)
    assert written.schema == frame.schema
    assert written.equals(frame.filter(pl.Series(RIGHT)))
    assert SOLUTIONS[0].encode() not in valid.read_bytes()


def test_a_null_is_split_off_a_column_that_claims_to_have_none(tmp_path):
    schema = pa.schema([pa.field("solution", pa.string(), nullable=False)])
    table = pa.Table.from_arrays([pa.array([S[0], None])], schema=schema)
    valid, invalid = map(read_ipc, split(tmp_path, write_ipc(tmp_path / "in.arrow", table)))
    assert (valid, invalid["solution"].to_pylist()) == (table[:1], [None])


def test_a_dictionary_may_grow_by_deltas(tmp_path):
    parts = [pa.DictionaryArray.from_arrays(list(range(end - 50, end)), SOLUTIONS[:end]) for end in (50, 100)]
    table = pa.table({"solution": pa.chunked_array(parts)})
    outputs = split(tmp_path, write_ipc(tmp_path / "in.arrow", table, emit_dictionary_deltas=True))
    assert_is_split(outputs, table, read_ipc)


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        (pa.DictionaryArray.from_arrays([0], ["hard"]), b"one dictionary for a column"),
        (pa.DictionaryArray.from_arrays([0], ["easy"], ordered=True), b"its layout differs"),
        (pa.array(["easy"]), b"its layout differs"),
    ],
)
def test_arrow_files_that_cannot_share_an_output_are_refused(tmp_path, level, cause):
    levels = {"a": pa.DictionaryArray.from_arrays([0], ["easy"]), "b": level}
    inputs = [
        write_ipc(tmp_path / f"{n}.arrow", pa.table({"solution": S[:1], "level": it})) for n, it in levels.items()
    ]
    done = run(*inputs, "--valid-out", tmp_path / "out.arrow")
    assert (done.returncode, cause in done.stderr, (tmp_path / "out.arrow").exists()) == (2, True, False), done.stderr
    for path in inputs:
        assert run(path, "--valid-out", tmp_path / "out.arrow").returncode == 0


@pytest.mark.parametrize("is_int96", [False, True])
def test_parquet_keeps_every_value_and_type(tmp_path, is_int96):
    path = tmp_path / "in.parquet"
    pq.write_table(TABLE, path, row_group_size=30, compression="zstd", use_deprecated_int96_timestamps=is_int96)
    outputs = split(tmp_path, path)
    assert_is_split(outputs, pq.read_table(path), pq.read_table)
    written = pq.ParquetFile(outputs[0])
    assert written.schema.equals(pq.ParquetFile(path).schema)
    assert (written.num_row_groups, written.metadata.row_group(0).column(0).compression) == (4, "ZSTD")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_numpy_keeps_every_array(tmp_path, save):
    grids, table = np.asfortranarray(GUESS.reshape(-1, 9, 9).astype(">i2")), np.asfortranarray(np.eye(2, 3))
    save(tmp_path / "in.npz", solutions=grids, id=np.arange(len(grids)), table=table)
    written = np.load(split(tmp_path, tmp_path / "in.npz")[0])
    assert written["solutions"].dtype == grids.dtype
    assert np.array_equal(written["solutions"], grids[RIGHT])
    assert np.array_equal(written["id"], np.flatnonzero(RIGHT))
    assert np.array_equal(written["table"], table)
