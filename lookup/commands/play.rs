//! `lookup play`: the games, in a terminal or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, Result, bail};
use clap::Args;
use permtable::game::{Deal, Game, Mover, Session, Status, with_game};
use permtable::input::decoded;
use permtable::problem::Problem;
use permtable::text::{counted, printable};
use permtable::{Depths, Outcome};

use super::Answer;
use crate::cli::work::is_interrupted;
use crate::problem::ProblemChoice;
use crate::style::{Join, is_coloured};
use crate::tables::{AFTER_THE_USUAL, Bounds};

const MAX_LINE_BYTES: u64 = 65_536;
const COMMANDS: &str = "Type a move, or hint, undo, reset, solve, help or quit.";

#[derive(Args)]
#[command(next_display_order = AFTER_THE_USUAL)]
pub struct Options {
    /// Start from a random board this many moves from the goal
    #[arg(long, value_name = "N|max", conflicts_with_all = ["from", "scramble"])]
    depth: Option<Depths>,

    #[command(flatten)]
    bounds: Bounds,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    pub problem: ProblemChoice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let (game, from) = self.problem.game()?;
        with_game!(&game, |game| self.play(game, from, out))
    }

    fn play(&self, game: &impl Game, from: Option<String>, out: &mut dyn Write) -> Result<Answer> {
        let start = match (&from, game.usual_start()) {
            (Some(text), _) => game.parse(text)?,
            (None, Some(start)) if self.depth.is_none() => start,
            (None, _) => self
                .bounds
                .run(|control| game.scramble(self.depth.map_or(Deal::Any, Deal::At), control))?,
        };
        let mut terminal = Terminal {
            game,
            session: Session::new(game, start),
            keys: game.keys(),
            bounds: self.bounds,
            join: &self.join,
            out,
        };
        terminal.help()?;
        terminal.show()?;
        while terminal.session.status() == Status::Playing {
            match terminal.read_line()?.as_deref().map(str::trim) {
                None => break,
                Some(line)
                    if ["quit", "q", "exit"].iter().any(|word| line.eq_ignore_ascii_case(word))
                        && terminal.step_named(line).is_none() =>
                {
                    break;
                }
                Some(line) => terminal.obey(line)?,
            }
            if is_interrupted() {
                break;
            }
        }
        Ok(if terminal.session.status() == Status::Lost { Answer::No } else { Answer::Yes })
    }
}

struct Terminal<'a, G: Game> {
    game: &'a G,
    session: Session<'a, G>,
    keys: Vec<String>,
    bounds: Bounds,
    join: &'a Join,
    out: &'a mut dyn Write,
}

