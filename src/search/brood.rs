//! The children of some boards, which are made and judged together.
//!
//! A search spends all its time here. Each stage is a short loop with no branch that is hard to
//! predict, and all entries are prefetched before one is read, so that the cache misses overlap.

use super::node::{Node, Width};
use super::round::Round;
use super::views::{MOST_PROBES, NO_PROBE, Question};
use crate::error::Error;
use crate::index::{ANY_LANES, Roaming};
use crate::simd::{Instructions, LANE, LanePair, Simd, with_simd};
use crate::table::Code;

/// A byte can number them, so no index needs a check.
const MOST_CHILDREN: usize = 256;
/// A parent's moves are listed this many at a time, however many it has.
const AT_ONCE: usize = 4;

pub(super) struct Brood<W: Width> {
    /// For each child, its parent and the automaton's exit that leads to it.
    births: [[u32; 2]; MOST_CHILDREN + AT_ONCE],
    /// For each parent, its views in three groups of bits, likeliest to rule out a child first.
    orders: [u64; MOST_CHILDREN],
    children: [Node<W>; MOST_CHILDREN],
    /// For each child, those of the views that are still to be asked, and the piece that slid.
    unasked: [u64; MOST_CHILDREN],
    moved: [u8; MOST_CHILDREN],
    /// The children that no view has ruled out yet, and for each of those what it has asked.
    alive: [u8; MOST_CHILDREN],
    questions: [Question; MOST_CHILDREN],
    entries: [u64; MOST_CHILDREN],
    roaming: [Roaming; MOST_CHILDREN],
    /// Whether the bound has ruled anything out. If not, a higher one would find no more.
    pub has_cut: bool,
}

pub(super) fn most_parents(round: &Round) -> usize {
    MOST_CHILDREN / round.automaton.degree.max(1)
}

impl<W: Width> Brood<W> {
    pub fn new() -> Self {
        Self {
            births: [[0; 2]; _],
            orders: [0; _],
            children: [Node::new(&[], &[], 0); _],
            unasked: [0; _],
            moved: [0; _],
            alive: [0; _],
            questions: [Question::default(); _],
            entries: [0; _],
            roaming: [Roaming::default(); _],
            has_cut: false,
        }
    }

    /// Adds to `survivors` those children of `parents` that may be within `left` moves of the
    /// goal, and gives the number of all. The parents are numbered from `first`.
    pub fn raise(
        &mut self,
        round: &Round,
        parents: &[Node<W>],
        first: u16,
        left: usize,
        survivors: &mut Vec<Node<W>>,
    ) -> Result<usize, Error> {
        let instructions = Instructions::best();
        let born = with_simd!(instructions, |_simd| self.list_births(round, parents, left));
        with_simd!(instructions, |simd| self.make(simd, round, parents, first, born));
        if left == 0 {
            self.has_cut |= born > 0;
            let is_solved = |child: &&Node<W>| round.is_solved(child.spots.as_ref());
            survivors.extend(self.children[..born].iter().filter(is_solved));
            return Ok(born);
        }
        let mut alive = born;
        for _ in 0..round.views.count {
            if alive == 0 {
                break;
            }
            with_simd!(instructions, |simd| self.ask(simd, round, alive));
            round.entries.require_all_sound(&self.entries[..alive])?;
            alive = with_simd!(instructions, |_simd| match round.code {
                Code::SecondBit => self.judge(round, Code::SecondBit, alive, left),
                Code::ModThree => self.judge(round, Code::ModThree, alive, left),
                Code::Whole => self.judge(round, Code::Whole, alive, left),
            });
        }
        survivors.extend(self.alive[..alive].iter().map(|&at| self.children[usize::from(at)]));
        Ok(born)
    }

    #[inline(always)]
    fn list_births(&mut self, round: &Round, parents: &[Node<W>], left: usize) -> usize {
        let (views, starts, mut born) = (round.views.count, &round.automaton.starts[..], 0);
        for ((parent, node), order) in (0..).zip(parents).zip(&mut self.orders) {
            *order = node.values.as_ref()[..views].iter().enumerate().fold(
                0,
                |order, (view, &bound)| {
                    let slack =
                        usize::from(left >= bound.into()) + usize::from(left > bound.into());
                    order | 1 << (view + MOST_PROBES * slack)
                },
            );
            let [first, end] = [0, 1].map(|next| starts[node.state as usize + next]);
            let (mut exit, mut at) = (first, born);
            loop {
                for birth in &mut self.births[at % MOST_CHILDREN..][..AT_ONCE] {
                    (*birth, exit) = ([parent, exit], exit + 1);
                }
                at += AT_ONCE;
                if exit >= end {
                    break;
                }
            }
            born += (end - first) as usize;
        }
        born
    }

