//! What a line or a name looks like, whatever the puzzle.

use crate::notation::{is_decoration, without_colours};

pub(super) const OPENERS: [char; 3] = ['[', '{', '('];
pub(super) const CLOSERS: [char; 3] = [']', '}', ')'];
const LOOSE_GOALS: [&str; 4] = ["target", "final", "end", "destination"];

/// Whether a line begins with what a spreadsheet shows for a formula that failed, in any of its
/// languages: `#N/A`, `#REF!`, `#NV`, `#¿NOMBRE?`.
pub(super) fn is_error_value(line: &str) -> bool {
    let cell = line.split(['\t', ';', ',', '|']).next().unwrap_or_default().trim();
    cell.strip_prefix('#').is_some_and(|code| {
        let is_a_code = code.contains(char::is_uppercase)
            && !code.contains(|c: char| c.is_lowercase() || c.is_whitespace());
        let is_not_available = code == "NV" || code.contains('/') && code.chars().count() == 3;
        is_a_code && (code.ends_with(['!', '?']) || is_not_available)
    })
}

pub(super) fn is_comment(line: &str) -> bool {
    let is_marked =
        |line: &str| line.starts_with('#') && !is_error_value(line) || line.starts_with("//");
    let line = line.trim_start();
    is_marked(line) || line.starts_with('\x1b') && is_marked(without_colours(line).trim_start())
}

pub(super) fn without_comment(line: &str) -> &str {
    if is_comment(line) {
        return "";
    }
    let marks = line.match_indices('#').chain(line.match_indices("//")).map(|(at, _)| at);
    let after_space = marks.filter(|&at| line[..at].ends_with(char::is_whitespace));
    line[..after_space.min().unwrap_or(line.len())].trim()
}

/// Nothing but separators, a rule, or the fence of a Markdown code block.
pub(super) fn is_empty(line: &str) -> bool {
    if let Some(language) = line.trim().strip_prefix("```") {
        return ["", "text", "txt", "csv", "tsv", "json", "jsonl"].contains(&language);
    }
    line.chars().all(is_filler) || is_rule(line)
}

/// `+---+`, the edge of a box, or what LaTeX puts around a matrix.
pub(super) fn is_rule(line: &str) -> bool {
    let is_ruled = (line.contains("---") || line.contains("==="))
        && line.chars().all(|c| is_filler(c) || "+-=:".contains(c));
    is_ruled || is_decoration(line)
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || ",;|\"\u{feff}\u{1a}".contains(c)
}

/// Whether a line such as `board = [` goes on below.
pub(super) fn is_left_open(line: &str) -> bool {
    line.matches(OPENERS).count() > line.matches(CLOSERS).count()
        && (line.starts_with(OPENERS) || line.contains(['=', ':']) || line.contains("(["))
}

/// The board and the moves of a line that `lookup batch` printed.
pub(super) fn own_output(line: &str) -> Option<(&str, &str)> {
    let fields: Vec<&str> = line.splitn(5, '\t').collect();
    let is_labelled = fields.len() == 4 && fields[3].starts_with("# ");
    match fields[..fields.len() - usize::from(is_labelled)] {
        [board, "unsolvable"] | [board, "unsolvable", ""] => Some((board, "")),
        [board, "error", cause] if cause.starts_with("line ") => Some((board, "")),
        [board, "gave up", bound] if bound.starts_with("at least ") => Some((board, "")),
        [board, length, moves] if length.parse::<u32>().is_ok() && moves.starts_with('[') => {
            Some((board, moves))
        }
        _ => None,
    }
}

/// `goal`, `Goal state`, `final_board`, `targetState 2`, or Kaggle's `solution_state`.
pub(super) fn names_a_goal(name: &str) -> bool {
    has_role(name, &["goal", "solutionstate", "solvedstate"]) || has_role(name, &LOOSE_GOALS)
}

/// Whether a name is a bare `end` or the like, which may be that of a goal or of anything else.
pub(super) fn is_an_ambiguous_goal_name(name: &str) -> bool {
    let word = name.trim_matches(|c: char| !c.is_alphabetic());
    LOOSE_GOALS.iter().any(|loose| word.eq_ignore_ascii_case(loose))
}

pub(super) fn names_a_start(name: &str) -> bool {
    has_role(name, &["starting", "start", "initial", "init", "source"])
}

/// In `goal = […]` or `start([…]).`, the name gives the board's role.
pub(super) fn role_in_code(code: &str) -> Option<String> {
    let (name, _) = code.split_once(['=', '('])?;
    let name = name.split('[').next().unwrap_or(name).trim();
    (names_a_goal(name) || names_a_start(name)).then(|| name.to_owned())
}

fn has_role(name: &str, roles: &[&str]) -> bool {
    const EMPTY_WORDS: [&str; 13] = [
        "configuration",
        "position",
        "puzzle",
        "matrix",
        "state",
        "board",
        "grid",
        "const",
        "the",
        "int",
        "let",
        "var",
        "is",
    ];
    let letters: String =
        name.chars().take(60).filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    let is_empty_talk = |mut text: &str| {
        while let Some(rest) = EMPTY_WORDS.iter().find_map(|word| text.strip_prefix(word)) {
            text = rest;
        }
        text.is_empty()
    };
    roles
        .iter()
        .filter_map(|role| letters.split_once(role))
        .any(|(before, after)| is_empty_talk(before) && is_empty_talk(after))
}
