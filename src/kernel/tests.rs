//! One suite for every kernel, judged by a naive reference that counts digits.

use std::io::Write;

use super::*;
use crate::grid::{BLANKS, Unit};
use crate::testing::{PUZZLE, SOLVED, plain, random_solution};

/// The cells of each row, column and box.
fn units() -> &'static [[usize; 9]; 27] {
    static UNITS: std::sync::LazyLock<[[usize; 9]; 27]> = std::sync::LazyLock::new(|| {
        let cells = |unit| (0..81).filter(|&cell| Unit::indexes_of(cell).contains(&unit)).collect::<Vec<_>>();
        std::array::from_fn(|unit| cells(unit).try_into().unwrap())
    });
    &UNITS
}

fn no_repeats(grid: &Plain) -> bool {
    for unit in units() {
        let mut seen = [false; 9];
        for &cell in unit {
            if let digit @ b'1'..=b'9' = grid[cell]
                && std::mem::replace(&mut seen[usize::from(digit - b'1')], true)
            {
                return false;
            }
        }
    }
    true
}

fn reference(puzzle: Option<&Plain>, solution: Option<&Plain>) -> bool {
    let is_digit = |byte: &u8| (b'1'..=b'9').contains(byte);
    let solved = |grid: &Plain| grid.iter().all(is_digit) && no_repeats(grid);
    let consistent = |grid: &Plain| grid.iter().all(|byte| is_digit(byte) || BLANKS.contains(byte)) && no_repeats(grid);
    let kept = |(clues, grid): (&Plain, &Plain)| (0..81).all(|i| !is_digit(&clues[i]) || clues[i] == grid[i]);
    puzzle.is_none_or(consistent) && solution.is_none_or(solved) && puzzle.zip(solution).is_none_or(kept)
}

/// Asks every kernel about each grid alone and about the pair. Returns the verdict on the solution.
fn judge(kernels: &[Kernel], puzzle: &Plain, solution: &Plain) -> bool {
    for (puzzle, solution) in [(Some(puzzle), None), (None, Some(solution)), (Some(puzzle), Some(solution))] {
        let right = reference(puzzle, solution);
        for kernel in kernels {
            let show = |grid: Option<&Plain>| grid.map(|grid| grid.escape_ascii().to_string());
            assert_eq!(kernel.passes(puzzle, solution), right, "{kernel}: {:?} {:?}", show(puzzle), show(solution));
        }
    }
    // As numbers, `0` is the only blank.
    let [clues, digits] = [puzzle, solution].map(|grid| [grid.map(|byte| byte.wrapping_sub(b'0'))]);
    for (puzzles, puzzle) in [(None, None), (Some(&clues[..]), Some(puzzle))] {
        let right = reference(puzzle, Some(solution)) && puzzle.is_none_or(|it| it.iter().all(u8::is_ascii_digit));
        for kernel in kernels {
            assert_eq!(
                kernel.run(NumbersPass { puzzles, solutions: &digits }),
                u32::from(right),
                "{puzzles:?} {digits:?}"
            );
        }
    }
    let has_repeat =
        |unit: &[usize; 9]| (1..9).any(|nth| unit[..nth].iter().any(|&it| solution[it] == solution[unit[nth]]));
    for kinds in kernels.iter().filter_map(|kernel| kernel.repeats(solution)) {
        let is_right = (0..27).all(|at| (kinds[at / 9] >> (at % 9) & 1 == 1) == has_repeat(&units()[at]));
        assert!(is_right && solution.iter().all(|cell| (b'1'..=b'9').contains(cell)), "{}", solution.escape_ascii());
    }
    reference(None, Some(solution))
}

#[test]
fn the_suite_says_which_kernels_it_runs() {
    let names: Vec<&str> = Kernel::available().into_iter().map(Kernel::name).collect();
    // Written past the harness's capture, so that a passing run shows it too.
    writeln!(std::io::stderr(), "kernels under test: {}", names.join(", ")).unwrap();
    for name in ["portable", "avx2", "avx512", "neon"] {
        let forced = name.parse::<Kernel>().map(Kernel::name).ok();
        assert_eq!(forced, names.contains(&name).then_some(name));
    }
    assert_eq!(names.contains(&"neon"), cfg!(target_arch = "aarch64"));
    assert_eq!(names.last(), Some(&Kernel::default().name()));
}

