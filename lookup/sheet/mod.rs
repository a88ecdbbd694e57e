//! A result for each record of some files, in order, in constant memory: `batch` and `grade`.

mod in_order;
mod move_lists;
mod pipeline;
mod row_writer;
mod rows;
mod submission;
mod target;

pub use in_order::lock;
pub use move_lists::{MoveLists, Moves};
pub use pipeline::{Job, Sheet, Tally};
pub use row_writer::{Cell, RowWriter};
pub use submission::{require_plain_name, require_plain_names};
pub use target::with_target;
