//! Reads JSON records whose keys are known, wherever in a file they stand.

use std::borrow::Cow;
use std::ops::Range;

use super::scan::{TooDeep, verify_depth};
use super::value::{Field, Form, Spelled, as_text, complaint, holds_grids, invalid, is_grid, is_structure};
use crate::error::Error;
use crate::finding::{Damage, InputFormat};
use crate::grid::{ByRole, CELLS, ClassicGrid, Role};
use crate::read::batch::{Batch, Record};
use crate::read::columns::{self, Meaning, Profile, Request, Watched};
use crate::read::plan::Layout;
use crate::read::refusal;
use crate::read::template::{Blanks, Piece, Stencil, Template, Use, Variable};
use crate::text::quoted;

/// Bounds the work on an object that maps thousands of ids to values.
const MOST_COLUMNS: usize = 1000;

#[derive(Clone)]
pub struct Records {
    form: Form,
    /// The sample's keys, or `None` for each of its positions.
    keys: Vec<Option<String>>,
    grids: ByRole<Option<usize>>,
    id: Option<usize>,
    watched: Vec<Watched>,
    wanted: ByRole<bool>,
}

impl Records {
    /// `line` is where the sample starts.
    pub fn detect(
        sample: &[&[u8]],
        format: InputFormat,
        dialect: &str,
        line: u64,
        request: Request<'_>,
    ) -> Result<(Records, Layout), Error> {
        let count = |form: Form| sample.iter().filter(|record| Form::of(record) == form && **record != b"null").count();
        let form =
            [Form::Bare, Form::Row, Form::Object].into_iter().max_by_key(|&form| count(form)).unwrap_or(Form::Bare);
        let texts: Vec<Cow<'_, str>> = sample.iter().map(|record| as_text(record)).collect();
        let parsed: Vec<Vec<Field<'_>>> = texts.iter().filter_map(|text| form.fields(text).ok()).collect();
        if parsed.is_empty() {
            let complaint = texts.first().and_then(|text| form.fields(text).err());
            return Err(complaint.map_or_else(refusal::no_records, |error| invalid(&error).at_line(line)));
        }
        let wanted = ByRole::from_fn(|role| request.wants(role));
        let mut records =
            Records { form, keys: Vec::new(), grids: ByRole::default(), id: None, watched: Vec::new(), wanted };
        let mut profiles: Vec<Profile> = Vec::new();
        for (position, field) in parsed.iter().flat_map(|fields| fields.iter().enumerate().take(MOST_COLUMNS)) {
            let column = records.column_of(position, field).unwrap_or(profiles.len());
            if column == profiles.len() && column < MOST_COLUMNS {
                profiles.push(Profile::new(field.key.as_deref().map(str::as_bytes), column..column + 1, parsed.len()));
                records.keys.push(field.key.as_deref().map(str::to_owned));
            }
            let raw = field.raw.as_bytes();
            match (profiles.get_mut(column), Spelled::of(raw)) {
                (Some(profile), _) if is_structure(raw) => profile.observe_object(holds_grids(raw)),
                (Some(profile), Some(spelled)) => profile.observe(spelled.value()),
                _ => {}
            }
        }
        let roles = columns::assign(&profiles, request).map_err(|error| {
            let has_buried_grids =
                |field: &&Field<'_>| is_structure(field.raw.as_bytes()) && holds_grids(field.raw.as_bytes());
            let buried = parsed[0].iter().filter(has_buried_grids).find_map(|field| field.key.as_deref());
            buried.filter(|_| !profiles.iter().any(Profile::holds_grids)).map_or(error, refusal::nested)
        })?;
        (records.grids, records.id, records.watched) = (roles.grids, roles.id, roles.watched.clone());
        Ok((records, Layout::new(format, dialect, &profiles, &roles)))
    }

    fn column_of(&self, position: usize, field: &Field<'_>) -> Option<usize> {
        match field.key.as_deref() {
            None => (position < self.keys.len()).then_some(position),
            key if self.keys.get(position).is_some_and(|known| known.as_deref() == key) => Some(position),
            key => self.keys.iter().position(|known| known.as_deref() == key),
        }
    }

