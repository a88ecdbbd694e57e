//! The ways to hold a puzzle that has rotations, and the whole puzzle behind a partial goal.
//!
//! The rotations of a solid form a group, and each of its elements is a *holding*. The *anchors* are
//! stickers that show which holding a board is in, such as a cube's centres. No face turn moves them.
//!
//! A scramble and a solution treat a rotation r differently, because people do:
//!
//! - Someone who has scrambled a cube names each piece by the sides that it belongs on, as the cube
//!   is now held. So r moves the pieces and then renames them, which takes a board g to its conjugate
//!   r⁻¹gr. The goal is its own conjugate, so a solved cube is solved however it is held.
//! - A solution is played on one real cube, and renames nothing. If its moves shift the anchors, as
//!   slices do, the cube may come out solved but held another way. So the goal times any rotation
//!   counts as solved, and each such board is an *ending*. Every search, grade and proof takes its
//!   endings from here, so that none can disagree with another.
//!
//! A puzzle with no fixed part, such as a 4x4x4, has an ending for every holding. So nothing needs
//! to be renamed there, and a rotation is played like any move.
//!
//! To rename pieces one must know which is which, and a partial goal has forgotten that. So a
//! scramble is played on the *whole* puzzle, whose pieces all differ, and is then projected.

use indexmap::IndexSet;

use super::board::Board;
use super::data::{PuzzleData, Rule};
use super::extras::Extras;
use super::model::{Holding, Puzzle};
use super::relabel::relabelled_throughout;
use super::tiles::ANY_LABEL;
use crate::group::{Orbit, Permutation};

/// More than any solid has. It bounds the work for rotations that are not what they claim.
pub(crate) const MOST_HOLDINGS: usize = 120;

/// Every way to hold a puzzle, by the fewest rotations, with the way that it is now first.
pub(crate) fn holdings(extras: &Extras, stickers: usize) -> Vec<Holding> {
    let mut turns = Vec::new();
    for rule in &extras.rotations {
        for (times, suffix) in [(1, ""), (-1, "'"), (2, "2")] {
            turns.push((format!("{}{suffix}", rule.name), rule.permutation.power(times)));
        }
    }
    let turned =
        |rotation: &Permutation| Vec::from_iter(turns.iter().map(|(_, turn)| rotation.then(turn)));
    let rotations = Orbit::of([Permutation::identity(stickers)], MOST_HOLDINGS + 1, turned);
    let holding = |rotation: &Permutation| {
        let word = rotations.word(rotation).unwrap_or_default();
        Holding {
            names: word.into_iter().map(|turn| turns[turn].0.clone()).collect(),
            rotation: rotation.clone(),
        }
    };
    rotations.points().map(holding).collect()
}

impl Puzzle {
    pub(crate) fn holdings(&self) -> &[Holding] {
        self.known_holdings()
            .get_or_init(|| holdings(self.extras(), self.data().cells.sticker_count()))
    }

    /// The puzzle with its definition's own goal, in which every piece counts. For a puzzle with
    /// no stickers, rotations or named goals, that is itself.
    pub fn whole(&self) -> &Self {
        let Some(goal) = self.extras().whole_goal() else { return self };
        self.known_whole().get_or_init(|| {
            let data = PuzzleData { goal: goal.clone(), ..self.data().clone() };
            let extras = Extras { first_goal: None, ..self.extras().clone() };
            Self::from_data(data, extras).expect("the definition was sound with this goal")
        })
    }

    /// The [`whole`](Self::whole) puzzle if a board has all its pieces, and otherwise this one.
    pub(crate) fn owner_of(&self, board: &Board) -> &Self {
        if self.whole().owns(board) { self.whole() } else { self }
    }

    /// What this puzzle's goal sees of a board of the [`whole`](Self::whole) puzzle. A piece keeps
    /// its label if the goal has that label. Otherwise it becomes the tile that the goal has on the
    /// piece's home, which is how a piece gets a colour. If that tile is another piece's own label,
    /// the piece becomes `?`.
    pub fn projected(&self, board: &Board) -> Option<Board> {
        let whole = self.whole().tile_set();
        let own = self.tile_set();
        if self.owns(board) || !self.whole().owns(board) {
            return self.owns(board).then(|| board.clone());
        }
        let mut poses = own.no_poses();
        for (cell, &pose) in board.poses[..self.cells()].iter().enumerate() {
            let named = |label: &str| own.tile_on(cell, own.label_number(label.as_bytes())?);
            let home = whole.tile(pose).homes.first()?;
            let on_home = Some(own.goal.poses[home])
                .filter(|&pose| whole.label_number(own.label(pose).as_bytes()).is_none());
            poses[cell] = match (named(whole.label(pose)), on_home) {
                (Some(tile), _) => tile.pose(whole.twist(pose)),
                (None, Some(on_home)) => {
                    let back = usize::from(self.orientations()[home])
                        - whole.twist(whole.goal.poses[home]);
                    own.turned(on_home, whole.twist(pose) + back)
                }
                (None, None) => named(ANY_LABEL)?.first_pose,
            };
        }
        own.board(poses)
    }

