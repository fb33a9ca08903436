//! NumPy arrays, read where they lie.

#![allow(unsafe_code)]

use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use sudoku_check::{Array, Element, Error};

pub struct NdArray {
    /// While there is a reference to it, NumPy neither frees nor resizes its memory.
    _owner: Py<PyUntypedArray>,
    /// The address of the first element.
    data: usize,
    element: Element,
    is_big_endian: bool,
    shape: Vec<usize>,
    strides: Vec<isize>,
}

impl NdArray {
    pub fn borrow(array: &Bound<'_, PyUntypedArray>) -> PyResult<NdArray> {
        use Element::*;
        let dtype = array.dtype();
        let sized = |choices: &[Element]| choices.iter().copied().find(|choice| choice.size() == dtype.itemsize());
        let element = match dtype.kind() {
            b'i' => sized(&[I8, I16, I32, I64]),
            b'u' => sized(&[U8, U16, U32, U64]),
            b'f' => sized(&[F16, F32, F64]),
            b'b' => Some(Bool),
            b'S' => Some(Bytes(dtype.itemsize())),
            b'U' => Some(Utf32(dtype.itemsize() / 4)),
            _ => None,
        };
        Ok(NdArray {
            _owner: array.clone().unbind(),
            // SAFETY: the pointer is to a live array object, and the GIL is held.
            data: unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.expose_provenance(),
            element: element.ok_or_else(|| PyTypeError::new_err(format!("an array of {dtype} cannot be read")))?,
            is_big_endian: dtype.byteorder() == b'>',
            shape: array.shape().to_vec(),
            strides: array.strides().to_vec(),
        })
    }

    pub fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(0)
    }

    pub fn view(&self) -> Result<Array<'_>, Error> {
        let (bytes, start) = self.memory();
        let array = Array::strided(bytes, start, self.element, &self.shape, &self.strides)?;
        Ok(if self.is_big_endian { array.big_endian() } else { array })
    }

    /// The bytes from its lowest element to its highest, and where the first element is in them. A
    /// negative stride puts elements before the first.
    fn memory(&self) -> (&[u8], usize) {
        if self.shape.contains(&0) {
            return (&[], 0);
        }
        let mut before_first = 0;
        let mut length = self.element.size();
        for (&count, &stride) in self.shape.iter().zip(&self.strides) {
            let first_to_last = (count - 1) * stride.unsigned_abs();
            length += first_to_last;
            if stride < 0 {
                before_first += first_to_last;
            }
        }
        let lowest = std::ptr::with_exposed_provenance(self.data - before_first);
        // SAFETY: the elements all lie in one block, which `_owner` keeps alive. As with NumPy's own
        // functions, the caller must not write to it meanwhile.
        (unsafe { std::slice::from_raw_parts(lowest, length) }, before_first)
    }
}
