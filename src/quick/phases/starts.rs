//! The boards from which a phase starts. The more there are, the likelier one has a short way.
//!
//! A solution of a board's conjugate, or of its inverse, gives one of the board that is as long. So
//! does a solution of the board with some *premoves* made before its scramble, if it is followed by
//! those moves (Chen Shuang's min2phase does this for the cube).

use smallvec::SmallVec;

use super::tables::Phases;
use super::turns::members;
use crate::group::Permutation;
use crate::puzzle::Move;

/// With few turns, each further premove adds no more starts than the last, and they would never end.
const MOST_PREMOVES: usize = 8;

/// A board on its way.
#[derive(Clone)]
pub(super) struct Start {
    /// The place of each sticker.
    pub board: Permutation,
    /// The moves that it has cost so far.
    pub depth: usize,
    conjugate: usize,
    is_inverse: bool,
    /// The turns that have been played.
    pub played: Vec<u8>,
    /// The turns that will end the solution, the last first.
    premoves: SmallVec<[u8; MOST_PREMOVES]>,
}

/// Supplies the starts of the first phase, with ever more premoves.
pub(super) struct Supply<'a> {
    phases: &'a Phases,
    /// The starts with the most premoves so far.
    latest: Vec<Start>,
}

impl Phases {
    /// The conjugates of some boards, and their inverses where every piece is distinct.
    pub(super) fn roots(&self, boards: &[Permutation]) -> Vec<Start> {
        let can_invert = self.colouring.is_regular() && self.puzzle().move_set().has_all_inverses();
        let mut roots = Vec::new();
        for board in boards {
            for (conjugate, symmetry) in self.design.conjugates.iter().enumerate() {
                let board =
                    self.puzzle().without_unseen_twists(&board.conjugate(&symmetry.stickers));
                let (played, premoves) = Default::default();
                let root =
                    Start { board, depth: 0, conjugate, is_inverse: false, played, premoves };
                let inverse =
                    || Start { board: root.board.inverse(), is_inverse: true, ..root.clone() };
                roots.extend(can_invert.then(inverse).into_iter().chain([root]));
            }
        }
        roots
    }

    /// The moves for the board itself, if these further turns solve a start.
    pub(super) fn solution(&self, start: &Start, further: &[u8]) -> Option<Vec<Move>> {
        let turns = start.played.iter().chain(further).chain(start.premoves.iter().rev());
        let real = &self.design.conjugates[start.conjugate].moves;
        let moves =
            turns.flat_map(|&turn| self.turns.moves(turn.into())).map(|step| real[step.index()]);
        let moves = Vec::from_iter(moves);
        if !start.is_inverse {
            return Some(moves);
        }
        moves.into_iter().rev().map(|step| self.puzzle().inverse(step)).collect()
    }
}

impl<'a> Supply<'a> {
    /// Also gives the starts that have no premoves.
    pub fn new(phases: &'a Phases, boards: &[Permutation]) -> (Self, Vec<Start>) {
        let roots = phases.roots(boards);
        // With repeated pieces, a board does not say what premoves would have made of it.
        let latest = if phases.colouring.is_regular() { roots.clone() } else { Vec::new() };
        (Self { phases, latest }, roots)
    }

    /// The starts with one more premove, unless there might be more than `most` of those.
    pub fn more(&mut self, most: usize) -> Option<Vec<Start>> {
        let turns = &self.phases.turns;
        if self.latest.first()?.premoves.len() == MOST_PREMOVES
            || self.latest.len() * turns.len() > most
        {
            return None;
        }
        let mut longer = Vec::new();
        for start in &self.latest {
            let may_precede = |&turn: &usize| {
                start.premoves.last().is_none_or(|&next| turns.followers[turn] >> next & 1 == 1)
            };
            for turn in members(turns.playable).filter(may_precede) {
                let mut premoves = start.premoves.clone();
                premoves.push(turn as u8);
                let (board, depth) =
                    (start.board.then(turns.carry(turn)), start.depth + turns.cost(turn));
                longer.push(Start { board, depth, premoves, played: Vec::new(), ..*start });
            }
        }
        self.latest = longer;
        // A turn that the second phase could have made leaves the board in the same coset.
        let inner = self.phases.design.phases[0].target;
        let is_new =
            |start: &&Start| start.premoves.last().is_some_and(|&turn| inner >> turn & 1 == 0);
        Some(self.latest.iter().filter(is_new).cloned().collect())
    }
}
