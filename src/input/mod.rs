//! Finds the boards in a file, whatever its form. `docs/input.md` gives the rules.
//!
//! ```
//! use permtable::Puzzle;
//! use permtable::input::{Reader, Settings, Source};
//!
//! let puzzle = Puzzle::named("slide-2x2")?;
//! let sheet = Source::stored("sheet", "name,board\nfirst,1 2 0 3\n".as_bytes());
//! let mut records = Vec::new();
//! Reader::new(sheet, Settings::new(&puzzle)).next_chunk(&mut records, 100)?;
//! assert_eq!(records[0].board().ok(), Some(&puzzle.parse_board("1203")?));
//! assert_eq!(records[0].columns()[0].1.text(), "first");
//! # Ok::<(), permtable::Error>(())
//! ```

mod brackets;
mod cell;
mod clean;
#[cfg(test)]
mod clean_tests;
mod columns;
mod contest;
mod decoder;
mod events;
mod finding;
mod form;
mod goals;
mod grids;
mod header;
mod labels;
mod lines;
mod objects;
mod one_line;
mod pairing;
mod parser;
mod plain_objects;
mod quoted_rows;
mod reader;
mod record;
mod recorder;
mod rows;
#[cfg(test)]
mod rule_tests;
mod scanner;
mod scramble_files;
mod settings;
mod shapes;
mod shared;
mod source;
mod submission;
mod timers;
mod unread;
mod workbook;

pub use crate::encoding::decoded;
pub use form::names_a_student;
pub use reader::Reader;
pub use record::{Field, Record, Rejected};
pub use settings::Settings;
pub use shared::{Chunk, SharedReader};
pub use source::Source;
pub use submission::{Layout, Submissions, Submitted};
