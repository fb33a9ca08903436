//! What a sample shows of one column.

use std::ops::Range;

use super::{Name, cells};
use crate::detect::failure::{SHORT, is_failure_word, is_null_word};
use crate::detect::grids::{
    Placement, count_blanks, extract, has_few_repeats, is_grid_of_any_size, is_varied, is_zero_based, looks_like_grid,
    prose_symbols, read_leniently, search,
};
use crate::detect::{Request, Sample};
use crate::grid::tokens::trim;
use crate::grid::{Blank, BoxShape, ByRole, Grid, Notation, Reading, Role, Spelling, Symbols, Value};
use crate::prose::{Chat, opens_list_of_objects};
use crate::text::quoted;

/// Each count is of the column's values in the sample.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub name: Name,
    /// The fields that it spans: one, or one for each cell.
    pub fields: Range<usize>,
    /// The records in the sample, whether or not they have this column.
    records: usize,

    /// Values that hold a grid in any way, and the record of the first.
    pub with_grid: usize,
    pub first_with_grid: Option<usize>,
    /// Grids, bare or among words, that show their size beyond doubt.
    pub of_certain_size: usize,

    /// Values that look like a grid and nothing else, however damaged.
    pub bare: usize,
    /// Bare grids with the right number of cells.
    pub right_length: usize,
    /// Bare grids with blanks.
    pub puzzles: usize,
    /// Bare grids that are at least a third blank.
    pub sparse: usize,
    /// Bare grids with no blank.
    pub full: usize,
    /// Bare grids whose digits seem to count from 0.
    pub zero_based: usize,
    /// Bare grids that have no more of a grid than its length: a long number, or a mask of ones and zeros.
    lookalikes: usize,
    /// In a score, bare grids that have another size than the input's.
    other_sizes: usize,
    /// The blanks in all bare grids together.
    pub blanks: usize,

    /// Values that have a puzzle, or an answer, among words.
    pub among_words: ByRole<usize>,
    /// Answers among words that have no blank.
    pub finished_answers: usize,
    pub chats: usize,
    /// Values that are lists of several answers.
    pub lists: usize,
    /// Values that are lists of strings or objects, with or without a grid.
    pub lists_of_text: usize,
    pub lists_of_objects: usize,

    /// Values such as `timeout`.
    failures: usize,
    /// Values that are as short as a flag or a count.
    short: usize,
    /// Values that are longer, and no bare grids.
    long: usize,

    /// The symbols that each grid shows.
    pub symbols: Vec<Symbols>,
    rare_blanks: Vec<Blank>,
}

impl Profile {
    /// One for each column of `sample`.
    pub fn of_all(sample: &Sample, request: Request<'_>) -> Vec<Profile> {
        let columns = cells::columns(sample, request.spelling());
        let mut profiles: Vec<Profile> = columns.into_iter().map(|it| Profile::of(it, sample, request)).collect();
        forget_claims(&mut profiles, request);
        forget_grids_by_name(&mut profiles, request);
        forget_lookalikes(&mut profiles);
        profiles
    }

    fn of(fields: Range<usize>, sample: &Sample, request: Request<'_>) -> Profile {
        let first_name = &sample.names[fields.start];
        let name = if fields.len() > 1 { first_name.of_cells() } else { first_name.clone() };
        let mut profile = Profile { name, fields: fields.clone(), records: sample.len(), ..Profile::default() };
        let (mut joined, mut cells) = (Vec::new(), Vec::new());
        for record in 0..sample.len() {
            let Some(value) = sample.value(record, fields.clone(), &mut joined) else { continue };
            if request.scoring.is_some() && is_prose_of_another_size(value, request.spelling()) {
                profile.long += 1;
            } else if profile.add(Value { text: trim(value.text), ..value }, request, &mut cells) {
                profile.with_grid += 1;
                profile.first_with_grid.get_or_insert(record);
            } else if request.scoring.is_some() && is_grid_of_any_size(value.text) {
                profile.other_sizes += 1;
            }
        }
        profile
    }

    /// Returns whether the value holds a grid.
    fn add(&mut self, value: Value<'_>, request: Request<'_>, cells: &mut Vec<u8>) -> bool {
        let (text, spelling) = (value.text, request.spelling());
        self.failures += usize::from(is_failure_word(text));
        self.lists_of_text += usize::from(text.starts_with(b"[") && text.iter().any(|byte| b"\"'".contains(byte)));
        self.lists_of_objects += usize::from(opens_list_of_objects(text));
        let is_bare = looks_like_grid(value, spelling);
        let reading = is_bare.then(|| read_leniently(value, spelling));
        let has_right_length = reading.as_ref().is_some_and(|(reading, _)| reading.shaped().is_some());
        if !has_right_length && request.is_worth_searching(text) && self.add_prose(value, is_bare, spelling, cells) {
            return true;
        }
        match reading {
            Some((reading, blank)) => self.add_bare(text, &reading, blank, spelling),
            None if text.is_empty() || is_null_word(text) => {}
            None if text.len() <= SHORT => self.short += 1,
            None => self.long += 1,
        }
        is_bare
    }

