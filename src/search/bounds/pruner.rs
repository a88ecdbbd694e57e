//! Rules out those of a batch of children that are too far from the goal.
//!
//! A search spends most of its time here. Each stage is a short loop with no branch that is hard to
//! predict, and all entries are prefetched before one is read, so that the cache misses overlap.

use super::conjugates::{Bounds, Lookup, MOST_PROBES, NO_PROBE};
use crate::error::Error;
use crate::index::{ANY_LANES, PendingRegion};
use crate::search::node::{Children, MOST_CHILDREN, Node, NodeLayout};
use crate::simd::{Simd, with_simd};
use crate::table::{Code, Entries};

/// One thread's room to work in.
pub(in crate::search) struct Pruner {
    /// For each parent, its conjugates as three groups of bits: those with no slack come first, since
    /// they are the likeliest to rule out a child.
    conjugate_orders: [u64; MOST_CHILDREN],
    /// For each child, the bits of the conjugates that have not been probed yet.
    unprobed: [u64; MOST_CHILDREN],
    /// The numbers of the children that no conjugate has ruled out yet.
    alive: [u8; MOST_CHILDREN],
    /// For each of those, the probe that is under way and the entry that it reads.
    lookups: [Lookup; MOST_CHILDREN],
    entries: [u64; MOST_CHILDREN],
    regions: [PendingRegion; MOST_CHILDREN],
    /// Whether a child was ruled out that a higher limit would keep.
    pub has_cut: bool,
}

impl Pruner {
    pub fn new() -> Self {
        Self {
            conjugate_orders: [0; _],
            unprobed: [0; _],
            alive: [0; _],
            lookups: [Lookup::default(); _],
            entries: [0; _],
            regions: [PendingRegion::default(); _],
            has_cut: false,
        }
    }

    /// Gives the numbers of the children that may be within `left` moves of the goal, in order.
    /// Each child comes with its parent's values, and a survivor leaves with its own.
    pub fn prune<W: NodeLayout>(
        &mut self,
        bounds: &Bounds,
        parents: &[Node<W>],
        children: &mut Children<W>,
        left: usize,
    ) -> Result<&[u8], Error> {
        let entries = bounds.patterns.pages.entries();
        if bounds.conjugates > 0 || bounds.gaps.is_none() {
            with_simd!(bounds.instructions, |_simd| self
                .order_conjugates(bounds, parents, children, left));
        }
        let mut alive = children.len;
        if let Some(gaps) = &bounds.gaps {
            alive = with_simd!(bounds.instructions, |_simd| {
                let mut kept = 0;
                for (at, child) in children.nodes[..alive].iter_mut().enumerate() {
                    child.gaps = gaps.count(child.positions.as_ref());
                    self.alive[kept % MOST_CHILDREN] = at as u8;
                    kept += usize::from(gaps.allows(child.gaps, left));
                }
                kept
            });
            self.has_cut |= alive < children.len;
        }
        for _ in 0..bounds.conjugates {
            if alive == 0 {
                break;
            }
            with_simd!(bounds.instructions, |simd| self
                .probe(simd, bounds, entries, children, alive));
            entries.require_all_sound(&self.entries[..alive])?;
            // Each code is a constant in a copy of its own.
            alive = with_simd!(bounds.instructions, |_simd| match bounds.patterns.set.code {
                Code::SecondBit => self.read(entries, Code::SecondBit, children, alive, left),
                Code::ModThree => self.read(entries, Code::ModThree, children, alive, left),
                Code::Whole => self.read(entries, Code::Whole, children, alive, left),
            });
        }
        Ok(&self.alive[..alive])
    }

