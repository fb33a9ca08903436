//! Finds the grids of a text one after another, each with its name, and the places that should have had one.
//!
//! The search for an item sees only the text after the item before it. So a text can be cut between two items,
//! unless the first [`Item::needs_rest`] or the second [`Item::follows_previous`].

use std::ops::Range;

use super::comments::{is_comment_line, is_damaged_comment};
use super::grids::{Division, Gatherer, Spelled};
use super::lost::{self, Vacancy, closing_tag_length};
use super::names::{self, Frame, Label, REACH, Sign, stem};
use super::tokens::{Token, TokenKind, token_at};
use crate::detect::failure::{is_failure_in_log, is_placeholder};
use crate::detect::layout::damage::has_nul_run;
use crate::grid::{Spelling, Value, is_cell};
use crate::lines::line_at;

/// No integer of 64 bits has more digits.
const LONGEST_NUMBER: usize = 20;

/// A longer line is searched for grids even if it starts as a comment does.
const LONGEST_COMMENT: usize = 1 << 20;

/// Where a text should have grids, as its start shows.
#[derive(Clone, Default)]
pub struct Expectations {
    /// The names that grids have.
    pub names: Vec<GridName>,
    /// Its lists have nothing but grids.
    pub has_pure_lists: bool,
    /// How most lines start that have a grid with no name, without their digits: `INSERT INTO games VALUES(,'`.
    pub line_start: Option<Vec<u8>>,
    /// It may be what a solver printed, since it is neither XML nor source code.
    pub may_be_log: bool,
}

#[derive(Clone)]
pub struct GridName {
    /// It also stands for itself with a number after it.
    pub text: Vec<u8>,
    pub sign: Sign,
    /// Its grids are in quotes, brackets or tags, so a bare word after it may be code.
    pub is_framed: bool,
}

impl GridName {
    pub fn is_name_of(&self, label: Label<'_>) -> bool {
        self.text.eq_ignore_ascii_case(label.text) || self.text.eq_ignore_ascii_case(stem(label.text))
    }
}

pub struct Item<'t> {
    /// From its name to its last bracket or quote.
    pub place: Range<usize>,
    /// Where its value starts.
    pub value_start: usize,
    pub content: Content<'t>,
    pub name: Option<Label<'t>>,
    /// The name of the list in which it is the first item.
    pub list: Option<Label<'t>>,
    pub frame: Frame<'t>,
    /// Only the item before it shows that a grid was lost here.
    pub follows_previous: bool,
    /// Only the text after it shows that a grid was lost here.
    pub needs_rest: bool,
}

pub enum Content<'t> {
    Grid(Spelled<'t>),
    /// What stands in a grid's place.
    Lost(&'t [u8]),
    /// A line that tells of a failure, a damaged comment, or a crashed writer's NULs.
    Failure(&'t [u8]),
}

impl Item<'_> {
    pub fn value(&self) -> Option<Value<'_>> {
        match &self.content {
            Content::Grid(grid) => Some(grid.value()),
            Content::Lost(text) => Some(Value::text(text)),
            Content::Failure(_) => None,
        }
    }
}

enum LineKind {
    Comment {
        next: usize,
    },
    Failure(Range<usize>),
    /// It starts as the lines with grids do, and has this in a grid's place.
    Lost(Range<usize>),
    Other,
}

/// A place where the next grid should start.
struct Awaited<'t> {
    /// `None` for the next item of a list.
    name: Option<Label<'t>>,
    vacancy: Vacancy,
}

pub struct Items<'t, 'e> {
    text: &'t [u8],
    spelling: Spelling,
    expected: &'e Expectations,
    gatherer: Gatherer<'t>,
    /// Where the last item ended, and its frame if it was in a list.
    at: usize,
    last_frame: Frame<'t>,
    starts_line: bool,
}

impl<'t, 'e> Items<'t, 'e> {
    /// `starts_line` is false for a text that was cut after an item.
    pub fn new(text: &'t [u8], starts_line: bool, spelling: Spelling, expected: &'e Expectations) -> Items<'t, 'e> {
        let gatherer = Gatherer::new(spelling);
        Items { text, spelling, expected, gatherer, at: 0, last_frame: Frame::None, starts_line }
    }

