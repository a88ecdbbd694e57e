//! Reads the sheet that a form gives: a row for each student, and a column for each exercise.

use super::record::{Field, Record};
use super::source::Source;
use crate::delimited;
use crate::error::Error;
use crate::puzzle::{Board, Puzzle};
use crate::text::{counted, move_list, quoted};

/// Forms add such columns beside each question.
const MARKINGS: [&str; 4] = ["points - ", "feedback - ", "[score]", "[feedback]"];
/// A header with one of these words before a number names that exercise.
const EXERCISE_WORDS: [&str; 10] =
    ["exercise", "ex", "question", "q", "board", "puzzle", "problem", "task", "answer", "no"];
const ADVICE: &str = "head each answer's column with its board, or as `Exercise 1`";
const STUDENT_WORDS: [&str; 4] = ["name", "student", "mail", "user"];

/// The columns that say who a student is.
pub fn names_a_student(column: &str) -> bool {
    STUDENT_WORDS.iter().any(|word| column.to_lowercase().contains(word))
}

/// A record for each student and exercise. It has the student's own columns, `exercise` and `answer`.
pub(super) fn records(
    source: &mut Source,
    puzzle: &Puzzle,
    key: &[Board],
) -> Result<Vec<Record>, Error> {
    source.fill_to_the_end()?;
    let fault = |message: String| Error::input(message).in_input(source.name());
    // A title has one cell. Any fuller row must be the header, or a student could be taken for it.
    let is_header = |names: &[String]| {
        names.iter().filter(|name| !name.is_empty()).count() > 1
            || exercise_columns(names, puzzle, key).is_ok()
    };
    let (header, rows) = delimited::sheet(source.text(), is_header)
        .ok_or_else(|| fault(format!("there is no header; {ADVICE}")))?;
    let answers = exercise_columns(&header, puzzle, key).map_err(fault)?;

    let mut records = Vec::new();
    for row in rows {
        let line = row.position().map_or(0, csv::Position::line);
        if row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(fault(format!(
                "line {line} has more cells than the header; put quotes round an answer that has commas"
            )));
        }
        let column = |name: &str, at: usize| {
            (name.to_owned(), Field::Text(row.get(at).unwrap_or_default().to_owned()))
        };
        let is_ours = |name: &str| ["exercise", "answer"].contains(&name.to_lowercase().as_str());
        let own = Vec::from_iter(
            (0..header.len())
                .filter(|at| !answers.contains(at) && !is_ours(&header[*at]))
                .map(|at| column(&header[at], at)),
        );
        let student = own
            .iter()
            .filter(|(name, _)| names_a_student(name))
            .map(|(_, field)| field.text())
            .find(|text| !text.is_empty());
        let student = student.map_or(format!("line {line}"), String::from);
        for (number, (&at, board)) in (1..).zip(answers.iter().zip(key)) {
            let columns = own
                .iter()
                .cloned()
                .chain([
                    ("exercise".to_owned(), Field::Json(number.to_string())),
                    column("answer", at),
                ])
                .collect();
            let mut record = Record { columns, ..Record::new(line, Ok(board.clone())) };
            record.extras().label = Some(format!("{student}, exercise {number}"));
            records.push(record);
        }
    }
    Ok(records)
}

/// For each exercise, the one column whose header has its board, or else its number.
fn exercise_columns(
    header: &[String],
    puzzle: &Puzzle,
    key: &[Board],
) -> Result<Vec<usize>, String> {
    let bare = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
    let boards = Vec::from_iter(key.iter().map(|board| bare(&puzzle.format_board(board))));
    let exercise = |name: &String| {
        let (name, bare_name) = (name.to_lowercase(), bare(name));
        let digits = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
        let before =
            name[..digits].split(|c: char| !c.is_alphabetic()).rfind(|word| !word.is_empty());
        let number = name[digits..]
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .and_then(|digits| digits.parse::<usize>().ok());
        let by_number = number
            .filter(|_| before.is_none_or(|word| EXERCISE_WORDS.contains(&word)))
            .and_then(|number| number.checked_sub(1));
        let by_board = Vec::from_iter((0..key.len()).filter(|&at| bare_name.contains(&boards[at])));
        let found = by_number
            .filter(|at| by_board.is_empty() || by_board.contains(at))
            .or(by_board.first().copied());
        found.filter(|_| !MARKINGS.iter().any(|marking| name.contains(marking)))
    };
    let exercises = Vec::from_iter(header.iter().map(exercise));

    if let Some(at) = exercises.iter().position(|&exercise| exercise >= Some(key.len())) {
        return Err(format!(
            "there is a column {}, but the key has only {}",
            quoted(&header[at]),
            counted(key.len(), "exercise")
        ));
    }
    let column = |wanted: usize| match Vec::from_iter(
        (0..header.len()).filter(|&at| exercises[at] == Some(wanted)),
    )[..]
    {
        [at] => Ok(at),
        [] => Err(format!(
            "no column of {} is for exercise {}; {ADVICE}",
            move_list(header.iter().take(12).map(|name| quoted(name))),
            wanted + 1
        )),
        [first, second, ..] => Err(format!(
            "{} and {} are both for exercise {}; {ADVICE}",
            quoted(&header[first]),
            quoted(&header[second]),
            wanted + 1
        )),
    };
    (0..key.len()).map(column).collect()
}
