//! The puzzles that the rows of a competition may name, beside the one that was chosen.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::definition::Definition;
use super::families::resized;
use super::puzzle_info;
use super::sources::{file_and_part, in_file, text_of_file};
use super::variant::Variant;
use crate::error::Error;
use crate::notation::replay::StickerMoves;
use crate::puzzle::Puzzle;
use crate::text::{move_list, quoted};

/// A puzzle's other sizes, or the other types in Santa 2023's `puzzle_info.csv`. With these,
/// [a reader](crate::input::Settings::siblings) gives each row the puzzle that the row names.
pub struct Siblings {
    variant: Variant,
    path: PathBuf,
    types: IndexMap<String, PuzzleType>,
    has_no_chosen_type: bool,
}

/// A row of Santa's file. Some have megabytes, so each is read when it is first needed.
struct PuzzleType {
    allowed_moves: String,
    definition: OnceLock<Result<Definition, String>>,
    moves: OnceLock<Option<Arc<StickerMoves>>>,
}

impl Siblings {
    /// `name` is as for [`Definition::named_or_file`], and each puzzle is to have these changes.
    pub fn of(name: &str, variant: &Variant) -> Result<Self, Error> {
        let (path, part) = file_and_part(Path::new(name));
        let mut types = IndexMap::new();
        if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("csv")) {
            let rows = text_of_file(Definition::bytes_of_file(path)?)
                .and_then(|text| puzzle_info::puzzles_in(&text));
            for [name, allowed_moves] in rows.map_err(in_file(path))? {
                let (definition, moves) = Default::default();
                types.entry(name).or_insert(PuzzleType { allowed_moves, definition, moves });
            }
        }
        let has_no_chosen_type = part.is_none() && types.len() > 1;
        Ok(Self { variant: variant.clone(), path: path.to_owned(), types, has_no_chosen_type })
    }

    /// Where a file has several types and none was chosen, one for a reader to start with. It then
    /// refuses a row that names no type.
    pub fn stand_in(&self) -> Result<Option<Puzzle>, Error> {
        let mut all = self
            .types
            .keys()
            .filter(|_| self.has_no_chosen_type)
            .map(|name| self.of_type(name, true));
        let Some(first) = all.next() else { return Ok(None) };
        first.or_else(|error| all.find_map(Result::ok).ok_or(error)).map(Some)
    }

    pub(crate) fn has_types(&self) -> bool {
        !self.types.is_empty()
    }

    pub(crate) fn has_no_chosen_type(&self) -> bool {
        self.has_no_chosen_type
    }

    /// The puzzle of a type. A goal that was chosen is for the rows that have none of their own.
    pub(crate) fn of_type(&self, name: &str, has_own_goal: bool) -> Result<Puzzle, Error> {
        let Some(own) = self.types.get(name) else {
            return Err(Error::input(format!(
                "{} has no puzzle_type {}; it has {}",
                self.path.display(),
                quoted(name),
                move_list(self.types.keys())
            )));
        };
        let define = || puzzle_info::define(name, &own.allowed_moves);
        let definition = own.definition.get_or_init(define).clone().map_err(Error::definition)?;
        let goal = self.variant.goal.clone().filter(|_| !has_own_goal);
        Variant { goal, ..self.variant.clone() }.of(definition.with_case())
    }

    /// The like of a built-in puzzle of one row, with another number of tiles. `None` for any other puzzle.
    pub(crate) fn of_size(&self, puzzle: &Puzzle, tiles: usize) -> Option<Result<Puzzle, Error>> {
        let own =
            resized(puzzle.name(), puzzle.cells()).filter(|_| self.path.extension().is_none())?;
        let name = format!("{}{tiles}", own.trim_end_matches(|c: char| c.is_ascii_digit()));
        Some(Definition::named(&name).and_then(|definition| self.variant.of(definition)))
    }

    /// A type's moves as its file has them, however many stickers they have.
    pub(crate) fn moves_of(&self, name: &str) -> Option<Arc<StickerMoves>> {
        let own = self.types.get(name)?;
        let read = || StickerMoves::new(puzzle_info::moves_in(&own.allowed_moves).ok()?);
        own.moves.get_or_init(|| read().map(Arc::new)).clone()
    }
}
