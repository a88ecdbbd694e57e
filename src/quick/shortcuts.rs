//! Shortens a solution: from each of its boards, a small search looks for a quicker way to a later one.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::incumbent::Incumbent;
use crate::progress::Control;
use crate::puzzle::{Board, Move};

/// Just to list the boards of a longer solution would overrun a deadline.
const MOST_MOVES: usize = 100_000;

/// Offers the incumbent a shorter form of `moves`. Each search looks at about `boards` boards.
pub(crate) fn take_shortcuts(
    moves: &[Move],
    boards: usize,
    incumbent: &Incumbent,
    control: Control,
) {
    if moves.len() > MOST_MOVES {
        return incumbent.offer(moves.to_vec());
    }
    let puzzle = incumbent.puzzle;
    let Ok(along) = puzzle.boards_along(&incumbent.board, moves) else { return };
    // Of several visits to a board, the last counts.
    let places: FxHashMap<&Board, usize> = along.iter().zip(0..).collect();
    let mut shorter = Vec::new();
    let mut at = places[&along[0]];
    // For each board that a search has met: the one before it, the move from there, and its depth.
    let mut met = IndexMap::with_hasher(FxBuildHasher);
    while at < moves.len() {
        met.clear();
        met.insert(along[at].clone(), (0, Move::numbered(0u8), 0));
        let wanted = if control.is_stopped() { 0 } else { boards };
        let mut expanded = 0;
        while expanded < met.len() && met.len() < wanted {
            let (board, &(.., depth)) = met.get_index(expanded).expect("it has been met");
            for (step, next) in puzzle.successors(&board.clone()) {
                met.entry(next).or_insert((expanded, step, depth + 1));
            }
            expanded += 1;
        }
        let saving = |(number, (board, &(.., depth))): (usize, (&Board, &(usize, Move, usize)))| {
            let place = *places.get(board)?;
            Some((place.checked_sub(at + depth).filter(|&saved| saved > 0)?, place, number))
        };
        if let Some((_, place, number)) = met.iter().enumerate().filter_map(saving).max() {
            let backwards = std::iter::successors(Some(number), |&number| Some(met[number].0));
            let way = Vec::from_iter(
                backwards.take_while(|&number| number > 0).map(|number| met[number].1),
            );
            shorter.extend(way.iter().rev());
            at = place;
        } else {
            shorter.push(moves[at]);
            at = places[&along[at + 1]];
        }
    }
    incumbent.offer(shorter);
}
