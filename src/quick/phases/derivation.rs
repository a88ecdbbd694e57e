//! Reads off what a subgroup keeps and a larger group does not, from their orbits on stickers and pairs.
//!
//! The invariants need not say all that the subgroup keeps. A board that they take for arrived is
//! tested against the subgroup itself, so a missing invariant costs time and never a wrong answer.

use super::colouring::Colouring;
use super::generated::Subgroup;
use super::invariant::{Form, Invariant, Part};
use super::sizing::Sizing;
use super::turns::{TurnSet, Turns, members};
use crate::group::{CellSet, Cells, Orbit, Permutation, Sticker, sticker_orbits};

/// The most pieces whose whole order is one invariant: 8! is 40,320. One more is worth the longer
/// listing if the target fixes them all.
const MOST_ORDERED: usize = 8;
const MOST_FIXED: usize = 9;
/// A pair of stickers is tied if the first leaves the second no more places than this.
const MOST_PARTNERS: usize = 2;

/// A group, as it acts on the stickers.
struct Action<'a> {
    generators: Vec<&'a Permutation>,
    /// For each sticker, the first of its orbit.
    orbits: Vec<Sticker>,
    subgroup: Subgroup,
}

struct Derivation<'a> {
    cells: &'a Cells,
    colouring: &'a Colouring,
    group: Action<'a>,
    target: Action<'a>,
    found: Vec<Part>,
    /// Each is a colour, and the stickers of distinct pieces that the target ties to that colour.
    ties: Vec<Invariant>,
    /// Sets that the target takes all over their orbits. They may still show a sum of twists that it keeps.
    last_hopes: Vec<Invariant>,
}

/// The invariants of a phase. Each has about `most_images` images or fewer, or else needs no list of them.
pub(super) fn invariants(
    turns: &Turns,
    colouring: &Colouring,
    (group, target): (TurnSet, TurnSet),
    most_images: usize,
) -> Vec<Invariant> {
    let cells = &turns.puzzle.data().cells;
    let [group, target] = [group, target].map(|set| Action::new(turns, colouring, set));
    let mut derivation = Derivation {
        cells,
        colouring,
        group,
        target,
        found: Vec::new(),
        ties: Vec::new(),
        last_hopes: Vec::new(),
    };
    let mut with_parity = Vec::new();
    for orbit in cells.orbits(derivation.group.generators.iter().copied()) {
        let distinct =
            orbit.iter().filter(|&cell| colouring.is_distinct(cells.first_sticker(cell)));
        let distinct = CellSet::from_iter(distinct);
        let is_all_fixed = derivation.add_pieces(orbit, distinct);
        with_parity.extend((distinct == orbit && !is_all_fixed).then_some(orbit));
    }
    derivation.add_pairs();
    derivation.add_colours();

    let Derivation { group, target, found, ties, last_hopes, .. } = derivation;
    let [group, target] =
        [group, target].map(|own| Vec::from_iter(own.generators.into_iter().cloned()));
    let sizing = Sizing::new(cells, colouring, [&group, &target], most_images);
    let mut invariants = sizing.fitted(found);
    invariants.extend(ties.into_iter().filter(|tie| sizing.fits(tie)));
    invariants.extend(last_hopes.into_iter().filter(|own| sizing.is_small(own)));
    invariants.extend((!with_parity.is_empty()).then_some(Invariant::Parities(with_parity)));
    invariants
}

impl<'a> Action<'a> {
    fn new(turns: &'a Turns, colouring: &Colouring, set: TurnSet) -> Self {
        let generators = Vec::from_iter(members(set).map(|turn| turns.carry(turn)));
        let stickers = turns.puzzle.data().cells.sticker_count();
        let orbits = sticker_orbits(stickers, generators.iter().copied());
        Self { generators, orbits, subgroup: Subgroup::new(turns, colouring, set) }
    }

    fn orbit(&self, sticker: Sticker) -> Vec<Sticker> {
        let first = self.orbits[usize::from(sticker)];
        (0..).zip(&self.orbits).filter(|(_, own)| **own == first).map(|(at, _)| at).collect()
    }

