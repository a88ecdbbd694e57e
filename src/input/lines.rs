//! What to make of a line. The rules are tried in order, and the first that fits takes it.

use super::brackets::{opens_list, value};
use super::finding::{Fact, Finding, Place, Ruling, Seen};
use super::grids::{grid, net, size_line};
use super::header::{find_header, may_be_header, numbered_header};
use super::labels::{count_line, label_above, labelled_board, next_row_number};
use super::one_line::{answer_column, board_and_answer, start_and_goal, whole_board};
use super::scramble_files::{ksolve_option, scramble_block};
use super::settings::Settings;
use super::shapes::{is_empty, is_left_open, without_comment};
use super::timers::timer_line;
use super::unread::{Stop, Unread};

pub(super) type Rule = fn(Place) -> Ruling;

/// The rules that are sure of their lines, and so come before the search for a header.
const BEFORE_A_HEADER: [Rule; 10] = [
    numbered_header,
    whole_board,
    timer_line,
    ksolve_option,
    net,
    start_and_goal,
    size_line,
    grid,
    count_line,
    scramble_block,
];
/// The rules for a line with words on it, which could as well have been a header.
const AFTER_A_HEADER: [Rule; 3] = [labelled_board, label_above, board_and_answer];

/// What the first unread line is, with any lines that belong to it.
pub(super) fn line(settings: &Settings, seen: &Seen, unread: Unread) -> Result<Finding, Stop> {
    let opens_value = unread.text.trim_start_matches([' ', '\t']).starts_with(['[', '{']);
    let Some(line) = unread.line_at(0)? else {
        return match opens_value || opens_list(settings, unread.within_limit()) {
            true => value(settings, seen, unread),
            false => Ok(Finding::long_line(unread)),
        };
    };
    let place = Place { settings, seen, unread, line };
    let content = without_comment(line.text);
    if is_empty(line.text) || is_empty(content) && !may_be_header(place, line.text) {
        return Ok(Finding::idle(line.end));
    } else if settings.puzzle().is_none() {
        return line_of_answers(place);
    } else if settings.column.is_none()
        && let Some(finding) = first_of(&BEFORE_A_HEADER, place)?
    {
        return Ok(finding);
    } else if opens_value || opens_list(settings, content) {
        return value(settings, seen, unread);
    } else if let Some(finding) = find_header(place)? {
        return Ok(finding);
    } else if is_empty(content) {
        return Ok(Finding::idle(line.end));
    } else if is_left_open(content) {
        return value(settings, seen, unread);
    }
    // A line that no rule knows is read as a board, so that the error says what is wrong with it.
    let mut finding = first_of(&AFTER_A_HEADER, place)?
        .unwrap_or_else(|| Finding::new(line.end, [Fact::board(content)]));
    // A numbered row with a slip in it still counts.
    finding.facts.extend(next_row_number(place).map(Fact::RowNumber));
    Ok(finding)
}

fn first_of(rules: &[Rule], place: Place) -> Ruling {
    rules.iter().find_map(|rule| rule(place).transpose()).transpose()
}

/// Where no board need be given, a line is a header, an object, or just an answer.
fn line_of_answers(place: Place) -> Result<Finding, Stop> {
    let Place { settings, seen, unread, line } = place;
    let opening: String = unread.within_limit().split_whitespace().take(2).collect();
    if opening.starts_with('{') || opening.starts_with("[{") {
        return value(settings, seen, unread);
    } else if let Some(finding) = find_header(place)? {
        return Ok(finding);
    } else if !seen.has_board && settings.names_the_answers(line.text) {
        return Ok(Finding::idle(line.end));
    }
    let with_state = line.text.split_once('\t').filter(|(state, _)| settings.is_board(state));
    let (state, moves) = with_state.unwrap_or(("", line.text));
    Ok(Finding::new(line.end, [Fact::row(state, Vec::new(), answer_column(settings, moves))]))
}
