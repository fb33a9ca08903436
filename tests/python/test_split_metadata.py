"""What lives outside a file's rows: in its metadata, its dictionary pages and its path."""

import json

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from support import GUESS, RIGHT, S, run

SOLUTIONS = ["".join(map(str, grid)) for grid in GUESS]
LEVELS = ["easy", "medium", "unused", "hard"]


def frame(**columns):
    return pd.DataFrame({"solution": SOLUTIONS, **columns})


def save(data, path, **options):
    getattr(data, f"to_{path.suffix[1:]}")(path, **options)
    return path


def load(path):
    return getattr(pd, f"read_{path.suffix[1:]}")(path)


def valid_of(out, *inputs):
    done = run(*inputs, "--valid-out", out)
    assert done.returncode in (0, 1), done.stderr
    return out


def assert_refused(out, cause, *inputs):
    done = run(*inputs, "--valid-out", out)
    assert (done.returncode, done.stdout, out.exists()) == (2, b"", False), done.stderr
    assert cause in " ".join(done.stderr.decode().split())


@pytest.mark.parametrize("kind", ["parquet", "feather"])
@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(100, name="id"),
        pd.RangeIndex(1000, 1100),
        pd.RangeIndex(50, -250, -3, name="rank"),
        pd.MultiIndex.from_product([list("ab"), range(50)], names=["set", None]),
        pd.CategoricalIndex(["hard", "easy"] * 50, LEVELS, ordered=True, name="level"),
    ],
)
def test_an_index_is_kept(tmp_path, kind, index):
    data = frame(rank=np.arange(100) * 0.5).set_axis(index)
    written = load(valid_of(tmp_path / f"out.{kind}", save(data, tmp_path / f"in.{kind}")))
    pd.testing.assert_frame_equal(written, data[RIGHT], check_index_type=False)


@pytest.mark.parametrize("kind", ["parquet", "feather"])
def test_each_shard_keeps_its_own_ids(tmp_path, kind):
    data = frame()
    shards = [save(data[start : start + 50], tmp_path / f"{start}.{kind}") for start in (0, 50)]
    pd.testing.assert_frame_equal(load(valid_of(tmp_path / f"out.{kind}", *shards)), data[RIGHT])
    named = save(data.rename_axis("id"), tmp_path / f"named.{kind}")
    assert_refused(tmp_path / f"mixed.{kind}", "pandas index", shards[0], named)


def test_the_attributes_of_a_frame_are_kept(tmp_path):
    data = frame().rename_axis("id")
    data.attrs = {"seed": 3, "limit": float("inf")}
    written = load(valid_of(tmp_path / "out.feather", save(data, tmp_path / "in.feather")))
    assert (written.attrs, written.index.tolist()) == (data.attrs, data.index[RIGHT].tolist())


def test_datasets_reads_back_its_features(tmp_path):
    features = datasets.Features(solution=datasets.Value("string"), level=datasets.ClassLabel(names=LEVELS))
    data = datasets.Dataset.from_dict({"solution": SOLUTIONS, "level": [3, 0] * 50}, features)
    data.save_to_disk(tmp_path / "set", num_shards=3)
    written = datasets.Dataset.from_file(str(valid_of(tmp_path / "out.arrow", tmp_path / "set")))
    assert (written.features, written[:]) == (features, data[np.flatnonzero(RIGHT)])


def test_rows_that_are_only_counted_get_no_column(tmp_path):
    out = valid_of(tmp_path / "out.parquet", save(frame(), tmp_path / "in.parquet"))
    assert pq.read_table(out).column_names == ["solution"]


def test_a_range_that_never_fitted_does_not_become_the_ids(tmp_path):
    table = pa.Table.from_pandas(frame()[: sum(RIGHT)].set_axis(pd.RangeIndex(7, 7 + sum(RIGHT))))
    pq.write_table(pa.table({"solution": SOLUTIONS}, metadata=table.schema.metadata), tmp_path / "in.parquet")
    assert load(valid_of(tmp_path / "out.parquet", tmp_path / "in.parquet")).index[0] == 0


@pytest.mark.parametrize("options", [{}, {"row_group_size": 7}, {"data_page_version": "2.0", "compression": "zstd"}])
@pytest.mark.parametrize("is_ordered", [False, True])
def test_categories_keep_their_order(tmp_path, options, is_ordered):
    level = pd.Categorical(["medium", "hard", None, "easy"] * 25, LEVELS, ordered=is_ordered)
    many = pd.Categorical([f"{row * 7}" for row in range(100)], [f"{value}" for value in range(700, -1, -1)])
    data = frame(level=level, many=many, none=pd.Categorical([None] * 100, LEVELS))
    out = valid_of(tmp_path / "out.parquet", save(data, tmp_path / "in.parquet", **options))
    pd.testing.assert_frame_equal(load(out), data[RIGHT].reset_index(drop=True))
    assert pl.read_parquet(out)["level"].to_list() == pa.array(data.level[RIGHT]).to_pylist()


