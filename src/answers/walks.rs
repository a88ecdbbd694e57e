//! Random walks from the goal.

use crate::compact::Compact;
use crate::puzzle::{Board, Move, Puzzle};
use crate::search::Automaton;
use crate::wide::{Followers, Sequel};

/// The short sequences among which moves that cancel are looked for.
const SEQUENCES: usize = 100_000;

impl Puzzle {
    /// Random walks of `length` moves, without end: the goal, and the board after each move. No few
    /// moves in a row do what fewer would, while there is a choice. The same seed gives the same walks.
    ///
    /// ```
    /// let cube = permtable::Puzzle::named("cube-3x3x3")?;
    /// assert_eq!(cube.random_walks(20, 1).next().unwrap().len(), 21);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn random_walks(
        &self,
        length: usize,
        seed: u64,
    ) -> impl Iterator<Item = Vec<Board>> + use<> {
        let automaton = Compact::exactly(self)
            .map(|compact| Automaton::new(&compact, compact.renamings(), SEQUENCES, true));
        let followers = Followers::new(self);
        let puzzle = self.clone();
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(move || {
            let mut board = puzzle.goal();
            // The moves that may come next, each with the automaton's state after it.
            let mut allowed = Vec::new();
            let mut walk = vec![board.clone()];
            let after = |board: &Board, last: Option<Move>, state: u32| match &automaton {
                Some(automaton) => Vec::from_iter(
                    automaton
                        .after(state)
                        .iter()
                        .map(|next| (Move::numbered(next.step), next.state)),
                ),
                None => {
                    let sequel = followers.after(last);
                    Vec::from_iter(
                        puzzle
                            .legal_moves(board)
                            .filter(|&step| sequel(step) != Sequel::Wasteful)
                            .map(|step| (step, 0)),
                    )
                }
            };
            for _ in 0..length {
                if allowed.is_empty() {
                    allowed = after(&board, None, puzzle.blank_cell(&board).unwrap_or(0) as u32);
                }
                // Drawn as 64 bits, so that a seed gives the same on any machine.
                if let Some(&(step, state)) =
                    allowed.get(random.u64(..allowed.len().max(1) as u64) as usize)
                {
                    board = puzzle.apply(&board, step).unwrap_or(board);
                    allowed = after(&board, Some(step), state);
                }
                walk.push(board.clone());
            }
            walk
        })
    }
}
