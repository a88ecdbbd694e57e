//! `lookup growth`: the number of boards at each distance, with no table saved.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;
use permtable::text::grouped;
use permtable::{Growth, Limit, picture};
use serde_json::json;

use super::Answer;
use crate::cli::{self, note};
use crate::output::{Format, FormatName};
use crate::tables::{Bounds, Choice};

#[derive(Args)]
#[command(
    mut_arg("max_time", |option| option.help("Stop counting after this long")),
    mut_arg("max_depth", |option| option.help("Count as far as this distance"))
)]
pub struct Options {
    #[command(flatten)]
    bounds: Bounds,

    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = cli::thread_count())]
    threads: Option<usize>,

    #[command(flatten)]
    format: Format<true, true>,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        cli::thread_pool(self.threads, false)?;
        let oracle = self.choice.oracle()?;
        if self.format.name == FormatName::Csv {
            writeln!(out, "depth,boards")?;
        }
        let mut printed = Ok(());
        let print = |depth, boards| {
            printed = self.print_level(out, depth, boards);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let Growth { depths, limit, .. } =
            self.bounds.run(|control| Growth::of(oracle.puzzle(), control, print))?;
        printed?;
        match self.format.name {
            FormatName::Json => {
                writeln!(out, "{}", json!({ "depths": depths, "complete": limit.is_none() }))?;
            }
            FormatName::Svg => writeln!(out, "{}", picture::growth(oracle.puzzle(), &depths))?,
            _ => {}
        }
        let last = depths.len() - 1;
        let boards = grouped(depths.iter().sum::<u64>());
        note(match limit {
            None => format!("that is all: {boards} boards, and a diameter of {last}"),
            Some(Limit::Memory) => format!(
                "stopped after depth {last}: the next level would not fit in the free memory"
            ),
            Some(_) => format!("stopped after depth {last}, with {boards} boards"),
        });
        let has_fallen_short =
            limit.is_some_and(|limit| limit != Limit::Depth) && self.bounds.max_depth.is_some();
        Ok(if has_fallen_short { Answer::Incomplete } else { Answer::Yes })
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
