//! Tells the forms of a board apart: its tiles, or a form that only some puzzles have, such as
//! stickers, a KPattern, or a whole board where the goal is a part.

use super::stickers::{Written, colour_written, of_another_solid};
use crate::error::BoardError;
use crate::puzzle::{Board, COLOURS, Extras, Net, Puzzle, Unsolvable};

impl Puzzle {
    /// Reads a board.
    ///
    /// Tiles may be run together or apart by spaces, commas or dashes; rows may be apart by `/`,
    /// `;`, `|`, new lines or brackets. Tiles may be numbered from 0 or 1, or lettered, wherever
    /// the set of them makes it plain. A blank is `0`, `_`, an empty cell, or any one word that is
    /// no tile. A twist follows its tile, as in `UFR+1`. A solid may also be given by its stickers,
    /// as a Reid string, or as a KPattern of cubing.js.
    ///
    /// ```
    /// let puzzle = permtable::Puzzle::named("slide-2x3")?;
    /// for text in ["123450", "1 2 3 / 4 5 _", "[[1, 2, 3], [4, 5, None]]", "abc de-"] {
    ///     assert_eq!(puzzle.parse_board(text)?, puzzle.goal());
    /// }
    /// # Ok::<(), permtable::Error>(())
    /// ```
    #[inline]
    pub fn parse_board(&self, text: &str) -> Result<Board, BoardError> {
        let is_plain = !self.lists_stickers();
        let board = self.tile_set().read_run_together(text.as_bytes()).filter(|_| is_plain);
        board.map_or_else(|| self.parse_any_form(text), Ok)
    }

    /// The board that has a tile for each word, where no other form could read the text in another way.
    pub(crate) fn read_usual_words(&self, text: &str) -> Option<Board> {
        let is_plain = !self.lists_stickers() && self.extras().anchors.is_empty();
        self.tile_set().read_spaced(text).filter(|_| is_plain)
    }

    fn parse_any_form(&self, text: &str) -> Result<Board, BoardError> {
        if let Some(list) = &self.extras().sticker_list {
            return self.read_sticker_list(list, text);
        }
        let whole = self.whole();
        let is_whole = std::ptr::eq(whole, self);
        let board = match self.parse_tiles(text) {
            Ok(board)
                if self.extras().anchors.is_empty()
                    || self.positions(&board) != Err(Unsolvable::Stranded) =>
            {
                return Ok(board);
            }
            Ok(board) if is_whole => self.as_held(&board),
            Ok(board) => whole.parse_board(text).unwrap_or(board),
            Err(_) if text.trim_start().starts_with('{') && text.contains("pieces") => {
                whole.parse_kpattern(text)?.0
            }
            Err(error) => match whole.stickers_of(text) {
                Some(stickers) => stickers?.0,
                None if is_whole => return Err(error),
                // A board with `?` or the like is meant as this puzzle's own.
                None if self.tile_set().labels.iter().any(|label| {
                    whole.tile_set().label_number(label.as_bytes()).is_none()
                        && text.split_whitespace().any(|word| word == label)
                }) =>
                {
                    return Err(error);
                }
                None => whole.parse_board(text)?,
            },
        };
        self.projected(&board).ok_or_else(|| BoardError::Tiles {
            message: "the goal has no place for some of these pieces".to_owned(),
        })
    }

    /// The board that the text's stickers give, and each side's colour. `None` if it is not stickers.
    fn stickers_of(&self, text: &str) -> Option<Result<(Board, Vec<String>), BoardError>> {
        let net = self.extras().net.as_ref()?;
        // The eight corners of a 2x2x2 have as many letters as it has stickers.
        let lengths =
            text.split_whitespace().filter(|&word| word != "/").map(|word| word.chars().count());
        if lengths.eq(self.data().goal[..self.cells() - self.extras().added_cells]
            .iter()
            .map(|piece| piece.label.chars().count()))
        {
            return None;
        }
        let read = Written::of(text, net.facelets.len()).map(|written| {
            let (board, scheme) = written.read(self, net)?;
            Ok((board, scheme.into_iter().map(String::from).collect()))
        });
        // And the twelve edges of a 3x3x3 have the letters of a whole 2x2x2.
        let is_a_piece =
            |word: &str| word.len() > 1 && self.tile_set().label_number(word.as_bytes()).is_some();
        match read {
            Some(Ok(_)) => read,
            _ if text.split_whitespace().all(is_a_piece) => read,
            _ => of_another_solid(text, self, net).map(Err).or(read),
        }
    }

    /// The same puzzle, drawn in the colours of a board that is written as stickers: `wwwwrrrr…`.
    /// For any other text it is this one.
    pub fn coloured_as(&self, text: &str) -> Self {
        let recoloured = || {
            let (_, scheme) = self.whole().stickers_of(text)?.ok()?;
            let mut net = self.extras().net.clone()?;
            let of_sides = colours_of_sides(&net, &scheme);
            let is_by_sides = of_sides.is_some();
            let colours =
                of_sides.or_else(|| scheme.iter().map(|word| colour_written(word)).collect())?;
            for ((side, written), colour) in net.sides.iter_mut().zip(scheme).zip(colours) {
                side.colour = colour;
                // Only a colour's own initial becomes the side's letter. A top side that was printed
                // as `F` would be taken for the front.
                if COLOURS[colour].0.starts_with(&written.to_lowercase()) && !is_by_sides {
                    side.letter = written.chars().next()?.to_ascii_uppercase();
                }
            }
            Self::from_data(self.data().clone(), Extras { net: Some(net), ..self.extras().clone() })
                .ok()
        };
        recoloured().unwrap_or_else(|| self.clone())
    }
}

/// The usual colours of the sides that have these names, if all are names of sides.
fn colours_of_sides(net: &Net, names: &[String]) -> Option<Vec<usize>> {
    let side_named =
        |name: &String| net.sides.iter().find(|side| name.eq_ignore_ascii_case(&side.name));
    names.iter().map(|name| Some(side_named(name)?.colour)).collect()
}