    /// The orbit of a pair, if the pair is tied.
    fn tied_pairs(&self, pair: [Sticker; 2]) -> Option<Vec<[Sticker; 2]>> {
        let most = MOST_PARTNERS * self.orbit(pair[0]).len();
        let images = |&pair: &[Sticker; 2]| {
            self.generators.iter().map(move |generator| pair.map(|at| generator.source(at)))
        };
        let orbit = Orbit::of([pair], most + 1, images);
        (orbit.len() <= most).then(|| orbit.points().copied().collect())
    }

    /// The least set with these stickers that holds whole orbits and whole colours.
    fn closure(&self, colouring: &Colouring, stickers: &[Sticker]) -> Vec<Sticker> {
        let neighbours = |&at: &Sticker| [&self.orbit(at)[..], colouring.alike(at)].concat();
        let closure = Orbit::of(stickers.iter().copied(), usize::MAX, neighbours);
        let mut closure = Vec::from_iter(closure.points().copied());
        closure.sort_unstable();
        closure
    }
}

impl Derivation<'_> {
    fn add(&mut self, form: Form, stickers: impl IntoIterator<Item = Sticker>) {
        let part = (form, stickers.into_iter().collect());
        if !self.found.contains(&part) {
            self.found.push(part);
        }
    }

    /// Whether a board shows where this sticker is, and each other that the target can put in its place.
    /// An invariant of other stickers would depend on how equal pieces are told apart.
    fn is_traceable(&self, sticker: Sticker) -> bool {
        self.target.orbit(sticker).into_iter().all(|at| self.colouring.is_distinct(at))
    }

    /// Adds where the distinct pieces of one of the group's orbits are, and how they are twisted.
    /// Says whether the target leaves every piece of the orbit on its cell.
    fn add_pieces(&mut self, orbit: CellSet, distinct: CellSet) -> bool {
        let cells = self.cells;
        let Some(first) = distinct.first() else { return false };
        // Twists are counted from stickers that the group can take to one another.
        let frame = self.group.orbit(cells.first_sticker(first));
        let marked = |cell: usize| frame.iter().copied().find(|&at| cells.cell_of(at) == cell);
        let mut parts = cells.orbits(self.target.generators.iter().copied());
        parts.retain(|&part| part.meets(distinct) && (part - distinct).is_empty());
        parts.sort_by_key(CellSet::len);
        let is_all_fixed = parts.len() == orbit.len();
        // The order of a small orbit's pieces shows all that the target keeps of their places.
        let most = if is_all_fixed { MOST_FIXED } else { MOST_ORDERED };
        let is_one_order =
            distinct == orbit && orbit.len() <= most && (is_all_fixed || parts.len() > 1);

        let mut orientation = Vec::new();
        for part in &parts {
            let Some(sticker) = part.first().and_then(marked) else { continue };
            let stickers = self.target.orbit(sticker);
            let keeps_twists = stickers.len() * orbit.len() < frame.len() * part.len();
            if part.len() == 1 && !is_one_order {
                self.add(if keeps_twists { Form::Tuple } else { Form::TupleOfCells }, [sticker]);
            }
            orientation.extend(stickers.into_iter().filter(|_| keeps_twists));
        }
        if is_one_order {
            self.add(Form::TupleOfCells, orbit.iter().map(|cell| cells.first_sticker(cell)));
        }
        if orientation.is_empty() && distinct == orbit && frame.len() > orbit.len() && !is_all_fixed
        {
            self.last_hopes.push(Invariant::Stickers(vec![(
                Form::Set,
                orbit.iter().filter_map(marked).collect(),
            )]));
        }
        parts.retain(|part| part.len() > 1);
        let is_oriented =
            |part: &CellSet| orientation.iter().any(|&at| part.contains(cells.cell_of(at)));
        if is_one_order && !orientation.is_empty() || parts.iter().any(is_oriented) {
            self.add(Form::Set, orientation);
        }
        if is_one_order {
            parts.clear();
        } else if distinct == orbit && parts.len() <= 2 {
            // Where the other pieces are, the largest of one or two parts has the cells that are left.
            parts.pop();
        }
        for part in parts {
            self.add(Form::SetOfCells, part.iter().map(|cell| cells.first_sticker(cell)));
        }
        is_all_fixed
    }

    /// Adds pairs of distinct pieces that only the target ties together. One set of pairs is enough
    /// for two orbits that are joined, or within an orbit.
    fn add_pairs(&mut self) {
        let cells = self.cells;
        let is_free = |&at: &Sticker| self.is_traceable(at) && self.target.orbit(at).len() > 1;
        let free = Vec::from_iter(cells.stickers().filter(is_free));
        let mut joined = cells.orbits(self.target.generators.iter().copied());
        let mut ties = Vec::new();
        for own in joined.iter().filter_map(CellSet::first).map(|cell| cells.first_sticker(cell)) {
            let others = free
                .iter()
                .filter(|&&at| free.contains(&own) && cells.cell_of(at) != cells.cell_of(own));
            for &other in others {
                let Some(pairs) = self.target.tied_pairs([own, other]) else { continue };
                let partners =
                    |pairs: &[[Sticker; 2]]| pairs.iter().filter(|pair| pair[0] == own).count();
                let rivals = self
                    .target
                    .orbit(other)
                    .into_iter()
                    .filter(|&at| cells.cell_of(at) != cells.cell_of(own));
                let is_new = self
                    .group
                    .tied_pairs([own, other])
                    .is_none_or(|wider| partners(&wider) > partners(&pairs));
                if is_new && partners(&pairs) < rivals.count() {
                    ties.push((partners(&pairs), pairs));
                }
            }
        }
        ties.sort_by_key(|(partners, pairs)| (*partners, std::cmp::Reverse(pairs.len())));
        let mut tied_within = CellSet::default();
        for (_, mut pairs) in ties {
            let [own, other] = pairs[0].map(|at| {
                joined
                    .iter()
                    .copied()
                    .find(|set| set.contains(cells.cell_of(at)))
                    .unwrap_or_default()
            });
            if own == other && own.meets(tied_within) {
                continue;
            }
            tied_within = tied_within | if own == other { own } else { CellSet::default() };
            joined.retain(|&set| set != own && set != other);
            joined.push(own | other);
            let is_mutual = pairs.contains(&[pairs[0][1], pairs[0][0]]);
            pairs.retain(|pair| !is_mutual || pair[0] < pair[1]);
            self.add(if is_mutual { Form::Pairs } else { Form::OrderedPairs }, pairs.concat());
        }
    }

    /// Adds the sets of repeated pieces that the target keeps together, and the colours that it does
    /// not shuffle freely within those.
    fn add_colours(&mut self) {
        let colouring = self.colouring;
        let mut sets: Vec<Vec<Sticker>> = Vec::new();
        for first in colouring.repeated().filter(|&at| colouring.alike(at)[0] == at) {
            let colour = colouring.alike(first);
            let together = self.target.closure(colouring, colour);
            let is_free = self.target.subgroup.kernel_orbit(first).count() == together.len();
            let tie = self.tie(colour).filter(|_| together.len() > colour.len() && !is_free);
            let is_tied = tie.is_some();
            self.ties.extend(tie);
            let all = self.group.closure(colouring, colour);
            if is_free && together == all && all.len() > colour.len() {
                self.last_hopes.push(Invariant::Stickers(vec![(Form::Set, colour.to_vec())]));
            }
            for set in [together].into_iter().chain((!is_free && !is_tied).then(|| colour.to_vec()))
            {
                let others = Vec::from_iter(all.iter().copied().filter(|at| !set.contains(at)));
                if !sets.contains(&others) && !others.is_empty() {
                    sets.push(set);
                }
            }
        }
        sets.into_iter().for_each(|set| self.add(Form::Set, set));
    }

    /// A colour with the distinct stickers that only the target ties to it. Neither says much alone,
    /// since the target takes both all over the puzzle.
    fn tie(&self, colour: &[Sticker]) -> Option<Invariant> {
        let is_tied = |action: &Action, pair: [Sticker; 2]| {
            let [own, other] = pair.map(|at| action.orbit(at).len());
            action
                .tied_pairs(pair)
                .is_some_and(|pairs| pairs.len() == own && own == other && own > 1)
        };
        let holds = |own: Sticker, other: Sticker| {
            self.is_traceable(own)
                && is_tied(&self.target, [own, other])
                && !is_tied(&self.group, [own, other])
        };
        let first = self.cells.stickers().find(|&own| holds(own, colour[0]))?;
        let pairs = self.target.tied_pairs([first, colour[0]])?;
        let holders = pairs.iter().filter(|[_, other]| colour.contains(other)).map(|&[own, _]| own);
        Some(Invariant::Stickers(vec![
            (Form::Set, colour.to_vec()),
            (Form::Set, holders.collect()),
        ]))
    }
}