    fn add_bare(&mut self, text: &[u8], reading: &Reading, blank: Option<Blank>, spelling: Spelling) {
        let side = spelling.shape.side();
        self.bare += 1;
        self.right_length += usize::from(reading.shaped().is_some());
        self.symbols.extend(Symbols::of(text, side));
        self.rare_blanks.extend(blank);
        match reading {
            Reading::Grid(grid) => self.add_readable(grid),
            Reading::BadCells { grid, .. } => self.blanks += grid.count(0),
            _ => {
                // A float's `.0` is no pair of blanks.
                self.blanks += count_blanks(text.strip_suffix(b".0").unwrap_or(text));
                self.lookalikes += usize::from(is_long_number(text, side));
            }
        }
    }

    fn add_readable(&mut self, grid: &Grid) {
        let (blanks, zero_based) = (grid.count(0), is_zero_based(grid));
        let is_mask = grid.clues() > 0 && grid.clues() == grid.count(1);
        self.blanks += blanks;
        self.full += usize::from(blanks == 0);
        self.sparse += usize::from(3 * blanks >= grid.cells.len());
        self.zero_based += usize::from(zero_based);
        self.puzzles += usize::from(blanks > 0 && !zero_based);
        self.of_certain_size += usize::from(is_varied(&grid.cells, grid.shape.side()));
        self.lookalikes += usize::from(is_mask);
    }

    /// Returns whether the value has a grid among words, or in a list with others.
    fn add_prose(&mut self, value: Value<'_>, is_bare: bool, spelling: Spelling, cells: &mut Vec<u8>) -> bool {
        let chat = Chat::of(value.text);
        let is_chat = matches!(chat, Chat::Messages(_));
        let is_one_text = is_chat || matches!(chat, Chat::Blocks(_));
        let has_words = value.text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
        if !is_one_text && is_list_of_answers(value, spelling) && search(value, spelling).is_some() {
            self.lists += 1;
        }
        if !is_one_text && (!has_words || value.notation == Notation::List) {
            let has_grid_inside = !is_bare && search(value, spelling).is_some();
            self.long += usize::from(has_grid_inside);
            return has_grid_inside;
        }
        let spelling = Spelling { symbols: prose_symbols(value.text, spelling), ..spelling };
        if search(value, spelling).is_none() {
            return false;
        }
        let mut has_whole_grid = false;
        for role in Role::BOTH {
            if !extract(value.text, role, spelling, cells) {
                continue;
            }
            self.among_words[role] += 1;
            if let Reading::Grid(grid) = (Value { text: cells, notation: Notation::Decoded }).read(spelling) {
                has_whole_grid = true;
                self.finished_answers += usize::from(role == Role::Solution && grid.count(0) == 0);
            }
        }
        if has_whole_grid {
            self.symbols.push(spelling.symbols);
            self.of_certain_size += 1;
        }
        self.chats += usize::from(is_chat);
        self.long += 1;
        true
    }

    /// The same column under `name`, as if all its values were long text.
    fn without_grids(&self, name: Name) -> Profile {
        Profile { name, fields: self.fields.clone(), records: self.records, long: self.records, ..Profile::default() }
    }

    /// Whether `count` values are at least half of the sample's.
    pub fn is_half_or_more(&self, count: usize) -> bool {
        count > 0 && 2 * count >= self.records
    }

    pub fn is_all(&self, count: usize) -> bool {
        count == self.records
    }

    /// Whether most of its values that hold a grid hold it among words.
    pub fn is_prose(&self) -> bool {
        self.among_words.puzzle.max(self.among_words.solution) > self.bare
    }

    pub fn is_read_as_prose(&self, request: Request<'_>) -> bool {
        self.is_prose() || (request.options.extract && self.fields.len() == 1)
    }

    /// Whether it is a column of bare grids. Under a role's name, one grid is enough.
    pub fn holds_grids(&self) -> bool {
        if self.is_prose() || self.bare == 0 {
            return false;
        }
        self.is_half_or_more(self.bare + self.other_sizes) || self.name.role().is_some()
    }

