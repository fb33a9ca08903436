//! Tells labelled text from a table and from blocks.
//!
//! The difference is what becomes of a line with no grid: labelled text skips it, and the others report it. So a text
//! is labelled only if something about its grids shows that such lines belong there.

use super::columns::GridNames;
use super::comments::{is_comment_line, without_last_comment};
use super::items::{Content, Expectations, Item};
use super::markup::{MODEL_TAGS, is_xml};
use super::names::{Frame, Sign};
use super::{SAMPLED_ITEMS, first_items};
use crate::detect::failure::mentions_failure;
use crate::detect::layout::head::Head;
use crate::detect::layout::skipped_lines::is_fence;
use crate::detect::layout::table::SplitHead;
use crate::detect::layout::turns::{Turn, count_pairs};
use crate::detect::{Purpose, Request};
use crate::grid::Spelling;
use crate::lines::{last_line_start, lines};
use crate::text::is_among;

/// So many grids show whether they stand bare.
const FIRST_ITEMS: usize = 8;

/// How a grid stands in its text, from the least sign of labelled text to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Context {
    Bare,
    /// After `Solution:` at the start of a line, as a solver may print it.
    Label,
    /// After a tag, a bullet, `=` or an indented key, in a link, or inside brackets that are not its own.
    Markup,
}

/// What the start of a text shows of being labelled.
pub struct Signs {
    /// It is XML or source code, whatever else it may look like.
    pub is_code: bool,
    /// It has headings, and its grids are marked as code.
    is_markdown: bool,
    /// How most of its grids stand.
    context: Context,
    /// Its grids have names that take turns, such as `puzzle` and `solution`.
    has_columns: bool,
    /// They are pairs in turn too, so they need no names.
    is_in_turn: bool,
    /// It has other `key: value` lines between its grids.
    has_other_keys: bool,
    /// Most of its lines have a grid, from the first or from a header on.
    has_line_for_each: bool,
    /// Most of its grids are full, and so a table finds them among words too.
    has_full_grids: bool,
}

impl Signs {
    /// `None` if the text's grids stand bare, or if the user has said how to read it.
    pub fn of(head: Head<'_>, request: Request<'_>) -> Option<Signs> {
        if request.options.extract || request.delimiter(head.text).is_some() {
            return None;
        }
        let (spelling, nothing) = (request.spelling(), Expectations::default());
        let first = first_items(head, FIRST_ITEMS, spelling, &nothing);
        let is_code = is_xml(head.text)
            || first.first().is_some_and(|item| is_in_code(head.text, item) || is_in_statement(head.text, item));
        let mut contexts: Vec<Context> = first.iter().map(|item| context_of(head.text, item)).collect();
        contexts.sort_unstable();
        let context = contexts.get(contexts.len().saturating_sub(1) / 2).copied().unwrap_or(Context::Bare);
        let is_markdown = first.first().is_some_and(|item| is_in_markdown(head.text, item));
        if !is_code && ((context == Context::Bare && !is_markdown) || is_model_output(head.text, &first)) {
            return None;
        }
        let items = first_items(head, SAMPLED_ITEMS, spelling, &nothing);
        let has_columns = GridNames::of(&items, request).are_columns;
        // In a score, each line of a lone column is an answer, and one with no grid is a wrong one.
        if request.purpose == Purpose::Score && !has_columns && !is_code {
            return None;
        }
        let turns: Vec<Turn> = items.iter().filter_map(Item::value).map(|value| Turn::of(value, spelling)).collect();
        Some(Signs {
            is_code,
            is_markdown,
            context,
            has_columns,
            is_in_turn: count_pairs(&turns).is_some(),
            has_other_keys: has_other_keys(head.text, &items),
            has_line_for_each: has_line_for_each(head.text, &items, spelling),
            has_full_grids: 2 * turns.iter().filter(|&&turn| turn == Turn::Full).count() > turns.len(),
        })
    }

    /// Whether the text is labelled, though each row of its grids has a line. `Grid 1:` above each is only a title.
    pub fn outweigh_blocks(&self) -> bool {
        self.is_code || self.is_markdown || self.context == Context::Markup || (self.has_columns && !self.is_in_turn)
    }

    /// Whether the text is labelled, though `table` has a way to split it.
    pub fn outweigh_table(&self, table: &SplitHead<'_>) -> bool {
        if self.is_code || self.is_markdown {
            return true;
        }
        if table.has_plain_header() || table.is_mostly_quoted_prose() {
            return false;
        }
        // With `easy: 0043…` or `solution=8643…` on most lines, a line without a grid is a record that failed.
        let is_table = self.has_line_for_each && (table.is_mostly_grids() || self.has_full_grids);
        self.has_columns || self.has_other_keys || (self.context == Context::Markup && !is_table)
    }
}

/// Whether a statement opens above the first grid, as `BANK = [` does, or assigns it, as `easy = "0043…"` does.
fn is_in_code(text: &[u8], first: &Item<'_>) -> bool {
    let starts_statement =
        |line: &[u8]| line.trim_ascii_start().first().is_some_and(|it| it.is_ascii_alphabetic() || *it == b'$');
    let (mut quotes, above) = (0, &text[..first.place.start]);
    for line in lines(above).filter(|line| line.next > line.start + line.text.len()) {
        let statement = without_last_comment(line.text).trim_ascii_end();
        let opens_string = statement.contains(&b'=')
            && matches!(statement, [.., b'"', b'"', b'"'] | [.., b'\'', b'\'', b'\''] | [.., b'`']);
        // A prompt in a table's quotes may end in a bracket too.
        let is_in_quotes = quotes % 2 == 1;
        quotes += memchr::memchr_iter(b'"', statement).count();
        let opens_list = matches!(statement, [.., b'[' | b'{' | b'('] | [.., b' ', b'=']) && quotes % 2 == 0;
        if !is_in_quotes && starts_statement(statement) && (opens_list || opens_string) {
            return true;
        }
    }
    let Some(name) = first.name.or(first.list).filter(|name| name.sign == Sign::Equals) else { return false };
    let assignment = &text[name.start..first.place.end];
    quotes % 2 == 0
        && first.frame != Frame::None
        && memchr::memmem::find(assignment, b" =").is_some()
        && !line_before(text, name.start).contains(&b'"')
}

