//! The ways to define a puzzle: by a built-in name, in code, or in a file.

mod chosen_moves;
mod definition;
mod families;
mod gap_file;
mod gap_statements;
mod gap_values;
mod kpuzzle_file;
mod named_phases;
mod other_keys;
mod pieces;
mod puzzle_info;
mod rotations;
mod sets;
mod siblings;
mod solids;
mod sources;
mod titles;
mod toml_file;
mod toml_solids;
mod toml_values;
mod tws_file;
mod tws_position;
mod variant;

pub use definition::Definition;
pub(crate) use definition::{multiple_name, multiples_named, with_goal_written};
pub(super) use families::resized;
pub use siblings::Siblings;
pub(super) use solids::solid_with;
pub(crate) use sources::file_and_part;
pub(crate) use titles::{menu, named_goal, title, usual_puzzle_called};
pub(crate) use tws_position::parse_tws_position;
pub use variant::Variant;
