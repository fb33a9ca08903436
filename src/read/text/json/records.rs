//! Reads JSON records whose keys are known, wherever in a file they stand.

use std::ops::Range;

use super::keys::{Extra, JsonRecord, Places};
use super::schema::Schema;
use crate::detect::columns::Name;
use crate::detect::layout::has_nul_run;
use crate::detect::layout::json::{RecordShape, is_grid};
use crate::finding::Malformation;
use crate::grid::{CELLS, ClassicGrid, Role, Value};
use crate::json::framing::{TooDeep, complaint};
use crate::json::{Json, SyntaxError, decode};
use crate::read::text::template::{Blanks, CellPattern, Piece, Template, Use, Variable};
use crate::records::{Batch, Binding, Frame};
use crate::text::quoted;

#[derive(Clone)]
pub struct Records {
    schema: Schema,
    pub binding: Binding,
    places: Places,
    scratch: Vec<u8>,
}

impl Records {
    pub fn new(schema: Schema, binding: Binding) -> Records {
        Records { schema, binding, places: Places::default(), scratch: Vec::new() }
    }

    /// Parses the record that starts at `at`, and returns its end if it is sound and like the others.
    #[inline]
    pub fn parse(&mut self, json: Json<'_>, at: usize) -> Option<usize> {
        self.schema.find(json, at, &mut self.places)
    }

    /// Adds the record that was just parsed in `text`, and is followed by `lines` line ends.
    #[inline]
    pub fn push(&mut self, text: &[u8], span: Range<usize>, lines: u64, batch: &mut Batch) {
        let Places { extras, repeats, long_keys, .. } = &self.places;
        let is_plain = extras.is_empty() && repeats.is_empty() && long_keys.is_empty();
        let malformation = if is_plain { None } else { self.search_extras(text) };
        let record = JsonRecord { text, fields: &self.places.fields, shared: &self.schema.shared };
        self.binding.read(&record, &Frame { span, lines, malformation, is_too_wide: false }, batch);
        if !is_plain
            && self.has_late_truncation(text)
            && let Some(kept) = batch.kept.last_mut()
        {
            kept.is_truncated = true;
        }
    }

    /// Only a score asks, and it holds every record.
    fn has_late_truncation(&self, text: &[u8]) -> bool {
        self.places.extras.iter().any(|extra| {
            let [b'"', reason @ .., b'"'] = &text[extra.value.clone()] else { return false };
            self.binding.is_late_truncation(reason, || Name::of_path(&self.places.path(extra, text)))
        })
    }

    fn search_extras(&mut self, text: &[u8]) -> Option<Malformation> {
        let (Records { schema, binding, places, scratch }, mut malformation) = (self, None);
        for key in &places.long_keys {
            let key = &text[key.clone()];
            binding.others.read_late_field(key, || Some((Name::of(b"(a key)"), Value::text(key))));
        }
        for (field, extra) in places.repeats.iter().filter(|(field, _)| binding.has_role(*field)) {
            let name = Name::of_path(&places.path(extra, text)).text.unwrap_or_else(|| format!("#{}", field + 1));
            malformation.get_or_insert(Malformation::RepeatedKey(quoted(name)));
        }
        let displaced = places.repeats.iter().filter(|(field, _)| !binding.has_role(*field)).map(|(_, extra)| extra);
        let displaced: Vec<&Extra> = displaced.collect();
        for (nth, extra) in places.extras.iter().chain(displaced).enumerate() {
            let raw = &text[extra.value.clone()];
            let found = if schema.keys.is_empty() && schema.shape != RecordShape::Object {
                let holds_grid = is_grid(raw, binding.spelling())
                    || decode(raw, scratch).is_some_and(|value| binding.others.finds_grid(value.text));
                holds_grid.then_some(Malformation::SurplusGrid(schema.width + nth + 1))
            } else {
                binding
                    .others
                    .read_late_field(raw, || Some((Name::of_path(&places.path(extra, text)), decode(raw, scratch)?)))
            };
            malformation = malformation.or(found);
        }
        malformation
    }

