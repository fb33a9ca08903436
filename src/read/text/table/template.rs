//! Learns the fast path's template from one record of a table.

use std::ops::Range;

use super::record::TableRecord;
use crate::delimited::{Delimiter, split};
use crate::detect::layout::TableLayout;
use crate::grid::tokens::{trim, unguard};
use crate::grid::{CELLS, ClassicGrid, Role, Spelling, Value, is_cell, join_cells};
use crate::lines::has_lone_comment_mark;
use crate::read::text::template::{Blanks, CellPattern, Piece, Template, Use, Variable};
use crate::records::{Binding, Fields};

/// `line` is a record with its line end.
pub fn template_of(line: &[u8], layout: &TableLayout, binding: &Binding) -> Option<Template> {
    let TableLayout { delimiter, width, .. } = *layout;
    let (mut places, mut scratch, spelling) = (Vec::new(), Vec::new(), binding.spelling());
    let row = split(line, delimiter, &mut places)?;
    if !binding.suits_templates()
        || row.lines > 1
        || row.has_text_after_quote
        || !line.starts_with(row.text)
        || has_lone_comment_mark(line)
    {
        return None;
    }
    let record = TableRecord::new(&row, &places, layout, spelling);
    let places: Vec<Range<usize>> =
        if record.is_one_value { std::iter::once(0..row.text.len()).collect() } else { places.clone() };
    let variable = match delimiter {
        Delimiter::Byte(delimiter) => Variable::Field { delimiter },
        Delimiter::Spaces => Variable::Word,
    };
    let grid_at = |index: usize| {
        Role::BOTH
            .into_iter()
            .find_map(|role| Some((role, binding.fields_of(role).filter(|grid| grid.contains(&index))?)))
    };
    let is_there = |role: &Role| binding.fields_of(*role).is_none_or(|grid| grid.end <= places.len());
    let is_shared = binding.fields_of(Role::Puzzle) == binding.fields_of(Role::Solution);
    if !Role::BOTH.iter().all(is_there) || is_shared || binding.id().and_then(grid_at).is_some() {
        return None;
    }

    let (mut pieces, mut done, mut index) = (Vec::new(), 0, 0);
    while let Some(place) = places.get(index) {
        pieces.push(match delimiter {
            Delimiter::Spaces if index > 0 => Piece::Variable(Variable::Spaces, Use::ANYTHING),
            _ => Piece::Text(&line[done..place.start]),
        });
        let grid = grid_at(index);
        let next = grid.as_ref().map_or(index + 1, |(_, columns)| columns.end);
        done = places[next - 1].end;
        let text = &line[place.start..done];
        match grid {
            Some((role, columns)) if columns.len() == 1 => {
                push_grid(&mut pieces, role, text, record.value(index, spelling, &mut scratch)?, spelling)?;
            }
            Some((role, columns)) => {
                let notation = join_cells(places[columns].iter().map(|cell| trim(&line[cell.clone()])), &mut scratch);
                push_grid(&mut pieces, role, text, Value { text: &scratch, notation }, spelling)?;
            }
            None if index >= width => pieces.push(Piece::Text(Some(text).filter(|text| trim(text).is_empty())?)),
            None => match (use_of_grid(index, binding), text) {
                (Some(purpose), [b'"', cells @ .., b'"'] | cells) if ClassicGrid::from_plain(cells).is_some() => {
                    let quote = &text[..(text.len() - CELLS) / 2];
                    let grid = Piece::Variable(Variable::Cells, purpose);
                    pieces.extend([Piece::Text(quote), grid, Piece::Text(quote)]);
                }
                _ => pieces.push(Piece::Variable(variable, Use::of(index, binding))),
            },
        }
        index = next;
    }
    pieces.push(Piece::Text(&row.text[done..]));
    // Word by word, a template is slower than the general reader's one pass: `0043… 8643… # very hard`.
    let words = pieces.iter().filter(|piece| matches!(piece, Piece::Variable(Variable::Word, _))).count();
    if words > 2 {
        return None;
    }
    Template::of_line(pieces, &line[row.text.len()..], binding)
}

/// What a field is for, if it has a grid that is neither the puzzle nor the solution.
fn use_of_grid(field: usize, binding: &Binding) -> Option<Use> {
    if binding.is_prediction(field) { Some(Use::PREDICTION) } else { binding.other_grid_in(field).map(Use::other_grid) }
}

/// `text` is how `value` stands in the line.
fn push_grid<'a>(
    pieces: &mut Vec<Piece<'a>>,
    role: Role,
    text: &'a [u8],
    value: Value<'_>,
    spelling: Spelling,
) -> Option<()> {
    let (reading, cells) = (value.read(spelling), unguard(text));
    let grid = reading.grid()?;
    if cells.len() == grid.cells.len()
        && Value::text(cells).read(spelling) == reading
        && cells.iter().copied().all(is_cell)
    {
        let start = memchr::memmem::find(text, cells)?;
        let grid = if value.text == cells { Piece::Grid(role) } else { Piece::Padded(role) };
        pieces.extend([Piece::Text(&text[..start]), grid, Piece::Text(&text[start + cells.len()..])]);
    } else {
        pieces.push(Piece::Spelled(role, CellPattern::of(text, grid, Blanks::ZeroOrDot, false)?));
    }
    Some(())
}
