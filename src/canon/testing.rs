//! The plain search and the grids that the tests of both forms share.

use crate::grid::ClassicGrid;

/// Every order of a grid's lines that keeps its bands together.
fn line_orders(box_side: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for place in 0..box_side * box_side {
        let may_follow = |order: &[usize], line: usize| {
            !order.contains(&line) && (place % box_side == 0 || line / box_side == order[place - 1] / box_side)
        };
        let longer = |order: &Vec<usize>| -> Vec<Vec<usize>> {
            let lines = (0..box_side * box_side).filter(|&line| may_follow(order, line));
            lines.map(|line| [&order[..], &[line]].concat()).collect()
        };
        orders = orders.iter().flat_map(longer).collect();
    }
    orders
}

/// The least relabelled grid over all arrangements: 2 x 1296 x 1296 of them for a 9x9 grid.
pub fn least_of_all(box_side: usize, grid: &[u8]) -> Vec<u8> {
    let (side, orders) = (box_side * box_side, line_orders(box_side));
    let mut best = vec![10; side * side];
    for (down, across) in [(side, 1), (1, side)] {
        for rows in &orders {
            'arrangements: for columns in &orders {
                let (mut names, mut used, mut is_smaller, mut cell) = ([0; 10], 0, false, 0);
                for row in rows {
                    for column in columns {
                        let digit = usize::from(grid[row * down + column * across]);
                        if digit > 0 && names[digit] == 0 {
                            used += 1;
                            names[digit] = used;
                        }
                        is_smaller |= names[digit] < best[cell];
                        if is_smaller {
                            best[cell] = names[digit];
                        } else if names[digit] > best[cell] {
                            continue 'arrangements;
                        }
                        cell += 1;
                    }
                }
            }
        }
    }
    best
}

pub fn thinned(grid: ClassicGrid, clues: usize, random: &mut fastrand::Rng) -> ClassicGrid {
    ClassicGrid(grid.0.map(|digit| if random.usize(..81) < clues { digit } else { 0 }))
}

/// Grids with many automorphisms, where nearly every line ties with another.
pub fn symmetric_grids() -> Vec<ClassicGrid> {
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
