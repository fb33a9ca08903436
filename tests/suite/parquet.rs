//! Parquet: codecs, nulls, lists, row groups and corrupt files.

use parquet::basic::Compression;
use parquet::data_type::Int32Type;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder, WriterVersion};
use sudoku_check::{Input, Options, Role, Verdict, validate};

use crate::support::columnar::{fixture, split, survives_damage};
use crate::support::containers::{Container, zip};
use crate::support::grids::pairs;
use crate::support::parquet::{pairs_file, write};
use crate::support::{divided, gist, json, one_answer, options};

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

#[test]
fn nested_fields_floats_and_chats_are_read() {
    for (name, expected, columns) in [
        ("types.parquet", "20 records; 3:repeats; 11:missing-grid", ["puzzle", "data.solution"]),
        ("chat.parquet", "20 records; 3:repeats", ["prompt", "reward_model.ground_truth"]),
        ("one-leaf.parquet", "20 records; 3:repeats", ["a", "b"]),
    ] {
        let report = one_answer(&fixture(name), &Options::default(), &[1]);
        let input = &report["summary"]["inputs"][0];
        assert_eq!(gist(&report), expected, "{name}");
        assert_eq!([&input["puzzle_column"], &input["solution_column"]], columns);
    }
    for name in ["b", "b.solution"] {
        let report = json(fixture("one-leaf.parquet"), &options(|options| options.solution = name.parse().ok()));
        assert_eq!(report["summary"]["inputs"][0]["solution_column"], name);
    }
}

#[test]
fn ids_read_as_they_were_written_and_survive_a_split() {
    let file = fixture("types.parquet");
    let (valid, invalid, _) = split(&[&file, &file], &Options::default());
    assert!(split(&[&file, &file], &divided(&Options::default(), 1, 2)).0 == valid);
    assert_eq!(gist(&json(valid, &Options::default())), "36 records");
    for (column, id) in [
        ("id", "00000000-0000-0000-0000-000000000002"),
        ("level", "hard"),
        ("price", "-0.02"),
        ("large", "18446744073709551613"),
        ("flag", "false"),
        ("tags", r#"["a",null,"b2"]"#),
    ] {
        let options = options(|options| options.id = column.parse().ok());
        assert_eq!(json(&file, &options)["findings"][0]["id"], id);
        assert_eq!(json(&invalid, &options)["findings"][2]["id"], id);
    }
}

#[test]
fn a_split_skips_rows_across_pages_and_groups() {
    let mut rows = pairs(1500, 1);
    rows.iter_mut().step_by(499).for_each(|row| row.solution = row.wrong_solution());
    let (valid, invalid, _) = split(&[&pairs_file(small_pages(), &[&rows[..600], &rows[600..]])], &Options::default());
    assert_eq!(gist(&json(valid, &Options::default())), "1496 records");
    let report = json(invalid, &Options::default());
    let found: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["solution"]).collect();
    assert_eq!(found, rows.iter().step_by(499).map(|row| &row.solution).collect::<Vec<_>>());
}

#[test]
fn an_empty_page_does_not_end_its_column() {
    let file = fixture("empty-pages.parquet");
    assert_eq!(gist(&one_answer(&file, &Options::default(), &[1])), "20 records; 3:repeats");
    assert_eq!(gist(&json(split(&[&file], &Options::default()).0, &Options::default())), "19 records");
}

#[test]
fn a_huge_column_that_is_not_checked_causes_no_refusal() {
    let report = json(fixture("62000-masks.parquet"), &options(|options| options.strict = true));
    assert_eq!(gist(&report), "62000 records");
    let mut rows = pairs(300, 1);
    rows.iter_mut().for_each(|row| row.puzzle = "short".to_owned());
    rows[290].puzzle = "word ".repeat(4 << 20);
    let file = pairs_file(small_pages(), &[&rows]);
    let report = json(&file, &options(|options| options.only = Some(Role::Solution)));
    assert!(gist(&report) == "300 records" && report["summary"]["inputs"][0]["unchecked_columns"][0] == "puzzle");
    let report = json(&file, &options(|options| options.id = "puzzle".parse().ok()));
    assert_eq!(gist(&report), "256 records; limit");
}

#[test]
#[ignore = "it decodes 45 million values"]
fn a_page_with_a_whole_row_group_of_lists_is_read() {
    assert_eq!(gist(&json(fixture("560000-lists.parquet"), &Options::default())), "560000 records");
}

#[test]
fn a_file_whose_rows_cannot_be_seen_says_why() {
    for (name, cause) in [("encrypted-column.parquet", "encrypted"), ("metadata.parquet", "metadata of other files")] {
        let error = &json(fixture(name), &Options::default())["summary"]["errors"][0];
        assert!(error["code"] == "unsupported" && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    let folder = zip(&[("_metadata", &fixture("metadata.parquet")), ("part-0.parquet", &fixture("chat.parquet"))]);
    assert_eq!(gist(&json(folder, &Options::default())), "20 records; 3:repeats");
}

#[test]
fn damage_to_nested_columns_never_loses_a_record_in_silence() {
    survives_damage(&fixture("chat.parquet"), 20, 7);
    survives_damage(&fixture("types.parquet"), 20, 29);
}
