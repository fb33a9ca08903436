"""Columns and files of unusual types: none is misread, and one that is not checked causes no refusal."""

import decimal
import json

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sudoku_check as sc
from support import P, S, X, Y, run


def save(table, path, **options):
    if path.suffix == ".parquet":
        pq.write_table(table, path, **options)
        return path
    with pa.ipc.new_stream(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(table)
    return path


def summary(*args):
    done = run(*args, "-f", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["summary"]


def assert_fails(words, *args):
    done = run(*args)
    assert done.returncode == 2, done.stderr
    assert words in " ".join(done.stderr.decode().split())


def test_polars_wide_integers_are_numbers(tmp_path):
    frame = pl.DataFrame({"solution": [S[0], P[0]], "id": pl.Series([1, -(2**100)], dtype=pl.Int128)})
    frame = frame.with_columns(nested=pl.struct(pl.concat_list("id")))
    frame.write_ipc(tmp_path / "in.arrow")
    frame.write_ipc_stream(tmp_path / "in.arrows")
    for name in "in.arrow", "in.arrows":
        assert json.loads(run(tmp_path / name, "-f", "json").stdout)["findings"][0]["id"] == str(-(2**100))
    assert_fails("128-bit", tmp_path / "in.arrow", "--valid-out", tmp_path / "out.arrow")
    assert sc.validate(frame[:1]).ok

    frame.write_parquet(tmp_path / "in.parquet")
    assert run(tmp_path / "in.parquet", "--valid-out", tmp_path / "out.parquet").returncode == 1
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame[:1])


@pytest.mark.parametrize("name", ["in.arrow", "in.parquet"])
def test_a_wide_decimal_is_no_grid(tmp_path, name):
    prices = pa.array([decimal.Decimal(-row * 12345678**row) for row in range(10)], pa.decimal256(76, 2))
    found = summary(save(pa.table({"a": prices, "b": S[:10]}), tmp_path / name), "--strict")
    assert (found["records"], found["inputs"][0]["unchecked_columns"]) == (10, [])


def test_an_old_stream_with_a_union_is_read(tmp_path):
    union = pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])])
    table = pa.table({"extra": union, "solution": S[:2]})
    path = save(table, tmp_path / "in.arrow", use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
    assert summary(path)["records"] == 2
    assert_fails("cannot split the records", path, "--valid-out", tmp_path / "out.arrow")
    path.write_bytes(path.read_bytes()[:-4])
    assert_fails("lacks the mark that ends a stream", path)


def test_string_views_that_share_their_bytes_stay_small(tmp_path):
    prompts = pl.Series([f"Think {number} times. " * 400 for number in range(7)])
    frame = pl.DataFrame({"solution": S * 20, "prompt": prompts.gather([row * row % 7 for row in range(2000)])})
    frame.write_ipc(tmp_path / "in.arrow", compat_level=pl.CompatLevel.newest())
    summary(tmp_path / "in.arrow", "--valid-out", tmp_path / "out.arrow")
    assert pl.read_ipc(tmp_path / "out.arrow").equals(frame)
    assert (tmp_path / "out.arrow").stat().st_size < 2 * (tmp_path / "in.arrow").stat().st_size


@pytest.mark.parametrize("name", ["in.arrow", "in.parquet"])
def test_a_permuted_tensor_is_not_read_transposed(tmp_path, name):
    transposed = Y.reshape(-1, 9, 9).transpose(0, 2, 1)
    turned = pa.FixedShapeTensorArray.from_numpy_ndarray(transposed)
    assert_fails("permuted", save(pa.table({"puzzle": P, "solution": turned}), tmp_path / name))
    with pytest.raises(ValueError, match="permuted"):
        sc.is_valid(turned, X)

    copied = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(transposed))
    assert summary(save(pa.table({"solution": copied, "weights": turned}), tmp_path / name))["records"] == len(Y)
    summary(tmp_path / name, "--valid-out", tmp_path / f"out-{name}")


