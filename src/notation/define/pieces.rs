//! Finds the pieces of a puzzle that is given by its stickers.
//!
//! Two stickers are on one piece if the place of one always tells the place of the other. Within an
//! orbit, such stickers are the piece's twists. Across orbits, they are *layers* of one sticker.

use rustc_hash::FxHashSet;

use super::definition::Definition;
use crate::error::Error;
use crate::group::{Cells, MAX_STICKERS, Permutation, Sticker};
use crate::puzzle::{Rule, SMALL_CELLS, StickerList, check_move_count, check_move_name};
use crate::text::quoted;

/// A puzzle as theorists' files have it.
pub(super) struct Stickered {
    pub name: String,
    /// The colour of each sticker in the goal.
    pub goal: Vec<String>,
    /// Each move's name, and for each sticker the one that comes to it.
    pub moves: Vec<(String, Vec<usize>)>,
    /// Sets of stickers whose pieces are alike.
    pub alike: Vec<Vec<usize>>,
}

impl Stickered {
    /// With stickers that are told apart by their numbers, from `first`.
    pub fn numbered(name: &str, first: usize, moves: Vec<(String, Vec<usize>)>) -> Self {
        let count = moves.first().map_or(0, |(_, sources)| sources.len());
        let goal = (first..first + count).map(|number| number.to_string()).collect();
        Self { name: name.to_owned(), goal, moves, alike: Vec::new() }
    }

    /// Puts its inverse after each move, unless some move does that already.
    pub fn with_inverses(mut self, name: impl Fn(&str) -> String) -> Result<Self, String> {
        self.check()?;
        let mut known = FxHashSet::from_iter(self.moves.iter().map(|(_, sources)| sources.clone()));
        for at in (0..self.moves.len()).rev() {
            let (own_name, sources) = &self.moves[at];
            let effect = Permutation::from_sources(sources.iter().copied())
                .expect("the moves have been checked");
            let inverse =
                Vec::from_iter(effect.inverse().sources().iter().copied().map(usize::from));
            if known.insert(inverse.clone()) {
                self.moves.insert(at + 1, (name(own_name), inverse));
            }
        }
        Ok(self)
    }

    fn check(&self) -> Result<(), String> {
        let count = self.goal.len();
        check_move_count(self.moves.len())?;
        if self.moves.is_empty() {
            return Err("there are no moves; give at least one".to_owned());
        } else if !(1..=MAX_STICKERS).contains(&count) {
            return Err(format!(
                "there are {count} stickers, but a puzzle may have 1 to {MAX_STICKERS}"
            ));
        }
        for (name, sources) in &self.moves {
            check_move_name(name)?;
            if sources.len() != count
                || Permutation::from_sources(sources.iter().copied()).is_none()
            {
                return Err(format!(
                    "move {} must list each of the cells 0 to {} once",
                    quoted(name),
                    count - 1
                ));
            }
        }
        Ok(())
    }

    /// A cell for each sticker, as they come.
    pub fn into_cells(self) -> Result<Definition, String> {
        self.check()?;
        let members = Vec::from_iter((0..self.goal.len()).map(|sticker| vec![sticker]));
        let mut definition = self.define(vec![members.len()], vec![1; members.len()], &members)?;
        for (piece, colour) in definition.data.goal.iter_mut().zip(self.goal) {
            piece.label = colour;
        }
        Ok(definition)
    }

    /// A cell for each piece, if any has several stickers.
    pub fn into_pieces(mut self) -> Result<Definition, String> {
        self.check()?;
        let mut rows = Vec::new();
        let mut twists = Vec::new();
        let mut members = Vec::<Vec<usize>>::new();
        let mut is_placed = vec![false; self.goal.len()];
        for first in 0..self.goal.len() {
            if is_placed[first] || self.moves.iter().all(|(_, sources)| sources[first] == first) {
                continue;
            }
            let (ways, orbit) = self.orbit_of_pieces(first);
            orbit.iter().flatten().for_each(|&sticker| is_placed[sticker] = true);
            rows.push(orbit.len() / ways);
            twists.extend(vec![ways as u8; orbit.len() / ways]);
            members.extend(orbit);
        }
        let is_plain =
            twists.len() == members.iter().flatten().count() && self.goal.len() <= SMALL_CELLS;
        if twists.is_empty() || is_plain && self.alike.iter().all(|alike| alike.len() < 2) {
            return self.into_cells();
        }
        let mut definition = self.define(rows, twists, &members)?;
        let names = self.goal.clone();
        self.colour_alike_pieces(&definition.data.cells, &members);
        let list = StickerList { members, colours: self.goal, names };
        definition.data.goal = list.pieces(&definition.data);
        definition.extras.sticker_list = Some(list);
        Ok(definition)
    }

