//! The syntax of a sequence of moves as people type it: words, groups, commutators and conjugates.
//!
//! Every character is read, or is an error. `docs/input.md` states each reading.

use super::lexicon::{LONGEST_WORD, Lexicon, Token, count, with_plain_marks};
use super::wrapping::{unquoted, unwrapped, without_remarks};
use crate::text::{grouped, is_digits, quoted};

const MAX_NESTING: usize = 32;
const MAX_MOVES_WRITTEN: usize = 4_000_000;
const ARROWS: [&str; 7] = ["-->", "->", "=>", "→", "⇒", "⟶", ">"];
const JOINING_WORDS: [&str; 2] = ["then", "and"];

/// How much is left to the reader's judgement.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// In a puzzle file: one move a word, and `[A, B]` is a commutator.
    Definition,
    /// Words as they are typed, and `[A, B]` is a commutator.
    Scramble,
    /// Words as they are typed. Brackets round them all are a list, and any others a commutator.
    List,
    /// Words as they are typed, and `[A, B]` is a list wherever it stands.
    Lists,
}

impl Style {
    pub fn has_lists(self) -> bool {
        matches!(self, Self::List | Self::Lists)
    }
}

/// Why a text is not a sequence of moves.
pub(super) struct Misread {
    /// The place of the move at fault, counted from 1.
    pub place: usize,
    pub fault: Fault,
}

pub(super) enum Fault {
    /// This word is no move.
    Unknown(String),
    /// Anything else, in a sentence.
    Syntax(String),
}

#[derive(Default)]
pub(super) struct Sequence {
    pub tokens: Vec<Token>,
    /// Whether some brackets that could have been either were read as the style reads them: as a
    /// commutator in a scramble, and else as a list.
    pub is_ambiguous: bool,
}

enum Item<'a> {
    Word(&'a str),
    Comma,
    Colon,
    Group { is_square: bool, items: Vec<Item<'a>>, times: Option<i64> },
}

struct Parser<'a> {
    lexicon: &'a Lexicon,
    style: Style,
    /// Whether the first word is in quotation marks. If not, the mark in `R 'U'` is a slip.
    has_quoted_words: bool,
    sequence: Sequence,
}

pub(super) fn read(text: &str, lexicon: &Lexicon, style: Style) -> Result<Sequence, Misread> {
    let bare =
        if style == Style::Definition { text.into() } else { without_remarks(text, lexicon) };
    let mut text = if style == Style::Definition { text } else { unwrapped(&bare, lexicon) };
    let first_word = text.split(ends_a_word).find(|word| !word.is_empty());
    let has_quoted_words = first_word.and_then(unquoted).is_some();
    let mut parser = Parser { lexicon, style, has_quoted_words, sequence: Sequence::default() };
    if style != Style::Definition && parser.last_word_is_no_name(text) {
        text = text.strip_suffix('.').unwrap_or(text);
    }
    let items = parser.items(&mut text, None, 0).map_err(|fault| parser.syntax(fault))?;
    parser.expand(&items, true)?;
    Ok(parser.sequence)
}

