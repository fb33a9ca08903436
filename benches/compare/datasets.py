"""Makes the files that `run.py` times. Each maker writes one file, and is named after it."""

import json
import random
import subprocess
from pathlib import Path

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
                    subprocess.run([compressor, "-1" if compressor == "xz" else "-6"], stdin=plain, stdout=packed, check=True)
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
        rows = range(0, 81, 9)
        self.repeat(path, records, ["".join(s[at:at + 9] + "\n" for at in rows) + "\n" for _, s in self.mostly_valid])

    def objects(self) -> list[dict[str, object]]:
        return [{"id": n, "puzzle": p, "solution": s} for n, (p, s) in enumerate(self.mostly_valid)]

    def jsonl(self, path: Path, records: int) -> None:
        self.repeat(path, records, [json.dumps(record) + "\n" for record in self.objects()])

    def lists(self, path: Path, records: int) -> None:
        objects = ({"puzzle": nested(p), "solution": nested(s)} for p, s in self.mostly_valid)
        self.repeat(path, records, [json.dumps(record) + "\n" for record in objects])

    def array(self, path: Path, records: int) -> None:
        path.write_text(json.dumps(self.objects() * (records // BLOCK), indent=1))

    def parquet(self, path: Path, records: int) -> None:
        import pyarrow.parquet

        table = pyarrow.Table.from_pylist(self.objects()).drop_columns("id")
        pyarrow.parquet.write_table(pyarrow.concat_tables([table] * (records // BLOCK)), path)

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
            fewer = [p[:cell] + "0" + p[cell + 1:] for p in puzzles]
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
    return [[int(cell) for cell in grid[at:at + 9]] for at in range(0, 81, 9)]
