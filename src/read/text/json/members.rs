//! A top object whose members hold the records: `{"train": [...], "test": [...], "version": 2}`.
//!
//! Each such member is a dataset, and its name depends on whether there are others. So the object
//! is walked once for its members, and each array is then read as a document of its own.

use std::io::Read;
use std::ops::Range;

use super::document::{self, Holder, Next};
use super::framing::{corrupt, item_end, items};
use super::likeness::{is_damaged_records, is_records, member_holds_grids};
use super::lines::is_aside;
use crate::columns::{Name, Refusal, Request, is_failure_word, mentions_failure};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::grid::{BoxShape, Notation, Role, Spelling, Value};
use crate::io::{Content, Encoding, Region, Stream, Text};
use crate::json::{Flaw, Json, string_end, unescape};
use crate::lines::{count_line_ends, lines};
use crate::prose::search;
use crate::read::Visitor;
use crate::read::text::{dataset, detect};
use crate::records::Dialect;
use crate::text::{excerpt, quoted};

/// Enough of a member to see whether it holds records.
const GLANCE: usize = 1 << 20;

/// The sizes that the grids of a member may have.
pub fn spellings(request: Request<'_>) -> impl Iterator<Item = Spelling> + Clone {
    let shapes = BoxShape::USUAL.into_iter().take(if request.shape.is_some() { 1 } else { usize::MAX });
    shapes.map(move |shape| Spelling { shape: request.shape.unwrap_or(shape), ..request.spelling() })
}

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
                Some(end) => return Err(end.clone().err().unwrap_or(corrupt(Flaw::Unfinished))),
                None if length > 2 * RECORD_LIMIT => return Err(Error::record_too_long()),
                None => {}
            }
        }
    }

    /// Skips to the next byte that is no space, and returns it.
    fn next(&mut self) -> Result<u8, Error> {
        let (at, byte) = self.find(|text| Ok(Json { text, spans_lines: true }.next(0).ok()))?;
        self.skip(at);
        Ok(byte)
    }

    fn expect(&mut self, byte: u8, what: &'static str) -> Result<(), Error> {
        if self.next()? != byte {
            return Err(corrupt(Flaw::Expected(what)));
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
            !is_aside(line, request.spelling()) || search(Value::text(line), request.spelling()).is_some()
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
        let unless_unfinished = |found: Result<usize, Flaw>| match found {
            Err(Flaw::Unfinished) => Ok(None),
            found => found.map(Some).map_err(corrupt),
        };
        if self.next()? != b'"' {
            return Err(corrupt(Flaw::Expected("a key in double quotes")));
        }
        let end = self.find(|text| unless_unfinished(string_end(text, 0)))?;
        let key = unescape(&self.stream.buffered()[1..end - 1], &mut Vec::new()).to_vec();
        self.skip(end);
        self.expect(b':', "`:`")?;
        let is_array = self.next()? == b'[';
        let glance = self.stream.peek(GLANCE);
        let glance =
            &glance[..item_end(&glance[..glance.len().min(GLANCE)]).ok().flatten().unwrap_or(glance.len().min(GLANCE))];
        let has_records = is_array
            && (spellings(request).any(|spelling| is_records(glance, spelling))
                || is_damaged_records(glance, request.spelling()));
        self.members.push(Member { key, place: self.offset..u64::MAX, lines: self.line..self.line, other: None });
        let other = if has_records {
            self.skip_records(request.spelling())?;
            None
        } else {
            let member = self.members.pop();
            let length = self.find(|text| Ok(item_end(text)?))?;
            let value = self.stream.buffered()[..length].trim_ascii_end().to_vec();
            let end = Json { text: &value, spans_lines: true }.value_end(0, 1).map_err(corrupt)?;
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
                    match Holder::Array.next(text, at, spelling)? {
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
    // A flaw inside an array of records is met again, and placed better, by that array's reader.
    let flaw = walk.object(request).err().filter(|_| walk.members.last().is_none_or(|last| last.place.end != u64::MAX));
    let failure = broken.or(flaw).map(|error| error.at_line(walk.line));
    let (arrays, others): (Vec<&Member>, Vec<&Member>) = walk.members.iter().partition(|member| member.other.is_none());
    refuse_stray_grids(&arrays, &others, request)?;
    // pandas' `orient="split"` names the elements of its rows.
    let columns = others.iter().find(|member| member.key == b"columns").and_then(|member| member.other.as_deref());
    let names: Vec<serde_json::Value> = columns.and_then(|list| serde_json::from_slice(list).ok()).unwrap_or_default();
    let names: Vec<Name> = names
        .iter()
        .map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned))
        .map(|name| Name::of(name.as_bytes()))
        .collect();

    let is_part_of_frame = |member: &Member| !names.is_empty() && matches!(&member.key[..], b"columns" | b"index");
    let holds_grid = |member: &Member| spellings(request).any(|spelling| member.holds_grid(spelling));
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
        let plan = detect(&mut text.stream, request, |head, request| {
            document::draft(head, (Holder::Array, 1), Vec::new(), names, request)
        });
        let lines_before = member.lines.start - 1;
        let mut plan = plan.map_err(|refusal| {
            let error = refusal.into_error(request);
            Error { line: error.line.map(|line| line + lines_before), ..error }
        })?;
        let layout = &mut plan.layout;
        layout
            .passed_over
            .iter_mut()
            .for_each(|grid| grid.place.line = grid.place.line.map(|line| line + lines_before));
        let is_last = nth + 1 == arrays.len();
        layout.opening.counts.lines += lines_before;
        layout.opening.counts.skipped +=
            member.lines.start - counted + if is_last { walk.line - member.lines.end } else { 0 };
        counted = member.lines.end;
        let columns = columns.filter(|_| !names.is_empty()).map(|list| [b"\"columns\": ", list, b", "].concat());
        let key = serde_json::Value::from(String::from_utf8_lossy(&member.key)).to_string();
        layout.opening.header = Some([b"{", &columns.unwrap_or_default()[..], key.as_bytes(), b": [\n"].concat());
        layout.dialect = Dialect::JsonMember(name.clone());
        let spelling = Spelling { shape: layout.shape, ..request.spelling() };
        if nth == 0 {
            layout.skipped_parts = lists.iter().map(|list| excerpt(&list.key, 200)).collect();
            for other in others.iter().filter(|other| other.holds_grid(spelling) && !Name::of(&other.key).is_exempt) {
                let value = Value { text: other.other.as_deref().unwrap_or_default(), notation: Notation::List };
                plan.pass_over_above(Some(excerpt(&other.key, 200)), value, other.lines.start);
            }
        }
        if visit((arrays.len() > 1).then_some(&name), dataset(text, plan, request)).is_break() {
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

    /// Whether it is a list of records that have no grid: `"failed": [{"id": 9}]` or `"expert": ["TODO", ""]`.
    fn lists_failures(&self) -> bool {
        let items: Vec<&[u8]> = self.items().into_iter().flatten().collect();
        if items.is_empty() {
            return false;
        }
        let is_text = |item: &&[u8]| item.starts_with(b"\"") || *item == b"null";
        let is_missing = |item: &&[u8]| *item == b"\"\"" || is_failure_word(item);
        mentions_failure(&self.key) || (items.iter().all(is_text) && items.iter().any(is_missing))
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
