//! A row as numbers with a shape, to tell what it is when it is no grid.

use super::{Array, Dimension, Scalar, Strided, Values};
use crate::error::{Error, ErrorCode};
use crate::grid::BoxShape;

/// No row with more numbers is looked at. That leaves room for 25x25 grids with a score for each digit.
const MOST_NUMBERS: usize = 1 << 16;

impl Array<'_> {
    /// The refusal of a column whose `row` has a score or a flag for each digit of each cell: logits, or one-hot
    /// cells. `rows` is the length of the whole column, and `subject` is what the message calls it.
    pub(crate) fn refuse_class_scores(&self, row: usize, rows: u64, subject: &str) -> Option<Error> {
        let shape = self.shape_of(row)?;
        let (axis, has_blank_class) = BoxShape::USUAL.into_iter().find_map(|grid| class_axis(&shape, grid))?;
        // Nine grids, as samples of one puzzle, have such a shape too.
        let numbers = self.numbers_in(row)?;
        let is_one_hot = numbers.contains(&1.0) && numbers.iter().all(|&number| number == 0.0 || number == 1.0);
        if !is_one_hot && !numbers.iter().any(|&number| number.fract().abs() > 0.0 || number < -1.0) {
            return None;
        }
        let lengths: String = shape.iter().map(|length| format!(", {length}")).collect();
        let digits = if has_blank_class { "" } else { " + 1" };
        let message = format!(
            "{subject} has the shape ({rows}{lengths}), so it holds logits or one-hot cells; \
             make digits of them first, with {axis}{digits}"
        );
        Some(Error::new(ErrorCode::Unsupported, message))
    }

    /// Whether `row` has a grid's shape, and whole numbers that span its digits, whatever the offset.
    pub(crate) fn is_grid_at_some_offset(&self, row: usize) -> bool {
        let Some(shape) = self.shape_of(row) else { return false };
        let Some(grid) = BoxShape::USUAL.into_iter().find(|&grid| is_shape_of(&shape, grid)) else { return false };
        let Some(numbers) = self.numbers_in(row) else { return false };
        let span = numbers.iter().copied().fold(f64::MIN, f64::max) - numbers.iter().copied().fold(f64::MAX, f64::min);
        // A puzzle has its blank too.
        let spans_digits = span == grid.side() as f64 - 1.0 || span == grid.side() as f64;
        spans_digits && numbers.iter().all(|number| number.fract() == 0.0)
    }

    /// The lengths of the lists in `row`, from the outermost one in, going by the first at each depth.
    fn shape_of(&self, row: usize) -> Option<Vec<usize>> {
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

    fn numbers_in(&self, row: usize) -> Option<Vec<f64>> {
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

fn is_shape_of(shape: &[usize], grid: BoxShape) -> bool {
    *shape == [grid.cells()] || *shape == [grid.side(); 2]
}

/// The NumPy call that picks each cell's class, and whether there is a class before the first digit.
fn class_axis(shape: &[usize], grid: BoxShape) -> Option<(String, bool)> {
    if BoxShape::USUAL.into_iter().any(|grid| is_shape_of(shape, grid)) {
        return None;
    }
    let side = grid.side();
    // Beside the digits there may be a blank, and a token for padding.
    let is_about_side = |classes: usize| (side..=side + 2).contains(&classes);
    let (call, classes) = match *shape {
        [ref cells @ .., classes] if is_shape_of(cells, grid) && classes >= side => {
            ("argmax(axis=-1)".to_owned(), classes)
        }
        [classes, ref cells @ ..] if is_shape_of(cells, grid) && is_about_side(classes) => {
            ("argmax(axis=1)".to_owned(), classes)
        }
        [all] if all % grid.cells() == 0 && is_about_side(all / grid.cells()) && side >= 9 => {
            let classes = all / grid.cells();
            (format!("reshape(-1, {}, {classes}).argmax(axis=-1)", grid.cells()), classes)
        }
        _ => return None,
    };
    Some((call, classes > side))
}