impl Parser<'_> {
    /// Whether a full stop at the end of the text would end a sentence, and not a name.
    fn last_word_is_no_name(&self, text: &str) -> bool {
        !text.rsplit(ends_a_word).next().is_some_and(|word| self.lexicon.has(word))
    }

    fn misread(&self, fault: Fault) -> Misread {
        Misread { place: self.sequence.tokens.len() + 1, fault }
    }

    fn syntax(&self, message: impl Into<String>) -> Misread {
        self.misread(Fault::Syntax(message.into()))
    }

    /// Reads up to `closer`, or to the end of the text if there is none.
    fn items<'t>(
        &self,
        rest: &mut &'t str,
        closer: Option<char>,
        depth: usize,
    ) -> Result<Vec<Item<'t>>, String> {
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
                    let closer = match c {
                        '[' => ']',
                        '(' => ')',
                        _ => '}',
                    };
                    let inner = self.items(rest, Some(closer), depth + 1)?;
                    let times = self.count_after_bracket(rest)?;
                    items.push(Item::Group { is_square: c == '[', items: inner, times });
                }
                _ if Some(c) == closer => return Ok(items),
                ']' | ')' | '}' => return Err(format!("`{c}` closes no bracket")),
                _ => {}
            }
        }
        closer.map_or(Ok(items), |closer| Err(format!("a bracket is never closed; add `{closer}`")))
    }

    /// Takes the `3` of `(R U)3`, if there is such a count.
    fn count_after_bracket(&self, rest: &mut &str) -> Result<Option<i64>, String> {
        // In a list, `(4)1` is the move `1`. Where `x` is a move, so is the `x2` of `(R U)x2`.
        let is_a_move = |word: &str| {
            self.style.has_lists() && self.lexicon.has(word)
                || word.starts_with('x') && self.lexicon.has("x")
        };
        let Some(word) = self.word_at(rest).filter(|word| !is_a_move(word)) else {
            return Ok(None);
        };
        let times = count(&with_plain_marks(word.strip_prefix('*').unwrap_or(word)));
        if times.is_some() {
            *rest = &rest[word.len()..];
        } else if is_digits(word) && !word.starts_with('0') {
            return Err(format!("the count {} is too large", quoted(word)));
        }
        Ok(times)
    }

    /// The word at the start of `text`. A name such as `(1,0)` or `a:b` is one word.
    fn word_at<'t>(&self, text: &'t str) -> Option<&'t str> {
        let is_a_move = |word: &str| self.lexicon.one_move(word).is_some();
        let bracketed = text
            .starts_with('(')
            .then(|| text.bytes().take(LONGEST_WORD).position(|byte| byte == b')'));
        let start = bracketed.flatten().map_or(0, |close| close + 1);
        let end = text[start..].find(ends_a_word).map_or(text.len(), |at| start + at);
        let word = &text[..end];
        let word = match word.find(':').filter(|_| !is_a_move(word)) {
            Some(colon) => &word[..colon],
            None => word,
        };
        Some(word).filter(|word| !word.is_empty() && (start == 0 || is_a_move(word)))
    }

    /// Adds the moves of `items` to the sequence. `is_all` says that they are the whole text.
    fn expand(&mut self, items: &[Item], is_all: bool) -> Result<(), Misread> {
        let is_alone = items.iter().filter(|item| !matches!(item, Item::Comma)).count() == 1;
        for item in items {
            match item {
                Item::Comma => {}
                Item::Colon => {
                    return Err(self.syntax("a `:` belongs in a conjugate, such as [R: U]"));
                }
                Item::Word(word) => self.word(word)?,
                Item::Group { is_square, items, times } => {
                    let is_outermost = times.is_none()
                        && is_all
                        && (is_alone || self.style == Style::Lists || self.has_quoted_words);
                    let once = self.group(*is_square, items, is_outermost)?;
                    let times = times.unwrap_or(1);
                    let once = if times < 0 { undone(&once) } else { once };
                    self.add(&once, times.unsigned_abs() as usize)?;
                }
            }
        }
        Ok(())
    }

    /// The one place where the sequence grows, so that nothing gets past its limit.
    fn add(&mut self, tokens: &[Token], repeats: usize) -> Result<(), Misread> {
        if tokens.len().saturating_mul(repeats) > MAX_MOVES_WRITTEN - self.sequence.tokens.len() {
            return Err(self.syntax(format!("that is over {} moves", grouped(MAX_MOVES_WRITTEN))));
        }
        self.sequence.tokens.extend(tokens.repeat(repeats));
        Ok(())
    }

    /// The moves inside one pair of brackets.
    fn group(
        &mut self,
        is_square: bool,
        items: &[Item],
        is_outermost: bool,
    ) -> Result<Vec<Token>, Misread> {
        let in_list = is_outermost && self.style.has_lists();
        if let ([Item::Word(word)], true) = (items, is_square && !in_list)
            && let Some(rotation) = self.old_rotation(word)
        {
            // Alone, it could as well be a solution of ours, of one wide move.
            return match is_outermost && self.lexicon.one_move(word).is_some() {
                true => Err(self.syntax(format!(
                    "[{word}] may be the WCA's old name for a rotation, or a list of one move; write x, y or z, or leave the brackets out"
                ))),
                false => Ok(vec![rotation]),
            };
        }
        let mut marks =
            (0..items.len()).filter(|&at| matches!(items[at], Item::Comma | Item::Colon));
        let mark = marks
            .next()
            .filter(|&at| is_square && marks.next().is_none() && at > 0 && at + 1 < items.len());
        let is_commutator = mark.is_some_and(|at| matches!(items[at], Item::Comma));
        self.sequence.is_ambiguous |=
            is_commutator && (in_list || items.len() == 3 && !self.style.has_lists());
        let mut part = |items: &[Item], is_all: bool| {
            let start = self.sequence.tokens.len();
            self.expand(items, is_all).map(|()| self.sequence.tokens.split_off(start))
        };
        let Some(mark) = mark.filter(|_| !(is_commutator && in_list)) else {
            return part(items, is_outermost);
        };
        let (a, b) = (part(&items[..mark], false)?, part(&items[mark + 1..], false)?);
        let last = if is_commutator { undone(&b) } else { Vec::new() };
        Ok([&a[..], &b, &undone(&a), &last].concat())
    }

    /// What `[u]` or `[r']` means on a cube: until 2020, the WCA wrote rotations so.
    fn old_rotation(&self, word: &str) -> Option<Token> {
        const AXES: [(char, &str, i64); 6] = [
            ('r', "x", 1),
            ('l', "x", -1),
            ('u', "y", 1),
            ('d', "y", -1),
            ('f', "z", 1),
            ('b', "z", -1),
        ];
        let &(side, axis, sign) = AXES.iter().find(|(side, ..)| word.starts_with(*side))?;
        let is_a_cube = ["U", "x", "y", "z"].iter().all(|name| self.lexicon.has(name));
        let token = self.lexicon.one_move(&word.replacen(side, axis, 1))?;
        (is_a_cube && self.style != Style::Definition)
            .then_some(Token { times: sign * token.times, ..token })
    }

    fn word(&mut self, word: &str) -> Result<(), Misread> {
        if let Some(token) = self.lexicon.one_move(word) {
            return self.add(&[token], 1);
        } else if self.style == Style::Definition {
            return Err(self.misread(Fault::Unknown(word.to_owned())));
        }
        if let Some((before, after)) = ARROWS.iter().find_map(|arrow| word.split_once(arrow)) {
            // A loop, since a long solution may be one word of a million arrows.
            let arrow = &word[before.len()..word.len() - after.len()];
            return word
                .split(arrow)
                .filter(|part| !part.is_empty())
                .try_for_each(|part| self.word(part));
        }
        // Among numbers, `1*2` could as well be a count.
        let has_products = !self.lexicon.has("1") && !self.lexicon.has("2");
        let joins = |c: char| c == '.' || c == '*' && has_products;
        if word.contains(joins) && !word.split(joins).any(str::is_empty) {
            return word.split(joins).try_for_each(|part| self.word(part));
        } else if word == "*" && has_products || word.chars().all(|c| c == '.') {
            // Dots alone are pauses, as in cubing.js.
            return Ok(());
        }
        if JOINING_WORDS.iter().any(|joining| word.eq_ignore_ascii_case(joining)) {
            return Ok(());
        }
        let bare = unquoted(word).filter(|_| self.has_quoted_words).unwrap_or(word);
        let bare = bare.strip_prefix('+').filter(|number| is_digits(number)).unwrap_or(bare);
        match self
            .lexicon
            .one_move(bare)
            .map(|token| Ok(vec![token]))
            .or_else(|| self.lexicon.run_together(bare))
        {
            Some(Ok(tokens)) => self.add(&tokens, 1),
            Some(Err(_)) => Err(self.syntax(format!(
                "{} can be read as moves in several ways; put spaces between them",
                quoted(word)
            ))),
            None => Err(self.misread(Fault::Unknown(word.to_owned()))),
        }
    }
}

fn ends_a_word(c: char) -> bool {
    c.is_whitespace() || ",;[](){}".contains(c)
}

fn undone(tokens: &[Token]) -> Vec<Token> {
    tokens.iter().rev().map(|&Token { name, times }| Token { name, times: -times }).collect()
}