    /// The first item of `text`.
    fn first_in(&mut self, text: &'t [u8]) -> Option<Item<'t>> {
        let mut awaited = self.next_in_list(text);
        let (mut at, mut starts_line) = (0, true);
        loop {
            if starts_line {
                match self.kind_of_line(text, at) {
                    LineKind::Comment { next } => {
                        at = next;
                        continue;
                    }
                    LineKind::Failure(line) => {
                        let failure = unnamed_item(line.clone(), Content::Failure(&text[line]));
                        return Some(awaited.map_or(failure, |awaited| self.lost(text, awaited)));
                    }
                    LineKind::Lost(value) if awaited.as_ref().is_none_or(|awaited| awaited.name.is_none()) => {
                        return Some(unnamed_item(at..value.end, Content::Lost(&text[value])));
                    }
                    LineKind::Lost(_) | LineKind::Other => {}
                }
            }
            if let Some(overdue) = awaited.take_if(|awaited| at > awaited.vacancy.value.start + REACH) {
                return Some(self.lost(text, overdue));
            }
            let Some(token) = token_at(text, at, self.spelling.shape) else {
                return awaited.map(|awaited| self.lost(text, awaited));
            };
            (at, starts_line) = (token.end, token.kind == TokenKind::LineEnd);
            if token.has_cells() {
                let stretch = self.gatherer.stretch(text, token);
                at = stretch.end;
                if let Some(item) = stretch.grid.and_then(|grid| self.grid_item(text, token.start..at, grid)) {
                    return Some(self.settle(text, item, awaited));
                }
            } else if let Some(next) = self.awaited_after(text, token) {
                match awaited {
                    // `puzzle: String =` has two signs, and `- puzzle:` is no item of a list of grids.
                    Some(earlier)
                        if earlier.name.is_some_and(|name| Some(name.start) != next.name.map(|it| it.start)) =>
                    {
                        return Some(self.lost(text, earlier));
                    }
                    _ => awaited = Some(next),
                }
            } else if text[token.start] == 0 {
                at = token.start + text[token.start..].iter().take_while(|&&byte| byte == 0).count();
                if has_nul_run(&text[token.start..at]) {
                    return Some(unnamed_item(token.start..at, Content::Failure(&text[token.start..at])));
                }
            }
        }
    }

    /// What the line is that starts at `start`. At 0 that may be only the rest of a line.
    fn kind_of_line(&self, text: &[u8], start: usize) -> LineKind {
        let is_whole = start > 0 || self.starts_line;
        let first = text[start..].iter().find(|byte| !matches!(byte, b' ' | b'\t'));
        let may_be_comment = is_whole && first.is_some_and(|first| b"#/-<".contains(first));
        let line_start = self.expected.line_start.as_ref().filter(|it| is_whole || !it.trim_ascii().is_empty());
        // The rest of a long line is looked at after each of its items.
        let reach = if may_be_comment { LONGEST_COMMENT } else { 2 * REACH };
        let line = line_at(&text[..text.len().min(start + reach)], start);
        if may_be_comment && is_comment_line(line.text, self.spelling) {
            return LineKind::Comment { next: line.next };
        }
        let is_failure = self.expected.may_be_log && is_failure_in_log(line.text) && !self.has_grid(line.text);
        if is_failure || (may_be_comment && is_damaged_comment(line.text, self.spelling)) {
            return LineKind::Failure(start..start + line.text.len());
        }
        match line_start.and_then(|it| lost::value_on_line(line.text, it)) {
            Some(value) if 2 * value.len() < self.spelling.shape.cells() && !self.has_grid(line.text) => {
                LineKind::Lost(start + value.start..start + value.end)
            }
            _ => LineKind::Other,
        }
    }

    fn has_grid(&self, line: &[u8]) -> bool {
        Items::new(line, false, self.spelling, &Expectations::default()).next().is_some()
    }

    /// The item that follows the last one in its list, if that should be a grid.
    fn next_in_list(&self, text: &[u8]) -> Option<Awaited<'t>> {
        let vacancy = lost::next_item(text, self.last_frame).filter(|item| self.should_be_grid(text, item))?;
        Some(Awaited { name: None, vacancy })
    }

