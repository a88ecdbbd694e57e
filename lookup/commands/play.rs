//! `lookup play`: the games, in a terminal or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, Result, bail};
use clap::Args;
use permtable::problem::Problem;

use super::Answer;
use crate::cli::text::{counted, printable};
use crate::game::{Depth, Game, ProblemChoice, Session, Status, with_game};
use crate::output::move_list;

const MAX_LINE_BYTES: u64 = 65_536;
const COMMANDS: &str = "Type a move, or hint, undo, reset, solve, help or quit.";

#[derive(Args)]
pub struct Options {
    /// Start from a random board this many moves from the goal
    #[arg(long, value_name = "N|max", conflicts_with = "from")]
    depth: Option<Depth>,

    #[command(flatten)]
    problem: ProblemChoice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        with_game!(&self.problem.game(true)?, |game| self.play(game, out))
    }

    fn play(&self, game: &impl Game, out: &mut dyn Write) -> Result<Answer> {
        let start = match (&self.problem.from, game.usual_start()) {
            (Some(text), _) => game.parse(text)?,
            (None, Some(start)) if self.depth.is_none() => start,
            (None, _) => game.scramble(self.depth)?,
        };
        let mut terminal =
            Terminal { game, session: Session::new(game, start), keys: keys(game), out };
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
        }
        Ok(if terminal.session.status() == Status::Lost { Answer::No } else { Answer::Yes })
    }
}

/// What to type for each move: its name if the names are numbers, else its number in the list.
fn keys(game: &impl Game) -> Vec<String> {
    let names = game.problem().moves();
    if names.iter().any(|name| name.parse::<i32>().is_ok()) {
        return names;
    }
    (1..=names.len()).map(|number| number.to_string()).collect()
}

struct Terminal<'a, G: Game> {
    game: &'a G,
    session: Session<'a, G>,
    keys: Vec<String>,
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
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).replace('\u{feff}', "")))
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
        let (names, labels) = (self.game.problem().moves(), self.game.labels());
        let exactly = [&self.keys, &names]
            .into_iter()
            .find_map(|list| list.iter().position(|name| name == word));
        let loosely =
            |list: &Vec<String>| list.iter().position(|name| name.eq_ignore_ascii_case(word));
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
        writeln!(self.out, "\n{heading}:\n{}", self.game.draw(self.session.state()))?;
        if let Some(message) = self.session.message()? {
            writeln!(self.out, "{message}")?;
        }
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let Some(fewest) = self.session.fewest()? else { return self.solve() };
        let prospects = self.session.prospects()?;
        let best =
            prospects.iter().find(|p| !p.loses && p.fewest.is_some_and(|left| left < fewest));
        let advice = match best {
            Some(best) => {
                format!("play {} ({})", self.keys[best.step], self.game.labels()[best.step])
            }
            None => "undo, since every best move from here repeats a position".to_owned(),
        };
        Ok(writeln!(self.out, "Hint: {advice}. The goal is {} away.", counted(fewest, "move"))?)
    }

    fn solve(&mut self) -> Result<()> {
        let Some(moves) = self.game.shortest(self.session.state())? else {
            return Ok(writeln!(self.out, "There is no solution from here. Try undo or reset.")?);
        };
        let keys = move_list(moves.iter().map(|&step| &self.keys[step]));
        writeln!(
            self.out,
            "A shortest solution from here, in {}: {keys}",
            counted(moves.len(), "move")
        )?;
        let labels = self.game.labels();
        for step in moves {
            writeln!(self.out, "{:>4}  {}", self.keys[step], labels[step])?;
        }
        Ok(())
    }
}
