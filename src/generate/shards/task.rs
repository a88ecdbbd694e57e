//! The work on one shard. Each task reads files that the ledger lists, and writes at most one.

use std::io;

use serde::{Deserialize, Serialize};

use super::folder::{Folder, Part};
use super::ledger::Ledger;
use super::plan::Plan;
use crate::error::Error;
use crate::generate::blocks::{Neighbourhood, Offer};
use crate::generate::output::pack;
use crate::generate::records::{Reader, Writer, is_damage};
use crate::progress::Control;
use crate::simd::Instructions;
use crate::table::{Packing, Table};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Task {
    /// Finds the shard's boards of the next level.
    Grow,
    /// Makes the shard's latest file again.
    Mend,
    /// Chooses the shard's best moves, and packs them as the table will have them.
    Pack,
}

/// Why some work was not done.
pub(super) enum Setback {
    Damaged(Vec<Part>),
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The boards that a task found, or else the damaged files that stopped it.
pub(super) type Report = Result<u64, Vec<Part>>;

/// Runs one task after another, in the same memory.
pub(super) struct Worker<'a> {
    plan: Plan<'a>,
    folder: Folder,
    instructions: Instructions,
    pub neighbourhood: Box<dyn Neighbourhood + 'a>,
    entries: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: Plan<'a>, folder: &Folder) -> Self {
        let instructions = Instructions::best();
        let neighbourhood = plan.blocks.neighbourhood(plan.graph, plan.frame, instructions);
        Self { plan, folder: folder.clone(), instructions, neighbourhood, entries: Vec::new() }
    }

    pub fn run(
        &mut self,
        task: Task,
        shard: usize,
        ledger: &Ledger,
        control: Control,
    ) -> Result<Report, Error> {
        let done = match task {
            Task::Grow => self.grow(shard, ledger, control),
            Task::Mend => self.mend(shard, ledger, control),
            Task::Pack => self.pack(shard, ledger, control),
        };
        match done {
            Ok(boards) => Ok(Ok(boards)),
            Err(Setback::Damaged(parts)) => Ok(Err(parts)),
            Err(Setback::Failed(error)) => Err(error),
        }
    }

    fn grow(&mut self, shard: usize, ledger: &Ledger, control: Control) -> Result<u64, Setback> {
        let depth = ledger.depths.len();
        if let Some(boards) = self.done_before(Part::Level { depth, shard }) {
            // This is the last level in which the shard's older file can be mended.
            if let Some(older) = ledger.shards[shard].latest() {
                self.read(older, shard, |own, file| own.read_visited(0, Offer::Nothing, file))?;
            }
            return Ok(boards);
        }
        let source = |slot: usize, shard: usize| match ledger.has_grown(shard) {
            true => Some((ledger.depth(), Offer::Grown)),
            false => Some((ledger.shards[shard].latest().filter(|_| slot == 0)?, Offer::Nothing)),
        };
        let is_late = ledger.depths.iter().sum::<u64>() > self.plan.graph.len() / 2;
        self.pull(shard, depth, is_late, source, control)
    }

    /// Say that the ledger is at depth d, and that the shard last grew at depth k. The boards that
    /// it gained then are those with a move to a board of depth k - 1. Its own previous file has
    /// such boards within the shard. Each neighbour has a file of its boards up to depth d - 1,
    /// which may be more than are wanted. But no unvisited board of the shard has a move to those,
    /// or the shard would have grown again.
    fn mend(&mut self, shard: usize, ledger: &Ledger, control: Control) -> Result<u64, Setback> {
        let own = ledger.shards[shard];
        let source = |slot: usize, shard: usize| {
            let depth = if slot == 0 {
                own.previous()
            } else {
                ledger.shards[shard].before(ledger.depth())
            };
            Some((depth?, Offer::All))
        };
        self.pull(shard, own.latest().unwrap_or(0), false, source, control)
    }

    /// Runs one level of a shard. For each slot and its shard, `source` names the file to read.
    fn pull(
        &mut self,
        shard: usize,
        depth: usize,
        is_late: bool,
        source: impl Fn(usize, usize) -> Option<(usize, Offer)>,
        control: Control,
    ) -> Result<u64, Setback> {
        let around = self.plan.around(shard);
        self.neighbourhood.turn_to(&around, control)?;
        let boards = if depth == 0 {
            self.neighbourhood.visit_goal();
            1
        } else {
            for (slot, shard) in around.into_iter().enumerate() {
                let Some((depth, offer)) = source(slot, shard) else { continue };
                self.read(depth, shard, |neighbourhood, file| {
                    neighbourhood.read_visited(slot, offer, file)
                })?;
            }
            self.neighbourhood.advance(depth, is_late)
        };
        if boards > 0 {
            let neighbourhood = &mut self.neighbourhood;
            let part = Part::Level { depth, shard };
            write(&self.plan, &self.folder, part, boards, |file| neighbourhood.write(file))?;
        }
        Ok(boards)
    }

    fn pack(&mut self, shard: usize, ledger: &Ledger, control: Control) -> Result<u64, Setback> {
        let part = Part::Entries { shard };
        if self.done_before(part).is_some() {
            return Ok(0);
        }
        let around = self.plan.around(shard);
        self.neighbourhood.turn_to(&around, control)?;
        for (slot, shard) in around.into_iter().enumerate() {
            let Some(depth) = ledger.shards[shard].latest() else { continue };
            self.read(depth, shard, |neighbourhood, file| neighbourhood.read_depths(slot, file))?;
        }
        let packing = Table::header(self.plan.graph, ledger.depths.clone()).packing;
        let lead = lead(&self.plan, shard);
        let codes = |first: u64, count: usize, out: &mut [u8]| {
            let zeros = if first == 0 { lead as usize } else { 0 };
            out[..zeros].fill(0);
            let first = first.saturating_sub(lead);
            self.neighbourhood.codes(
                first,
                count - zeros,
                packing.unreachable(),
                &mut out[zeros..],
            );
        };
        let count = (lead + self.plan.frame.len) as usize;
        pack(&codes, packing, 0, count, self.instructions, &mut self.entries);
        write(&self.plan, &self.folder, part, 0, |file| file.write(&self.entries))?;
        Ok(0)
    }

    /// A shard's packed entries. They begin with zeros for the [`lead`].
    pub fn packed(&mut self, shard: usize, packing: Packing) -> Result<&[u8], Setback> {
        let count = lead(&self.plan, shard) + self.plan.frame.len;
        self.entries.resize(packing.bytes_for(count) as usize, 0);
        read(&self.plan, &self.folder, Part::Entries { shard }, |file| {
            file.read(&mut self.entries)
        })?;
        Ok(&self.entries)
    }

    /// The boards of a file that an earlier run, or a worker that was lost, has already written.
    fn done_before(&self, part: Part) -> Option<u64> {
        read(&self.plan, &self.folder, part, |_| Ok(())).ok()
    }

    /// Reads the file of a shard's level into the neighbourhood.
    pub fn read(
        &mut self,
        depth: usize,
        shard: usize,
        contents: impl FnOnce(&mut dyn Neighbourhood, &mut Reader) -> io::Result<()>,
    ) -> Result<(), Setback> {
        let part = Part::Level { depth, shard };
        read(&self.plan, &self.folder, part, |file| contents(self.neighbourhood.as_mut(), file))
            .map(drop)
    }
}

