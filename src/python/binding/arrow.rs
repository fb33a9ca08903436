//! Columns and data frames that come through Arrow's C interface. arrow-rs imports them, with no copy.

#![allow(unsafe_code)]

use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, make_array};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use sudoku_check::unstable::ArrowField;
use sudoku_check::{Array, Error};

/// A column's name and its chunks.
pub type NamedChunks<'a> = (String, Vec<Array<'a>>);

/// A column in chunks. A data frame is a column of structs.
pub struct ArrowColumn {
    field: ArrowField,
    /// The names of the struct's fields, if it is a column of structs.
    field_names: Option<Vec<String>>,
    chunks: Vec<ArrayData>,
}

impl ArrowColumn {
    /// Takes what `__arrow_c_stream__` or `__arrow_c_array__` returned.
    pub fn import(exported: &Bound<'_, PyAny>) -> PyResult<ArrowColumn> {
        if let Ok(stream) = exported.cast::<PyCapsule>() {
            return ArrowColumn::import_stream(stream);
        }
        let (schema, array) = exported.extract()?;
        ArrowColumn::import_array(&schema, &array)
    }

    fn import_array(schema: &Bound<'_, PyCapsule>, array: &Bound<'_, PyCapsule>) -> PyResult<ArrowColumn> {
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
        let array = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
        // SAFETY: capsules of these names hold these structs, and the interface lets a consumer move one out.
        let (schema, array) = unsafe { (schema.as_ref(), FFI_ArrowArray::from_raw(array.as_ptr())) };
        if array.is_released() {
            return Err(PyValueError::new_err("this Arrow array has been used up already"));
        }
        let mut column = ArrowColumn::empty(&Arc::new(Field::try_from(schema).map_err(schema_error)?))?;
        // SAFETY: the array is live, and its producer exported it with this schema.
        let data = unsafe { from_ffi(array, schema) }.map_err(import_error)?;
        // This cuts the buffers of a slice down to its own rows, as the reader of streams does.
        column.chunks.push(make_array(data).to_data());
        Ok(column)
    }

    fn import_stream(capsule: &Bound<'_, PyCapsule>) -> PyResult<ArrowColumn> {
        let py = capsule.py();
        let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
        // SAFETY: a capsule of this name holds this struct, and the interface lets a consumer move it out.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr()) };
        // The producer's own threads may need the GIL, so each call to it gives that up.
        let mut reader = py.detach(|| ArrayStreamReader::try_new(stream)).map_err(schema_error)?;
        let mut column = ArrowColumn::empty(reader.field())?;
        while let Some(chunk) = py.detach(|| reader.next()) {
            column.chunks.push(chunk.map_err(import_error)?.to_data());
            py.check_signals()?;
        }
        Ok(column)
    }

    fn empty(field: &FieldRef) -> PyResult<ArrowColumn> {
        let field_names = match field.data_type() {
            DataType::Struct(fields) => Some(fields.iter().map(|field| field.name().clone()).collect()),
            _ => None,
        };
        let field = ArrowField::new(field);
        field.verify_readable().map_err(|error| PyTypeError::new_err(error.message))?;
        Ok(ArrowColumn { field, field_names, chunks: Vec::new() })
    }

    pub fn rows(&self) -> usize {
        self.chunks.iter().map(ArrayData::len).sum()
    }

    pub fn chunks(&self) -> Result<Vec<Array<'_>>, Error> {
        self.chunks.iter().map(|chunk| self.field.view(chunk)).collect()
    }

    /// Its columns, if it is a data frame.
    pub fn frame_columns(&self) -> Result<Option<Vec<NamedChunks<'_>>>, Error> {
        let Some(names) = &self.field_names else { return Ok(None) };
        let mut columns: Vec<NamedChunks<'_>> = names.iter().map(|name| (name.clone(), Vec::new())).collect();
        for chunk in self.chunks()? {
            for ((_, chunks), (_, field)) in columns.iter_mut().zip(chunk.struct_fields().unwrap_or_default()) {
                chunks.push(field);
            }
        }
        Ok(Some(columns))
    }
}

fn schema_error(error: ArrowError) -> PyErr {
    PyTypeError::new_err(format!("an Arrow schema cannot be read; if a column's type is the cause, cast it: {error}"))
}

fn import_error(error: ArrowError) -> PyErr {
    PyOSError::new_err(format!("Arrow data cannot be imported: {error}"))
}
