//! What the names of columns and keys say.

use crate::grid::Role;
use crate::grid::tokens::trim;
use crate::options::Column;
use crate::prose::is_stop_key;
use crate::text::{excerpt, is_among};

/// A longer name is cut short in reports.
const LONGEST: usize = 200;

const PUZZLE: &[&str] =
    &["puzzle", "puzzles", "quiz", "quizzes", "question", "problem", "unsolved", "clues", "givens", "sudoku", "input"];
const SOLUTION: &[&str] = &["solution", "solutions", "answer", "solved", "output", "target"];
const PREDICTION: &[&str] = &["prediction", "pred", "response", "completion", "result", "raw_answer", "model_output"];

/// These often name something else: a `board` may be finished, and a `label` may be a difficulty.
const LIKELY_PUZZLE: &[&str] = &["inputs", "board", "prompt", "instruction"];
const LIKELY_SOLUTION: &[&str] =
    &["label", "labels", "ground_truth", "ideal", "gts", "gt", "gold", "expected", "reference"];

/// The names by which a score knows the column to score.
const SCORED: &[&str] = &[
    "prediction",
    "predictions",
    "pred",
    "response",
    "completion",
    "generation",
    "generations",
    "raw_answer",
    "model_output",
];

/// A list with a response for each time that the model was sampled.
const SAMPLES: &[&str] = &["resps", "completions", "responses", "samples", "outputs"];

/// An API's samples. In a dataset they may be the options of a question.
const CHOICES: &[&str] = &["choices", "candidates"];

/// The names of solutions that logs also use for what the model said.
const MODELS_TOO: &[&str] = &["answer", "output"];

/// Beside one of these, an `output` is the model's.
const GROUND_TRUTH: &[&str] = &["gts", "gt", "gold", "expected", "reference", "ground_truth"];

/// These hold a number for each cell, or another form of the grid, and so would fail as grids of the record.
const NOT_GRIDS: &[&str] = &["regions", "cages", "mask", "minlex", "canonical", "input_ids"];

/// A model's thoughts, whose grids are drafts.
const REASONING: &[&str] = &["reasoning", "reasoning_content", "thinking"];

/// The object in which OpenAI's Responses API gives its `reason` to stop.
const INCOMPLETE: &str = "incomplete_details";

/// Objects that describe the response beside them.
const METADATA: &[&str] =
    &["meta", "metadata", "meta_info", "info", "details", "usage", "generation_info", "response_metadata"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Role(Role),
    /// A model's or solver's output: never the puzzle, and the solution only if nothing else is.
    Prediction,
    Id,
}

impl Meaning {
    pub fn of(name: &[u8]) -> Option<Meaning> {
        [
            (PUZZLE, Meaning::Role(Role::Puzzle)),
            (SOLUTION, Meaning::Role(Role::Solution)),
            (PREDICTION, Meaning::Prediction),
            (&["id"], Meaning::Id),
        ]
        .into_iter()
        .find_map(|(names, meaning)| is_among(name, names).then_some(meaning))
    }
}

fn likely_role(name: &[u8]) -> Option<Role> {
    if is_among(name, LIKELY_PUZZLE) {
        return Some(Role::Puzzle);
    }
    if is_among(name, LIKELY_SOLUTION) || is_solution_called_true(name) {
        return Some(Role::Solution);
    }
    None
}

/// `true_solution` or `correct_answer`, which must never be scored as a model's.
fn is_solution_called_true(name: &[u8]) -> bool {
    let Some(last_gap) = name.iter().rposition(|&byte| byte == b'_') else { return false };
    let (adjective, noun) = (&name[..last_gap], &name[last_gap + 1..]);
    (is_among(adjective, GROUND_TRUTH) || is_among(adjective, &["true", "correct"]))
        && is_among(noun, &["solution", "answer"])
}