/// The number of zero entries that go before a shard's own. Eight entries fill whole bytes, so
/// with these zeros the shard's bytes line up with the table's.
pub(super) fn lead(plan: &Plan, shard: usize) -> u64 {
    shard as u64 * plan.frame.len % 8
}

/// Every file of a shard begins with how the graph was cut, and with the boards that it gained.
fn write(
    plan: &Plan,
    folder: &Folder,
    part: Part,
    boards: u64,
    contents: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> Result<(), Error> {
    folder.write(part, |file| {
        file.write(&[plan.frame.len, plan.frame.planes as u64, boards])?;
        contents(file)
    })
}

/// Gives the boards that the file's shard gained.
fn read(
    plan: &Plan,
    folder: &Folder,
    part: Part,
    contents: impl FnOnce(&mut Reader) -> io::Result<()>,
) -> Result<u64, Setback> {
    let read = || {
        let mut file = folder.open(part)?;
        let mut head = [0u64; 3];
        file.read(&mut head)?;
        if head[..2] != [plan.frame.len, plan.frame.planes as u64] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        contents(&mut file).map(|()| head[2])
    };
    read().map_err(|cause| match is_damage(&cause) {
        true => Setback::Damaged(vec![part]),
        false => Setback::Failed(folder.refused("read", part, cause)),
    })
}
