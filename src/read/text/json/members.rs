//! A top object whose members hold the records: `{"train": [...], "test": [...], "version": 2}`.
//!
//! Each such member is a dataset, and its name depends on whether there are others. So the object
//! is walked once for its members, and each array is then read as a document of its own.

use std::io::Read;
use std::ops::Range;

use super::document::{self, Next};
use crate::detect::columns::Name;
use crate::detect::grids::search;
use crate::detect::layout::json::{self, Container, is_list_of_failures, is_list_of_records, member_holds_grids};
use crate::detect::layout::{Extent, is_skipped_in_json};
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::grid::{Notation, Role, Spelling, Value};
use crate::io::{Content, Encoding, Region, Stream, Text};
use crate::json::framing::{corrupt, item_end, items};
use crate::json::{Json, Node, SyntaxError, string_end, unescape};
use crate::lines::{count_line_ends, lines};
use crate::read::Visitor;
use crate::read::text::{dataset, detect, head};
use crate::records::Dialect;
use crate::text::{excerpt, quoted};

/// Enough of a member to see whether it holds records.
const MEMBER_START: usize = 1 << 20;

/// Whether `stream` is one object that has an array of records in a member.
pub fn has_records_in_members(stream: &mut Stream<'_>, request: Request<'_>) -> bool {
    let mut length = head::FIRST_LENGTH;
    loop {
        let head = head::of(stream, length);
        match json::has_records_in_members(head, request) {
            Some(answer) => return answer,
            None if head.extent == Extent::Partial => length = head::next_length(head),
            None => {}
        }
    }
}

/// The end of a member that was not read to its end.
const UNFINISHED: u64 = u64::MAX;

struct Member {
    key: Vec<u8>,
    /// Its value's place in the text, and the lines on which that starts and ends.
    place: Range<u64>,
    lines: Range<u64>,
    /// Its value, unless that is an array of records.
    other: Option<Vec<u8>>,
}

/// Reads a top object member by member.
struct Walk<'a> {
    stream: Stream<'a>,
    offset: u64,
    line: u64,
    members: Vec<Member>,
}

impl Walk<'_> {
    fn skip(&mut self, length: usize) {
        // A CRLF is never cut in two, since every skip ends at a bracket, a comma or a value.
        self.line += count_line_ends(&self.stream.buffered()[..length]);
        self.offset += length as u64;
        self.stream.skip(length);
    }

    /// Gives `find` ever more text, until it finds what it looks for.
    fn find<T>(&mut self, find: impl Fn(&[u8]) -> Result<Option<T>, Error>) -> Result<T, Error> {
        let mut length = 1;
        loop {
            let text = self.stream.peek(length);
            if let Some(found) = find(text)? {
                return Ok(found);
            }
            length = 2 * text.len().max(1);
            match self.stream.end() {
                Some(end) => return Err(end.clone().err().unwrap_or(corrupt(SyntaxError::Unfinished))),
                None if length > 2 * RECORD_LIMIT => return Err(Error::record_too_long()),
                None => {}
            }
        }
    }

    /// Skips to the next byte that is no space, and returns it.
    fn next(&mut self) -> Result<u8, Error> {
        let (at, byte) = self.find(|text| Ok(Json::on_many_lines(text).next(0).ok()))?;
        self.skip(at);
        Ok(byte)
    }

    fn expect(&mut self, byte: u8, what: &'static str) -> Result<(), Error> {
        if self.next()? != byte {
            return Err(corrupt(SyntaxError::Expected(what)));
        }
        self.skip(1);
        Ok(())
    }

    fn object(&mut self, request: Request<'_>) -> Result<(), Error> {
        self.expect(b'{', "`{`")?;
        loop {
            self.member(request)?;
            if self.next()? == b'}' {
                self.skip(1);
                break;
            }
            self.expect(b',', "`,` or `}`")?;
        }
        let mut rest = Vec::new();
        self.stream.by_ref().take(RECORD_LIMIT as u64).read_to_end(&mut rest).map_err(Error::reading)?;
        let is_stray = |line: &[u8]| {
            !is_skipped_in_json(line, request.spelling()) || search(Value::text(line), request.spelling()).is_some()
        };
        match lines(&rest).find(|line| is_stray(line.text)) {
            Some(line) => {
                Err(Error::new(ErrorCode::Corrupt, format!("text follows the end of the JSON: {}", quoted(line.text))))
            }
            None if rest.len() == RECORD_LIMIT => Err(Error::record_too_long()),
            None => {
                self.line += (lines(&rest).count() as u64).saturating_sub(1);
                Ok(())
            }
        }
    }

    fn member(&mut self, request: Request<'_>) -> Result<(), Error> {
        let unless_unfinished = |found: Result<usize, SyntaxError>| match found {
            Err(SyntaxError::Unfinished) => Ok(None),
            found => found.map(Some).map_err(corrupt),
        };
        if self.next()? != b'"' {
            return Err(corrupt(SyntaxError::Expected("a key in double quotes")));
        }
        let end = self.find(|text| unless_unfinished(string_end(text, 0)))?;
        let key = unescape(&self.stream.buffered()[1..end - 1], &mut Vec::new()).to_vec();
        self.skip(end);
        self.expect(b':', "`:`")?;
        let is_array = self.next()? == b'[';
        let start = self.stream.peek(MEMBER_START);
        let start = &start[..start.len().min(MEMBER_START)];
        // A value that is nested too deep is refused where it is skipped.
        let start = &start[..item_end(start).unwrap_or(None).unwrap_or(start.len())];
        let has_records = is_array && is_list_of_records(start, request);
        self.members.push(Member { key, place: self.offset..UNFINISHED, lines: self.line..self.line, other: None });
        let other = if has_records {
            self.skip_records(request.spelling())?;
            None
        } else {
            let member = self.members.pop();
            let length = self.find(|text| Ok(item_end(text)?))?;
            let value = self.stream.buffered()[..length].trim_ascii_end().to_vec();
            let end = Json::on_many_lines(&value).value_end(0, 1).map_err(corrupt)?;
            self.skip(end);
            self.members.extend(member);
            Some(value)
        };
        if let Some(member) = self.members.last_mut() {
            (member.place.end, member.lines.end, member.other) = (self.offset, self.line, other);
        }
        Ok(())
    }

    fn skip_records(&mut self, spelling: Spelling) -> Result<(), Error> {
        self.skip(1);
        loop {
            let (length, has_ended) = self.find(|text| {
                let mut at = 0;
                loop {
                    match Container::Array.next(text, at, spelling)? {
                        Next::Record(record) => at = record.end,
                        Next::End(end) => return Ok(Some((end + 1, true))),
                        Next::Unfinished(_) => return Ok((at > 0).then_some((at, false))),
                    }
                }
            })?;
            self.skip(length);
            if has_ended {
                return Ok(());
            }
        }
    }
}

