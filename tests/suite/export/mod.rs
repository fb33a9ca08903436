//! Exports: their columns and formats, the records that a seed chooses, and the command.

mod columns;
#[cfg(feature = "cli")]
mod command;
mod seeds;

use sudoku_check::{Error, Export, ExportFormat, Input, Options, Summary, Validator};

use crate::support::divided;
use crate::support::grids::{Pair, fill};

fn settings(columns: &str, format: ExportFormat, change: impl FnOnce(&mut Export)) -> Export {
    let mut export = Export::default();
    (export.columns, export.format) = (columns.parse().unwrap(), format);
    change(&mut export);
    export
}

/// The bytes of each side, and the summary.
fn run(inputs: &[&[u8]], export: &Export, options: &Options) -> Result<(Vec<Vec<u8>>, Summary), Error> {
    let mut sides = vec![Vec::new(); export.split.as_ref().map_or(1, |shares| shares.names().len())];
    let validator = Validator::new(options).export(export, sides.iter_mut().map(|side| side as _).collect());
    let inputs = inputs.iter().zip(["a", "b", "c"]).map(|(bytes, name)| Input::reader(name, *bytes));
    let summary = validator.run(inputs, &mut ())?;
    summary.errors.first().cloned().map_or(Ok((sides, summary)), Err)
}

/// The bytes of each side, once they are shown to be the same however the work is divided, and with no fast paths.
fn one_answer(inputs: &[&[u8]], export: &Export, options: &Options) -> Result<Vec<Vec<u8>>, Error> {
    let sides = |options: &Options| run(inputs, export, options).map(|(sides, _)| sides);
    let (expected, mut slow) = (sides(options), options.clone());
    slow.no_fast_paths = true;
    for options in [slow, divided(options, 700, 3)] {
        assert!(sides(&options) == expected, "{options:?}");
    }
    expected
}

/// The export of some templates as text, with `$P` and `$S` put back. A refusal is its message.
fn text_of(templates: &[&str], export: &Export, options: &Options) -> String {
    let inputs: Vec<String> = templates.iter().map(|template| fill(template)).collect();
    match one_answer(&inputs.iter().map(String::as_bytes).collect::<Vec<_>>(), export, options) {
        Ok(sides) => String::from_utf8(sides.concat()).unwrap().replace(&fill("$P"), "$P").replace(&fill("$S"), "$S"),
        Err(error) => error.to_string(),
    }
}

fn csv_of(pairs: &[Pair]) -> Vec<u8> {
    let rows = pairs.iter().enumerate().map(|(id, Pair { puzzle, solution })| format!("{id},{puzzle},{solution}\n"));
    rows.fold("id,puzzle,solution\n".to_owned(), |text, row| text + &row).into_bytes()
}
