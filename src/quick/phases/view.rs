//! The part of a puzzle that one stage works on, as a puzzle of its own.
//!
//! Fewer pieces make a board quicker to move, and give it more symmetries. The last stage of a 4x4x4
//! sees each pair of wings as one edge, and so gets the very tables of a 3x3x3.

use crate::group::{CellSet, Cells, Orbit, Permutation, Sticker, sticker_orbits};
use crate::puzzle::{Extras, Move, NamedStage, Piece, Puzzle, PuzzleData, Rule};

const UNSEEN: Sticker = Sticker::MAX;

#[derive(Clone)]
pub(super) struct View {
    pub puzzle: Puzzle,
    /// For each of its moves, that of the whole puzzle.
    pub moves: Vec<Move>,
    /// For each of its cells, its stickers in the whole puzzle.
    pub cells: Vec<Vec<Sticker>>,
    /// Orbits of which it sees only the parity. Each adds two cells, which an odd move swaps.
    pub signs: Vec<CellSet>,
    whole_cells: Cells,
    /// For each sticker of the whole puzzle, its own.
    numbers: Vec<Sticker>,
}

impl View {
    /// The view that has every move and every piece.
    pub fn whole(puzzle: &Puzzle) -> Self {
        let cells = &puzzle.data().cells;
        Self {
            puzzle: puzzle.clone(),
            moves: puzzle.moves().collect(),
            cells: (0..cells.len()).map(|cell| stickers_of(cells, cell)).collect(),
            signs: Vec::new(),
            whole_cells: cells.clone(),
            numbers: cells.stickers().collect(),
        }
    }

    /// `None` if the stage's moves take pieces out of its rows.
    pub fn of(whole: &Puzzle, stage: &NamedStage) -> Option<Self> {
        if stage.moves.is_empty() {
            return Some(Self::whole(whole));
        }
        let is_a_rule = |effect: &Permutation| whole.move_set().with_effect(0, effect).is_some();
        let is_needed = |&step: &Move| {
            let effect = &whole.rules()[step.index()].permutation;
            stage.moves.iter().any(|named| match is_a_rule(named) {
                true => is_a_multiple(effect, named),
                false => is_a_multiple(named, effect),
            })
        };
        let generators = Vec::from_iter(stage.moves.iter().chain(stage.subgroups.iter().flatten()));
        let cells = simplest_cells(whole, &stage.rows, &generators);
        let has_a_sign = |orbit: &CellSet| {
            orbit.iter().any(|cell| stage.signs.contains(&row_number(whole, cell)))
                && are_distinct(whole, *orbit)
        };
        let signs = whole.invariants().orbits.iter().copied().filter(has_a_sign).collect();
        let all = Self::new(whole, whole.moves().filter(is_needed).collect(), cells, signs)?;
        // Of moves that look alike here, one is enough.
        let rules = all.puzzle.rules();
        let is_new =
            |at: &usize| rules[..*at].iter().all(|own| own.permutation != rules[*at].permutation);
        let moves = (0..rules.len()).filter(is_new).map(|at| all.moves[at]).collect();
        Self::new(whole, moves, all.cells, all.signs)
    }

    /// `None` unless the cells have no sticker twice, and the moves take each whole to another.
    pub fn new(
        whole: &Puzzle,
        moves: Vec<Move>,
        cells: Vec<Vec<Sticker>>,
        signs: Vec<CellSet>,
    ) -> Option<Self> {
        let mut view = Self::whole(whole);
        if view.moves == moves && view.cells == cells && signs.is_empty() {
            return Some(view);
        }
        view.numbers.fill(UNSEEN);
        for (number, &sticker) in (0..).zip(cells.iter().flatten()) {
            let known = std::mem::replace(&mut view.numbers[usize::from(sticker)], number);
            (known == UNSEEN).then_some(())?;
        }
        (view.moves, view.cells, view.signs) = (moves, cells, signs);

        let data = whole.data();
        let ways =
            view.cells.iter().map(|own| u8::try_from(own.len()).ok().filter(|&ways| ways > 0));
        let cells = Cells::new(
            ways.chain(view.signs.iter().flat_map(|_| [Some(1); 2])).collect::<Option<_>>()?,
        )
        .ok()?;
        let rule = |step: &Move| {
            let Rule { name, permutation } = &whole.rules()[step.index()];
            let seen = view.seen(permutation)?;
            let (sources, turns): (Vec<_>, Vec<_>) = cells.sources_and_turns(&seen).unzip();
            (cells.permutation(&sources, &turns).ok()? == seen).then(|| Rule::new(name, seen))
        };
        let first_cell = |own: &Vec<Sticker>| data.cells.cell_of(own[0]);
        let piece = |own: &Vec<Sticker>| match first_cell(own) {
            cell if *own == stickers_of(&data.cells, cell) => data.goal[cell].clone(),
            cell => Piece::upright(&data.goal[cell].label, own.len() as u8),
        };
        let sign = |_| ["even", "odd"].map(|label| Piece::upright(label, 1));
        let rows =
            Vec::from_iter(view.cells.iter().map(|own| (data.row_of(first_cell(own)), own.len())));
        let data = PuzzleData {
            name: data.name.clone(),
            metric: data.metric,
            rows: rows
                .chunk_by(PartialEq::eq)
                .map(<[_]>::len)
                .chain(view.signs.iter().map(|_| 2))
                .collect(),
            goal: view.cells.iter().map(piece).chain(view.signs.iter().flat_map(sign)).collect(),
            blank_cell: None,
            rules: view.moves.iter().map(rule).collect::<Option<_>>()?,
            cells,
        };
        Some(Self { puzzle: Puzzle::from_data(data, Extras::default()).ok()?, ..view })
    }