/// A field's name. One that is nested has its parents' names in front: `metadata.puzzle`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
    pub text: Option<String>,
    /// Its parents' names and its own, in full.
    pub keys: Vec<String>,
    /// How many parents it has.
    pub depth: usize,
    pub meaning: Option<Meaning>,
    /// A role that the name only suggests. It breaks ties, and gives prose a role.
    pub likely: Option<Role>,
    /// A score takes it for the predictions.
    pub is_scored: bool,
    /// It has no role, and is not searched for grids.
    pub says_no_grids: bool,
    /// The field stands above the records of a JSON document, and belongs to each of them.
    pub is_shared: bool,
}

impl Name {
    pub fn of(name: &[u8]) -> Name {
        let name = trim(name);
        if name.is_empty() {
            return Name::default();
        }
        let keys = vec![String::from_utf8_lossy(name).into_owned()];
        Name { text: Some(excerpt(name, LONGEST)), keys, ..Name::saying(name) }
    }

    /// What `name` says, with no text or keys.
    fn saying(name: &[u8]) -> Name {
        Name {
            text: None,
            keys: Vec::new(),
            depth: 0,
            meaning: Meaning::of(name),
            likely: likely_role(name),
            is_scored: is_among(name, SCORED),
            says_no_grids: is_among(name, NOT_GRIDS),
            is_shared: false,
        }
    }

    /// The name of the field that `path` leads to, from its outermost key on.
    pub fn of_path(path: &[impl AsRef<[u8]>]) -> Name {
        let mut root = path.first().map(|root| Name::of(root.as_ref())).unwrap_or_default();
        // Spaces around a key are part of it, unlike those around a name in a header.
        if let Some(key) = root.keys.first_mut() {
            *key = String::from_utf8_lossy(path[0].as_ref()).into_owned();
        }
        path.iter().skip(1).fold(root, |name, part| name.child(part.as_ref()))
    }

    /// The name of a field inside this one. If its own says nothing, as in `solution.grid`, this one's holds.
    pub fn child(&self, name: &[u8]) -> Name {
        let own = Name::saying(name);
        // What a model calls its `answer` or its `output` is no label.
        let is_part_of_response = self.is_scored && is_among(name, MODELS_TOO);
        let says_nothing = is_part_of_response || (own == Name::default() && self.meaning != Some(Meaning::Id));
        let path = format!("{}.{}", self.text.as_deref().unwrap_or_default(), excerpt(name, LONGEST));
        let keys = self.keys.iter().cloned().chain([String::from_utf8_lossy(name).into_owned()]).collect();
        Name { text: Some(path), keys, depth: self.depth + 1, ..if says_nothing { self.clone() } else { own } }
    }

    /// The name of a grid whose first cell has this one: `puzzle_0` to `puzzle_80` hold the puzzle.
    pub fn of_cells(&self) -> Name {
        let stem = self.text.as_deref().and_then(|text| text.split(|c: char| !c.is_ascii_alphabetic()).next());
        Name { text: self.text.clone(), depth: self.depth, ..Name::saying(stem.unwrap_or_default().as_bytes()) }
    }

    /// The name in reports of a column that starts at `field`. One with no name is `#2`.
    pub fn or_position(&self, field: usize) -> String {
        self.text.clone().unwrap_or_else(|| format!("#{}", field + 1))
    }

    /// Whether it names the output of a model or a solver, which is never the puzzle.
    pub fn is_of_predictions(&self) -> bool {
        self.is_scored || self.meaning == Some(Meaning::Prediction)
    }

    /// Whether it names a list of a model's responses.
    pub fn is_of_samples(&self) -> bool {
        is_among(self.own_part(), SAMPLES)
    }

    pub fn is_of_choices(&self) -> bool {
        is_among(self.own_part(), CHOICES)
    }

    pub fn is_ground_truth(&self) -> bool {
        is_among(self.own_part(), GROUND_TRUTH) || is_solution_called_true(self.own_part())
    }

    /// Whether it is a label's name that logs also use for what the model said.
    pub fn may_be_a_models(&self) -> bool {
        is_among(self.own_part(), MODELS_TOO)
    }

