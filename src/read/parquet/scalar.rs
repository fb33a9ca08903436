//! Spells Parquet's values as text.

use std::io::Write;

use parquet::basic::{ConvertedType, LogicalType};
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::schema::types::ColumnDescriptor;

use crate::grid::{CELLS, is_cell};

/// The types that ids have, and whose physical value would read as another.
#[derive(Clone, Copy)]
pub enum Logical {
    Unsigned,
    Decimal { scale: usize },
    Uuid,
}

impl Logical {
    pub fn of(column: &ColumnDescriptor) -> Option<Logical> {
        match column.converted_type() {
            ConvertedType::UINT_32 | ConvertedType::UINT_64 => Some(Logical::Unsigned),
            ConvertedType::DECIMAL => Some(Logical::Decimal { scale: column.type_scale().clamp(0, 38) as usize }),
            _ => matches!(column.logical_type_ref(), Some(LogicalType::Uuid)).then_some(Logical::Uuid),
        }
    }

    /// Appends `value`. One that does not fit the type is spelled as it is stored.
    pub fn spell(self, value: &impl Scalar, out: &mut Vec<u8>) {
        let Some((signed, width)) = value.as_bits() else { return value.spell(out) };
        let (unsigned, mut number) = (signed.cast_unsigned() & u128::MAX >> (128 - width), itoa::Buffer::new());
        match self {
            Logical::Unsigned => out.extend(number.format(unsigned).bytes()),
            Logical::Decimal { scale: 0 } => out.extend(number.format(signed).bytes()),
            Logical::Decimal { scale } => {
                let (size, one) = (signed.unsigned_abs(), 10_u128.pow(scale as u32));
                let sign = if signed < 0 { "-" } else { "" };
                // Writing to memory cannot fail.
                let _ = write!(out, "{sign}{}.{:0scale$}", size / one, size % one);
            }
            Logical::Uuid => {
                let hex = format!("{unsigned:032x}");
                let _ = write!(out, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]);
            }
        }
    }
}

/// A physical value.
pub trait Scalar {
    fn spell(&self, out: &mut Vec<u8>);

    fn as_text(&self) -> Option<&[u8]> {
        None
    }

    /// Its bits, extended with their sign, and how many there are.
    fn as_bits(&self) -> Option<(i128, u32)> {
        let bytes = self.as_text().filter(|bytes| (1..=16).contains(&bytes.len()))?;
        let bits = bytes[1..].iter().fold(i128::from(bytes[0] as i8), |bits, &byte| bits << 8 | i128::from(byte));
        Some((bits, 8 * bytes.len() as u32))
    }

    fn as_cell(&self) -> Option<u8> {
        self.as_text().and_then(|text| Some(*text.first().filter(|&&byte| text.len() == 1 && is_cell(byte))?))
    }
}

impl Scalar for i64 {
    fn spell(&self, out: &mut Vec<u8>) {
        out.extend(itoa::Buffer::new().format(*self).bytes());
    }

    fn as_bits(&self) -> Option<(i128, u32)> {
        Some(((*self).into(), i64::BITS))
    }

    fn as_cell(&self) -> Option<u8> {
        (0..=9).contains(self).then(|| b'0' + *self as u8)
    }
}

impl Scalar for i32 {
    fn spell(&self, out: &mut Vec<u8>) {
        i64::from(*self).spell(out);
    }

    fn as_bits(&self) -> Option<(i128, u32)> {
        Some(((*self).into(), i32::BITS))
    }

    fn as_cell(&self) -> Option<u8> {
        i64::from(*self).as_cell()
    }
}

/// These hold no grids, so their spelling only has to be recognisable.
macro_rules! spelled_as_debug {
    ($($scalar:ty),*) => {$(
        impl Scalar for $scalar {
            fn spell(&self, out: &mut Vec<u8>) {
                // Writing to memory cannot fail.
                let _ = write!(out, "{self:?}");
            }
        }
    )*};
}
spelled_as_debug!(bool, f32, f64, Int96);

impl Scalar for ByteArray {
    /// As an element of a list: cut short, and with nothing that could pass for the list's own marks.
    fn spell(&self, out: &mut Vec<u8>) {
        let text = self.data().iter().take(CELLS + 1).map(|&byte| if b"[],\"".contains(&byte) { b'?' } else { byte });
        out.extend([b'"'].into_iter().chain(text).chain([b'"']));
    }

    fn as_text(&self) -> Option<&[u8]> {
        Some(self.data())
    }
}

impl Scalar for FixedLenByteArray {
    fn spell(&self, out: &mut Vec<u8>) {
        ByteArray::spell(self, out);
    }

    fn as_text(&self) -> Option<&[u8]> {
        Some(self.data())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(logical: Logical, value: &impl Scalar) -> String {
        let mut out = Vec::new();
        logical.spell(value, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn ids_read_as_they_were_written() {
        let bytes = |bytes: &[u8]| FixedLenByteArray::from(bytes.to_vec());
        assert_eq!(spelled(Logical::Unsigned, &4_000_000_000_u32.cast_signed()), "4000000000");
        assert_eq!(spelled(Logical::Unsigned, &-1_i64), u64::MAX.to_string());
        assert_eq!(spelled(Logical::Decimal { scale: 0 }, &bytes(&[0, 1, 4])), "260");
        assert_eq!(spelled(Logical::Decimal { scale: 2 }, &bytes(&[0xFF, 0xFB])), "-0.05");
        let uuid = bytes(&0xF81D_4FAE_7DEC_11D0_A765_00A0_C91E_6BF6_u128.to_be_bytes());
        assert_eq!(spelled(Logical::Uuid, &uuid), "f81d4fae-7dec-11d0-a765-00a0c91e6bf6");
    }
}
