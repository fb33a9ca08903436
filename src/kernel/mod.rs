//! Branch-free bitmask checks that say pass or fail, and at most which units failed.
//!
//! The vector kernels share one idea: **a unit fits in a byte**. Digits 1-8 map to one bit each
//! and 9 maps to none. A unit's XOR is 0xFF exactly when 1-8 each occur an odd number of times,
//! which takes eight cells and leaves the ninth no choice but 9. That holds only if every byte is
//! range-checked too, because byte shuffles look at the low bits alone and take `A` for `1`.

pub(crate) mod any_size;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod comparison;
mod gather;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod prefetch;
mod small;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod tables;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use crate::bytes::{Lanes, bits};
use crate::error::{Error, ErrorCode};
use crate::grid::{CELLS, Plain, is_plain};
pub(crate) use comparison::Comparison;
pub(crate) use gather::{GATHER_REACH, Gather};
pub(crate) use prefetch::{prefetch, prefetch_ahead, prefetch_past};
pub(crate) use small::passes_small;

/// The checks of one instruction set. A value exists only if the CPU can run them.
pub(crate) trait Core: Copy {
    /// Whether `grid` is 81 digits with none repeated in a unit.
    fn is_solved(self, grid: &Plain) -> bool;

    /// The same for the numbers 1 to 9, as an array of bytes holds them.
    #[inline(always)]
    fn are_numbers_solved(self, numbers: &[u8; CELLS]) -> bool {
        self.is_solved(&numbers.map(|number| number.wrapping_add(b'0')))
    }

    /// Whether each cell of `puzzle` is a blank or the same byte as in `solution`.
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool;

    /// Whether `puzzle` is 81 digits and blanks with no digit repeated in a unit.
    fn is_consistent(self, puzzle: &Plain) -> bool;

    /// Whether each byte of `grid` is a digit or a blank.
    #[inline(always)]
    fn is_plain(self, grid: &Plain) -> bool {
        is_plain(grid)
    }

    /// A bit for each cell in which the grids have the same byte. The first cell has the lowest.
    ///
    /// ```text
    /// 16 lanes   | 0 to 15 | 16 to 31 | 32 to 47 | 48 to 63 | 64 to 79 | 65 to 80 |
    /// AVX2       | 0 to 31            | 32 to 63            | 49 to 80            |
    /// AVX-512    | 0 to 63                                  | 17 to 80            |
    /// ```
    #[inline(always)]
    fn equal_cells(self, one: &Plain, other: &Plain) -> u128 {
        let mut equal = 0;
        for at in [0, 16, 32, 48, 64, CELLS - 16] {
            let [one, other]: [[u8; 16]; 2] = [one, other].map(|grid| std::array::from_fn(|lane| grid[at + lane]));
            equal |= u128::from(bits(&one, |lanes| lanes.simd_eq(Lanes::from_array(other)))) << at;
        }
        equal
    }

    /// For a `grid` of 81 digits with no blank, a bit for each of the [27 units] that has a repeat.
    /// `None` leaves that to the check for any size.
    ///
    /// [27 units]: crate::grid::Unit::indexes_of
    #[inline(always)]
    fn repeats(self, _grid: &Plain) -> Option<u32> {
        None
    }

    /// For each of `lanes`, which are below 16, that one of `bytes`.
    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], lanes: [u8; 16]) -> [u8; 16] {
        lanes.map(|lane| bytes[usize::from(lane % 16)])
    }

    /// Copies the cells of `text` to the start of `cells`. Both must go on for [`GATHER_REACH`] bytes after the last.
    #[inline(always)]
    fn gather(self, gather: &Gather, text: &[u8], cells: &mut [u8]) {
        for (cell, &place) in cells.iter_mut().zip(&gather.places) {
            *cell = text[place];
        }
    }

    /// Narrows the first 64-bit `words` to one of `bytes` each, and returns how many it did. The caller
    /// does the rest. It returns 0 if one of them is 128 or more, or if this kernel has no fast way.
    #[inline(always)]
    fn pack_words(self, _words: &[u8], _bytes: &mut [u8]) -> usize {
        0
    }
}

/// A loop that is compiled once for each instruction set, so that the checks inline into it.
pub(crate) trait Task {
    type Output;

    /// Must be `#[inline(always)]`, or it is compiled for the baseline CPU.
    fn run<C: Core>(self, core: C) -> Self::Output;
}

