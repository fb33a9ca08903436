//! Turns rows into a NumPy array for each column.
//!
//! | Values | Array |
//! |---|---|
//! | Grids | `uint8`, with a row of cells for each |
//! | Numbers or flags, alone or in lists of one shape | Their own type. With any null, floats with NaN |
//! | Anything else | Strings as long as the longest. A null is the empty one |

use std::io;

use super::groups::Columnar;
use super::{ExportFormat, Table, TableColumn, exact_float, misfit};
use crate::datum::{DataType, Datum, Packed, ScalarType};
use crate::json::Node;
use crate::records::{NumpyArrayType, NumpySchema};
use crate::text::{quoted, thousands};
use crate::write::Destination;
use crate::write::numpy::NumpyWriter;

/// NumPy stores text as UTF-32.
const CHARACTER_SIZE: usize = 4;

/// Every string of an array takes as much room as the longest, so one long text would make a huge file.
const MOST_CHARACTERS: usize = 10_000;

pub struct Arrays<'t, 'o> {
    table: &'t Table,
    measures: Vec<Measures>,
    /// The destination, until the first group opens the writer.
    out: Option<Destination<'o>>,
    writer: Option<NumpyWriter<'o>>,
}

/// What a column's values show beyond their type.
#[derive(Clone, Default)]
struct Measures {
    has_nulls: bool,
    most_characters: usize,
    /// The lengths of its lists, from the outermost in. A lone number has none.
    shape: Option<Vec<usize>>,
    /// Some value has another shape than the first, so all are written as text.
    is_ragged: bool,
}

/// What the elements of an array are.
#[derive(Clone, Copy)]
enum Element {
    Cell,
    Bool,
    Integer { bytes: usize, is_signed: bool },
    Float32,
    Float64,
    Text { characters: usize },
}

impl Measures {
    fn add(&mut self, datum: Datum<'_>) {
        let (Datum::Text(text) | Datum::Json(text)) = datum else {
            self.has_nulls = true;
            return;
        };
        self.most_characters = self.most_characters.max(String::from_utf8_lossy(text).chars().count());
        if let Datum::Json(json) = datum
            && let Ok(node) = Node::parse(json)
        {
            let shape = self.shape.take().unwrap_or_else(|| shape_of(node));
            let has_shape = for_each_number(node, &shape, &mut |number| self.has_nulls |= number == b"null");
            self.is_ragged |= !has_shape;
            self.shape = Some(shape);
        }
    }

    fn element(&self, column: &TableColumn, mut data_type: &DataType) -> Element {
        while let DataType::List(items) = data_type {
            data_type = items;
        }
        match *data_type {
            _ if column.holds_grids => Element::Cell,
            _ if self.is_ragged => Element::Text { characters: self.most_characters },
            DataType::Scalar(ScalarType::Float32) => Element::Float32,
            DataType::Scalar(ScalarType::Float64) => Element::Float64,
            DataType::Scalar(ScalarType::Bool | ScalarType::Integer { .. }) if self.has_nulls => Element::Float64,
            DataType::Scalar(ScalarType::Bool) => Element::Bool,
            DataType::Scalar(ScalarType::Integer { bits, is_signed }) => {
                Element::Integer { bytes: usize::from(bits / 8), is_signed }
            }
            _ => Element::Text { characters: self.most_characters.max(1) },
        }
    }
}

/// The shape that the first items show.
fn shape_of(mut node: Node<'_>) -> Vec<usize> {
    let mut shape = Vec::new();
    while node.raw().starts_with(b"[") {
        shape.push(node.items().count());
        let Some(first) = node.items().next() else { break };
        node = first;
    }
    shape
}

/// Shows `visit` the innermost values in order. Returns whether `node` has this shape.
fn for_each_number(node: Node<'_>, shape: &[usize], visit: &mut dyn FnMut(&[u8])) -> bool {
    let is_list = node.raw().starts_with(b"[");
    let Some((&length, inner)) = shape.split_first() else {
        visit(node.raw());
        return !is_list;
    };
    is_list && node.items().count() == length && node.items().all(|item| for_each_number(item, inner, visit))
}

impl Element {
    /// As NumPy writes it.
    fn descr(self) -> String {
        match self {
            Element::Cell => "|u1".to_owned(),
            Element::Bool => "|b1".to_owned(),
            Element::Integer { bytes, is_signed } => {
                format!("{}{}{bytes}", if bytes == 1 { '|' } else { '<' }, if is_signed { 'i' } else { 'u' })
            }
            Element::Float32 => "<f4".to_owned(),
            Element::Float64 => "<f8".to_owned(),
            Element::Text { characters } => format!("<U{characters}"),
        }
    }

