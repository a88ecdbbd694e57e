//! A coordinate numbers the images of an invariant, and knows what each turn does to each number.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::invariant::{Image, Invariant, hash_of};
use super::subsets::Subsets;
use super::turns::{TurnSet, Turns, members};
use crate::error::Error;
use crate::group::{Cells, Orbit, Permutation, Sticker};
use crate::memory::Zeroed;
use crate::progress::Control;

const VALUES_A_CHECK: usize = 1 << 12;

pub(super) struct Coordinate {
    pub invariant: Invariant,
    pub numbering: Numbering,
    /// The value of the goal.
    pub home: u32,
}

pub(super) enum Numbering {
    Listed(Listing),
    Computed(Subsets),
}

/// The images, numbered as a breadth-first search from the goal's has met them.
pub(super) struct Listing {
    pub len: usize,
    /// The move table: by value and column, the next value.
    pub successors: Zeroed<u32>,
    /// A hash table with linear probing, of a power of two slots. Each has two numbers: the low
    /// half of an image's hash, and its value plus one. The second is 0 in a slot that is empty.
    pub slots: Zeroed<u32>,
}

/// The turns of one phase. A turn's place among them is its *column*.
pub(super) struct Columns {
    pub set: TurnSet,
    pub turns: Vec<usize>,
    pub carries: Vec<Permutation>,
}

impl Columns {
    pub fn of(turns: &Turns, set: TurnSet) -> Self {
        let carries = members(set).map(|turn| turns.carry(turn).clone()).collect();
        Self { set, turns: members(set).collect(), carries }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.turns.len()
    }

    /// The column of one of its turns.
    pub fn column(&self, turn: usize) -> usize {
        self.turns.partition_point(|&own| own < turn)
    }

    /// The columns of those of its turns that are in a set.
    pub fn among(&self, set: TurnSet) -> Vec<usize> {
        members(set & self.set).map(|turn| self.column(turn)).collect()
    }
}

impl Coordinate {
    /// `None` if it would have to list more than `most` images.
    pub fn new(
        turns: &Turns,
        columns: &Columns,
        target: TurnSet,
        invariant: Invariant,
        most: usize,
        control: Control,
    ) -> Result<Option<Self>, Error> {
        let cells = &turns.puzzle.data().cells;
        let numbering = match Subsets::suit(cells, &invariant, &columns.carries) {
            true => Subsets::new(cells, &invariant, &columns.carries).map(Numbering::Computed),
            false => {
                Listing::new(turns, columns, &invariant, most, control)?.map(Numbering::Listed)
            }
        };
        let Some(mut coordinate) = numbering.and_then(|own| Self::numbered(cells, invariant, own))
        else {
            return Ok(None);
        };
        let goals = coordinate.goals(columns, target);
        if let Numbering::Listed(listing) = &mut coordinate.numbering {
            listing.merge_blocks(&goals, columns.len())?;
        }
        Ok(Some(coordinate))
    }

    /// The values that the boards of a subgroup have, with the goal's first.
    pub fn goals(&self, columns: &Columns, subgroup: TurnSet) -> Vec<u32> {
        let inner = columns.among(subgroup);
        let images =
            |&value: &u32| inner.iter().map(move |&column| self.successor(value, column, columns));
        Orbit::of([self.home], usize::MAX, images).points().copied().collect()
    }

    /// `None` if the numbering lacks the goal's image.
    pub fn numbered(cells: &Cells, invariant: Invariant, numbering: Numbering) -> Option<Self> {
        let coordinate = Self { invariant, numbering, home: 0 };
        let home = coordinate.value_of(coordinate.key(cells, |_| {}))?;
        Some(Self { home, ..coordinate })
    }

    pub fn len(&self) -> usize {
        match &self.numbering {
            Numbering::Listed(listing) => listing.len,
            Numbering::Computed(subsets) => subsets.len(),
        }
    }

    /// What a board's value is found by. `carry` moves stickers to where the board has them.
    #[inline]
    pub fn key(&self, cells: &Cells, carry: impl Fn(&mut [Sticker])) -> u64 {
        match (&self.numbering, self.invariant.only_part()) {
            (Numbering::Computed(subsets), Some((_, stickers))) => {
                let mut places = Image::from_slice(stickers);
                carry(&mut places);
                subsets.word_of(&places).into()
            }
            _ => hash_of(&self.invariant.image(cells, carry)),
        }
    }

    /// A board that the phase's turns cannot solve may have no value.
    #[inline]
    pub fn value_of(&self, key: u64) -> Option<u32> {
        match &self.numbering {
            Numbering::Listed(listing) => {
                let slots = listing.slots.as_chunks().0;
                slots[slot_of(slots, key)][1].checked_sub(1)
            }
            Numbering::Computed(subsets) => subsets.number_of(key as u32),
        }
    }

    /// Writes the value that the turn of each column makes of this one.
    #[inline(always)]
    pub fn write_successors(&self, value: u32, successors: &mut [u32]) {
        match &self.numbering {
            Numbering::Listed(listing) => {
                let columns = successors.len();
                successors
                    .copy_from_slice(&listing.successors[value as usize * columns..][..columns]);
            }
            Numbering::Computed(subsets) => subsets.write_successors(value, successors),
        }
    }

    #[inline(always)]
    pub fn successor(&self, value: u32, column: usize, columns: &Columns) -> u32 {
        match &self.numbering {
            Numbering::Listed(listing) => {
                listing.successors[value as usize * columns.len() + column]
            }
            Numbering::Computed(subsets) => subsets.successor(value, column),
        }
    }

