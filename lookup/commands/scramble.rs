//! `lookup scramble`: random solvable boards, and sets of exercises.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use clap::Args;
use permtable::text::counted;
use permtable::{Board, Exercises, Notation, Oracle, Outcome, picture};
use serde_json::json;

use super::Answer;
use crate::cli::note;
use crate::cli::work::watched;
use crate::effort::{Effort, within};
use crate::output::{Format, FormatName, NotationChoice, inert, write_csv};
use crate::style::{Join, Show};
use crate::tables::{Bounds, Choice};
use permtable::Depths;

const MOST_PICTURED: usize = 10_000;

#[derive(Args)]
pub struct Options {
    /// Only boards whose shortest solutions have this length; the depths of a range take turns
    #[arg(long, value_name = "N|max|A-B")]
    depth: Option<Depths>,

    /// The goal after this many random moves that do not cancel
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "distinct"], value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    walk: Option<u32>,

    /// How many boards; each is drawn afresh, so they can repeat
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: usize,

    /// Give no board twice
    #[arg(long)]
    distinct: bool,

    /// Print a shortest sequence of moves that leads to each board from the goal
    #[arg(long)]
    as_moves: bool,

    /// The same seed gives the same boards
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    bounds: Bounds,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    format: Format<true, true>,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        let puzzle = oracle.puzzle();
        let notation = self.notation.for_puzzle(oracle.puzzle())?;
        let (boards, is_instant) = watched(true, |control| -> Result<_> {
            let mut exercises =
                Exercises::new(self.count, self.seed.unwrap_or_else(|| fastrand::u64(..)));
            if let Some(moves) = self.walk {
                exercises = exercises.walk(moves as usize);
            }
            if let Some(depths) = self.depth {
                exercises = exercises.depths(
                    depths.in_table(oracle.table_for("choosing boards by depth", control)?)?,
                );
            }
            Ok((
                if self.distinct { exercises.distinct() } else { exercises }
                    .draw(&oracle, control)?,
                oracle.is_instant(control)?,
            ))
        })?;
        if self.format.is_svg() {
            ensure!(
                self.count <= MOST_PICTURED && !self.as_moves,
                "a picture shows boards, not moves, and at most {MOST_PICTURED}"
            );
            writeln!(
                out,
                "{}",
                picture::exercises(puzzle, &boards.collect::<Result<Vec<_>, _>>()?)
            )?;
            return Ok(Answer::Yes);
        }

        let has_answers = self.format.name != FormatName::Text;
        ensure!(
            self.as_moves || !self.effort.quick,
            "--quick is for the moves of --as-moves; give that too"
        );
        let solves = self.as_moves || has_answers && (is_instant || self.bounds.max_time.is_some());
        if has_answers && !solves {
            note(
                "note: these boards take a search to solve; give --max-time to have their answers",
            );
        }
        if self.format.name == FormatName::Csv {
            write_csv(
                out,
                &["board", "length", "moves", "scramble", "at_least"]
                    [..3 + usize::from(self.as_moves) + usize::from(self.effort.quick)],
            )?;
        }
        for board in boards {
            let board = board?;
            let solution = match solves
                .then(|| self.bounds.run(|control| oracle.solve(&board, self.effort.on(control))))
                .transpose()?
                .map(|outcome| within(self.bounds.max_depth, outcome, Vec::len).0)
            {
                Some(Outcome::GaveUp { at_least, .. }) if self.as_moves => bail!(
                    "gave up on a board that needs at least {}; allow more, give --quick, or leave out --as-moves",
                    counted(at_least, "move")
                ),
                outcome => outcome,
            };
            self.print(out, &oracle, &board, solution, notation)?;
            if !is_instant {
                out.flush()?;
                crate::cli::exit_if_interrupted();
            }
        }
        Ok(Answer::Yes)
    }

    fn print(
        &self,
        out: &mut dyn Write,
        oracle: &Oracle,
        board: &Board,
        outcome: Option<Outcome>,
        notation: Notation,
    ) -> Result<()> {
        let puzzle = oracle.puzzle();
        let unproved = outcome.as_ref().and_then(Outcome::at_least);
        let solution = outcome.and_then(Outcome::solved);
        let names =
            solution.as_ref().map(|moves| puzzle.move_names(board, moves, notation)).transpose()?;
        let scramble = solution
            .filter(|_| self.as_moves)
            .map(|moves| puzzle.scramble_names(board, &moves, notation))
            .transpose()?;
        let length = names.as_ref().map(Vec::len);
        let at_least = unproved.or(length).filter(|_| self.effort.quick);
        let scramble = scramble.map(|names| names.join(self.join.join.as_deref().unwrap_or(" ")));
        match self.format.name {
            FormatName::Csv => {
                let cells = [
                    self.show.cell(puzzle, board)?,
                    length.map_or(String::new(), |n| n.to_string()),
                    names.map_or(String::new(), |names| self.join.list(names)),
                ];
                write_csv(
                    out,
                    cells
                        .into_iter()
                        .chain(scramble)
                        .chain(at_least.map(|moves| moves.to_string()))
                        .map(|cell| inert(&cell)),
                )?;
            }
            FormatName::Json => {
                let mut object = json!({ "board": self.show.line(puzzle, board)?, "length": length, "moves": names });
                scramble.into_iter().for_each(|scramble| object["scramble"] = json!(scramble));
                if let Some(at_least) = at_least {
                    object["at_least"] = json!(at_least);
                    object["optimal"] = json!(unproved.is_none());
                }
                writeln!(out, "{object}")?;
            }
            _ => writeln!(out, "{}", scramble.map_or_else(|| self.show.block(puzzle, board), Ok)?)?,
        }
        Ok(())
    }
}
