//! A Parquet footer, its Arrow schema and its pages. The saved inputs are whole files, for the fuzzer to damage.

#![no_main]

use sudoku_check::{Input, InputFormat, Options, Validator, validate};

/// The fuzzer's hook stops at any panic, even one in the `parquet` crate that the reader turns into an error.
fn stop_only_at_uncaught_panics() {
    drop(std::panic::take_hook());
}

libfuzzer_sys::fuzz_target!(init: stop_only_at_uncaught_panics(), |file: &[u8]| {
    let (mut options, mut invalid) = (Options::default(), Vec::new());
    options.threads = 1.try_into().ok();
    let split = Validator::new(&options).invalid_out(&mut invalid).run([Input::reader("in", file)], &mut ());
    let Ok(split) = split else { return };
    if split.complete && split.invalid > 0 && split.inputs[0].format == InputFormat::Parquet {
        let again = validate([Input::reader("in", &invalid[..])], &options, &mut ()).unwrap();
        assert!(!again.complete || again.records == split.invalid);
    }
});
