//! Reads backwards from a grid to its name: a key, an attribute, a tag or a label.

use super::comments::without_last_comment;
use super::grids::Division;
use crate::detect::columns::Meaning;
use crate::detect::layout::skipped_lines::is_fence;
use crate::lines::last_line_start;
use crate::text::is_among;

/// How far before a grid its name may start.
pub const REACH: usize = 400;

/// These say how a value is stored or shown, and not what it is.
const PLAIN_TAGS: [&str; 12] =
    ["item", "string", "array", "value", "td", "li", "code", "pre", "span", "div", "b", "strong"];

pub const ROW_TAGS: [&str; 3] = ["row", "line", "r"];

/// A name, and where it stands in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'t> {
    pub text: &'t [u8],
    pub start: usize,
    pub sign: Sign,
}

/// What ties a name to its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Colon,
    Equals,
    Tag,
    /// `Solution` at the start of a line, with no sign.
    None,
}

/// What marks a grid as one item of a list. The items beside it have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame<'t> {
    None,
    Quote(u8),
    Bracket(u8),
    /// The line up to its bullet: `  -`.
    Bullet(&'t [u8]),
    /// The tag's name.
    Tag(&'t [u8]),
}

/// What stands before a grid.
pub struct Lead<'t> {
    /// Where the grid starts, with its quotes and brackets.
    pub start: usize,
    pub name: Option<Label<'t>>,
    /// The name of the list in which it is the first item.
    pub list: Option<Label<'t>>,
    pub frame: Frame<'t>,
    /// How many of the brackets before it are its own.
    pub brackets: usize,
}

/// `before` is the text up to the grid's first cell, and `closers` is how many brackets close after its last.
pub fn lead<'t>(before: &'t [u8], closers: usize, division: Division) -> Lead<'t> {
    let reach = before.len().saturating_sub(REACH);
    let mut lead = lead_within(&before[reach..], closers, division);
    lead.start += reach;
    for label in [&mut lead.name, &mut lead.list].into_iter().flatten() {
        label.start += reach;
    }
    lead
}

fn lead_within(before: &[u8], closers: usize, division: Division) -> Lead<'_> {
    let mut lead = Lead { start: before.len(), name: None, list: None, frame: Frame::None, brackets: 0 };
    let mut text = without_space(before);
    if let Some((quote, rest)) = opening_quote(text, before.len() - text.len()) {
        (lead.frame, lead.start, text) = (Frame::Quote(quote), rest.len(), without_space(rest));
    }
    // The first row has a bullet of its own, and so has the first cell if each has a line.
    let (mut is_in_list, has_rows) = (false, matches!(division, Division::Rows | Division::Cells));
    let mut own_bullets = usize::from(has_rows) + usize::from(division == Division::Cells);
    loop {
        if let [rest @ .., bracket @ (b'[' | b'(' | b'{')] = text {
            is_in_list |= lead.brackets == closers;
            text = without_callee(rest);
            if !is_in_list {
                (lead.frame, lead.start, lead.brackets) = (Frame::Bracket(*bracket), text.len(), lead.brackets + 1);
            }
        } else if let Some(rest) = before_bullet(text) {
            if own_bullets > 0 && lead.brackets < 2 {
                (lead.frame, own_bullets) = (Frame::None, own_bullets - 1);
            } else if !std::mem::replace(&mut is_in_list, true) {
                lead.frame = Frame::Bullet(&text[last_line_start(text)..]);
            }
            text = rest;
        } else if let Some(tag) = last_tag(text).filter(|tag| tag.is_plain() || (has_rows && tag.is_row())) {
            if !is_in_list && !tag.is_row() && !tag.is_closing {
                is_in_list = matches!(lead.frame, Frame::Tag(_)) || !is_named(without_space(&text[..tag.start]));
                if !matches!(lead.frame, Frame::Tag(_)) {
                    (lead.frame, lead.start) = (Frame::Tag(tag.name), tag.start);
                }
            }
            text = &text[..tag.start];
        } else {
            break;
        }
        text = without_space(text);
    }
    if is_in_list {
        lead.list = signed_name(text);
    } else {
        lead.name = signed_name(text).or_else(|| lone_word(text));
    }
    lead
}

