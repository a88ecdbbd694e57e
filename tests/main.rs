//! Tests of the library's public API and of the real programs. The page's are in `browser/`.

mod big_solids;
mod cases;
mod commands;
mod competitions;
mod cubes;
mod damage;
#[cfg(unix)]
mod faults;
mod holdings;
mod home;
mod input;
mod large;
mod moves;
mod page;
mod past_memory;
mod phases;
mod play;
mod properties;
mod published;
mod puzzle_files;
mod puzzles;
#[cfg(unix)]
mod quick;
mod readers;
mod released;
mod reports;
mod server;
mod shorten;
mod sticker_model;
#[cfg(unix)]
mod stopping;
mod support;
mod teaching;
mod textbook;
mod theorists;
mod twisty;
mod whole_files;
mod wide;
mod workbooks;
