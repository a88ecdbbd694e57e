//! The ways to hold a puzzle that has rotations, and the whole puzzle behind a partial goal.
//!
//! A piece is named by the sides that it belongs on, as the puzzle is now held. So a rotation
//! moves the pieces, and then renames them: a solved cube is solved however it is held.

use super::board::{Board, NO_FACE};
use super::data::PuzzleData;
use super::extras::Extras;
use super::model::{Holding, Puzzle};
use super::permutation::Permutation;
use super::tiles::ANY_LABEL;
use crate::bits::bits_of;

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
    let mut all = vec![Holding { names: Vec::new(), rotation: Permutation::identity(stickers) }];
    let mut done = 0;
    while done < all.len() && all.len() <= MOST_HOLDINGS {
        for (name, turn) in &turns {
            let rotation = all[done].rotation.then(turn);
            if all.iter().all(|known| known.rotation != rotation) {
                all.push(Holding {
                    names: [&all[done].names[..], std::slice::from_ref(name)].concat(),
                    rotation,
                });
            }
        }
        done += 1;
    }
    all
}

impl Puzzle {
    pub(crate) fn holdings(&self) -> &[Holding] {
        self.known_holdings()
            .get_or_init(|| holdings(self.extras(), self.data().cells.sticker_count()))
    }

    /// The puzzle with its definition's own goal, in which every piece counts. For a puzzle with
    /// no stickers, rotations or named goals, that is itself.
    pub fn whole(&self) -> &Self {
        let Some(goal) = &self.extras().whole_goal else { return self };
        self.known_whole().get_or_init(|| {
            let data = PuzzleData { goal: goal.clone(), ..self.data().clone() };
            let extras = Extras { whole_goal: None, ..self.extras().clone() };
            Self::from_data(data, extras).expect("the definition was sound with this goal")
        })
    }

    /// What this puzzle's goal sees of a board of the [`whole`](Self::whole) puzzle. A piece keeps
    /// its name if the goal has that, and else is what the goal has on its cell, or `?`.
    pub fn projected(&self, board: &Board) -> Option<Board> {
        let whole = self.whole().tile_set();
        let own = self.tile_set();
        if self.owns(board) || !self.whole().owns(board) {
            return self.owns(board).then_some(*board);
        }
        let mut faces = [NO_FACE; _];
        for (cell, &face) in board.faces[..self.cells()].iter().enumerate() {
            let named = |label: &str| own.tile_on(cell, own.label_number(label.as_bytes())?);
            let home = bits_of(whole.tile(face).homes).next()?;
            let on_home = Some(own.goal.faces[home])
                .filter(|&face| whole.label_number(own.label(face).as_bytes()).is_none());
            faces[cell] = match (named(whole.label(face)), on_home) {
                (Some(tile), _) => tile.face(whole.twist(face)),
                (None, Some(on_home)) => {
                    let back = usize::from(self.orientations()[home])
                        - whole.twist(whole.goal.faces[home]);
                    own.turned(on_home, whole.twist(face) + back)
                }
                (None, None) => named(ANY_LABEL)?.first_face,
            };
        }
        own.board(faces)
    }

    pub(crate) fn has_distinct_pieces(&self) -> bool {
        self.tile_set().all.len() == self.cells()
    }

    /// Whether its moves can change how it is held, as a slice does. It is then solved in any holding.
    #[inline]
    pub(crate) fn ends_in_any_holding(&self) -> bool {
        let anchors = &self.extras().anchors;
        !anchors.is_empty()
            && self.extras().whole_goal.is_none()
            && self.has_distinct_pieces()
            && self
                .rules()
                .iter()
                .any(|rule| anchors.iter().any(|&anchor| rule.permutation.source(anchor) != anchor))
    }

    /// Whether a board is the goal. Where moves can turn the whole puzzle, it may be held any way.
    #[inline]
    pub fn is_solved(&self, board: &Board) -> bool {
        *board == self.goal() || self.ends_in_any_holding() && self.as_held(board) == self.goal()
    }

    /// The boards whose ways to the goal itself are all this one's solutions: one for each holding
    /// that it may end in.
    pub(crate) fn namings(&self, board: &Board) -> Vec<Board> {
        if !self.ends_in_any_holding() {
            return vec![*board];
        }
        self.holdings()
            .iter()
            .filter_map(|holding| self.renamed_for(&holding.rotation, board))
            .collect()
    }

    /// A whole board with its pieces renamed so that the anchors are home.
    pub(crate) fn as_held(&self, board: &Board) -> Board {
        let cells = &self.data().cells;
        let fits = |holding: &&Holding| {
            let held = self.permuted(&self.goal(), &holding.rotation);
            self.extras()
                .anchors
                .iter()
                .map(|&anchor| cells.cell_of(anchor))
                .all(|cell| held.faces[cell] == board.faces[cell])
        };
        self.holdings()
            .iter()
            .find(fits)
            .and_then(|holding| self.renamed_for(&holding.rotation, board))
            .unwrap_or(*board)
    }

    /// A whole board that has been turned by `rotation`, with its pieces renamed for that.
    pub(crate) fn renamed_for(&self, rotation: &Permutation, board: &Board) -> Option<Board> {
        self.has_distinct_pieces()
            .then(|| self.relabelled(board, &self.permuted(&self.goal(), rotation)))?
    }

    /// The board after a sequence with rotations, as the puzzle is then held. `effect` is all that
    /// the sequence does, and `rotation` is what its rotations alone do.
    pub(crate) fn after_rotating(
        &self,
        start: &Board,
        effect: &Permutation,
        rotation: &Permutation,
    ) -> Board {
        let anchors = &self.extras().anchors;
        // The rotation that brings to the anchors what a permutation does.
        let like = |permutation: &Permutation| {
            let fits = |rotation: &&Permutation| {
                anchors.iter().all(|&anchor| rotation.source(anchor) == permutation.source(anchor))
            };
            self.holdings()
                .iter()
                .map(|holding| &holding.rotation)
                .find(fits)
                .filter(|_| !anchors.is_empty())
        };
        let end = self.permuted(start, effect);
        let whole = self.whole();
        let renamed =
            whole.owns(start).then(|| whole.renamed_for(like(effect).unwrap_or(rotation), &end));
        // A board that has forgotten some pieces cannot rename them. It is turned back instead.
        renamed.flatten().unwrap_or_else(|| {
            self.permuted(&end, like(&effect.inverse()).unwrap_or(&rotation.inverse()))
        })
    }
}
