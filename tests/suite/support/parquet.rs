//! Writes Parquet files.

use std::sync::Arc;

use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::WriterPropertiesBuilder;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::grids::Pair;

pub type Group<'a, 'b> = SerializedRowGroupWriter<'a, &'b mut Vec<u8>>;

pub fn write<R>(
    schema: &str,
    properties: WriterPropertiesBuilder,
    groups: &[&[R]],
    fill: impl Fn(&mut Group<'_, '_>, &[R]),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let schema = Arc::new(parse_message_type(&format!("message table {{ {schema} }}")).unwrap());
    let mut writer = SerializedFileWriter::new(&mut bytes, schema, Arc::new(properties.build())).unwrap();
    for rows in groups {
        let mut group = writer.next_row_group().unwrap();
        fill(&mut group, rows);
        group.close().unwrap();
    }
    writer.close().unwrap();
    bytes
}

/// An empty text is a null.
fn write_texts(group: &mut Group<'_, '_>, texts: Vec<&str>) {
    let levels: Vec<i16> = texts.iter().map(|text| i16::from(!text.is_empty())).collect();
    let values: Vec<ByteArray> = texts.into_iter().filter(|text| !text.is_empty()).map(Into::into).collect();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None).unwrap();
    column.close().unwrap();
}

pub fn pairs_file(properties: WriterPropertiesBuilder, groups: &[&[Pair]]) -> Vec<u8> {
    write(
        "optional binary id (UTF8); optional binary puzzle; optional binary solution (UTF8);",
        properties,
        groups,
        |group, rows| {
            write_texts(group, rows.iter().map(|pair| &pair.puzzle[..pair.puzzle.len().min(5)]).collect());
            write_texts(group, rows.iter().map(|pair| pair.puzzle.as_str()).collect());
            write_texts(group, rows.iter().map(|pair| pair.solution.as_str()).collect());
        },
    )
}
