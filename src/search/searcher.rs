//! Raises the bound round by round, and cuts a long round into subtrees.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::automaton::Automaton;
use super::both_ends::{self, BothEnds};
use super::bounds::Bounds;
use super::descent::{self, Descent};
use super::node::Node;
use super::round::Round;
use super::tasks::{Budget, RoundState, Task};
use crate::compact::{BytePositions, Compact};
use crate::error::Error;
use crate::group::Sticker;
use crate::outcome::{Limit, Outcome};
use crate::puzzle::{Board, Move};
use crate::simd::Instructions;
use crate::table::{Patterns, Reduced};

/// Once a board has taken this many nodes, its rounds are shared among threads.
const WORTH_SHARING: u64 = 20_000;
const TASKS_A_THREAD: usize = 256;
/// The sequences that the automaton looks at, by the nodes that have been searched. A larger one
/// prunes more, and is made once that costs a small share of the time so far.
const SEQUENCES: [(u64, usize); 3] = [(0, 1000), (100_000, 40_000), (10_000_000, 500_000)];

/// IDA* for one puzzle on one set of tables, for any number of boards and threads.
pub(crate) struct Searcher {
    bounds: Bounds,
    /// Set if the tables are reduced by symmetry. It then does the searching.
    both_ends: Option<BothEnds>,
    looks_home: Vec<[bool; 256]>,
    /// For each of [`SEQUENCES`], one that drops ties and one that keeps them.
    automata: [[OnceLock<Automaton>; 2]; SEQUENCES.len()],
    /// The boards looked at by all searches so far.
    pub nodes: AtomicU64,
}

impl Searcher {
    pub fn new(patterns: Patterns) -> Self {
        Self::on(Instructions::best(), patterns)
    }

    /// Whether [`each_solution`](Self::each_solution) has bounds to guide it.
    pub fn can_list(&self) -> bool {
        self.both_ends.is_none()
    }

    /// Whether small tables would add nothing to the bound that it has without any.
    pub fn needs_no_tables(&self) -> bool {
        self.bounds.gaps.as_ref().is_some_and(|gaps| gaps.is_tight)
    }

    /// The bytes of its tables, unless they are a file's, and of the automata that it has made.
    pub fn bytes_held(&self) -> u64 {
        let automata = self.automata.iter().flatten().filter_map(OnceLock::get);
        self.patterns().pages.storage.bytes_held()
            + automata.map(Automaton::bytes_held).sum::<u64>()
    }

    pub fn patterns(&self) -> &Patterns {
        &self.bounds.patterns
    }

    fn puzzle(&self) -> &Compact {
        &self.patterns().set.puzzle
    }

    pub(super) fn on(instructions: Instructions, patterns: Patterns) -> Self {
        let puzzle = &patterns.set.puzzle.clone();
        let cells = &puzzle.data().cells;
        let looks_home = |piece: usize| {
            std::array::from_fn(|sticker| {
                sticker < cells.sticker_count() && puzzle.looks_home(piece, sticker as Sticker)
            })
        };
        Self {
            both_ends: patterns
                .reduced()
                .map(|table| BothEnds::new(table.coordinate, instructions)),
            bounds: Bounds::new(patterns, instructions),
            looks_home: (0..puzzle.cells()).map(looks_home).collect(),
            automata: Default::default(),
            nodes: AtomicU64::new(0),
        }
    }

