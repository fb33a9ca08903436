//! Arrow's messages and buffers. The saved inputs are whole files, for the fuzzer to damage.

#![no_main]

use sudoku_check::{Input, InputFormat, Options, Validator, validate};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (mut options, mut invalid) = (Options::default(), Vec::new());
    options.threads = 1.try_into().ok();
    let whole = validate([Input::reader("in", file)], &options, &mut ()).unwrap();
    (options.chunk_size, options.no_fast_paths) = (3.try_into().ok(), true);
    assert_eq!(validate([Input::reader("in", file)], &options, &mut ()).unwrap(), whole);

    // A split also meets the damage in columns that a check does not read. What it writes is sound.
    let split = Validator::new(&options).invalid_out(&mut invalid).run([Input::reader("in", file)], &mut ());
    if split.is_ok_and(|split| split.complete && split.invalid > 0 && split.inputs[0].format == InputFormat::Arrow) {
        let again = validate([Input::reader("in", &invalid[..])], &options, &mut ()).unwrap();
        assert!(!again.complete || again.records == whole.invalid);
    }
});
