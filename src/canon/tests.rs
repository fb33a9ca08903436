//! The form is unchanged under symmetries, and divides grids as a brute-force minimum does.

use super::canonical;
use crate::grid::ClassicGrid;
use crate::testing::{random_solution, random_symmetry};

/// The smallest relabelled grid over all 2 x 1296 x 1296 arrangements.
fn brute_force_minimum(grid: &ClassicGrid) -> ClassicGrid {
    const THREES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |n: usize| -> [usize; 9] {
        std::array::from_fn(|line| {
            3 * THREES[n / 216][line / 3] + THREES[n / 6_usize.pow(line as u32 / 3) % 6][line % 3]
        })
    };
    let orders: Vec<[usize; 9]> = (0..1296).map(order).collect();
    let mut best = ClassicGrid([10; 81]);
    for (down, across) in [(9, 1), (1, 9)] {
        for (rows, columns) in orders.iter().flat_map(|rows| orders.iter().map(move |columns| (rows, columns))) {
            let (mut names, mut used, mut is_smaller) = ([0; 10], 0, false);
            for cell in 0..81 {
                let digit = usize::from(grid.0[rows[cell / 9] * down + columns[cell % 9] * across]);
                if digit > 0 && names[digit] == 0 {
                    used += 1;
                    names[digit] = used;
                }
                is_smaller |= names[digit] < best.0[cell];
                if is_smaller {
                    best.0[cell] = names[digit];
                } else if names[digit] > best.0[cell] {
                    break;
                }
            }
        }
    }
    best
}

fn thinned(grid: ClassicGrid, clues: usize, random: &mut fastrand::Rng) -> ClassicGrid {
    ClassicGrid(grid.0.map(|digit| if random.usize(..81) < clues { digit } else { 0 }))
}

/// Grids with many automorphisms, where nearly every line ties with another.
fn symmetric_grids() -> Vec<ClassicGrid> {
    let from =
        |digit: fn(usize, usize) -> usize| ClassicGrid(std::array::from_fn(|cell| digit(cell / 9, cell % 9) as u8));
    let full = [
        from(|r, c| (r % 3 * 3 + r / 3 + c) % 9 + 1),
        from(|r, c| (r % 3 + c / 3) % 3 * 3 + (r / 3 + c % 3) % 3 + 1),
        from(|r, c| (r + c) % 9 + 1),
        from(|_, c| c + 1),
        from(|r, c| r / 3 * 3 + c / 3 + 1),
        from(|_, _| 5),
    ];
    let masks: [fn(usize, usize, u8) -> bool; 8] = [
        |_, _, _| true,
        |_, _, _| false,
        |r, c, _| r == c,
        |r, _, _| r == 0,
        |r, _, _| r < 3,
        |r, c, _| r / 3 == c / 3,
        |r, c, _| r % 3 == c % 3,
        |_, _, digit| digit <= 3,
    ];
    let masked = |grid: ClassicGrid, keep: fn(usize, usize, u8) -> bool| {
        ClassicGrid(std::array::from_fn(|cell| if keep(cell / 9, cell % 9, grid.0[cell]) { grid.0[cell] } else { 0 }))
    };
    full.into_iter().flat_map(|grid| masks.map(|keep| masked(grid, keep))).collect()
}

#[test]
fn unchanged_under_random_symmetries() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut grids = symmetric_grids();
    for seed in 0..600 {
        let clues = [1, 2, 3, 5, 8, 17, 30, 80, 81][seed as usize % 9];
        grids.push(thinned(random_solution(seed), clues, &mut random));
        grids.push(thinned(grids[seed as usize % 6 * 8], clues, &mut random));
    }
    for grid in grids {
        let form = canonical(&grid);
        assert_eq!(canonical(&form), form, "{grid}");
        for _ in 0..8 {
            assert_eq!(canonical(&random_symmetry(&mut random).apply(&grid)), form, "{grid}");
        }
    }
}

#[test]
fn agrees_with_the_minimum_over_the_whole_group() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut grids = symmetric_grids();
    grids.retain(|grid| !grid.0.contains(&0));
    grids.truncate(2);
    grids.extend([random_solution(1), random_solution(2), thinned(random_solution(1), 30, &mut random)]);
    grids.push(random_symmetry(&mut random).apply(&grids[4]));
    // The same cells with two digits swapped: a near miss.
    let mut near = grids[4];
    let filled: Vec<usize> = (0..81).filter(|&cell| near.0[cell] > 0).collect();
    near.0.swap(filled[0], filled[1]);
    grids.push(near);

    let minimums: Vec<ClassicGrid> = grids.iter().map(brute_force_minimum).collect();
    for (grid, minimum) in grids.iter().zip(&minimums) {
        assert_eq!(brute_force_minimum(&canonical(grid)), *minimum, "the form is not equivalent to {grid}");
        for (other, other_minimum) in grids.iter().zip(&minimums) {
            assert_eq!(canonical(grid) == canonical(other), minimum == other_minimum, "{grid} {other}");
        }
    }
    assert_eq!(minimums[4], minimums[5]);
    assert_ne!(minimums[4], minimums[6]);
}

/// Two clues share a row or column (inside a box or not), a box only, a band or stack only, or
/// nothing; and they have the same digit or two.
#[test]
fn two_clues_fall_into_ten_classes() {
    let mut forms = std::collections::BTreeSet::new();
    for (a, b, second) in (0..81 * 81 * 2).map(|n| (n / 162, n / 2 % 81, n as u8 % 2 + 1)).filter(|(a, b, _)| a != b) {
        let mut grid = ClassicGrid::EMPTY;
        (grid.0[a], grid.0[b]) = (1, second);
        forms.insert(canonical(&grid));
    }
    assert_eq!(forms.len(), 10);
}
