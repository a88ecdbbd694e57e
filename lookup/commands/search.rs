//! `lookup search`: the textbook search, with its deque statistics.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use super::Answer;
use crate::cli::note;
use crate::cli::text::parse_size;
use crate::game::{Ending, Game, MethodName, ProblemChoice, RepeatsName, Textbook, with_game};
use crate::output::{Format, move_list};

#[derive(Args)]
pub struct Options {
    /// Breadth-first or depth-first
    #[arg(long, value_enum, default_value_t = MethodName::Bfs)]
    method: MethodName,

    /// Which repeated states to drop
    #[arg(long, value_enum, default_value_t = RepeatsName::Path)]
    repeats: RepeatsName,

    /// Give up after this many deque operations
    #[arg(long, value_name = "N", default_value_t = 300_000_000)]
    max_ops: u64,

    /// Give up before using more memory than this
    #[arg(long, value_name = "SIZE", default_value = "2GB", value_parser = parse_size)]
    memory: u64,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    problem: ProblemChoice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        with_game!(&self.problem.game(false)?, |game| self.search(game, out))
    }

    fn search(&self, game: &impl Game, out: &mut dyn Write) -> Result<Answer> {
        let from = match &self.problem.from {
            Some(text) => game.parse(text)?,
            None => game.usual_start().with_context(|| {
                format!("{} has no start of its own; give one with --from BOARD", game.name())
            })?,
        };
        let Self { method, repeats, max_ops, memory, .. } = *self;
        let started = Instant::now();
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let found = Textbook { method, repeats, max_ops, memory }.run(game, &from, move |so_far| {
            spinner.set_message(format!("{} deque operations", HumanCount(so_far.deque_ops)));
            ControlFlow::Continue(())
        });

        let (headline, answer) = match &found.ending {
            Ending::Solved(steps) => {
                let names = permtable::problem::Problem::moves(game.problem());
                let listed = move_list(steps.iter().map(|&step| &names[step]));
                (format!("solution   {listed}\nlength     {}", steps.len()), Answer::Yes)
            }
            Ending::NoSolution(why) => (format!("no solution: {why}"), Answer::No),
            Ending::GaveUp(why) => (format!("gave up: {why}"), Answer::Incomplete),
        };
        let (ops, peak) = (found.statistics.deque_ops, found.statistics.max_deque);
        let text = format!(
            "{headline}\ndeque ops  {ops}\nmax deque  {peak}\ntime       {:.1?}",
            started.elapsed()
        );
        self.format.print(out, &text, found.json(game))?;
        if let Ending::GaveUp(_) = found.ending {
            out.flush()?;
            let seen = if repeats == RepeatsName::Path { "--repeats seen, " } else { "" };
            note(format!(
                "try {seen}a higher --max-ops or --memory, or, for a puzzle, its table: `lookup solve`"
            ));
        }
        Ok(answer)
    }
}
