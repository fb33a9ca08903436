"""A yardstick: NumPy on a file of 81 digits and a newline a row. It prints the number of invalid rows."""

import sys

import numpy as np

BITS = np.zeros(256, np.uint16)
BITS[ord("1") : ord("9") + 1] = 1 << np.arange(9)

rows, invalid = np.memmap(sys.argv[1], np.uint8, "r").reshape(-1, 82), 0
for start in range(0, len(rows), 4096):
    # With the grids along the last axis, each reduction runs over long vectors.
    cells = BITS.take(rows[start : start + 4096, :81].T)
    square, boxes = cells.reshape(9, 9, -1), cells.reshape(3, 3, 3, 3, -1)
    units = [
        np.bitwise_or.reduce(grids, axis).reshape(9, -1) for grids, axis in [(square, 0), (square, 1), (boxes, (1, 3))]
    ]
    invalid += np.count_nonzero(np.bitwise_and.reduce(np.concatenate(units)) != 0x1FF)
print(invalid)
