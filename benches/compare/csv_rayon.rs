//! A yardstick: the plain way to do the job with `csv` and `rayon`. It prints the number of invalid
//! solutions in the last column of a file.

use rayon::prelude::*;

fn is_solved(grid: &[u8]) -> bool {
    let mut seen = [0_u16; 27];
    for (cell, &byte) in grid.iter().enumerate().take(81) {
        let (row, column) = (cell / 9, cell % 9);
        let bit = if (b'1'..=b'9').contains(&byte) { 1 << (byte - b'1') } else { 0 };
        for unit in [row, 9 + column, 18 + row / 3 * 3 + column / 3] {
            seen[unit] |= bit;
        }
    }
    grid.len() == 81 && seen == [0x1FF; 27]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: csv-rayon FILE")?;
    let mut records = csv::ReaderBuilder::new().has_headers(false).from_path(path)?.into_byte_records();
    let mut invalid = 0;
    loop {
        let batch: Vec<csv::ByteRecord> = records.by_ref().take(1 << 16).collect::<Result<_, _>>()?;
        if batch.is_empty() {
            println!("{invalid}");
            return Ok(());
        }
        invalid += batch.par_iter().filter(|record| !record.iter().next_back().is_some_and(is_solved)).count();
    }
}
