//! What a sample shows of one column.

use std::ops::Range;

use super::{Meaning, Name, Request, Sample, cells, is_failure_word, is_null_word};
use crate::grid::likeness::{
    count_blanks, has_few_repeats, is_grid_of_any_size, is_varied, is_zero_based, looks_like_grid, read_leniently,
};
use crate::grid::tokens::trim;
use crate::grid::{Blank, BoxShape, ByRole, Grid, Notation, Reading, Role, Spelling, Symbols, Value};
use crate::prose::{Found, extract, is_chat, may_hold_grid, prose_symbols, search};
use crate::text::quoted;

/// The longest value that can be a flag or a count.
pub(crate) const SHORT: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub name: Name,
    /// The fields that it spans: one, or one for each cell.
    pub fields: Range<usize>,
    /// The records in the sample, whether or not they have this column.
    records: usize,
    /// Of its values, those that look like bare grids, that have a grid's cells, and that read as puzzles.
    pub grids: usize,
    pub exact: usize,
    pub puzzles: usize,
    pub zero_based: usize,
    /// Those with no blank, and those that are at least a third blank.
    pub full: usize,
    pub sparse: usize,
    /// In a score, the bare grids that have another size than the input's.
    other_sizes: usize,
    /// The blanks in all of them.
    pub blanks: usize,
    /// Grids, bare or among words, that show their size beyond doubt.
    pub sized: usize,
    /// Values that have a puzzle or an answer among words, and answers that are finished grids.
    pub worded: ByRole<usize>,
    pub finished: usize,
    pub chats: usize,
    /// Values that are lists of several answers.
    pub lists: usize,
    /// Values that hold a grid in any way, and the first of them.
    pub holders: usize,
    pub first_holder: Option<usize>,
    /// Values that only have a grid's length: a long number, a list of moves, or a mask of ones and zeros.
    figures: usize,
    failures: usize,
    flags: usize,
    /// Values that are no grids, flags or counts.
    others: usize,
    symbols: Vec<Symbols>,
    rare_blanks: Vec<Blank>,
}

impl Profile {
    /// One for each column of `sample`.
    pub fn of_all(sample: &Sample, request: Request<'_>) -> Vec<Profile> {
        let (spelling, mut joined, mut cells) = (request.spelling(), Vec::new(), Vec::new());
        let profile = |fields: Range<usize>| {
            let name = &sample.names[fields.start];
            let name = if fields.len() > 1 { name.of_cells() } else { name.clone() };
            let mut profile = Profile { name, fields: fields.clone(), records: sample.len(), ..Profile::default() };
            for record in 0..sample.len() {
                let Some(value) = sample.value(record, fields.clone(), &mut joined) else { continue };
                if request.scoring.is_some() && is_prose_of_another_size(value, spelling) {
                    profile.others += 1;
                } else if profile.observe(Value { text: trim(value.text), ..value }, spelling, &mut cells) {
                    profile.holders += 1;
                    profile.first_holder.get_or_insert(record);
                } else if request.scoring.is_some() && is_grid_of_any_size(value.text) {
                    profile.other_sizes += 1;
                }
            }
            profile
        };
        let mut profiles: Vec<Profile> = cells::columns(sample, spelling).into_iter().map(profile).collect();
        // `minlex` beside `puzzle` is no second grid of the record. Alone, or chosen, it is the data.
        if profiles.iter().any(|column| column.holders > 0 && !column.name.is_exempt) {
            for column in profiles.iter_mut().filter(|column| column.name.is_exempt && !request.chooses(column)) {
                let (name, fields, records) = (column.name.clone(), column.fields.clone(), column.records);
                *column = Profile { name, fields, records, others: records, ..Profile::default() };
            }
        }
        // Beside real solutions, a column of decimal hashes or of masks is neither their puzzles nor unchecked.
        if profiles.iter().any(|column| column.is_most(column.sized) && column.blanks < column.sized) {
            for column in
                profiles.iter_mut().filter(|column| column.figures == column.grids && column.name.meaning.is_none())
            {
                (column.others, column.holders) = (column.others + column.grids, column.holders - column.grids);
                (column.grids, column.exact, column.puzzles, column.blanks) = (0, 0, 0, 0);
            }
        }
        profiles
    }

