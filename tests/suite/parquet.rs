//! Parquet: codecs, nulls, lists, row groups and corrupt files.

use parquet::basic::Compression;
use parquet::data_type::Int32Type;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder, WriterVersion};
use sudoku_check::{Input, Options, Verdict, validate};

use crate::support::containers::Container;
use crate::support::grids::pairs;
use crate::support::parquet::{pairs_file, write};
use crate::support::{gist, json, one_answer, options};

fn small_pages() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_write_batch_size(50)
        .set_data_page_row_count_limit(150)
        .set_dictionary_page_size_limit(20_000)
}

#[test]
fn nulls_stay_in_their_rows_with_every_codec() {
    let mut rows = pairs(1500, 1);
    rows[1].solution.clear();
    rows[700].puzzle.clear();
    rows[1499].solution = rows[1499].wrong_solution();
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
        Compression::BROTLI(Default::default()),
        Compression::LZ4_RAW,
        Compression::LZ4,
    ];
    for (codec, version) in
        codecs.into_iter().zip([WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0].into_iter().cycle())
    {
        let file = pairs_file(
            small_pages().set_compression(codec).set_writer_version(version),
            &[&rows[..3], &[], &rows[3..]],
        );
        let report = one_answer(&file, &Options::default(), &[1, 600]);
        assert_eq!(gist(&report), "1500 records; 2:missing-grid; 701:missing-grid; 1500:repeats", "{codec}");
        let last = &report["findings"][2];
        assert!(last["line"].is_null() && last["id"] == rows[1499].puzzle[..5]);
        assert_eq!(gist(&json(Container::Zip.pack(&file), &Options::default())), gist(&report));
    }
}

#[test]
fn a_long_run_of_bad_rows_is_taken_in_parts() {
    let pair = &pairs(1, 1)[0];
    let mut rows = vec![pair.clone(); 30_000];
    rows[10_000..].iter_mut().for_each(|row| row.solution = pair.wrong_solution());
    let report =
        one_answer(&pairs_file(small_pages(), &[&rows]), &options(|options| options.max_findings = Some(1)), &[30_000]);
    assert!(gist(&report) == "30000 records; 10001:repeats" && report["summary"]["invalid"] == 20_000);
}

#[test]
fn each_element_of_a_list_is_one_cell() {
    let cells: Vec<Option<i32>> = pairs(1, 1)[0].solution.bytes().map(|digit| Some(i32::from(digit - b'0'))).collect();
    let square: Vec<Vec<Option<i32>>> = cells.chunks(9).map(<[_]>::to_vec).collect();
    let changed = |change: fn(&mut Vec<Vec<Option<i32>>>)| {
        let mut grid = square.clone();
        change(&mut grid);
        grid
    };
    let rows = [
        square.clone(),
        changed(|grid| grid[4][4] = None),
        changed(|grid| grid[0][0] = Some(10)),
        changed(Vec::clear),
        changed(|grid| drop(grid.pop())),
        changed(|grid| grid[0].pop().into_iter().for_each(|cell| grid[1].insert(0, cell))),
        square.clone(),
    ];
    let schema = "required group solution (LIST) { repeated group list { required group element (LIST) {
        repeated group list { optional int32 element; } } } }";
    let file = write(schema, small_pages(), &[&rows[..]], |group, rows| {
        let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        for grid in rows {
            let cells =
                grid.iter().enumerate().flat_map(|(r, row)| row.iter().enumerate().map(move |(c, cell)| (r, c, cell)));
            for (r, c, cell) in cells {
                values.extend(*cell);
                definitions.push(2 + i16::from(cell.is_some()));
                repetitions.push(if c > 0 { 2 } else { i16::from(r > 0) });
            }
            definitions.extend(grid.is_empty().then_some(0));
            repetitions.extend(grid.is_empty().then_some(0));
        }
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int32Type>().write_batch(&values, Some(&definitions), Some(&repetitions)).unwrap();
        column.close().unwrap();
    });
    let expected = "7 records; 2:bad-character; 3:bad-character; 4:missing-grid; 5:bad-length; 6:bad-length";
    assert_eq!(gist(&json(file, &Options::default())), expected);
}

#[test]
fn corrupt_files_fail_without_a_panic() {
    let file = pairs_file(small_pages().set_compression(Compression::SNAPPY), &[&pairs(4, 1)]);
    let check = |bytes: &[u8]| validate([Input::reader("in", bytes)], &Options::default(), &mut ()).unwrap();
    for at in 0..file.len() {
        assert_eq!(check(&file[..at]).verdict(), Verdict::Failed, "cut to {at}");
        let mut changed = file.clone();
        changed[at] ^= 0xFF;
        let summary = check(&changed);
        assert!(summary.verdict() != Verdict::Valid || summary.records == 4, "at {at}: {summary:?}");
    }
}

#[test]
fn a_page_that_claims_to_be_huge_is_refused() {
    let mut file = pairs_file(small_pages().set_compression(Compression::SNAPPY), &[&pairs(4, 1)]);
    // The first page's uncompressed size, as a Thrift varint: nearly 2 GiB.
    file[7..12].copy_from_slice(&[0xFE, 0xFF, 0xFF, 0xFF, 0x0F]);
    let error = &json(file, &Options::default())["summary"]["errors"][0];
    assert!(error["code"] == "limit" && error["message"].as_str().unwrap().contains("256 MiB"), "{error}");
}

#[test]
fn files_that_were_joined_are_refused() {
    let file = |rows: usize, seed| pairs_file(small_pages(), &[&pairs(rows, seed)]);
    for (first, second) in [(5, 5), (4000, 5), (5, 4000)] {
        let report = json([file(first, 1), file(second, 2)].concat(), &Options::default());
        assert!(report["summary"]["errors"][0]["message"].as_str().unwrap().contains("joined"), "{report}");
    }
}

#[test]
fn a_grid_in_a_column_that_began_with_flags_is_a_finding() {
    let mut rows = pairs(1000, 1);
    rows[..999].iter_mut().for_each(|row| row.puzzle = "30".to_owned());
    let report = one_answer(&pairs_file(small_pages(), &[&rows]), &Options::default(), &[300]);
    assert_eq!(gist(&report), "1000 records; 1000:malformed-record");
}