    #[inline(always)]
    fn make(
        &mut self,
        simd: impl Simd,
        round: &Round,
        parents: &[Node<W>],
        first: u16,
        born: usize,
    ) {
        let (lanes, halves) = match W::LANES {
            ANY_LANES => (round.lanes, round.looks_home.len().div_ceil(2 * LANE)),
            lanes => (lanes, 1),
        };
        let (exits, renamings) = (&round.automaton.exits[..], round.renamings);
        for at in 0..born.min(MOST_CHILDREN) {
            let ([number, exit], child) = (self.births[at], &mut self.children[at]);
            let (parent, exit) = (&parents[number as usize], exits[exit as usize]);
            let renaming = &renamings[usize::from(exit.step)];
            let (blank, ones) = (simd.splat(exit.blank), simd.splat(1));
            let mut on_target = 0;
            for half in 0..halves.min(2) {
                let spots: LanePair =
                    bytemuck::cast(parent.spots.as_ref().as_chunks::<32>().0[half]);
                let spots = simd.load(&spots);
                child.spots.as_mut().as_chunks_mut::<32>().0[half] =
                    bytemuck::cast(simd.store(simd.translate(renaming, lanes, spots)));
                on_target |=
                    u64::from(simd.lower_bits(simd.xor(spots, blank), ones)) << (32 * half);
            }
            (child.values, child.state, child.parent, child.step) =
                (parent.values, exit.state, first + number as u16, exit.step);
            self.unasked[at] = self.orders[number as usize % MOST_CHILDREN];
            (self.alive[at], self.moved[at]) = (at as u8, on_target.trailing_zeros() as u8);
        }
    }

    /// Has the entry of each living child's next view fetched.
    #[inline(always)]
    fn ask(&mut self, simd: impl Simd, round: &Round, alive: usize) {
        let (questions, probes) = (&*round.views.questions, &round.views.probes[..]);
        let (alive, entries, bits) = (alive.min(MOST_CHILDREN), round.entries, round.code.bits());
        // Misses overlap only while few instructions lie between them. So all but the shortest
        // ranks leave their prefetches to a loop of their own.
        let is_short = W::LANES != ANY_LANES && round.code != Code::SecondBit;
        for at in 0..alive {
            let child = usize::from(self.alive[at]);
            let unasked = self.unasked[child];
            let question = questions.get(unasked.trailing_zeros(), self.moved[child]);
            (self.questions[at], self.unasked[child]) =
                (question, unasked & unasked.wrapping_sub(1));
            (self.entries[at], self.roaming[at]) = match probes.get(usize::from(question.probe)) {
                Some(probe) => {
                    probe.entry::<W>(simd, round.patterns, self.children[child].spots.as_ref())
                }
                None => Default::default(),
            };
            if is_short {
                entries.prefetch(simd, self.entries[at], bits);
            }
        }
        if round.code == Code::SecondBit {
            for at in 0..alive {
                if let Some(probe) = probes.get(usize::from(self.questions[at].probe)) {
                    self.entries[at] += probe.rest_of_entry(self.roaming[at]);
                    entries.prefetch(simd, self.entries[at], Code::SecondBit.bits());
                }
            }
        } else if !is_short {
            self.entries[..alive].iter().for_each(|&entry| entries.prefetch(simd, entry, bits));
        }
    }

    /// Reads the entries that were asked for, and drops the children that they rule out. Gives how
    /// many are left.
    #[inline(always)]
    fn judge(&mut self, round: &Round, code: Code, alive: usize, left: usize) -> usize {
        let (entries, mut kept, mut hopeless) = (round.entries, 0, 0);
        for at in 0..alive.min(MOST_CHILDREN) {
            let (child, question) = (self.alive[at], self.questions[at]);
            let values = self.children[usize::from(child)].values.as_mut();
            let (own, view) = (usize::from(question.value), usize::from(question.view));
            let mut bound = values[view];
            // Only the views of a sliding puzzle are sums, which a move can leave as they are.
            if code != Code::SecondBit {
                let entry = entries.get_sound(self.entries[at], code.bits());
                let Some(distance) = code.follow(bound, entry) else {
                    hopeless += 1;
                    continue;
                };
                bound = distance;
            } else if question.probe != NO_PROBE {
                let (before, entry) =
                    (values[own], entries.get_sound(self.entries[at], code.bits()));
                values[own] = code.follow(before, entry).unwrap_or(before);
                bound = bound.wrapping_sub(before).wrapping_add(values[own]);
            }
            (values[view], self.alive[kept % MOST_CHILDREN]) = (bound, child);
            kept += usize::from(usize::from(bound) <= left);
        }
        self.has_cut |= kept + hopeless < alive;
        kept
    }
}
