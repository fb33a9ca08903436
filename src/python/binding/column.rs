//! A column that Python gave, in a form that can be read without the GIL.

use numpy::PyUntypedArray;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudoku_check::{Array, Error};

use crate::arrow::ArrowColumn;
use crate::call::Length;
use crate::ndarray::NdArray;
use crate::objects::Objects;

pub enum PyColumn {
    NdArray(NdArray),
    Arrow(ArrowColumn),
    Objects(Box<Objects>),
}

impl<'py> FromPyObject<'_, 'py> for PyColumn {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<PyColumn> {
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            NdArray::borrow(&array).map(PyColumn::NdArray)
        } else if let Ok(list) = object.cast::<PyList>() {
            Objects::of(&list).map(|objects| PyColumn::Objects(objects.into()))
        } else {
            ArrowColumn::import(&object).map(PyColumn::Arrow)
        }
    }
}

impl PyColumn {
    pub fn chunks(&self) -> Result<Vec<Array<'_>>, Error> {
        match self {
            PyColumn::NdArray(array) => Ok(vec![array.view()?]),
            PyColumn::Arrow(arrow) => arrow.chunks(),
            PyColumn::Objects(objects) => Ok(vec![objects.view()?]),
        }
    }

    pub fn rows(&self) -> usize {
        match self {
            PyColumn::NdArray(array) => array.rows(),
            PyColumn::Arrow(arrow) => arrow.rows(),
            PyColumn::Objects(objects) => objects.rows(),
        }
    }

    /// How long it may take to go through.
    pub fn length(&self) -> Length {
        // Only a NumPy array is sure to have short rows. A row of text may be pages of reasoning.
        let most_short = if matches!(self, PyColumn::NdArray(_)) { 16 << 10 } else { 4 << 10 };
        match self.rows() {
            ..=8 => Length::Instant,
            rows if rows <= most_short => Length::Short,
            _ => Length::Long,
        }
    }
}