    fn should_be_grid(&self, text: &[u8], item: &Vacancy) -> bool {
        self.expected.has_pure_lists || is_placeholder(&text[item.value.clone()])
    }

    /// The value after `token`, if that is the sign of a name that grids have.
    fn awaited_after(&self, text: &'t [u8], token: Token) -> Option<Awaited<'t>> {
        let is_sign = match text[token.start..] {
            [b':', b':' | b'=' | b'/', ..] | [b'=', b'=' | b'>', ..] => false,
            [first, ..] => token.kind == TokenKind::Mark && b":=>".contains(&first),
            [] => false,
        };
        if !is_sign || self.expected.names.is_empty() {
            return None;
        }
        let name = names::name_at_sign(&text[..token.end])?;
        let known = self.expected.names.iter().find(|known| known.sign == name.sign && known.is_name_of(name))?;
        if text[..token.end].ends_with(b"/>") {
            return Some(Awaited {
                name: Some(name),
                vacancy: Vacancy { value: token.end..token.end, end: token.end },
            });
        }
        if known.is_framed && lost::is_code(text, name, token.end) {
            return None;
        }
        Some(Awaited { name: Some(name), vacancy: lost::value_at(text, token.end) })
    }

    /// The item whose cells are at `cells`. `None` for a long number, such as a seed or an id, that has a name of its
    /// own or stands in a tuple with no quotes.
    fn grid_item(&self, text: &'t [u8], cells: Range<usize>, grid: Spelled<'t>) -> Option<Item<'t>> {
        let ends = ends_of_closers(text, cells.end);
        let lead = names::lead(&text[..cells.start], ends.len() - 1, grid.division);
        let is_known = |name: Label<'_>| self.expected.names.iter().any(|known| known.is_name_of(name));
        let may_be_number = grid.length <= LONGEST_NUMBER && grid.length < self.spelling.shape.cells();
        let is_in_tuple = matches!(text[..cells.start].trim_ascii_end().last(), Some(b'(' | b','))
            && matches!(text.get(cells.end), Some(b',' | b')'))
            && grid.division == Division::String;
        if may_be_number && lead.name.map_or(is_in_tuple, |name| !is_known(name)) {
            return None;
        }
        let mut end = ends[lead.brackets];
        if let Frame::Tag(name) = lead.frame {
            end += closing_tag_length(&text[end..], name);
        }
        let start = lead.name.map_or(lead.start, |name| name.start.min(lead.start));
        let (name, list, frame) = (lead.name, lead.list, lead.frame);
        Some(Item { name, list, frame, value_start: cells.start, ..unnamed_item(start..end, Content::Grid(grid)) })
    }

