//! What a move does, in words, for someone who knows no notation.
//!
//! The words for a grid or a stack are worked out from the move itself, so a user's own puzzle has
//! them too. A solid's definition names the parts that turn.

use std::fmt;

use super::move_names::Notation;
use crate::group::Permutation;
use crate::puzzle::{Board, Move, Puzzle};
use crate::text::counted;

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// A move that is simple to say. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// One of some `rows` rotates this far to the right, or to the left if that is negative.
    Row { row: usize, rows: usize, by: isize },
    /// A column rotates this far down, or up.
    Column { column: usize, by: isize },
    /// The two tiles of a column change places.
    Swap { column: usize },
    /// The first tiles of the only row are reversed, and perhaps turned over.
    Flip { tiles: usize, turns_over: bool },
}

impl Puzzle {
    pub(crate) fn gesture(&self, step: Move) -> Option<Gesture> {
        let effect = &self.rules().get(step.index())?.permutation;
        let cells = &self.data().cells;
        let (rows, columns) = (self.rows().len(), self.rows()[0]);
        let support = cells.support(effect);
        let (first, tiles) = (support.first()?, support.iter().last()? + 1);
        let (row, column) = (first / columns, first % columns);
        // How far the move rotates a line of cells, the shorter way round, if it does no more.
        let rotation = |line: Vec<usize>| {
            let notch = Permutation::cycle(self.cells(), &line);
            let by = 1 + notch.powers().position(|power| power == *effect)?;
            Some(by as isize - if 2 * by > line.len() { line.len() as isize } else { 0 })
        };
        if self.rows().iter().any(|&length| length != columns) {
            return None;
        }
        let ways = usize::from(self.orientations()[0]);
        let is_a_flip = rows == 1
            && ways <= 2
            && cells.sticker_count() == ways * columns
            && *effect == Permutation::reversal(ways * columns, ways * tiles);
        let across = || rotation(Vec::from_iter((0..columns).map(|at| row * columns + at)));
        let down = || rotation(Vec::from_iter((0..rows).map(|at| at * columns + column)));
        let turn = across().map(|by| Gesture::Row { row, rows, by }).or_else(|| {
            down().map(|by| {
                if rows == 2 { Gesture::Swap { column } } else { Gesture::Column { column, by } }
            })
        });
        turn.or(is_a_flip.then_some(Gesture::Flip { tiles, turns_over: ways == 2 }))
    }

    /// What a move of a solid does, such as `turn the right side half a turn`.
    pub(crate) fn turn_in_words(&self, step: Move) -> Option<String> {
        let effect = &self.rules().get(step.index())?.permutation;
        let known = || self.rules().iter().chain(&self.extras().other_moves);
        // The part is found by what the move does, since a move may have several names.
        self.extras().turned_parts.iter().find_map(|(name, part)| {
            let turn = &known().find(|rule| rule.name == *name)?.permutation;
            let times = 1 + turn.powers().position(|power| power == *effect)?;
            let amount = match (times, turn.powers().take(5).count() + 1) {
                (1, 3) => "a third of a turn clockwise",
                (2, 3) => "a third of a turn anticlockwise",
                (1, 4) => "a quarter turn clockwise",
                (2, 4) => "half a turn",
                (3, 4) => "a quarter turn anticlockwise",
                (1, 5) => "a fifth of a turn clockwise",
                (2, 5) => "two fifths of a turn clockwise",
                (3, 5) => "two fifths of a turn anticlockwise",
                (4, 5) => "a fifth of a turn anticlockwise",
                _ => return None,
            };
            Some(format!("turn {part} {amount}"))
        })
    }

    /// What the slide with this name does, on whichever board. It is named as in [`Notation::Name`].
    pub(crate) fn slide_in_words(&self, name: &str) -> String {
        if self.names_moves_by_tile() {
            return format!("slide tile {name} towards the blank");
        }
        let mut letters = name.chars();
        let way = way_in_words(letters.next().unwrap_or_default());
        format!("slide {} {way}", counted(letters.as_str().parse().unwrap_or(1), "tile"))
    }

    /// What a move does on a board, such as `swap the second column`, if its name in this notation is
    /// only a number, and what it does is simple to say.
    ///
    /// ```
    /// use permtable::{Notation, Puzzle};
    ///
    /// let puzzle = Puzzle::named("shift-2x5")?;
    /// let step = puzzle.parse_moves(&puzzle.goal(), "4", Notation::Name)?[0];
    /// let words = puzzle.move_in_words(&puzzle.goal(), step, Notation::Name);
    /// assert_eq!(words.unwrap(), "swap the second column");
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn move_in_words(&self, board: &Board, step: Move, notation: Notation) -> Option<String> {
        let name = (step.index() < self.move_set().len())
            .then(|| self.move_name(board, step, notation))?;
        if !name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let Some(slide) = self.move_set().slide(step) else {
            return self.gesture(step).map(|gesture| gesture.to_string());
        };
        let way = way_in_words(slide.direction.opposite().letter().chars().next()?);
        let pushes = slide.tiles() > 1;
        Some(format!(
            "slide tile {name} {way}{}",
            if pushes { ", with those in its way" } else { "" }
        ))
    }

    /// The name and the [words](Self::move_in_words) of each move that has them. All the tiles of a
    /// sliding puzzle share one entry, named `N`.
    pub fn moves_in_words(&self) -> Vec<(String, String)> {
        if self.names_moves_by_tile() {
            return vec![("N".to_owned(), self.slide_in_words("N"))];
        }
        let goal = self.goal();
        let named = |step: Move| {
            let words = self.move_in_words(&goal, step, Notation::Name)?;
            Some((self.move_name(&goal, step, Notation::Name).into_owned(), words))
        };
        self.moves().filter(|_| !self.slides()).filter_map(named).collect()
    }
}

fn way_in_words(letter: char) -> &'static str {
    match letter {
        'U' => "up",
        'D' => "down",
        'L' => "left",
        _ => "right",
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |kind: &str, at: usize| {
            ORDINALS.get(at).map_or(format!("{kind} {}", at + 1), |nth| format!("the {nth} {kind}"))
        };
        let rotate = |line: &str, by: isize, [forwards, backwards]: [&str; 2]| {
            let distance = if by.abs() > 1 { format!(" by {}", by.abs()) } else { String::new() };
            format!("rotate {line} {}{distance}", if by > 0 { forwards } else { backwards })
        };
        f.write_str(&match *self {
            Self::Row { row, rows, by } => {
                let name = match (rows, row) {
                    (1, _) => "the row".to_owned(),
                    (2, 0) => "the top row".to_owned(),
                    (2, _) => "the bottom row".to_owned(),
                    _ => line("row", row),
                };
                rotate(&name, by, ["right", "left"])
            }
            Self::Column { column, by } => rotate(&line("column", column), by, ["down", "up"]),
            Self::Swap { column } => format!("swap {}", line("column", column)),
            Self::Flip { tiles: 1, .. } => "turn the first tile over".to_owned(),
            Self::Flip { tiles, turns_over } => {
                let over = if turns_over { ", and turn each over" } else { "" };
                format!("reverse the first {}{over}", counted(tiles, "tile"))
            }
        })
    }
}