/// Whether a plain tag after `text` holds the value of a key, as in `<key>puzzle</key><string>` or `Puzzle: <code>`.
fn is_named(text: &[u8]) -> bool {
    text.ends_with(b"</key>") || text.ends_with(b":") || text.ends_with(b":</b>") || text.ends_with(b":</strong>")
}

/// The name of the value that follows `before`, which ends with a sign.
pub fn name_at_sign(before: &[u8]) -> Option<Label<'_>> {
    let reach = before.len().saturating_sub(REACH);
    let near = &before[reach..];
    let name = if let Some(inside) = near.strip_suffix(b"/>") {
        let start = memchr::memrchr(b'<', inside)?;
        Label { text: inside[start + 1..].trim_ascii_end(), start, sign: Sign::Tag }
    } else if near.ends_with(b">") && !near.ends_with(b"=>") {
        if last_tag(near)?.is_closing {
            return None;
        }
        lead_within(near, 0, Division::String).name?
    } else {
        signed_name(near)?
    };
    Some(Label { start: reach + name.start, ..name })
}

/// `text` without what may stand between a name and its grid: spaces, comments, the top of a drawing, a code fence,
/// and the marks that start a long string in YAML, XML or Python.
fn without_space(mut text: &[u8]) -> &[u8] {
    const MARKS: [&[u8]; 7] = [b"<![CDATA[", b" |-", b" |+", b" >-", b"\\", b"**", b"\xC2\xA0"];
    loop {
        let shorter = match text {
            [rest @ .., b' ' | b'\t' | b'|'] if !text.ends_with(b"<![CDATA[") => rest,
            [rest @ .., b'\n' | b'\r'] => {
                let (above, line) = rest.split_at(last_line_start(rest));
                let is_drawn = line.len() > 3 && line.iter().all(|byte| b"+-=| \t".contains(byte) || !byte.is_ascii());
                // 0x94 is in most of the box-drawing characters, such as `─`.
                let is_rule = is_drawn && (line.contains(&b'-') || line.contains(&0x94) || line.contains(&b'='));
                if is_fence(line) || is_rule { above } else { &rest[..above.len() + without_last_comment(line).len()] }
            }
            // A box-drawing character.
            [rest @ .., 0xE2, 0x94 | 0x95, _] => rest,
            [rest @ .., b' ', b'>'] if rest.ends_with(b":") => rest,
            _ => match MARKS.iter().find_map(|mark| text.strip_suffix(*mark)) {
                Some(rest) => rest,
                None => return text,
            },
        };
        text = shorter;
    }
}

/// The quote that opens a string at the end of `text`, and what stands before it. `space` is how many bytes follow.
fn opening_quote(text: &[u8], space: usize) -> Option<(u8, &[u8])> {
    if let Some(rest) = text.strip_suffix(b"&quot;").or(text.strip_suffix("“".as_bytes())) {
        return Some((b'"', rest));
    }
    let quote = *text.last().filter(|byte| b"\"'`".contains(byte))?;
    let rest = &text[..text.iter().rposition(|&byte| byte != quote).map_or(0, |last| last + 1)];
    // In `"easy" 0043…` it closes one, and `""` is a whole one.
    let is_prefixed = matches!(rest, [b'r' | b'b' | b'L'] | [.., b' ' | b'(' | b'=' | b'[', b'r' | b'b' | b'L']);
    let is_empty_string = text.len() - rest.len() == 2;
    if space > 0 && (is_empty_string || (!is_prefixed && rest.last().is_some_and(u8::is_ascii_alphanumeric))) {
        return None;
    }
    let prefix = match rest {
        [.., b'r', b'#'] => 2,
        [.., b'@' | b'\\'] => 1,
        _ => usize::from(is_prefixed),
    };
    Some((quote, &rest[..rest.len() - prefix]))
}

