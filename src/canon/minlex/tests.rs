//! The form against a plain search over all symmetries.

use super::lines::Lines;
use super::minlex;
use super::search::Search;
use crate::canon::testing::{least_of_all, symmetric_grids, thinned};
use crate::grid::{BoxShape, ClassicGrid};
use crate::testing::{grid, random_solution, random_symmetry};

fn form(grid: &ClassicGrid) -> ClassicGrid {
    ClassicGrid(minlex(BoxShape::CLASSIC, &grid.0)[..].try_into().unwrap())
}

#[test]
fn a_4x4_form_is_the_least_of_all() {
    let (shape, random) = (BoxShape::of_side(4).unwrap(), &mut fastrand::Rng::with_seed(1));
    let solutions =
        [[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1], [1, 2, 3, 4, 3, 4, 1, 2, 2, 3, 4, 1, 4, 1, 2, 3]];
    for round in 0..3000 {
        // One in three breaks the rules.
        let digits = random.u8(1..=4);
        let full = solutions.get(round % 3).copied().unwrap_or_else(|| [0; 16].map(|_| random.u8(1..=digits)));
        let cells = full.map(|digit| if random.usize(..16) < round % 17 { digit } else { 0 });
        assert_eq!(minlex(shape, &cells)[..], least_of_all(2, &cells), "{cells:?}");
    }
}

#[test]
fn a_9x9_form_is_the_least_of_all() {
    let random = &mut fastrand::Rng::with_seed(2);
    let mut grids: Vec<ClassicGrid> = (0..)
        .zip([4, 17, 17, 22, 26, 30, 40, 60, 79, 81, 81])
        .map(|(seed, clues)| thinned(random_solution(seed), clues, random))
        .collect();
    grids.extend(symmetric_grids().into_iter().step_by(7));
    for (digits, clues) in [(2, 30), (3, 81), (9, 50)] {
        grids.push(thinned(ClassicGrid([0; 81].map(|_| random.u8(1..=digits))), clues, random));
    }
    for grid in grids {
        assert_eq!(form(&grid).0[..], least_of_all(3, &grid.0), "{grid}");
    }
}

#[test]
fn equivalent_grids_have_one_form() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut grids = symmetric_grids();
    for seed in 0..300 {
        let clues = [1, 2, 3, 5, 8, 17, 30, 50, 81][seed as usize % 9];
        grids.push(thinned(random_solution(seed), clues, random));
        grids.push(thinned(grids[seed as usize % 6 * 8], clues, random));
    }
    for grid in grids {
        let least = form(&grid);
        for _ in 0..3 {
            assert_eq!(form(&random_symmetry(random).apply(&grid)), least, "{grid}");
        }
    }
}

#[test]
fn the_shortcut_for_solved_grids_changes_nothing() {
    for solution in (0..60).map(random_solution) {
        assert_eq!(form(&solution).0[..], Search::from_top(&Lines::<3>::of(&solution.0)).finish()[..], "{solution}");
    }
}

/// The "most canonical" grid of the forums, which has 648 automorphisms, as they print it.
#[test]
fn a_published_form_is_its_own() {
    let published = grid("123456789456789123789123456231564897564897231897231564312645978645978312978312645");
    assert_eq!(form(&random_symmetry(&mut fastrand::Rng::with_seed(4)).apply(&published)), published);
}
