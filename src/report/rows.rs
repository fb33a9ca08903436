//! Each record's own figures in a score.

use serde::Serialize;

use super::csv::write_text;
use crate::records::{Batch, Place};
use crate::score::Marked;

/// The formats of [`Scorer::rows_out`](crate::Scorer::rows_out).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowFormat {
    /// A header, and a row for each record.
    Csv,
    /// One JSON object for each record, each on a line.
    Jsonl,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    line: Option<u64>,
    record: u64,
    id: Option<&'a str>,
    group: Option<&'a str>,
    parsed: bool,
    solved: Option<bool>,
    exact: Option<bool>,
    cell_accuracy: Option<f64>,
    blank_accuracy: Option<f64>,
    bad_reference: bool,
    /// The grid that was scored, as bare cells.
    prediction: Option<&'a str>,
}

impl RowFormat {
    pub(crate) fn header(self) -> &'static [u8] {
        match self {
            RowFormat::Csv => {
                b"file,line,record,id,group,parsed,solved,exact,cell_accuracy,blank_accuracy,bad_reference,prediction\n"
            }
            RowFormat::Jsonl => b"",
        }
    }

    pub(crate) fn render(self, file: &str, batch: &Batch, marked: &Marked) -> Vec<u8> {
        let mut out = Vec::new();
        for (index, (kept, mark)) in batch.kept.iter().zip(&marked.marks).enumerate() {
            let Place { line, record } = batch.place(index);
            let [id, group] =
                [batch.id(kept), marked.groups.value(index)].map(|text| text.map(String::from_utf8_lossy));
            let row = Row {
                file,
                line,
                record,
                id: id.as_deref(),
                group: group.as_deref(),
                parsed: mark.parsed,
                solved: mark.solved,
                exact: mark.exact,
                cell_accuracy: mark.cell_accuracy(),
                blank_accuracy: mark.blank_accuracy(),
                bad_reference: mark.bad_reference,
                prediction: marked.predictions[index].as_deref(),
            };
            match self {
                RowFormat::Csv => row.write_csv(&mut out),
                RowFormat::Jsonl => write_json(&row, &mut out),
            }
            out.push(b'\n');
        }
        out
    }
}

impl Row<'_> {
    fn write_csv(&self, out: &mut Vec<u8>) {
        fn figure(figure: Option<impl Serialize>, out: &mut Vec<u8>) {
            out.push(b',');
            figure.inspect(|figure| write_json(figure, out));
        }
        let text = |text: Option<&str>, out: &mut Vec<u8>| {
            out.push(b',');
            text.inspect(|text| write_text(text, out));
        };
        write_text(self.file, out);
        [self.line, Some(self.record)].into_iter().for_each(|it| figure(it, out));
        [self.id, self.group].into_iter().for_each(|it| text(it, out));
        [Some(self.parsed), self.solved, self.exact].into_iter().for_each(|it| figure(it, out));
        [self.cell_accuracy, self.blank_accuracy].into_iter().for_each(|it| figure(it, out));
        figure(Some(self.bad_reference), out);
        text(self.prediction, out);
    }
}

fn write_json(value: &impl Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("a row has only text and numbers, and memory takes any bytes");
}
