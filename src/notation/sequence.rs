//! The syntax of a sequence of moves as people type it: words, groups, commutators and conjugates.

use rustc_hash::FxHashMap;

use crate::puzzle::separates_moves;
use crate::text::{is_digits, printable, quoted};

const MAX_NESTING: usize = 32;
const MAX_MOVES_WRITTEN: usize = 4_000_000;
/// A name with its count.
const LONGEST_WORD: usize = 48;

/// A name, by its place in a list, and how often to play it. A negative number undoes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub name: usize,
    pub times: i64,
}

/// How much is left to the reader's judgement.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// In a puzzle file: exact names, and `[A, B]` is a commutator.
    Definition,
    /// Names as they are typed, and `[A, B]` is a commutator.
    Scramble,
    /// Names as they are typed, and `[A, B]` is a list.
    List,
}

/// A word that is no move, or that could be several.
pub(super) struct Misread {
    /// Counted from 1.
    pub place: usize,
    pub word: String,
    /// What is wrong, unless it is just that there is no such move.
    pub fault: Option<String>,
}

pub(super) struct Lexicon {
    exact: FxHashMap<String, usize>,
    /// By [`folded`] name; `None` where two names fold alike.
    loose: FxHashMap<String, Option<usize>>,
    style: Style,
}

#[derive(Default)]
pub(super) struct Sequence {
    pub tokens: Vec<Token>,
    /// Whether some brackets could have been either a list or a commutator.
    pub is_ambiguous: bool,
}

