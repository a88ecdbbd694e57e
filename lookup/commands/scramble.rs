//! `lookup scramble`: random solvable boards, and sets of exercises.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use clap::Args;
use permtable::game::variant_id;
use permtable::text::counted;
use permtable::{
    Board, Definition, Depths, Exercises, Notation, Oracle, Outcome, PageLink, Puzzle, picture,
};
use serde_json::json;

use super::Answer;
use crate::cli::work::watched;
use crate::cli::{exit_if_interrupted, note};
use crate::effort::Effort;
use crate::output::{Format, FormatName, NotationChoice, inert, write_csv};
use crate::style::{Join, Show};
use crate::tables::{AFTER_THE_USUAL, Bounds, Choice};

const MOST_PICTURED: usize = 10_000;

#[derive(Args)]
#[command(next_display_order = AFTER_THE_USUAL)]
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

    /// Print moves that lead to each board from the goal: the fewest, unless the puzzle is too large for that
    #[arg(long)]
    as_moves: bool,

    /// Give each board a link that opens it on the page at this address, with hints and solvers off
    #[arg(long, value_name = "URL")]
    page: Option<String>,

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
        let problem = self.page.as_ref().map(|_| self.problem_id(puzzle)).transpose()?;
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

        // A form that cannot be shown is refused here, so that the rows need no check of their own.
        self.show.line(puzzle, &puzzle.goal())?;
        let has_answers = self.format.name != FormatName::Text;
        ensure!(
            self.as_moves || !self.effort.quick,
            "--quick is for the moves of --as-moves; give that too"
        );
        let effort = self.effort(puzzle);
        let solves = self.as_moves || has_answers && (is_instant || self.bounds.max_time.is_some());
        if has_answers && !solves {
            note(
                "note: these boards take a search to solve; give --max-time to have their answers",
            );
        }
        if self.format.name == FormatName::Csv {
            let optional = [
                ("scramble", self.as_moves),
                ("at_least", effort.quick),
                ("link", self.page.is_some()),
            ];
            let optional =
                optional.into_iter().filter_map(|(name, is_wanted)| is_wanted.then_some(name));
            write_csv(out, ["board", "length", "moves"].into_iter().chain(optional))?;
        }
        if effort.quick {
            self.bounds.prepare_quick(&oracle)?;
        }
        for (number, board) in (1..).zip(boards) {
            let board = board?;
            let solution = match solves
                .then(|| self.bounds.run(|control| oracle.solve(&board, effort.on(control))))
                .transpose()?
                .map(|outcome| outcome.within(self.bounds.max_depth, Vec::len).0)
            {
                Some(Outcome::GaveUp { at_least, .. }) if self.as_moves => bail!(
                    "gave up on a board that needs at least {}; allow more, give --quick, or leave out --as-moves",
                    counted(at_least, "move")
                ),
                outcome => outcome,
            };
            let board = match self.as_moves {
                true => as_scrambled(puzzle, board, solution.as_ref())?,
                false => board,
            };
            let link = problem.clone().zip(self.page.as_ref()).map(|(problem, page)| {
                PageLink { problem, from: puzzle.format_board(&board), moves: String::new() }
                    .exercise(page, number)
            });
            self.print(out, &oracle, &board, solution, link, notation)?;
            if !is_instant {
                out.flush()?;
                exit_if_interrupted();
            }
        }
        Ok(Answer::Yes)
    }

    /// Nobody could wait for the shortest way to a random board of a solid that is larger than the 3x3x3.
    fn effort(&self, puzzle: &Puzzle) -> Effort {
        /// Those of the 3x3x3's number of boards, where slices let it be held any way.
        const MOST_DIGITS: usize = 22;
        let is_larger =
            || puzzle.solvable_boards().is_some_and(|boards| boards.len() > MOST_DIGITS);
        let is_hopeless =
            self.as_moves && self.walk.is_none() && puzzle.has_stickers() && is_larger();
        Effort { quick: self.effort.quick || is_hopeless }
    }

    /// How the page knows this puzzle.
    fn problem_id(&self, puzzle: &Puzzle) -> Result<String> {
        ensure!(!self.format.is_svg(), "a picture has no links; leave out --page");
        let built_in = Definition::named(puzzle.name())
            .and_then(|definition| self.choice.variant.of(definition));
        ensure!(
            built_in.is_ok_and(|built_in| built_in == *puzzle),
            "a link can open only a built-in puzzle; name one with -p, or leave out --page"
        );
        Ok(variant_id(puzzle.name(), &self.choice.variant))
    }

    fn print(
        &self,
        out: &mut dyn Write,
        oracle: &Oracle,
        board: &Board,
        outcome: Option<Outcome>,
        link: Option<String>,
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
        let at_least = unproved.or(length).filter(|_| self.effort(puzzle).quick);
        let scramble = scramble.map(|names| names.join(self.join.join.as_deref().unwrap_or(" ")));
        match self.format.name {
            FormatName::Csv => {
                let cells = [
                    self.show.cell(puzzle, board),
                    length.map_or(String::new(), |n| n.to_string()),
                    names.map_or(String::new(), |names| self.join.list(names)),
                ];
                write_csv(
                    out,
                    cells
                        .into_iter()
                        .chain(scramble)
                        .chain(at_least.map(|moves| moves.to_string()))
                        .chain(link)
                        .map(|cell| inert(&cell).into_owned()),
                )?;
            }
            FormatName::Json => {
                let mut object = json!({ "board": self.show.line(puzzle, board)?, "length": length, "moves": names });
                scramble.into_iter().for_each(|scramble| object["scramble"] = json!(scramble));
                link.into_iter().for_each(|link| object["link"] = json!(link));
                if let Some(at_least) = at_least {
                    object["at_least"] = json!(at_least);
                    object["optimal"] = json!(unproved.is_none());
                }
                writeln!(out, "{object}")?;
            }
            _ => {
                let text = scramble.map_or_else(|| self.show.block(puzzle, board), Ok)?;
                writeln!(out, "{text}{}", link.map_or(String::new(), |link| format!("\t{link}")))?;
            }
        }
        Ok(())
    }
}

/// The board that a solution's moves, undone, make of the goal. Where the solution ends in another
/// holding, that is the same board in other colours.
fn as_scrambled(puzzle: &Puzzle, board: Board, outcome: Option<&Outcome>) -> Result<Board> {
    let (Some(Outcome::Solved(moves)) | Some(Outcome::Unproved { best: moves, .. })) = outcome
    else {
        return Ok(board);
    };
    if puzzle.boards_along(&board, moves)?.last() == Some(&puzzle.goal()) {
        return Ok(board);
    }
    let names = puzzle.scramble_names(&board, moves, Notation::Name)?;
    Ok(puzzle.scramble(&names.join(" "), Notation::Name)?.end)
}
