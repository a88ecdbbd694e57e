//! Where definitions come from: the built-in names, and each format of puzzle file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::definition::{Definition, multiples_of};
use super::{families, gap_file, kpuzzle_file, puzzle_info, toml_file, tws_file};
use crate::encoding::{decoded_with_marks, with_line_feeds};
use crate::error::Error;
use crate::puzzle::{Piece, Puzzle, Rule};

/// Room for the most moves of the most stickers, and for all of Santa 2023's puzzles in one file.
const MAX_FILE_BYTES: usize = 64 << 20;
const EXTENSIONS: [&str; 7] = ["toml", "tws", "json", "def", "gap", "g", "csv"];

impl Puzzle {
    /// A built-in puzzle with its usual goal and metric. [`Definition`] makes all the others.
    pub fn named(name: &str) -> Result<Self, Error> {
        Definition::named(name)?.build()
    }

    /// The built-in puzzle that this one is, with its goal, moves and metric. A table stores those,
    /// and not the stickers and rotations that say how boards are written and how they may end.
    pub(crate) fn as_built_in(&self) -> Option<Self> {
        let usual = Definition::named(self.name()).ok()?;
        if let Some(same) = usual.clone().build().ok().filter(|usual| usual == self) {
            return Some(same);
        }
        let word = |(piece, &ways): (&Piece, &u8)| match (piece.modulus == ways, piece.twist) {
            (true, 0) => piece.label.clone(),
            (true, twist) => format!("{}+{twist}", piece.label),
            (false, _) => format!("{}+?", piece.label),
        };
        let goal = Vec::from_iter(self.data().goal.iter().zip(self.orientations()).map(word));
        let if_same = |variant: Definition| {
            let variant = variant.goal(&goal.join(" ")).ok()?.metric(self.metric()).build().ok()?;
            (variant == *self).then_some(variant)
        };
        if_same(usual.clone()).or_else(|| if_same(usual.moves(&self.chosen_moves()).ok()?))
    }

    /// The names of the moves that are no multiples of earlier ones, as `--moves` would list them.
    pub(super) fn chosen_moves(&self) -> String {
        let mut chosen: Vec<&Rule> = Vec::new();
        let mut covered = FxHashSet::default();
        for rule in self.rules() {
            if !covered.contains(&rule.permutation) {
                let multiples = multiples_of(&rule.permutation).into_iter();
                covered.extend(
                    multiples.filter(|multiple| self.move_set().with_effect(0, multiple).is_some()),
                );
                chosen.push(rule);
            }
        }
        Vec::from_iter(chosen.iter().map(|rule| rule.name.as_str())).join(",")
    }

    /// Whether it is the built-in puzzle of its name.
    pub(crate) fn is_usual(&self) -> bool {
        *self
            .known_to_be_usual()
            .get_or_init(|| Self::named(self.name()).is_ok_and(|usual| usual == *self))
    }
}

impl Definition {
    /// A built-in puzzle, such as `shift-2x5`, `eight` or `cube-2x2x2`.
    pub fn named(name: &str) -> Result<Self, Error> {
        let definition = families::define(name).map_err(Error::definition)?;
        Ok(Self { is_untouched: true, ..definition })
    }

    /// A puzzle file if the name has an extension, and otherwise a built-in puzzle.
    pub fn named_or_file(name: &str) -> Result<Self, Error> {
        if file_and_part(Path::new(name)).0.extension().is_some() {
            Self::from_file(name)
        } else {
            Self::named(name)
        }
    }

    /// The forms of name that [`named`](Self::named) takes, each with a description.
    pub fn families() -> impl Iterator<Item = (&'static str, &'static str)> {
        families::FAMILIES.iter().map(|family| (family.form, family.about))
    }

