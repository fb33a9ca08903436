//! A Parquet footer, its Arrow schema and its pages. The saved inputs are whole files, for the fuzzer to damage.

#![no_main]

use sudoku_check::{Input, InputFormat, Options, Validator, validate};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (mut options, mut invalid) = (Options::default(), Vec::new());
    options.threads = 1.try_into().ok();
    let split = Validator::new(&options).invalid_out(&mut invalid).run([Input::reader("in", file)], &mut ());
    let Ok(split) = split else { return };
    if split.complete && split.invalid > 0 && split.inputs[0].format == InputFormat::Parquet {
        let again = validate([Input::reader("in", &invalid[..])], &options, &mut ()).unwrap();
        assert!(!again.complete || again.records == split.invalid);
    }
});
