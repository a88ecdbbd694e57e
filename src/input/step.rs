//! Hands the text at hand to the rules for lines, rows or lists, and ends the file.

use super::parser::{Mode, Parser, Skip};
use super::record::{Record, Rejected};
use super::window::{Stop, Window};
use crate::error::Error;
use crate::text::counted;

impl Parser<'_> {
    /// Reads what is at the start of the window, and gives the number of bytes taken.
    pub fn step(&mut self, window: Window, wanted: usize) -> Result<usize, Stop> {
        if window.text.is_empty() {
            return Err(Stop::NeedMore);
        }
        let taken = match (&mut self.skip, &self.mode) {
            (Some(skip), _) => {
                let line_end = window.text.find('\n');
                let end = match skip {
                    Skip::Line => line_end.map(|end| end + 1),
                    Skip::Element(scanner) => scanner
                        .end(&window.text[..line_end.unwrap_or(window.text.len())])
                        .or(line_end),
                };
                self.skip.take_if(|_| end.is_some());
                end.unwrap_or(window.text.len())
            }
            (None, Mode::Lines) => match self.clean_lines(window.text, wanted) {
                0 => self.line_step(window)?,
                taken => return Ok(taken),
            },
            (None, Mode::Table(_)) => self.row_step(window)?,
            (None, Mode::List(_)) => self.element_step(window)?,
        };
        self.line += memchr::memchr_iter(b'\n', &window.text.as_bytes()[..taken]).count() as u64;
        Ok(taken)
    }

    pub fn finish(&mut self) {
        self.release_held();
        if let Mode::List(opened) = self.mode {
            self.reject(
                "",
                format!("the list from line {opened} is never closed; is the file cut short?"),
            );
        }
        if let Some((line, boards)) = self.announced.filter(|&(_, boards)| boards != self.delivered)
        {
            let cause = Error::input(format!(
                "this is no board, and no count of the {} below it",
                counted(self.delivered, "board")
            ));
            self.records.push(Record {
                line,
                board: Err(Rejected::new(&boards.to_string(), cause)),
                extras: None,
            });
        }
        self.release_held();
    }
}
