//! Proves a complete table with little memory. A search on files supplies each board's depth, and
//! [the proof](crate::table::Witnessed) trusts that search no more than it trusts the table.

use super::plan::Job;
use super::search::{Search, share_out};
use super::task::{Setback, Worker};
use super::work::Work;
use crate::error::{Error, WorkFault};
use crate::generate::blocks::OVERRUN;
use crate::progress::{Control, Stage};
use crate::table::{Claimed, Table, Witnessed};

/// A depth is a byte, and the greatest byte stands for none.
const DEEPEST: usize = u8::MAX as usize - 1;

impl Work {
    /// As [`Table::verify`], for a table whose diameter is at most 254.
    pub fn verify(&self, table: &Table, control: Control) -> Result<(), Error> {
        let diameter = table.diameter();
        if diameter > DEEPEST {
            let name = table.puzzle().name();
            let message = format!(
                "the table of {name} has a diameter of {diameter}, and one over {DEEPEST} can only be proved in memory; leave out --work"
            );
            return Err(Error::Limit { message });
        }
        let planes = (diameter + 2).next_power_of_two().ilog2() as usize;
        let proof = Witnessed::new(table, control)?;
        let mut search = Search::begin(self, &table.graph, (Job::Proof, planes), None, control)?;
        // Plain damage should not wait for the search.
        let proved = table.check_pages_by_copy(control).and_then(|()| {
            search.despite_damage(|search| {
                if search.level(diameter + 1)? > 0 || search.ledger.depths != table.depths() {
                    return Err(table.miscounted().into());
                }
                let counts = prove_shards(search, &proof, control)?;
                if counts == table.depths() { Ok(()) } else { Err(table.miscounted().into()) }
            })
        });
        // A fault in the table is an answer too.
        if matches!(proved, Ok(()) | Err(Error::Table { .. })) {
            search.finish()?;
        }
        proved
    }
}

/// What one thread needs for the proof.
struct Prover<'a, 'w> {
    worker: &'a mut Worker<'w>,
    depths: Vec<u8>,
    tally: Vec<u64>,
}

/// Gives the number of boards that the proof has seen at each depth.
fn prove_shards(
    search: &mut Search,
    proof: &Witnessed,
    control: Control,
) -> Result<Vec<u64>, Setback> {
    let Search { plan, folder, ledger, workers, .. } = search;
    let len = plan.frame.len as usize;
    let none = u8::MAX >> (8 - plan.frame.planes);
    let meter = control.meter(Stage::Proving, plan.graph.len());
    let prove = |Prover { worker, depths, tally }: &mut Prover, shard: usize| {
        let shards = plan.around(shard);
        depths.clear();
        depths.reserve_exact(shards.len() * len + OVERRUN);
        depths.resize(shards.len() * len + OVERRUN, none);
        for (slot, &shard) in shards.iter().enumerate() {
            let out = &mut depths[slot * len..];
            let Some(depth) = ledger.shards[shard].latest() else {
                out[..len].fill(none);
                continue;
            };
            worker.read(depth, shard, |neighbourhood, file| neighbourhood.read_depths(0, file))?;
            worker.neighbourhood.codes(0, len, none, out);
        }
        let claimed = Claimed { shards: &shards, len: plan.frame.len, depths, none };
        proof.prove(claimed, tally, &|| folder.error(WorkFault::Refuted))?;
        Ok::<_, Setback>(meter.advance(plan.frame.len)?)
    };
    let levels = ledger.depths.len();
    let prover = |worker| Prover { worker, depths: Vec::new(), tally: vec![0; levels] };
    let mut provers = Vec::from_iter(workers.iter_mut().map(prover));
    share_out(&mut provers, &Vec::from_iter(0..plan.shards()), prove)?;
    let boards_at = |depth: usize| provers.iter().map(|prover| prover.tally[depth]).sum();
    Ok((0..levels).map(boards_at).collect())
}
