//! Scores a model's answers, and writes the report and each record's figures.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::args::{MachineArgs, ScoreArgs, ScoreFormat, print_screen};
use super::console::{BesideBar, Console};
use super::inputs::{Opener, or_standard_input, refuse_second_standard_input};
use super::outcome::print_not_written;
use super::output::{self, Output, Plan, Promise, Wanted};
use super::status::{Failure, Status};
use crate::{Error, Event, RowFormat, ScoreSummary, Scorer};

pub fn run(args: &ScoreArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    let options = args.options(machine)?;
    let Some(files) = or_standard_input(&args.files) else {
        print_screen(Some("score"));
        return Ok(Status::Failed);
    };
    let inputs = files.iter().chain(&args.columns.puzzles_from).chain(&args.labels_from);
    refuse_second_standard_input(inputs.clone())?;
    let plan = Plan { inputs: inputs.map(PathBuf::as_path).collect(), options: &options };
    let (row_format, wanted_rows) = args.rows.as_deref().map(wanted_rows).transpose()?.unzip();
    let formats = "a score is text, json or markdown; rename it, or write each record's figures with --rows";
    let wanted_report = Wanted::report(args.output.as_deref(), args.chosen_format().is_some(), formats)?;
    let (mut out, [mut rows]) = plan.open_with_report(wanted_report, [wanted_rows])?;
    let opener = Opener::new(rows.iter().chain([&out]), machine);
    let console = Console::new(machine.quiet, "wrong");

    let mut beside_bar = rows.as_mut().map(|out| BesideBar::of_output(out, &console));
    let mut scorer = Scorer::new(&options).answer_tag(args.answer_tag).on_event(|event| console.show(event));
    if let Some(column) = &args.prediction {
        scorer = scorer.prediction(column.clone());
    }
    for &k in &args.pass_at {
        scorer = scorer.pass_at(k);
    }
    if let Some(puzzles) = &args.columns.puzzles_from {
        scorer = scorer.puzzles_from(opener.input(puzzles));
    }
    if let Some(labels) = &args.labels_from {
        scorer = scorer.labels_from(opener.input(labels));
    }
    if let Some((format, out)) = row_format.zip(beside_bar.as_mut()) {
        scorer = scorer.rows_out(format, out);
    }
    let mut summary = scorer.run(files.iter().map(|file| opener.input(file)))?;

    // The report ends last, so that it can tell of the rows' failure.
    let rows_name = rows.as_ref().and_then(Output::staged_name).map(String::from);
    let mut written = Vec::new();
    if let Some(rows) = rows
        && summary.complete
    {
        match rows.close() {
            Ok(rows) => written.push(rows),
            Err(error) => {
                let error = Error::writing(&error);
                console.show(Event::Failed(&error));
                summary.errors.push(error);
                summary.complete = false;
            }
        }
    }
    console.finish_score(&summary, options.kernel);
    // An incomplete report says that it is. Half of the rows would pass for all, so they are dropped.
    if !summary.complete
        && let Some(name) = rows_name
    {
        print_not_written(&name);
    }
    out.write_all(report(&summary, args.chosen_format())?.as_bytes())?;
    out.flush()?;
    written.push(out.close()?);
    output::commit(&written)?;
    Ok(if summary.complete { Status::Valid } else { Status::Failed })
}

fn report(summary: &ScoreSummary, format: Option<ScoreFormat>) -> io::Result<String> {
    Ok(match format {
        None | Some(ScoreFormat::Text) => summary.to_string(),
        Some(ScoreFormat::Markdown) => summary.to_markdown(),
        Some(ScoreFormat::Json) => serde_json::to_string_pretty(summary)? + "\n",
    })
}

fn wanted_rows(path: &Path) -> Result<(RowFormat, Wanted<'_>), Failure> {
    let (format, written) = match output::format_extension(path).as_deref() {
        Some("jsonl" | "ndjson") => (RowFormat::Jsonl, Some(Promise::Jsonl)),
        // The rows have commas, so this name is refused.
        Some("tsv") => (RowFormat::Csv, None),
        _ => (RowFormat::Csv, Some(Promise::Table)),
    };
    Ok((format, Wanted::rows(path, written)?))
}
