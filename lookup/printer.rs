//! Writes what became of one board, as text, JSON or a picture.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use permtable::text::{counted, grouped};
use permtable::{Algorithm, Notation, Puzzle, picture};
use serde_json::{Value, json};

use crate::cli::note;
use crate::effort::summary;
use crate::output::Format;
use crate::style::{Join, Show};

pub struct Printer<'a> {
    /// The puzzle, in the colours that the board came in.
    pub puzzle: Puzzle,
    /// The board, as it is to be printed.
    pub board: String,
    pub notation: Notation,
    pub format: &'a Format<false, true>,
    pub show: Show,
    pub join: &'a Join,
    pub draws_steps: bool,
    /// Whether the number of solutions was asked for.
    pub counts: bool,
    pub is_quick: bool,
    /// The length of the solution that was to be shortened.
    pub given: Option<usize>,
    /// The lower bound that the search was told to go on from.
    pub assumed: Option<usize>,
    /// Whether a solution, or a search, has come out below that bound.
    pub has_refuted: AtomicBool,
}

impl Printer<'_> {
    pub fn moves(&self, found: &Algorithm) -> String {
        self.join.list(found.names(&self.puzzle, self.notation).unwrap_or_default())
    }

    /// `at_least` is the proved bound of a solution that may not be the shortest.
    pub fn solution(
        &self,
        out: &mut dyn Write,
        found: &Algorithm,
        at_least: Option<usize>,
    ) -> Result<()> {
        self.write(out, found, at_least)?;
        if !self.format.is_json() && (at_least.is_some() || self.given.is_some()) {
            out.flush()?;
            let length = counted(found.moves.len(), "move");
            let given = self
                .given
                .map_or(String::new(), |given| format!(" for the {} given", grouped(given)));
            note(match at_least {
                Some(least) => format!(
                    "note: that is {length}{given}; the shortest solution has at least {least}"
                ),
                None => format!("note: that is {length}{given}, and no solution is shorter"),
            });
        }
        Ok(())
    }

    fn write(&self, out: &mut dyn Write, found: &Algorithm, at_least: Option<usize>) -> Result<()> {
        let Self { puzzle, notation, .. } = self;
        let Algorithm { start, moves, .. } = found;
        self.compare_with_the_bound(moves.len());
        let after = || puzzle.boards_along(start, moves).map(|boards| boards.into_iter().skip(1));
        if self.format.is_svg() {
            return Ok(writeln!(out, "{}", picture::algorithm(puzzle, found, *notation)?)?);
        } else if self.format.is_json() {
            let mut object = self.solved(found, at_least)?;
            if self.draws_steps {
                object["steps"] =
                    after()?.map(|board| self.show.line(puzzle, &board)).collect::<Result<_>>()?;
            }
            return Ok(writeln!(out, "{object}")?);
        }
        writeln!(out, "{}", self.join.list(found.names(puzzle, *notation)?))?;
        if self.draws_steps {
            writeln!(out, "\n{}\n{}", found.opening(), self.show.drawing(puzzle, start)?)?;
            let mut before = start.clone();
            for (number, (&step, board)) in (1..).zip(moves.iter().zip(after()?)) {
                let name = puzzle.move_name(&before, step, *notation);
                let words = puzzle.move_in_words(&before, step, *notation);
                let words = words.map_or(String::new(), |words| format!(" ({words})"));
                let drawing = self.show.drawing(puzzle, &board)?;
                writeln!(out, "\nmove {number}: {name}{words}\n{drawing}")?;
                before = board;
            }
        }
        Ok(())
    }

    pub fn count(&self, out: &mut dyn Write, first: &Algorithm, count: u128) -> Result<()> {
        /// A `Value` cannot hold so large a number.
        #[derive(serde::Serialize)]
        struct Counted {
            #[serde(flatten)]
            solved: Value,
            count: u128,
        }
        self.compare_with_the_bound(first.moves.len());
        let line = if self.format.is_json() {
            serde_json::to_string(&Counted { solved: self.solved(first, None)?, count })?
        } else {
            count.to_string()
        };
        Ok(writeln!(out, "{line}")?)
    }

    pub fn unsolvable(&self, out: &mut dyn Write, reason: &str) -> Result<()> {
        let mut object = self.object("unsolvable");
        object["reason"] = json!(reason);
        let mut text = format!("unsolvable: {reason}");
        if self.counts {
            note(std::mem::replace(&mut text, "0".to_owned()));
            object["count"] = json!(0);
        }
        self.no_solution(out, &text, object)
    }

    /// `best` is the solution that was found meanwhile, if any.
    pub fn gave_up(
        &self,
        out: &mut dyn Write,
        at_least: usize,
        best: Option<&Algorithm>,
    ) -> Result<()> {
        self.compare_with_the_bound(at_least);
        let mut object = self.object("gave up");
        object["at_least"] = json!(at_least);
        if self.format.is_json() {
            object["best"] =
                json!(best.map(|best| best.names(&self.puzzle, self.notation)).transpose()?);
            self.assumption().inspect(|&assumed| object["assumed"] = json!(assumed));
        } else if let Some(best) = best {
            let best = summary(best, || self.moves(best));
            note(format!("note: the best that was found has {best}"));
        }
        let text = format!("gave up: a solution needs at least {}", counted(at_least, "move"));
        self.no_solution(out, &text, object)
    }

    fn compare_with_the_bound(&self, length: usize) {
        self.has_refuted.fetch_or(self.assumed.is_some_and(|bound| length < bound), Relaxed);
    }

    /// The bound that the result rests on.
    fn assumption(&self) -> Option<usize> {
        self.assumed.filter(|_| !self.has_refuted.load(Relaxed))
    }

    /// Says what became of the bound that the search was told to go on from.
    pub fn note_the_bound(&self) {
        let Some(bound) = self.assumed.map(|bound| counted(bound, "move")) else { return };
        note(match self.assumption() {
            Some(_) => format!(
                "note: it was assumed, and not proved, that a solution needs at least {bound}"
            ),
            None => format!("note: the bound of {bound} was not confirmed, so it was set aside"),
        });
    }

    fn no_solution(&self, out: &mut dyn Write, text: &str, object: Value) -> Result<()> {
        // A picture's file must hold nothing else.
        if self.format.is_svg() {
            note(text);
            return Ok(());
        }
        Ok(self.format.print(out, text, object)?)
    }

    fn object(&self, status: &str) -> Value {
        json!({ "board": self.board, "status": status, "length": null, "moves": null })
    }

    fn solved(&self, found: &Algorithm, at_least: Option<usize>) -> Result<Value> {
        let length = found.moves.len();
        let mut object = self.object("solved");
        object["length"] = json!(length);
        object["moves"] = json!(found.names(&self.puzzle, self.notation)?);
        if self.is_quick {
            object["at_least"] = json!(at_least.unwrap_or(length));
            object["optimal"] = json!(at_least.is_none());
        }
        self.given.inspect(|&given| object["given"] = json!(given));
        self.assumption().inspect(|&assumed| object["assumed"] = json!(assumed));
        Ok(object)
    }
}