/// `text` starts with an object that has records in at least one member.
pub fn open(text: Text<'_>, request: Request<'_>, visit: &mut Visitor<'_>) -> Result<(), Refusal> {
    let encoding = text.encoding;
    let (region, broken) = Content { stream: text.stream, region: text.region, table: None }.into_partial_region()?;
    let mut walk = Walk { stream: Stream::new(region.quiet_reader()), offset: 0, line: 1, members: Vec::new() };
    let mut syntax_error = walk.object(request).err();
    // An error inside an array of records is met again, and placed better, by that array's reader.
    if walk.members.last().is_some_and(|last| last.place.end == UNFINISHED) {
        syntax_error = None;
    }
    let failure = broken.or(syntax_error).map(|error| error.at_line(walk.line));
    let (arrays, others): (Vec<&Member>, Vec<&Member>) = walk.members.iter().partition(|member| member.other.is_none());
    refuse_stray_grids(&arrays, &others, request)?;
    // pandas' `orient="split"` names the elements of its rows.
    let columns = others.iter().find(|member| member.key == b"columns").and_then(|member| member.other.as_deref());
    let mut names = Vec::new();
    if let Some(list) = columns {
        let name_of = |item: Node<'_>| Name::of(&item.string().unwrap_or_else(|| item.raw().to_vec()));
        names.extend(Node::parse(list).map_err(corrupt)?.items().map(name_of));
    }

    let is_part_of_frame = |member: &Member| !names.is_empty() && matches!(&member.key[..], b"columns" | b"index");
    let holds_grid = |member: &Member| request.spellings().into_iter().any(|spelling| member.holds_grid(spelling));
    let is_list_with_no_grid =
        |member: &&Member| member.items().is_some() && !is_part_of_frame(member) && !holds_grid(member);
    let lists: Vec<&Member> = others.iter().copied().filter(is_list_with_no_grid).collect();
    if let Some(list) = lists.iter().find(|list| list.lists_failures()) {
        return Err(list.failures_error().into());
    }

    let mut counted = 1;
    for (nth, member) in arrays.iter().enumerate() {
        let name = excerpt(&member.key, 200);
        let mut text = part(&region, member.place.clone(), encoding);
        let is_rows = text.stream.peek(64).get(1..).is_some_and(|inside| inside.trim_ascii_start().starts_with(b"["));
        let names = if is_rows && member.key == b"data" { &names[..] } else { &[] };
        let detected = detect(&mut text.stream, request, |head, request| {
            document::sample(head, Container::Array, 1, names, request)
        });
        let lines_before = member.lines.start - 1;
        let mut detected = detected.map_err(|refusal| {
            let error = refusal.into_error(request);
            Error { line: error.line.map(|line| line + lines_before), ..error }
        })?;
        let layout = &mut detected.layout;
        for grid in &mut layout.other_grids {
            grid.place.line = grid.place.line.map(|line| line + lines_before);
        }
        let is_last = nth + 1 == arrays.len();
        layout.opening.counts.lines += lines_before;
        layout.opening.counts.skipped +=
            member.lines.start - counted + if is_last { walk.line - member.lines.end } else { 0 };
        counted = member.lines.end;
        let columns = match columns {
            Some(list) if !names.is_empty() => [b"\"columns\": ", list, b", "].concat(),
            _ => Vec::new(),
        };
        let key = serde_json::Value::from(String::from_utf8_lossy(&member.key)).to_string();
        layout.opening.header = Some([b"{", &columns[..], key.as_bytes(), b": [\n"].concat());
        layout.dialect = Dialect::JsonMember(name.clone());
        let spelling = Spelling { shape: layout.shape, ..request.spelling() };
        if nth == 0 {
            layout.skipped_parts = lists.iter().map(|list| excerpt(&list.key, 200)).collect();
            for other in others.iter().filter(|other| other.holds_grid(spelling) && !Name::of(&other.key).says_no_grids)
            {
                let value = Value { text: other.other.as_deref().unwrap_or_default(), notation: Notation::List };
                detected.note_grid_above(Some(excerpt(&other.key, 200)), value, other.lines.start);
            }
        }
        if visit((arrays.len() > 1).then_some(&name), dataset(text, detected, request)).is_break() {
            return Ok(());
        }
    }
    failure.map_or(Ok(()), |error| Err(error.into()))
}