    /// Adds `record`, which is followed by `lines` line ends, to `batch`.
    pub fn read(&self, record: &[u8], span: Range<usize>, lines: u64, batch: &mut Batch) -> Result<(), TooDeep> {
        verify_depth(record)?;
        let text = as_text(record);
        let mut found = Found::default();
        match self.form.fields(&text) {
            Ok(fields) if self.form.admits(&text) => self.sort(&fields, &mut found),
            _ if text == "null" => {}
            _ => {
                found.damage = Some(match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
                    Ok(_) => Damage::WrongShape(self.form.describe()),
                    Err(error) => Damage::Syntax(complaint(&error)),
                });
            }
        }
        let spell = |raw: Option<_>| raw.map(str::as_bytes).and_then(Spelled::of);
        let (id, grids) = (spell(found.id), ByRole::from_fn(|role| spell(found.grids[role])));
        let values = ByRole::from_fn(|role| grids[role].as_ref().map(Spelled::value));
        batch.push(Record { span, id: id.as_ref().map(|id| id.value().text), values, damage: found.damage }, lines);
        Ok(())
    }

    fn sort<'a>(&self, fields: &[Field<'a>], found: &mut Found<'a>) {
        for (position, field) in fields.iter().enumerate() {
            let key = || quoted(field.key.as_deref().unwrap_or_default());
            let Some(column) = self.column_of(position, field) else {
                let damage = match field.key.as_deref().map(|key| Meaning::of(key.as_bytes())) {
                    None => Damage::SurplusGrid(position + 1),
                    Some(Some(Meaning::Role(role))) if self.wanted[role] => Damage::LateKey(key()),
                    Some(_) => continue,
                };
                if is_grid(field.raw.as_bytes()) {
                    found.damage.get_or_insert(damage);
                }
                continue;
            };
            if self.id == Some(column) {
                found.id = Some(field.raw);
            }
            if let Some(watched) = self.watched.iter().find(|watched| watched.field == column) {
                let late = || watched.damage(Spelled::of(field.raw.as_bytes())?.value().text);
                found.damage = found.damage.take().or_else(late);
            }
            if let Some(role) = self.role_of(column)
                && found.grids[role].replace(field.raw).is_some()
            {
                found.damage.get_or_insert(Damage::RepeatedKey(key()));
            }
        }
    }

    fn role_of(&self, column: usize) -> Option<Role> {
        Role::BOTH.into_iter().find(|&role| self.grids[role] == Some(column))
    }

    /// The shape of a line whose values are grids and scalars.
    pub fn template(&self, line: &[u8], line_end: &[u8]) -> Option<Template> {
        let text = str::from_utf8(line).ok().filter(|text| self.form.admits(text))?;
        let (mut pieces, mut done, mut seen) = (Vec::new(), 0, ByRole::<usize>::default());
        for (position, field) in self.form.fields(text).ok()?.iter().enumerate() {
            let column = self.column_of(position, field)?;
            let raw = field.raw.as_bytes();
            let start = raw.as_ptr().addr() - line.as_ptr().addr();
            let (piece, place) = match (self.role_of(column), raw) {
                (Some(_), _) if self.id == Some(column) => return None,
                (Some(role), [b'"', cells @ .., b'"']) if ClassicGrid::from_plain(cells).is_some() => {
                    (Piece::Grid(role), start + 1..start + 1 + CELLS)
                }
                // Only a solution is sure to be a number: a puzzle may start with a zero.
                (Some(Role::Solution), _) if raw.len() == CELLS && raw.iter().all(u8::is_ascii_digit) => {
                    (Piece::Grid(Role::Solution), start..start + CELLS)
                }
                (Some(role), _) => (Piece::Spelled(role, Box::new(stencil(raw)?)), start..start + raw.len()),
                (None, [b'[' | b'{', ..]) => return None,
                (None, _) => {
                    let purpose = Use::of(column, self.id, &self.watched);
                    (Piece::Variable(Variable::JsonScalar, purpose), start..start + raw.len())
                }
            };
            if let Piece::Grid(role) | Piece::Spelled(role, _) = piece {
                seen[role] += 1;
            }
            pieces.extend([Piece::Text(&line[done..place.start]), piece]);
            done = place.end;
        }
        pieces.push(Piece::Text(&line[done..]));
        Template::new(&pieces, line_end)
            .filter(|_| seen == ByRole::from_fn(|role| usize::from(self.grids[role].is_some())))
    }
}

fn stencil(raw: &[u8]) -> Option<Stencil> {
    let blanks = match raw {
        [b'"', ..] => Blanks::ZeroOrDot,
        [b'[', ..] => Blanks::Zero,
        _ => return None,
    };
    Stencil::of(raw, Spelled::of(raw)?.value().grid()?, blanks)
}

#[derive(Default)]
struct Found<'a> {
    id: Option<&'a str>,
    grids: ByRole<Option<&'a str>>,
    damage: Option<Damage>,
}
