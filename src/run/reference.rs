//! Reads the inputs that others are only compared with.

use super::comparable::Side;
use super::offsets;
use super::pump::Steps;
use super::queue::Queue;
use super::session::Session;
use crate::check::{Case, Digits, Entry, HintKind, Key, Register, key_of, verify_matching};
use crate::detect::{Purpose, Request};
use crate::error::{Error, ErrorCode};
use crate::finding::Reference;
use crate::grid::{ByRole, Matching, Reading, Role};
use crate::records::{Batch, Dataset, Keep, KeptRecord, Place};
use crate::setting::Setting;
use crate::text::counted;

/// Why a record of a reference could hide an overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    Unreadable,
    Swapped,
}

/// Every `role` grid of `references`, and how many each had. `side` learns what they are like.
pub fn read(
    session: &mut Session<'_>,
    references: Queue<'_>,
    role: Role,
    side: &mut Side,
) -> (Register, Vec<Reference>) {
    let (mut register, mut read) = (Register::default(), Vec::new());
    let request = Request::new(session.options, Purpose::Reference(role));
    session.for_each_dataset(references, request, &mut |session, from, dataset| {
        session.announce(from, &dataset.layout, request);
        verify_matching(session.options.matching, dataset.layout.shape)?;
        register.begin_input(&from.name);
        let (records, failure) = enter(session, &from.name, dataset, role, &mut register, side);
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
    side: &mut Side,
) -> (u64, Option<Error>) {
    let options = session.options;
    let mut doubtful: Option<(Doubt, Place, u64)> = None;
    let (mut all_digits, mut fitting_offset) = (Digits::default(), None);
    let steps = Steps {
        examine: &|batch| {
            let mut digits = Digits::default();
            let keys = batch.kept.iter().map(|kept| key(batch, kept, role, options.matching, &mut digits)).collect();
            (keys, digits)
        },
        commit: &mut |_, batch, (keys, digits): (Vec<Result<Key, Doubt>>, Digits)| {
            all_digits.merge(digits);
            let mut entries = Vec::with_capacity(keys.len());
            for (index, key) in keys.into_iter().enumerate() {
                let place @ Place { line, record } = batch.place(index);
                match key {
                    Ok(key) => entries.push(Entry { key, line, record }),
                    Err(doubt) => {
                        if doubtful.is_none() {
                            fitting_offset = offset_that_reads(batch, &batch.kept[index]);
                        }
                        let (first, _, count) = doubtful.get_or_insert((doubt, place, 0));
                        *count += u64::from(*first == doubt);
                    }
                }
            }
            register.enter_all(&entries, |_, _| {});
        },
        render: &|_, ()| ((), 0),
        deliver: &mut Ok,
    };
    let outcome = session.pump(dataset, dataset.layout.handling(options, Keep::All, false), true, steps);
    session.hints.close_reference(file, &outcome);
    side.add(file, &dataset.layout, role, all_digits);
    let incomparable = doubtful.map(|(doubt, Place { line, record }, count)| {
        let place = line.map_or(format!("record {record}"), |line| format!("line {line}"));
        let what = match doubt {
            Doubt::Unreadable => format!("no readable {role} to compare"),
            Doubt::Swapped => "puzzle and solution swapped".to_owned(),
        };
        let hint = match fitting_offset.filter(|&offset| offset != offsets::of(options, file)) {
            Some(offset) => format!("; read the file with {}", options.word_for(Setting::FileOffset(offset), file)),
            None => String::new(),
        };
        let message = format!(
            "{} with {what}, the first at {place}; an overlap with those cannot be ruled out{hint}",
            counted(count, "record")
        );
        Error { line, ..Error::new(ErrorCode::Incomparable, message) }
    });
    (outcome.counts.records, outcome.failure.or(incomparable))
}

/// The offset with which an unreadable record would be sound, as 1 for one with the numbers 1 to 10.
fn offset_that_reads(batch: &Batch, kept: &KeptRecord) -> Option<i32> {
    let readings = ByRole::from_fn(|role| batch.read(kept, role));
    Case::of(batch, kept, &readings).diagnose().into_iter().find_map(|hint| match hint {
        HintKind::Offset(offset) => Some(offset),
        _ => None,
    })
}

fn key(batch: &Batch, kept: &KeptRecord, role: Role, matching: Matching, digits: &mut Digits) -> Result<Key, Doubt> {
    // A record that may have swallowed others cannot vouch for them.
    if kept.malformation.is_some() {
        return Err(Doubt::Unreadable);
    }
    let Some(Reading::Grid(grid)) = batch.read(kept, role) else { return Err(Doubt::Unreadable) };
    let is_swapped =
        |other: Reading| other.grid().is_some_and(|other| (other.count(0) == 0) == (role == Role::Solution));
    if !kept.has_passed
        && (grid.count(0) == 0) == (role == Role::Puzzle)
        && batch.read(kept, role.other()).is_some_and(is_swapped)
    {
        return Err(Doubt::Swapped);
    }
    digits.add(&grid);
    Ok(key_of(&grid, matching))
}
