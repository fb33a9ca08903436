//! What a leaf's type says of its values beyond how they are stored. Only an export asks.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit as ParquetUnit, Type as Physical};
use parquet::schema::types::ColumnDescriptor;

use crate::datum::{ScalarType, Temporal, TimeUnit};

pub fn declared_type(column: &ColumnDescriptor) -> Option<ScalarType> {
    if let Some(temporal) = temporal(column) {
        return Some(ScalarType::Temporal(temporal));
    }
    let is_bytes = matches!(column.physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY);
    Some(match column.converted_type() {
        ConvertedType::INT_8 => ScalarType::Integer { bits: 8, is_signed: true },
        ConvertedType::INT_16 => ScalarType::Integer { bits: 16, is_signed: true },
        ConvertedType::UINT_8 => ScalarType::Integer { bits: 8, is_signed: false },
        ConvertedType::UINT_16 => ScalarType::Integer { bits: 16, is_signed: false },
        ConvertedType::DECIMAL if column.type_precision() <= 38 => ScalarType::Decimal {
            precision: column.type_precision().try_into().ok()?,
            scale: column.type_scale().try_into().ok()?,
        },
        ConvertedType::NONE if is_bytes && column.logical_type_ref().is_none() => ScalarType::Binary,
        _ => return None,
    })
}

fn temporal(column: &ColumnDescriptor) -> Option<Temporal> {
    let unit_of = |unit: &ParquetUnit| match unit {
        ParquetUnit::MILLIS => TimeUnit::Millis,
        ParquetUnit::MICROS => TimeUnit::Micros,
        ParquetUnit::NANOS => TimeUnit::Nanos,
    };
    Some(match (column.logical_type_ref(), column.converted_type()) {
        _ if column.physical_type() == Physical::INT96 => Temporal::Timestamp { unit: TimeUnit::Nanos, is_utc: false },
        (Some(LogicalType::Time(time)), _) => Temporal::Time(unit_of(&time.unit)),
        (Some(LogicalType::Timestamp(stamp)), _) => {
            Temporal::Timestamp { unit: unit_of(&stamp.unit), is_utc: stamp.is_adjusted_to_u_t_c }
        }
        (_, ConvertedType::DATE) => Temporal::Date,
        (_, ConvertedType::TIME_MILLIS) => Temporal::Time(TimeUnit::Millis),
        (_, ConvertedType::TIME_MICROS) => Temporal::Time(TimeUnit::Micros),
        (_, ConvertedType::TIMESTAMP_MILLIS) => Temporal::Timestamp { unit: TimeUnit::Millis, is_utc: true },
        (_, ConvertedType::TIMESTAMP_MICROS) => Temporal::Timestamp { unit: TimeUnit::Micros, is_utc: true },
        _ => return None,
    })
}