    /// What it sees of a permutation of the whole puzzle. `None` if that takes a sticker out of sight.
    pub fn seen(&self, whole: &Permutation) -> Option<Permutation> {
        let stickers = self.cells.iter().flatten();
        let mut sources =
            Vec::from_iter(stickers.map(|&own| self.numbers[usize::from(whole.source(own))]));
        for &orbit in &self.signs {
            let (first, is_odd) =
                (sources.len() as Sticker, self.whole_cells.is_odd_on(orbit, whole));
            sources.extend([first + Sticker::from(is_odd), first + Sticker::from(!is_odd)]);
        }
        Permutation::from_sources(sources)
    }
}

fn row_number(puzzle: &Puzzle, cell: usize) -> usize {
    let ends = puzzle.rows().iter().scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    ends.take_while(|&end| end <= cell).count()
}

fn are_distinct(puzzle: &Puzzle, orbit: CellSet) -> bool {
    let tiles = puzzle.tile_set();
    orbit.iter().all(|cell| (tiles.tile(tiles.goal.poses[cell]).homes & orbit).len() == 1)
}

/// Whether one effect is another played a few times.
pub(super) fn is_a_multiple(effect: &Permutation, base: &Permutation) -> bool {
    const MOST: usize = 16;
    base.powers().take(MOST).any(|power| power == *effect) || base.inverse() == *effect
}

fn stickers_of(cells: &Cells, cell: usize) -> Vec<Sticker> {
    (0..cells.twists()[cell].into()).map(|twist| cells.sticker(cell, twist)).collect()
}

/// The cells of some rows, or of all if none is given. Distinct pieces that these generators cannot
/// twist keep one sticker each, and two of those that always travel together make one cell.
fn simplest_cells(
    whole: &Puzzle,
    rows: &[usize],
    generators: &[&Permutation],
) -> Vec<Vec<Sticker>> {
    let cells = &whole.data().cells;
    let is_watched = |&cell: &usize| rows.is_empty() || rows.contains(&row_number(whole, cell));
    let sticker_orbits = sticker_orbits(cells.sticker_count(), generators.iter().copied());
    let mut simplest = Vec::new();
    for orbit in cells.orbits(generators.iter().copied()) {
        let Some(first) = orbit.iter().find(is_watched) else { continue };
        let own = sticker_orbits[usize::from(cells.first_sticker(first))];
        let marks =
            Vec::from_iter(cells.stickers().filter(|&at| sticker_orbits[usize::from(at)] == own));
        if marks.len() > orbit.len() || !are_distinct(whole, orbit) {
            simplest.extend(orbit.iter().map(|cell| stickers_of(cells, cell)));
        } else if let Some(pairs) = partners(&marks, generators) {
            simplest.extend(pairs);
        } else {
            simplest.extend(marks.iter().map(|&mark| vec![mark]));
        }
    }
    simplest
}

/// The stickers of an orbit in pairs that no generator parts, if there are such.
fn partners(orbit: &[Sticker], generators: &[&Permutation]) -> Option<Vec<Vec<Sticker>>> {
    orbit[1..].iter().find_map(|&other| {
        let images =
            |&pair: &[Sticker; 2]| generators.iter().map(move |own| pair.map(|at| own.source(at)));
        let pairs = Orbit::of([[orbit[0], other]], orbit.len() + 1, images);
        let is_mutual =
            pairs.len() == orbit.len() && pairs.points().any(|&pair| pair == [other, orbit[0]]);
        let ordered = pairs.points().filter(|[one, other]| one < other);
        is_mutual.then(|| ordered.map(|pair| pair.to_vec()).collect())
    })
}
