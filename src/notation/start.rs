//! The start of a game, from one box that takes a board or a scramble.

use super::in_hand::InHand;
use super::lexicon::PRIMES;
use super::move_names::Notation;
use crate::error::{BoardError, Error};
use crate::puzzle::{Board, COLOURS, Puzzle};

/// What follows this is a scramble, even if it could be a board, as `1 2 3 4` could.
const SCRAMBLE_MARK: &str = "scramble:";

pub struct Start<State> {
    pub state: State,
    /// A text that gives this start again, with the same colours. It is what a link holds.
    pub text: String,
    /// How a scramble was read, if it could have meant something else.
    pub note: Option<&'static str>,
    pub(crate) in_hand: Option<InHand>,
}

impl<State> Start<State> {
    pub fn plain(state: State, text: String) -> Self {
        Self { state, text, note: None, in_hand: None }
    }
}

impl Start<Board> {
    pub(crate) fn read(puzzle: &Puzzle, typed: &str, notation: Notation) -> Result<Self, Error> {
        let start = Self::as_typed(puzzle, typed, notation)?;
        let Some((in_hand, net)) = start.in_hand.as_ref().zip(puzzle.extras().net.as_ref()) else {
            return Ok(Self { text: puzzle.format_board(&start.state), ..start });
        };
        let whole = puzzle.whole();
        let owner = if whole.owns(&in_hand.board) { whole } else { puzzle };
        let letter = |side: Option<usize>| COLOURS[in_hand.colours[side?]].0.chars().next();
        let letters = puzzle.sides_shown(net, &in_hand.board).into_iter().map(letter);
        let in_colours = letters.collect::<Option<String>>().map(|text| text.to_uppercase());
        // The pieces are the usual form, but say nothing of colours. Where neither form says all,
        // as for a pattern that is held another way, the text stays as it was typed.
        let says_all = |text: &String| {
            let is_the_same =
                |again: Self| again.state == start.state && again.in_hand == start.in_hand;
            text == typed || Self::as_typed(puzzle, text, notation).is_ok_and(is_the_same)
        };
        let usual =
            [owner.format_board(&in_hand.board)].into_iter().chain(in_colours).find(says_all);
        Ok(Self { text: usual.unwrap_or_else(|| typed.to_owned()), ..start })
    }

    fn as_typed(puzzle: &Puzzle, text: &str, notation: Notation) -> Result<Self, Error> {
        let scrambled = |moves: &str| {
            let (played, turning) = puzzle.scramble_with_turns(moves, notation)?;
            let in_hand = InHand::scrambled(puzzle, &turning);
            Ok(Self { state: played.end, text: text.to_owned(), note: played.note, in_hand })
        };
        if let Some(moves) = text.strip_prefix(SCRAMBLE_MARK) {
            return scrambled(moves);
        }
        match puzzle.parse_board(text) {
            Ok(board) => Ok(Self {
                in_hand: InHand::written(puzzle, text, &board),
                ..Self::plain(board, text.to_owned())
            }),
            Err(error) if is_meant_as_moves(puzzle, text, &error) => scrambled(text),
            Err(error)
                if puzzle.scramble(text, notation).is_ok_and(|played| !played.moves.is_empty()) =>
            {
                Err(Error::input(format!("{error}; if these are moves, play them as a scramble")))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Whether a text that is no board is a scramble, and not a mistyped board. The stickers of a cube
/// are written with the letters of its moves, so being a valid scramble is not enough.
fn is_meant_as_moves(puzzle: &Puzzle, text: &str, error: &BoardError) -> bool {
    let is_a_scramble = || puzzle.scramble(text, Notation::Name).is_ok();
    let has_a_count = text
        .as_bytes()
        .array_windows()
        .any(|[letter, digit]| letter.is_ascii_alphabetic() && digit.is_ascii_digit());
    // A word that begins with a mark like a prime is a tile in quotation marks, as in `['UF']`.
    let has_a_prime = text.split_whitespace().any(|word| {
        word.contains(PRIMES) && !word.trim_start_matches(['[', '(', '{']).starts_with(PRIMES)
    });
    // Two slashes begin a comment, or the address of a link.
    let has_marks_of_moves = has_a_count || has_a_prime || text.contains("//");
    match &puzzle.extras().net {
        _ if puzzle.with_moves_noticed(text, error.clone()) == BoardError::Moves => true,
        Some(net) => {
            let signs = text.chars().filter(|c| c.is_alphanumeric()).count();
            has_marks_of_moves || (1..net.facelets.len() / 2).contains(&signs)
        }
        None => has_marks_of_moves && !puzzle.slides() && is_a_scramble(),
    }
}
