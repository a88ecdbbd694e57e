//! Builds a complete table from a search on files.

use std::fs::File;
use std::io;
use std::path::Path;

use super::folder::Folder;
use super::plan::{Job, graph_of};
use super::search::Search;
use super::task::{Setback, Task, lead};
use super::work::Work;
use crate::error::Error;
use crate::generate::blocks::depth_planes;
use crate::generate::complete::expected_bytes;
use crate::generate::output::Sink;
use crate::generate::replace::Replacement;
use crate::progress::{Control, Stage};
use crate::puzzle::Puzzle;
use crate::table::{MOST_LEVELS, PAGE_ENTRIES, Packing, Storage, Table, checksum};

impl Work {
    /// As [`Builder::save`](crate::Builder::save).
    pub fn build(
        &self,
        puzzle: &Puzzle,
        path: impl AsRef<Path>,
        control: Control,
    ) -> Result<Table, Error> {
        let path = path.as_ref();
        let graph = graph_of(puzzle)?;
        let mut replacement = Replacement::begin(path, expected_bytes(&graph))?;
        let job = (Job::Table, depth_planes(&graph));
        let mut search = Search::begin(self, &graph, job, Some(replacement.folder()), control)?;
        if search.despite_damage(|search| search.level(MOST_LEVELS))? > 0 {
            search.finish()?;
            return Err(Error::TooDeep { puzzle: puzzle.name().to_owned() });
        }
        search.despite_damage(|search| {
            search.level(MOST_LEVELS)?;
            search.run(Task::Pack, Stage::Choosing, &Vec::from_iter(0..search.plan.shards()))?;
            join(search, replacement.file(), path, control)
        })?;
        let file = replacement.commit()?;
        search.finish()?;
        Table::in_storage(Storage::map(&file, path)?)
    }

    /// Deletes what is left of building a table that is whole, unless the folder is busy with more.
    pub(crate) fn tidy(&self, puzzle: &Puzzle) -> Result<(), Error> {
        let folder = Folder::new(&self.folder, puzzle, Job::Table);
        let claim = self.folder.exists().then(|| folder.claim().ok()).flatten();
        claim.map_or(Ok(()), |_claim| folder.clear())
    }
}

/// Writes the table's file from its shards' entries.
fn join(
    search: &mut Search,
    file: &mut File,
    path: &Path,
    control: Control,
) -> Result<(), Setback> {
    let Search { plan, ledger, workers, .. } = search;
    let failed = Error::io("write", path);
    let header = Table::header(plan.graph, ledger.depths.clone());
    let (packing, header) = (header.packing, header.to_bytes());
    file.write_at(0, &header).map_err(&failed)?;
    let mut pages = PageWriter { file, start: header.len() as u64, packing, written: 0 };
    let meter = control.meter(Stage::Writing, packing.entries);
    // The entries from the first page that is not yet written.
    let mut waiting = Vec::new();
    for shard in 0..plan.shards() {
        let first = shard as u64 * plan.frame.len;
        let at = packing.bytes_for(first - lead(plan, shard) - pages.written) as usize;
        let packed = workers[0].packed(shard, packing)?;
        // Two shards may share a few bytes. Each has zeros where the other has entries.
        let (shared, own) = packed.split_at(waiting.len() - at);
        waiting[at..].iter_mut().zip(shared).for_each(|(byte, more)| *byte |= more);
        waiting.extend_from_slice(own);
        let end = first + plan.frame.len;
        let ready = if end == packing.entries { end } else { end - end % PAGE_ENTRIES };
        let bytes = packing.bytes_for(ready - pages.written) as usize;
        pages.write(&waiting[..bytes], ready).map_err(&failed)?;
        waiting.drain(..bytes);
        meter.advance(plan.frame.len)?;
    }
    Ok(())
}

/// Writes a table's pages in order, with their checksums.
struct PageWriter<'a> {
    file: &'a mut File,
    /// Where the entries start.
    start: u64,
    packing: Packing,
    /// The entries so far.
    written: u64,
}

impl PageWriter<'_> {
    /// Writes whole pages, which end before the entry `end`.
    fn write(&mut self, pages: &[u8], end: u64) -> io::Result<()> {
        let Self { start, packing, written, .. } = *self;
        let each_page = pages.chunks(packing.bytes_for(PAGE_ENTRIES) as usize);
        let checksums = Vec::from_iter(each_page.flat_map(checksum));
        self.written = end;
        self.file.write_at(start + packing.bytes_for(written), pages)?;
        self.file.write_at(start + packing.checksum_offset(written / PAGE_ENTRIES), &checksums)
    }
}
