//! A row as numbers with a shape, from which detection tells what it is when it is no grid.

use super::{Array, Dimension, Scalar, Strided, Values};

/// No row with more numbers is looked at. That leaves room for 25x25 grids with a score for each digit.
const MOST_NUMBERS: usize = 1 << 16;

impl Array<'_> {
    /// The lengths of the lists in `row`, from the outermost one in, going by the first at each depth.
    pub(crate) fn shape_of(&self, row: usize) -> Option<Vec<usize>> {
        if self.has_nulls(row..row + 1) {
            return None;
        }
        let stored = self.rows.start + row;
        match &self.values {
            Values::Booleans(_) => Some(Vec::new()),
            Values::Strided(strided) if !strided.element.is_text() => {
                Some(strided.row_shape.iter().map(|dimension| dimension.length).collect())
            }
            Values::Lists { offsets, items } => {
                let span = offsets.span(stored..stored + 1);
                Some([vec![span.len()], items.shape_of(span.start.min(items.len()))?].concat())
            }
            _ => None,
        }
    }

    /// All numbers of `row` in C order, unless it has anything else or too many.
    pub(crate) fn numbers_in(&self, row: usize) -> Option<Vec<f64>> {
        let mut numbers = Vec::new();
        self.add_numbers(row, &mut numbers).map(|()| numbers)
    }

    fn add_numbers(&self, row: usize, numbers: &mut Vec<f64>) -> Option<()> {
        if let Some(scalar) = self.scalar(row) {
            return add(scalar, numbers);
        }
        let stored = self.rows.start + row;
        match &self.values {
            Values::Strided(strided) => add_nested(strided, strided.place_of(stored), &strided.row_shape, numbers),
            Values::Lists { offsets, items } => {
                offsets.span(stored..stored + 1).try_for_each(|item| items.add_numbers(item.min(items.len()), numbers))
            }
            _ => None,
        }
    }
}

fn add_nested(strided: &Strided<'_>, start: usize, shape: &[Dimension], numbers: &mut Vec<f64>) -> Option<()> {
    let Some((outer, inner)) = shape.split_first() else { return add(strided.scalar_at(start), numbers) };
    outer.places(start).try_for_each(|place| add_nested(strided, place, inner, numbers))
}

fn add(scalar: Scalar<'_>, numbers: &mut Vec<f64>) -> Option<()> {
    numbers.push(match scalar {
        Scalar::Bool(flag) => u8::from(flag).into(),
        Scalar::Integer(number) => number as f64,
        Scalar::Single(number) => number.into(),
        Scalar::Double(number) => number,
        _ => return None,
    });
    (numbers.len() <= MOST_NUMBERS).then_some(())
}
