//! The commands of twsearch's scramble files, and of ksolve's.

use super::finding::{Fact, Finding, Place, Ruling};
use super::shapes::without_comment;
use crate::error::Error;
use crate::notation::{Notation, parse_tws_position};
use crate::puzzle::Metric;
use crate::text::is_digits;

const BLOCKS: [&str; 6] =
    ["Scramble", "ScrambleState", "StartState", "ScrambleAlg", "RandomScramble", "MoveLimits"];

/// One of ksolve's settings. Its depth and its slack cannot make a shortest solution wrong, but
/// another metric can.
pub(super) fn ksolve_option(Place { settings, line, .. }: Place) -> Ruling {
    let metric = match without_comment(line.text).split_whitespace().collect::<Vec<_>>()[..] {
        ["MaxDepth" | "Slack", number] if is_digits(number) => {
            let note = "ksolve's MaxDepth and Slack were skipped; use --max-depth and --solutions";
            return Ok(Some(Finding::new(line.end, [Fact::Note(note.to_owned())])));
        }
        ["QTM"] => Metric::Step,
        ["HTM"] => Metric::Multi,
        _ => return Ok(None),
    };
    let differs = settings.puzzle().is_some_and(|puzzle| puzzle.metric() != metric);
    let message = format!(
        "a file cannot change the metric, so the scrambles below are not solved in this one; give --metric {metric}"
    );
    Ok(Some(Finding::new(line.end, differs.then(|| Fact::fault(line.text, message)))))
}

/// A block down to its `End`: a position, or moves, or something that only ksolve can do.
pub(super) fn scramble_block(Place { settings, unread, line: first, .. }: Place) -> Ruling {
    let opening = without_comment(first.text);
    let (kind, name) = opening.split_once(char::is_whitespace).unwrap_or((opening, ""));
    // `Scramble` alone is the header of a column.
    let is_a_block = BLOCKS.contains(&kind) && opening != "Scramble";
    let Some(puzzle) = settings.puzzle().filter(|_| is_a_block) else { return Ok(None) };
    let mut end = first.end;
    let body = loop {
        match unread.line_at(end)?.filter(|line| line.end <= unread.most_bytes) {
            Some(line) if without_comment(line.text) == "End" => {
                break first.end..std::mem::replace(&mut end, line.end);
            }
            Some(line) if !line.text.starts_with("Scramble") => end = line.end,
            _ => return Ok(None),
        }
    };
    let body = unread.text[body].lines().map(without_comment).collect::<Vec<_>>().join(" ");
    let read = match kind {
        "MoveLimits" if body.trim().is_empty() => return Ok(Some(Finding::idle(end))),
        "MoveLimits" => Err(Error::input(
            "ksolve's MoveLimits are not supported, so the scrambles below are solved without them; --moves can leave moves out",
        )),
        "RandomScramble" => Err(Error::input(
            "ksolve's RandomScramble gives no position to solve; `lookup scramble` draws one",
        )),
        "ScrambleAlg" => puzzle
            .scramble(&body, settings.scrambles.unwrap_or(Notation::Name))
            .map(|played| (played.end, None)),
        _ => parse_tws_position(puzzle, &unread.text[..end])
            .map_err(|error| Error::input(format!("in this block, {error}"))),
    };
    let label = Fact::Label(Some(name.trim().to_owned()).filter(|name| !name.is_empty()));
    let position = match read {
        Ok((board, own_puzzle)) => Fact::Position(board, own_puzzle),
        Err(cause) => Fact::error(first.text, cause),
    };
    let facts = [label, Fact::NoHeaderFollows, Fact::SpansLines, position, Fact::NoGoalFollows];
    Ok(Some(Finding::new(end, facts)))
}
