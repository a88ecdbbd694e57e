//! The commands of twsearch's scramble files, and of ksolve's.

use super::parser::Parser;
use super::record::Record;
use super::shapes::without_comment;
use super::window::{Line, MAX_BYTES, Stop, Window};
use crate::error::Error;
use crate::notation::Notation;
use crate::puzzle::Metric;
use crate::text::is_digits;

const BLOCKS: [&str; 6] =
    ["Scramble", "ScrambleState", "StartState", "ScrambleAlg", "RandomScramble", "MoveLimits"];

impl Parser<'_> {
    /// One of ksolve's settings. Its depth and its slack cannot make a shortest solution wrong, but
    /// another metric can.
    pub(super) fn ksolve_option(&mut self, _: Window, line: Line) -> Result<Option<usize>, Stop> {
        let metric = match without_comment(line.text).split_whitespace().collect::<Vec<_>>()[..] {
            ["MaxDepth" | "Slack", number] if is_digits(number) => {
                self.note_once(
                    "ksolve's MaxDepth and Slack were skipped; use --max-depth and --solutions",
                );
                return Ok(Some(line.end));
            }
            ["QTM"] => Metric::Step,
            ["HTM"] => Metric::Multi,
            _ => return Ok(None),
        };
        if self.settings.puzzle().is_some_and(|puzzle| puzzle.metric() != metric) {
            let message = format!(
                "a file cannot change the metric, so the scrambles below are not solved in this one; give --metric {metric}"
            );
            self.reject(line.text, message);
        }
        Ok(Some(line.end))
    }

    /// A block down to its `End`: a position, or moves, or something that only ksolve can do.
    pub(super) fn scramble_block(
        &mut self,
        window: Window,
        first: Line,
    ) -> Result<Option<usize>, Stop> {
        let opening = without_comment(first.text);
        let (kind, name) = opening.split_once(char::is_whitespace).unwrap_or((opening, ""));
        // `Scramble` alone is the header of a column.
        let is_a_block = BLOCKS.contains(&kind) && opening != "Scramble";
        let Some(puzzle) = self.settings.puzzle().filter(|_| is_a_block) else { return Ok(None) };
        let mut end = first.end;
        let body = loop {
            match window.line_at(end)?.filter(|line| line.end <= MAX_BYTES) {
                Some(line) if without_comment(line.text) == "End" => {
                    break first.end..std::mem::replace(&mut end, line.end);
                }
                Some(line) if !line.text.starts_with("Scramble") => end = line.end,
                _ => return Ok(None),
            }
        };
        let body = window.text[body].lines().map(without_comment).collect::<Vec<_>>().join(" ");
        let read = match kind {
            "MoveLimits" if body.trim().is_empty() => return Ok(Some(end)),
            "MoveLimits" => Err(Error::input(
                "ksolve's MoveLimits are not supported, so the scrambles below are solved without them; --moves can leave moves out",
            )),
            "RandomScramble" => Err(Error::input(
                "ksolve's RandomScramble gives no position to solve; `lookup scramble` draws one",
            )),
            "ScrambleAlg" => puzzle
                .scramble(&body, self.settings.scrambles.unwrap_or(Notation::Name))
                .map(|played| (played.end, None)),
            _ => puzzle
                .parse_tws_position(&window.text[..end])
                .map_err(|error| Error::input(format!("in this block, {error}"))),
        };
        self.label = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        self.has_board = true;
        self.has_grid = true;
        match read {
            Ok((board, own_puzzle)) => {
                let mut record = Record { line: self.line, board: Ok(board), extras: None };
                record.extras().puzzle = own_puzzle;
                self.deliver(record);
            }
            Err(cause) => self.reject_with(first.text, cause),
        }
        self.release_held();
        Ok(Some(end))
    }
}
