//! The boards from which a phase starts. The more there are, the likelier one has a short way.
//!
//! A solution of a board's conjugate, or of its inverse, gives one of the board that is as long. So
//! does a solution of the board with some *premoves* made before its scramble, if it is followed by
//! those moves (Chen Shuang's min2phase does this for the cube).

use rayon::prelude::*;
use smallvec::SmallVec;

use super::stage::{Setting, Stage};
use super::turns::members;
use crate::group::Permutation;
use crate::puzzle::{Move, Puzzle};

/// With few turns, each further premove adds no more starts than the last, and they would never end.
const MOST_PREMOVES: usize = 8;
const WAYS_A_TASK: usize = 64;

/// A board of the whole puzzle, as the place of each sticker, and the moves that have led to it.
#[derive(Clone)]
pub(super) struct Way {
    pub board: Permutation,
    pub moves: Vec<Move>,
}

/// A stage, with the boards that have come to it.
pub(super) struct Leg<'a> {
    pub stage: &'a Stage,
    pub ways: Vec<Way>,
    pub is_first: bool,
    pub is_last: bool,
}

/// A board on its way through a stage.
#[derive(Clone)]
pub(super) struct Start {
    /// The place of each sticker that the stage sees.
    pub board: Permutation,
    /// The moves that it has cost so far, in all stages.
    pub depth: usize,
    /// Its place among the ways of its leg.
    way: usize,
    conjugate: usize,
    is_inverse: bool,
    /// The turns that have been played.
    pub played: SmallVec<[u8; 64]>,
    /// The turns that will end the solution, the last first.
    premoves: SmallVec<[u8; MOST_PREMOVES]>,
}

/// Supplies the starts of a stage's first phase, with ever more premoves.
pub(super) struct Supply<'a> {
    stage: &'a Stage,
    /// The starts with the most premoves so far.
    latest: Vec<Start>,
}

impl Leg<'_> {
    /// Whether a board says what its inverse is, and what premoves would have made of it. With
    /// repeated pieces it does not, and before the last stage neither would help.
    fn can_work_backwards(&self) -> bool {
        self.is_last && self.stage.setting.colouring.is_regular()
    }

    /// The conjugates of its boards, and where that is possible their inverses.
    pub fn roots(&self) -> Vec<Start> {
        let Stage { setting: Setting { view, .. }, conjugates, .. } = self.stage;
        let can_invert = self.can_work_backwards() && view.puzzle.move_set().has_all_inverses();
        let roots_of = |(way, own): (usize, &Way)| {
            let seen = view.seen(&own.board).map(|seen| view.puzzle.without_unseen_twists(&seen));
            let mut roots = Vec::new();
            // Only a stage before this one can have brought a board that is beyond it.
            let Some(seen) = seen.filter(|seen| self.is_first || self.stage.admits(seen)) else {
                return roots;
            };
            for (conjugate, symmetry) in conjugates.iter().enumerate() {
                let board = view.puzzle.without_unseen_twists(&seen.conjugate(&symmetry.stickers));
                let (played, premoves) = Default::default();
                let depth = own.moves.len();
                let root =
                    Start { board, depth, way, conjugate, is_inverse: false, played, premoves };
                let inverse =
                    || Start { board: root.board.inverse(), is_inverse: true, ..root.clone() };
                roots.extend(can_invert.then(inverse).into_iter().chain([root]));
            }
            roots
        };
        self.ways.par_iter().enumerate().with_min_len(WAYS_A_TASK).flat_map_iter(roots_of).collect()
    }

    /// The moves of the whole puzzle that do what a start's turns and these further ones do, after
    /// those of the stages before.
    pub fn solution(&self, start: &Start, further: &[u8]) -> Option<Vec<Move>> {
        let Setting { view, turns, .. } = &self.stage.setting;
        let played = start.played.iter().chain(further).chain(start.premoves.iter().rev());
        let real = &self.stage.conjugates[start.conjugate].moves;
        let moves =
            played.flat_map(|&turn| turns.moves(turn.into())).map(|step| real[step.index()]);
        let mut moves = Vec::from_iter(moves);
        if start.is_inverse {
            moves = moves
                .into_iter()
                .rev()
                .map(|step| view.puzzle.inverse(step))
                .collect::<Option<_>>()?;
        }
        let before = self.ways[start.way].moves.iter().copied();
        Some(before.chain(moves.into_iter().map(|step| view.moves[step.index()])).collect())
    }

    /// The ways to the next stage of the starts that have come through this one.
    pub fn onwards(&self, whole: &Puzzle, arrivals: &[Start]) -> Vec<Way> {
        let carries = Vec::from_iter(whole.rules().iter().map(|rule| rule.permutation.inverse()));
        let way = |start: &Start| {
            let (before, moves) = (&self.ways[start.way], self.solution(start, &[])?);
            let mut board = before.board.clone();
            moves[before.moves.len()..]
                .iter()
                .for_each(|step| board.rename(&carries[step.index()]));
            Some(Way { board, moves })
        };
        arrivals.par_iter().with_min_len(WAYS_A_TASK).filter_map(way).collect()
    }
}

impl Start {
    /// The same, with an element made before the scramble and not counted.
    pub fn renamed(&self, element: &Permutation) -> Self {
        let (played, premoves) = (self.played.clone(), self.premoves.clone());
        Self { board: self.board.then(element), played, premoves, ..*self }
    }
}

impl<'a> Supply<'a> {
    /// Also gives the starts that have no premoves.
    pub fn new(leg: &Leg<'a>) -> (Self, Vec<Start>) {
        let roots = leg.roots();
        let latest = if leg.can_work_backwards() { roots.clone() } else { Vec::new() };
        (Self { stage: leg.stage, latest }, roots)
    }

    /// The starts with one more premove, unless there might be more than `most` of those.
    pub fn more(&mut self, most: usize) -> Option<Vec<Start>> {
        let (turns, first) = (&self.stage.setting.turns, &self.stage.phases[0]);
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
            for turn in members(turns.playable & first.columns.set).filter(may_precede) {
                let mut premoves = start.premoves.clone();
                premoves.push(turn as u8);
                let (board, depth) =
                    (start.board.then(turns.carry(turn)), start.depth + turns.cost(turn));
                longer.push(Start { board, depth, premoves, played: SmallVec::new(), ..*start });
            }
        }
        self.latest = longer;
        // A turn that the second phase could have made leaves the board in the same coset.
        let is_new = |start: &&Start| {
            start.premoves.last().is_some_and(|&turn| first.target >> turn & 1 == 0)
        };
        Some(self.latest.iter().filter(is_new).cloned().collect())
    }
}