    /// `item`, or else the place before it that lacks its grid.
    fn settle(&self, text: &'t [u8], mut item: Item<'t>, awaited: Option<Awaited<'t>>) -> Item<'t> {
        let Some(awaited) = awaited else {
            let previous = lost::previous_item(&text[..item.place.start], item.frame);
            return match previous.filter(|previous| item.name.is_none() && self.should_be_grid(text, previous)) {
                Some(Vacancy { value, end }) => {
                    Item { needs_rest: true, ..unnamed_item(value.start..end, Content::Lost(&text[value])) }
                }
                None => item,
            };
        };
        if awaited.name.is_some() && has_further_cells(text, &awaited.vacancy, &item) {
            return self.lost(text, awaited);
        }
        let is_at = |label: Option<Label<'_>>| label.is_some_and(|label| Some(label) == awaited.name);
        if is_at(item.name) || is_at(item.list) {
            return item;
        }
        // Damage to its first cells can hide a grid's name: `puzzle: [[5, 3, ?!], [6, 0, 0, …`.
        let Vacancy { value, end } = &awaited.vacancy;
        let is_in_list = text[value.clone()].iter().any(|byte| b"[({".contains(byte));
        let is_damaged = matches!(&item.content, Content::Grid(grid) if grid.length != self.spelling.shape.cells());
        let is_inside = item.place.start <= *end || (is_damaged && (is_in_list || value.is_empty()));
        if awaited.name.is_none() && is_inside {
            // The text may be cut before this item, so it must fare as if nothing were awaited.
            return self.settle(text, item, None);
        }
        if is_inside
            && item.name.is_none()
            && let Some(name) = awaited.name
        {
            (item.name, item.place.start) = (Some(name), name.start);
            return item;
        }
        let end = item.place.start.clamp(value.start, *end);
        self.lost(text, Awaited { vacancy: Vacancy { value: value.start..value.end.min(end), end }, ..awaited })
    }

    fn lost(&self, text: &'t [u8], Awaited { name, vacancy }: Awaited<'t>) -> Item<'t> {
        let start = name.map_or(vacancy.value.start, |name| name.start);
        let frame = if name.is_none() { self.last_frame } else { Frame::None };
        // `timeout` is a whole value, but `arrayOf(` or nothing at all may go on.
        let (is_quoted, value) = (vacancy.end > vacancy.value.end, &text[vacancy.value]);
        let is_words = !value.is_empty() && value.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ');
        let is_whole = is_quoted || (is_words && matches!(text.get(vacancy.end), Some(b'\n' | b'\r')));
        let item = Item { needs_rest: !is_whole, ..unnamed_item(start..vacancy.end, Content::Lost(value)) };
        Item { name, frame, follows_previous: name.is_none(), ..item }
    }
}

fn unnamed_item(place: Range<usize>, content: Content<'_>) -> Item<'_> {
    Item {
        value_start: place.start,
        place,
        content,
        name: None,
        list: None,
        frame: Frame::None,
        follows_previous: false,
        needs_rest: false,
    }
}

/// Whether a string has more digits than the grid in it, as `"0043… 7"` has. It is never cut to fit.
fn has_further_cells(text: &[u8], string: &Vacancy, item: &Item<'_>) -> bool {
    let Content::Grid(grid) = &item.content else { return false };
    let value = &text[string.value.clone()];
    string.end > string.value.end
        && grid.division == Division::String
        && string.value.contains(&item.value_start)
        && value.iter().all(|&byte| is_cell(byte) || b" ,".contains(&byte))
        && (grid.length + 1..2 * grid.length).contains(&value.iter().filter(|&&byte| is_cell(byte)).count())
}

/// Where a grid ends that has none, one, two or more of the brackets after its last cell, which ends at `start`.
fn ends_of_closers(text: &[u8], start: usize) -> smallvec::SmallVec<[usize; 4]> {
    let near = &text[..text.len().min(start + REACH)];
    let mut at = start + near[start..].iter().take(3).take_while(|byte| b"\"'`".contains(byte)).count();
    let mut ends = smallvec::smallvec![at];
    while let Some(byte) = near.get(at) {
        at += match near[at..] {
            [b'/', b'/', ..] | [b'#', b' ', ..] => line_at(near, at).text.len(),
            _ if b"])}, \t\r\n".contains(byte) => 1,
            _ => break,
        };
        if b"])}".contains(byte) {
            ends.push(at);
        }
    }
    ends
}

impl<'t> Iterator for Items<'t, '_> {
    type Item = Item<'t>;

    fn next(&mut self) -> Option<Item<'t>> {
        let start = self.at;
        let Some(mut item) = self.first_in(&self.text[start..]) else {
            (self.at, self.last_frame) = (self.text.len(), Frame::None);
            return None;
        };
        item.place = start + item.place.start..start + item.place.end;
        item.value_start += start;
        for label in [&mut item.name, &mut item.list].into_iter().flatten() {
            label.start += start;
        }
        (self.at, self.starts_line) = (item.place.end, false);
        self.last_frame = if item.name.is_none() { item.frame } else { Frame::None };
        Some(item)
    }
}
