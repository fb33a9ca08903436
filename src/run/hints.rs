//! Collects a run's hints, each once.

use super::outcome::Outcome;
use crate::check::Advice;
use crate::columns::{Request, Slot, list};
use crate::error::{Error, ErrorCode};
use crate::finding::Hint;
use crate::grid::Role;
use crate::options::Options;
use crate::records::{Layout, Place};
use crate::setting::Setting;
use crate::text::quoted;

/// How many hints about unchecked columns a run gives. The summary names all of the columns.
const MOST_COLUMN_HINTS: usize = 8;

#[derive(Default)]
pub struct Hints {
    given: Vec<(Advice, String, Option<u64>)>,
    named_columns: Vec<String>,
    /// The inputs that have one kind of grid alone, with their numbers of records.
    lone: Vec<(Role, u64, String)>,
}

impl Hints {
    pub fn give(&mut self, advice: Advice, file: &str, line: Option<u64>) {
        let most = if matches!(advice, Advice::UncheckedColumns { .. }) { MOST_COLUMN_HINTS } else { 1 };
        if self.given.iter().filter(|(given, ..)| given.code() == advice.code()).count() < most {
            self.given.push((advice, file.to_owned(), line));
        }
    }

    /// Gives the hints about what reading `file` passed over, and returns its unchecked columns.
    pub fn close_input(&mut self, file: &str, layout: &Layout, outcome: &Outcome, request: Request<'_>) -> Vec<String> {
        let slot =
            [Slot::Prediction, Slot::Solution].into_iter().find(|&slot| layout.has(slot)).unwrap_or(Slot::Puzzle);
        for together in outcome.passed_over.chunk_by(|a, b| (a.place, &a.file) == (b.place, &b.file)) {
            let (file, Place { line, record }) = (together[0].file.as_deref().unwrap_or(file), together[0].place);
            if together.iter().any(|grid| grid.column.is_none()) {
                self.give(Advice::SkippedGrid, file, line);
            }
            let new: Vec<String> = together
                .iter()
                .flat_map(|grid| grid.column.clone())
                .filter(|name| !self.named_columns.contains(name))
                .collect();
            if !new.is_empty() {
                let are_puzzles = !layout.has(Role::Puzzle)
                    && request.wants(Role::Puzzle)
                    && together.iter().all(|grid| grid.is_puzzle);
                let setting = request.setting(if are_puzzles { Slot::Puzzle } else { slot });
                let columns = list(&new.iter().map(quoted).collect::<Vec<_>>());
                self.give(
                    Advice::UncheckedColumns { columns, record: line.is_none().then_some(record), setting },
                    file,
                    line,
                );
                self.named_columns.extend(new);
                self.named_columns.truncate(MOST_COLUMN_HINTS * 100);
            }
        }
        if let Some(role) = layout.lone {
            let records = outcome.counts.records;
            match (role, self.lone.iter().find(|(other, count, _)| *other != role && *count == records).cloned()) {
                (Role::Puzzle, Some((_, _, solutions))) => {
                    self.give(Advice::Unpaired(file.to_owned()), &solutions, None)
                }
                (Role::Solution, Some((_, _, puzzles))) => self.give(Advice::Unpaired(puzzles), file, None),
                _ if self.lone.iter().any(|(other, count, _)| (*other, *count) == (role, records)) => {}
                _ => self.lone.push((role, records, file.to_owned())),
            }
        }
        layout.left_out.iter().cloned().chain(outcome.passed_over.iter().flat_map(|grid| grid.column.clone())).collect()
    }

    /// The hints in words, and the error of a strict run that passed over grids.
    pub fn finish(&mut self, options: &Options) -> (Vec<Hint>, Option<Error>) {
        let hint = |(advice, file, line): (Advice, String, Option<u64>)| Hint {
            code: advice.code(),
            file,
            line,
            message: advice.message(options),
        };
        let hints: Vec<Hint> = self.given.drain(..).map(hint).collect();
        let error = hints.iter().find(|hint| options.strict && hint.code.names_unchecked_grids()).map(|hint| {
            let message = format!(
                "not every grid was checked, which {} forbids: {}",
                options.word(Setting::Strict),
                hint.message
            );
            Error { line: hint.line, ..Error::new(ErrorCode::Unchecked, message).in_file(&hint.file) }
        });
        (hints, error)
    }
}
