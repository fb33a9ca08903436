//! Grids to build inputs from.

use sudoku_check::unstable::Recipe;

/// Looks solved, but has a second 8 in row 4, column 3 and box 4.
pub const LOOKS_SOLVED: &str = "657291843894673215123584796568347182731928564482165379276839451345716928918452637";

#[derive(Clone)]
pub struct Pair {
    pub puzzle: String,
    pub solution: String,
}

pub fn generated(recipe: Recipe) -> String {
    let mut text = Vec::new();
    recipe.write(None, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Valid pairs, no two of them equivalent.
pub fn pairs(count: usize, seed: u64) -> Vec<Pair> {
    let text = generated(Recipe { records: count as u64, seed, pairs: true, invalid: 0.0, ..Recipe::default() });
    text.lines().skip(1).map(|line| Pair { puzzle: line[..81].to_owned(), solution: line[82..].to_owned() }).collect()
}

pub fn with_cell(grid: &str, cell: usize, symbol: char) -> String {
    format!("{}{symbol}{}", &grid[..cell], &grid[cell + 1..])
}

impl Pair {
    /// The solution with another digit in a cell that has no clue.
    pub fn wrong_solution(&self) -> String {
        let cell = self.puzzle.find('0').unwrap();
        with_cell(&self.solution, cell, if &self.solution[cell..=cell] == "1" { '2' } else { '1' })
    }
}

/// `grid` in groups of `size`, with `separator` between them.
pub fn grouped(grid: &str, size: usize, separator: &str) -> String {
    grid.as_bytes().chunks(size).map(|group| str::from_utf8(group).unwrap()).collect::<Vec<_>>().join(separator)
}

pub fn nested(grid: &str) -> String {
    let rows: Vec<String> = grouped(grid, 9, " ").split(' ').map(|row| grouped(row, 1, ", ")).collect();
    format!("[[{}]]", rows.join("], ["))
}

/// An equivalent grid: transposed, with the outer bands swapped and the digits relabelled.
pub fn disguised(grid: &str) -> String {
    let at = |cell: usize| grid.as_bytes()[cell % 9 * 9 + (2 - cell / 27) * 3 + cell / 9 % 3];
    (0..81)
        .map(at)
        .map(|byte| char::from(if (b'1'..=b'9').contains(&byte) { b'1' + (byte - b'0' + 3) % 9 } else { byte }))
        .collect()
}

/// Fills in a template: `$P` is a puzzle, `$S` its solution, `$W` a wrong solution, `$T` the
/// solution of another puzzle, `$L` the solution as a nested list, `$C` as comma-separated cells,
/// `$R` as nine lines and `$E` as eight.
pub fn fill(template: &str) -> String {
    let [pair, other] = &pairs(2, 7)[..] else { unreachable!() };
    let values = [
        ("$P", pair.puzzle.clone()),
        ("$S", pair.solution.clone()),
        ("$W", pair.wrong_solution()),
        ("$T", other.solution.clone()),
        ("$L", nested(&pair.solution)),
        ("$C", grouped(&pair.solution, 1, ",")),
        ("$R", grouped(&pair.solution, 9, "\n")),
        ("$E", grouped(&pair.solution[..72], 9, "\n")),
    ];
    values.iter().fold(template.to_owned(), |text, (name, value)| text.replace(name, value))
}

/// Puzzles with one solution each, after their ratings. The last is extreme.
pub const RATED: [(&str, &str); 8] = [
    ("1.2", "000020380500084097000000005040900103600000070000361000905007002002000000381000000"),
    ("1.5", "071000069000040008090000300560300070019000000003008005000000000050601040000074800"),
    ("2.3", "275000008000005000046000300010030009009410700780900200000189020000003001000700080"),
    ("2.6", "080710200006004000000008000470000050000000810300800400030000002800006095960057000"),
    ("3.2", "050007003080000790007291008000124000802003070000000060000000000900780040760412080"),
    ("4.2", "020000800040001005003060000000090007081200604400100200050016700200475009000000006"),
    ("6.6", "500300040060040580000009006980000050400070000020000900840000200200500003005100400"),
    ("", "200600004000000080075030900300780000000020000000003540060200008702040091800001005"),
];

pub const SIX_SOLUTIONS: &str = "420010008050407901710006000000700000090004000630859000071000340900042080004570200";