    /// Reads a puzzle file of up to 64 MiB, in the format of its extension: `.toml`, `.tws`, `.def`,
    /// `.json`, `.gap`, `.g` or `.csv`. `NAME.csv#TYPE` is one puzzle of a file that has several.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(path.as_ref(), Self::bytes_of_file(path.as_ref())?)
    }

    /// What [`from_file`](Self::from_file) reads.
    #[doc(hidden)]
    pub fn bytes_of_file(path: &Path) -> Result<Vec<u8>, Error> {
        let file = file_and_part(path).0;
        let mut bytes = Vec::new();
        extension(file).map_err(in_file(path))?;
        File::open(file)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", file))?;
        Ok(bytes)
    }

    /// [`from_file`](Self::from_file), for a file that has been read already.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::read(path.as_ref(), bytes).map_err(in_file(path.as_ref()))
    }

    fn read(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let (path, part) = file_and_part(path);
        let extension = extension(path)?;
        if part.is_some() && extension != "csv" {
            return Err(Error::definition("only a .csv file has several puzzles; leave out the #"));
        }
        let name = String::from_iter(
            path.file_stem().unwrap_or_default().to_string_lossy().chars().take(16),
        );
        let parse = |text: &str| match extension {
            "toml" => Self::from_toml(text),
            "tws" => Self::from_tws(text),
            "def" => tws_file::parse_ksolve(text),
            "json" if text.contains("\"central_state\"") => {
                puzzle_info::parse_json(&name, text).map(Self::with_case)
            }
            "json" => Self::from_kpuzzle(text),
            "csv" => puzzle_info::parse_csv(text, part).map(Self::with_case),
            _ => gap_file::parse(&name, text).map(Self::with_case),
        };
        parse(&text_of_file(bytes)?)
    }

    /// In theorists' files `r` and `R` may be different moves.
    pub(super) fn with_case(mut self) -> Self {
        self.extras.may_ignore_case = false;
        self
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
        toml_file::parse(&file_text(text)?)
    }

    /// Reads a puzzle in twsearch's format. As there, its metric is [`Multi`](crate::Metric::Multi).
    pub fn from_tws(text: &str) -> Result<Self, Error> {
        tws_file::parse(&file_text(text)?)
    }

    /// Reads a puzzle in the KPuzzle format of cubing.js and twips. Its metric is
    /// [`Multi`](crate::Metric::Multi).
    pub fn from_kpuzzle(text: &str) -> Result<Self, Error> {
        kpuzzle_file::parse(&file_text(text)?)
    }
}

/// Splits `NAME#PART`, unless there is a file with that whole name.
pub(crate) fn file_and_part(path: &Path) -> (&Path, Option<&str>) {
    let split = path.to_str().and_then(|name| name.rsplit_once('#')).filter(|_| !path.exists());
    split.map_or((path, None), |(file, part)| (Path::new(file), Some(part)))
}

fn extension(path: &Path) -> Result<&'static str, Error> {
    let is_its = |known: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known));
    EXTENSIONS.into_iter().find(is_its).ok_or_else(|| {
        Error::definition(
            "a puzzle file's name must end in .toml, .tws, .json, .def, .gap, .g or .csv",
        )
    })
}

pub(super) fn text_of_file(bytes: Vec<u8>) -> Result<String, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let text = tidied(&decoded_with_marks(bytes));
    // A stray byte does no harm in a comment.
    let is_damaged = |line: &str| {
        line.split('#')
            .next()
            .is_some_and(|code| code.contains(['\0', char::REPLACEMENT_CHARACTER]))
    };
    match text.lines().position(is_damaged) {
        Some(at) => Err(Error::on_line(at + 1, "some bytes are not text; save the file as UTF-8")),
        None => Ok(text),
    }
}

pub(super) fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    |error| match error {
        Error::Definition { line, message, .. } => {
            Error::Definition { path: Some(path.to_owned()), line, message }
        }
        other => other,
    }
}

fn too_large() -> Error {
    Error::definition("a puzzle file may have at most 64 MiB")
}

fn file_text(text: &str) -> Result<String, Error> {
    if text.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(tidied(text)) }
}

/// A comment ends with its line, so a line's end that was missed would hide moves.
fn tidied(text: &str) -> String {
    with_line_feeds(text.trim_start_matches('\u{feff}').to_owned())
}
