//! What a typed sequence of moves does to a board.

use std::borrow::Cow;

use super::lexicon::{Lexicon, Token};
use super::links::Link;
use super::move_names::{Illegal, Notation, opposite};
use super::played::{MAX_MOVES_PLAYED, Played};
use super::sequence::{self, Fault, Misread, Sequence, Style};
use super::turning::Turning;
use crate::error::{BoardError, Error};
use crate::puzzle::{Board, Metric, Move, Puzzle, Rule};
use crate::text::{move_list, quoted};

const WAYS: [&str; 4] = ["U", "D", "L", "R"];
const WAYS_IN_WORDS: [[&str; 3]; 4] = [
    ["up", "Up", "UP"],
    ["down", "Down", "DOWN"],
    ["left", "Left", "LEFT"],
    ["right", "Right", "RIGHT"],
];
const WAYS_AS_ARROWS: [[&str; 1]; 4] = [["↑"], ["↓"], ["←"], ["→"]];

impl Puzzle {
    /// Reads moves to be made one after another from `board`: `4 1`, `4,1` or `[4, 1]`, and all
    /// else that [`play`](Self::play) reads. A move that cannot be made is an error.
    pub fn parse_moves(
        &self,
        board: &Board,
        text: &str,
        notation: Notation,
    ) -> Result<Vec<Move>, Error> {
        let played = self.play(board, text, notation)?;
        let rotation = || Illegal {
            place: 1,
            reason: "a turn of the whole puzzle is not one of its moves".to_owned(),
        };
        match played.illegal.or(played.left_out).or(played.has_rotation.then(rotation)) {
            Some(illegal) => Err(illegal.into()),
            None => Ok(played.moves),
        }
    }

    /// Plays a solution as people type it: with counts (`R2`), run together, apart by
    /// arrows or "then", or as an array. Only a word that is no move at all is an error.
    pub fn play(&self, board: &Board, text: &str, notation: Notation) -> Result<Played, Error> {
        // Slides and numbers are not written with commutators, and their lists are often joined.
        let has_letters =
            || self.rules().iter().any(|rule| rule.name.starts_with(char::is_alphabetic));
        let style = if has_letters() { Style::List } else { Style::Lists };
        Ok(self.play_in(style, board, text, notation)?.0)
    }

    /// Plays a scramble from the goal. It may have groups, commutators and conjugates, and moves
    /// that the puzzle does not solve with.
    ///
    /// ```
    /// use permtable::{Notation, Puzzle};
    ///
    /// let cube = Puzzle::named("cube-3x3x3")?;
    /// assert_eq!(cube.scramble("[R, U]6", Notation::Name)?.end, cube.goal());
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn scramble(&self, text: &str, notation: Notation) -> Result<Played, Error> {
        Ok(self.scramble_with_turns(text, notation)?.0)
    }

    /// The same, with what the scramble did to the puzzle in the hand.
    pub(super) fn scramble_with_turns(
        &self,
        text: &str,
        notation: Notation,
    ) -> Result<(Played, Turning<'_>), Error> {
        let (mut played, turning) = self.play_in(Style::Scramble, &self.goal(), text, notation)?;
        // A cuber who names a pattern may well expect a scramble to start from the solved cube.
        if self.has_stickers()
            && self.extras().whole_goal().is_some()
            && self.whole().owns(&self.goal())
        {
            played.note = played.note.or(Some(
                "the scramble was played from the goal; to start from the solved puzzle, give the board that `apply` prints",
            ));
        }
        played.illegal.take().map_or(Ok((played, turning)), |illegal| Err(illegal.into()))
    }

    /// Turns the error of a text that is no board into [`BoardError::Moves`], if it is a scramble
    /// and cannot be a mistyped board.
    #[doc(hidden)]
    pub fn with_moves_noticed(&self, text: &str, error: BoardError) -> BoardError {
        let moves =
            |text: &str| self.scramble(text, Notation::Name).map(|played| played.moves.len());
        // Stickers and pieces are written with the letters of moves, but run together.
        let is_one_move = |word: &str| word.matches(char::is_uppercase).count() <= 1;
        let is_a_scramble = |part: &str| {
            part.contains(char::is_alphabetic)
                && (!self.data().cells.have_twists() || part.split_whitespace().all(is_one_move))
                && moves(part).is_ok_and(|moves| moves > 1)
        };
        let mut parts =
            text.split(['\t', ';', '"', '|']).flat_map(|part| part.split("   ")).chain([text]);
        let may_be_moves = !self.slides() && !matches!(error, BoardError::Stickers { .. });
        if may_be_moves && parts.any(is_a_scramble) { BoardError::Moves } else { error }
    }

