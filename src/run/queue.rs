//! The inputs that wait their turn, and what can be learned of them before any work.

use std::ops::ControlFlow;

use super::offsets;
use crate::detect::Request;
use crate::error::Error;
use crate::io::{Found, Input, Meter, Selection};
use crate::read;
use crate::records::Layout;

/// Each input with its size. One that matched no file, or that a preview failed to open, is its error.
pub struct Queue<'a>(pub Vec<(Result<Input<'a>, Error>, Option<u64>)>);

impl<'a> Queue<'a> {
    pub fn new(inputs: impl IntoIterator<Item = Input<'a>>, selection: &Selection) -> Queue<'a> {
        let mut queue = Vec::new();
        for input in inputs {
            match input.expand(selection) {
                Ok(inputs) => queue.extend(
                    inputs.into_iter().map(|input| (input.size(), input)).map(|(size, input)| (Ok(input), size)),
                ),
                Err(error) => queue.push((Err(error), Some(0))),
            }
        }
        Queue(queue)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of each input, even of one that has failed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(input, _)| match input {
            Ok(input) => Some(input.name()),
            Err(error) => error.file.as_deref(),
        })
    }

    pub fn size(&self) -> Option<u64> {
        self.0.iter().map(|(_, size)| *size).sum()
    }

    /// Shows `look` each dataset until it breaks, and leaves the inputs unread. Those that fail are
    /// passed over: the run will meet the same failure and report it.
    pub fn preview<T>(
        &mut self,
        request: Request<'_>,
        mut look: impl FnMut(&str, &Layout) -> ControlFlow<T>,
    ) -> Option<T> {
        let mut outcome = None;
        let mut look_into = |input: Input<'a>| {
            if outcome.is_some() {
                return Ok(input);
            }
            let mut opened = input.open(true)?;
            let _ = opened.walk(&Meter::default(), &mut |found| {
                if let Found::Dataset(from, content) = found {
                    let options = offsets::options_for(request.options, &from.name_of(from.inner.as_deref()));
                    let request = request.of(&from, &options);
                    let _ = read::open(content, from.is_member, request, &mut |part, dataset| {
                        look(&from.name_of(part), &dataset.layout).map_break(|found| outcome = Some(found))
                    });
                }
                if outcome.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            opened.close()
        };
        self.0 = std::mem::take(&mut self.0)
            .into_iter()
            .map(|(input, size)| (input.and_then(&mut look_into), size))
            .collect();
        outcome
    }
}
