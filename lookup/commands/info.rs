//! `lookup info`: a puzzle, and what its tables hold.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use permtable::problem::{Problem, TilePuzzle};
use permtable::text::{grouped, printable, size};
use permtable::{Patterns, PhaseOutline, Table, TableOutline, picture};
use serde_json::{Value, json};

use super::Answer;
use crate::cli::work::watched;
use crate::output::Format;
use crate::tables::Choice;

const BAR_WIDTH: u64 = 50;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    format: Format<false, true>,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        if self.format.is_svg() {
            writeln!(
                out,
                "{}",
                picture::depths(
                    watched(true, |control| oracle.table_for("a chart of depths", control))?
                )
            )?;
            return Ok(Answer::Yes);
        }
        let puzzle = oracle.puzzle();
        let patterns = oracle.patterns()?;
        let table =
            if patterns.is_some() { None } else { watched(true, |control| oracle.table(control))? };
        let goal = puzzle.format_board(&puzzle.goal());
        let moves = TilePuzzle::new(puzzle.clone(), puzzle.goal()).moves();
        let words = puzzle.moves_in_words();
        let boards =
            table.map(|table| table.reachable().to_string()).or_else(|| puzzle.solvable_boards());
        let file = table
            .and_then(Table::path)
            .or(patterns.and_then(Patterns::path))
            .map(|path| path.to_string_lossy());
        let bytes = table
            .map(Table::as_bytes)
            .or(patterns.map(Patterns::as_bytes))
            .map(|bytes| bytes.len() as u64);
        // A complete table answers every board at once, so no phases are used beside one.
        let phases = if table.is_some() {
            Vec::new()
        } else {
            watched(true, |control| oracle.phases(control))?
        };
        if self.format.is_json() {
            let object = json!({
                "puzzle": puzzle.name(), "goal": goal, "metric": puzzle.metric().to_string(),
                "moves": moves, "file": file, "bytes": bytes, "reachable": table.map(Table::reachable),
                "diameter": table.map(Table::diameter), "depths": table.map(Table::depths),
                "boards": boards, "patterns": patterns.map(Patterns::tiles),
                "words": Value::from_iter(words), "phases": Value::from_iter(phases.iter().map(phase_as_json)),
            });
            writeln!(out, "{object}")?;
            return Ok(Answer::Yes);
        }

        writeln!(out, "puzzle     {}\ngoal       {goal}", puzzle.name())?;
        writeln!(out, "moves      {} ({} metric)", moves.join(" "), puzzle.metric())?;
        words.iter().try_for_each(|(name, words)| writeln!(out, "           {name}: {words}"))?;
        match bytes {
            Some(bytes) => {
                writeln!(
                    out,
                    "file       {}",
                    printable(file.as_deref().unwrap_or("none: held in memory"))
                )?;
                writeln!(out, "size       {} ({} bytes)", size(bytes), grouped(bytes))?;
            }
            None if !oracle.can_have_tables() => {
                writeln!(
                    out,
                    "file       none: it is too large for tables, and is solved without"
                )?;
            }
            None => writeln!(
                out,
                "file       none yet: `{}` builds one",
                self.choice.usual_gen_command()
            )?,
        }
        writeln!(
            out,
            "reachable  {}",
            boards.map_or("unknown without a complete table".to_owned(), grouped)
        )?;
        if let Some(patterns) = patterns {
            patterns
                .tiles()
                .iter()
                .try_for_each(|tiles| writeln!(out, "pattern    {}", tiles.join(" ")))?;
            writeln!(
                out,
                "bound      the {} of their distances",
                if patterns.are_additive() { "sum" } else { "greatest" }
            )?;
        }
        (1..).zip(&phases).try_for_each(|(number, phase)| show_phase(out, number, phase))?;
        table.map(|table| chart(out, table)).transpose()?;
        Ok(Answer::Yes)
    }
}

fn phase_as_json(phase: &PhaseOutline) -> Value {
    let table =
        |own: &TableOutline| json!({ "entries": own.entries, "symmetries": own.symmetries });
    json!({ "moves": phase.moves, "index": phase.index, "tables": Value::from_iter(phase.tables.iter().map(table)) })
}

fn show_phase(out: &mut dyn Write, number: usize, phase: &PhaseOutline) -> io::Result<()> {
    /// The index comes from a sum of logarithms, which is exact to about this many.
    const EXACT: f64 = 1e12;
    let index =
        if phase.index < EXACT { grouped(phase.index) } else { format!("{:.2e}", phase.index) };
    let table = |own: &TableOutline| match own.symmetries {
        1 => grouped(own.entries),
        symmetries => format!("{} (by {symmetries} symmetries)", grouped(own.entries)),
    };
    let tables = match Vec::from_iter(phase.tables.iter().map(table)) {
        none if none.is_empty() => "no tables yet".to_owned(),
        all => format!("tables of {} entries", all.join(", ")),
    };
    writeln!(out, "phase {number:<4} {}\n           index {index}; {tables}", phase.moves.join(" "))
}

fn chart(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let most = table.depths().iter().copied().max().unwrap_or(1);
    let width = grouped(most).len().max("boards".len());
    writeln!(out, "diameter   {}\n\ndepth  {:>width$}", table.diameter(), "boards")?;
    for (depth, &boards) in table.depths().iter().enumerate() {
        writeln!(
            out,
            "{depth:>5}  {:>width$}  {}",
            grouped(boards),
            "#".repeat((boards * BAR_WIDTH).div_ceil(most) as usize)
        )?;
    }
    Ok(())
}
