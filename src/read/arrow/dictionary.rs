//! The values of one dictionary message. They are loaded when a column first needs them.

use std::sync::OnceLock;

use arrow_buffer::Buffer;
use arrow_data::ArrayData;

use super::body::Body;
use super::gather::gather;
use super::node::Node;
use crate::array::{Array, ArrowField};
use crate::error::{Error, ErrorCode};
use crate::text::quoted;

pub struct DictionaryPart {
    body: Body,
    loaded: OnceLock<Result<Loaded, Error>>,
    /// Only a split needs this form.
    data: OnceLock<Result<ArrayData, Error>>,
}

struct Loaded {
    node: Node,
    bytes: Buffer,
}

impl DictionaryPart {
    pub fn new(body: Body) -> DictionaryPart {
        DictionaryPart { body, loaded: OnceLock::new(), data: OnceLock::new() }
    }

    pub fn view(&self, values: &ArrowField) -> Result<Array<'_>, Error> {
        let Loaded { node, bytes } = self.load(values)?;
        node.view(values, bytes, &refuse_inner_dictionary)
    }

    pub fn to_data(&self, values: &ArrowField) -> Result<ArrayData, Error> {
        let Loaded { node, bytes } = self.load(values)?;
        self.data.get_or_init(|| node.to_data(values, bytes, &refuse_inner_dictionary)).clone()
    }

    fn load(&self, values: &ArrowField) -> Result<&Loaded, Error> {
        let loaded = self.loaded.get_or_init(|| {
            let (all_rows, mut bytes) = (0..self.body.rows, Vec::new());
            let node = gather(&self.body, values, &self.body.columns[0], &[all_rows], &mut bytes)?;
            Ok(Loaded { node, bytes: Buffer::from_vec(bytes) })
        });
        loaded.as_ref().map_err(Error::clone)
    }
}

fn refuse_inner_dictionary<T>(field: &ArrowField) -> Result<Vec<T>, Error> {
    let name = quoted(field.field.name());
    let message = format!("{name} has Arrow's dictionary of dictionaries type, which is not read; cast it");
    Err(Error::new(ErrorCode::Unsupported, message))
}