    fn play_in(
        &self,
        style: Style,
        board: &Board,
        text: &str,
        notation: Notation,
    ) -> Result<(Played, Turning<'_>), Error> {
        self.require_own(board)?;
        let is_a_scramble = style == Style::Scramble;
        let link = Link::read(text, self.name()).transpose();
        let link = link.map_err(|message| Error::Move { message })?;
        let linked = link.map(|link| if is_a_scramble { link.scramble() } else { link.algorithm });
        // A link has no lists, so its brackets are as in a scramble.
        let (text, style) =
            linked.as_deref().map_or((text, style), |moves| (moves, Style::Scramble));
        let (text, dialect_note) = self.in_own_names(text);
        let text = &*text;
        let by_tile = notation == Notation::Name && self.names_moves_by_tile();
        let known: Vec<&Rule> = self.rules().iter().chain(&self.extras().other_moves).collect();
        let names: Vec<&str> = match self.slides() {
            false => known.iter().map(|rule| rule.name.as_str()).collect(),
            true if by_tile => self.tile_set().labels[1..].iter().map(String::as_str).collect(),
            true => WAYS.into(),
        };
        let synonyms = if self.slides() && !by_tile { synonyms_of_ways(text) } else { Vec::new() };
        let sequence = self
            .read_in_any_one_case(text, &names, &synonyms, style)
            .or_else(|misread| self.read_with_prefix(text, &names, style).ok_or(misread)?)
            .map_err(|misread| self.explain_misread(misread, &names, by_tile))?;

        // Numbers in brackets are how solutions are printed, and nobody means more by them.
        let is_worth_noting = sequence.is_ambiguous
            && !self.slides()
            && linked.is_none()
            && (!style.has_lists() || text.contains(char::is_alphabetic));
        let note = is_worth_noting.then_some(match style {
            Style::List | Style::Lists => {
                "[A, B] was read as a list of moves; for the commutator, write A B A' B'"
            }
            _ => "[A, B] was read as the commutator A B A' B'; for a list, leave the brackets out",
        });
        let doubt = |token: &Token| {
            let mut doubtful = self.extras().doubtful_names.iter();
            doubtful.find(|(name, _)| name == names[token.name]).map(|&(_, note)| note)
        };
        let note = sequence
            .tokens
            .iter()
            .find_map(doubt)
            .or(dialect_note.filter(|_| is_a_scramble))
            .or(note);
        let mut played = Played {
            end: board.clone(),
            moves: Vec::new(),
            illegal: None,
            left_out: None,
            has_rotation: false,
            rotations: Vec::new(),
            counting: None,
            note,
        };
        let mut turning = Turning::new(self);
        for (place, &Token { name, times }) in (1..).zip(&sequence.tokens) {
            if played.moves.len() > MAX_MOVES_PLAYED {
                return Err(Illegal {
                    place,
                    reason: format!("that is over {MAX_MOVES_PLAYED} moves"),
                }
                .into());
            } else if !self.slides() {
                turning.turn(&mut played, place, known[name], times);
            } else if let Err(illegal) = self.slide(&mut played, names[name], times, notation) {
                played.illegal = Some(illegal);
                break;
            }
        }
        if !self.slides() {
            played.end = if is_a_scramble { turning.scrambled() } else { turning.end(board) };
        }
        Ok((played, turning))
    }

    /// Reads the names as CayleyPy writes them, if the text may do so. All must then have the prefix,
    /// or `R23` could be taken for `R2` and `3`.
    fn read_with_prefix(
        &self,
        text: &str,
        names: &[&str],
        style: Style,
    ) -> Option<Result<Sequence, Misread>> {
        let prefix = self.extras().move_prefix.filter(|prefix| text.contains(prefix))?;
        let lexicon = Lexicon::new(names.iter().map(|name| format!("{prefix}{name}")).zip(0..));
        Some(sequence::read(text, &lexicon, style))
    }

