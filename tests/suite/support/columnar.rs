//! Files that store columns: those in `tests/data`, and NumPy arrays.

use sudoku_check::{Error, Input, Options, Summary, Validator, Verdict};

/// A file that `tests/data/make.py` wrote.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/data/{name}")).unwrap()
}

pub fn npy(descr: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let fortran = if order == "F" { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), data].concat()
}

/// The valid records of `inputs`, the invalid ones, and the summary.
pub fn split(inputs: &[&[u8]], options: &Options) -> (Vec<u8>, Vec<u8>, Summary) {
    try_split(inputs, options).unwrap()
}

pub fn try_split(inputs: &[&[u8]], options: &Options) -> Result<(Vec<u8>, Vec<u8>, Summary), Error> {
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    let inputs = inputs.iter().map(|&bytes| Input::reader("in", bytes));
    let summary = Validator::new(options).valid_out(&mut valid).invalid_out(&mut invalid).run(inputs, &mut ())?;
    Ok((valid, invalid, summary))
}

/// No cut of `file` passes, and no changed byte loses one of its `records`. Nothing panics.
pub fn survives_damage(file: &[u8], records: u64, step: usize) {
    let options = super::divided(&Options::default(), 0, 1);
    for at in (0..file.len()).step_by(step) {
        let summary = sudoku_check::validate([Input::reader("in", &file[..at])], &options, &mut ()).unwrap();
        assert_eq!(summary.verdict(), Verdict::Failed, "cut to {at}");
        let mut changed = file.to_vec();
        changed[at] ^= [0xFF, 0x01, 0x40][at / step % 3];
        let Ok((.., summary)) = try_split(&[&changed], &options) else { continue };
        assert!(summary.verdict() == Verdict::Failed || summary.records == records, "at {at}: {summary:?}");
    }
}
