//! Reads the inputs that others are only compared with.

use super::pump::Steps;
use super::queue::Queue;
use super::session::Session;
use crate::check::{Entry, Examiner, Key, Register, key_of};
use crate::columns::{Purpose, Request};
use crate::error::{Error, ErrorCode};
use crate::finding::Reference;
use crate::grid::{Matching, Reading, Role};
use crate::records::{Batch, Dataset, Held, Keep, Place};
use crate::text::counted;

/// Why a record of a reference could hide an overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flaw {
    Unreadable,
    Swapped,
}

/// Every `role` grid of `references`, and how many each had.
pub fn read(session: &mut Session<'_>, references: Queue<'_>, role: Role) -> (Register, Vec<Reference>) {
    let (mut register, mut read) = (Register::default(), Vec::new());
    let request = Request::new(session.options, Purpose::Reference(role));
    session.for_each_dataset(references, request, &mut |session, from, dataset| {
        session.announce(from, &dataset.layout, request);
        Examiner { options: session.options, compared: Some(role) }.verify(dataset.layout.shape, false)?;
        register.begin_input(&from.name);
        let (records, failure) = enter(session, &from.name, dataset, role, &mut register);
        read.push(Reference { file: from.name.clone(), records });
        failure.map_or(Ok(()), Err)
    });
    (register, read)
}

fn enter(
    session: &mut Session<'_>,
    file: &str,
    dataset: &Dataset<'_>,
    role: Role,
    register: &mut Register,
) -> (u64, Option<Error>) {
    let options = session.options;
    let mut flawed: Option<(Flaw, Place, u64)> = None;
    let steps = Steps {
        examine: &|batch| batch.held.iter().map(|held| key(batch, held, role, options.matching)).collect(),
        commit: &mut |_, batch, keys: Vec<Result<Key, Flaw>>| {
            let mut entries = Vec::with_capacity(keys.len());
            for (index, key) in keys.into_iter().enumerate() {
                let place @ Place { line, record } = batch.place(index);
                match key {
                    Ok(key) => entries.push(Entry { key, line, record }),
                    Err(flaw) => {
                        let (first, _, count) = flawed.get_or_insert((flaw, place, 0));
                        *count += u64::from(*first == flaw);
                    }
                }
            }
            register.enter_all(&entries, |_, _| {});
        },
        render: &|_, ()| ((), 0),
        deliver: &mut Ok,
    };
    let outcome = session.pump(dataset, dataset.layout.handling(options.kernel, Keep::All, false), true, steps);
    session.hints.close_reference(file, &outcome);
    let incomparable = flawed.map(|(flaw, Place { line, record }, count)| {
        let place = line.map_or(format!("record {record}"), |line| format!("line {line}"));
        let what = match flaw {
            Flaw::Unreadable => format!("no readable {role} to compare"),
            Flaw::Swapped => "puzzle and solution swapped".to_owned(),
        };
        let message = format!(
            "{} with {what}, the first at {place}; an overlap with those cannot be ruled out",
            counted(count, "record")
        );
        Error { line, ..Error::new(ErrorCode::Incomparable, message) }
    });
    (outcome.counts.records, outcome.failure.or(incomparable))
}

fn key(batch: &Batch, held: &Held, role: Role, matching: Matching) -> Result<Key, Flaw> {
    // A record that may have swallowed others cannot vouch for them.
    let Some(Reading::Grid(grid)) = batch.read(held, role).filter(|_| held.damage.is_none()) else {
        return Err(Flaw::Unreadable);
    };
    let is_swapped =
        |other: Reading| other.grid().is_some_and(|other| (other.count(0) == 0) == (role == Role::Solution));
    if !held.proved
        && (grid.count(0) == 0) == (role == Role::Puzzle)
        && batch.read(held, role.other()).is_some_and(is_swapped)
    {
        return Err(Flaw::Swapped);
    }
    Ok(key_of(&grid, matching))
}
