//! One record, drawn in text or in HTML.

use std::fmt;

use super::paint::{Paint, Tone};
use super::screen::Screen;
use super::text::write_problem;
use crate::check::Explanation;
use crate::finding::Verdict;
use crate::rate::{Difficulty, Step};

impl Explanation {
    /// The same drawing and problems as a piece of HTML, as a notebook shows. It brings its own
    /// styles, which apply to nothing else.
    pub fn to_html(&self) -> String {
        super::html::snippet(self)
    }

    /// `steps` are those to list, which may be none.
    pub(crate) fn to_text(&self, screen: Screen, steps: &[Step]) -> String {
        let mut lines = Vec::new();
        for problem in &self.problems {
            write_problem(problem, screen.paint, &mut lines);
            lines.push(b'\n');
        }
        let mut text = String::from_utf8_lossy(&lines).into_owned();
        if let Some(reason) = self.why_valid() {
            text += &format!("{}: {reason}\n", screen.paint.apply(Tone::Good, "valid"));
        }
        text.extend(self.remarks().map(|note| format!("{}: {note}\n", screen.paint.apply(Tone::Warning, "note"))));
        text += &self.step_lines(steps, screen.paint);
        text.extend(self.rating().map(|rating| format!("rating: {rating}\n")));
        // This line is there to be copied, so it is never wrapped.
        let answer = self.answer().map(|line| format!("correct: {line}\n")).unwrap_or_default();
        screen.draw(&self.panels(), Vec::new()) + &screen.wrap(&text) + &answer
    }

    /// The first step with the highest value sets the rating, and stands out.
    fn step_lines(&self, steps: &[Step], paint: Paint) -> String {
        let rating = self.difficulty().and_then(Difficulty::rating);
        let hardest = steps.iter().position(|step| Some(step.value) == rating);
        let number_width = steps.len().to_string().len();
        let name_width = steps.iter().map(|step| step.technique.name().len()).max().unwrap_or(0);
        let mut text = String::new();
        for (nth, Step { technique, value, action }) in steps.iter().enumerate() {
            let line = format!("{:>number_width$}  {value}  {:name_width$}  {action}", nth + 1, technique.name());
            text += &if hardest == Some(nth) {
                paint.apply(Tone::Strong, &format!("> {line}"))
            } else {
                format!("  {line}")
            };
            text.push('\n');
        }
        text
    }

    /// `3.2 (x-wing), which is hard`.
    pub(super) fn rating(&self) -> Option<String> {
        let difficulty = self.difficulty()?;
        Some(match difficulty {
            Difficulty::Rated { rating, technique } => {
                format!("{rating} ({technique}), which is {}", difficulty.level())
            }
            Difficulty::Extreme => "extreme, since the techniques of the scale do not finish the puzzle".to_owned(),
        })
    }

    /// What the check showed, if the record is valid.
    pub(super) fn why_valid(&self) -> Option<String> {
        let rules = format!("every row, column and box holds {} once", self.spellings.solution.digit_range());
        (self.verdict() == Verdict::Valid).then(|| match (&self.grids.puzzle, &self.grids.solution) {
            (None, _) => rules,
            (Some(_), Some(_)) => rules + ", and every clue is kept",
            (Some(_), None) => "the puzzle has exactly one solution".to_owned(),
        })
    }

    pub(super) fn remarks(&self) -> impl Iterator<Item = &String> {
        self.notes.iter().chain(&self.unsolved)
    }

    /// The correct solution, unless it is the one that was given.
    pub(super) fn answer(&self) -> Option<String> {
        let was_given = self.grids.solution.is_some() && self.problems.is_empty();
        if was_given { None } else { self.correct() }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_text(Screen { paint: Paint::Plain, width: None }, &[]).trim_end())
    }
}