    /// Translates a text that shows itself to be in another program's names, and says if there was a doubt.
    fn in_own_names<'t>(&self, text: &'t str) -> (Cow<'t, str>, Option<&'static str>) {
        match self.extras().dialect {
            Some(dialect) if dialect.is_used_in(text) => {
                (dialect.translated(text).into(), Some(dialect.used))
            }
            Some(dialect) if dialect.could_be_used_in(text) => {
                (text.into(), Some(dialect.passed_over))
            }
            _ => (text.into(), None),
        }
    }

    /// Whether `l` may stand for the move `L`. It may not where a small letter could be another
    /// move, as on a cube.
    pub fn ignores_case(&self) -> bool {
        let names = || self.rules().iter().map(|rule| &rule.name);
        let has_twins =
            || names().any(|a| names().any(|b| a != b && a.to_lowercase() == b.to_lowercase()));
        self.slides()
            || self.extras().may_ignore_case && !self.data().cells.have_twists() && !has_twins()
    }

    /// Reads the names as they are, or else all in small letters or all in capitals. So in a
    /// sequence of mixed case, each letter counts as it is written.
    fn read_in_any_one_case(
        &self,
        text: &str,
        names: &[&str],
        synonyms: &[(&str, usize)],
        style: Style,
    ) -> Result<Sequence, Misread> {
        let read = |spell: fn(&str) -> String| {
            let synonyms = synonyms.iter().map(|&(word, name)| (word.to_owned(), name));
            let lexicon =
                Lexicon::new(names.iter().map(|name| spell(name)).zip(0..).chain(synonyms));
            sequence::read(text, &lexicon, style)
        };
        read(str::to_owned).or_else(|misread| {
            let cases =
                [str::to_lowercase, str::to_uppercase].into_iter().filter(|_| self.ignores_case());
            cases.map(read).find_map(Result::ok).ok_or(misread)
        })
    }

    fn slide(
        &self,
        played: &mut Played,
        name: &str,
        times: i64,
        notation: Notation,
    ) -> Result<(), Illegal> {
        let is_way = notation != Notation::Name || !self.names_moves_by_tile();
        let name: String =
            name.chars().map(|c| if is_way && times < 0 { opposite(c) } else { c }).collect();
        let (name, repeats) = match times.unsigned_abs() {
            tiles @ 2.. if is_way && self.metric() == Metric::Multi => {
                (format!("{name}{tiles}"), 1)
            }
            repeats => (name, repeats),
        };
        for _ in 0..repeats {
            let board = played.end.clone();
            let named = |step| self.move_name(&board, step, notation);
            let step = self.legal_moves(&board).find(|&step| named(step) == name);
            let Some((step, next)) = step.and_then(|step| Some((step, self.apply(&board, step)?)))
            else {
                let legal = move_list(self.legal_moves(&board).map(named));
                let board = self.format_board(&board);
                let reason = format!(
                    "{} cannot be played on {board}, where the moves are {legal}",
                    quoted(&name)
                );
                return Err(Illegal { place: played.moves.len() + 1, reason });
            };
            played.moves.push(step);
            played.end = next;
        }
        Ok(())
    }

    fn explain_misread(&self, misread: Misread, names: &[&str], by_tile: bool) -> Error {
        let reason = match misread.fault {
            Fault::Syntax(reason) => reason,
            Fault::Unknown(word) => {
                let is_way = by_tile
                    && self
                        .read_in_any_one_case(&word, &WAYS, &synonyms_of_ways(&word), Style::List)
                        .is_ok();
                let advice = match is_way {
                    true => Some("for U, D, L and R, choose a notation: blank or tile"),
                    false => self.extras().move_advice,
                };
                let advice = advice.map_or(String::new(), |advice| format!(" ({advice})"));
                let own = if self.slides() { names } else { &names[..self.rules().len()] };
                format!(
                    "{} is not a move of {}; its moves are {}{advice}",
                    quoted(&word),
                    self.name(),
                    move_list(own)
                )
            }
        };
        Illegal { place: misread.place, reason }.into()
    }
}

/// The other words for U, D, L and R. Among letters, an arrow only leads from one move to the next.
fn synonyms_of_ways(text: &str) -> Vec<(&'static str, usize)> {
    let of_way = |way: usize| match text.contains(char::is_alphabetic) {
        true => &WAYS_IN_WORDS[way][..],
        false => &WAYS_AS_ARROWS[way],
    };
    (0..WAYS.len()).flat_map(|way| of_way(way).iter().map(move |&word| (word, way))).collect()
}
