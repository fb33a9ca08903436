//! What a person sees on a terminal of 80 columns.

use crate::support::command::Folder;
use crate::support::grids::fill;
use crate::support::terminal::Terminal;

fn screen(folder: &Folder, args: &str) -> String {
    Terminal::start(folder, args).finish()
}

#[test]
fn drawings_and_a_short_list() {
    let folder = Folder::with(&[("bad.txt", &"$W\n".repeat(30))]);
    let shown = screen(&folder, "bad.txt");
    assert_eq!(["┌", "row-repeat:", "30 records:"].map(|text| shown.matches(text).count()), [3, 20, 1]);
    assert!(shown.contains("10 more findings not listed") && shown.contains("-o report.csv"));
    assert!(!shown.contains("\x1b[1m"));
}

#[test]
fn a_progress_bar_shows_while_the_run_lasts() {
    let folder = Folder::with(&[]);
    let mut terminal = Terminal::start(&folder, "-o r.csv");
    terminal.wait_for("records/s, 0 invalid");
    terminal.feed(&fill(&"$W\n".repeat(30)));
    let shown = terminal.finish();
    assert!(shown.contains("30 records:") && !shown.contains("records/s, 0 invalid"), "{shown}");
}

#[test]
fn a_hint_comes_before_its_findings_and_cuts_them_short() {
    let folder = Folder::with(&[("bank.txt", &format!("0{}\n", &fill("$S")[1..]).repeat(50))]);
    let shown = screen(&folder, "bank.txt");
    assert!(shown.find("--puzzles-only").unwrap() < shown.find("blank-cell").unwrap(), "{shown}");
    assert!(shown.matches("hint:").count() == 1 && shown.contains("47 more findings not listed"), "{shown}");
    assert!(shown.lines().count() < 20 && shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    assert_eq!(screen(&folder, "bank.txt --max-findings 9").matches("blank-cell:").count(), 9);
    assert_eq!(folder.run("bank.txt --puzzles-only").status, 0);
}

#[test]
fn a_hint_hides_no_other_finding() {
    let rows = format!("id,solution,other\n{}{}last,$W,$S\n", "a,$S,$S\n".repeat(9), "b,8.64E+80,$S\n".repeat(8));
    let shown = screen(&Folder::with(&[("in.csv", &rows)]), "in.csv");
    assert_eq!(["[id b]", "[id last]", "hint:", "┌"].map(|text| shown.matches(text).count()), [3, 1, 2, 1], "{shown}");
}

#[test]
fn a_duplicate_is_drawn_beside_the_place_of_its_twin() {
    let shown = screen(&Folder::with(&[("in.txt", "$T\n$S\n$S\n")]), "in.txt --duplicates");
    assert!(shown.contains("┐     in.txt:2\n"), "{shown}");
}

#[test]
fn clues_and_solved_cells_differ_in_colour() {
    let folder = Folder::with(&[]);
    let shown = screen(&folder, &fill("explain $S --puzzle $P --color always"));
    assert_eq!(shown.matches("\x1b[36m").count(), fill("$P").matches('0').count());
}

#[test]
fn every_size_fits_80_columns() {
    let folder = Folder::with(&[]);
    for shape in ["2x2", "2x3", "3x4", "4x4", "5x5"] {
        folder.run(&format!("generate -n 8 --pairs --invalid 0.5 --box {shape} -o a-name-of-some-length.csv"));
        let shown = screen(&folder, "a-name-of-some-length.csv");
        let is_value = |line: &str| line.starts_with("  solution: ") || line.starts_with("  puzzle: ");
        assert!(
            shown.contains('┌') && shown.lines().all(|line| line.chars().count() <= 80 || is_value(line)),
            "{shown}"
        );
    }
}

#[test]
fn rows_of_csv_cannot_control_the_terminal() {
    let folder = Folder::with(&[("in.csv", "id,puzzle,prediction\n\x1b[31mred\u{9b},$P,$W\n")]);
    for args in ["in.csv -q -f csv", "in.csv -q -f jsonl", "score in.csv -q --rows /dev/stdout -o score.txt"] {
        let shown = screen(&folder, args);
        assert!(shown.contains("[31mred\\u{9b}") && !shown.contains("\x1b[31m"), "{shown}");
    }
    assert!(folder.run("in.csv -f csv").stdout.contains(",\x1b[31mred\u{9b},"));
}

#[test]
fn the_charts_of_groups_fit_the_screen() {
    let bank =
        std::fs::read_to_string("data/levels.csv").unwrap().replace("easy", "very easy (for the youngest readers)");
    let folder = Folder::with(&[("levels.csv", &bank)]);
    let args = "levels.csv -q --rate --by level";
    assert_eq!(screen(&folder, args).trim(), folder.run(args).stdout.trim());
}
