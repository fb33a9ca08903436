//! Ratings, claims and groups in the command's flags and reports.

use crate::support::command::Folder;
use crate::support::grids::{RATED, SIX_SOLUTIONS};

fn bank(names: [&str; 2]) -> Folder {
    let row = |(nth, (_, puzzle)): (usize, &(&str, &str))| format!("{puzzle},{}\n", names[nth / 4]);
    Folder::with(&[("bank.csv", &format!("puzzle,tier\n{}", RATED.iter().enumerate().map(row).collect::<String>()))])
}

#[test]
fn a_bad_setting_says_what_to_give() {
    let folder = bank(["a", "b"]);
    for (flags, words) in [
        ("--rating 4..2", "such as 2.6..4.2"),
        ("--verify tier", "such as difficulty=@level"),
        ("--verify tier=level", "there are @file, @clues"),
        ("--verify level=@level", "--verify level: no such column; there are \"puzzle\", \"tier\""),
        ("--by @levle", "the properties are @file, @clues"),
        ("--bins 5", "--bins gathers the numbers of --by"),
        ("--by @level --bins 5", "@level is no number"),
        ("--by tier --bins 5", "bank.csv:2: --bins gathers numbers, but the column of --by has \"a\""),
        ("--by @clues --bins 9,5", "rising numbers"),
        ("--by @solution_count --count-to 2M", "--count-to must be from 1 to 1,000,000"),
        ("--rate --solutions-only", "--rate cannot be used with --solutions-only"),
    ] {
        folder.run(&format!("bank.csv {flags}")).fails_saying(words);
    }
}

#[test]
fn bins_are_the_way_out_of_too_many_groups() {
    let rows: String = (0..1001).map(|time| format!("{},{time}\n", RATED[0].1)).collect();
    let folder = Folder::with(&[("in.csv", &format!("puzzle,time\n{rows}"))]);
    folder.run("in.csv --by time").fails_saying("gather numbers with --bins");
    assert!(folder.run("in.csv --by time --bins 1000").stdout.contains("<1000    1,000"));
}

#[test]
fn a_groups_name_stays_text_in_every_report() {
    let folder = bank(["::warning::x", "<img src=x>|\x1b[2J*a*"]);
    let report = |format: &str| {
        let outcome = folder.run(&format!("bank.csv --rate --by tier -f {format}"));
        let all = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(outcome.status == 0 && !all.contains('\x1b'), "{all}");
        assert!(!all.lines().any(|line| line.trim_start().starts_with("::")), "{all}");
        outcome.stdout
    };
    assert_eq!(report("text").matches("\\::warning::x").count(), 2);
    assert!(report("markdown").contains(r"| \<img src=x\>\|\\u{1b}\[2J\*a\* |"));
    assert!(report("html").contains("<h3>&#60;img src=x&#62;"));
}

#[test]
fn a_page_charts_each_group() {
    let page = bank(["a", "b"]).run("bank.csv --rate --by tier -f html").stdout;
    let (all, groups) = page.split_once("<section id=\"groups\"").unwrap();
    let (first, second) = groups.split_once("<h3>b</h3>").unwrap();
    let has_column =
        |label: &str| [all, first, second].map(|part| part.contains(&format!("title=\"{label}: 1 puzzle\"")));
    assert_eq!(
        ["2.6", "3.2", "extreme"].map(has_column),
        [[true, true, false], [true, false, true], [true, false, true]]
    );
    assert!(first.contains("</i>2 medium</li>") && second.contains("median rating 4.2"), "{groups}");
}

#[test]
fn markdown_is_chosen_by_name_and_may_be_written_again() {
    let folder = bank(["easy", "hard"]);
    for _ in 0..2 {
        assert_eq!(folder.run("bank.csv --verify tier=@minlex -o card.md").status, 1);
    }
    assert!(folder.read("card.md").contains("| wrong-claim |       8 |"));
    assert_eq!(folder.run(". -p").status, 0);
    let failed = folder.run("bank.csv missing.csv -p -f md").stdout;
    assert!(failed.contains("- Incomplete:") && failed.contains("- Error: missing.csv"), "{failed}");
}

#[test]
fn explain_gives_the_rating_and_the_step_that_set_it() {
    let explain = |flags: &str| Folder::with(&[]).run(&format!("explain --puzzle {flags}"));
    assert!(explain(RATED[4].1).stdout.contains("solution\nrating: 3.2 (x-wing), which is hard\ncorrect: "));
    let steps = explain(&format!("{} --steps", RATED[4].1)).stdout;
    let marked: Vec<&str> = steps.lines().filter(|line| line.starts_with('>')).collect();
    assert!(matches!(marked[..], [line] if line.contains("3.2  x-wing") && line.contains("removes")), "{steps}");
    assert_eq!(steps.matches("places").count(), RATED[4].1.matches('0').count());

    assert!(explain(&format!("{} --steps", RATED[7].1)).stdout.contains("rating: extreme"));
    let loose = explain(&format!("{SIX_SOLUTIONS} --steps"));
    assert!(loose.status == 1 && !loose.stdout.contains("rating") && !loose.stdout.contains("places"));
    explain("12.4.41.2..3.32. --steps").fails_saying("4x4");
}

#[test]
fn the_manual_quotes_the_sample_and_its_steps() {
    let read = |path: &str| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (page, bank) = (read("docs/rating.md"), read("data/levels.csv"));
    let puzzle = bank.lines().nth(2).unwrap().rsplit(',').next().unwrap();
    let steps = Folder::with(&[]).run(&format!("explain --puzzle {puzzle} --steps")).stdout;
    let quoted: Vec<&str> = page.split("```text\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    assert!(bank.starts_with(quoted[0]) && quoted[1].contains("\n> "));
    assert!(quoted[1].split("…\n").all(|lines| steps.contains(lines)), "{steps}");
}