    /// The twists of this sticker's piece; and for each sticker of its orbit of pieces, its layers.
    fn orbit_of_pieces(&self, first: usize) -> (usize, Vec<Vec<usize>>) {
        let companions =
            Vec::from_iter((0..self.goal.len()).filter_map(|other| self.companions(first, other)));
        let orbit = Vec::from_iter(
            (0..self.goal.len()).filter(|&sticker| companions[0][sticker].is_some()),
        );
        let least = |map: &&Vec<Option<usize>>| map.iter().flatten().min().copied();
        // In its own orbit, the one with the longest cycles turns each piece. A twist must fit a byte.
        let around = |turn: &[Option<usize>], start: usize| {
            Vec::from_iter(std::iter::successors(Some(start), |&at| {
                turn[at].filter(|&next| next != start)
            }))
        };
        let turns = companions.iter().filter(|map| least(map) == Some(first)).rev();
        let turn = turns
            .filter(|turn| around(turn, first).len() <= u8::MAX.into())
            .max_by_key(|turn| around(turn, first).len())
            .expect("a sticker is its own companion");
        let mut layers = Vec::from_iter(&companions);
        layers.sort_by_key(least);
        layers.dedup_by_key(|map| least(map));
        let pieces = orbit
            .iter()
            .map(|&sticker| around(turn, sticker))
            .filter(|piece| piece.iter().min() == piece.first());
        let members = pieces
            .flatten()
            .map(|sticker| layers.iter().filter_map(|layer| layer[sticker]).collect());
        (around(turn, first).len(), members.collect())
    }

    /// If `other` always moves with `sticker`, the like companion of each sticker of its orbit.
    fn companions(&self, sticker: usize, other: usize) -> Option<Vec<Option<usize>>> {
        let mut companions = vec![None; self.goal.len()];
        let mut is_taken = vec![false; self.goal.len()];
        let mut waiting = vec![(sticker, other)];
        while let Some((sticker, other)) = waiting.pop() {
            match companions[sticker].replace(other) {
                Some(known) if known == other => {}
                None if !std::mem::replace(&mut is_taken[other], true) => {
                    waiting.extend(
                        self.moves.iter().map(|(_, sources)| (sources[sticker], sources[other])),
                    );
                }
                _ => return None,
            }
        }
        Some(companions)
    }

    /// A file names one sticker of each of the pieces that are alike. The others follow.
    fn colour_alike_pieces(&mut self, cells: &Cells, members: &[Vec<usize>]) {
        let listed = self.alike.concat();
        // A named sticker's piece, layer by layer. A layer in which the file names another is not its.
        let piece_of = |sticker: usize| {
            let Some(own) = members.iter().position(|layers| layers.contains(&sticker)) else {
                return vec![sticker];
            };
            let around = (0..cells.twists()[cells.cell_of(own as Sticker)].into())
                .map(|by| &members[usize::from(cells.turned(own as Sticker, by))]);
            let layers = (0..members[own].len())
                .map(|layer| Vec::from_iter(around.clone().map(|layers| layers[layer])));
            let is_its = |layer: &Vec<usize>| {
                layer.iter().all(|other| *other == sticker || !listed.contains(other))
            };
            let piece = Vec::from_iter(layers.filter(is_its).flatten());
            if piece.contains(&sticker) { piece } else { vec![sticker] }
        };
        for alike in &self.alike {
            for pair in alike.windows(2) {
                let [first, second] = [pair[0], pair[1]].map(piece_of);
                let companions = first
                    .iter()
                    .copied()
                    .zip(second.iter().copied())
                    .filter(|_| first.len() == second.len());
                for (kept, dropped) in companions.chain([(pair[0], pair[1])]) {
                    let [kept, dropped] = [kept, dropped].map(|sticker| self.goal[sticker].clone());
                    self.goal
                        .iter_mut()
                        .filter(|colour| **colour == dropped)
                        .for_each(|colour| colour.clone_from(&kept));
                }
            }
        }
    }

    fn define(
        &self,
        rows: Vec<usize>,
        twists: Vec<u8>,
        members: &[Vec<usize>],
    ) -> Result<Definition, String> {
        let cells = Cells::new(twists).map_err(|fault| format!("the moves have {fault}"))?;
        let mut own = vec![0; self.goal.len()];
        for (sticker, layers) in (0..=Sticker::MAX).zip(members) {
            own[layers[0]] = sticker;
        }
        let rule = |(name, sources): &(String, Vec<usize>)| {
            let sources = Vec::from_iter(members.iter().map(|layers| own[sources[layers[0]]]));
            Rule::new(
                name,
                Permutation::from_sources(sources).expect("a move keeps layers together"),
            )
        };
        let rules = self.moves.iter().map(rule).collect();
        Ok(Definition::of_moves(self.name.clone(), rows, cells.clone(), 0..cells.len(), rules))
    }
}

impl Definition {
    /// A puzzle of one row, with tiles numbered from 0. Each move has a name and, for each cell,
    /// the cell whose tile arrives there. Moves go one way: list an inverse if it is allowed.
    /// More than 64 cells are taken for stickers, and those that move together are made pieces.
    ///
    /// ```
    /// let moves = [("turn", [1, 2, 3, 0]), ("swap", [1, 0, 2, 3])];
    /// let puzzle = permtable::Definition::from_permutations("mine", moves)?.build()?;
    /// assert_eq!(puzzle.solvable_boards().unwrap(), "24");
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn from_permutations(
        name: &str,
        moves: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[usize]>)>,
    ) -> Result<Self, Error> {
        let moves =
            moves.into_iter().map(|(name, sources)| (name.into(), sources.as_ref().to_vec()));
        let puzzle = Stickered::numbered(name, 0, moves.collect());
        if puzzle.goal.len() > SMALL_CELLS { puzzle.into_pieces() } else { puzzle.into_cells() }
            .map_err(Error::definition)
    }
}
