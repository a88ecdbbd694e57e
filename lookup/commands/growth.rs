//! `lookup growth`: the number of boards at each distance, with no table saved.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use permtable::text::counted;
use permtable::{Growth, Limit, Puzzle, picture};
use serde_json::json;

use super::Answer;
use crate::cli::threads::Threads;
use crate::cli::{self, note};
use crate::output::{Format, FormatName};
use crate::tables::{Bounds, Choice, OnDisk, hiding};

const MOST_ANTIPODES: u64 = 1_000_000;

#[derive(Args)]
#[command(
    mut_arg("max_time", |option| option.help("Stop counting after this long")),
    mut_arg("max_depth", |option| option.help("Count as far as this distance"))
)]
#[command(mut_args = hiding(&["dir", "phases"]))]
pub struct Options {
    #[command(flatten)]
    bounds: Bounds,

    /// Also print up to this many of the farthest boards
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(..=MOST_ANTIPODES))]
    antipodes: Option<usize>,

    #[command(flatten)]
    on_disk: OnDisk,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    format: Format<true, true>,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        self.threads.start(false)?;
        let oracle = self.choice.oracle()?;
        let puzzle = oracle.puzzle();
        if self.format.name == FormatName::Csv {
            writeln!(out, "depth,boards")?;
        }
        let mut printed = Ok(());
        let print = |depth, boards| {
            printed = self.print_level(out, depth, boards);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let wanted = self.antipodes.unwrap_or(0);
        let growth = self.bounds.run(|control| match self.on_disk.work() {
            Some(work) => work.growth(puzzle, wanted, control, print),
            None => Growth::with_antipodes(puzzle, wanted, control, print),
        });
        let growth = growth.map_err(|error| self.on_disk.explain(error, puzzle))?;
        printed?;
        self.print_rest(out, puzzle, &growth)?;
        let Growth { depths, limit, .. } = growth;
        let last = depths.len() - 1;
        let boards = counted(depths.iter().sum::<u64>(), "board");
        note(match limit {
            None => format!("that is all: {boards}, and a diameter of {last}"),
            Some(Limit::Memory) => format!(
                "stopped after depth {last}: the next level would not fit in the free memory{}",
                self.on_disk.advice(puzzle)
            ),
            Some(_) => format!("stopped after depth {last}, with {boards}"),
        });
        if wanted > 0 && limit.is_some() {
            note("note: there are no antipodes to show, since the count did not reach its end");
        }
        let has_fallen_short =
            limit.is_some_and(|limit| limit != Limit::Depth) && self.bounds.max_depth.is_some();
        Ok(if has_fallen_short { Answer::Incomplete } else { Answer::Yes })
    }

    /// What follows the levels that were printed one by one.
    fn print_rest(&self, out: &mut dyn Write, puzzle: &Puzzle, growth: &Growth) -> io::Result<()> {
        let Growth { depths, limit, antipodes, .. } = growth;
        let antipodes = Vec::from_iter(antipodes.iter().map(|board| puzzle.format_board(board)));
        match self.format.name {
            FormatName::Json => {
                let mut all = json!({ "depths": depths, "complete": limit.is_none() });
                if self.antipodes.is_some() {
                    all["antipodes"] = antipodes.into();
                }
                return writeln!(out, "{all}");
            }
            FormatName::Text => {
                return antipodes.iter().try_for_each(|board| writeln!(out, "antipode\t{board}"));
            }
            FormatName::Svg => writeln!(out, "{}", picture::growth(puzzle, depths))?,
            _ => {}
        }
        // A sheet of depths has no place for boards, and nor has a chart.
        antipodes.iter().for_each(|board| note(format!("antipode: {board}")));
        Ok(())
    }

    fn print_level(&self, out: &mut dyn Write, depth: usize, boards: u64) -> io::Result<()> {
        cli::work::clear_bar();
        match self.format.name {
            FormatName::Text => writeln!(out, "{depth}\t{boards}")?,
            FormatName::Csv => writeln!(out, "{depth},{boards}")?,
            _ => {}
        }
        out.flush()
    }
}