/// Whether the first grid is a string in a statement of one line, as in `INSERT INTO bank VALUES ('4839…');`.
fn is_in_statement(text: &[u8], first: &Item<'_>) -> bool {
    let before = line_before(text, first.value_start);
    let from_line_start = &text[first.value_start - before.len()..];
    let line = lines(from_line_start).next().map_or(&[][..], |line| without_last_comment(line.text)).trim_ascii();
    line.first().is_some_and(u8::is_ascii_alphabetic)
        && before.contains(&b'(')
        && matches!(line, [.., b'\'' | b'"', b')', b';'])
}

/// Whether the text starts with a heading, and has its first grid in backticks, or in a fence under a further heading.
fn is_in_markdown(text: &[u8], first: &Item<'_>) -> bool {
    if !text.starts_with(b"# ") {
        return false;
    }
    let above = || lines(&text[..first.value_start]).map(|line| line.text);
    let is_fenced = above().filter(|line| is_fence(line)).count() % 2 == 1;
    first.frame == Frame::Quote(b'`') || (is_fenced && above().any(|line| line.starts_with(b"## ")))
}

fn has_line_for_each(text: &[u8], items: &[Item<'_>], spelling: Spelling) -> bool {
    let (Some(first), Some(last)) = (items.first(), items.last()) else { return false };
    let end = if items.len() < SAMPLED_ITEMS { text.len() } else { last.place.end };
    let filled = lines(&text[..end]).filter(|line| !line.text.is_empty() && !is_comment_line(line.text, spelling));
    let (above, below): (Vec<_>, Vec<_>) = filled.partition(|line| line.next <= first.place.start);
    let may_be_header = |line: &[u8]| !line.contains(&b'=') && line.iter().any(|byte| b",;\t".contains(byte));
    let has_header = matches!(above[..], [line] if may_be_header(line.text));
    (above.is_empty() || has_header) && items.len() <= below.len() && 2 * items.len() > below.len()
}

/// The line up to `at`, or its last bytes if it is very long.
fn line_before(text: &[u8], at: usize) -> &[u8] {
    let near = &text[at.saturating_sub(4 << 10)..at];
    &near[last_line_start(near)..]
}

fn context_of(text: &[u8], item: &Item<'_>) -> Context {
    let before = line_before(text, item.place.start);
    if !matches!(item.content, Content::Grid(_)) {
        return Context::Bare;
    }
    if let Some(name) = item.name {
        let is_quoted = matches!(item.frame, Frame::Quote(_));
        let line = lines(&text[item.place.clone()]).nth(1).map_or(&[][..], |line| line.text);
        // YAML indents the rows of a grid below their key.
        let is_indented =
            before.starts_with(b"  ") || before.starts_with(b"- ") || line.trim_ascii_start().starts_with(b"- [");
        let is_block = lines(&text[item.place.clone()]).next().is_some_and(|line| line.text.ends_with(b"|"));
        let is_markup = matches!(name.sign, Sign::Equals | Sign::Tag) || is_quoted || is_indented || is_block;
        return if is_markup && name.sign != Sign::None { Context::Markup } else { Context::Label };
    }
    let word = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_in_link = memchr::memmem::find(word, b"://").is_some() && matches!(word.last(), Some(b'/' | b'?' | b'#'));
    let depth = |bytes: &[u8]| before.iter().filter(|byte| bytes.contains(byte)).count();
    let is_in_brackets = matches!(item.frame, Frame::Quote(_)) && depth(b"[({") > depth(b"])}");
    let is_argument = matches!(item.frame, Frame::Bracket(_)) && text[item.place.start].is_ascii_alphabetic();
    let is_marked = matches!(item.frame, Frame::Bullet(_) | Frame::Tag(_) | Frame::Quote(b'`')) || item.list.is_some();
    if is_in_link || is_in_brackets || is_argument || is_marked { Context::Markup } else { Context::Bare }
}

/// `<think>…</think><answer>0043…</answer>` on each line is a model's answers, which are read as prose.
fn is_model_output(text: &[u8], first: &[Item<'_>]) -> bool {
    let is_model_tag =
        |item: &Item<'_>| item.name.is_none_or(|name| name.sign == Sign::Tag && is_among(name.text, &MODEL_TAGS));
    let start = &text[..first.last().map_or(0, |item| item.place.end)];
    (first.iter().any(|item| item.name.is_some()) && first.iter().all(is_model_tag))
        || memchr::memmem::find(start, b"<think").is_some()
}

/// Whether most grids have a line such as `level: 3` between them and the next.
fn has_other_keys(text: &[u8], items: &[Item<'_>]) -> bool {
    let is_key = |line: &[u8]| {
        let key = line.trim_ascii_start().split(|&byte| byte == b':').next().unwrap_or_default();
        line.contains(&b':') && key.iter().any(u8::is_ascii_alphabetic) && !mentions_failure(key)
    };
    let between = items.windows(2).map(|two| &text[two[0].place.end..two[1].place.start]);
    let with_key = between.filter(|gap| lines(gap).skip(1).any(|line| is_key(line.text))).count();
    2 * with_key >= items.len().max(1)
}