    /// Returns whether the value holds a grid.
    fn observe(&mut self, value: Value<'_>, spelling: Spelling, cells: &mut Vec<u8>) -> bool {
        let text = value.text;
        self.failures += usize::from(text.len() < 32 && is_failure_word(text));
        let is_bare = looks_like_grid(value, spelling);
        let reading = is_bare.then(|| read_leniently(value, spelling));
        let is_shaped = reading.as_ref().is_some_and(|(reading, _)| reading.shaped().is_some());
        if !is_shaped && may_hold_grid(text, spelling.shape) && self.observe_prose(value, is_bare, spelling, cells) {
            return true;
        }
        match reading {
            Some((reading, blank)) => self.observe_grid(text, &reading, blank, spelling),
            None if text.is_empty() || is_null_word(text) => {}
            None if text.len() <= SHORT => self.flags += 1,
            None => self.others += 1,
        }
        is_bare
    }

    fn observe_grid(&mut self, text: &[u8], reading: &Reading, blank: Option<Blank>, spelling: Spelling) {
        let side = spelling.shape.side();
        self.grids += 1;
        self.exact += usize::from(reading.shaped().is_some());
        self.symbols.extend(Symbols::of(text, side));
        self.rare_blanks.extend(blank);
        let Some(grid) = reading.grid() else {
            // A float's `.0` is no pair of blanks, and the 0 of a `10` is none.
            let guess = || count_blanks(text.strip_suffix(b".0").unwrap_or(text));
            self.blanks += reading.shaped().map_or_else(guess, |grid| grid.count(0));
            let digits: Vec<u8> =
                text.iter().filter(|byte| !b"[], ".contains(byte)).map(|byte| byte.wrapping_sub(b'0')).collect();
            let is_number = reading.shaped().is_none() && digits.iter().all(|&digit| digit < 10);
            let is_cut_grid = || (0..side).any(|lost| has_few_repeats(&digits[lost.min(digits.len())..], side));
            self.figures += usize::from(is_number && !is_cut_grid());
            return;
        };
        let (blanks, zero_based) = (grid.count(0), is_zero_based(grid));
        self.blanks += blanks;
        self.full += usize::from(blanks == 0);
        self.sparse += usize::from(3 * blanks >= grid.cells.len());
        self.zero_based += usize::from(zero_based);
        self.puzzles += usize::from(blanks > 0 && !zero_based);
        self.sized += usize::from(is_varied(&grid.cells, side));
        self.figures += usize::from(grid.clues() > 0 && grid.clues() == grid.count(1));
    }

    /// Returns whether the value has a grid among words, or in a list with others.
    fn observe_prose(&mut self, value: Value<'_>, is_bare: bool, spelling: Spelling, cells: &mut Vec<u8>) -> bool {
        let is_chat = is_chat(value.text);
        let has_words = value.text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
        let holds_grid = || search(value, spelling).is_some();
        self.lists += usize::from(!is_chat && is_list_of_answers(value, spelling) && holds_grid());
        if !is_chat && (!has_words || value.notation == Notation::List) {
            let holds_grid = holds_grid();
            self.others += usize::from(holds_grid && !is_bare);
            return holds_grid && !is_bare;
        }
        let (spelling, mut is_sized) = (Spelling { symbols: prose_symbols(value.text, spelling), ..spelling }, false);
        if search(value, spelling).is_none() {
            return false;
        }
        for role in Role::BOTH {
            if extract(value.text, role, spelling, cells) {
                self.worded[role] += 1;
                let reading = Value { text: cells, notation: Notation::Decoded }.read(spelling);
                is_sized |= reading.grid().is_some();
                self.finished += usize::from(role == Role::Solution && reading.grid().is_some_and(is_finished));
            }
        }
        self.symbols.extend(is_sized.then_some(spelling.symbols));
        self.sized += usize::from(is_sized);
        self.chats += usize::from(is_chat);
        self.others += 1;
        true
    }

