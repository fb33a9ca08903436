"""Writes the files in this folder with the programs that users have: pyarrow, polars, DuckDB and NumPy.

The tests only read them. Unless a name says otherwise, each has 20 records, of which the third has
a wrong solution.
"""

import base64
import decimal
import os
import uuid
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe

os.chdir(Path(__file__).parent)
SOLVED = "483921657967345821251876493548132976729564138136798245372689514814253769695417382"
ROWS = range(20)
Y = np.array([[(int(digit) + row) % 9 + 1 for digit in SOLVED] for row in ROWS], "uint8")
X = np.where(np.arange(81) % 5 < 2, Y, 0)
Y[2, 2] = Y[2, 3]
P, S = (["".join(map(str, grid)) for grid in grids] for grids in (X, Y))


def ipc(name, table, rows=8, **options):
    new = pa.ipc.new_stream if name.endswith("s") else pa.ipc.new_file
    with new(name, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(table, max_chunksize=rows)


types = pa.table(
    {
        "puzzle": pa.array(X.reshape(-1, 9, 9).tolist(), pa.large_list(pa.list_(pa.float32(), 9))),
        "data": [{"solution": S[row], "rank": row} if row != 10 else None for row in ROWS],
        "id": pa.array([uuid.UUID(int=row).bytes for row in ROWS], pa.uuid()),
        "level": pa.array([["easy", None, "hard"][row % 3] for row in ROWS]).dictionary_encode(),
        "price": [decimal.Decimal(-row) / 100 for row in ROWS],
        "large": pa.array([2**64 - 1 - row for row in ROWS], pa.uint64()),
        "flag": [[True, None, False][row % 3] for row in ROWS],
        "tags": [[None, [], ["a", None, f"b{row}"]][row % 3] for row in ROWS],
    }
)
chat = pa.table(
    {
        "prompt": [
            [{"role": "system", "content": 'Be "brief".'}, {"role": "user", "content": f"Solve\n{p}"}] for p in P
        ],
        "reward_model": [{"style": "rule", "ground_truth": s} for s in S],
    }
)
pairs = pa.table({"puzzle": P, "solution": S})

# In these, the eleventh record also has a null in place of the struct with its solution.
ipc("types.arrows", types)
ipc("types-lz4.arrow", types, compression="lz4")
pq.write_table(types, "types.parquet", row_group_size=8, write_statistics=False)

ipc("chat-zstd.arrows", chat, compression="zstd")
pq.write_table(chat, "chat.parquet", write_statistics=False)
pl.from_arrow(pairs).write_ipc("polars.arrow")
ipc("run-ends.arrows", pairs.append_column("runs", pa.compute.run_end_encode(pa.array(["a"] * 20))), compression="zstd")
parts = [pa.DictionaryArray.from_arrays(list(range(end - 10, end)), S[:end]) for end in (10, 20)]
ipc("deltas.arrows", pa.table({"solution": pa.chunked_array(parts)}), emit_dictionary_deltas=True)
np.savez_compressed("tokens.npz", inputs=X + 1, labels=np.asfortranarray(Y + 1), id=np.arange(20), version=np.array(3))

# The outermost name is all that a struct with one field needs.
pq.write_table(pa.table({"a": [{"grid": p} for p in P], "b": [{"solution": s} for s in S]}), "one-leaf.parquet")
lists = pa.table({"solution": Y.tolist()})
pq.write_table(lists, "empty-pages.parquet", data_page_size=1, write_batch_size=81, write_statistics=False)
written = []
pq.write_table(pairs, pa.BufferOutputStream(), metadata_collector=written)
written[0].set_file_path("part-0.parquet")
pq.write_metadata(pairs.schema, "metadata.parquet", metadata_collector=written)


class Keys(pe.KmsClient):
    def wrap_key(self, key, _):
        return base64.b64encode(key)


secret = pe.EncryptionConfiguration(
    footer_key="f", column_keys={"k": ["solution"]}, plaintext_footer=True, double_wrapping=False
)
secret = pe.CryptoFactory(lambda _: Keys()).file_encryption_properties(pe.KmsConnectionConfig(), secret)
pq.write_table(pairs, "encrypted-column.parquet", encryption_properties=secret)

# DuckDB puts 45 million values in one page. All of these records are valid.
options = "(compression zstd, row_group_size 1000000)"
flags = "list_transform(range(729), lambda cell: cell % 9 = 0)"
duckdb.sql(f"copy (select '{SOLVED}' solution, {flags} one_hot from range(62000)) to '62000-masks.parquet' {options}")
duckdb.sql(f"copy (select {[*map(int, SOLVED)]} solution from range(560000)) to '560000-lists.parquet' {options}")