    /// Solves a board that is known to need `at_least` moves, and that no obstacle rules out.
    pub fn solve(&self, board: &Board, at_least: usize, budget: &Budget) -> Result<Outcome, Error> {
        let Some(root) = self.root(board)? else { return self.no_solution() };
        if self.round(false, 0).is_solved(&root.positions) {
            return Ok(Outcome::Solved(Vec::new()));
        }
        let mut limit = self.bounds.at_least(&root.positions, &root.values).max(at_least).max(1);
        let from_both_ends = match self.both_ends.as_ref().zip(self.patterns().reduced()) {
            Some((ends, table)) => Some((
                ends,
                table,
                ends.root(table, &self.puzzle().element(&self.puzzle().widened(&root.positions)))?,
            )),
            None => None,
        };
        limit = limit.max(from_both_ends.map_or(0, |(.., root)| root.at_least()));
        let parity = self.parity(&root.positions, self.puzzle().blank_cell(board));
        let mut descent = descent::for_bounds(&self.bounds);
        loop {
            limit += parity.map_or(0, |parity| (limit + parity) % 2);
            if budget.control.max_depth.is_some_and(|most| limit > most) {
                return Ok(Outcome::deeper_than(limit - 1));
            }
            let shared = RoundState::new(&self.nodes, budget, limit);
            let is_long = shared.earlier_nodes > WORTH_SHARING;
            let threads = if is_long { rayon::current_num_threads() } else { 1 };
            let found = match from_both_ends {
                Some((ends, table, root)) => {
                    first_from_both_ends(ends, table, root, &shared, threads)
                }
                None => first_solution(
                    descent.as_mut(),
                    &self.round(false, limit),
                    root,
                    &shared,
                    threads,
                ),
            };
            match found? {
                Some(moves) => return Ok(Outcome::Solved(moves)),
                None if shared.is_stopped.into_inner() => {
                    let cause =
                        if budget.control.is_stopped() { Limit::Cancelled } else { Limit::Work };
                    return Ok(Outcome::GaveUp { at_least: limit, limit: cause });
                }
                None if !shared.has_cut.into_inner() => return self.no_solution(),
                None => limit += 1,
            }
        }
    }

    /// Visits every solution of a board whose distance is `length`, in order, on this thread.
    /// Says whether it came to their end, or was told to stop, within its budget.
    pub fn each_solution(
        &self,
        board: &Board,
        length: usize,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Move]) -> ControlFlow<()>,
    ) -> Result<bool, Error> {
        let round = self.round(true, length);
        let shared = RoundState::new(&self.nodes, budget, length);
        match self.root(board)? {
            Some(root) if length > 0 => descend(
                descent::for_bounds(&self.bounds).as_mut(),
                &round,
                root,
                length,
                Task { shared: &shared, number: 0, solved: &mut |moves| visit(&moves) },
            )?,
            _ => drop(visit(&[])),
        }
        Ok(!shared.is_stopped.into_inner())
    }

    /// Only solvable boards are searched, so the tables must be wrong.
    fn no_solution(&self) -> Result<Outcome, Error> {
        Err(self
            .patterns()
            .pages
            .storage
            .damaged("it has no way to the goal from a solvable board"))
    }

    /// `None` if some pattern cannot be brought home.
    fn root(&self, board: &Board) -> Result<Option<Node>, Error> {
        let puzzle = self.puzzle();
        let Some(positions) = puzzle.locate(board) else { return Ok(None) };
        let first_state = puzzle.blank_cell(board).unwrap_or(0) as u32;
        Ok(self
            .bounds
            .values(&positions)?
            .map(|values| Node::new(&positions, &values, first_state)))
    }

    /// The length of every solution, modulo 2, where each move changes something that can be seen.
    fn parity(&self, positions: &BytePositions, blank: Option<usize>) -> Option<usize> {
        let puzzle = self.puzzle();
        match (&self.patterns().set.grid, blank) {
            (Some(grid), Some(blank)) => Some(usize::from(grid.dark >> blank & 1 == 0)),
            _ => puzzle.parity_of_solutions(&puzzle.widened(positions)).map(usize::from),
        }
    }

    fn round(&self, keeps_ties: bool, limit: usize) -> Round<'_> {
        let puzzle = self.puzzle();
        let size = SEQUENCES.partition_point(|&(nodes, _)| nodes <= self.nodes.load(Relaxed)) - 1;
        Round {
            bounds: &self.bounds,
            automaton: self.automata[size][usize::from(keeps_ties)].get_or_init(|| {
                Automaton::new(puzzle, puzzle.renamings(), SEQUENCES[size].1, keeps_ties)
            }),
            renamings: puzzle.renamings(),
            lanes: puzzle.lanes(),
            looks_home: &self.looks_home,
            limit,
        }
    }
}