/// An implementation of the checks for one instruction set. All kernels give the same answers.
///
/// A `Kernel` exists only if this CPU can run it. The default is the fastest one.
///
/// ```
/// use sudoku_check::Kernel;
///
/// let grid = b"483921657967345821251876493548132976729564138136798245372689514814253769695417382";
/// let portable: Kernel = "portable".parse()?;
/// assert_eq!(portable.count_solved(&[*grid, [b'5'; 81]]), 1);
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Kernel {
    /// The kernels that this CPU can run, slowest first.
    pub fn available() -> Vec<Kernel> {
        Kernel::detect().collect()
    }

    fn detect() -> impl Iterator<Item = Kernel> {
        let detected = [
            Some(Backend::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Backend::Neon),
        ];
        detected.into_iter().flatten().map(Kernel)
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        self.0.into()
    }

    /// How many of `grids` are 81 ASCII digits, row by row, with none repeated in a row, column or box.
    pub fn count_solved(self, grids: &[[u8; 81]]) -> usize {
        struct Count<'a>(&'a [Plain]);
        impl Task for Count<'_> {
            type Output = usize;
            #[inline(always)]
            fn run<C: Core>(self, core: C) -> usize {
                let mut solved = 0;
                for grid in self.0 {
                    solved += usize::from(core.is_solved(grid));
                }
                solved
            }
        }
        self.run(Count(grids))
    }

    /// Whether a record with these grids passes every check that applies to them.
    pub(crate) fn passes(self, puzzle: Option<&Plain>, solution: Option<&Plain>) -> bool {
        struct Record<'a> {
            puzzle: Option<&'a Plain>,
            solution: Option<&'a Plain>,
        }
        impl Task for Record<'_> {
            type Output = bool;
            #[inline(always)]
            fn run<C: Core>(self, core: C) -> bool {
                passes(core, self.puzzle, self.solution)
            }
        }
        self.run(Record { puzzle, solution })
    }

    /// [`Core::repeats`], [`by_kind_of_unit`].
    #[inline]
    pub(crate) fn repeats(self, grid: &Plain) -> Option<[u32; 3]> {
        struct Repeats<'a>(&'a Plain);
        impl Task for Repeats<'_> {
            type Output = Option<u32>;
            #[inline(always)]
            fn run<C: Core>(self, core: C) -> Option<u32> {
                core.repeats(self.0)
            }
        }
        self.run(Repeats(grid)).map(by_kind_of_unit)
    }

    #[inline]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Backend::Portable => task.run(portable::Portable),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(core) => core.run(task),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(core) => core.run(task),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(core) => task.run(core),
        }
    }
}

/// Divides a bit for each of the 27 units into the bits of the rows, those of the columns and those of the boxes.
#[inline(always)]
pub(crate) fn by_kind_of_unit(units: u32) -> [u32; 3] {
    [0, 9, 18].map(|first| units >> first & 0x1FF)
}

/// Checks up to 32 records, and gives a bit for each one that passes.
pub(crate) struct Passes<'a> {
    pub puzzles: Option<&'a [Plain]>,
    pub solutions: Option<&'a [Plain]>,
    pub count: usize,
}

impl Task for Passes<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> u32 {
        let mut passed = 0;
        for nth in 0..self.count {
            let (puzzle, solution) = (self.puzzles.map(|it| &it[nth]), self.solutions.map(|it| &it[nth]));
            passed |= u32::from(passes(core, puzzle, solution)) << nth;
        }
        passed
    }
}

/// [`Passes`] for solutions and their puzzles as numbers, with 0 for a blank. They are read with no
/// copy, which lets the checks run while memory is being fetched.
pub(crate) struct NumbersPass<'a> {
    pub puzzles: Option<&'a [[u8; CELLS]]>,
    pub solutions: &'a [[u8; CELLS]],
}

impl Task for NumbersPass<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> u32 {
        let mut passed = 0;
        for (nth, solution) in self.solutions.iter().enumerate() {
            prefetch_past(solution, 0..CELLS);
            let mut passes = core.are_numbers_solved(solution);
            if let Some(puzzles) = self.puzzles {
                prefetch_past(&puzzles[nth], 0..CELLS);
                let cells = puzzles[nth].iter().zip(solution);
                // The smaller of the two is 0 if the clue is a blank or is the same as the digit.
                passes &= cells.fold(0, |changed, (&clue, &digit)| changed | clue.min(clue ^ digit)) == 0;
            }
            passed |= u32::from(passes) << nth;
        }
        passed
    }
}

/// Clues that a valid solution keeps cannot conflict, so a pair needs no check of its own for that.
#[inline(always)]
pub(crate) fn passes<C: Core>(core: C, puzzle: Option<&Plain>, solution: Option<&Plain>) -> bool {
    match (puzzle, solution) {
        (Some(puzzle), Some(solution)) => core.is_solved(solution) & core.keeps_clues(puzzle, solution),
        (None, Some(solution)) => core.is_solved(solution),
        (Some(puzzle), None) => core.is_consistent(puzzle),
        (None, None) => false,
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::detect().last().unwrap_or(Kernel(Backend::Portable))
    }
}

impl FromStr for Kernel {
    type Err = Error;

    /// Takes a kernel's name, or `auto`. One that the CPU lacks is an error, never a fallback.
    fn from_str(name: &str) -> Result<Kernel, Error> {
        if name == "auto" {
            return Ok(Kernel::default());
        }
        let available = Kernel::available();
        available.iter().copied().find(|kernel| kernel.name() == name).ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|kernel| kernel.name()).collect();
            Error::new(ErrorCode::Usage, format!("this CPU has no {name} kernel; it has {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
