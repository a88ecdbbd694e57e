//! What a search knows of a board.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::views::{FEW_VALUES, MOST_VALUES};
use crate::index::ANY_LANES;
use crate::puzzle::Spots;

/// How much room a node has, and which rank goes with it.
pub(super) trait Width: Copy + Send + Sync + 'static {
    const LANES: usize;
    type Spots: Pod + Send + Sync + AsRef<[u8]> + AsMut<[u8]>;
    type Values: Pod + Send + Sync + AsRef<[u16]> + AsMut<[u16]>;
}

/// Serves any puzzle.
#[derive(Clone, Copy)]
pub(super) struct Wide;

/// Fits a cache line. It serves views that have these [`plain_lanes`](super::views::Views::plain_lanes).
#[derive(Clone, Copy)]
pub(super) struct Plain<const LANES: usize>;

impl Width for Wide {
    const LANES: usize = ANY_LANES;
    type Spots = Spots;
    type Values = [u16; MOST_VALUES];
}

impl<const LANES: usize> Width for Plain<LANES> {
    const LANES: usize = LANES;
    type Spots = [u8; 32];
    type Values = [u16; FEW_VALUES];
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<W: Width = Wide> {
    pub spots: W::Spots,
    /// Each view's bound, and where those are sums, each probe's distance.
    pub values: W::Values,
    /// That of the automaton.
    pub state: u32,
    /// Its place in the level above.
    pub parent: u16,
    pub step: u8,
    width: PhantomData<W>,
}

impl<W: Width> Node<W> {
    /// Takes as many spots and values as there is room for.
    pub fn new(spots: &[u8], values: &[u16], state: u32) -> Self {
        let (mut own_spots, mut own_values) = (W::Spots::zeroed(), W::Values::zeroed());
        own_spots.as_mut().iter_mut().zip(spots).for_each(|(own, &spot)| *own = spot);
        own_values.as_mut().iter_mut().zip(values).for_each(|(own, &value)| *own = value);
        Self { spots: own_spots, values: own_values, state, parent: 0, step: 0, width: PhantomData }
    }

    pub fn to_width<V: Width>(self) -> Node<V> {
        Node::new(self.spots.as_ref(), self.values.as_ref(), self.state)
    }
}