/// What stands before the bullet that ends `text`.
fn before_bullet(text: &[u8]) -> Option<&[u8]> {
    let [rest @ .., b'-' | b'*'] = text else { return None };
    rest[last_line_start(rest)..].iter().all(|byte| b" \t-".contains(byte)).then_some(rest)
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | 0x80..)
}

/// `text` without the function or the type before a bracket: `Grid.parse`, `vec!`, `new int[][] ` or `[9][9]int`.
fn without_callee(mut text: &[u8]) -> &[u8] {
    let typed = text.trim_ascii_end();
    text = typed.strip_suffix(b"[]").or(typed.strip_suffix(b"[,]")).unwrap_or(text);
    loop {
        let shorter = match text {
            [rest @ .., b':', b':'] | [rest @ .., b'.' | b'!' | b'&' | b'@' | b'_'] => Some(rest),
            [rest @ .., last] if last.is_ascii_alphanumeric() => Some(rest),
            _ => without_index(text).or_else(|| without_generics(text)),
        };
        match shorter {
            Some(shorter) => text = shorter,
            None => return text.strip_suffix(b"new ").or(text.strip_suffix(b"const ")).unwrap_or(text),
        }
    }
}

/// `text` without the `[9]`, `[N]` or `[]` that ends it.
fn without_index(text: &[u8]) -> Option<&[u8]> {
    let inside = text.strip_suffix(b"]")?;
    let open = inside.iter().rposition(|byte| !byte.is_ascii_alphanumeric() && !b"_.+*".contains(byte))?;
    (inside[open] == b'[').then(|| &text[..open])
}

/// `text` without the `<Int>` or `<List<int>>` that ends it.
fn without_generics(text: &[u8]) -> Option<&[u8]> {
    if !text.ends_with(b">") {
        return None;
    }
    let start =
        text.iter().rposition(|byte| !byte.is_ascii_alphanumeric() && !b"<>".contains(byte)).map_or(0, |it| it + 1);
    let open = start + memchr::memchr(b'<', &text[start..])?;
    // In `<row>[5, 3, …` it is a tag.
    let is_assigned = matches!(text[..open].trim_ascii_end().last(), Some(b'=' | b':' | b',' | b'['));
    (open > start || is_assigned).then(|| &text[..open])
}

struct Tag<'t> {
    start: usize,
    name: &'t [u8],
    is_closing: bool,
    /// The name that an attribute gives it, with its place: `<string name="easy_1">` or `<td class="solution">`.
    given_name: Option<(usize, &'t [u8])>,
}

impl Tag<'_> {
    fn is_plain(&self) -> bool {
        let is_emphasis = matches!(self.name, b"b" | b"strong");
        self.given_name.is_none() && is_among(self.name, &PLAIN_TAGS) && (is_emphasis || !self.is_closing)
    }

    fn is_row(&self) -> bool {
        !self.is_closing && is_among(self.name, &ROW_TAGS)
    }
}

/// The tag that ends `text`.
fn last_tag(text: &[u8]) -> Option<Tag<'_>> {
    let inside = text.strip_suffix(b">")?;
    let start = memchr::memrchr2(b'<', b'>', inside).filter(|&at| inside[at] == b'<')?;
    let is_closing = inside.get(start + 1) == Some(&b'/');
    let name = inside[start + 1 + usize::from(is_closing)..].split(u8::is_ascii_whitespace).next()?;
    if !name.first()?.is_ascii_alphabetic() || inside.ends_with(b"/") {
        return None;
    }
    let mut given_name = None;
    let quotes: Vec<usize> = memchr::memchr2_iter(b'"', b'\'', &inside[start..]).map(|at| start + at).collect();
    for [open, close] in quotes.as_chunks().0 {
        let (before, value) = (&inside[..*open], &inside[open + 1..*close]);
        let is_name = before.ends_with(b" name=") && name.starts_with(b"string");
        if is_name || (Meaning::of(name).is_none() && matches!(Meaning::of(value), Some(Meaning::Role(_)))) {
            given_name = Some((open + 1, value));
        }
    }
    Some(Tag { start, name, is_closing, given_name })
}

