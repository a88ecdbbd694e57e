//! Checks an answer on bare stickers, as a competition's scorer does. It needs no puzzle, so it also
//! serves a row that is past the limits of one.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::move_names::Illegal;
use crate::error::Error;
use crate::text::{counted, quoted};

/// By name, each place that a move changes, and the place whose sticker comes there.
#[derive(Debug)]
pub(crate) struct StickerMoves {
    changes: FxHashMap<String, Vec<[usize; 2]>>,
    stickers: usize,
}

/// A row of Santa 2023 that cannot be solved here, and whose answers can still be checked.
#[derive(Debug)]
pub struct Replay {
    moves: Arc<StickerMoves>,
    /// The number of each sticker's colour.
    start: Vec<usize>,
    goal: Vec<usize>,
    wildcards: usize,
}

impl StickerMoves {
    /// Each move `f` has an inverse, `-f`. `None` unless all are permutations of the same stickers.
    pub fn new(moves: IndexMap<String, Vec<usize>>) -> Option<Self> {
        let stickers = moves.first()?.1.len();
        let mut changes = FxHashMap::default();
        for (name, sources) in moves {
            let mut sorted = sources.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..stickers).then_some(())?;
            let changed = || sources.iter().enumerate().filter(|&(place, &source)| place != source);
            let backwards = changed().map(|(place, &source)| [source, place]).collect();
            changes.entry(format!("-{name}")).or_insert(backwards);
            changes.insert(name, changed().map(|(place, &source)| [place, source]).collect());
        }
        Some(Self { changes, stickers })
    }
}

impl Replay {
    /// `None` unless both texts have a colour for each sticker.
    pub(crate) fn new(
        moves: Arc<StickerMoves>,
        texts: [&str; 2],
        wildcards: usize,
    ) -> Option<Self> {
        let mut colours = IndexSet::new();
        let [start, goal] = texts.map(|text| {
            Vec::from_iter(text.split(';').map(|colour| colours.insert_full(colour.trim()).0))
        });
        let fits = start.len() == moves.stickers && goal.len() == moves.stickers;
        fits.then_some(Self { moves, start, goal, wildcards })
    }

    /// The names in an answer, and the number of stickers that they leave wrong beyond the wildcards.
    pub(crate) fn play<'t>(&self, answer: &'t str) -> Result<(Vec<&'t str>, usize), Error> {
        let is_a_gap = |c: char| c.is_whitespace() || ".,[]".contains(c);
        let names = Vec::from_iter(answer.split(is_a_gap).filter(|name| !name.is_empty()));
        let (mut board, mut arriving) = (self.start.clone(), Vec::new());
        for (place, &name) in (1..).zip(&names) {
            let unknown = || Illegal { place, reason: format!("{} is not a move", quoted(name)) };
            let changes = self.moves.changes.get(name).ok_or_else(unknown)?;
            arriving.extend(changes.iter().map(|&[_, source]| board[source]));
            changes
                .iter()
                .zip(arriving.drain(..))
                .for_each(|(&[to, _], colour)| board[to] = colour);
        }
        let wrong = board.iter().zip(&self.goal).filter(|(own, wanted)| own != wanted).count();
        Ok((names, wrong.saturating_sub(self.wildcards)))
    }

    /// The names of an answer's moves. An answer that does not solve the row is an error.
    pub fn solution<'t>(&self, answer: &'t str) -> Result<Vec<&'t str>, Error> {
        match self.play(answer)? {
            (names, 0) => Ok(names),
            (_, beyond) => Err(Error::Move { message: Self::shortfall(beyond) }),
        }
    }

    pub(crate) fn shortfall(stickers: usize) -> String {
        format!("the moves leave {} more wrong than the row allows", counted(stickers, "sticker"))
    }
}
