//! The types of fixed size, and what one value of them is.

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the numbers are named as in Rust")]
pub enum Element {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
    /// One byte that is zero for false.
    Bool,
    /// A string of so many bytes, padded with NULs: NumPy's `S`.
    Bytes(usize),
    /// A string of so many 32-bit characters, padded with NULs: NumPy's `U`.
    Utf32(usize),
    /// A signed integer of `size` bytes, whose last `scale` digits follow the point.
    Decimal {
        size: u8,
        scale: u8,
    },
    Uuid,
    /// So many bytes that are never a cell, such as an interval. They are shown in hexadecimal.
    Opaque(usize),
}

/// One value that has no others inside it.
#[derive(Clone, Copy)]
pub(super) enum Scalar<'a> {
    Null,
    Bool(bool),
    Integer(i128),
    Single(f32),
    Double(f64),
    /// The last `scale` of the digits follow the point.
    Decimal {
        digits: i128,
        scale: u8,
    },
    Text(&'a [u8]),
    Utf32 {
        characters: &'a [[u8; 4]],
        is_big_endian: bool,
    },
    Uuid(&'a [u8]),
    Opaque(&'a [u8]),
}

impl Element {
    /// The bytes that one element takes.
    pub fn size(self) -> usize {
        match self {
            Element::I8 | Element::U8 | Element::Bool => 1,
            Element::I16 | Element::U16 | Element::F16 => 2,
            Element::I32 | Element::U32 | Element::F32 => 4,
            Element::I64 | Element::U64 | Element::F64 => 8,
            Element::Uuid => 16,
            Element::Bytes(size) | Element::Opaque(size) => size,
            Element::Utf32(characters) => characters.saturating_mul(4),
            Element::Decimal { size, .. } => size.into(),
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Element::Bytes(_) | Element::Utf32(_))
    }

    /// `bytes` has one element's size.
    #[inline]
    pub(super) fn read(self, bytes: &[u8], is_big_endian: bool) -> Scalar<'_> {
        let append = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        let bits = || if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        // The two shifts copy the sign into the upper bits.
        let signed = || (bits() << (128 - 8 * bytes.len())).cast_signed() >> (128 - 8 * bytes.len());
        match self {
            Element::I8 | Element::I16 | Element::I32 | Element::I64 => Scalar::Integer(signed()),
            Element::U8 | Element::U16 | Element::U32 | Element::U64 => Scalar::Integer(bits().cast_signed()),
            Element::F16 => Scalar::Single(from_half(bits() as u16)),
            Element::F32 => Scalar::Single(f32::from_bits(bits() as u32)),
            Element::F64 => Scalar::Double(f64::from_bits(bits() as u64)),
            Element::Bool => Scalar::Bool(bits() != 0),
            Element::Bytes(_) => Scalar::Text(unpadded(bytes, 0)),
            Element::Utf32(_) => Scalar::Utf32 { characters: unpadded(bytes.as_chunks().0, [0; 4]), is_big_endian },
            Element::Decimal { size: 1..=16, scale: scale @ ..=38 } => Scalar::Decimal { digits: signed(), scale },
            Element::Decimal { scale, .. } => wide_decimal(bytes, scale),
            Element::Uuid => Scalar::Uuid(bytes),
            Element::Opaque(_) => Scalar::Opaque(bytes),
        }
    }
}

/// A decimal of 256 bits, or with more digits after its point than 128 bits hold. It is a number like any other: in
/// hexadecimal, its bytes would look like an 8x8 grid.
#[cold]
fn wide_decimal(bytes: &[u8], scale: u8) -> Scalar<'_> {
    let mut from_highest = bytes.iter().rev();
    let highest = from_highest.next().map_or(0, |byte| byte.cast_signed());
    let append = |digits: i128, &byte: &u8| digits.checked_mul(256)?.checked_add(byte.into());
    match from_highest.clone().try_fold(i128::from(highest), append) {
        Some(digits) if scale <= 38 => Scalar::Decimal { digits, scale },
        Some(digits) => Scalar::Double(digits as f64 / 10_f64.powi(scale.into())),
        None => {
            let digits = from_highest.fold(f64::from(highest), |digits, &byte| digits * 256.0 + f64::from(byte));
            Scalar::Double(digits / 10_f64.powi(scale.into()))
        }
    }
}

impl Scalar<'_> {
    /// Its value, if it is a number that is exactly whole and fits an `i32`.
    #[inline]
    pub fn whole(self) -> Option<i32> {
        let exactly = |number: f64| {
            let whole = number as i32;
            if f64::from(whole) == number { Some(whole) } else { None }
        };
        match self {
            Scalar::Integer(number) => number.try_into().ok(),
            Scalar::Single(number) => exactly(number.into()),
            Scalar::Double(number) => exactly(number),
            Scalar::Decimal { digits, scale } => {
                let one = 10_i128.checked_pow(scale.into())?;
                if digits % one == 0 { (digits / one).try_into().ok() } else { None }
            }
            _ => None,
        }
    }

    pub fn is_nan(self) -> bool {
        match self {
            Scalar::Single(number) => number.is_nan(),
            Scalar::Double(number) => number.is_nan(),
            _ => false,
        }
    }
}

fn unpadded<T: PartialEq>(text: &[T], padding: T) -> &[T] {
    let last = text.iter().rposition(|character| *character != padding);
    &text[..last.map_or(0, |last| last + 1)]
}

/// The value of a 16-bit float.
fn from_half(bits: u16) -> f32 {
    let magnitude = match bits & 0x7FFF {
        0x7C00 => f32::INFINITY,
        0x7C01.. => f32::NAN,
        // The two exponents have biases that differ by 112.
        rest => f32::from_bits(u32::from(rest) << 13) * f32::from_bits((127 + 112) << 23),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

/// The most that a column could have to do with grids, to judge by its type alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ValueKind {
    /// No grid and no part of one, like a list of booleans.
    Nothing,
    /// One number or flag, which could be a cell or an id.
    Scalar,
    /// Text or a list of numbers, which could be a whole grid.
    Anything,
}

impl ValueKind {
    /// For a column whose rows are each one `element`, or each a list of them.
    pub fn of(element: Element, is_list: bool) -> ValueKind {
        match element {
            Element::Bytes(_) | Element::Utf32(_) => ValueKind::Anything,
            _ if !is_list => ValueKind::Scalar,
            Element::Bool | Element::Uuid | Element::Opaque(_) => ValueKind::Nothing,
            _ => ValueKind::Anything,
        }
    }
}
