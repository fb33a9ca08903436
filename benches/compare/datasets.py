"""Makes the files that `run.py` times. Each maker writes one file, and is named after it."""

import json
import random
import subprocess
from pathlib import Path

import numpy
import pyarrow.parquet

BLOCK = 100_000  # distinct records; a large file repeats them
ONE_BAD_IN = 1000


class Datasets:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.pairs = [line.split(",") for line in self.generate("--pairs").splitlines()[1:]]
        self.mostly_valid = [(p, wrong(s) if n % ONE_BAD_IN == 0 else s) for n, (p, s) in enumerate(self.pairs)]

    def generate(self, *flags: str, records: int = BLOCK) -> str:
        return subprocess.check_output([self.binary, "generate", "-n", str(records), *flags], text=True)

    def path(self, name: str, records: int) -> Path:
        """`name` is a maker's, perhaps with a compressor's name after a dot."""
        path = self.folder / f"{records}-{name}"
        if not path.exists():
            maker, _, compressor = name.partition(".")
            if compressor:
                with self.path(maker, records).open("rb") as plain, path.open("wb") as packed:
                    subprocess.run(
                        [compressor, "-1" if compressor == "xz" else "-6"], stdin=plain, stdout=packed, check=True
                    )
            else:
                getattr(self, maker)(path, records)
        return path

    def repeat(self, path: Path, records: int, lines: list[str], head: str = "") -> None:
        with path.open("w", newline="") as out:
            out.write(head)
            out.writelines(["".join(lines[:records])] * max(1, records // len(lines)))

    def solutions(self, path: Path, records: int) -> None:
        self.repeat(path, records, [f"{s}\n" for _, s in self.mostly_valid])

    def csv(self, path: Path, records: int) -> None:
        self.repeat(path, records, [f"{p},{s}\n" for p, s in self.mostly_valid], "puzzle,solution\n")

    def wide(self, path: Path, records: int) -> None:
        lines = [f"{n},{p},{s},{81 - p.count('0')},{n % 97 / 10}\r\n" for n, (p, s) in enumerate(self.mostly_valid)]
        self.repeat(path, records, lines, "id,puzzle,solution,clues,difficulty\r\n")

    def multiline(self, path: Path, records: int) -> None:
        self.repeat(path, records, [f'{p},{s},"two\nlines"\n' for p, s in self.mostly_valid], "puzzle,solution,note\n")

    def cells(self, path: Path, records: int) -> None:
        self.repeat(path, records, [",".join(s) + "\n" for _, s in self.mostly_valid])

    def blocks(self, path: Path, records: int) -> None:
        self.repeat(path, records, [drawn(s) + "\n" for _, s in self.mostly_valid])

    def yaml(self, path: Path, records: int) -> None:
        self.repeat(path, records, [f'- puzzle: "{p}"\n  solution: "{s}"\n' for p, s in self.mostly_valid])

    def puzzles(self, path: Path, records: int) -> None:
        self.repeat(path, records, [f"{p}\n" for p, _ in self.pairs])

    def small(self, path: Path, records: int) -> None:
        self.repeat(path, records, self.generate("--pairs", "--box", "2x2").splitlines(keepends=True)[1:])

    def objects(self) -> list[dict[str, object]]:
        return [{"id": n, "puzzle": p, "solution": s} for n, (p, s) in enumerate(self.mostly_valid)]

    def jsonl(self, path: Path, records: int) -> None:
        self.repeat(path, records, [json.dumps(record) + "\n" for record in self.objects()])

    def lists(self, path: Path, records: int) -> None:
        objects = ({"puzzle": nested(p), "solution": nested(s)} for p, s in self.mostly_valid)
        self.repeat(path, records, [json.dumps(record) + "\n" for record in objects])

    def array(self, path: Path, records: int) -> None:
        path.write_text(json.dumps(self.objects() * (records // BLOCK)))

    def indented(self, path: Path, records: int) -> None:
        objects = [{"puzzle": nested(p), "solution": nested(s)} for p, s in self.mostly_valid]
        path.write_text(json.dumps(objects * (records // BLOCK), indent=2))

    def responses(self, path: Path, records: int) -> None:
        """About 4 KB of reasoning before each answer."""
        thoughts = "".join(
            f"Column {n % 9 + 1} lacks a {n % 7 + 1}, and only one cell can take it.\n" for n in range(75)
        )
        answers = ((p, f"<think>{thoughts}</think>\n<answer>\n{drawn(s)}</answer>") for p, s in self.mostly_valid)
        self.repeat(path, records, [json.dumps({"puzzle": p, "response": text}) + "\n" for p, text in answers])

    def predictions(self, path: Path, records: int) -> None:
        lines = [f"{p},{s},{answer}\n" for (p, s), (_, answer) in zip(self.pairs, self.mostly_valid, strict=True)]
        self.repeat(path, records, lines, "puzzle,solution,prediction\n")

    def table(self, records: int) -> pyarrow.Table:
        return pyarrow.concat_tables(
            [pyarrow.Table.from_pylist(self.objects()).drop_columns("id")] * (records // BLOCK)
        )

    def parquet(self, path: Path, records: int) -> None:
        pyarrow.parquet.write_table(self.table(records), path)

    def arrow(self, path: Path, records: int) -> None:
        table = self.table(records)
        with path.open("wb", buffering=8 << 20) as out, pyarrow.ipc.new_stream(out, table.schema) as stream:
            stream.write_table(table, max_chunksize=1000)

    def npy(self, path: Path, records: int) -> None:
        cells = numpy.frombuffer("".join(s for _, s in self.mostly_valid).encode(), numpy.uint8) - ord("0")
        with path.open("wb") as out:
            numpy.save(out, numpy.tile(cells.reshape(-1, 81), (records // BLOCK, 1)))

    def one_wrong_cell(self, path: Path, records: int) -> None:
        self.repeat(path, records, [wrong(s) + "\n" for _, s in self.pairs])

    def noise(self, path: Path, records: int) -> None:
        draw = random.Random(1)
        self.repeat(path, records, ["".join(draw.choices("123456789", k=81)) + "\n" for _ in range(BLOCK)])

    def distinct(self, path: Path, records: int) -> None:
        path.write_text(self.generate("--pairs", records=records))

    def minimal(self, path: Path, records: int) -> None:
        """Puzzles from which no clue can go."""
        puzzles = [p for p, _ in self.pairs[:records]]
        for cell in (n * 37 % 81 for n in range(81)):
            fewer = [p[:cell] + "0" + p[cell + 1 :] for p in puzzles]
            command = [str(self.binary), "--unique", "-q", "-f", "csv"]
            report = subprocess.run(command, input="\n".join(fewer), text=True, capture_output=True).stdout
            ambiguous = {int(row.split(",")[2]) - 1 for row in report.splitlines()[1:]}
            puzzles = [puzzles[n] if n in ambiguous else fewer[n] for n in range(records)]
        path.write_text("\n".join(puzzles))

    def symmetric(self, path: Path, records: int) -> None:
        """The solution with the most symmetries: each row is the one above, shifted."""
        self.repeat(path, records, ["".join(str((c // 9 * 3 + c // 27 + c) % 9 + 1) for c in range(81)) + "\n"])

    def small_files(self, path: Path, records: int) -> None:
        path.mkdir()
        for n, (p, s) in enumerate(self.mostly_valid[:records]):
            (path / f"{n}.csv").write_text(f"puzzle,solution\n{p},{s}\n")


def wrong(solution: str) -> str:
    return solution[:40] + str(int(solution[40]) % 9 + 1) + solution[41:]


def nested(grid: str) -> list[list[int]]:
    return [[int(cell) for cell in grid[at : at + 9]] for at in range(0, 81, 9)]


def drawn(grid: str) -> str:
    rows = [" | ".join(" ".join(grid[at : at + 3]) for at in range(row, row + 9, 3)) + "\n" for row in range(0, 81, 9)]
    return "------+-------+------\n".join("".join(rows[band : band + 3]) for band in range(0, 9, 3))