impl<G: Game> Terminal<'_, G> {
    fn read_line(&mut self) -> Result<Option<String>> {
        let mut input = io::stdin().lock();
        if input.is_terminal() {
            write!(self.out, "> ")?;
        }
        self.out.flush()?;
        let mut line = Vec::new();
        let read = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        if read.context("cannot read the input")? as u64 == MAX_LINE_BYTES {
            bail!("a line of input may have at most {MAX_LINE_BYTES} bytes");
        }
        Ok((!line.is_empty()).then(|| decoded(line)).transpose()?)
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        match line.to_lowercase().as_str() {
            _ if self.step_named(line).is_some() => self.make_moves(&[line]),
            "" => Ok(()),
            "help" | "?" => self.help(),
            "hint" => self.hint(),
            "solve" => self.solve(),
            "undo" if !self.session.undo() => Ok(writeln!(self.out, "There is no move to undo.")?),
            "undo" => self.show(),
            "reset" => {
                self.session.reset();
                self.show()
            }
            _ => {
                let words = line.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty());
                self.make_moves(&words.collect::<Vec<_>>())
            }
        }
    }

    fn step_named(&self, word: &str) -> Option<usize> {
        let names = self.game.problem().moves();
        let labels = self.game.labels();
        let numbers = Vec::from_iter(
            (1..=names.len())
                .filter(|_| !self.keys.iter().any(|key| key.parse::<i32>().is_ok()))
                .map(|number| number.to_string()),
        );
        let exactly = [&self.keys, &names, &numbers]
            .into_iter()
            .find_map(|list| list.iter().position(|name| name == word));
        let loosely = |list: &Vec<String>| {
            list.iter().position(|name| self.game.ignores_case() && name.eq_ignore_ascii_case(word))
        };
        exactly.or_else(|| loosely(&names)).or_else(|| loosely(&labels))
    }

    /// A line with a mistyped word plays none of its moves.
    fn make_moves(&mut self, words: &[&str]) -> Result<()> {
        let steps: Result<Vec<usize>, &str> =
            words.iter().map(|&word| self.step_named(word).ok_or(word)).collect();
        match steps {
            Err(word) => writeln!(self.out, "`{}` is not a move. {COMMANDS}", printable(word))?,
            Ok(steps) => {
                for step in steps {
                    if self.session.status() != Status::Playing {
                        break;
                    } else if let Err(why) = self.session.play(step) {
                        return Ok(writeln!(self.out, "{why}")?);
                    }
                    self.show()?;
                }
            }
        }
        Ok(())
    }

    fn help(&mut self) -> Result<()> {
        writeln!(self.out, "{}\n\nMoves:", self.game.rules())?;
        for (key, label) in self.keys.iter().zip(self.game.labels()) {
            writeln!(self.out, "{key:>4}  {label}")?;
        }
        Ok(writeln!(self.out, "\n{COMMANDS}")?)
    }

    fn show(&mut self) -> Result<()> {
        let heading = match self.session.moves_made() {
            0 => "Start".to_owned(),
            made => format!("After {}", counted(made, "move")),
        };
        writeln!(
            self.out,
            "\n{heading}:\n{}",
            self.game.draw(self.session.state(), is_coloured())
        )?;
        if let Some(message) =
            self.bounds.run(|control| self.session.message(Mover::Person, control))?
        {
            writeln!(self.out, "{message}")?;
        }
        Ok(())
    }

    /// A way to win; and if it may not be the shortest, a bound on that. Where there is none, the
    /// player is told why.
    fn solution(&mut self) -> Result<Option<(Vec<usize>, Option<usize>)>> {
        self.out.flush()?;
        match self.bounds.run(|control| self.session.good_solution(control))? {
            Outcome::Solved(moves) => return Ok(Some((moves, None))),
            Outcome::Unproved { best, at_least } => return Ok(Some((best, Some(at_least)))),
            Outcome::Unsolvable(_) => {
                writeln!(self.out, "There is no solution from here. Try undo or reset.")?;
            }
            stopped => {
                let away = counted(stopped.at_least().unwrap_or(1), "move");
                writeln!(self.out, "The search gave up. The goal is at least {away} away.")?;
            }
        }
        Ok(None)
    }

    fn hint(&mut self) -> Result<()> {
        let Some((moves, at_least)) = self.solution()? else { return Ok(()) };
        let key = &self.keys[moves[0]];
        let label = &self.game.labels()[moves[0]];
        let away = counted(moves.len(), "move");
        let outlook = match at_least {
            None => format!("The goal is {away} away."),
            Some(at_least) => format!(
                "That leads home in {away}, which may not be the fewest; it takes at least {at_least}."
            ),
        };
        Ok(writeln!(self.out, "Hint: play {key} ({label}). {outlook}")?)
    }

    fn solve(&mut self) -> Result<()> {
        let Some((moves, at_least)) = self.solution()? else { return Ok(()) };
        let keys = self.join.list(moves.iter().map(|&step| &self.keys[step]));
        let kind = at_least.map_or("A shortest solution".to_owned(), |moves| {
            format!("The shortest needs at least {moves}. A good solution")
        });
        writeln!(self.out, "{kind} from here, in {}: {keys}", counted(moves.len(), "move"))?;
        let labels = self.game.labels();
        for step in moves {
            writeln!(self.out, "{:>4}  {}", self.keys[step], labels[step])?;
        }
        Ok(())
    }
}
