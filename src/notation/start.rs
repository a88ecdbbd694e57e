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
        let owner = puzzle.owner_of(&in_hand.board);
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
    /// Fewer than the stickers of a cube's side.
    const MOST_LETTERS_BETWEEN_MARKS: usize = 8;
    const MOST_BARE_LETTERS: usize = 3;

    if puzzle.with_moves_noticed(text, error.clone()) == BoardError::Moves {
        return true;
    }
    // Two slashes begin a comment, or the address of a link.
    let has_prose = text.contains("//");
    let Some(net) = &puzzle.extras().net else {
        let is_a_scramble = || puzzle.scramble(text, Notation::Name).is_ok();
        return (has_prose || has_a_prime_or_a_count(text)) && !puzzle.slides() && is_a_scramble();
    };
    let runs = || text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty());
    let letters = || runs().map(|run| run.chars().count());
    let longest = letters().max().unwrap_or(0);
    let is_a_piece = |run: &&str| {
        run.len() > 1 && puzzle.whole().tile_set().label_number(run.as_bytes()).is_some()
    };
    let pieces = runs().filter(is_a_piece).count();
    if has_prose {
        true
    } else if pieces > 2 && 2 * pieces > runs().count() {
        false
    } else if has_a_prime_or_a_count(text) {
        longest <= MOST_LETTERS_BETWEEN_MARKS
    } else {
        (1..=MOST_BARE_LETTERS).contains(&longest)
            && 2 * letters().sum::<usize>() < net.facelets.len()
    }
}

fn has_a_prime_or_a_count(text: &str) -> bool {
    let is_a_count =
        |[letter, digit]: &[u8; 2]| letter.is_ascii_alphabetic() && digit.is_ascii_digit();
    // A word that begins with a mark like a prime is a tile in quotation marks, as in `['UF']`.
    let has_a_prime = |word: &str| {
        word.contains(PRIMES) && !word.trim_start_matches(['[', '(', '{']).starts_with(PRIMES)
    };
    text.as_bytes().array_windows().any(is_a_count) || text.split_whitespace().any(has_a_prime)
}
