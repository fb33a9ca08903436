//! Labelled text: YAML, XML, source code, links and `puzzle: …` lines.
//!
//! None of those languages is parsed. [`tokens`] and [`grids`] find cells that make a grid, [`names`] reads back to the
//! name before it, and [`lost`] knows where a grid should have been. [`items`] puts the three together, [`records`]
//! groups the items, and [`signs`] tells such a text from a table or from blocks.

mod columns;
mod comments;
mod grids;
mod items;
mod lost;
mod markup;
mod names;
mod records;
mod signs;
mod tokens;

pub(crate) use comments::is_comment_line;
pub(crate) use items::{Content, Item};
pub(crate) use records::{Part, Records};
pub(super) use signs::Signs;

use super::head::{Extent, Head};
use super::turns::{are_in_turn, has_blanks, may_be_in_turn};
use super::{RecordLayout, TextLayout};
use crate::detect::columns::Name;
use crate::detect::size::commonest;
use crate::detect::{Refusal, Request, SAMPLE};
use crate::error::{Error, ErrorCode};
use crate::grid::{Role, Spelling};
use crate::lines::last_line_start;
use crate::setting::Setting;
use crate::text::quoted;
use columns::GridNames;
use grids::Division;
use items::{Expectations, Items};
use markup::{Root, is_xml};
use names::{Frame, Label};

/// How many grids are looked at to learn a text's names.
const SAMPLED_ITEMS: usize = 2 * SAMPLE;

/// How one labelled text is read.
#[derive(Clone)]
pub struct LabelledLayout {
    pub spelling: Spelling,
    /// One for each field of a record.
    pub names: Vec<Name>,
    /// Each puzzle is followed by its solution, and nothing else tells them apart.
    pub is_in_turn: bool,
    /// The expected names are the fields of a record. If not, it has one field, or two in turn.
    has_columns: bool,
    /// They always come in the same order.
    is_ordered: bool,
    expected: Expectations,
    /// The setting that would allow a list of solutions after other grids, if the run does not have it.
    lists_need: Option<String>,
    /// In XML, the element that must close after the last record.
    root: Option<Root>,
}

impl LabelledLayout {
    /// The error if `item` opens a list of solutions that stands apart from their puzzles. Neither would be checked
    /// against the other.
    pub fn unpaired_list(&self, item: &Item<'_>) -> Option<Error> {
        let setting = self.lists_need.as_ref()?;
        let list = item.list.or(item.name).filter(|list| is_list_of_solutions(*list))?;
        let message = format!(
            "{} has solutions in a list of their own, so they cannot be checked against their puzzles; put each \
             solution beside its puzzle, or check the clues of every grid with {setting}",
            quoted(list.text)
        );
        Some(Error::new(ErrorCode::Ambiguous, message))
    }

    /// The error if `end`, the text from its last record on, shows that it was cut short.
    pub fn missing_end(&self, end: &[u8]) -> Option<Error> {
        let root = self.root.as_ref().filter(|root| !root.closes_in(end))?;
        let message = format!("the XML is truncated: it ends before its element {} is closed", quoted(root.name()));
        Some(Error::new(ErrorCode::Corrupt, message))
    }
}

/// `solutions`, `EASY_SOLUTIONS` or `hardAnswers`.
fn is_list_of_solutions(list: Label<'_>) -> bool {
    let name = list.text.to_ascii_lowercase();
    let has = |word: &str| memchr::memmem::find(&name, word.as_bytes()).is_some();
    has("solution") || has("answer") || (has("solved") && !has("unsolved"))
}

/// Whether a third of `grids` have blanks, and stand in no list of solutions.
fn has_puzzles(grids: &[Item<'_>], spelling: Spelling) -> bool {
    let (mut puzzles, mut is_among_solutions) = (0, false);
    for grid in grids {
        is_among_solutions = grid.list.or(grid.name).map_or(is_among_solutions, is_list_of_solutions);
        puzzles += usize::from(!is_among_solutions && grid.value().is_some_and(|value| has_blanks(value, spelling)));
    }
    3 * puzzles >= grids.len()
}

/// The first items of `head`. The last may be cut short, unless the head is the whole text.
fn first_items<'h>(head: Head<'h>, most: usize, spelling: Spelling, expected: &Expectations) -> Vec<Item<'h>> {
    // A whole file may be on one line.
    let mut items: Vec<Item<'h>> = Items::new(head.text, true, spelling, expected).take(most).collect();
    if items.len() < most && head.extent != Extent::Whole {
        items.pop();
    }
    items
}