    /// Whether a turn moves the pieces that show how the puzzle is held, as a slice moves centres.
    fn changes_the_holding(&self, turn: &Permutation) -> bool {
        self.extras().anchors.iter().any(|&anchor| turn.source(anchor) != anchor)
    }

    /// The boards on which a solution towards `goal` may end, with `goal` itself first. Beside the
    /// puzzle's moves, the solution may make `other_turns`.
    pub(crate) fn endings_of(&self, goal: &Board, other_turns: &[Rule]) -> Vec<Board> {
        let mut turns = self.rules().iter().chain(other_turns);
        let keeps_its_holding = self.extras().anchors.is_empty()
            || !turns.any(|rule| self.changes_the_holding(&rule.permutation));
        if keeps_its_holding && !self.extras().has_no_fixed_part {
            return vec![goal.clone()];
        }
        let held = self.holdings().iter().map(|holding| self.permuted(goal, &holding.rotation));
        IndexSet::<Board>::from_iter(held).into_iter().collect()
    }

    /// The boards on which a solution may end.
    #[inline]
    pub(crate) fn endings(&self) -> &[Board] {
        self.known_endings().get_or_init(|| self.endings_of(&self.goal(), &[]))
    }

    /// Whether the goal itself is the only board that counts as solved.
    #[inline]
    pub(crate) fn has_one_ending(&self) -> bool {
        self.endings().len() == 1
    }

    /// Whether a board is the goal. Where moves can turn the whole puzzle, it may be held any way.
    #[inline]
    pub fn is_solved(&self, board: &Board) -> bool {
        self.endings().contains(board)
    }

    /// The rotation that has put the anchors of a whole board where they are.
    pub(crate) fn rotation_shown_by(&self, board: &Board) -> Option<&Permutation> {
        let cells = &self.data().cells;
        let fits = |rotation: &&Permutation| {
            let held = self.permuted(&self.goal(), rotation);
            self.extras()
                .anchors
                .iter()
                .map(|&anchor| cells.cell_of(anchor))
                .all(|cell| held.poses[cell] == board.poses[cell])
        };
        self.holdings().iter().map(|holding| &holding.rotation).find(fits)
    }

    /// A whole board with its pieces renamed so that the anchors are home.
    pub(crate) fn as_held(&self, board: &Board) -> Board {
        self.rotation_shown_by(board)
            .and_then(|rotation| self.renamed_for(rotation, board))
            .unwrap_or_else(|| board.clone())
    }

    /// Completes a conjugation. `board` has been turned by `rotation`, and each of its pieces now gets
    /// the name of the cell to which that rotation takes the piece's home. `None` if it takes the homes
    /// of equal tiles to those of different ones.
    pub(crate) fn renamed_for(&self, rotation: &Permutation, board: &Board) -> Option<Board> {
        relabelled_throughout(self, board, &self.permuted(&self.goal(), rotation))
    }

    /// The board after a sequence with rotations, as the puzzle is then held. `effect` is all that
    /// the sequence does, and `rotation` is what its rotations alone do.
    pub(crate) fn after_rotating(
        &self,
        start: &Board,
        effect: &Permutation,
        rotation: &Permutation,
    ) -> Board {
        let end = self.permuted(start, effect);
        let whole = self.whole();
        if whole.owns(start)
            && let Some(renamed) = whole.renamed_for(rotation, &end)
        {
            return whole.as_held(&renamed);
        }
        // A board that has forgotten some pieces cannot rename them. So the puzzle is turned back
        // until its anchors are home, where the old names are right again.
        self.permuted(&end, &self.rotation_within(&effect.inverse(), Some(&rotation.inverse())))
    }

    /// The rotation that agrees with `effect` on the anchors, so that the rest of `effect` leaves the
    /// holding alone. Several may agree, and all do if there are no anchors. The rotation that was
    /// really `made` is then preferred, since nothing on the board says otherwise.
    pub(crate) fn rotation_within(
        &self,
        effect: &Permutation,
        made: Option<&Permutation>,
    ) -> Permutation {
        let anchors = &self.extras().anchors;
        let fits = |rotation: &&Permutation| {
            anchors.iter().all(|&anchor| rotation.source(anchor) == effect.source(anchor))
        };
        let all = self.holdings().iter().map(|holding| &holding.rotation);
        made.into_iter().chain(all).find(fits).or(made).map_or(effect.power(0), Clone::clone)
    }
}
