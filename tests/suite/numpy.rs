//! NumPy's arrays and archives.

use sudoku_check::{BoxShape, Input, Options, ReportFormat, Validator};

use crate::support::columnar::{fixture, npy, split, survives_damage};
use crate::support::containers::{Container, zip};
use crate::support::grids::{Pair, pairs};
use crate::support::plain::Boxes;
use crate::support::{divided, gist, json, one_answer, options, report_of};

fn digits(grid: &str) -> impl Iterator<Item = u8> {
    grid.bytes().map(|digit| digit - b'0')
}

/// The cells of `count` puzzles and of their solutions, of which the third is wrong.
fn cells(count: usize) -> [Vec<u8>; 2] {
    let mut rows = pairs(count, 1);
    rows[2].solution = rows[2].wrong_solution();
    let all = |grid: fn(&Pair) -> &str| rows.iter().flat_map(|pair| digits(grid(pair))).collect();
    [all(|pair| &pair.puzzle), all(|pair| &pair.solution)]
}

fn bytes(cells: &[u8]) -> Vec<u8> {
    npy("|u1", "C", &format!("({}, 81)", cells.len() / 81), cells)
}

fn stored(descr: &str, numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let size: usize = descr[2..].parse().unwrap();
    let encode = |number: f64| {
        let single = (number as f32).to_bits();
        let bits = match &descr[1..] {
            "f2" => ((single >> 13).saturating_sub(112 << 10)).into(),
            "f4" => single.into(),
            "f8" => number.to_bits(),
            _ => number as i64 as u64,
        };
        if descr.starts_with('>') {
            bits.to_be_bytes()[8 - size..].to_vec()
        } else {
            bits.to_le_bytes()[..size].to_vec()
        }
    };
    numbers.into_iter().flat_map(encode).collect()
}

fn message(file: &[u8]) -> String {
    json(file, &Options::default())["summary"]["errors"][0]["message"].as_str().unwrap().to_owned()
}

#[test]
fn every_type_and_order_gives_one_report() {
    let [_, solutions] = cells(70);
    let expected = json(bytes(&solutions), &Options::default());
    assert!(gist(&expected) == "70 records; 3:repeats" && expected["summary"]["inputs"][0]["format"] == "npy");
    let in_fortran_order = (0..81).flat_map(|nth| solutions.iter().skip(nth % 9 * 9 + nth / 9).step_by(81));
    for descr in ["|i1", "<u2", ">i2", "<i4", ">u4", "<i8", "<u8", "<f2", "<f4", ">f4", "<f8"] {
        let flat = npy(descr, "C", "(70, 81)", &stored(descr, solutions.iter().map(|&cell| cell.into())));
        let square = npy(descr, "F", "(70, 9, 9)", &stored(descr, in_fortran_order.clone().map(|&cell| cell.into())));
        for file in [flat, square] {
            assert_eq!(json(&file, &Options::default()), expected, "{descr}");
            assert_eq!(gist(&one_answer(&file, &Options::default(), &[1, 23])), gist(&expected), "{descr}");
        }
    }
    let text = || solutions.iter().map(|cell| b'0' + cell);
    let padded: Vec<u8> = text().collect::<Vec<_>>().chunks(81).flat_map(|grid| [grid, &[0; 9]].concat()).collect();
    assert_eq!(json(npy("|S90", "C", "(70,)", &padded), &Options::default()), expected);
    assert_eq!(json(npy(">U81", "C", "(70,)", &stored(">u4", text().map(f64::from))), &Options::default()), expected);
    for container in Container::ALL {
        assert_eq!(gist(&json(container.pack(&bytes(&solutions)), &Options::default())), gist(&expected));
    }
}

#[test]
fn logits_are_refused_under_a_predictions_name_and_left_alone_under_another() {
    let [_, solutions] = cells(5);
    let random = &mut fastrand::Rng::with_seed(1);
    let logits = npy("<f8", "C", "(5, 81, 10)", &stored("<f8", (0..4050).map(|_| random.f64())));
    let archive = |name: &str| zip(&[("solution.npy", &bytes(&solutions)[..]), (name, &logits[..])]);
    assert!(message(&archive("prediction.npy")).contains("argmax(axis=-1)"));
    assert_eq!(gist(&json(archive("logits.npy"), &Options::default())), "5 records; 3:repeats");
}

