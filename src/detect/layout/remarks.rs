//! Remarks: lines of words that a solver prints with every grid, such as `Solved in 7 ms.`

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::damage::has_nul_run;
use super::turns::{Turn, count_pairs};
use crate::detect::failure::{is_failure_word, is_null_word, mentions_failure};
use crate::detect::grids::{has_grid_run, holds_grid, looks_like_grid};
use crate::grid::{Spelling, Value};
use crate::lines::lines;

/// Fewer records do not show that a line comes with every one.
const FEWEST_RECORDS: usize = 3;

/// One bit of [`Seen`] stands for each.
const MOST_REMARKS: usize = 64;

const LONGEST_REMARK: usize = 400;

/// The remarks of one text.
#[derive(Clone, Default)]
pub struct Remarks(Vec<Remark>);

#[derive(Clone)]
struct Remark {
    wording: Wording,
    /// It comes before its grid, as `Puzzle 7` does.
    leads: bool,
    /// Most records have several of them, as they have steps.
    repeats: bool,
}

/// What a line says, its numbers aside. Of `Difficulty: Easy` only the label counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wording(u64);

impl Wording {
    /// `None` for a line that can be no remark.
    fn of(line: &[u8], spelling: Spelling) -> Option<Wording> {
        let line = line.trim_ascii();
        if line.len() > LONGEST_REMARK || is_failure_word(line) || is_null_word(line) || mentions_failure(line) {
            return None;
        }
        if has_grid_run(line, spelling.shape) || holds_grid(Value::text(line), spelling) || has_nul_run(line) {
            return None;
        }
        // A rule between records, such as `=== 7 ===`.
        if let [mark @ (b'=' | b'-' | b'*' | b'~'), second, third, ..] = line
            && [second, third] == [mark; 2]
            && !line.iter().any(u8::is_ascii_alphabetic)
        {
            return (!looks_like_grid(Value::text(line), spelling)).then_some(Wording((*mark).into()));
        }
        let label_length = line.windows(2).position(|two| two[0].is_ascii_alphabetic() && two[1] == b':');
        let said = label_length.map_or(line, |length| &line[..=length]);
        // The last two bytes are those of a no-break space.
        let words =
            said.split(|byte| (byte.is_ascii() && !byte.is_ascii_alphanumeric()) || matches!(byte, 0xC2 | 0xA0));
        // A unit that is stuck to its number goes with it, and `1 guess` is `2 guesses`.
        let words = words.filter(|word| word.first().is_some_and(|first| !first.is_ascii_digit()));
        let stems = words
            .map(|word| &word[..word.iter().rposition(|byte| !b"es0123456789".contains(byte)).map_or(1, |at| at + 1)]);
        let hash = stems.fold(0, |hash, stem| xxh3_64_with_seed(stem, hash));
        (hash != 0).then_some(Wording(hash))
    }
}

/// A grid at the start of a text, or a line of words between two.
pub enum SampleItem<'a> {
    Grid(Turn),
    Words(&'a [u8]),
}

/// Where one wording stands in a sample.
struct Occurrences {
    order: usize,
    /// The gaps between grids that have it. Gap 0 is above the first grid.
    gaps: Vec<usize>,
    /// Those that have it more than once.
    repeating_gaps: Vec<usize>,
}

impl Occurrences {
    fn add(&mut self, gap: usize) {
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        } else if self.repeating_gaps.last() != Some(&gap) {
            self.repeating_gaps.push(gap);
        }
    }
}

/// The remarks that have come since the last record.
#[derive(Clone, Copy, Default)]
pub struct Seen(u64);

