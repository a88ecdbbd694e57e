//! What a search knows of a board.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use crate::compact::BytePositions;
use crate::index::ANY_LANES;

/// The values that a node has room for, if it is wide and if it is plain.
pub(super) const MOST_VALUES: usize = 24;
pub(super) const FEW_VALUES: usize = 12;
/// A byte can number the children of a batch, so no index needs a check.
pub(super) const MOST_CHILDREN: usize = 256;
/// A parent's moves are listed this many at a time, however many it has.
pub(super) const EDGES_AT_ONCE: usize = 4;

/// A layout of a node: how many pieces and values it has room for, and which rank goes with it.
pub(super) trait NodeLayout: Copy + Send + Sync + 'static {
    const LANES: usize;
    type Bytes: Pod + Send + Sync + AsRef<[u8]> + AsMut<[u8]>;
    type Values: Pod + Send + Sync + AsRef<[u16]> + AsMut<[u16]>;
}

/// Serves any puzzle.
#[derive(Clone, Copy)]
pub(super) struct Wide;

/// Fits a cache line. It serves bounds whose patterns are few, small and untwisted, on stickers
/// that fill this many lanes.
#[derive(Clone, Copy)]
pub(super) struct Plain<const LANES: usize>;

impl NodeLayout for Wide {
    const LANES: usize = ANY_LANES;
    type Bytes = BytePositions;
    type Values = [u16; MOST_VALUES];
}

impl<const LANES: usize> NodeLayout for Plain<LANES> {
    const LANES: usize = LANES;
    type Bytes = [u8; 32];
    type Values = [u16; FEW_VALUES];
}

/// A board in the search tree.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<W: NodeLayout = Wide> {
    pub positions: W::Bytes,
    /// What the bounds keep of this board, to work out its children's from.
    pub values: W::Values,
    /// The move automaton's state after the path to this node.
    pub state: u32,
    /// Its parent's place in the level above, and the move from there.
    pub parent: u16,
    pub step: u8,
    /// Where gaps are a bound, their number. It may be too low in a search's first node.
    pub gaps: u8,
    width: PhantomData<W>,
}

impl<W: NodeLayout> Node<W> {
    /// Takes as many positions and values as there is room for.
    pub fn new(positions: &[u8], values: &[u16], state: u32) -> Self {
        let mut own_positions = W::Bytes::zeroed();
        let mut own_values = W::Values::zeroed();
        own_positions
            .as_mut()
            .iter_mut()
            .zip(positions)
            .for_each(|(own, &position)| *own = position);
        own_values.as_mut().iter_mut().zip(values).for_each(|(own, &value)| *own = value);
        Self {
            positions: own_positions,
            values: own_values,
            state,
            parent: 0,
            step: 0,
            gaps: 0,
            width: PhantomData,
        }
    }

    pub fn in_layout<V: NodeLayout>(self) -> Node<V> {
        Node {
            gaps: self.gaps,
            ..Node::new(self.positions.as_ref(), self.values.as_ref(), self.state)
        }
    }
}

/// The move from a parent to a child.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The parent's place in its batch.
    pub parent: u32,
    /// The number of the automaton's transition.
    pub transition: u32,
}

/// The children of a batch of parents, in the order of their moves. The first `len` count.
pub(super) struct Children<W: NodeLayout> {
    pub len: usize,
    pub edges: [Edge; MOST_CHILDREN + EDGES_AT_ONCE],
    pub nodes: [Node<W>; MOST_CHILDREN],
    /// In a sliding puzzle, the piece that each one's move slid.
    pub slid: [u8; MOST_CHILDREN],
}

impl<W: NodeLayout> Children<W> {
    pub fn new() -> Self {
        Self {
            len: 0,
            edges: [Edge { parent: 0, transition: 0 }; _],
            nodes: [Node::new(&[], &[], 0); _],
            slid: [0; _],
        }
    }
}
