//! What people call puzzles and their goals: "24-puzzle", where a command has `slide-5x5`.

use super::definition::with_goal_written;
use super::families::{self, FAMILIES};
use crate::puzzle::{Metric, NamedGoal, Puzzle};

/// A longer goal would not fit on a tab.
const LONGEST_GOAL: usize = 24;

/// The name and the title of each puzzle that is offered in a list.
pub(crate) fn menu() -> impl Iterator<Item = (&'static str, String)> {
    let names = FAMILIES.iter().flat_map(|family| family.usual);
    names.filter_map(|&name| Some((name, families::title(name)?)))
}

/// The name of the puzzle on the menu that has this title; or else of the first that has this word
/// in its title or its name, as "Loopover", "pancakes" and "3x3x3" are.
pub(crate) fn usual_puzzle_called(text: &str) -> Option<&'static str> {
    let plain = |text: &str| text.trim().to_lowercase().replace('×', "x");
    let wanted = plain(text);
    let has_the_word = |(name, title): &(&str, String)| {
        plain(title).split(' ').chain(name.split('-')).any(|word| word == wanted)
    };
    // A size such as "3x3" fits several puzzles that have nothing else in common.
    let is_a_size = wanted.starts_with(|c: char| c.is_ascii_digit());
    let is_ambiguous = is_a_size && menu().filter(has_the_word).count() > 1;
    let by_word = menu().find(has_the_word).filter(|_| !is_ambiguous);
    menu().find(|(_, title)| plain(title) == wanted).or(by_word).map(|(name, _)| name)
}

impl NamedGoal {
    pub fn title(&self) -> &str {
        self.title.unwrap_or(&self.name)
    }
}

/// The goal that its definition names, if it now has one of those.
pub(crate) fn named_goal(puzzle: &Puzzle) -> Option<&NamedGoal> {
    let is_its = |goal: &&NamedGoal| {
        with_goal_written(puzzle, &goal.board).is_ok_and(|named| named == *puzzle)
    };
    puzzle.extras().goals.iter().find(is_its)
}

/// Its usual name, with whatever sets it apart from the usual puzzle of that name.
pub(crate) fn title(puzzle: &Puzzle) -> String {
    let named_goal = named_goal(puzzle).map(|goal| goal.title().to_owned());
    // A file may give its puzzle the name of a built-in one.
    let usual = puzzle.as_built_in().and_then(|_| Puzzle::named(puzzle.name()).ok());
    let Some((usual, title)) = usual.zip(families::title(puzzle.name())) else {
        return titled(puzzle.name(), named_goal);
    };
    // A search with slices adds centres to the goal, which is no other goal for that.
    let has_another_goal = !puzzle.data().goal.starts_with(&usual.data().goal);
    let goal = named_goal.or_else(|| {
        let board = Some(puzzle.format_board(&puzzle.goal()));
        let board = board.filter(|board| board.chars().count() <= LONGEST_GOAL);
        has_another_goal.then(|| board.map_or("own goal".to_owned(), |board| format!("to {board}")))
    });
    let moves = Some(puzzle.chosen_moves())
        .filter(|moves| !puzzle.slides() && *moves != usual.chosen_moves())
        .map(|moves| format!("with {}", moves.replace(',', " ")));
    let metric = (puzzle.metric() != usual.metric()).then(|| match puzzle.metric() {
        Metric::Step => "single steps".to_owned(),
        Metric::Multi => "long moves".to_owned(),
    });
    titled(&title, [goal, moves, metric].into_iter().flatten())
}

fn titled(name: &str, changes: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(changes).join(", ") {
        none if none.is_empty() => name.to_owned(),
        changes => format!("{name}: {changes}"),
    }
}