#[test]
fn every_byte_in_every_cell() {
    let kernels = Kernel::available();
    let (puzzle, solution) = (plain(PUZZLE), plain(SOLVED));
    for cell in 0..81 {
        for byte in 0..=255 {
            let (mut clues, mut digits) = (puzzle, solution);
            (clues[cell], digits[cell]) = (byte, byte);
            assert!(judge(&kernels, &clues, &solution));
            assert_eq!(judge(&kernels, &puzzle, &digits), byte == solution[cell]);
        }
    }
}

#[test]
fn every_swap_of_two_cells() {
    let kernels = Kernel::available();
    for seed in 0..3 {
        let solution = random_solution(seed).to_plain();
        for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut swapped = solution;
            swapped.swap(a, b);
            assert_eq!(judge(&kernels, &swapped, &swapped), solution[a] == solution[b]);
        }
    }
}

#[test]
fn every_pair_of_equal_clues() {
    let kernels = Kernel::available();
    for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
        for digit in [b'1', b'8', b'9'] {
            let mut puzzle = [BLANKS[b % 4]; 81];
            (puzzle[a], puzzle[b]) = (digit, digit);
            assert!(!judge(&kernels, &puzzle, &puzzle));
        }
    }
}

#[test]
fn grids_that_fool_weak_checks() {
    let kernels = Kernel::available();
    let solution = plain(SOLVED);
    let relabel = |from: &[u8], to: &[u8]| solution.map(|d| from.iter().position(|&f| f == d).map_or(d, |i| to[i]));
    let mut grids: Vec<Plain> = vec![
        std::array::from_fn(|i| b'1' + ((i / 9 + i % 9) % 9) as u8),
        solution.map(|digit| digit - 1),
        solution.map(|digit| digit + 16),
        // Each unit keeps its sum of digits, its sum of bits, or its XOR of bits.
        relabel(b"19", b"55"),
        relabel(b"289", b"177"),
        relabel(b"29", b"11"),
        relabel(b"9", b"0"),
    ];
    grids.extend((b'0'..=b'9').map(|digit| [digit; 81]));
    for grid in grids {
        assert!(!judge(&kernels, &grid, &grid), "{}", grid.escape_ascii());
    }
}

/// Whole lines that trade places leave rows and columns valid, so only a box can tell.
#[test]
fn latin_squares_near_a_solution() {
    let kernels = Kernel::available();
    let solution = plain(SOLVED);
    for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
        for (line, step) in [(9, 1), (1, 9)] {
            let mut square = solution;
            (0..9).for_each(|i| square.swap(a * line + i * step, b * line + i * step));
            assert_eq!(judge(&kernels, &square, &square), a / 3 == b / 3);
        }
    }
}

/// Shuffles within one kind of unit keep that kind valid. They test the kernels that infer one kind from another.
#[test]
fn random_damage_that_spares_one_kind_of_unit() {
    let kernels = Kernel::available();
    let mut random = fastrand::Rng::with_seed(1);
    let mut valid = 0;
    let solutions: Vec<Plain> = (0..50).map(|seed| random_solution(seed).to_plain()).collect();
    for &solution in solutions.iter().cycle().take(20_000) {
        let (mut damaged, kind) = (solution, random.usize(..3));
        for _ in 0..random.usize(..4) {
            let cells = units()[9 * kind + random.usize(..9)];
            let triple = 3 * random.usize(..3);
            damaged.swap(cells[triple + random.usize(..3)], cells[triple + random.usize(..3)]);
        }
        let puzzle = damaged.map(|digit| if random.bool() { digit } else { BLANKS[random.usize(..4)] });
        assert!(judge(&kernels, &puzzle, &solution));
        valid += usize::from(judge(&kernels, &puzzle, &damaged));
    }
    assert!((2_000..18_000).contains(&valid), "both verdicts must occur");
}

