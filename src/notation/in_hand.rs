//! A solid as it really looks in someone's hand.
//!
//! A search needs less than that. Its board is named for the puzzle as it is held, so the board
//! has forgotten which colour is on top; and under a partial goal it has forgotten whole pieces.

use super::turning::Turning;
use crate::group::Permutation;
use crate::puzzle::{Board, Net, Puzzle, Unsolvable};

#[derive(Clone, PartialEq)]
pub(crate) struct InHand {
    /// A board of the whole puzzle, unless the text gave no more than the goal's part of it.
    pub board: Board,
    /// What the solution will leave of `board`, as far as the goal says.
    pub goal: Board,
    /// For each side, the place of its colour in [`COLOURS`](crate::puzzle::COLOURS).
    pub colours: Vec<usize>,
}

impl InHand {
    /// The solid that a text describes. `board` is what the puzzle has read from that text.
    pub(super) fn written(puzzle: &Puzzle, text: &str, board: &Board) -> Option<Self> {
        let coloured = puzzle.coloured_as(text);
        let net = coloured.extras().net.as_ref()?;
        let whole = puzzle.whole();
        // Stickers give their own colours. Pieces do so by lying where a rotation has put them.
        let rotation = match whole.parse_tiles(text) {
            Ok(pieces) if whole.positions(&pieces) == Err(Unsolvable::Stranded) => {
                whole.rotation_shown_by(&pieces)
            }
            _ => whole.parse_kpattern(text).ok().and_then(|(_, rotation)| rotation),
        };
        let is_the_same = |all: &Board| puzzle.projected(all).as_ref() == Some(board);
        Some(Self {
            board: whole.parse_board(text).ok().filter(is_the_same).unwrap_or(board.clone()),
            goal: puzzle.goal(),
            colours: colours_after(net, rotation),
        })
    }

    /// The solid after a scramble.
    pub(super) fn scrambled(puzzle: &Puzzle, scramble: &Turning) -> Option<Self> {
        let (whole, goal) = (puzzle.whole(), puzzle.goal());
        let net = puzzle.extras().net.as_ref()?;
        // A scramble starts from the goal. A partial goal is no real puzzle, so the solved puzzle,
        // which meets every such goal, stands in for it.
        let is_goal_whole = whole.owns(&goal);
        let start = if is_goal_whole { goal.clone() } else { whole.goal() };
        let board = whole.permuted(&start, scramble.effect());
        let held_anew = scramble.new_holding().and_then(|rotation| {
            let turned_goal = || whole.renamed_for(&rotation, &whole.permuted(&goal, &rotation));
            Some(Self {
                board: whole.renamed_for(&rotation, &board)?,
                goal: if is_goal_whole { turned_goal()? } else { goal.clone() },
                colours: colours_after(net, Some(&rotation)),
            })
        });
        Some(held_anew.unwrap_or(Self { board, goal, colours: colours_after(net, None) }))
    }
}

/// The colour of each side of a solved puzzle, once any rotation has been made.
fn colours_after(net: &Net, rotation: Option<&Permutation>) -> Vec<usize> {
    let side_before = |side: usize| {
        let mut own = net.facelets.iter().filter(|facelet| facelet.side == side);
        net.side_of(rotation?.source(own.find_map(|facelet| facelet.sticker)?))
    };
    (0..net.sides.len()).map(|side| net.sides[side_before(side).unwrap_or(side)].colour).collect()
}
