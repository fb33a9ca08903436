//! The inputs that wait their turn, and what can be learned of them before any work.

use std::ops::ControlFlow;

use super::dataset::Dataset;
use crate::error::{Error, ErrorCode};
use crate::finding::InputFormat;
use crate::grid::{ByRole, Role};
use crate::io::{Found, Input, Meter};
use crate::options::Options;
use crate::read::{Purpose, Request};

/// Each input with its size. One that a preview failed to open is its error.
pub struct Queue<'a>(pub Vec<(Result<Input<'a>, Error>, Option<u64>)>);

impl<'a> Queue<'a> {
    pub fn new(inputs: impl IntoIterator<Item = Input<'a>>) -> Queue<'a> {
        let mut queue = Vec::new();
        for input in inputs {
            match input.expand() {
                Ok(inputs) => queue.extend(inputs.into_iter().map(|i| (i.size(), i)).map(|(size, i)| (Ok(i), size))),
                Err(error) => queue.push((Err(error), Some(0))),
            }
        }
        Queue(queue)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> Option<u64> {
        self.0.iter().map(|(_, size)| *size).sum()
    }

    /// Shows `look` each dataset until it breaks, and leaves the inputs unread. Those that fail are
    /// passed over: the run will meet the same failure and report it.
    fn preview(&mut self, options: &Options, mut look: impl FnMut(&str, &Dataset<'_>) -> ControlFlow<()>) {
        let request = Request { options, purpose: Purpose::Check };
        let mut flow = ControlFlow::Continue(());
        let mut look_into = |input: Input<'a>| {
            if flow.is_break() {
                return Ok(input);
            }
            let mut opened = input.open(true)?;
            flow = opened.walk(&Meter::default(), &mut |found| match found {
                Found::Dataset(from, content) => match Dataset::detect(content, &from, request) {
                    Ok(Some(dataset)) => look(&from.name, &dataset),
                    Ok(None) | Err(_) => ControlFlow::Continue(()),
                },
                Found::Skipped(_) | Found::Failed(_) => ControlFlow::Continue(()),
            });
            opened.close()
        };
        self.0 = std::mem::take(&mut self.0)
            .into_iter()
            .map(|(input, size)| (input.and_then(&mut look_into), size))
            .collect();
    }

    /// The kinds of grid that the first readable dataset has.
    pub fn first_grids(&mut self, options: &Options) -> Option<ByRole<bool>> {
        let mut grids = None;
        self.preview(options, |_, dataset| {
            grids = Some(dataset.expects());
            ControlFlow::Break(())
        });
        grids
    }

    /// Records can be copied out only if each has lines of its own, and all fit under one header.
    pub fn verify_splittable(&mut self, options: &Options) -> Result<(), Error> {
        let refuse = |cause: &str| {
            Error::new(ErrorCode::Usage, format!("cannot split with --valid-out or --invalid-out: {cause}"))
        };
        if options.fail_fast {
            return Err(refuse("--fail-fast would leave records out of both"));
        }
        let (mut first, mut refusal) = (None, None);
        self.preview(options, |file, Dataset { layout, opening, .. }| {
            // JSON keys are found by name, wherever they stand.
            let columns = Role::BOTH.map(|role| {
                layout.columns[role]
                    .as_ref()
                    .map(|label| (label.name.clone(), (layout.format == InputFormat::Table).then_some(label.position)))
            });
            let shape =
                (layout.dialect.clone(), columns, opening.header.as_deref().map(|header| header.trim_ascii().to_vec()));
            let (first_file, first_shape) = first.get_or_insert_with(|| (file.to_owned(), shape.clone()));
            let cause = if !layout.format.is_line_based() {
                format!("{} has no line for each record; filter by the report's `record` instead", layout.dialect)
            } else if *first_shape != shape {
                format!("its layout differs from that of {first_file}; split them in separate runs")
            } else {
                return ControlFlow::Continue(());
            };
            refusal = Some(refuse(&cause).in_file(file));
            ControlFlow::Break(())
        });
        refusal.map_or(Ok(()), Err)
    }
}