#[test]
fn nothing_wraps_or_rounds_into_a_digit() {
    let [_, solutions] = cells(40);
    for (descr, more) in [("<i2", 256.0), ("<i4", -256.0), ("<u8", 4_294_967_296.0), ("<f4", 1e-6), (">f8", 1e-14)] {
        let number = |(nth, &cell): (usize, &u8)| f64::from(cell) + if nth == 30 * 81 + 80 { more } else { 0.0 };
        let file = npy(descr, "C", "(40, 81)", &stored(descr, solutions.iter().enumerate().map(number)));
        assert_eq!(gist(&json(file, &Options::default())), "40 records; 3:repeats; 31:bad-character", "{descr}");
    }
}

#[test]
fn arrays_of_every_size_are_read_as_one_grid_or_many() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rows, columns) in [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (5, 5)] {
        let (boxes, side) = (Boxes(rows, columns), rows * columns);
        let mut cells: Vec<u8> = (0..3).flat_map(|_| boxes.solution(&mut random)).map(|cell| cell as u8).collect();
        let one = json(npy("|u1", "C", &format!("({},)", side * side), &cells[..side * side]), &Options::default());
        assert_eq!(gist(&one), "1 records", "{side}");
        cells[side * side] = 0;
        let many = json(npy("|u1", "C", &format!("(3, {side}, {side})"), &cells), &Options::default());
        assert_eq!(gist(&many), "3 records; 2:blank-cell", "{side}");
    }
    let small = npy("|u1", "C", "(16, 16)", &[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1].repeat(16));
    assert!(message(&small).contains("4x4 or 16x16"));
    let with_box = |side| gist(&json(&small, &options(|options| options.box_shape = BoxShape::of_side(side))));
    assert!(with_box(4) == "16 records" && with_box(16).starts_with("1 records; 1:"));
}

#[test]
fn an_array_can_be_either_side_of_a_pair_or_a_reference() {
    let ([puzzles, solutions], options) = (cells(600), Options::default());
    let text =
        |cells: &[u8]| cells.chunks(81).flat_map(|it| it.iter().map(|cell| b'0' + cell).chain([b'\n'])).collect();
    let run = |validator: Validator<'_>, input: &[u8]| {
        gist(&serde_json::from_str(&report_of(validator, [Input::reader("in", input)], ReportFormat::Json)).unwrap())
    };
    let (fewer, lines): (_, [Vec<u8>; 2]) = (bytes(&puzzles[..599 * 81]), [text(&puzzles), text(&solutions)]);
    for solutions in [&bytes(&solutions), &lines[1]] {
        let paired = Validator::new(&options).puzzles_from(Input::reader("puzzles", &fewer[..]));
        assert_eq!(run(paired, solutions), "600 records; 3:repeats; 600:missing-grid");
    }
    let mut valid = Vec::new();
    let paired = Validator::new(&options).puzzles_from(Input::reader("puzzles", &lines[0][..])).valid_out(&mut valid);
    assert_eq!(run(paired, &bytes(&solutions)), "600 records; 3:repeats");
    assert!(valid == bytes(&[&solutions[..2 * 81], &solutions[3 * 81..]].concat()));
    let last = bytes(&solutions[599 * 81..]);
    let against = Validator::new(&options).against(Input::reader("train", &last[..]));
    assert_eq!(run(against, &lines[1]), "600 records; 3:repeats; 600:overlap");
}

#[test]
fn the_arrays_of_an_archive_are_its_columns() {
    let (file, tokens) = (fixture("tokens.npz"), options(|options| options.offset = 1));
    let report = one_answer(&file, &tokens, &[1, 7]);
    assert!(gist(&report) == "20 records; 3:repeats" && report["findings"][0]["id"] == "2");
    assert_eq!(json(&file, &Options::default())["summary"]["hints"][0]["code"], "offset");

    // As many ratings as a grid has cells are no grid.
    let [puzzles, solutions] = cells(81).map(|cells| bytes(&cells));
    let ratings = npy("|u1", "C", "(81,)", &[1, 2, 3].repeat(27));
    let members = [("x.npy", &puzzles[..]), ("y.npy", &solutions), ("rating.npy", &ratings)];
    assert_eq!(gist(&json(zip(&members), &Options::default())), "81 records; 3:repeats");
    let members = [("puzzles.npy", &puzzles[..]), ("solutions.npy", &solutions), ("guess.npy", &solutions)];
    assert_eq!(json(zip(&members), &Options::default())["summary"]["inputs"][0]["unchecked_columns"][0], "guess");
    let members = [("x.npy", &puzzles[..]), ("y.npy", &bytes(&cells(80)[1]))];
    assert!(message(&zip(&members)).contains("\"x\" has 81 rows, and \"y\" has 80 rows"));
}

