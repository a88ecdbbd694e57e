//! Makes the children of a batch of boards, by the moves that the automaton allows.

use std::ops::Range;

use super::bounds::ByteGaps;
use super::node::{Children, EDGES_AT_ONCE, Edge, MOST_CHILDREN, Node, NodeLayout};
use super::round::Round;
use crate::index::ANY_LANES;
use crate::simd::{LANE, LanePair, Simd, with_simd};

/// Under the gap bound most parents have a child or two, so a batch may have this many.
const PARENTS_BY_GAPS: usize = 32;

/// The most parents of a batch. Without the gap bound, their children are sure to fit.
pub(super) fn most_parents(round: &Round) -> usize {
    let fitting = MOST_CHILDREN / round.automaton.degree.max(1);
    if round.bounds.gaps.is_some() { fitting.max(PARENTS_BY_GAPS) } else { fitting }
}

impl<W: NodeLayout> Children<W> {
    /// Replaces these with the children of the first `parents`, which are numbered from `first` in
    /// their level. Gives how many parents it took, and whether it left out any child as too far from
    /// the goal for `left` moves.
    pub fn expand(
        &mut self,
        round: &Round,
        parents: &[Node<W>],
        first: u16,
        left: usize,
    ) -> (usize, bool) {
        let instructions = round.bounds.instructions;
        let listed = with_simd!(instructions, |simd| match &round.bounds.gaps {
            Some(gaps) => self.list_hopeful_edges(simd, round, parents, gaps, left),
            None => {
                self.list_edges(round, parents);
                (parents.len(), false)
            }
        });
        with_simd!(instructions, |simd| self.make_moves(simd, round, parents, first));
        listed
    }

    #[inline(always)]
    fn list_hopeful_edges(
        &mut self,
        simd: impl Simd,
        round: &Round,
        parents: &[Node<W>],
        gaps: &ByteGaps,
        left: usize,
    ) -> (usize, bool) {
        let (mut len, mut taken, mut has_cut) = (0, 0, false);
        for node in parents {
            if len + round.automaton.degree > MOST_CHILDREN {
                break;
            }
            let has_slack = gaps.allows(node.gaps, left);
            has_cut |= !has_slack;
            let mut first = round.automaton.numbers_after(node.state).start;
            for (word, &allowed) in round.automaton.moves_after(node.state).iter().enumerate() {
                let mut hopeful = allowed;
                if !has_slack {
                    hopeful &= gaps.menders(simd, node.positions.as_ref(), word);
                }
                // Two edges are written whether or not there are so many, which saves a branch.
                let end = len + hopeful.count_ones() as usize;
                loop {
                    for edge in &mut self.edges[len..][..2] {
                        let earlier = allowed & !hopeful & hopeful.wrapping_sub(1);
                        *edge = Edge { parent: taken, transition: first + earlier.count_ones() };
                        hopeful &= hopeful.wrapping_sub(1);
                    }
                    len += 2;
                    if hopeful == 0 {
                        break;
                    }
                }
                len = end;
                first += allowed.count_ones();
            }
            taken += 1;
        }
        self.len = len;
        (taken as usize, has_cut)
    }

    #[inline(always)]
    fn list_edges(&mut self, round: &Round, parents: &[Node<W>]) {
        let mut len = 0;
        for (parent, node) in (0..).zip(parents) {
            let Range { start: first, end } = round.automaton.numbers_after(node.state);
            // Edges past the parent's last are overwritten by the next one's.
            let mut transition = first;
            for at in (len..).step_by(EDGES_AT_ONCE) {
                for edge in &mut self.edges[at % MOST_CHILDREN..][..EDGES_AT_ONCE] {
                    *edge = Edge { parent, transition };
                    transition += 1;
                }
                if transition >= end {
                    break;
                }
            }
            len += (end - first) as usize;
        }
        self.len = len;
    }

    #[inline(always)]
    fn make_moves(&mut self, simd: impl Simd, round: &Round, parents: &[Node<W>], first: u16) {
        let (lanes, vectors) = match W::LANES {
            ANY_LANES => (round.lanes, round.looks_home.len().div_ceil(2 * LANE)),
            lanes => (lanes, 1),
        };
        let transitions = &round.automaton.transitions[..];
        for at in 0..self.len.min(MOST_CHILDREN) {
            let edge = self.edges[at];
            let parent = &parents[edge.parent as usize];
            let transition = transitions[edge.transition as usize];
            let renaming = &round.renamings[usize::from(transition.step)];
            let child = &mut self.nodes[at];
            // The piece that slides is the one on the cell that the blank goes to.
            let mut on_target = 0;
            for vector in 0..vectors.min(2) {
                let positions: LanePair =
                    bytemuck::cast(parent.positions.as_ref().as_chunks::<32>().0[vector]);
                let positions = simd.load(&positions);
                child.positions.as_mut().as_chunks_mut::<32>().0[vector] =
                    bytemuck::cast(simd.store(simd.translate(renaming, lanes, positions)));
                let differences = simd.xor(positions, simd.splat(transition.blank));
                on_target |=
                    u64::from(simd.lower_bits(differences, simd.splat(1))) << (32 * vector);
            }
            child.values = parent.values;
            child.state = transition.state;
            child.parent = first + edge.parent as u16;
            child.step = transition.step;
            self.slid[at] = on_target.trailing_zeros() as u8;
        }
    }
}
