//! Reads JSON records whose keys are known, wherever in a file they stand.

use std::ops::Range;

use super::keys::{Extra, JsonRecord, Places};
use super::schema::Schema;
use crate::detect::columns::Name;
use crate::detect::layout::has_nul_run;
use crate::detect::layout::json::{RecordShape, is_grid};
use crate::finding::Malformation;
use crate::grid::Value;
use crate::json::framing::{TooDeep, complaint};
use crate::json::{Json, SyntaxError, decode};
use crate::records::{Batch, Binding, Frame};
use crate::text::quoted;

#[derive(Clone)]
pub struct Records {
    pub schema: Schema,
    pub binding: Binding,
    pub places: Places,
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
        let record = JsonRecord {
            text,
            fields: &self.places.fields,
            objects: &self.places.objects,
            shared: &self.schema.shared,
        };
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
        if let Some(copier) = &mut binding.copier {
            places.extras.iter().for_each(|extra| copier.note_surplus(&places.path(extra, text)));
        }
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
        let scored_object = places.objects.iter().find(|(field, _)| binding.is_prediction(*field));
        for (nth, extra) in places.extras.iter().chain(displaced).enumerate() {
            if scored_object.is_some_and(|(_, place)| place.contains(&extra.value.start)) {
                continue;
            }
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
        let record = JsonRecord {
            text: record,
            fields: &self.places.fields,
            objects: &self.places.objects,
            shared: &self.schema.shared,
        };
        self.binding.read(&record, &Frame { span, lines, malformation, is_too_wide: false }, batch);
        Ok(())
    }
}
