//! The form is unchanged under symmetries, and divides grids as a brute-force minimum does.

use super::canonical;
use crate::canon::testing::{least_of_all, symmetric_grids, thinned};
use crate::grid::ClassicGrid;
use crate::testing::{random_solution, random_symmetry};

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

    let minimums: Vec<Vec<u8>> = grids.iter().map(|grid| least_of_all(3, &grid.0)).collect();
    for (grid, minimum) in grids.iter().zip(&minimums) {
        assert_eq!(least_of_all(3, &canonical(grid).0), *minimum, "the form is not equivalent to {grid}");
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
