//! The words of a sequence of moves: a name with its count, or several run together.

use rustc_hash::FxHashMap;

use super::board_syntax::is_dash;
use crate::text::{is_digits, printable};

/// The most bytes in a name with its count.
pub(super) const LONGEST_WORD: usize = 80;
const LONGEST_SUFFIX: usize = 14;
/// The marks that people type, and that word processors put, for a prime.
pub(super) const PRIMES: [char; 10] = ['\'', '’', '‘', '′', '‵', '´', '`', 'ʼ', 'ʹ', '＇'];

/// A name, by its place in a list, and how often to play it. A negative number undoes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub name: usize,
    pub times: i64,
}

/// A word that can be cut into moves in several ways.
pub(super) struct Ambiguous;

/// The names that a sequence may use.
#[derive(Default)]
pub(super) struct Lexicon {
    exact: FxHashMap<String, usize>,
    /// By [`with_plain_marks`] of each name; `None` where two names are then alike.
    plain: FxHashMap<String, Option<usize>>,
    /// The most characters in any of its names.
    longest_name: usize,
}

impl Lexicon {
    /// Takes each word with the number that it stands for. Of equal words the first counts.
    pub fn new(words: impl IntoIterator<Item = (impl AsRef<str>, usize)>) -> Self {
        let mut lexicon = Self::default();
        for (word, number) in words {
            let word = word.as_ref();
            if *lexicon.exact.entry(word.to_owned()).or_insert(number) == number {
                // The programs print a name with its invisible characters spelled out.
                lexicon.exact.entry(printable(word).into_owned()).or_insert(number);
                let known = lexicon.plain.entry(with_plain_marks(word)).or_insert(Some(number));
                *known = known.filter(|&known| known == number);
            }
        }
        let lengths = lexicon.exact.keys().map(|name| name.chars().count());
        Self { longest_name: lengths.max().unwrap_or(0), ..lexicon }
    }

    /// Numbers the names in order.
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(names.into_iter().zip(0..))
    }

    pub fn has(&self, name: &str) -> bool {
        self.exact.contains_key(name)
    }

    /// One move, as it stands alone: what [`counted`](Self::counted) reads, or `-R` for `R'`.
    pub fn one_move(&self, word: &str) -> Option<Token> {
        self.counted(word).or_else(|| {
            let name = word
                .strip_prefix(is_dash)
                .filter(|name| name.starts_with(char::is_alphabetic) && !name.ends_with('\''))?;
            Some(Token { name: *self.exact.get(name)?, times: -1 })
        })
    }

    /// One name, perhaps with a count and a prime: `R`, `R2'`, `1x2`. Exact spellings come first.
    fn counted(&self, word: &str) -> Option<Token> {
        if word.len() > LONGEST_WORD {
            return None;
        }
        split_count(word, |name| self.exact.get(name).copied()).or_else(|| {
            split_count(&with_plain_marks(word), |name| self.plain.get(name).copied().flatten())
        })
    }

    /// The one way to cut a word into moves, if there is any.
    pub fn run_together(&self, word: &str) -> Option<Result<Vec<Token>, Ambiguous>> {
        /// The ways to read the word up to some byte.
        #[derive(Clone, Copy, Default)]
        struct Prefix {
            /// Two stands for any more than one.
            readings: u8,
            /// The last move, and the byte at which it starts.
            last: Option<(usize, Token)>,
        }
        let mut prefixes = vec![Prefix::default(); word.len() + 1];
        prefixes[0].readings = 1;
        for (start, _) in word.char_indices() {
            let readings = prefixes[start].readings;
            let longest = if readings > 0 { self.longest_name + LONGEST_SUFFIX } else { 0 };
            let ends = word[start..].char_indices().map(|(at, c)| start + at + c.len_utf8());
            for end in ends.take(longest) {
                if let Some(token) = self.counted(&word[start..end]) {
                    let readings = (prefixes[end].readings + readings).min(2);
                    prefixes[end] = Prefix { readings, last: Some((start, token)) };
                }
            }
        }
        let whole = prefixes[word.len()];
        let backwards = std::iter::successors(whole.last, |&(start, _)| prefixes[start].last);
        let mut tokens: Vec<Token> = backwards.map(|(_, token)| token).collect();
        tokens.reverse();
        (whole.readings > 0).then_some(if whole.readings == 1 {
            Ok(tokens)
        } else {
            Err(Ambiguous)
        })
    }
}

/// Cuts a word into the longest name that `find` knows and a count.
fn split_count(word: &str, find: impl Fn(&str) -> Option<usize>) -> Option<Token> {
    let is_digit = |c: char| c.is_ascii_digit();
    let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
    ends.take(LONGEST_SUFFIX).find_map(|end| {
        let (name, suffix) = word.split_at(end);
        let times = match suffix {
            "" => 1,
            "i" if name.ends_with(char::is_alphabetic) => -1,
            // After a digit, a count needs its `x`: `12` is never `1` twice.
            _ if name.ends_with(is_digit) && suffix.starts_with(is_digit) => return None,
            // A second prime is more likely a slip than a way to undo the first.
            _ if name.ends_with('\'') && suffix.starts_with('\'') => return None,
            // Only a name that ends in a digit needs the `x`, and `Rx2` may be `R` and then `x2`.
            _ if suffix.starts_with('x') && find("x").is_some() => return None,
            _ => count(suffix)?,
        };
        Some(Token { name: find(name)?, times })
    })
}

/// With every kind of dash and prime in its plain form.
pub(super) fn with_plain_marks(word: &str) -> String {
    word.replace(is_dash, "-").replace(PRIMES, "'")
}

/// What follows a move or a bracket: `2`, `'`, `2'`, `x2`, `^2` or `^-1`.
pub(super) fn count(suffix: &str) -> Option<i64> {
    let (digits, sign) = match (suffix.strip_prefix("^-"), suffix.strip_suffix('\'')) {
        (Some(digits), _) => (digits, -1),
        (None, Some("")) => return Some(-1),
        (None, Some(digits)) => (digits.strip_prefix(['x', '^']).unwrap_or(digits), -1),
        (None, None) => (suffix.strip_prefix(['x', '^']).unwrap_or(suffix), 1),
    };
    let times: u32 = digits.parse().ok().filter(|_| is_digits(digits))?;
    (!digits.starts_with('0')).then_some(sign * i64::from(times))
}

/// twsearch knows a rotation by its name: `x`, `y` or `z`, or capitals followed by `v`.
pub(super) fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
    let capitals = |grip: &str| grip.chars().all(|c| c == '_' || c.is_ascii_uppercase());
    matches!(axis, "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(|grip| !grip.is_empty() && capitals(grip))
}
