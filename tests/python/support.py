"""Grids, and the installed command."""

import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
COMMAND = Path(sys.executable).with_name("sudoku-check")


def run(*args, **options):
    return subprocess.run([COMMAND, *map(str, args)], capture_output=True, timeout=120, **options)


def generated(count, box="3x3"):
    """Puzzles and their solutions, as lists of strings."""
    lines = run("generate", "-n", count, "--pairs", "--box", box).stdout.decode().splitlines()[1:]
    return [list(column) for column in zip(*(line.split(",") for line in lines), strict=True)]


def numbers(grids):
    return np.array([[int(cell, 36) for cell in grid.replace(".", "0")] for grid in grids], dtype="uint8")


def solved_grid(rows, columns):
    side = rows * columns
    row, column = np.indices((side, side))
    return (row % rows * columns + row // rows + column) % side + 1


def by_numpy(solutions, puzzles):
    """The rules, written apart from the library's."""
    grids = solutions.reshape(-1, 9, 9)
    boxes = grids.reshape(-1, 3, 3, 3, 3).transpose(0, 1, 3, 2, 4).reshape(-1, 9, 9)
    units = np.concatenate([grids, grids.transpose(0, 2, 1), boxes], axis=1)
    return (np.sort(units) == np.arange(1, 10)).all(axis=(1, 2)) & ((puzzles == 0) | (puzzles == solutions)).all(axis=1)


P, S = generated(100)
X, Y = numbers(P), numbers(S)
GUESS = Y.copy()
GUESS[::3, 40] = GUESS[::3, 40] % 9 + 1
RIGHT = (np.arange(100) % 3 != 0).tolist()
