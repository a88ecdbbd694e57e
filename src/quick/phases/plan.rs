//! Works out a chain of subgroups.
//!
//! A phase takes about log(index) / log(branching) moves, so a good chain keeps many turns in small
//! groups. The search grows subgroups from the identity, a turn at a time. Among those of about one
//! size, it goes on from the few that are cheapest to solve.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::colouring::Colouring;
use super::generated::Subgroup;
use super::turns::{TurnSet, Turns, members, set_of};
use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::Puzzle;

/// Bounds the search by its work and not by time, so that any machine finds the same plan. To
/// measure one subgroup takes work of about its cells squared, times its stickers.
const MOST_WORK: f64 = 8e8;
/// Subgroups are of about one size if the logarithms of their orders differ by less than this.
const BAND: f64 = 3.0;
const MOST_IN_A_BAND: usize = 6;
/// How many times as long the phases above a subgroup are taken to be as one with all the turns.
const LATER_PHASES: f64 = 1.2;
/// A search that tries many ways through each phase takes this share of the moves of one that does not.
const MANY_STARTS: f64 = 0.82;

/// The turns of each phase of a stage.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub phases: Vec<TurnSet>,
    /// The turns of the group that the last phase leads into. In the last stage there are none.
    pub goal: TurnSet,
}

/// A subgroup that the search has measured.
#[derive(Clone)]
struct Node {
    turns: TurnSet,
    ln_boards: f64,
    /// The logarithm of what its ties between pieces take from its number of boards.
    ln_tied: f64,
    ln_branching: f64,
    /// About how many moves its boards take, by the phases of `chain`, the last first.
    moves: f64,
    chain: Vec<TurnSet>,
}

struct Planner<'a> {
    turns: &'a Turns,
    colouring: &'a Colouring,
    /// For each symmetry, the turn that it makes of each turn.
    symmetries: Vec<&'a [usize]>,
    /// The subgroups that others may lead to, each with its distinct conjugates.
    targets: Vec<Node>,
}

impl Plan {
    /// The best chain that the search finds, and about how many moves it takes for a random board.
    /// `None` if the puzzle has no chain with steps that a phase can take.
    pub fn search(
        turns: &Turns,
        colouring: &Colouring,
        control: Control,
    ) -> Result<Option<(Self, f64)>, Error> {
        let cells = &turns.puzzle.data().cells;
        let powers = |turn| set_of(turns.powers(turn).flatten().chain([turns.inverse(turn)]));
        let mut additions = Vec::from_iter((0..turns.len()).map(powers));
        additions.sort_unstable();
        additions.dedup();
        let affordable = MOST_WORK / (cells.len().pow(2) * cells.sticker_count()) as f64;
        if affordable < (additions.len() * additions.len() / 2) as f64 {
            return Ok(None);
        }
        let symmetries = turns.symmetries().iter().map(|(_, images)| &images[..]).collect();
        let mut planner = Planner { turns, colouring, symmetries, targets: Vec::new() };
        let mut whole = planner.measured(turns.all());
        let bands = (whole.ln_boards / BAND).ceil().max(1.0);
        let width = ((affordable / bands) as usize / additions.len()).clamp(1, MOST_IN_A_BAND);

        let mut tried = FxHashSet::default();
        let mut known = FxHashSet::from_iter([whole.turns]);
        let mut waiting = vec![Node { moves: 0.0, ..planner.measured(0) }];
        for band in 1..=bands as usize {
            let is_in_band = |node: &Node| node.ln_boards < band as f64 * BAND;
            // A subgroup is judged as if the rest of the way were taken with nearly all the turns.
            let total =
                |node: &Node| node.moves - LATER_PHASES * node.ln_boards / whole.ln_branching;
            for _ in 0..width {
                control.go_on()?;
                let in_band = waiting.iter_mut().filter(|node| is_in_band(node));
                in_band.for_each(|node| planner.find_the_way_down(node));
                let best = (0..waiting.len())
                    .filter(|&at| is_in_band(&waiting[at]) && waiting[at].moves.is_finite())
                    .min_by(|&a, &b| total(&waiting[a]).total_cmp(&total(&waiting[b])));
                let Some(node) = best.map(|at| waiting.remove(at)) else { break };
                let larger = planner
                    .widenings(node.turns, &additions)
                    .into_iter()
                    .map(|set| planner.least_conjugate(set));
                let larger = Vec::from_iter(larger.filter(|&set| tried.insert(set)));
                let larger: Vec<Node> =
                    larger.par_iter().map(|&set| planner.measured(set)).collect();
                let is_new = |node: &Node| known.insert(planner.least_conjugate(node.turns));
                waiting.extend(larger.into_iter().filter(is_new));
                planner.add_target(&node);
            }
            waiting.retain(|node| !is_in_band(node));
        }
        // A tiny subgroup would leave all the work to one phase, which the beam does better.
        planner.targets.retain(|target| target.ln_boards > whole.ln_boards / 4.0);
        planner.find_the_way_down(&mut whole);
        whole.chain.reverse();
        Ok(whole
            .moves
            .is_finite()
            .then_some((Self { phases: whole.chain, goal: 0 }, MANY_STARTS * whole.moves)))
    }

