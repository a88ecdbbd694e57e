//! Where definitions come from: the built-in names, and each format of puzzle file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::definition::Definition;
use super::{families, kpuzzle_file, toml_file, tws_file};
use crate::encoding::decoded_with_marks;
use crate::error::Error;
use crate::puzzle::Puzzle;

const MAX_FILE_BYTES: usize = 1 << 20;

impl Puzzle {
    /// A built-in puzzle with its usual goal and metric. [`Definition`] makes all the others.
    pub fn named(name: &str) -> Result<Self, Error> {
        Definition::named(name)?.build()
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
        if Path::new(name).extension().is_some() {
            Self::from_file(name)
        } else {
            Self::named(name)
        }
    }

    /// The forms of name that [`named`](Self::named) takes, each with a description.
    pub fn families() -> impl Iterator<Item = (&'static str, &'static str)> {
        families::FAMILIES.iter().map(|family| (family.form, family.about))
    }

    /// Reads a `.toml`, `.tws` or `.json` file of up to 1 MiB.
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
            Some("json") => Self::from_kpuzzle,
            _ => {
                return Err(Error::definition(
                    "a puzzle file's name must end in .toml, .tws or .json",
                ));
            }
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", path))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let text = decoded_with_marks(bytes);
        // A stray byte does no harm in a comment.
        let is_damaged = |line: &str| {
            line.split('#')
                .next()
                .is_some_and(|code| code.contains(['\0', char::REPLACEMENT_CHARACTER]))
        };
        match text.lines().position(is_damaged) {
            Some(at) => {
                Err(Error::on_line(at + 1, "some bytes are not text; save the file as UTF-8"))
            }
            None => parse(&text),
        }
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

    /// Reads a puzzle in twsearch's format. As there, its metric is [`Multi`](crate::Metric::Multi).
    pub fn from_tws(text: &str) -> Result<Self, Error> {
        tws_file::parse(file_text(text)?)
    }

    /// Reads a puzzle in the KPuzzle format of cubing.js and twips. Its metric is
    /// [`Multi`](crate::Metric::Multi).
    pub fn from_kpuzzle(text: &str) -> Result<Self, Error> {
        kpuzzle_file::parse(file_text(text)?)
    }
}

/// Splits `NAME#PART`, unless there is a file with that whole name.
pub(crate) fn file_and_part(path: &Path) -> (&Path, Option<&str>) {
    let split = path.to_str().filter(|_| !path.exists()).and_then(|name| name.rsplit_once('#'));
    split.map_or((path, None), |(file, part)| (Path::new(file), Some(part)))
}

fn too_large() -> Error {
    Error::definition("a puzzle file may have at most 1 MiB")
}

fn file_text(text: &str) -> Result<&str, Error> {
    if text.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(text.trim_start_matches('\u{feff}'))
}