    #[inline(always)]
    fn order_conjugates<W: NodeLayout>(
        &mut self,
        bounds: &Bounds,
        parents: &[Node<W>],
        children: &Children<W>,
        left: usize,
    ) {
        for (parent, order) in parents.iter().zip(&mut self.conjugate_orders) {
            *order = 0;
            for (conjugate, &bound) in
                parent.values.as_ref()[..bounds.conjugates].iter().enumerate()
            {
                let slack = usize::from(left >= bound.into()) + usize::from(left > bound.into());
                *order |= 1 << (conjugate + MOST_PROBES * slack);
            }
        }
        for at in 0..children.len.min(MOST_CHILDREN) {
            self.unprobed[at] =
                self.conjugate_orders[children.edges[at].parent as usize % MOST_CHILDREN];
            self.alive[at] = at as u8;
        }
    }

    /// Works out the entry of each living child's next conjugate, and has it fetched.
    #[inline(always)]
    fn probe<W: NodeLayout>(
        &mut self,
        simd: impl Simd,
        bounds: &Bounds,
        entries: Entries,
        children: &Children<W>,
        alive: usize,
    ) {
        let set = &bounds.patterns.set;
        let probes = &bounds.probes[..];
        let alive = alive.min(MOST_CHILDREN);
        let bits = set.code.bits();
        // Misses overlap only while few instructions lie between them. So all but the shortest
        // ranks leave their prefetches to a loop of their own.
        let is_short = W::LANES != ANY_LANES && set.code != Code::SecondBit;
        for at in 0..alive {
            let child = usize::from(self.alive[at]);
            let unprobed = self.unprobed[child];
            let lookup = bounds.lookup(unprobed.trailing_zeros(), children.slid[child]);
            self.lookups[at] = lookup;
            self.unprobed[child] = unprobed & unprobed.wrapping_sub(1);
            (self.entries[at], self.regions[at]) = match probes.get(usize::from(lookup.probe)) {
                Some(probe) => {
                    probe.entry::<W>(simd, set, children.nodes[child].positions.as_ref())
                }
                None => Default::default(),
            };
            if is_short {
                entries.prefetch(simd, self.entries[at], bits);
            }
        }
        if set.code == Code::SecondBit {
            for at in 0..alive {
                if let Some(probe) = probes.get(usize::from(self.lookups[at].probe)) {
                    self.entries[at] += probe.rest_of_entry(self.regions[at]);
                    entries.prefetch(simd, self.entries[at], Code::SecondBit.bits());
                }
            }
        } else if !is_short {
            self.entries[..alive].iter().for_each(|&entry| entries.prefetch(simd, entry, bits));
        }
    }

    /// Reads the entries that were fetched, and drops the children that they rule out. Gives how
    /// many are left.
    #[inline(always)]
    fn read<W: NodeLayout>(
        &mut self,
        entries: Entries,
        code: Code,
        children: &mut Children<W>,
        alive: usize,
        left: usize,
    ) -> usize {
        let mut kept = 0;
        let mut unsolvable = 0;
        for at in 0..alive.min(MOST_CHILDREN) {
            let child = self.alive[at];
            let lookup = self.lookups[at];
            let values = children.nodes[usize::from(child)].values.as_mut();
            let term = usize::from(lookup.term);
            let conjugate = usize::from(lookup.conjugate);
            let mut bound = values[conjugate];
            // Only the conjugates of a sliding puzzle are sums, which a move can leave as they are.
            if code != Code::SecondBit {
                let entry = entries.get_sound(self.entries[at], code.bits());
                let Some(distance) = code.follow(bound, entry) else {
                    unsolvable += 1;
                    continue;
                };
                bound = distance;
            } else if lookup.probe != NO_PROBE {
                let before = values[term];
                let entry = entries.get_sound(self.entries[at], code.bits());
                values[term] = code.follow(before, entry).unwrap_or(before);
                bound = bound.wrapping_sub(before).wrapping_add(values[term]);
            }
            values[conjugate] = bound;
            self.alive[kept % MOST_CHILDREN] = child;
            kept += usize::from(usize::from(bound) <= left);
        }
        self.has_cut |= kept + unsolvable < alive;
        kept
    }
}
