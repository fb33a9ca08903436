//! Scores a model's answers, and writes the report and each record's figures.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::args::{MachineArgs, ScoreArgs, ScoreFormat, print_screen};
use super::console::{BesideBar, Console, print_error};
use super::inputs::{Opener, or_standard_input, refuse_second_standard_input};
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
    let (mut out, [mut rows]) = plan.open_with(wanted_report, [wanted_rows])?;
    let opener = Opener::new(rows.iter().chain([&out]), machine);
    let console = Console::new(machine.quiet, "wrong");

    let mut beside_bar = rows.as_mut().map(|out| BesideBar { console: out.is_terminal().then_some(&console), out });
    let mut scorer = Scorer::new(&options).answer_tag(args.answer_tag).on_event(|event| console.show(event));
    scorer = args.prediction.iter().cloned().fold(scorer, Scorer::prediction);
    scorer = args.pass_at.iter().copied().fold(scorer, Scorer::pass_at);
    scorer = args.columns.puzzles_from.iter().map(|path| opener.input(path)).fold(scorer, Scorer::puzzles_from);
    scorer = args.labels_from.iter().map(|path| opener.input(path)).fold(scorer, Scorer::labels_from);
    if let Some((format, out)) = row_format.zip(beside_bar.as_mut()) {
        scorer = scorer.rows_out(format, out);
    }
    let mut summary = scorer.run(files.iter().map(|file| opener.input(file)))?;

    // The report ends last, so that it can tell of the rows' failure.
    let rows_name = rows.as_ref().and_then(Output::staged_name).map(String::from);
    let rows = if summary.complete { rows } else { None };
    let rows = rows.map(Output::close).transpose().unwrap_or_else(|error| {
        let error = Error::writing(&error);
        console.show(Event::Failed(&error));
        summary.errors.push(error);
        summary.complete = false;
        None
    });
    console.finish_score(&summary, options.kernel);
    // An incomplete report says that it is. Half of the rows would pass for all, so they are dropped.
    if !summary.complete
        && let Some(name) = rows_name
    {
        print_error(&format!("{name}: not written, because the run did not finish"));
    }
    out.write_all(report(&summary, args.chosen_format())?.as_bytes())?;
    out.flush()?;
    output::commit(&rows.into_iter().chain([out.close()?]).collect::<Vec<_>>())?;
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
        Some("tsv") => (RowFormat::Csv, None),
        _ => (RowFormat::Csv, Some(Promise::Table)),
    };
    Ok((format, Wanted::rows(path, written)?))
}