def test_an_npz_array_that_is_not_read_is_named(tmp_path):
    path, rows = tmp_path / "in.npz", len(Y)
    np.savez(path, seed=None, solutions=Y, notes=np.array([{}] * rows), pairs=np.zeros(rows, [("a", "i4", (2,))]))
    found = summary(path)
    assert (found["skipped_members"], found["inputs"][0]["unchecked_columns"]) == ([f"{path}/seed"], ["notes", "pairs"])
    assert_fails("cannot split the records", path, "--valid-out", tmp_path / "out.npz")
    for arrays in {"solutions": np.array(S, object)}, {"a": 1, "b": np.array(S, object)}, {"a": Y, "pred": None}:
        np.savez(path, **arrays)
        assert_fails("pickle", path)


def test_one_array_of_an_npz_can_be_named(tmp_path):
    path = tmp_path / "in.npz"
    np.savez(path, train=Y, test=Y[:10], test_puzzles=X[:10])
    assert_fails(f"name one array as {path}/train", path)
    assert summary(path / "train")["records"] == len(Y)
    assert summary(path / "test.npy", "--puzzles-from", path / "test_puzzles")["records"] == 10
    assert_fails('no array "tests"', path / "tests")


ONE_HOT = np.eye(10, dtype="uint8")[Y]


@pytest.mark.parametrize(
    "scores",
    [
        ONE_HOT * 7.5 - 3,
        ONE_HOT[..., 1:].astype(bool),
        ONE_HOT[..., 1:].reshape(-1, 9, 9, 9),
        ONE_HOT.transpose(0, 2, 1).reshape(-1, 10, 9, 9).astype("float16"),
        ONE_HOT[..., 1:].reshape(-1, 729),
    ],
)
def test_logits_and_one_hot_cells_are_refused_with_advice_that_works(tmp_path, scores):
    path = tmp_path / "in.npy"
    np.save(tmp_path / "puzzles.npy", X)
    np.save(path, scores)
    assert_fails(str(scores.shape), "score", path, "--puzzles-from", tmp_path / "puzzles.npy")
    advice = " ".join(run(path).stderr.decode().split()).split("first, with ")[1].split(" checked")[0]
    assert np.array_equal(eval(f"scores.{advice}").reshape(-1, 81), Y)

    table = pa.table({"puzzle": P[:3], "prediction": scores[:3].astype(float).tolist()})
    assert_fails("argmax", "score", save(table, tmp_path / "in.parquet"))
    for given in scores, table["prediction"]:
        with pytest.raises(ValueError, match="argmax"):
            sc.is_valid(given)


def test_logits_beside_the_grids_are_left_alone(tmp_path):
    np.savez(tmp_path / "in.npz", solutions=Y, logits=ONE_HOT * 7.5 - 3, target=ONE_HOT.astype(bool))
    assert summary(tmp_path / "in.npz")["records"] == len(Y)


@pytest.mark.parametrize("grids", [Y + 48, X + 10, Y.astype(int) - 20])
def test_grids_at_an_odd_offset_are_neither_replaced_nor_skipped(tmp_path, grids):
    np.save(tmp_path / "a.npy", Y)
    with open(tmp_path / "data", "wb") as out:
        np.save(out, grids)
    before = (tmp_path / "data").read_bytes()
    assert_fails("holds grids", tmp_path / "a.npy", "-o", tmp_path / "data")
    assert (tmp_path / "data").read_bytes() == before
    assert_fails(f"{tmp_path}/data", tmp_path)


def test_a_parquet_schema_has_limits(tmp_path):
    def nested(levels):
        return pa.StructArray.from_arrays([nested(levels - 1)], ["a"]) if levels > 1 else pa.array([1])

    path = tmp_path / "in.parquet"
    assert summary(save(pa.table({"solution": S[:1], "deep": nested(64)}), path, store_schema=False))["records"] == 1
    assert_fails("64 levels", save(pa.table({"solution": S[:1], "deep": nested(65)}), path, store_schema=False))
    flags = {f"c{number}": pa.nulls(1) for number in range(10_000)}
    assert_fails("10,000 columns", save(pa.table({"solution": S[:1], **flags}), path))