enum Item<'a> {
    Word(&'a str),
    Comma,
    Colon,
    Group { is_square: bool, items: Vec<Item<'a>>, times: Option<i64> },
}

impl Lexicon {
    /// Of equal names the first counts. `synonyms` are further words for some of them.
    pub fn new<'a>(
        names: impl IntoIterator<Item = &'a str>,
        synonyms: &[(&'a str, usize)],
        style: Style,
    ) -> Self {
        let mut lexicon = Self { exact: FxHashMap::default(), loose: FxHashMap::default(), style };
        for (name, number) in names.into_iter().zip(0..).chain(synonyms.iter().copied()) {
            if *lexicon.exact.entry(name.to_owned()).or_insert(number) == number {
                // As the programs print it, if that differs.
                lexicon.exact.entry(printable(name)).or_insert(number);
                let known =
                    lexicon.loose.entry(folded(name).to_lowercase()).or_insert(Some(number));
                *known = known.filter(|&known| known == number);
            }
        }
        lexicon
    }

    pub fn read(&self, text: &str) -> Result<Sequence, Misread> {
        let syntax = |fault: String| Misread { place: 1, word: String::new(), fault: Some(fault) };
        let items = self.items(&mut without_code(text), 0).map_err(syntax)?;
        let mut sequence = Sequence::default();
        self.expand(&items, self.style == Style::List, &mut sequence)?;
        Ok(sequence)
    }

    /// Reads up to the bracket that closes this level.
    fn items<'a>(&self, rest: &mut &'a str, depth: usize) -> Result<Vec<Item<'a>>, String> {
        let mut items = Vec::new();
        while let Some(c) = rest.chars().next() {
            if let Some(word) = self.word_at(rest) {
                *rest = &rest[word.len()..];
                items.push(Item::Word(word));
                continue;
            }
            *rest = &rest[c.len_utf8()..];
            match c {
                ',' => items.push(Item::Comma),
                ':' => items.push(Item::Colon),
                '[' | '(' | '{' if depth == MAX_NESTING => {
                    return Err(format!("brackets are nested more than {MAX_NESTING} deep"));
                }
                '[' | '(' | '{' => {
                    let inner = self.items(rest, depth + 1)?;
                    let suffix = self.word_at(rest).filter(|word| {
                        self.style != Style::List || !self.exact.contains_key(*word)
                    });
                    let times = suffix
                        .and_then(|word| count(folded(word).trim_start_matches(['x', '*', '^'])));
                    *rest = &rest[suffix.filter(|_| times.is_some()).map_or(0, str::len)..];
                    items.push(Item::Group { is_square: c == '[', items: inner, times });
                }
                ']' | ')' | '}' if depth > 0 => return Ok(items),
                ']' | ')' | '}' if self.style != Style::List => {
                    return Err(format!("`{c}` closes no bracket"));
                }
                _ => {}
            }
        }
        if depth > 0 && self.style != Style::List {
            return Err("a bracket is never closed".to_owned());
        }
        Ok(items)
    }

    /// The word at the start of `text`. A name such as `(1,0)` or `a:b` is one word.
    fn word_at<'a>(&self, text: &'a str) -> Option<&'a str> {
        let bracketed = text
            .starts_with('(')
            .then(|| text.bytes().take(LONGEST_WORD).position(|byte| byte == b')'));
        let start = bracketed.flatten().map_or(0, |close| close + 1);
        let end = text[start..].find(separates_moves).map_or(text.len(), |at| start + at);
        let word = &text[..end];
        let word = match word.find(':').filter(|_| self.single(word).is_none()) {
            Some(colon) => &word[..colon],
            None => word,
        };
        Some(word).filter(|word| !word.is_empty() && (start == 0 || self.single(word).is_some()))
    }

    fn expand(&self, items: &[Item], in_list: bool, out: &mut Sequence) -> Result<(), Misread> {
        for item in items {
            let place = out.tokens.len() + 1;
            let fault = |fault: String| Misread { place, word: String::new(), fault: Some(fault) };
            match item {
                Item::Comma => {}
                Item::Colon => {
                    return Err(fault("a `:` belongs in a conjugate, such as [R: U]".to_owned()));
                }
                Item::Word(word) => self.word(word, &mut out.tokens)?,
                Item::Group { is_square, items, times } => {
                    let tokens = self.group(*is_square, items, in_list && times.is_none(), out)?;
                    let times = times.unwrap_or(1);
                    let once = if times < 0 { undone(&tokens) } else { tokens };
                    if once.len().saturating_mul(times.unsigned_abs() as usize)
                        > MAX_MOVES_WRITTEN.saturating_sub(place)
                    {
                        return Err(fault(format!("that is over {MAX_MOVES_WRITTEN} moves")));
                    }
                    out.tokens.extend(once.repeat(times.unsigned_abs() as usize));
                }
            }
        }
        Ok(())
    }

    fn group(
        &self,
        is_square: bool,
        items: &[Item],
        in_list: bool,
        out: &mut Sequence,
    ) -> Result<Vec<Token>, Misread> {
        let mut marks =
            (0..items.len()).filter(|&at| matches!(items[at], Item::Comma | Item::Colon));
        let mark = marks
            .next()
            .filter(|&at| is_square && marks.next().is_none() && at > 0 && at + 1 < items.len());
        let is_commutator = mark.is_some_and(|at| matches!(items[at], Item::Comma));
        out.is_ambiguous |= is_commutator && (in_list || items.len() == 3);
        let mut part = |items: &[Item], in_list: bool| {
            let start = out.tokens.len();
            self.expand(items, in_list, out).map(|()| out.tokens.split_off(start))
        };
        let Some(mark) = mark.filter(|_| !(is_commutator && in_list)) else {
            return part(items, in_list);
        };
        let (a, b) = (part(&items[..mark], false)?, part(&items[mark + 1..], false)?);
        let last = if is_commutator { undone(&b) } else { Vec::new() };
        Ok([&a[..], &b, &undone(&a), &last].concat())
    }

    fn word(&self, word: &str, out: &mut Vec<Token>) -> Result<(), Misread> {
        let misread = |place: usize, word: &str, fault| Misread {
            place: place + 1,
            word: word.to_owned(),
            fault,
        };
        if let Some(token) = self.single(word) {
            out.push(token);
            return Ok(());
        } else if self.style == Style::Definition {
            return Err(misread(out.len(), word, None));
        }
        for word in plain_words(word) {
            match self
                .single(word)
                .map_or_else(|| self.run_together(word), |token| Some(Ok(vec![token])))
            {
                Some(Ok(tokens)) => out.extend(tokens),
                Some(Err(())) => {
                    let fault = format!(
                        "{} can be read as moves in several ways; put spaces between them",
                        quoted(word)
                    );
                    return Err(misread(out.len(), word, Some(fault)));
                }
                None => return Err(misread(out.len(), word, None)),
            }
        }
        Ok(())
    }

    /// One name, perhaps with a count and a prime: `R`, `R2'`, `1x2`. Exact spellings come first.
    fn single(&self, word: &str) -> Option<Token> {
        let counted = |word: &str, find: &dyn Fn(&str) -> Option<usize>| {
            let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
            ends.take(12).find_map(|end| {
                let (name, suffix) = word.split_at(end);
                // After a digit, a count needs its `x`: `12` is never `1` twice.
                let is_apart = !(name.ends_with(|c: char| c.is_ascii_digit())
                    && suffix.starts_with(|c: char| c.is_ascii_digit()));
                let digits = suffix
                    .strip_prefix('x')
                    .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
                let times = if suffix.is_empty() {
                    1
                } else {
                    count(digits.unwrap_or(suffix)).filter(|_| is_apart)?
                };
                Some(Token { name: find(name)?, times })
            })
        };
        let exactly = |name: &str| self.exact.get(name).copied();
        let loosely = |name: &str| self.loose.get(&name.to_lowercase()).copied().flatten();
        let exact = Some(word)
            .filter(|word| word.len() <= LONGEST_WORD)
            .map(|word| counted(word, &exactly))?;
        exact.or_else(|| {
            let word = Some(folded(word)).filter(|_| self.style != Style::Definition)?;
            counted(&word, &exactly).or_else(|| counted(&word, &loosely))
        })
    }

    /// The one way to cut a word into moves, or `Err` if there are several.
    fn run_together(&self, word: &str) -> Option<Result<Vec<Token>, ()>> {
        // For each end, the readings of all before it (at most two are counted) and the last move.
        let mut readings: Vec<(u8, Option<(usize, Token)>)> = vec![(0, None); word.len() + 1];
        readings[0].0 = 1;
        for (start, _) in word.char_indices() {
            let ways = readings[start].0;
            let ends = (start + 1..=word.len().min(start + LONGEST_WORD))
                .filter(|&end| ways > 0 && word.is_char_boundary(end));
            for end in ends {
                if let Some(token) = self.single(&word[start..end]) {
                    readings[end] = ((readings[end].0 + ways).min(2), Some((start, token)));
                }
            }
        }
        let backwards =
            std::iter::successors(readings[word.len()].1, |&(start, _)| readings[start].1);
        let mut tokens: Vec<Token> = backwards.map(|(_, token)| token).collect();
        tokens.reverse();
        match readings[word.len()].0 {
            0 => None,
            1 => Some(Ok(tokens)),
            _ => Some(Err(())),
        }
    }
}