impl Remarks {
    /// `is_whole` says that the sample is all of the text.
    pub fn of(sample: &[SampleItem<'_>], is_whole: bool, spelling: Spelling) -> Remarks {
        let (mut turns, mut wordings, mut others) = (Vec::new(), HashMap::new(), Vec::new());
        for (order, item) in sample.iter().enumerate() {
            let gap = turns.len();
            match item {
                SampleItem::Grid(turn) => turns.push(*turn),
                SampleItem::Words(line) => match Wording::of(line, spelling) {
                    Some(wording) => {
                        let none_yet = Occurrences { order, gaps: Vec::new(), repeating_gaps: Vec::new() };
                        wordings.entry(wording).or_insert(none_yet).add(gap);
                    }
                    None => others.push(gap),
                },
            }
        }
        // The last record of a sample may have been cut from its remarks.
        let records = count_pairs(&turns).unwrap_or(turns.len()).saturating_sub(usize::from(!is_whole));
        let is_common = |found: &Occurrences| found.gaps.len() >= FEWEST_RECORDS && 2 * found.gaps.len() > records;
        // A record may have another line in a remark's place, such as `There are 2 solutions.` That is a finding.
        others.extend(wordings.values().filter(|found| !is_common(found)).flat_map(|found| &found.gaps));
        others.retain(|&gap| gap > 0);
        others.sort_unstable();
        others.dedup();
        let comes_with_every_record = |found: &Occurrences| {
            found.gaps.len() + others.iter().filter(|gap| found.gaps.binary_search(gap).is_err()).count() >= records
        };
        let mut found: Vec<_> =
            wordings.into_iter().filter(|(_, found)| is_common(found) && comes_with_every_record(found)).collect();
        found.sort_by_key(|(_, found)| found.order);
        let remark = |(wording, found): (Wording, Occurrences)| Remark {
            wording,
            leads: found.gaps[0] == 0,
            repeats: 2 * found.repeating_gaps.len() > found.gaps.len(),
        };
        let is_enough = turns.len() >= FEWEST_RECORDS;
        Remarks(found.into_iter().take(if is_enough { MOST_REMARKS } else { 0 }).map(remark).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Only those that follow their grid. Among blocks, the others are titles.
    pub fn without_leading(mut self) -> Remarks {
        self.0.retain(|remark| !remark.leads);
        self
    }

    /// The first line in `text` of each remark that follows its grid.
    pub fn examples<'t>(&self, text: &'t [u8], spelling: Spelling) -> impl Iterator<Item = &'t [u8]> {
        let lines = lines(text).map(|line| line.text.trim_ascii());
        let following = self.0.iter().filter(|remark| !remark.leads);
        following
            .filter_map(move |remark| lines.clone().find(|line| Wording::of(line, spelling) == Some(remark.wording)))
    }

    fn position(&self, line: &[u8], spelling: Spelling) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let wording = Wording::of(line, spelling)?;
        self.0.iter().position(|remark| remark.wording == wording)
    }

    pub fn has(&self, line: &[u8], spelling: Spelling) -> bool {
        self.position(line, spelling).is_some()
    }

    /// Whether `line` is a remark that comes before its grid. With no grid after it, it is a record that was lost.
    pub fn leads(&self, line: &[u8], spelling: Spelling) -> bool {
        self.position(line, spelling).is_some_and(|index| self.0[index].leads)
    }

    /// Whether `line` is skipped. A remark that comes twice with no grid between is not: it shows a lost record.
    pub fn skips(&self, line: &[u8], spelling: Spelling, seen: &mut Seen) -> bool {
        let Some(index) = self.position(line, spelling) else { return false };
        let is_first = seen.0 >> index & 1 == 0;
        seen.0 |= 1 << index;
        is_first || self.0[index].repeats
    }
}

/// Whether `line` is a solver's last word: `100 puzzles solved in 0.5 seconds.`
#[inline]
pub fn is_closing_line(line: &[u8]) -> bool {
    let Some(line) = line.strip_suffix(b" seconds.") else { return false };
    let words: Vec<&[u8]> = line.splitn(6, |&byte| byte == b' ').collect();
    let is_number =
        |word: &[u8]| (1..=12).contains(&word.len()) && word.iter().all(|byte| b"0123456789.e-".contains(byte));
    matches!(words[..], [count, b"puzzle" | b"puzzles", b"generated" | b"solved", b"in", time] if is_number(count) && is_number(time))
}