    pub fn is_output(&self) -> bool {
        self.depth == 0 && is_among(self.own_part(), &["output"])
    }

    /// Whether it lies directly in a record's `output`, as Inspect's `output.completion` does.
    pub fn is_in_output(&self) -> bool {
        self.depth == 1 && self.parts().next().is_some_and(|parent| parent.eq_ignore_ascii_case("output"))
    }

    /// Whether it is that of a field inside `parent`.
    pub fn is_inside(&self, parent: &Name) -> bool {
        self.depth > parent.depth && parent.parts().eq(self.parts().take(parent.parts().count()))
    }

    /// The rest of `choice`, if that goes on past this name: `text` for `completions.text`.
    pub fn key_in<'c>(&self, choice: &'c Column) -> Option<&'c str> {
        choice.name.as_deref()?.strip_prefix(self.text.as_deref()?)?.strip_prefix('.')
    }

    pub fn role(&self) -> Option<Role> {
        match self.meaning {
            Some(Meaning::Role(role)) => Some(role),
            _ => None,
        }
    }

    /// The role that it states, or else the one that it suggests.
    pub fn possible_role(&self) -> Option<Role> {
        self.role().or(self.likely)
    }

    /// Whether it names the right answers: `solution`, `gold`.
    pub fn is_label(&self) -> bool {
        self.possible_role() == Some(Role::Solution)
    }

    /// Whether it names a grid's form up to symmetry.
    pub fn is_of_forms(&self) -> bool {
        is_among(self.own_part(), &["minlex", "canonical"])
    }

    /// Whether it is or lies in a model's thoughts: `reasoning_content`, `response.thinking.text`.
    pub fn is_reasoning(&self) -> bool {
        self.parts().any(|part| is_among(part.as_bytes(), REASONING))
    }

    /// Whether it names the text of a reply: `content` or `message.content`, but not `prompt.content`.
    pub fn is_content(&self) -> bool {
        let is_last_content = self.parts().next_back().is_some_and(|last| last.eq_ignore_ascii_case("content"));
        is_last_content && self.possible_role().is_none()
    }

    /// Whether it says why the model stopped writing `answer`. `finish_reason`, `reply.finish_reason`
    /// and `meta.finish_reason` all speak of `reply.text`, and `judge.finish_reason` does not.
    pub fn is_stop_reason_of(&self, answer: &Name) -> bool {
        let mut parts = self.parts().collect::<Vec<_>>();
        // Some servers write `"finish_reason": {"type": "length"}`.
        parts.pop_if(|last| *last == "type");
        if parts.ends_with(&[INCOMPLETE, "reason"]) {
            parts.truncate(parts.len() - 2);
        } else if self.is_of_choices() && self != answer {
            // Inspect has the reason in the `choices` beside its `completion`.
            parts.pop();
        } else if is_among(self.own_part(), METADATA) {
            // In a CSV, the whole object is one field.
        } else if parts.last() == Some(&INCOMPLETE) {
            parts.pop();
        } else if !parts.pop().is_some_and(|key| is_stop_key(key.as_bytes())) {
            return false;
        }
        let shared = parts.iter().zip(answer.parts()).take_while(|(own, other)| *own == other).count();
        parts[shared..].iter().all(|part| is_among(part.as_bytes(), METADATA))
    }

    /// Whether it is or lies in a model's thoughts or its reason to stop, as `meta.finish_reason` does.
    #[cfg(feature = "parquet")]
    pub fn is_beside_answer(&self) -> bool {
        self.parts().any(|part| is_stop_key(part.as_bytes()) || part == INCOMPLETE) || self.is_reasoning()
    }

    fn own_part(&self) -> &[u8] {
        self.parts().next_back().unwrap_or_default().as_bytes()
    }

    /// Its parents' names, and its own.
    fn parts(&self) -> std::str::Split<'_, char> {
        self.text.as_deref().unwrap_or_default().split('.')
    }
}
