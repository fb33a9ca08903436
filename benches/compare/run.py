#!/usr/bin/env python3
"""Prints the tables of docs/performance.md. Name parts of rows to run only those.

Each job and its yardstick run in turns, on a warm page cache, after a run that verifies the counts.
It needs a Unix shell, GNU time, gzip, zstd, xz, bzip2, NumPy, pyarrow and 10 GB of temporary space.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from datasets import ONE_BAD_IN, Datasets

HERE = Path(__file__).resolve().parent
RELEASE = HERE.parent.parent / "target/release"
ROUNDS = 5
M = 1_000_000


@dataclass
class Row:
    name: str
    dataset: str
    records: int
    command: str = "{check} {file}"
    yardstick: str = "wc -l {file}"
    invalid: range | None = None  # by default, what the datasets damage
    copies: int = 1  # how many times the command reads the file


def packed(compressor: str, records: int) -> Row:
    name = f"{records // 1000}k pairs, {compressor}"
    return Row(name, f"csv.{compressor}", records, yardstick=f"{compressor} -dc {{file}}")


def exactly(count: int) -> range:
    return range(count, count + 1)


def audit(name: str, dataset: str, records: int, flags: str, invalid: range = exactly(0)) -> Row:
    return Row(name, dataset, records, f"{{check}} -j 1 {flags} {{file}}", yardstick="", invalid=invalid)


def export(name: str, dataset: str, records: int, command: str) -> Row:
    return Row(name, dataset, records, f"{{{command}}} -j 1 {{file}}", yardstick="", invalid=exactly(0))


EQUIVALENT = "--duplicates --match equivalent"
TABLES = {
    "Beside other ways": [
        Row("sudoku-check", "solutions", 10 * M),
        Row("sudoku-check, `--no-mmap`", "solutions", 10 * M, "{check} --no-mmap {file}"),
        Row("sudoku-check, one thread", "solutions", 10 * M, "{check} -j 1 {file}"),
        Row("sudoku-check, portable kernel", "solutions", 10 * M, "{check} --kernel portable {file}"),
        Row("csv and rayon", "solutions", 10 * M, "{csv_rayon} {file}"),
        Row("NumPy", "solutions", 10 * M, "{numpy} {file}"),
    ],
    "Files whose records have one shape": [
        Row("9M pairs, CSV", "csv", 9 * M),
        Row("5M rows of five columns", "wide", 5 * M),
        Row("3M solutions, a column for each cell", "cells", 3 * M),
        Row(
            "5M pairs in two files",
            "solutions",
            5 * M,
            "{check} {file} --puzzles-from {puzzles}",
            "wc -l {file} {puzzles}",
        ),
        Row("2M pairs, JSON Lines", "jsonl", 2 * M),
        Row("1M pairs, JSON Lines of nested lists", "lists", M),
        Row("1M pairs, one JSON array", "array", M),
        Row("100k pairs of nested lists, indented JSON", "indented", M // 10),
        Row("1M solutions, drawn in boxes", "blocks", M),
        Row("10M solutions, NumPy bytes", "npy", 10 * M),
        Row("3M pairs, Arrow", "arrow", 3 * M),
        Row("5M pairs of 4x4 grids", "small", 5 * M, invalid=exactly(0)),
    ],
    "Compressed files": [
        Row("3M pairs, Parquet with Snappy", "parquet", 3 * M, yardstick=""),
        packed("gzip", M // 2),
        packed("zstd", M // 2),
        packed("xz", M // 10),
        packed("bzip2", M // 10),
    ],
    "Scale": [
        Row("One record", "solutions", 1),
        Row("5,000 files of one record", "small_files", 5000, "{check} {file}/*", "wc -l {file}/*"),
        Row("10M through a pipe", "solutions", 10 * M, "cat {file} | {check}", "cat {file} | wc -l"),
        Row("100M through a pipe", "solutions", 10 * M, "cat {file} | {check}", "cat {file} | wc -l", copies=10),
    ],
    "Slower files": [
        Row("1M solutions, each with a wrong cell", "one_wrong_cell", M, invalid=exactly(M)),
        Row("1M grids of random digits", "noise", M, invalid=exactly(M)),
        Row("1M pairs, each with a quoted newline", "multiline", M),
        Row("100k pairs, YAML", "yaml", M // 10),
    ],
    "Scoring": [
        Row("2M bare predictions", "predictions", 2 * M, "{score} {file}"),
        Row("100k responses with 4 KB of reasoning", "responses", M // 10, "{score} {file}"),
    ],
    "Audits, on one thread": [
        audit("`--unique`, 1M easy puzzles", "distinct", M, "--unique"),
        audit("`--unique`, 50k minimal puzzles", "minimal", 50_000, "--unique"),
        audit("`--minimal`, 50k minimal puzzles", "minimal", 50_000, "--minimal"),
        audit("`--duplicates`, 1M puzzles", "distinct", M, "--duplicates"),
        audit("`--match equivalent`, 1M puzzles", "distinct", M, EQUIVALENT),
        # There are 5.5 billion classes of solutions, so about 90 of a million repeat by chance.
        audit("`--match equivalent`, 1M solutions", "distinct", M, f"{EQUIVALENT} --match-on solution", range(50, 150)),
        audit(
            "`--match equivalent`, the most symmetric grid 10k times", "symmetric", 10_000, EQUIVALENT, exactly(9999)
        ),
    ],
    "Ratings and exports": [
        Row("`export`, 2M pairs from JSON Lines to CSV", "jsonl", 2 * M, "{export} {file}"),
        export("`solve`, 1M easy puzzles, one thread", "distinct", M, "solve"),
        export("`rate`, 1M easy puzzles, one thread", "distinct", M, "rate"),
        export("`rate`, 50k minimal puzzles, one thread", "minimal", 50_000, "rate"),
        export("`@minlex`, 50k minimal puzzles, one thread", "minimal", 50_000, "minlex"),
    ],
}

# The commands that write a dataset, by their names in a row's command.
EXPORTS = {"export": ["export"], "solve": ["solve"], "rate": ["rate"], "minlex": ["export", "--columns", "@minlex"]}


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(row: Row, datasets: Datasets) -> str:
    file = " ".join([shlex.quote(str(datasets.path(row.dataset, row.records)))] * row.copies)
    needs_puzzles = "{puzzles}" in row.command
    files = {"file": file, "puzzles": shlex.quote(str(datasets.path("puzzles", row.records))) if needs_puzzles else ""}
    os.sync()
    programs = {
        "check": shlex.join([str(datasets.binary), "-q", "-f", "csv"]),
        "score": shlex.join([str(datasets.binary), "score", "-q", "-f", "json"]),
        "csv_rayon": shlex.quote(str(RELEASE / "examples/csv-rayon")),
        "numpy": shlex.join([sys.executable, str(HERE / "vectorised.py")]),
        **{name: shlex.join([str(datasets.binary), *words, "-q"]) for name, words in EXPORTS.items()},
    }
    memory, summary = datasets.folder / "memory", datasets.folder / "summary"
    measured = {name: f"/usr/bin/time -f %M -o {memory} {program}" for name, program in programs.items()}
    measured["check"] += f" -o {datasets.folder / 'report'} --summary {summary}"
    for name in EXPORTS:
        measured[name] += f" --summary {summary}"
    printed = subprocess.run(row.command.format(**files, **measured), shell=True, capture_output=True).stdout

    records = row.records * row.copies
    invalid = row.invalid or exactly(-(-records // ONE_BAD_IN))
    if any(f"{{{name}}}" in row.command for name in ["check", *EXPORTS]):
        counts = json.loads(summary.read_text())
    elif "{score}" in row.command:
        figures = json.loads(printed)
        counts = {"records": figures["records"], "invalid": figures["records"] - figures["solved"]}
    else:
        counts = {"records": records, "invalid": int(printed)}
    if counts["records"] != records or counts["invalid"] not in invalid:
        sys.exit(f"{row.name}: wrong counts: {counts}")

    job, yardstick = row.command.format(**files, **programs), row.yardstick.format(**files)
    rounds = [(seconds(job), seconds(yardstick)) for _ in range(ROUNDS)]
    median = statistics.median(ours for ours, _ in rounds)
    label = row.yardstick.replace(" {file}", "").replace(" {puzzles}", "").removesuffix("/*").replace("|", "\\|")
    ratio = f"{statistics.median(ours / theirs for ours, theirs in rounds):.2f}x `{label}`" if yardstick else ""
    mib = int(memory.read_text().split()[-1]) / 1024
    return f"| {row.name} | {1000 * median:,.0f} ms | {ratio} | {mib:,.0f} MiB |"


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--bins", "--examples"], cwd=HERE, check=True)
    with tempfile.TemporaryDirectory() as folder:
        datasets = Datasets(RELEASE / "sudoku-check", Path(folder))
        for title, rows in TABLES.items():
            print(f"\n## {title}\n\n| Work | Time | Beside | Peak memory |\n|---|--:|--:|--:|")
            for row in rows:
                if any(part in row.name for part in sys.argv[1:] or [""]):
                    print(measure(row, datasets), flush=True)


if __name__ == "__main__":
    main()