#[test]
fn bytes_that_are_checked_in_place_pass_only_as_their_own_digits() {
    let [mut puzzles, mut solutions] = cells(100);
    let clue_in = |row: usize, puzzles: &[u8]| 81 * row + puzzles[81 * row..].iter().position(|&it| it > 0).unwrap();
    let [changed, text, dot] = [40, 70, 99].map(|row| clue_in(row, &puzzles));
    (puzzles[changed], puzzles[dot]) = (puzzles[changed] % 9 + 1, b'.');
    // The low bits of these are still the right digit's.
    (solutions[text], solutions[81 * 80]) = (solutions[text] + b'0', solutions[81 * 80] + 128);
    let file = zip(&[("x.npy", &bytes(&puzzles)[..]), ("y.npy", &bytes(&solutions))]);
    let report = one_answer(&file, &Options::default(), &[1, 33]);
    let records: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["record"]).collect();
    assert_eq!(records, [3, 41, 71, 81, 100]);
}

#[test]
fn the_checksum_of_an_array_that_is_read_in_place_is_verified() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, data) in [("y.npy", bytes(&cells(3)[1][..162])), ("note.npy", npy("|S5", "C", "()", b"hello"))] {
        archive.start_file(name, stored).unwrap();
        std::io::Write::write_all(&mut archive, &data).unwrap();
    }
    let mut file = archive.finish().unwrap().into_inner();
    assert_eq!(gist(&json(&file, &Options::default())), "2 records");
    let at = file.windows(5).position(|bytes| bytes == b"hello").unwrap();
    file[at] = b'j';
    assert_eq!(gist(&json(&file, &Options::default())), "2 records; corrupt");
}

#[test]
fn a_split_keeps_every_array_and_its_type() {
    let (file, tokens) = (fixture("tokens.npz"), options(|options| options.offset = 1));
    let (valid, invalid, _) = split(&[&file], &tokens);
    assert!(split(&[&file], &divided(&tokens, 3, 2)).0 == valid);
    assert_eq!(gist(&json(&valid, &tokens)), "19 records");
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(invalid)).unwrap();
    let mut member = |name: &str| {
        let mut bytes = Vec::new();
        std::io::copy(&mut archive.by_name(name).unwrap(), &mut bytes).map(|_| bytes).unwrap()
    };
    assert_eq!(member("id.npy"), npy("<i8", "C", "(1,)", &2_i64.to_le_bytes()));
    assert_eq!(member("version.npy"), npy("<i8", "C", "()", &3_i64.to_le_bytes()));
    assert!(member("labels.npy").starts_with(&npy("|u1", "C", "(1, 81)", &[8, 3, 4, 4, 6])));

    let [_, solutions] = cells(5);
    let (_, invalid, _) = split(&[&bytes(&solutions), &bytes(&solutions[81..])], &Options::default());
    assert_eq!(invalid, bytes(&solutions[2 * 81..3 * 81].repeat(2)));
}

#[test]
fn a_member_is_skipped_only_if_none_of_its_rows_has_a_grid() {
    let ([_, solutions], mut tokens) = (cells(3), vec![200; 300 * 81]);
    let run = |tokens: &[u8]| {
        let archive = zip(&[("y.npy", &bytes(&solutions)), ("tokens.npy", &bytes(tokens)), ("README", b"Hello")]);
        gist(&json(archive, &Options::default()))
    };
    assert_eq!(run(&tokens), "3 records; 3:repeats");
    tokens.extend(&solutions);
    assert_eq!(run(&tokens), "3 records; 3:repeats; no-records");
}

#[test]
fn bad_arrays_are_refused_with_their_cause() {
    let file = bytes(&cells(3)[1]);
    let cases = [
        (file[..300].to_vec(), "truncated"),
        (npy("<i8", "C", "(18446744073709551615, 81)", &[1; 648]), "truncated"),
        (file.repeat(2), "joined"),
        (npy("|O", "C", "(3,)", b"\x80\x04"), "pickle"),
        (
            zip(&[("y.npy", &file), ("puzzles.npy", &npy("|O", "C", "()", b"\x80\x04"))]),
            "\"puzzles\": this NumPy array",
        ),
        (npy("<f16", "C", "(81,)", &[0; 81 * 16]), "astype"),
        (npy("<i8", "C", "(-1, 81)", &[]), "header"),
        (npy("<i8", "C", "(999999999999, 0)", &[]), "empty"),
        (npy("|u1", "C", "(1, 17000000)", &vec![1; 17_000_000]), "16 MiB"),
    ];
    for (file, cause) in cases {
        assert!(message(&file).contains(cause), "{cause}: {}", message(&file));
    }
    survives_damage(&file, 3, 1);
}