    /// Adds `record`, whose end the framing found, whatever is wrong with it.
    pub fn read(&mut self, record: &[u8], span: Range<usize>, lines: u64, batch: &mut Batch) -> Result<(), TooDeep> {
        let json = Json::on_many_lines(record);
        if self.parse(json, 0) == Some(record.len()) {
            self.push(record, span, lines, batch);
            return Ok(());
        }
        let value = self.schema.value_of(record);
        let malformation = match Json::on_many_lines(value).value_end(0, 0) {
            Err(SyntaxError::TooDeep(at)) => return Err(TooDeep(at)),
            _ if value == b"null" => None,
            _ if has_nul_run(record) => Some(Malformation::Nuls),
            Ok(end) if end == value.len() => Some(Malformation::WrongShape(self.schema.shape.describe())),
            Ok(_) => Some(Malformation::Syntax("text follows the value".to_owned())),
            Err(error) => Some(Malformation::Syntax(complaint(error))),
        };
        self.schema.find_only_key(record, &mut self.places);
        let record = JsonRecord { text: record, fields: &self.places.fields, shared: &self.schema.shared };
        self.binding.read(&record, &Frame { span, lines, malformation, is_too_wide: false }, batch);
        Ok(())
    }

    /// The shape of a line whose values are grids, scalars and flat lists. `line` has its line end.
    pub fn template(&mut self, line: &[u8]) -> Option<Template> {
        let text = crate::lines::line_at(line, 0).text;
        self.parse(Json::on_one_line(text), 0).filter(|&end| matches!(text[end..].trim_ascii(), b"" | b","))?;
        let Records { binding, places, scratch, .. } = self;
        let is_there = |&role: &Role| {
            binding.fields_of(role).is_none_or(|grid| grid.len() == 1 && !places.fields[grid.start].is_empty())
        };
        let is_plain = places.extras.is_empty() && places.repeats.is_empty() && places.long_keys.is_empty();
        if !is_plain
            || !binding.is_simple()
            || !Role::BOTH.iter().all(is_there)
            || binding.fields_of(Role::Puzzle) == binding.fields_of(Role::Solution)
        {
            return None;
        }
        let mut fields: Vec<(usize, &Range<usize>)> =
            places.fields.iter().enumerate().filter(|(_, place)| !place.is_empty()).collect();
        fields.sort_by_key(|(_, place)| place.start);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (field, place) in fields {
            let role = Role::BOTH.into_iter().find(|&role| binding.fields_of(role) == Some(field..field + 1));
            let (piece, place) = match (role, &text[place.clone()]) {
                (Some(_), _) if binding.id() == Some(field) => return None,
                (Some(role), [b'"', cells @ .., b'"']) if ClassicGrid::from_plain(cells).is_some() => {
                    (Piece::Grid(role), place.start + 1..place.end - 1)
                }
                // Only a solution is sure to be a number: a puzzle may start with a zero.
                (Some(Role::Solution), raw) if raw.len() == CELLS && raw.iter().all(u8::is_ascii_digit) => {
                    (Piece::Grid(Role::Solution), place.clone())
                }
                (Some(role), raw) => (Piece::Spelled(role, Box::new(pattern(raw, scratch)?)), place.clone()),
                (None, [b'"', cells @ .., b'"'])
                    if binding.other_grid_in(field).is_some() && ClassicGrid::from_plain(cells).is_some() =>
                {
                    let expected = binding.other_grid_in(field)?;
                    (Piece::Variable(Variable::Cells, Use::other_grid(expected)), place.start + 1..place.end - 1)
                }
                (None, [b'{', ..]) => return None,
                (None, [b'[', ..]) => (Piece::Variable(Variable::JsonList, Use::of(field, binding)), place.clone()),
                (None, _) => (Piece::Variable(Variable::JsonScalar, Use::of(field, binding)), place.clone()),
            };
            pieces.extend([Piece::Text(&text[done..place.start]), piece]);
            done = place.end;
        }
        pieces.push(Piece::Text(&text[done..]));
        Template::new(&pieces, &line[text.len()..], binding)
    }
}

fn pattern(raw: &[u8], scratch: &mut Vec<u8>) -> Option<CellPattern> {
    let blanks = match raw {
        [b'"', ..] => Blanks::ZeroOrDot,
        [b'[', ..] => Blanks::Zero,
        _ => return None,
    };
    CellPattern::of(raw, decode(raw, scratch)?.read(Default::default()).grid()?.to_classic()?, blanks)
}
