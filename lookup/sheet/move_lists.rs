//! Writes the moves of a solution, as a list for the eye or as an array of JSON.

use permtable::text::printable;
use permtable::{Board, Move, Notation, Puzzle};

use crate::output::{FormatName, push_json};
use crate::style::Join;

/// The room for a list that is written from snippets. More would take a call to clear.
const LIST_BYTES: usize = 128 + size_of::<Snippet>();

#[derive(Clone, Copy)]
pub enum Moves<'a> {
    /// Moves of the usual puzzle, and the board that they start from.
    Played(&'a Board, &'a [Move]),
    Named(&'a [String]),
}

impl Moves<'_> {
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Played(_, moves) => moves.len(),
            Self::Named(names) => names.len(),
        }
    }
}

pub struct MoveLists<'a> {
    puzzle: &'a Puzzle,
    notation: Notation,
    is_json: bool,
    has_brackets: bool,
    between: String,
    /// Each move's name and what follows it, if the names are few and short, and do not depend on
    /// the board. The array has room for every byte, so that the hot loop checks no bounds.
    snippets: Option<[Snippet; 256]>,
    /// The most moves whose snippets are sure to fit in [`LIST_BYTES`].
    most_snippets: usize,
}

impl<'a> MoveLists<'a> {
    pub fn new(puzzle: &'a Puzzle, notation: Notation, format: FormatName, join: &Join) -> Self {
        let (between, has_brackets) = match (format, &join.join) {
            (FormatName::Json, _) => (",".to_owned(), true),
            (FormatName::Submission, _) => (".".to_owned(), false),
            (_, Some(between)) => (printable(between).into_owned(), false),
            (_, None) => (", ".to_owned(), true),
        };
        let is_json = format == FormatName::Json;
        let (snippets, most_snippets) = (None, 0);
        let lists =
            Self { puzzle, notation, is_json, has_brackets, between, snippets, most_snippets };
        let snippets = lists.snippets();
        let widest = snippets.iter().flatten().map(|name| name.len()).max().unwrap_or(1);
        Self { snippets, most_snippets: (LIST_BYTES - 2 * size_of::<Snippet>()) / widest, ..lists }
    }

    fn snippets(&self) -> Option<[Snippet; 256]> {
        let snippet = |step| {
            let mut text = Vec::new();
            self.push(&self.puzzle.move_name(&self.puzzle.goal(), step, self.notation), &mut text);
            Snippet::new(&text)
        };
        let names_vary = self.puzzle.slides() && self.notation == Notation::Name;
        let all: Vec<Snippet> =
            self.puzzle.moves().take(257).map(snippet).collect::<Option<_>>()?;
        (!names_vary && (1..=256).contains(&all.len()))
            .then(|| std::array::from_fn(|step| all[step % all.len()]))
    }

    /// Whether a list is sure to be a cell of CSV once it has quotes round it, and to need those.
    /// No move's name has a quotation mark of its own.
    #[inline]
    pub fn lacks_only_quotes(&self, moves: Moves) -> bool {
        self.has_brackets && matches!(moves, Moves::Played(_, [_, _, ..]))
    }

    #[inline(always)]
    pub fn write(&self, moves: Moves, out: &mut Vec<u8>) {
        let (Moves::Played(_, played), Some(snippets)) = (moves, &self.snippets) else {
            return self.write_by_names(moves, out);
        };
        if !(1..=self.most_snippets).contains(&played.len()) {
            return self.write_by_names(moves, out);
        }
        let (start, bracket) = (out.len(), usize::from(self.has_brackets));
        out.extend_from_slice(&[b'['; LIST_BYTES]);
        let list = out.last_chunk_mut().expect("the room was just added");
        let end =
            played.iter().fold(bracket, |at, step| snippets[step.index() % 256].put(list, at));
        let end = end - self.between.len();
        list[end] = b']';
        out.truncate(start + end + bracket);
    }

    fn write_by_names(&self, moves: Moves, out: &mut Vec<u8>) {
        out.extend(self.has_brackets.then_some(b'['));
        match moves {
            Moves::Played(board, moves) => self
                .puzzle
                .for_each_move_name(board, moves, self.notation, |name| self.push(name, out))
                .expect("a solution's moves are legal"),
            Moves::Named(names) => names.iter().for_each(|name| self.push(name, out)),
        }
        if moves.count() > 0 {
            out.truncate(out.len() - self.between.len());
        }
        out.extend(self.has_brackets.then_some(b']'));
    }

    /// Writes a name, and what would stand between it and the next.
    fn push(&self, name: &str, out: &mut Vec<u8>) {
        if self.is_json {
            push_json(name, out);
        } else {
            out.extend_from_slice(printable(name).as_bytes());
        }
        out.extend_from_slice(self.between.as_bytes());
    }
}

/// A short text and, in the last byte, its length. It is copied with one fixed-size store.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Snippet([u8; 8]);

impl Snippet {
    fn new(text: &[u8]) -> Option<Self> {
        let mut bytes = [text.len() as u8; 8];
        bytes[..7].get_mut(..text.len())?.copy_from_slice(text);
        Some(Self(bytes))
    }

    /// Gives where the next text goes.
    #[inline(always)]
    fn put(self, list: &mut [u8; LIST_BYTES], at: usize) -> usize {
        list[at % (LIST_BYTES - 8)..][..8].copy_from_slice(&self.0);
        at + self.len()
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.0[7].into()
    }
}