/// What is left of a word without its quotes, arrows, plus sign, full stop, or "then".
fn plain_words(word: &str) -> impl Iterator<Item = &str> {
    let pieces = word
        .split("-->")
        .flat_map(|w| w.split("->"))
        .flat_map(|w| w.split("=>"))
        .flat_map(|w| w.split(['→', '⇒', '⟶', '>']));
    let bare = pieces.map(|word| {
        let word = word.trim_end_matches('.').trim_matches(['“', '”', '`']);
        let unquoted =
            word.strip_prefix(['\'', '‘']).map(|w| w.strip_suffix(['\'', '’']).unwrap_or(w));
        unquoted.unwrap_or(word).trim_start_matches('+')
    });
    bare.filter(|word| {
        !word.is_empty() && !["then", "and"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
    })
}

/// Drops the source code around a literal, as in `moves = new int[]{4, 1};` or `np.array([4, 1])`.
fn without_code(text: &str) -> &str {
    let in_code = |c: char| c.is_ascii_alphabetic() || " _.[]<>".contains(c);
    let value = match text
        .split_once(" = ")
        .or_else(|| text.split_once("=[").map(|(name, _)| (name, &text[name.len() + 1..])))
    {
        Some((name, value)) if name.chars().all(in_code) => value.trim_start(),
        _ => text.trim_start(),
    };
    let constructors =
        ["new ", "np.array", "numpy.array", "array", "vec!", "List.of", "Arrays.asList"];
    let is_call = |name: &&str| {
        value.strip_prefix(name).is_some_and(|rest| *name == "new " || rest.starts_with(['(', '[']))
    };
    match value.find(['[', '(', '{']) {
        Some(open) if constructors.iter().any(is_call) => &value[open..],
        _ => value,
    }
}

/// With every kind of dash and prime in its plain form.
fn folded(word: &str) -> String {
    word.replace(super::board_syntax::is_dash, "-").replace(['’', '′', '‘', '´'], "'")
}

/// `2`, `'` or `2'`.
fn count(suffix: &str) -> Option<i64> {
    let (digits, sign) = suffix.strip_suffix('\'').map_or((suffix, 1), |digits| (digits, -1));
    match digits {
        "" => (sign < 0).then_some(sign),
        _ if digits.starts_with('0') || digits.len() > 6 || !is_digits(digits) => None,
        _ => digits.parse::<i64>().ok().map(|times| sign * times),
    }
}

fn undone(tokens: &[Token]) -> Vec<Token> {
    tokens.iter().rev().map(|&Token { name, times }| Token { name, times: -times }).collect()
}

/// twsearch knows a rotation by its name: `x`, `y` or `z`, or capitals followed by `v`.
pub(super) fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
    let capitals = |grip: &str| grip.chars().all(|c| c == '_' || c.is_ascii_uppercase());
    matches!(axis, "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(|grip| !grip.is_empty() && capitals(grip))
}