    /// Whether `count` values are most of the sample's.
    pub fn is_most(&self, count: usize) -> bool {
        count > 0 && 2 * count >= self.records
    }

    pub fn is_all(&self, count: usize) -> bool {
        count == self.records
    }

    /// Whether most of its values that hold a grid hold it among words.
    pub fn is_prose(&self) -> bool {
        self.worded.puzzle.max(self.worded.solution) > self.grids
    }

    /// Whether it is a column of bare grids.
    pub fn holds_grids(&self) -> bool {
        !self.is_prose()
            && self.grids > 0
            && (self.is_most(self.grids + self.other_sizes) || self.name.role().is_some())
    }

    /// Whether most of its values that are not empty are bare grids.
    pub fn holds_only_bare_grids(&self) -> bool {
        !self.is_prose() && self.grids > 0 && self.grids >= self.others + self.flags
    }

    /// Whether most of its values that hold a grid are lists of answers. A weak model's have few grids.
    pub fn holds_lists(&self) -> bool {
        self.lists > 0 && 2 * self.lists >= self.holders
    }

    pub fn is_prediction(&self) -> bool {
        self.name.meaning == Some(Meaning::Prediction)
    }

    /// Such a column may have a role's name and mean something else: `clues`, `Solved`.
    pub fn holds_only_flags(&self) -> bool {
        self.flags > 0 && self.others == 0 && self.grids == 0
    }

    /// Whether it is a column of ratings, levels or the like, whatever a lost newline glued to a few.
    pub fn holds_short_values(&self) -> bool {
        self.flags > 0 && self.flags >= self.others + self.grids
    }

    /// What a solver leaves when it fails on every puzzle.
    pub fn holds_only_failures(&self) -> bool {
        self.is_all(self.failures)
    }

    /// The symbols that its grids show, for a vote across the input.
    pub fn symbols(&self) -> &[Symbols] {
        &self.symbols
    }

    /// The rare blank that most of its grids use.
    pub fn blank(&self) -> Option<Blank> {
        let count = |blank: &&Blank| self.rare_blanks.iter().filter(|other| other == blank).count();
        self.rare_blanks.iter().max_by_key(count).filter(|blank| 2 * count(blank) > self.grids).copied()
    }

    /// Its name in reports.
    pub fn label(&self) -> String {
        self.name.text.clone().unwrap_or_else(|| format!("#{}", self.fields.start + 1))
    }

    /// Its name in messages.
    pub fn mention(&self) -> String {
        self.name.text.as_ref().map_or_else(|| self.label(), quoted)
    }
}

/// Whether `value` is a list of whole grids or has a long string, as sampling a model several times
/// gives. In CSV, pandas writes such a list as Python prints it.
fn is_list_of_answers(value: Value<'_>, spelling: Spelling) -> bool {
    let cells = spelling.shape.cells();
    let has_long_string = |quote: u8| value.text.split(|&byte| byte == quote).skip(1).any(|it| it.len() >= cells);
    match (value.notation, value.text) {
        (Notation::Text, [b'[', quote @ (b'\'' | b'"'), .., b'\'' | b'"', b']']) => has_long_string(*quote),
        (Notation::List, _) => {
            has_long_string(b'"')
                || matches!(value.read(spelling), Reading::WrongLength { cells: found, .. } if found % cells == 0)
        }
        _ => false,
    }
}

/// `Solve:` above a 16x16 puzzle is nearly all digits, and would pass for a damaged, bare 9x9 grid.
fn is_prose_of_another_size(value: Value<'_>, spelling: Spelling) -> bool {
    value.notation == Notation::Text
        && value.text.windows(3).any(|letters| letters.iter().all(u8::is_ascii_lowercase))
        && looks_like_grid(value, spelling)
        && read_leniently(value, spelling).0.shaped().is_none()
        && !is_grid_of_any_size(value.text)
        && search(value, spelling) != Some(Found::Apart)
        && BoxShape::USUAL.into_iter().any(|shape| search(value, Spelling::of(shape)) == Some(Found::Apart))
}

fn is_finished(grid: &Grid) -> bool {
    grid.count(0) == 0
}
