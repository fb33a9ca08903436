//! What the order of a command line shows. A shell expands a pattern without quotes, so the flag
//! before it takes the first match, and the other matches become inputs.

use std::path::{Component, Path, PathBuf};

use clap::ArgMatches;

use crate::cli::status::Failure;
use crate::io::name::{file_name, without_digits};

/// An input that stands directly after the path that a flag takes.
struct Neighbours {
    flag_path: PathBuf,
    input: PathBuf,
    is_first_input: bool,
}

fn neighbours(matches: &ArgMatches, flag: &str) -> Vec<Neighbours> {
    let inputs = indexed_paths(matches, "files");
    let mut found = Vec::new();
    for (index, path) in indexed_paths(matches, flag) {
        if let Ok(nth) = inputs.binary_search_by_key(&(index + 1), |&(index, _)| index) {
            let (_, input) = inputs[nth];
            found.push(Neighbours { flag_path: path.clone(), input: input.clone(), is_first_input: nth == 0 });
        }
    }
    found
}

/// The paths that the argument `id` was given, each with its place on the command line.
fn indexed_paths<'m>(matches: &'m ArgMatches, id: &str) -> Vec<(usize, &'m PathBuf)> {
    let indexes = matches.indices_of(id).into_iter().flatten();
    indexes.zip(matches.get_many::<PathBuf>(id).into_iter().flatten()).collect()
}

/// The inputs that stand directly after a reference or an output, as the later matches of a pattern would.
#[derive(Default)]
pub struct Order {
    after_references: Vec<Neighbours>,
    after_splits: Vec<Neighbours>,
}

impl Order {
    /// `outputs` are the flags that name a file for records.
    pub fn of(matches: &ArgMatches, outputs: &[&str]) -> Order {
        let after_splits = outputs.iter().flat_map(|flag| neighbours(matches, flag)).collect();
        Order { after_references: neighbours(matches, "against"), after_splits }
    }

    /// Refuses `test.csv --against train-*.csv` and `--against train-*.csv test.csv`, which would
    /// compare with one shard alone. `--against train.csv test.csv` is sound.
    pub fn refuse_lost_references(&self) -> Result<(), Failure> {
        let is_lost = |it: &&Neighbours| !it.is_first_input || differ_only_in_digits(&it.flag_path, &it.input);
        let Some(Neighbours { flag_path, input, .. }) = self.after_references.iter().find(is_lost) else {
            return Ok(());
        };
        Err(Failure::Message(format!(
            "{}: this would be checked as an input, and only {} would be a reference; if a pattern matched both, \
             put the pattern in quotes, and otherwise give all inputs before --against",
            input.display(),
            flag_path.display()
        )))
    }

    /// The input directly after the split `output`, if both look like matches of one pattern.
    pub fn shard_after(&self, output: &Path) -> Option<&Path> {
        let mut after = self.after_splits.iter().filter(|it| it.flag_path == output);
        after.find(|it| differ_only_in_digits(output, &it.input)).map(|it| it.input.as_path())
    }
}

/// `train-0.csv` and `train-1.csv` do, and so do `run-1/out.csv` and `run-2/out.csv`.
/// `train/data.csv` and `test/data.csv` do not.
fn differ_only_in_digits(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|path| {
        let parts = path.components().filter(|part| *part != Component::CurDir);
        parts.collect::<PathBuf>().to_string_lossy().into_owned()
    });
    let differ_so = |one: &str, other: &str| one != other && without_digits(one) == without_digits(other);
    differ_so(&one, &other) || differ_so(file_name(&one), file_name(&other))
}
