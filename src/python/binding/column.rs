//! A column of values that Python gave, held so that it can be read without the GIL.

use numpy::PyUntypedArray;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudoku_check::{Array, Error};

use crate::arrow::Arrow;
use crate::call::Length;
use crate::ndarray::NdArray;
use crate::objects::Objects;

pub enum Column {
    NdArray(NdArray),
    Arrow(Arrow),
    Objects(Box<Objects>),
}

impl<'py> FromPyObject<'_, 'py> for Column {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Column> {
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            NdArray::of(&array).map(Column::NdArray)
        } else if let Ok(list) = object.cast::<PyList>() {
            Objects::of(&list).map(|objects| Column::Objects(objects.into()))
        } else {
            Arrow::of(&object).map(Column::Arrow)
        }
    }
}

impl Column {
    pub fn chunks(&self) -> Result<Vec<Array<'_>>, Error> {
        match self {
            Column::NdArray(array) => Ok(vec![array.view()?]),
            Column::Arrow(arrow) => arrow.chunks(),
            Column::Objects(objects) => Ok(vec![objects.view()?]),
        }
    }

    pub fn rows(&self) -> usize {
        match self {
            Column::NdArray(array) => array.rows(),
            Column::Arrow(arrow) => arrow.rows(),
            Column::Objects(objects) => objects.rows(),
        }
    }

    /// How long it may take to go through. A row of text may be pages of reasoning.
    pub fn length(&self) -> Length {
        match self.rows() {
            ..=8 => Length::Instant,
            rows if rows <= if matches!(self, Column::NdArray(_)) { 16 << 10 } else { 4 << 10 } => Length::Short,
            _ => Length::Long,
        }
    }
}
