//! The turns that phases are made of: a puzzle's moves, and the powers that its subgroups need.
//!
//! In the step metric a half turn is no move, and yet it generates a subgroup. So a turn is one move
//! played some number of times, and that number is its cost.

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::group::Permutation;
use crate::puzzle::{Move, Puzzle, Symmetry};

/// A bit for each turn.
pub(super) type TurnSet = u128;
pub(super) const MOST_TURNS: usize = TurnSet::BITS as usize;
pub(super) const MOST_COST: usize = 8;

pub(super) fn members(mut set: TurnSet) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

pub(super) fn set_of(turns: impl IntoIterator<Item = usize>) -> TurnSet {
    turns.into_iter().fold(0, |set, turn| set | 1 << turn)
}

/// A move, and how often it is played. A negative number stands for an inverse that cannot be
/// played. Tables are searched backwards from their goals, so they need every inverse.
pub(super) type Spelling = (Move, i64);

/// All the turns of a puzzle. The inverse of each is among them.
#[derive(Clone)]
pub(super) struct Turns {
    pub puzzle: Puzzle,
    /// The keys are functions: `source` takes a sticker to where the turn carries it.
    spellings: IndexMap<Permutation, Spelling, FxBuildHasher>,
    pub playable: TurnSet,
    /// For each turn, the playable turns that are worth making next.
    pub followers: Vec<TurnSet>,
    symmetries: OnceLock<Vec<(Symmetry, Vec<usize>)>>,
}

impl Turns {
    /// `None` for a sliding puzzle, whose boards are no group, and if the turns are too many.
    /// Any power of a move that is among those `named` is a turn.
    pub fn of(puzzle: &Puzzle, named: &[Permutation]) -> Option<Self> {
        if puzzle.rules().len() > MOST_TURNS {
            return None;
        }
        let mut spellings = Vec::new();
        for times in 1..=MOST_COST as i64 {
            for (step, rule) in puzzle.moves().zip(puzzle.rules()) {
                let power = rule.permutation.power(times);
                let is_a_new_square = times == 2 && !rule.permutation.order().bit(0);
                let is_named = named.iter().any(|own| *own == power || own.inverse() == power);
                if times == 1 || is_a_new_square || is_named {
                    spellings.push((step, times));
                }
            }
        }
        let mut turns = spelt(puzzle, spellings);
        // The rule that orders commuting turns works only if the turns of a face are side by side.
        let support = |carry: &Permutation| puzzle.data().cells.support(carry);
        let supports = Vec::from_iter(turns.keys().map(support));
        turns.sort_by_cached_key(|carry, _| supports.iter().position(|&own| own == support(carry)));
        Self::with_spellings(puzzle, turns.into_values().collect())
    }

    /// `None` unless these are distinct turns with their inverses, and not too many.
    pub fn with_spellings(puzzle: &Puzzle, listed: Vec<Spelling>) -> Option<Self> {
        let count = listed.len();
        let spellings = spelt(puzzle, listed);
        if spellings.len() != count || !(1..=MOST_TURNS).contains(&count) {
            return None;
        }
        let playable = set_of((0..count).filter(|&turn| spellings[turn].1 > 0));
        let mut turns = Self {
            puzzle: puzzle.clone(),
            spellings,
            playable,
            followers: Vec::new(),
            symmetries: OnceLock::new(),
        };
        let followers = |last| set_of(members(playable).filter(|&next| turns.follows(last, next)));
        turns.followers = (0..count).map(followers).collect();
        Some(turns)
    }

