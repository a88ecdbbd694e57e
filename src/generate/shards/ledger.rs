//! What a search has done so far. To write its ledger is what makes a level whole.

use std::io;

use bytemuck::{Pod, Zeroable, zeroed_vec};

use super::folder::{Folder, Part};
use super::plan::Plan;
use crate::error::Error;
use crate::generate::records::is_damage;

/// The levels at which a shard last grew. It has a file for each of the two, and for no other.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    /// Its boards that are visited.
    pub boards: u64,
    /// Each is a depth plus one, or 0 for none.
    latest: u32,
    previous: u32,
}

impl History {
    pub fn latest(self) -> Option<usize> {
        (self.latest as usize).checked_sub(1)
    }

    pub fn previous(self) -> Option<usize> {
        (self.previous as usize).checked_sub(1)
    }

    /// The last depth below `depth` at which the shard grew. Only two are kept, so `depth` must be
    /// the ledger's own.
    pub fn before(self, depth: usize) -> Option<usize> {
        self.latest().filter(|&latest| latest < depth).or(self.previous())
    }
}

pub(super) struct Ledger {
    /// The boards of a shard, and the bits that are kept of each depth.
    pub len: u64,
    pub planes: usize,
    /// The boards at each depth.
    pub depths: Vec<u64>,
    pub shards: Vec<History>,
}

impl Ledger {
    /// With no level yet, not even the goal's.
    pub fn blank(plan: &Plan) -> Self {
        let shards = zeroed_vec(plan.shards());
        Self { len: plan.frame.len, planes: plan.frame.planes, depths: Vec::new(), shards }
    }

    /// The depth of the last whole level.
    pub fn depth(&self) -> usize {
        self.depths.len() - 1
    }

    /// Enters a level, by the shards that gained boards. Gives the files that are no longer needed.
    pub fn add_level(&mut self, gains: &[(usize, u64)]) -> Vec<Part> {
        self.depths.push(gains.iter().map(|(_, boards)| boards).sum());
        let mut outdated = Vec::new();
        for &(shard, boards) in gains {
            let old = self.shards[shard];
            outdated.extend(old.previous().map(|depth| Part::Level { depth, shard }));
            let latest = self.depths.len() as u32;
            self.shards[shard] =
                History { boards: old.boards + boards, latest, previous: old.latest };
        }
        outdated
    }

    /// The shards that grew in the last whole level.
    pub fn grown(&self) -> impl Iterator<Item = usize> {
        (0..self.shards.len()).filter(|&shard| self.has_grown(shard))
    }

    pub fn has_grown(&self, shard: usize) -> bool {
        self.shards[shard].latest() == Some(self.depth())
    }

    /// Whether a file is still of use: the ledger lists it, or it belongs to work that is not finished.
    pub fn needs(&self, part: Part) -> bool {
        let Part::Level { depth, shard } = part else { return true };
        let is_listed = |own: &History| [own.latest(), own.previous()].contains(&Some(depth));
        depth > self.depth() || self.shards.get(shard).is_some_and(is_listed)
    }

    pub fn part(depth: usize) -> Part {
        Part::Ledger { parity: depth % 2 }
    }

    pub fn write(&self, folder: &Folder) -> Result<(), Error> {
        let counts = [self.planes, self.depths.len(), self.shards.len()].map(|count| count as u64);
        folder.write(Self::part(self.depth()), |file| {
            file.write(&[self.len, counts[0], counts[1], counts[2]])?;
            file.write(&self.depths)?;
            file.write(&self.shards)
        })
    }

    /// The ledger in one of the two files, unless that is missing or damaged.
    pub fn read(folder: &Folder, part: Part) -> Result<Option<Self>, Error> {
        let read = || -> io::Result<Self> {
            let mut file = folder.open(part)?;
            let mut head = [0u64; 4];
            file.read(&mut head)?;
            let [planes, levels, shards] = [head[1], head[2], head[3]].map(|count| count as usize);
            let (mut depths, mut shards) = (zeroed_vec(levels), zeroed_vec(shards));
            file.read(&mut depths)?;
            file.read(&mut shards)?;
            Ok(Self { len: head[0], planes, depths, shards })
        };
        match read() {
            Err(cause) if is_damage(&cause) => Ok(None),
            read => read.map(Some).map_err(|cause| folder.refused("read", part, cause)),
        }
    }

    /// The later of the ledgers that are sound.
    pub fn latest(folder: &Folder) -> Result<Option<Self>, Error> {
        let both = [Self::read(folder, Self::part(0))?, Self::read(folder, Self::part(1))?];
        Ok(both.into_iter().flatten().max_by_key(|ledger| ledger.depths.len()))
    }
}