/// The name before the `:`, the `=` or the `>` that ends `text`.
fn signed_name(text: &[u8]) -> Option<Label<'_>> {
    match text {
        [key @ .., b':', b'='] | [key @ .., b'=', b'>'] | [key @ .., b'='] => assigned_name(key),
        // The second is a full-width colon.
        [key @ .., b':'] | [key @ .., 0xEF, 0xBC, 0x9A] => phrase(key),
        _ => tag_name(text),
    }
}

/// `puzzle` in `<puzzle id="3">`, or in a property list's `<key>puzzle</key>`.
fn tag_name(text: &[u8]) -> Option<Label<'_>> {
    if let Some(key) = text.strip_suffix(b"</key>") {
        let start = memchr::memrchr(b'>', key)? + 1;
        return Some(Label { text: &key[start..], start, sign: Sign::Tag });
    }
    let tag = last_tag(text).filter(|tag| !tag.is_closing)?;
    let without_prefix = tag.name.rsplit(|&byte| byte == b':').next()?;
    let (start, text) = tag.given_name.unwrap_or((tag.start, without_prefix));
    Some(Label { text, start, sign: Sign::Tag })
}

/// `puzzle` in `?puzzle`, `int puzzle[9][9] `, `const puzzle: [[u8; 9]; 9] ` and `bank["puzzle"] `.
fn assigned_name(key: &[u8]) -> Option<Label<'_>> {
    let is_in_type = |byte: &u8| byte.is_ascii_alphanumeric() || b" _&'[]<>;?.".contains(byte);
    let typed = key.iter().rposition(|byte| !is_in_type(byte)).filter(|&at| key[at..].starts_with(b": "));
    let mut key = match typed {
        Some(colon) if key.ends_with(b" ") => &key[..colon],
        _ => key.trim_ascii_end(),
    };
    while let Some(rest) = without_index(key) {
        key = rest;
    }
    last_word(key, Sign::Equals, is_in_name)
}

/// The words before a colon, without emphasis or a note in brackets: `Model answer 3` in `**Model answer 3** (easy)`.
fn phrase(key: &[u8]) -> Option<Label<'_>> {
    let mut key = key.trim_ascii_end();
    if key.ends_with(b")")
        && let Some(open) = memchr::memrchr3(b'(', b'\n', b'\r', key).filter(|&at| key[at] == b'(')
    {
        key = key[..open].trim_ascii_end();
    }
    last_word(key, Sign::Colon, |byte| is_in_name(byte) || matches!(byte, b' ' | b'#'))
}

/// The name that ends `key`, from its first letter on.
fn last_word(key: &[u8], sign: Sign, is_part: impl Fn(u8) -> bool) -> Option<Label<'_>> {
    let key = &key[..key.iter().rposition(|byte| !b"\"'*]\\".contains(byte))? + 1];
    // The number of `puzzle.17` is a part of its name.
    let start = stem(key).iter().rposition(|&byte| !is_part(byte)).map_or(0, |at| at + 1);
    let start = start + key[start..].iter().position(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())?;
    Some(Label { text: &key[start..], start, sign })
}

/// `Solution` or `Puzzle 3`, alone at the start of a line. Only a role's name counts without a sign.
fn lone_word(text: &[u8]) -> Option<Label<'_>> {
    let line = text[last_line_start(text)..].trim_ascii_start();
    let line = line.strip_prefix(b"#define ").unwrap_or(line);
    let has_role = matches!(Meaning::of(stem(line)), Some(Meaning::Role(_)));
    has_role.then_some(Label { text: line, start: text.len() - line.len(), sign: Sign::None })
}

/// What `puzzle_1`, `puzzle2` and `Puzzle #3` have in common.
pub fn stem(name: &[u8]) -> &[u8] {
    &name[..name.iter().rposition(|byte| !byte.is_ascii_digit() && !b" _-#.".contains(byte)).map_or(0, |at| at + 1)]
}