    /// A pair is left out if one turn or none does the same at no more cost. Of two that commute,
    /// one order is enough.
    fn follows(&self, last: usize, next: usize) -> bool {
        let [first, second] = [last, next].map(|turn| self.carry(turn));
        let both = second.then(first);
        let is_no_dearer =
            |one: usize| (1..=self.cost(last) + self.cost(next)).contains(&self.cost(one));
        !(both.is_identity()
            || self.number_of(&both).is_some_and(is_no_dearer)
            || next < last && first.commutes_with(second))
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn all(&self) -> TurnSet {
        set_of(0..self.len())
    }

    pub fn spellings(&self) -> impl Iterator<Item = Spelling> {
        self.spellings.values().copied()
    }

    #[inline]
    pub fn carry(&self, turn: usize) -> &Permutation {
        self.spellings.get_index(turn).expect("it is the number of a turn").0
    }

    /// The number of its moves, or 0 if it cannot be played.
    pub fn cost(&self, turn: usize) -> usize {
        self.spellings[turn].1.max(0) as usize
    }

    pub fn moves(&self, turn: usize) -> impl Iterator<Item = Move> + use<> {
        std::iter::repeat_n(self.spellings[turn].0, self.cost(turn))
    }

    pub fn number_of(&self, carry: &Permutation) -> Option<usize> {
        self.spellings.get_index_of(carry)
    }

    pub fn inverse(&self, turn: usize) -> usize {
        self.number_of(&self.carry(turn).inverse()).expect("every inverse is listed")
    }

    pub fn inverses_of(&self, set: TurnSet) -> TurnSet {
        set_of(members(set).map(|turn| self.inverse(turn)))
    }

    /// The first few powers of a turn, from itself on. Each is `None` if it is no turn.
    pub fn powers(&self, turn: usize) -> impl Iterator<Item = Option<usize>> {
        self.carry(turn).powers().take(2 * MOST_COST).map(|power| self.number_of(&power))
    }

    /// Some turns of a set, of which all its others are powers or inverses.
    pub fn generators(&self, set: TurnSet) -> Vec<usize> {
        let powers = |turn| set_of(self.powers(turn).flatten().chain([self.inverse(turn)]));
        let mut candidates = Vec::from_iter(members(set).map(|turn| (turn, powers(turn))));
        candidates.sort_by_key(|&(_, powers)| powers.count_zeros());
        let mut left = set;
        candidates.retain(|&(turn, powers)| {
            let is_needed = left >> turn & 1 == 1;
            left &= if is_needed { !powers } else { left };
            is_needed
        });
        members(set_of(candidates.into_iter().map(|(turn, _)| turn))).collect()
    }

    /// The puzzle's symmetries, each with the turn that it makes of each turn.
    pub fn symmetries(&self) -> &[(Symmetry, Vec<usize>)] {
        self.symmetries.get_or_init(|| {
            let all = Symmetry::of_moves(self.puzzle.structure()).into_iter();
            all.filter_map(|own| self.conjugates(&own).map(|turns| (own, turns))).collect()
        })
    }

    /// `None` if the symmetry does not keep the turns and their costs.
    fn conjugates(&self, symmetry: &Symmetry) -> Option<Vec<usize>> {
        let conjugate = |(turn, (step, times)): (usize, Spelling)| {
            let image = self.number_of(&carry(&self.puzzle, (symmetry.moves[step.index()], times)));
            image.filter(|&image| self.cost(image) == self.cost(turn))
        };
        self.spellings().enumerate().map(conjugate).collect()
    }

    /// The logarithm of the factor by which each further move multiplies a set's sequences.
    pub fn ln_branching(&self, set: TurnSet) -> f64 {
        const LENGTH: usize = 8;
        const LEAST: f64 = 0.2;
        let turns = members(set & self.playable);
        // For each length, the number of sequences that end in each turn.
        let mut endings = vec![vec![0.0; self.len()]; LENGTH + MOST_COST + 1];
        turns.clone().for_each(|turn| endings[self.cost(turn)][turn] = 1.0);
        for length in 1..LENGTH {
            for last in turns.clone() {
                for next in members(self.followers[last] & set) {
                    endings[length + self.cost(next)][next] += endings[length][last];
                }
            }
        }
        // Two lengths are taken together, since half turns alone make only even ones.
        let count = |length: usize| endings[length - 1..=length].iter().flatten().sum::<f64>();
        ((count(LENGTH) / count(LENGTH - 2)).ln() / 2.0).max(LEAST)
    }
}

/// Twists that no goal can see are left out, so that they do not swell the groups.
fn carry(puzzle: &Puzzle, (step, times): Spelling) -> Permutation {
    puzzle.without_unseen_twists(&puzzle.move_set().effect(step).power(-times))
}

/// The first spelling of each effect, and then the inverses that are missing.
fn spelt(puzzle: &Puzzle, listed: Vec<Spelling>) -> IndexMap<Permutation, Spelling, FxBuildHasher> {
    let inverses = listed.iter().map(|&(step, times)| (step, -times));
    let mut turns = IndexMap::default();
    for spelling in listed.iter().copied().chain(inverses) {
        turns.entry(carry(puzzle, spelling)).or_insert(spelling);
    }
    turns.retain(|carry: &Permutation, _| !carry.is_identity());
    turns
}
