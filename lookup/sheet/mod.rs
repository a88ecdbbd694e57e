//! A result for each record of some files, in order, in constant memory: `batch` and `grade`.

mod in_order;
mod pipeline;
mod plain_rows;
mod rows;
mod submission;
mod target;

pub use in_order::lock;
pub use pipeline::{Job, Sheet, Tally};
pub use plain_rows::PlainRows;
pub use rows::Rows;
pub use submission::{require_plain_name, require_plain_names};
pub use target::with_target;