fn descend(
    descent: &mut dyn Descent,
    round: &Round,
    start: Node,
    left: usize,
    mut task: Task,
) -> Result<(), Error> {
    descent.run(round, start, left, &mut task)?;
    task.shared.has_cut.fetch_or(descent.has_cut(), Relaxed);
    Ok(())
}

/// Threads take the subtrees below one level in order, and the first subtree with a solution wins.
fn first_solution(
    top: &mut dyn Descent,
    round: &Round,
    root: Node,
    shared: &RoundState,
    threads: usize,
) -> Result<Option<Vec<Move>>, Error> {
    let is_long = shared.earlier_nodes > WORTH_SHARING;
    let wanted = if is_long { threads * TASKS_A_THREAD } else { 1 };
    let solved = &mut |_| ControlFlow::Continue(());
    let (depth, starts) =
        top.spread(round, root, wanted, &mut Task { shared, number: 0, solved })?;
    shared.has_cut.fetch_or(top.has_cut(), Relaxed);
    let search = |descent: &mut dyn Descent, number: usize| {
        let mut found = None;
        let solved = &mut |moves| {
            found = Some(moves);
            ControlFlow::Break(())
        };
        descend(
            descent,
            round,
            starts[number],
            round.limit - depth,
            Task { shared, number, solved },
        )?;
        Ok(found)
    };
    let found = if is_long {
        let new = || descent::for_bounds(round.bounds);
        shared.first_of(starts.len(), threads, new, |descent, number| {
            search(descent.as_mut(), number)
        })?
    } else {
        let found = (0..starts.len())
            .find_map(|number| search(top, number).map(|found| Some((number, found?))).transpose());
        found.transpose()?
    };
    Ok(found.map(|(number, moves)| [top.moves_to(depth, number), moves].concat()))
}

/// The same with a reduced table. The first few moves are made in order, from the front.
fn first_from_both_ends(
    ends: &BothEnds,
    table: Reduced,
    root: both_ends::Node,
    shared: &RoundState,
    threads: usize,
) -> Result<Option<Vec<Move>>, Error> {
    /// Enough nodes for the cache misses of their children to overlap.
    const NODES_A_TASK: usize = 8;
    shared.has_cut.store(shared.bound < u8::MAX.into(), Relaxed);
    let depth = shared.bound.saturating_sub(usize::from(table.base) + 4).min(4);
    let (ways, nodes): (Vec<_>, Vec<_>) =
        ends.walker(table).spread(root, shared.bound, depth)?.into_iter().unzip();
    let tasks = Vec::from_iter(nodes.chunks(NODES_A_TASK));
    let found = shared.first_of(
        tasks.len(),
        threads,
        || ends.walker(table),
        |walker, number| {
            let task = &mut Task { shared, number, solved: &mut |_| ControlFlow::Continue(()) };
            let found = walker.first_solution(tasks[number], shared.bound - depth, task)?;
            Ok(found.map(|(at, moves)| [&ways[number * NODES_A_TASK + at][..], &moves].concat()))
        },
    )?;
    Ok(found.map(|(_, moves)| moves))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::PatternBuilder;
    use crate::progress::Control;
    use crate::puzzle::Puzzle;
    use crate::table::Table;

    #[test]
    fn every_set_of_instructions_finds_the_complete_tables_solution() {
        // Between them these have each layout of node, and each code but that of one-way moves.
        for name in ["slide-3x3", "shift-2x4", "pyraminx", "burnt-6", "skewb"] {
            let puzzle = Puzzle::named(name).unwrap();
            let table = Table::build(&puzzle).unwrap();
            for instructions in [Instructions::best(), Instructions::Portable] {
                let patterns = PatternBuilder::within(&puzzle, 40_000).build().unwrap();
                let searcher = Searcher::on(instructions, patterns);
                for board in puzzle.random_boards(1).take(3) {
                    let found =
                        searcher.solve(&board, 0, &Budget::starting_now(Control::default()));
                    assert_eq!(found.unwrap().solved(), table.solve(&board).unwrap(), "{name}");
                }
            }
        }
    }
}