    /// Appends a number, a flag or a null. `None` if this type cannot hold it.
    fn write_number(self, number: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let number = match number {
            b"null" => "NaN",
            b"true" => "1",
            b"false" => "0",
            _ => str::from_utf8(number).ok()?,
        };
        match self {
            Element::Bool => out.push(number.parse().ok()?),
            Element::Integer { bytes, .. } => out.extend(&number.parse::<i128>().ok()?.to_le_bytes()[..bytes]),
            Element::Float32 => out.extend(number.parse::<f32>().ok()?.to_le_bytes()),
            Element::Float64 => out.extend(exact_float(number)?.to_le_bytes()),
            Element::Cell | Element::Text { .. } => return None,
        }
        Some(())
    }
}

impl<'t, 'o> Arrays<'t, 'o> {
    pub fn new(table: &'t Table, out: Destination<'o>) -> Self {
        Arrays { table, measures: vec![Measures::default(); table.columns.len()], out: Some(out), writer: None }
    }

    fn open(&mut self, types: &[DataType]) -> io::Result<()> {
        let Some(out) = self.out.take() else { return Ok(()) };
        let mut arrays = Vec::new();
        for ((column, measures), data_type) in self.table.columns.iter().zip(&self.measures).zip(types) {
            let element = measures.element(column, data_type);
            let row_shape = match element {
                Element::Cell => vec![self.table.style.shape.cells()],
                Element::Text { characters: ..=MOST_CHARACTERS } => Vec::new(),
                Element::Text { .. } => return Err(too_long(column)),
                _ => measures.shape.clone().unwrap_or_default(),
            };
            arrays.push(NumpyArrayType { name: column.name.clone(), descr: element.descr(), row_shape });
        }
        let archive = (self.table.format == ExportFormat::Npz).then_some(zip::CompressionMethod::Stored);
        self.writer = Some(NumpyWriter::begin(&NumpySchema { arrays, archive }, out));
        Ok(())
    }
}

fn too_long(column: &TableColumn) -> io::Error {
    io::Error::other(format!(
        "{} has text past the limit of {} characters for a NumPy array; leave it out, or export it to Parquet",
        quoted(&column.name),
        thousands(MOST_CHARACTERS as u64)
    ))
}

/// Appends one row of an array. `None` if its type cannot hold the value.
fn write_row(datum: Datum<'_>, element: Element, measures: &Measures, table: &Table, out: &mut Vec<u8>) -> Option<()> {
    let (style, shape) = (table.style, measures.shape.as_deref().unwrap_or_default());
    match (element, datum) {
        (Element::Cell, Datum::Grid(cells)) => out.extend(cells.iter().map(|cell| cell + style.offset)),
        (Element::Cell, Datum::Null) => out.resize(out.len() + style.shape.cells(), style.offset),
        (Element::Text { characters }, Datum::Null) => out.resize(out.len() + CHARACTER_SIZE * characters, 0),
        (Element::Text { characters }, Datum::Text(text) | Datum::Json(text)) => {
            let end = out.len() + CHARACTER_SIZE * characters;
            out.extend(str::from_utf8(text).ok()?.chars().flat_map(|it| u32::from(it).to_le_bytes()));
            out.resize(end, 0);
        }
        (_, Datum::Null) => {
            for _ in 0..shape.iter().product::<usize>() {
                element.write_number(b"null", out)?;
            }
        }
        (_, Datum::Json(json)) => {
            let mut fits = true;
            for_each_number(Node::parse(json).ok()?, shape, &mut |it| fits &= element.write_number(it, out).is_some());
            if !fits {
                return None;
            }
        }
        _ => return None,
    }
    Some(())
}

impl Columnar for Arrays<'_, '_> {
    fn must_wait(&self) -> bool {
        self.table.columns.iter().any(|column| !column.holds_grids)
    }

    fn preview(&mut self, rows: Packed<'_>) {
        for (datum, column) in rows.zip((0..self.measures.len()).cycle()) {
            self.measures[column].add(datum);
        }
    }

    fn write_group(&mut self, types: &[DataType], rows: Packed<'_>) -> io::Result<()> {
        self.open(types)?;
        let Arrays { table, measures, writer: Some(writer), .. } = self else { return Ok(()) };
        let (width, mut row) = (table.columns.len(), Vec::new());
        writer.write_rows(rows.clone().count() / width, |index, out| {
            let (column, measures) = (&table.columns[index], &measures[index]);
            let element = measures.element(column, &types[index]);
            for datum in rows.clone().skip(index).step_by(width) {
                row.clear();
                write_row(datum, element, measures, table, &mut row).ok_or_else(|| misfit(column, datum.bytes()))?;
                out.write_all(&row)?;
            }
            Ok(())
        })
    }

    fn finish(mut self, types: &[DataType]) -> io::Result<()> {
        self.open(types)?;
        self.writer.map_or(Ok(()), NumpyWriter::finish)
    }
}
