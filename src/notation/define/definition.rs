//! A puzzle whose goal, moves and metric can still be changed.

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::group::{Cells, Permutation};
use crate::notation::board_syntax::{is_blank, words_of};
use crate::puzzle::{
    ANY_LABEL, BLANK_LABEL, Extras, MAX_MOVES, Metric, Piece, Puzzle, PuzzleData, Rule, TWIST_MARK,
    check_label,
};
use crate::text::{move_list, quoted};

/// A puzzle from a name, a file or code, with its goal, moves and metric still open to change.
///
/// ```
/// use permtable::{Definition, Metric};
///
/// let puzzle = Definition::named("shift-2x3")?.goal("RGB/RGB")?.metric(Metric::Multi).build()?;
/// assert_eq!(puzzle.format_board(&puzzle.goal()), "RGBRGB");
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    /// The puzzle, with the moves of the step metric.
    pub(super) data: PuzzleData,
    /// The moves that only the multi metric has.
    pub(super) multiples: Vec<Rule>,
    pub(super) extras: Extras,
    /// Set if it is a built-in puzzle as it came. That saves a lookup from making it again, to compare.
    pub(super) is_untouched: bool,
}

impl Definition {
    /// Sets another goal. Its tiles may have any names, and equal ones are interchangeable. `A+1`
    /// is a tile with a twist, `A+?` one whose twist is ignored, and `?` any other tile. It may also
    /// be a goal that the definition names, such as `cross`, or a solid's stickers.
    pub fn goal(mut self, board: &str) -> Result<Self, Error> {
        // A file's reader gives the first goal this way too, to a definition that has none yet.
        let first = self.extras.first_goal.as_ref().unwrap_or(&self.data.goal).clone();
        self.set_goal(board)?;
        self.extras.first_goal =
            Some(first).filter(|own| !own.is_empty() && *own != self.data.goal);
        self.is_untouched = false;
        Ok(self)
    }

    fn set_goal(&mut self, board: &str) -> Result<(), Error> {
        if let Some(list) = &mut self.extras.sticker_list {
            list.colours = list
                .words(board, &self.data.name)
                .map_err(|error| Error::definition(format!("the goal does not fit: {error}")))?;
            list.colours
                .iter()
                .try_for_each(|colour| check_label(colour))
                .map_err(Error::definition)?;
            self.data.goal = list.pieces(&self.data);
            return Ok(());
        }
        let mut words = self.goal_words(board)?;
        let data = &mut self.data;
        if data.blank_cell.is_some() {
            let cell = blank_of_goal(&words).ok_or_else(|| {
                Error::definition("a sliding puzzle's goal needs exactly one blank, written 0")
            })?;
            words[cell] = BLANK_LABEL.to_owned();
            data.blank_cell = Some(cell);
        }
        let pieces = words.iter().zip(data.cells.twists()).map(|(word, &ways)| piece(word, ways));
        data.goal = pieces.collect::<Result<_, _>>().map_err(Error::definition)?;
        Ok(())
    }

    fn goal_words(&self, goal: &str) -> Result<Vec<String>, Error> {
        let Self { data, extras, .. } = self;
        let board = extras.goal_named(goal).map_or(goal, |named| &named.board);
        let words = |rows: &[usize]| words_of(board, &data.name, rows, data.blank_cell.is_some());
        let without_added_cells = || {
            let mut words =
                words(data.rows.split_last()?.1).ok().filter(|_| extras.added_cells > 0)?;
            words.extend(data.goal[words.len()..].iter().map(|piece| piece.label.clone()));
            Some(words)
        };
        let as_stickers = || {
            let puzzle = self.clone().build().ok().filter(Puzzle::has_stickers)?;
            Some(puzzle.whole().tile_words(&puzzle.whole().parse_board(board).ok()?))
        };
        words(&data.rows).or_else(|error| {
            without_added_cells().or_else(as_stickers).ok_or_else(|| {
                let names = move_list(extras.goals.iter().map(|named| &named.name));
                Error::definition(match extras.goals.is_empty() || goal.trim().contains(' ') {
                    true => format!("the goal does not fit: {error}"),
                    false => format!(
                        "{} has no goal named {}; give a board, or one of {names}",
                        data.name,
                        quoted(goal)
                    ),
                })
            })
        })
    }

    /// Sets what counts as one move.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.data.metric = metric;
        self.is_untouched = false;
        self
    }

    /// The finished puzzle.
    pub fn build(self) -> Result<Puzzle, Error> {
        let Self { mut data, multiples, extras, is_untouched } = self;
        if data.metric == Metric::Multi {
            data.rules.extend(multiples);
        }
        let puzzle = Puzzle::from_data(data, extras).map_err(Error::definition)?;
        if is_untouched {
            puzzle.known_to_be_usual().get_or_init(|| true);
        }
        Ok(puzzle)
    }

    /// A puzzle without a blank. Its multiples are the powers of its moves that are new.
    pub(super) fn of_moves(
        name: String,
        rows: Vec<usize>,
        cells: Cells,
        labels: impl IntoIterator<Item = usize>,
        rules: Vec<Rule>,
    ) -> Self {
        let multiples = new_multiples(&rules);
        let goal = labels
            .into_iter()
            .zip(cells.twists())
            .map(|(label, &ways)| Piece::upright(label, ways))
            .collect();
        let data =
            PuzzleData { name, metric: Metric::Step, rows, cells, goal, blank_cell: None, rules };
        let extras = Extras { may_ignore_case: true, ..Extras::default() };
        Self { data, multiples, extras, is_untouched: false }
    }
}