    /// Whether most of its values are bare puzzles. A model's unfinished grids are none.
    pub fn holds_puzzles(&self) -> bool {
        self.is_half_or_more(self.puzzles) && !self.name.is_of_predictions()
    }

    /// Whether most of its values that are not empty are bare grids.
    pub fn holds_only_bare_grids(&self) -> bool {
        !self.is_prose() && self.bare > 0 && self.bare >= self.long + self.short
    }

    /// Whether most of its values that hold a grid are lists of answers. A weak model's have few grids.
    pub fn holds_lists(&self) -> bool {
        self.lists > 0 && 2 * self.lists >= self.with_grid
    }

    /// Whether the sample has no value in it, as with Alpaca's `input`.
    pub fn is_empty(&self) -> bool {
        self.with_grid + self.short + self.long + self.failures == 0
    }

    /// Such a column may have a role's name and mean something else: `clues`, `Solved`.
    pub fn holds_only_short_values(&self) -> bool {
        self.short > 0 && self.long == 0 && self.bare == 0
    }

    /// Whether it is a column of ratings, levels or the like, even if a lost newline stuck a grid to a few.
    pub fn holds_short_values(&self) -> bool {
        self.short > 0 && self.short >= self.long + self.bare
    }

    /// What a solver leaves when it fails on every puzzle.
    pub fn holds_only_failures(&self) -> bool {
        self.is_all(self.failures)
    }

    /// The rare blank, such as `x` or `-1`, that most of its grids use.
    pub fn rare_blank(&self) -> Option<Blank> {
        let count = |blank: Blank| self.rare_blanks.iter().filter(|&&other| other == blank).count();
        self.rare_blanks.iter().copied().find(|&blank| 2 * count(blank) > self.bare)
    }

    /// Its name in reports.
    pub fn report_name(&self) -> String {
        self.name.or_position(self.fields.start)
    }

    /// Its name in messages.
    pub fn quoted_name(&self) -> String {
        self.name.text.as_ref().map_or_else(|| self.report_name(), quoted)
    }
}

/// With `--verify solution=@solution`, that column is a claim, whatever its name says. Alone, or chosen, it is the data.
fn forget_claims(columns: &mut [Profile], request: Request<'_>) {
    let is_claim = |column: &Profile| {
        request.is_claim(&column.name, &column.fields) && !request.chooses(&column.name, &column.fields)
    };
    if !columns.iter().any(|column| column.with_grid > 0 && !is_claim(column)) {
        return;
    }
    for column in columns.iter_mut().filter(|column| is_claim(column)) {
        let name =
            Name { text: column.name.text.take(), depth: column.name.depth, says_no_grids: true, ..Name::default() };
        *column = column.without_grids(name);
    }
}

/// `minlex` beside `puzzle` is no second grid of the record. Alone, or chosen, it is the data.
fn forget_grids_by_name(columns: &mut [Profile], request: Request<'_>) {
    if !columns.iter().any(|column| column.with_grid > 0 && !column.name.says_no_grids) {
        return;
    }
    for column in columns {
        if column.name.says_no_grids && !request.chooses(&column.name, &column.fields) {
            *column = column.without_grids(column.name.clone());
        }
    }
}

/// Beside real solutions, a column of decimal hashes or of masks holds no grids.
fn forget_lookalikes(columns: &mut [Profile]) {
    let has_solutions =
        |column: &Profile| column.is_half_or_more(column.of_certain_size) && column.blanks < column.of_certain_size;
    if !columns.iter().any(has_solutions) {
        return;
    }
    for column in columns {
        if column.lookalikes == column.bare && column.name.meaning.is_none() {
            column.long += column.bare;
            column.with_grid -= column.bare;
            column.bare = 0;
            column.right_length = 0;
            column.puzzles = 0;
            column.blanks = 0;
        }
    }
}

/// Whether `text` is digits that are no piece of a grid, wherever in a row the piece might start.
fn is_long_number(text: &[u8], side: usize) -> bool {
    let digits: Vec<u8> =
        text.iter().filter(|byte| !b"[], ".contains(byte)).map(|byte| byte.wrapping_sub(b'0')).collect();
    let is_cut_grid = || (0..side).any(|lost| has_few_repeats(&digits[lost.min(digits.len())..], side));
    digits.iter().all(|&digit| digit < 10) && !is_cut_grid()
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
        && search(value, spelling) != Some(Placement::Apart)
        && BoxShape::USUAL.into_iter().any(|shape| search(value, Spelling::of(shape)) == Some(Placement::Apart))
}