pub(super) fn detect<'h>(head: Head<'h>, signs: &Signs, request: Request<'_>) -> Result<TextLayout<'h>, Refusal> {
    let spelling = request.spelling();
    let grids = first_items(head, SAMPLED_ITEMS, spelling, &Expectations::default());
    head.require_sample(grids.len() / 2)?;
    let Some(first_grid) = grids.first() else { return Err(Refusal::NoGrids) };
    let GridNames { names, are_columns, is_ordered } = GridNames::of(&grids, request);
    let mut expected = Expectations { names, has_pure_lists: true, line_start: None, may_be_log: !signs.is_code };
    expected.has_pure_lists = has_pure_lists(&first_items(head, SAMPLED_ITEMS, spelling, &expected));
    expected.line_start = usual_line_start(head.text, &grids);
    let items = first_items(head, SAMPLED_ITEMS, spelling, &expected);

    // If the first record lacks its first grid, the grids alone give the names in another order.
    if are_columns
        && let Some(name) = items.first().and_then(|item| item.name)
        && let Some(first) = expected.names.iter().position(|known| known.is_name_of(name))
        && matches!(items[0].content, Content::Lost(_))
    {
        expected.names.rotate_left(first);
    }

    let are_solutions = |name: &items::GridName| Name::of(&name.text).is_label();
    let is_in_turn = !are_columns
        && may_be_in_turn(request)
        && !expected.names.iter().any(are_solutions)
        && are_in_turn(items.iter().filter_map(Item::value), spelling);
    let names = if are_columns {
        expected.names.iter().map(|name| Name::of(&name.text)).collect()
    } else if is_in_turn {
        vec![Name::default(); 2]
    } else {
        vec![name_of_lone_column(&expected, &grids, request)]
    };
    let allows_lists = are_columns || is_in_turn || request.options.only.is_some() || !has_puzzles(&grids, spelling);
    let lists_need = (!allows_lists).then(|| request.options.word(Setting::Only(Role::Puzzle)));
    let last_start = grids.last().unwrap_or(first_grid).value_start;
    let root = if is_xml(head.text) { Root::of(&head.text[..last_start]) } else { None };
    let layout = LabelledLayout {
        spelling,
        names,
        is_in_turn,
        has_columns: are_columns,
        is_ordered,
        expected,
        lists_need,
        root,
    };
    if let Some((item, error)) = grids.iter().find_map(|item| Some((item, layout.unpaired_list(item)?))) {
        return Err(error.at_line(head.line_of(item.place.start)).into());
    }
    let first = items.first().unwrap_or(first_grid);
    let first = first.list.map_or(first.place.start, |list| list.start.min(first.place.start));
    let body = last_line_start(&head.text[..first]);
    Ok(TextLayout { records: RecordLayout::Labelled(Box::new(layout)), body, titles: Vec::new() })
}

/// Whether the text's lists have nothing but grids, so that any other string in one is a lost grid. In
/// `Level("easy", "0043…")` it is not. `items` were found on the assumption that they do.
fn has_pure_lists(items: &[Item<'_>]) -> bool {
    let unnamed = || items.iter().filter(|item| item.name.is_none());
    let grids = unnamed().filter(|item| matches!(item.content, Content::Grid(_))).count();
    let others = unnamed().filter(|item| matches!(item.content, Content::Lost(_))).count();
    3 * others < grids || (others == 1 && grids > 2)
}

/// What most of the strings with no name have before them on their lines, if it is more than a list's frame shows.
fn usual_line_start(text: &[u8], grids: &[Item<'_>]) -> Option<Vec<u8>> {
    let (mut starts, mut last_end) = (Vec::new(), 0);
    for item in grids {
        let before = &text[std::mem::replace(&mut last_end, item.place.end)..item.value_start];
        let Some(line_end) = memchr::memrchr2(b'\n', b'\r', before) else { continue };
        let is_string = matches!(&item.content, Content::Grid(grid) if grid.division == Division::String);
        let start: Vec<u8> = before[line_end + 1..].iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
        let is_frame = item.frame != Frame::None
            && !start.iter().any(u8::is_ascii_alphabetic)
            && before[line_end + 1..].trim_ascii_start().len() <= item.value_start - item.place.start;
        starts.push((is_string && item.name.is_none() && !is_frame).then_some(start));
    }
    let usual = commonest(&starts.iter().collect::<Vec<_>>())?;
    let count = starts.iter().filter(|start| *start == usual).count();
    if count > 1 && 2 * count > starts.len() { usual.clone() } else { None }
}

/// The one name that its grids have, or that of their list if it says what they are.
fn name_of_lone_column(expected: &Expectations, grids: &[Item<'_>], request: Request<'_>) -> Name {
    let mut with_meaning = expected.names.iter().filter(|name| request.gives_meaning_to(&name.text));
    match (&expected.names[..], with_meaning.next(), grids[0].list) {
        ([name], ..) | (_, Some(name), _) => Name::of(&name.text),
        ([], _, Some(list)) if request.knows(list.text) => Name::of(list.text),
        _ => Name::default(),
    }
}