/// The same puzzle with any goal that [`Definition::goal`] takes.
pub(crate) fn with_goal_written(puzzle: &Puzzle, goal: &str) -> Result<Puzzle, Error> {
    // Its rules have the multiples already, if its metric counts those.
    let (data, extras) = (puzzle.data().clone(), puzzle.extras().clone());
    Definition { data, multiples: Vec::new(), extras, is_untouched: false }.goal(goal)?.build()
}

/// Each multiple of the move with this name, under the name that it is usually given.
pub(crate) fn multiples_named(puzzle: &Puzzle, name: &str) -> Result<Vec<Rule>, Error> {
    const MOST: usize = 16;
    let known = || puzzle.rules().iter().chain(&puzzle.extras().other_moves);
    let base = known().find(|rule| rule.name == name.trim());
    let base =
        base.filter(|base| base.permutation.powers().nth(MOST).is_none()).ok_or_else(|| {
            Error::definition(format!(
                "{} is not a turn of {} with at most {MOST} multiples",
                quoted(name),
                puzzle.name()
            ))
        })?;
    let named = |(times, power): (i64, Permutation)| {
        let own = known().find(|rule| rule.permutation == power).cloned();
        let times = if times > 1 && power == base.permutation.inverse() { -1 } else { times };
        own.unwrap_or_else(|| Rule::new(multiple_name(&base.name, times), power))
    };
    Ok((1..).zip(base.permutation.powers()).map(named).collect())
}

/// The powers of some moves that are no moves themselves. Of very many, just enough to pass the limit.
fn new_multiples(rules: &[Rule]) -> Vec<Rule> {
    let mut known = FxHashSet::from_iter(rules.iter().map(|rule| rule.permutation.clone()));
    let mut powers =
        Vec::from_iter(rules.iter().map(|rule| (rule, rule.permutation.powers().skip(1))));
    let mut multiples = Vec::new();
    // Shorter turns are named first, so three cells right in a row of five is two cells left.
    for times in 2.. {
        if powers.is_empty() || rules.len() + multiples.len() > MAX_MOVES {
            break;
        }
        powers.retain_mut(|(rule, powers)| {
            let Some(power) = powers.next() else { return false };
            if known.insert(power.clone()) {
                multiples.push(Rule::new(multiple_name(&rule.name, times), power));
            }
            true
        });
    }
    multiples
}

/// A move's powers in order. Of very many, just enough to pass the limit, and the inverse.
pub(super) fn multiples_of(effect: &Permutation) -> Vec<Permutation> {
    let mut powers: Vec<Permutation> = effect.powers().take(MAX_MOVES + 2).collect();
    let last = effect.inverse();
    if powers.last() != Some(&last) {
        powers.push(last);
    }
    powers
}

/// `L2`, `L'`, or `1x2` where a bare count would run into the name.
pub(crate) fn multiple_name(name: &str, times: i64) -> String {
    let sign = if name.ends_with(char::is_alphabetic) { "" } else { "x" };
    let count = if times.abs() == 1 { String::new() } else { format!("{sign}{}", times.abs()) };
    format!("{name}{count}{}", if times < 0 { "'" } else { "" })
}

fn piece(word: &str, ways: u8) -> Result<Piece, String> {
    let (label, twist) = word.split_once(TWIST_MARK).filter(|_| ways > 1).unwrap_or((word, ""));
    check_label(label)?;
    match (label, twist) {
        (ANY_LABEL, "") | (_, ANY_LABEL) => Ok(Piece::upright(label, 1)),
        (_, "") => Ok(Piece::upright(label, ways)),
        _ => match twist.parse().ok().filter(|&twist| twist < ways) {
            Some(twist) => Ok(Piece { twist, ..Piece::upright(label, ways) }),
            None => Err(format!(
                "{} has no such twist: write +1 to +{}, or +? for any",
                quoted(word),
                ways - 1
            )),
        },
    }
}

/// `0` is the blank if it is there, which leaves `x` and the rest free to name tiles.
fn blank_of_goal(words: &[String]) -> Option<usize> {
    let tests: [fn(&str) -> bool; 3] =
        [|word| word == BLANK_LABEL, |word| is_blank(word) && !"xX".contains(word), is_blank];
    let test = tests.into_iter().find(|test| words.iter().any(|word| test(word)))?;
    let mut cells = (0..words.len()).filter(|&cell| test(&words[cell]));
    cells.next().filter(|_| cells.next().is_none())
}