def test_categories_in_lists_and_in_many_pages_are_kept(tmp_path):
    keys = pa.array([None if item % 11 == 0 else 3 - item % 4 for item in range(99_000)], pa.int8())
    offsets = [None if row == 5 else row // 2 * 1980 for row in range(101)]
    tags = pa.ListArray.from_arrays(offsets, pa.DictionaryArray.from_arrays(keys, LEVELS))
    schema = pa.schema([("solution", pa.string()), ("tags", tags.type), pa.field("set", tags.type.value_type, False)])
    table = pa.table([SOLUTIONS, tags, pa.DictionaryArray.from_arrays(keys[1:2].tolist() * 100, LEVELS)], schema=schema)
    pq.write_table(table, tmp_path / "in.parquet")
    written = pq.read_table(valid_of(tmp_path / "out.parquet", tmp_path / "in.parquet"))
    assert written.to_pylist() == table.filter(RIGHT).to_pylist()
    assert written["tags"].chunk(0).values.dictionary.to_pylist() == LEVELS


def test_polars_keeps_its_enums(tmp_path):
    level = pl.Series(["hard", None, "easy", "easy"] * 25, dtype=pl.Enum(LEVELS))
    data = pl.DataFrame({"solution": SOLUTIONS, "level": level, "tag": level.cast(pl.String).cast(pl.Categorical)})
    data[:2].write_parquet(tmp_path / "a.parquet")
    data[2:].write_parquet(tmp_path / "b.parquet")
    written = pl.read_parquet(valid_of(tmp_path / "out.parquet", tmp_path / "a.parquet", tmp_path / "b.parquet"))
    assert written.schema == data.schema
    assert written.equals(data.filter(pl.Series(RIGHT)))


def labelled(names):
    features = {"level": {"names": names, "_type": "ClassLabel"}}
    return pa.table(
        {"solution": S[:1], "level": [0]}, metadata={"huggingface": json.dumps({"info": {"features": features}})}
    )


def of_pandas(values):
    return pa.Table.from_pandas(pd.DataFrame({"solution": S[:1], "level": values}))


@pytest.mark.parametrize(
    "tables",
    [
        [of_pandas(pd.to_timedelta([90], unit="s").as_unit(unit)) for unit in ("s", "ms")],
        [of_pandas(pd.to_datetime([0]).tz_localize(zone)) for zone in ("UTC", "+09:00")],
        [of_pandas(pd.Categorical(["a"], list(order), ordered=True)) for order in ("ab", "ba")],
        [of_pandas(pd.array([1], dtype)) for dtype in ("int64", "Int64")],
        [labelled(names) for names in (LEVELS, LEVELS[::-1])],
        [pl.DataFrame({"solution": S[:1], "level": pl.Series(["a"], dtype=pl.Enum(["a", it]))}) for it in "bc"],
    ],
)
def test_types_that_differ_only_in_metadata_are_refused(tmp_path, tables):
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for table, path in zip(tables, paths, strict=True):
        table.write_parquet(path) if isinstance(table, pl.DataFrame) else pq.write_table(table, path)
    assert_refused(tmp_path / "out.parquet", '"level" differs', *paths)
    valid_of(tmp_path / "out.parquet", paths[1], paths[1])


def test_large_strings_share_an_output_with_others(tmp_path):
    for name, kind in ("a", pa.string()), ("b", pa.large_string()):
        pq.write_table(pa.table({"solution": pa.array(S[:1], kind)}), tmp_path / f"{name}.parquet")
    assert len(load(valid_of(tmp_path / "out.parquet", tmp_path / "a.parquet", tmp_path / "b.parquet"))) == 2


PARTS = {"level": ["very hard", "a/b=c", None, "easy"] * 25, "year": [2024] * 50 + [2025] * 50}


@pytest.mark.parametrize("kind", ["parquet", "feather"])
@pytest.mark.parametrize("given", ["set", "set/*/*/*"])
def test_partition_columns_are_kept(tmp_path, kind, given):
    root = tmp_path / "run=3"
    table = pa.table({"solution": SOLUTIONS, **PARTS})
    ds.write_dataset(table, root / "set", format=kind, partitioning=list(PARTS), partitioning_flavor="hive")
    written = ds.dataset(valid_of(tmp_path / f"out.{kind}", root / given), format=kind).to_table()
    assert written.sort_by("solution").to_pylist() == table.filter(RIGHT).sort_by("solution").to_pylist()


def test_pandas_and_polars_read_back_their_partitions(tmp_path):
    data = frame(level=["hard", "easy"] * 50)
    expected = pd.read_parquet(save(data, tmp_path / "a.parquet", partition_cols=["level"]))
    expected = expected[expected.solution.isin(S)].reset_index(drop=True)
    pd.testing.assert_frame_equal(load(valid_of(tmp_path / "out.parquet", tmp_path / "a.parquet")), expected)

    pl.from_pandas(data).write_parquet(tmp_path / "b", partition_by="level")
    written = pl.read_parquet(valid_of(tmp_path / "out.parquet", tmp_path / "b"))
    assert written.equals(pl.read_parquet(tmp_path / "b").filter(pl.col("solution").is_in(S)))


def test_partitioned_text_is_refused(tmp_path):
    table = pa.table({"solution": SOLUTIONS, "year": PARTS["year"]})
    ds.write_dataset(table, tmp_path / "set", format="csv", partitioning=["year"], partitioning_flavor="hive")
    assert_refused(tmp_path / "out.csv", '"year" would be lost', tmp_path / "set")
    valid_of(tmp_path / "out.csv", tmp_path / "set" / "year=2024")


@pytest.mark.parametrize("codec", [None, "zstd"])
def test_arrow_keeps_the_metadata_of_its_footer_and_batches(tmp_path, codec):
    batch = pa.record_batch({"solution": pa.array(SOLUTIONS, pa.string_view())})
    options = pa.ipc.IpcWriteOptions(compression=codec)
    with pa.ipc.new_file(tmp_path / "in.arrow", batch.schema, options=options, metadata={"by": "me"}) as out:
        for part in "01":
            out.write_batch(batch, custom_metadata={"part": part})
    written = pa.ipc.open_file(valid_of(tmp_path / "out.arrow", tmp_path / "in.arrow"))
    assert written.metadata == {b"by": b"me"}
    rows, metadata = written.get_batch_with_custom_metadata(1)
    assert (rows["solution"].to_pylist(), metadata["part"]) == (np.array(SOLUTIONS)[RIGHT].tolist(), b"1")


def test_npz_files_must_agree_in_their_other_arrays(tmp_path):
    for name, names in ("a", ["easy"]), ("b", ["easy"]), ("c", ["evil"]):
        np.savez(tmp_path / name, solutions=GUESS, names=names, seed=None)
    written = np.load(valid_of(tmp_path / "out.npz", tmp_path / "a.npz", tmp_path / "b.npz"), allow_pickle=True)
    assert (len(written["solutions"]), written["names"].tolist(), written["seed"][()]) == (
        2 * sum(RIGHT),
        ["easy"],
        None,
    )
    assert_refused(tmp_path / "mixed.npz", '"names" differs', tmp_path / "a.npz", tmp_path / "c.npz")


@pytest.mark.parametrize(
    ("encodings", "can_share"),
    [
        (["utf-8-sig", "utf-8"], True),
        (["utf-16", "utf-16"], True),
        (["cp1252", "cp1252"], True),
        (["utf-8", "utf-16"], False),
        (["utf-16", "cp1252"], False),
        (["utf-8", "cp1252"], False),
    ],
)
def test_text_has_one_encoding(tmp_path, encodings, can_share):
    paths, out = [tmp_path / "a.csv", tmp_path / "b.csv"], tmp_path / "out.csv"
    for path, encoding in zip(paths, encodings, strict=True):
        path.write_text(f"solution,by\n{S[0]},Zo\u00eb\n", encoding)
    done = run(*paths, "--valid-out", out)
    if can_share:
        assert pd.read_csv(out, encoding=encodings[0]).by.tolist() == ["Zo\u00eb"] * 2
    else:
        assert (done.returncode, b"encoding" in done.stderr, out.exists()) == (2, True, False)


@pytest.mark.parametrize("suffix", ["parquet", "feather"])
def test_an_index_of_ids_pairs_files(tmp_path, suffix):
    grids = ["".join(map(str, grid)) for grid in S]
    puzzles = pd.DataFrame({"puzzle": ["0" + grid[1:] for grid in grids]}, index=pd.RangeIndex(10, 110, name="id"))
    answers = pd.DataFrame({"id": puzzles.index, "solution": grids})[::-1]
    answers.to_csv(tmp_path / "answers.csv", index=False)
    done = run(tmp_path / "answers.csv", "--puzzles-from", save(puzzles, tmp_path / f"puzzles.{suffix}"))
    assert (done.returncode, b'paired by "id"' in done.stderr) == (0, True)


def test_the_only_field_of_a_struct_can_say_that_a_response_was_cut(tmp_path):
    grid = "".join(map(str, S[0]))
    log = pd.DataFrame({"solution": grid, "response": f"Maybe {grid} or", "metadata": [{"finish_reason": "length"}]})
    report = json.loads(run("score", "-f", "json", save(log, tmp_path / "log.parquet")).stdout)
    assert (report["truncated"], report["parsed"]) == (1, 0)
