//! The rules for a line that begins with a whole board.

use super::finding::{Fact, Finding, Place, Ruling};
use super::goals::GoalField;
use super::grids::is_size;
use super::record::Field;
use super::settings::Settings;
use super::shapes::{own_output, role_in_code, without_comment};

/// A board alone, or a line that `lookup batch` printed.
pub(super) fn whole_board(Place { settings, line, .. }: Place) -> Ruling {
    let content = without_comment(line.text);
    let (label, board, moves) = match own_output(line.text) {
        Some((board, moves)) => (None, board, moves),
        None if settings.is_board(content) => (role_in_code(content), content, ""),
        None => return Ok(None),
    };
    let label = label.map(|role| Fact::Label(Some(role)));
    let board = Fact::row(board, Vec::new(), answer_column(settings, moves));
    Ok(Some(Finding::new(line.end, label.into_iter().chain([board]))))
}

/// Two boards, with perhaps the puzzle's size before them and an arrow between.
pub(super) fn start_and_goal(Place { settings, line, .. }: Place) -> Ruling {
    let is_arrow = |word: &&str| ["->", "=>", "→", "to", "|", ";"].contains(word);
    let words: Vec<&str> =
        without_comment(line.text).split_whitespace().filter(|word| !is_arrow(word)).collect();
    for sized in (0..3.min(words.len()))
        .filter(|&sized| sized == 0 || is_size(settings, &words[..sized].join(" ")))
    {
        let (start, goal) = words[sized..].split_at((words.len() - sized) / 2);
        let (start, goal) = (start.join(" "), goal.join(" "));
        if settings.scrambles.is_none()
            && [&start, &goal].iter().all(|text| is_plain_board(settings, text))
        {
            let note = Fact::Note("two boards on a line were read as a start and its goal".into());
            let board = Fact::row(&start, vec![GoalField::certain(&goal)], Vec::new());
            return Ok(Some(Finding::new(line.end, [note, board])));
        }
    }
    Ok(None)
}

/// Where answers are graded, a board and then its moves.
pub(super) fn board_and_answer(Place { settings, line, .. }: Place) -> Ruling {
    let Some(puzzle) = settings.puzzle().filter(|_| settings.answers) else { return Ok(None) };
    let content = without_comment(line.text);
    // Tiles may be padded to a width, so a board has a few spaces for each of them.
    let most_cuts = 200.max(4 * puzzle.cells());
    let mut cuts = content.match_indices([' ', '\t', ':']).take(most_cuts).map(|(at, _)| at);
    Ok(cuts.find(|&at| is_plain_board(settings, &content[..at])).map(|cut| {
        let answer = answer_column(settings, content[cut + 1..].trim());
        Finding::new(line.end, [Fact::row(&content[..cut], Vec::new(), answer)])
    }))
}

/// Whether text is a board as it stands, with nothing to repair.
fn is_plain_board(settings: &Settings, text: &str) -> bool {
    settings.puzzle().is_some_and(|puzzle| puzzle.parse_board(text).is_ok())
}

pub(super) fn answer_column(settings: &Settings, moves: &str) -> Vec<(String, Field)> {
    Vec::from_iter(settings.answers.then(|| ("answer".to_owned(), Field::Text(moves.to_owned()))))
}
