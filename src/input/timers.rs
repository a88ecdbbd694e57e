//! What cubers' timers write around a scramble.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::finding::{Fact, Finding, Place, Ruling};
use super::record::Field;
use crate::error::Error;
use crate::puzzle::CSTIMER_MINX;
use crate::text::{is_digits, json_fault, quoted};

/// csTimer sets a solve's number and time, its scramble and its date apart by this.
const GAP: &str = "   ";

pub(super) fn begins_an_export(bytes: &[u8]) -> bool {
    let numbered = bytes.strip_prefix(b"{\"session").and_then(<[u8]>::first);
    numbered.is_some_and(u8::is_ascii_digit) || bytes.starts_with(b"{\"properties\":{")
}

/// csTimer's export, which is one line of JSON, as CSV with a row for each solve.
pub(super) fn export_as_csv(json: impl std::io::Read) -> Result<Vec<u8>, Error> {
    #[derive(Deserialize)]
    struct Export {
        #[serde(default)]
        properties: Value,
        #[serde(flatten)]
        sessions: IndexMap<String, Value>,
    }
    let fault =
        |cause: String| Error::input(format!("this is not a whole export of csTimer: {cause}"));
    let export: Export = serde_json::from_reader(std::io::BufReader::new(json))
        .map_err(|error| fault(json_fault(&error)))?;
    let about: Value =
        serde_json::from_str(export.properties["sessionData"].as_str().unwrap_or(""))
            .unwrap_or_default();
    let mut rows = vec![["scramble", "session", "event", "millis", "comment"].map(String::from)];
    for (key, solves) in &export.sessions {
        let session = key.trim_start_matches("session");
        let event = about[session]["opt"]["scrType"].as_str().unwrap_or("333");
        for solve in
            solves.as_array().ok_or_else(|| fault(format!("{} is no list", quoted(key))))?
        {
            let text = |at: usize| solve[at].as_str().unwrap_or_default();
            // These events have their own names for some sides, which a scramble need not give away.
            let scramble = match ["klmso", "mgmso", "mgmo"].contains(&event) {
                true => CSTIMER_MINX.translated(text(1)),
                false => text(1).to_owned(),
            };
            rows.push(
                [&scramble, session, event, &solve[0][1].to_string(), text(2)].map(String::from),
            );
        }
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| csv.write_record(row))
        .map_err(|error| fault(error.to_string()))?;
    csv.into_inner().map_err(|error| fault(error.to_string()))
}

/// A line of csTimer's statistics: the heading down to `Time List:`, or a numbered solve.
pub(super) fn timer_line(Place { settings, unread, line, .. }: Place) -> Ruling {
    const MOST_HEADING_LINES: usize = 100;
    // A list that is copied from the timer's page keeps its gaps as no-break spaces.
    let spaced = |text: &str| text.replace('\u{a0}', " ");
    let text = spaced(line.text);
    let Some([number, time, rest]) = numbered_solve(&text) else {
        if !begins_a_heading(&text) {
            return Ok(None);
        }
        let mut end = line.end;
        for _ in 0..MOST_HEADING_LINES {
            match unread.line_at(end)? {
                Some(next) if numbered_solve(&spaced(next.text)).is_some() => {
                    return Ok(Some(Finding::idle(end)));
                }
                Some(next) if !settings.is_board(next.text) => end = next.end,
                _ => break,
            }
        }
        return Ok(None);
    };
    // A time of whole seconds could be a move, in a puzzle whose moves are numbers.
    let figure = time.split('[').next().unwrap_or_default().trim_start_matches('(');
    let is_a_time = figure.contains('.')
        || figure.starts_with("DNF")
        || figure.starts_with(|c: char| c.is_ascii_digit()) && !settings.is_board(time);
    if settings.scrambles.is_none() || !is_a_time {
        return Ok(None);
    }
    let scramble = rest.split_once('@').map_or(rest, |(scramble, _date)| scramble);
    let column = |name: &str, text: &str| (name.to_owned(), Field::Text(text.to_owned()));
    let columns = vec![column("solve", number), column("time", time)];
    Ok(Some(Finding::new(line.end, [Fact::row(scramble, Vec::new(), columns)])))
}

/// In each of csTimer's languages the first line has the timer's name, or the word for a timer.
/// The Turkish heading misspells the name as `cstmier`.
fn begins_a_heading(line: &str) -> bool {
    let line = line.to_lowercase();
    ["cstimer", "cstmier", "časovačem"].iter().any(|name| line.contains(name))
}

/// Splits a solve of csTimer's list into its number, its time and the rest of the line. The time
/// may end in a comment, in square brackets, which may have gaps of its own.
fn numbered_solve(line: &str) -> Option<[&str; 3]> {
    let (number, rest) = line.split_once(". ").filter(|(number, _)| is_digits(number))?;
    let ends_the_time =
        |&at: &usize| !rest[..at].contains('[') || rest[..at].trim_end_matches(')').ends_with(']');
    let gap = rest.match_indices(GAP).map(|(at, _)| at).find(ends_the_time)?;
    Some([number, &rest[..gap], &rest[gap + GAP.len()..]])
}
