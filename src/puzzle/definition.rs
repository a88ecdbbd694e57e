//! A puzzle whose goal and metric can still be changed.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::board_reader::{is_blank, words_of};
use super::tiles::BLANK_LABEL;
use super::{Metric, Parts, Permutation, Puzzle, Rule, families, toml_file, tws_file};
use crate::Error;

const MAX_FILE_BYTES: usize = 1 << 20;

/// A puzzle from a name or a file, with its goal and metric still open to change.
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
    /// The puzzle in the step metric.
    pub(super) parts: Parts,
    /// The moves that only the multi metric has.
    pub(super) multiples: Vec<Rule>,
}

impl Definition {
    /// A built-in puzzle, such as `shift-2x5`, `eight` or `pancake-9`.
    pub fn named(name: &str) -> Result<Self, Error> {
        families::define(name).map_err(Error::definition)
    }

    /// The forms of name that [`named`](Self::named) takes, each with a description.
    pub fn families() -> impl Iterator<Item = (&'static str, &'static str)> {
        families::FAMILIES.iter().map(|family| (family.form, family.about))
    }

    /// Reads a `.toml` or `.tws` file of up to 1 MiB, in UTF-8.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read(path).map_err(|error| match error {
            Error::Definition { line, message, .. } => {
                Error::Definition { path: Some(path.to_owned()), line, message }
            }
            other => other,
        })
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let parse = match extension.to_str() {
            Some("toml") => Self::from_toml,
            Some("tws") => Self::from_tws,
            _ => return Err(Error::definition("a puzzle file's name must end in .toml or .tws")),
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", path))?;
        if bytes.len() <= MAX_FILE_BYTES && bytes.contains(&0) {
            return Err(Error::definition("the file is not UTF-8 text; save it as UTF-8"));
        }
        // A stray byte does no harm in a comment, and is refused with its line anywhere else.
        parse(&String::from_utf8_lossy(&bytes))
    }

    /// Reads a puzzle in permtable's TOML format.
    ///
    /// ```
    /// let text = r#"
    ///     name = "triangle"
    ///     layout = [3]
    ///     goal = "ABC"
    ///     [moves]
    ///     turn = "(1 2 3)"
    /// "#;
    /// assert_eq!(permtable::Definition::from_toml(text)?.build()?.cells(), 3);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        toml_file::parse(file_text(text)?)
    }

    /// Reads a puzzle in twsearch's format. As there, its metric is [`Metric::Multi`].
    pub fn from_tws(text: &str) -> Result<Self, Error> {
        tws_file::parse(file_text(text)?)
    }

    /// Sets another goal. Its tiles may have any names, and equal ones are interchangeable.
    pub fn goal(mut self, board: &str) -> Result<Self, Error> {
        let parts = &mut self.parts;
        let mut words = words_of(board, &parts.name, &parts.rows, parts.blank_cell.is_some())
            .map_err(|error| Error::definition(format!("the goal does not fit: {error}")))?;
        if parts.blank_cell.is_some() {
            let cell = blank_of_goal(&words).ok_or_else(|| {
                Error::definition("a sliding puzzle's goal needs exactly one blank, written 0")
            })?;
            words[cell] = BLANK_LABEL;
            parts.blank_cell = Some(cell as u8);
        }
        for word in &words {
            super::tiles::check_label(word).map_err(Error::definition)?;
        }
        parts.goal = words.into_iter().map(str::to_owned).collect();
        Ok(self)
    }

    /// Sets what counts as one move.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.parts.metric = metric;
        self
    }

    /// The finished puzzle.
    pub fn build(self) -> Result<Puzzle, Error> {
        let Self { mut parts, multiples } = self;
        if parts.metric == Metric::Multi {
            parts.rules.extend(multiples);
            parts.rules.sort_by_key(|rule| rule.blank_cell);
        }
        Puzzle::from_parts(parts).map_err(Error::definition)
    }

    /// A puzzle without a blank. Its multiples are the powers of its moves that are new.
    pub(super) fn of_moves(
        name: String,
        rows: Vec<usize>,
        goal: Vec<String>,
        moves: Vec<(String, Permutation)>,
    ) -> Self {
        let rules: Vec<Rule> = moves.into_iter().map(Rule::anywhere).collect();
        // Shorter turns are named first, so three cells right in a row of five is two cells left.
        let mut powers: Vec<(usize, &str, Permutation)> = Vec::new();
        for rule in &rules {
            let numbered = (1..).zip(rule.permutation.powers()).skip(1);
            powers.extend(numbered.map(|(times, power)| (times, rule.name.as_str(), power)));
        }
        powers.sort_by_key(|&(times, ..)| times);
        let mut multiples: Vec<Rule> = Vec::new();
        for (times, name, power) in powers {
            let is_new = rules.iter().chain(&multiples).all(|rule| rule.permutation != power);
            if is_new && multiples.len() <= super::MAX_MOVES {
                let sign = if name.ends_with(char::is_alphabetic) { "" } else { "x" };
                multiples.push(Rule::anywhere((format!("{name}{sign}{times}"), power)));
            }
        }
        let parts = Parts { name, metric: Metric::Step, rows, goal, blank_cell: None, rules };
        Self { parts, multiples }
    }
}

impl Rule {
    pub(super) fn anywhere((name, permutation): (String, Permutation)) -> Self {
        Self { name, blank_cell: 0, permutation }
    }
}

fn file_text(text: &str) -> Result<&str, Error> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Error::definition("a puzzle file may have at most 1 MiB"));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}

/// `0` is the blank if it is there, which leaves `x` and the rest free to name tiles.
fn blank_of_goal(words: &[&str]) -> Option<usize> {
    let tests: [fn(&str) -> bool; 3] =
        [|word| word == BLANK_LABEL, |word| is_blank(word) && !"xX".contains(word), is_blank];
    let test = tests.into_iter().find(|test| words.iter().any(|word| test(word)))?;
    let mut cells = (0..words.len()).filter(|&cell| test(words[cell]));
    cells.next().filter(|_| cells.next().is_none())
}
