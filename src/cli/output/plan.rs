//! Opens the outputs of a run. Every refusal of one is here, and comes before any work.

use std::path::{Path, PathBuf};

use super::identity::{Identity, stdout_path};
use super::name::{Promise, refuse_false_name};
use super::{Destination, Output, Place};
use crate::cli::status::Failure;
use crate::io::Selection;
use crate::io::inner::real_file;
use crate::run::holds_grids;
use crate::{Input, Options, Setting};

/// An output that a run is asked for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// No path, or `-`, is standard output.
    path: Option<&'a Path>,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    /// A report, a summary or a score's rows, as a message calls it.
    Report(&'static str),
    /// A dataset. It comes with the input directly after it, if both look like matches of one pattern.
    Records { shard_after: Option<&'a Path> },
}

impl<'a> Wanted<'a> {
    /// `has_format` says that a flag or the name has chosen a report format. If not, a name such as `a.parquet` is
    /// refused, and `formats` is the part of the message that lists the choices.
    pub fn report(path: Option<&'a Path>, has_format: bool, formats: &str) -> Result<Wanted<'a>, Failure> {
        if !has_format {
            refuse_false_name(path, None, formats)?;
        }
        Ok(Wanted { path, content: Content::Report("the report") })
    }

    pub fn summary(path: &'a Path) -> Result<Wanted<'a>, Failure> {
        refuse_false_name(Some(path), Some(Promise::Json), "the summary is JSON")?;
        Ok(Wanted { path: Some(path), content: Content::Report("the summary") })
    }

    pub fn rows(path: &'a Path, written: Option<Promise>) -> Result<Wanted<'a>, Failure> {
        refuse_false_name(Some(path), written, "the rows are CSV or JSON Lines; name it .csv or .jsonl")?;
        Ok(Wanted { path: Some(path), content: Content::Report("the rows") })
    }

    pub fn records(path: &'a Path, shard_after: Option<&'a Path>) -> Wanted<'a> {
        Wanted { path: Some(path), content: Content::Records { shard_after } }
    }
}

/// What a run will read, which its outputs must spare.
pub struct Plan<'a> {
    /// The inputs, the references and the paired files.
    pub inputs: Vec<&'a Path>,
    pub options: &'a Options,
}

/// A wanted output whose destination has been looked up.
struct Placed<'a> {
    destination: Destination,
    content: Content<'a>,
}

impl Plan<'_> {
    /// Opens each output that is wanted: the sides of an export, and the others. None is opened if any is refused.
    pub fn open<const N: usize>(
        &self,
        sides: Vec<Wanted<'_>>,
        others: [Option<Wanted<'_>>; N],
    ) -> Result<(Vec<Output>, [Option<Output>; N]), Failure> {
        let sides = sides.into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let others = try_each(others, place)?;
        self.approve(&others.iter().flatten().chain(&sides).collect::<Vec<_>>())?;
        Ok((sides.into_iter().map(open).collect::<Result<_, _>>()?, try_each(others, open)?))
    }

    /// The same for a command that has a report.
    pub fn open_with_report<const N: usize>(
        &self,
        report: Wanted<'_>,
        others: [Option<Wanted<'_>>; N],
    ) -> Result<(Output, [Option<Output>; N]), Failure> {
        let (report, others) = (place(report)?, try_each(others, place)?);
        self.approve(&others.iter().flatten().chain([&report]).collect::<Vec<_>>())?;
        Ok((open(report)?, try_each(others, open)?))
    }

    fn approve(&self, outputs: &[&Placed<'_>]) -> Result<(), Failure> {
        let destinations: Vec<&Destination> = outputs.iter().map(|output| &output.destination).collect();
        refuse_shared_place(&destinations)?;
        self.refuse_input(&destinations)?;
        outputs.iter().try_for_each(|output| self.refuse_dataset(&output.destination, output.content))
    }

    /// Refuses an output that is also an input, by any name or link.
    fn refuse_input(&self, outputs: &[&Destination]) -> Result<(), Failure> {
        if outputs.iter().all(|output| output.identity.is_none()) {
            return Ok(());
        }
        for &input in &self.inputs {
            let identity =
                if input == Path::new("-") { Identity::of_stdin() } else { Identity::of_path(real_file(input)) };
            if let Some(output) = outputs.iter().find(|output| identity.is_some() && output.identity == identity) {
                return Err(Failure::Message(format!(
                    "{} is the same file as the input {}, and would overwrite it",
                    output.name,
                    input.display()
                )));
            }
        }
        Ok(())
    }

    /// Refuses an output over a dataset that was probably meant to be read.
    fn refuse_dataset(&self, output: &Destination, content: Content<'_>) -> Result<(), Failure> {
        let Some(file) = existing_file(output) else { return Ok(()) };
        // What the shell has opened with `>>` is added to, and not replaced.
        let is_replaced = matches!(output.place, Place::Regular(_));
        let refusal = match content {
            Content::Report(report) if is_replaced => Some(report_over_dataset(report)),
            Content::Records { shard_after: Some(input) } if is_replaced => Some(split_over_shard(input)),
            _ => self.unread_shard(&file)?,
        };
        match refusal {
            Some(refusal) if holds_grids(&file, self.options) => {
                Err(Failure::Message(format!("{}: this file holds grids, or is data that may, {refusal}", output.name)))
            }
            _ => Ok(()),
        }
    }

    /// The refusal for `shards --valid-out shards/b.csv`. A run leaves its own outputs out of what it reads, so that
    /// shard would be replaced without a check.
    fn unread_shard(&self, file: &Path) -> Result<Option<String>, Failure> {
        let selection = Selection::new(self.options)?;
        Ok(self.inputs.iter().find_map(|input| {
            let way = Input::path(input).way_to(file, &selection)?;
            Some(format!(
                "and {} would lead to it, so it could be a shard that is written over unread; write elsewhere, \
                 or if it is an earlier output, say so with {}",
                input.display(),
                self.options.word_with(Setting::Exclude, &way.to_string_lossy())
            ))
        }))
    }
}

/// The refusal for `-o *.csv`.
fn report_over_dataset(report: &str) -> String {
    format!("and {report} would replace it; give {report} another name, or remove the file first")
}

/// The refusal for `--valid-out train-*.csv`.
fn split_over_shard(input: &Path) -> String {
    format!(
        "and is named like the input {} after it, as if a pattern matched both; give the output a name of its own, \
         or to replace this file, give the inputs first",
        input.display()
    )
}

fn existing_file(output: &Destination) -> Option<PathBuf> {
    let path = match &output.place {
        Place::Stdout => &stdout_path()?,
        Place::Special(path) | Place::Regular(path) => path,
    };
    path.canonicalize().ok().filter(|path| path.is_file())
}

/// Refuses an output that is also another output, by any name or link.
fn refuse_shared_place(outputs: &[&Destination]) -> Result<(), Failure> {
    for (nth, output) in outputs.iter().enumerate() {
        if let Some(other) = outputs[..nth].iter().find(|other| is_same_place(output, other)) {
            let advice = if output.place == Place::Stdout { "; send one elsewhere with -o" } else { "" };
            return Err(Failure::Message(format!(
                "two outputs would go to the same place: {} and {}{advice}",
                other.name, output.name
            )));
        }
    }
    Ok(())
}

fn is_same_place(one: &Destination, other: &Destination) -> bool {
    if one.identity.is_some() && one.identity == other.identity {
        return true;
    }
    // Two outputs may both go to `/dev/null`.
    !matches!(one.place, Place::Special(_)) && one.place == other.place
}

fn place(wanted: Wanted<'_>) -> Result<Placed<'_>, Failure> {
    Ok(Placed { destination: Destination::of(wanted.path)?, content: wanted.content })
}

fn open(placed: Placed<'_>) -> Result<Output, Failure> {
    Ok(placed.destination.open()?)
}

/// Maps each item that is present, and stops at the first failure.
fn try_each<T, U, const N: usize>(
    items: [Option<T>; N],
    map: impl Fn(T) -> Result<U, Failure>,
) -> Result<[Option<U>; N], Failure> {
    let mut mapped = std::array::from_fn(|_| None);
    for (place, item) in mapped.iter_mut().zip(items) {
        *place = item.map(&map).transpose()?;
    }
    Ok(mapped)
}
