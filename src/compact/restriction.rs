//! Projects a large puzzle onto the orbits that its goal can see.
//!
//! A goal that says `?` for a whole orbit, or moves that never touch one, leave that orbit looking
//! the same on every solvable board. Without such orbits the puzzle may be small. The small puzzle
//! keeps every move under its number, so its solutions are those of the large one.

use crate::group::{CellSet, Cells};
use crate::puzzle::{Board, Extras, NO_POSE, Pose, Puzzle, PuzzleData, Rule, SMALL_CELLS};

#[derive(Debug)]
pub(super) struct Restriction {
    pub large: Puzzle,
    pub small: Puzzle,
    /// For each cell of the small puzzle, its cell in the large one.
    pub cells: Vec<usize>,
    /// For each pose of the large puzzle, that of the small one; and the reverse.
    small_poses: Vec<Pose>,
    large_poses: Vec<Pose>,
}

/// The orbits on which some move changes how the goal looks.
pub(crate) fn changing_orbits(puzzle: &Puzzle) -> Vec<CellSet> {
    let goal = puzzle.goal();
    let mut changed = CellSet::default();
    for (_, next) in puzzle.successors(&goal) {
        changed = changed
            | (0..puzzle.cells()).filter(|&cell| next.poses[cell] != goal.poses[cell]).collect();
    }
    puzzle.invariants().orbits.iter().copied().filter(|orbit| orbit.meets(changed)).collect()
}

impl Restriction {
    /// `None` unless that leaves a small puzzle.
    pub fn of(large: &Puzzle) -> Option<Self> {
        let kept = CellSet::from_iter(changing_orbits(large).iter().flat_map(CellSet::iter));
        if large.slides() || kept.len() > SMALL_CELLS {
            return None;
        }
        let small = Puzzle::from_data(restricted(large.data(), kept)?, Extras::default()).ok()?;
        let cells = Vec::from_iter(kept.iter());
        let (from, to) = (large.tile_set(), small.tile_set());
        let mut small_poses = vec![NO_POSE; from.poses.len()];
        let mut large_poses = vec![NO_POSE; to.poses.len()];
        for (own, &cell) in cells.iter().enumerate() {
            for by in 0..large.orientations()[cell].into() {
                let (large, small) =
                    (from.turned(from.goal.poses[cell], by), to.turned(to.goal.poses[own], by));
                (small_poses[usize::from(large)], large_poses[usize::from(small)]) = (small, large);
            }
        }
        small.move_set().is_small().then(|| Self {
            large: large.clone(),
            small,
            cells,
            small_poses,
            large_poses,
        })
    }

    /// A board of the large puzzle as one of the small. `None` if the orbits that are left out do
    /// not look as the goal's do, since the board then has no solution.
    pub fn project(&self, board: &Board) -> Option<Board> {
        self.large.require_own(board).ok()?;
        let mut poses = self.small.tile_set().no_poses();
        for (pose, &cell) in poses.iter_mut().zip(&self.cells) {
            *pose = self.small_poses[usize::from(board.poses[cell])];
        }
        self.small.tile_set().board(poses).filter(|small| self.embed(small) == *board)
    }

    /// The reverse of [`project`](Self::project).
    pub fn embed(&self, small: &Board) -> Board {
        let mut board = self.large.goal();
        for (&pose, &cell) in small.poses.iter().zip(&self.cells) {
            board.poses[cell] = self.large_poses[usize::from(pose)];
        }
        board
    }
}

/// The puzzle of just these cells, which the moves keep together.
fn restricted(data: &PuzzleData, kept: CellSet) -> Option<PuzzleData> {
    let cells = Cells::new(kept.iter().map(|cell| data.cells.twists()[cell]).collect()).ok()?;
    let number = |cell: usize| kept.iter().take_while(|&other| other < cell).count();
    let rule = |rule: &Rule| {
        let changes = data.cells.sources_and_turns(&rule.permutation).enumerate();
        let own = changes.filter(|&(cell, _)| kept.contains(cell));
        let (sources, turns): (Vec<_>, Vec<_>) =
            own.map(|(_, (source, turn))| (number(source), turn)).unzip();
        Some(Rule::new(&rule.name, cells.permutation(&sources, &turns).ok()?))
    };
    let rows = Vec::from_iter(kept.iter().map(|cell| data.row_of(cell)));
    Some(PuzzleData {
        name: data.name.clone(),
        metric: data.metric,
        rows: rows.chunk_by(PartialEq::eq).map(<[_]>::len).collect(),
        goal: kept.iter().map(|cell| data.goal[cell].clone()).collect(),
        blank_cell: None,
        rules: data.rules.iter().map(rule).collect::<Option<_>>()?,
        cells,
    })
}