    /// What it takes in a file, with room for its invariant.
    pub fn bytes(&self) -> u64 {
        const INVARIANT: usize = 256;
        let listed = match &self.numbering {
            Numbering::Listed(listing) => listing.successors.len() + listing.slots.len(),
            Numbering::Computed(_) => 0,
        };
        (size_of::<u32>() * (listed + INVARIANT)) as u64
    }
}

/// The slot that has this hash, or else the empty one where it would go.
#[inline]
fn slot_of(slots: &[[u32; 2]], hash: u64) -> usize {
    let mut at = (hash >> 32) as usize & (slots.len() - 1);
    while slots[at][1] != 0 && slots[at][0] != hash as u32 {
        at = (at + 1) & (slots.len() - 1);
    }
    at
}

impl Listing {
    /// `None` if there are more than `most` images, or if two of them have the same hash.
    fn new(
        turns: &Turns,
        columns: &Columns,
        invariant: &Invariant,
        most: usize,
        control: Control,
    ) -> Result<Option<Self>, Error> {
        let cells = &turns.puzzle.data().cells;
        let generators = turns.generators(columns.set);
        let mut image = invariant.image(cells, |_| {});
        let width = image.len();
        let mut images: Vec<Sticker> = image.to_vec();
        let mut numbers = FxHashMap::from_iter([(hash_of(&image), 0)]);
        // For each generator, the successor of each value.
        let mut steps = vec![Vec::new(); generators.len()];
        for value in (0..).take_while(|&value| value <= most) {
            if value == numbers.len() {
                return Self::assembled(
                    turns,
                    columns,
                    generators.into_iter().zip(steps),
                    &numbers,
                );
            } else if value.is_multiple_of(VALUES_A_CHECK) {
                control.go_on()?;
            }
            for (&generator, steps) in generators.iter().zip(&mut steps) {
                image.copy_from_slice(&images[value * width..][..width]);
                invariant.change(cells, &mut image, |own| turns.carry(generator).apply_to(own));
                let fresh = numbers.len() as u32;
                steps.push(match numbers.entry(hash_of(&image)) {
                    Entry::Occupied(known)
                        if images[*known.get() as usize * width..][..width] != *image =>
                    {
                        return Ok(None);
                    }
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(room) => {
                        images.extend_from_slice(&image);
                        *room.insert(fresh)
                    }
                });
            }
        }
        Ok(None)
    }

    /// If the goals are a *block*, whose images under the turns never overlap, gives each image one
    /// number. A phase need not tell apart the values of a block, so its tables shrink by that factor.
    fn merge_blocks(&mut self, goals: &[u32], columns: usize) -> Result<(), Error> {
        let size = goals.len();
        if size == 1 || !self.len.is_multiple_of(size) {
            return Ok(());
        }
        let blocks = self.len / size;
        let mut block_of = vec![None; self.len];
        goals.iter().for_each(|&goal| block_of[goal as usize] = Some(0));
        // The members of the blocks that have been met, one block after another.
        let mut members = goals.to_vec();
        let mut successors = Zeroed::new((blocks * columns) as u64)?;
        for (at, successor) in successors.iter_mut().enumerate() {
            let image = |member: u32| self.successors[member as usize * columns + at % columns];
            let first = at / columns * size;
            let known = block_of[image(members[first]) as usize];
            *successor = known.unwrap_or((members.len() / size) as u32);
            for member in first..first + size {
                let image = image(members[member]);
                if block_of[image as usize].replace(*successor) != known {
                    return Ok(());
                }
                members.extend(known.is_none().then_some(image));
            }
        }
        for [_, value] in self.slots.as_chunks_mut().0.iter_mut().filter(|slot| slot[1] > 0) {
            *value = block_of[*value as usize - 1].map_or(0, |block| block + 1);
        }
        (self.len, self.successors) = (blocks, successors);
        Ok(())
    }

    /// Works out every column from those of the generators, which is far quicker than to hash.
    fn assembled(
        turns: &Turns,
        columns: &Columns,
        generators: impl Iterator<Item = (usize, Vec<u32>)>,
        numbers: &FxHashMap<u64, u32>,
    ) -> Result<Option<Self>, Error> {
        let len = numbers.len();
        let mut successors = Zeroed::new((len * columns.len()) as u64)?;
        for (generator, steps) in generators {
            let powers =
                Vec::from_iter(turns.powers(generator).map(|power| Some(columns.column(power?))));
            let inverse = columns.column(turns.inverse(generator));
            for value in 0..len {
                successors[steps[value] as usize * columns.len() + inverse] = value as u32;
                let mut reached = value as u32;
                for power in &powers {
                    reached = steps[reached as usize];
                    power.inspect(|column| successors[value * columns.len() + column] = reached);
                }
            }
        }
        let mut table = Zeroed::new(2 * (len + len / 2 + 1).next_power_of_two() as u64)?;
        let slots = table.as_chunks_mut().0;
        let mut hashes = Vec::from_iter(numbers.iter().map(|(&hash, &value)| (value, hash)));
        hashes.sort_unstable();
        for (value, hash) in hashes {
            let slot = &mut slots[slot_of(slots, hash)];
            if std::mem::replace(slot, [hash as u32, value + 1])[1] != 0 {
                return Ok(None);
            }
        }
        Ok(Some(Self { len, successors, slots: table }))
    }
}