impl Member {
    /// Its items, if it is a list that holds no records.
    fn items(&self) -> Option<impl Iterator<Item = &[u8]>> {
        Some(items(self.other.as_deref()?.strip_prefix(b"[")?).map(|(_, item)| item))
    }

    fn lists_failures(&self) -> bool {
        is_list_of_failures(&self.key, &self.items().into_iter().flatten().collect::<Vec<_>>())
    }

    fn failures_error(&self) -> Error {
        let message = format!(
            "the list {0} has no grids, and seems to stand for records that failed; mend them, or take the list \
             out with `jq 'del(.[{0}])'`",
            quoted(&self.key)
        );
        Error::new(ErrorCode::Ambiguous, message).at_line(self.lines.start)
    }

    fn holds_grid(&self, spelling: Spelling) -> bool {
        self.other.as_deref().is_some_and(|text| search(Value { text, notation: Notation::List }, spelling).is_some())
    }
}

fn part(region: &Region, place: Range<u64>, encoding: Encoding) -> Text<'static> {
    let region = region.part(place);
    Text { stream: Stream::new(region.reader()), region: Some(region), encoding }
}

/// Bare grids beside the arrays would go unchecked, and two arrays that pair up would pass unpaired.
fn refuse_stray_grids(arrays: &[&Member], others: &[&Member], request: Request<'_>) -> Result<(), Error> {
    let named = |role: Role| {
        arrays.iter().find(|member| {
            let name = Name::of(&member.key);
            name.role().or(name.likely) == Some(role)
        })
    };
    let has_grids =
        |member: &&&Member| member.other.as_deref().is_some_and(|value| member_holds_grids(value, request.spelling()));
    let message = match (
        named(Role::Puzzle).zip(named(Role::Solution)),
        arrays.first().zip(others.iter().find(has_grids)),
    ) {
        (Some((puzzles, solutions)), _) => format!(
            "the members {0} and {1} are two lists that belong together; pair them first, as in `jq -c '[.[{0}], .[{1}]] | transpose'`",
            quoted(&puzzles.key),
            quoted(&solutions.key)
        ),
        (_, Some((array, other))) => format!(
            "the members {0} and {1} both hold grids, but only {0} is a list of records; pick one, as in `jq '.[{0}]'`",
            quoted(&array.key),
            quoted(&other.key)
        ),
        _ => return Ok(()),
    };
    Err(Error::new(ErrorCode::Ambiguous, message))
}
