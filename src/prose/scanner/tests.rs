use super::*;
use crate::grid::BoxShape;

/// All that can be seen of each run.
fn runs(text: &[u8], spelling: Spelling, takes_shortcuts: bool) -> Vec<String> {
    let mut runs = Vec::new();
    scan_runs(text, spelling, takes_shortcuts, &mut |run| {
        let counts = (run.partial_rows, run.irregular, run.in_decimals, run.is_glued);
        runs.push(format!("{:?} {:?} {:?} {counts:?}", run.cells, run.line_ends, run.item_ends));
    });
    runs
}

#[test]
fn plain_rows_give_the_same_runs_among_any_lines_and_with_any_damage() {
    const STYLES: [[&str; 3]; 7] = [
        ["", "", ""],
        ["", " ", ""],
        ["| ", " | ", " |"],
        ["[", ", ", "],"],
        ["[[", ",", "]]"],
        ["# | ", " ", ""],
        ["Row #: ", " ", " ✓"],
    ];
    const OTHER_LINES: [&str; 5] = ["", "------+------", "- - - -", "So it is:", "```"];
    let (mut random, mut plain_rows) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let side = *random.choice(&[4, 6, 9]).unwrap();
        let spelling = Spelling { offset: random.i32(-1..=1), ..Spelling::of(BoxShape::of_side(side).unwrap()) };
        let mut text = String::new();
        for _ in 0..3 {
            let [before, between, after] = *random.choice(&STYLES).unwrap();
            let (rows, is_heading) = (*random.choice(&[1, side, side, side + 1]).unwrap(), random.bool());
            for row in 1..=rows {
                let cell = |nth| if rows == 1 && is_heading { nth } else { random.usize(..10) }.to_string();
                let cells = (1..=side).map(cell).collect::<Vec<_>>().join(between);
                text += &format!("{}{cells}{after}\n", before.replace('#', &row.to_string()));
                if random.usize(..8) == 0 {
                    text += &format!("{}\n", random.choice(OTHER_LINES).unwrap());
                }
            }
        }
        let mut text = text.into_bytes();
        for _ in 0..random.usize(..4) {
            let (at, byte) = (random.usize(..text.len()), *random.choice(b"5 ,|[]).:*\n\ta").unwrap());
            text.splice(at..at + random.usize(..2), random.bool().then_some(byte));
        }
        plain_rows += Lines::new(&text).filter(|line| PlainRow::of(line, side).is_some()).count();
        assert_eq!(runs(&text, spelling, true), runs(&text, spelling, false), "{}", text.escape_ascii());
    }
    assert!(plain_rows > 20_000, "{plain_rows}");
}