#[test]
fn a_batch_is_counted_at_every_alignment() {
    let mut grids = vec![plain(SOLVED); 130];
    grids.iter_mut().step_by(13).for_each(|grid| grid[80] ^= 1);
    for kernel in Kernel::available() {
        assert_eq!(kernel.count_solved(&grids), 120, "{kernel}");
    }
}

#[test]
fn a_gather_lifts_the_bytes_at_its_places() {
    struct Lift<'a>(&'a Gather, &'a [u8]);
    impl Task for Lift<'_> {
        type Output = Vec<u8>;
        #[inline(always)]
        fn run<C: Core>(self, core: C) -> Vec<u8> {
            let mut cells = vec![0; self.0.cells() + GATHER_REACH];
            core.gather(self.0, self.1, &mut cells);
            cells[..self.0.cells()].to_vec()
        }
    }
    let mut random = fastrand::Rng::with_seed(5);
    for spacing in [1, 2, 3, 10, 70].repeat(20) {
        let places: Vec<usize> = (0..random.usize(1..2000)).filter(|_| random.usize(..spacing) == 0).collect();
        let text: Vec<u8> = (0..places.last().unwrap_or(&0) + GATHER_REACH).map(|_| random.u8(..)).collect();
        let expected: Vec<u8> = places.iter().map(|&place| text[place]).collect();
        for kernel in Kernel::available() {
            assert_eq!(kernel.run(Lift(&Gather::new(places.clone()), &text)), expected, "{kernel}");
        }
    }
}

#[test]
fn a_small_grid_fails_with_any_other_byte_in_any_cell() {
    struct Check<'a>(Kernel, Option<&'a [u8]>, Option<&'a [u8]>);
    impl Task for Check<'_> {
        type Output = bool;
        #[inline(always)]
        fn run<C: Core>(self, core: C) -> bool {
            let side = self.1.or(self.2).unwrap().len().isqrt();
            passes_small(core, self.0, crate::grid::BoxShape::of_side(side).unwrap(), self.1, self.2)
        }
    }
    for kernel in Kernel::available() {
        let passes = |puzzle: Option<&[u8]>, solution: Option<&[u8]>| kernel.run(Check(kernel, puzzle, solution));
        for solved in [&b"1234341221434321"[..], b"123456456123231564564231312645645312"] {
            for (cell, byte) in (0..solved.len()).flat_map(|cell| (0..=u8::MAX).map(move |byte| (cell, byte))) {
                let mut changed = solved.to_vec();
                changed[cell] = byte;
                let is_clue_or_blank = changed == solved || BLANKS.contains(&byte);
                assert_eq!(passes(None, Some(&changed)), changed == solved, "{kernel}: {changed:?}");
                assert_eq!(passes(Some(&changed), Some(solved)), is_clue_or_blank, "{kernel}: {changed:?}");
                assert_eq!(passes(Some(&changed), None), is_clue_or_blank, "{kernel}: {changed:?}");
            }
        }
        // Each has repeats in only its boxes, only its columns or only its rows.
        for grid in [*b"1234214334124321", *b"1234341212343412", *b"1313242431314242"] {
            assert!(!passes(None, Some(&grid)), "{kernel}: {grid:?}");
        }
    }
}

#[test]
fn a_prediction_with_any_byte_in_any_cell_is_compared_cell_by_cell() {
    let (puzzle, label, kernels) = (plain(PUZZLE), plain(SOLVED), Kernel::available());
    for (cell, byte) in (0..81).flat_map(|cell| (0..=u8::MAX).map(move |byte| (cell, byte))) {
        let mut prediction = label;
        prediction[cell] = byte;
        let is_right = |cell: &usize| prediction[*cell] == label[*cell];
        let blanks = || (0..81).filter(|&cell| puzzle[cell] == b'0');
        let expected = (byte.is_ascii_digit() || BLANKS.contains(&byte)).then(|| Comparison {
            is_solved: prediction == label,
            right_cells: (0..81).filter(is_right).count() as u8,
            blanks: blanks().count() as u8,
            right_blanks: blanks().filter(is_right).count() as u8,
        });
        for kernel in &kernels {
            assert_eq!(
                kernel.compare(&prediction, Some(&puzzle), Some(&label)),
                expected,
                "{kernel}: {byte} at {cell}"
            );
        }
    }
}
