//! The text report for a person: short, with the first grids drawn.

use std::io::{self, Write};

use super::drawing::{Panel, panels, undrawn};
use super::text::{write_lines, write_problem};
use super::totals::{Paint, Tone, totals};
use super::{Needs, Writer};
use crate::finding::{Finding, Summary};
use crate::grid::{ByRole, Spelling, Value};
use crate::text::{counted, visible};

const LISTED: u64 = 20;
const DRAWN: usize = 3;
const TEXT_SHOWN: usize = 120;

/// A weak model's grid has dozens of problems, which would push everything else off the screen.
const PROBLEMS_BESIDE_DRAWING: usize = 8;
const PROBLEMS_ALONE: usize = 4;

/// Two panels fit side by side in 80 columns.
const PANEL_WIDTH: usize = 33;

pub struct Terminal {
    paint: Paint,
    /// How many findings had their grids drawn, and how many had their values quoted instead.
    drawn: usize,
    quoted: usize,
    ends_with_gap: bool,
}

impl Terminal {
    pub fn new(paint: Paint) -> Terminal {
        Terminal { paint, drawn: 0, quoted: 0, ends_with_gap: true }
    }
}

impl Writer for Terminal {
    fn finding(&mut self, finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
        let panels = if self.drawn < DRAWN { panels(&finding.grids, &finding.problems) } else { Vec::new() };
        let (shown, hidden) =
            finding.first_problems(if panels.is_empty() { PROBLEMS_ALONE } else { PROBLEMS_BESIDE_DRAWING });
        let (mut lines, mut text) = (Vec::new(), String::new());
        write_lines(finding, &shown, self.paint, &mut lines);
        if hidden > 0 {
            self.paint.write(
                Tone::Faint,
                &format!("  and {} in this record", counted(hidden as u64, "more problem")),
                &mut text,
            );
            text.push('\n');
        }
        if self.drawn < DRAWN && self.quoted < DRAWN {
            let values = undrawn(finding, &panels, TEXT_SHOWN);
            self.quoted += usize::from(!values.is_empty());
            text.extend(values.iter().map(|(role, value)| format!("  {role}: {}\n", visible(value))));
        }
        self.ends_with_gap = !panels.is_empty();
        if !panels.is_empty() {
            self.drawn += 1;
            if let Some(id) = finding.id() {
                text += &format!("  id {}\n", visible(id));
            }
            draw(&panels, self.paint, &mut text);
            text.push('\n');
        }
        out.write_all(&[&lines, text.as_bytes()].concat())?;
        out.flush()
    }

    fn needs(&self) -> Needs {
        Needs::at_most(LISTED)
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        // With nothing checked, the errors have said it all.
        if summary.records == 0 {
            return Ok(());
        }
        write!(out, "{}{}", if self.ends_with_gap { "" } else { "\n" }, totals(summary, self.paint))?;
        if summary.listed < summary.invalid {
            writeln!(out, "Get them all with -o report.csv or a pipe, or see them with -o report.html")?;
        }
        Ok(())
    }
}

/// Draws one record and lists its problems. Also says whether it is valid.
pub fn explain(solution: &[u8], puzzle: Option<&[u8]>, paint: Paint) -> (String, bool) {
    let values = ByRole { puzzle, solution: Some(solution) };
    let readings = ByRole::from_fn(|role| Some(Value::text(values[role]?).read(Spelling::default())));
    let mut problems = Vec::new();
    crate::check::explain(&readings, ByRole::default(), &mut problems);
    let mut text = String::new();
    draw(&panels(&ByRole::from_fn(|role| readings[role].as_ref()?.shaped().cloned()), &problems), paint, &mut text);
    let mut lines = Vec::new();
    for problem in &problems {
        write_problem(problem, paint, &mut lines);
        lines.push(b'\n');
    }
    text += &String::from_utf8_lossy(&lines);
    if problems.is_empty() {
        paint.write(Tone::Good, "valid", &mut text);
        text += ": every row, column and box holds 1-9 once";
        text += if puzzle.is_some() { ", and every clue is kept\n" } else { "\n" };
    }
    (text, problems.is_empty())
}

fn draw(panels: &[Panel], paint: Paint, out: &mut String) {
    for pair in panels.chunks(2) {
        let drawings: Vec<Vec<String>> = pair.iter().map(|panel| lines_of(panel, paint)).collect();
        for line in 0..drawings[0].len() {
            let joined: String = drawings.iter().flat_map(|drawing| ["  ", &drawing[line], " "]).collect();
            out.extend([joined.trim_end(), "\n"]);
        }
    }
}

/// Marked cells stand in brackets, so that they show without colour.
fn lines_of(panel: &Panel, paint: Paint) -> Vec<String> {
    let faint = |text: &str| {
        let mut painted = String::new();
        paint.write(Tone::Faint, text, &mut painted);
        painted
    };
    let rule =
        |[left, middle, right]: [char; 3]| faint(&format!("  {left}{0}{middle}{0}{middle}{0}{right}", "─".repeat(9)));
    let mut lines = vec![format!("  {:1$}", panel.title, PANEL_WIDTH - 2), faint("    1  2  3   4  5  6   7  8  9  ")];
    for (number, row) in (1..).zip(panel.rows()) {
        match number {
            1 => lines.push(rule(['┌', '┬', '┐'])),
            4 | 7 => lines.push(rule(['├', '┼', '┤'])),
            _ => {}
        }
        let mut line = faint(&format!("{number} │"));
        for triple in row.chunks(3) {
            for cell in triple {
                match cell.marked {
                    true => paint.write(Tone::Bad, &format!("[{}]", cell.symbol), &mut line),
                    false => line.extend([" ", cell.symbol, " "]),
                }
            }
            line += &faint("│");
        }
        lines.push(line);
    }
    lines.push(rule(['└', '┴', '┘']));
    lines
}
