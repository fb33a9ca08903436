//! From records to findings: explains what the kernel failed, and makes the checks that need more
//! than a kernel.

mod audits;
mod causes;
mod claims;
mod copies;
mod digits;
mod examine;
mod explain;
mod explanation;
mod filled;
mod findings;
mod groups;
mod hint;
mod out_of_step;
mod repeats;
mod single;
mod stated;
mod zeroed;

pub(crate) use audits::over_budget;
pub(crate) use causes::Case;
pub(crate) use copies::Copies;
pub(crate) use digits::{Digits, MissingDigit};
pub(crate) use examine::{Examined, Examiner, key_of, verify_matching};
pub(crate) use explain::explain;
pub use explanation::Explanation;
pub(crate) use filled::FilledVerdict;
pub(crate) use findings::Verdicts;
pub(crate) use groups::{Groups, MOST_GROUPS, Memberships};
pub(crate) use hint::HintKind;
pub(crate) use out_of_step::{OutOfStep, Unfit};
pub(crate) use repeats::{Entry, Key, Register};
pub use single::{check_batch, check_grid, check_pair};