    /// The turns of each phase, and those of the subgroup that it leads to.
    pub fn steps(&self) -> impl Iterator<Item = (TurnSet, TurnSet)> {
        let targets = self.phases.iter().skip(1).chain([&self.goal]);
        self.phases.iter().zip(targets).map(|(&group, &target)| (group, group & target))
    }
}

/// The length at which a puzzle's sequences come to be as many as its boards. Few boards have a
/// shorter solution, and on most puzzles few need a much longer one. `None` if it can have no phases.
pub(crate) fn counting_bound(puzzle: &Puzzle) -> Option<f64> {
    let (turns, colouring) = (Turns::of(puzzle, &[])?, Colouring::of(puzzle));
    let cells = &puzzle.data().cells;
    let ln_boards = match &puzzle.group().boards {
        Some(boards) => boards.bits() as f64 * std::f64::consts::LN_2,
        None => Subgroup::new(&turns, &colouring, turns.all()).ln_boards(cells, &colouring),
    };
    Some(ln_boards / turns.ln_branching(turns.all()))
}

pub(super) fn conjugated(set: TurnSet, symmetry: &[usize]) -> TurnSet {
    set_of(members(set).map(|turn| symmetry[turn]))
}

impl Planner<'_> {
    fn measured(&self, generators: TurnSet) -> Node {
        let cells = &self.turns.puzzle.data().cells;
        let subgroup = Subgroup::new(self.turns, self.colouring, generators);
        let ln_boards = subgroup.ln_boards(cells, self.colouring);
        Node {
            turns: subgroup.turns,
            ln_boards,
            ln_tied: subgroup.ln_free_boards(cells, self.colouring) - ln_boards,
            ln_branching: self.turns.ln_branching(subgroup.turns),
            moves: f64::INFINITY,
            chain: Vec::new(),
        }
    }

    fn least_conjugate(&self, set: TurnSet) -> TurnSet {
        self.symmetries.iter().map(|symmetry| conjugated(set, symmetry)).min().unwrap_or(set)
    }

    /// A subgroup's turns with one more. The best subgroups tend to be symmetric, and to lie beyond
    /// poor ones, so a turn is also added with all its images under any symmetry that keeps the subgroup.
    fn widenings(&self, set: TurnSet, additions: &[TurnSet]) -> FxHashSet<TurnSet> {
        let mut wider = Vec::new();
        for symmetry in self.symmetries.iter().filter(|own| conjugated(set, own) == set) {
            let images = |&more: &TurnSet| {
                let images = std::iter::successors(Some(more), |&last| {
                    Some(conjugated(last, symmetry)).filter(|&next| next != more)
                });
                images.fold(set, |all, image| all | image)
            };
            wider.extend(additions.iter().map(images));
        }
        wider.into_iter().filter(|&own| own != set).collect()
    }

    fn add_target(&mut self, node: &Node) {
        let mut known = FxHashSet::default();
        for symmetry in &self.symmetries {
            let turns = conjugated(node.turns, symmetry);
            if known.insert(turns) {
                let chain = node.chain.iter().map(|&set| conjugated(set, symmetry)).collect();
                self.targets.push(Node { turns, chain, ..*node });
            }
        }
    }

    /// Gives a subgroup its cheapest chain through the targets so far.
    fn find_the_way_down(&self, node: &mut Node) {
        let own = node.turns;
        for target in self.targets.iter().filter(|target| target.turns & !own == 0) {
            let moves = target.moves + moves_of_a_phase(node, target);
            if moves < node.moves && target.turns != own {
                node.moves = moves;
                node.chain = [&target.chain[..], &[own]].concat();
            }
        }
    }
}

/// About how many moves a phase takes. One with more cosets than its tables can tell apart finds
/// longer ways than the shortest, and all the more if it must tie pieces together. The constants are
/// fitted to the lengths that cubes, dodecahedra and octahedra get in a second.
fn moves_of_a_phase(from: &Node, to: &Node) -> f64 {
    /// The logarithms of the cosets that good tables tell apart, and of the most that a search can cross.
    const SEEN: f64 = 20.0;
    const CROSSED: f64 = 36.0;
    const EXCESS_WEIGHT: f64 = 0.8;
    /// What the logarithm of a phase's ties adds to its difficulty, and to its moves.
    const TIE_WEIGHT: f64 = 0.27;
    /// The moves that are lost at the end of any phase.
    const BOUNDARY: f64 = 1.0;
    let ln_index = (from.ln_boards - to.ln_boards).max(0.0);
    let ties = if to.turns == 0 { 0.0 } else { TIE_WEIGHT * (to.ln_tied - from.ln_tied).max(0.0) };
    if ln_index + ties > CROSSED {
        return f64::INFINITY;
    }
    let excess = ((ln_index + ties) / SEEN - 1.0).max(0.0);
    ln_index / from.ln_branching * (1.0 + EXCESS_WEIGHT * excess * excess) + ties + BOUNDARY
}
