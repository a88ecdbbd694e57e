//! Reads a problem's moves as people type them: `fill x then pour x into y`, or `1 2, 1, 5 10`.

use crate::error::Error;
use crate::text::{move_list, quoted};

/// Words that help a reader and name nothing.
const FILLERS: [&str; 8] = ["then", "and", "to", "into", "pour", "jug", "the", "new"];
const CROSSING_WORDS: [&str; 13] = [
    "then", "cross", "crosses", "go", "goes", "over", "return", "returns", "come", "comes", "back",
    "east", "west",
];
const PUNCTUATION: &str = ",;:.()[]{}'\"->=→⇒";

/// Each word in small letters, with the text that stands before it. Any character that is neither
/// in a word nor among `marks` is an error.
fn words(text: &str, marks: &str) -> Result<Vec<(String, String)>, Error> {
    let is_known = |c: char| {
        c.is_alphanumeric() || c.is_whitespace() || PUNCTUATION.contains(c) || marks.contains(c)
    };
    if let Some(odd) = text.matches(|c| !is_known(c)).next() {
        return Err(Error::Move {
            message: format!("{} is no part of a move; take it out", quoted(odd)),
        });
    }
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let (gap, from_word) = rest.split_at(start);
        let word = from_word.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        words.push((gap.to_owned(), word.to_lowercase()));
        rest = &from_word[word.len()..];
    }
    Ok(words)
}

fn no_move(place: usize, word: &str, names: &[String]) -> Error {
    let message = format!(
        "move {place}: {} does not begin a move; the moves are {}",
        quoted(word),
        move_list(names)
    );
    Error::Move { message }
}

/// Reads moves by their names, in any case and without the small words between.
pub(super) fn by_name(names: &[String], text: &str) -> Result<Vec<usize>, Error> {
    let marks = names.concat();
    let telling_words = |text: &str| -> Result<Vec<String>, Error> {
        let words = words(text, &marks)?.into_iter().map(|(_, word)| word);
        Ok(words.filter(|word| !FILLERS.contains(&word.as_str())).collect())
    };
    let known = names.iter().map(|name| telling_words(name)).collect::<Result<Vec<_>, _>>()?;
    let typed = telling_words(text)?;
    let mut steps = Vec::new();
    let mut rest = &typed[..];
    while let [word, after @ ..] = rest {
        let fitting =
            known.iter().enumerate().filter(|(_, name)| !name.is_empty() && rest.starts_with(name));
        match fitting.min_by_key(|(_, name)| std::cmp::Reverse(name.len())) {
            Some((step, name)) => {
                steps.push(step);
                rest = &rest[name.len()..];
            }
            // It may begin a move. Within one, as in `Y from X`, it would turn the move round.
            None if word == "from" => rest = after,
            None => return Err(no_move(steps.len() + 1, word, names)),
        }
    }
    Ok(steps)
}

/// How firmly the text between two people sets them apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    /// `1+2`, `1 & 2`, `1 and 2`
    Together,
    /// `1,2`, `1-2`, `1/2`
    Tight,
    Space,
    /// `1, 2`
    Comma,
    /// A semicolon, an arrow, a bracket, a line end, or a word such as "return".
    Stop,
}

impl Gap {
    fn of(text: &str) -> Self {
        match text.replace(['\'', '"'], "").as_str() {
            marks if ["+", "&", "and", "with"].contains(&marks.trim()) => Self::Together,
            "," | "-" | "/" => Self::Tight,
            marks if marks.trim_matches(' ').is_empty() => Self::Space,
            marks if marks.trim_matches(' ') == "," => Self::Comma,
            _ => Self::Stop,
        }
    }
}

/// Reads crossings of a bridge, whose `names` are such as `P1` and `P1+P2`.
///
/// People mark a pair in many ways, so the lightest mark that a text uses is taken to join one.
pub(super) fn crossings(names: &[String], text: &str) -> Result<Vec<usize>, Error> {
    let mut people = Vec::new();
    let mut gaps = Vec::new();
    let mut between = String::new();
    for (gap, word) in words(text, "+&/<←|")? {
        between += &gap;
        if CROSSING_WORDS.contains(&word.as_str()) || word == "and" || word == "with" {
            between += &word;
            continue;
        }
        people.push(word.strip_prefix('p').unwrap_or(&word).to_owned());
        gaps.push(std::mem::take(&mut between));
    }
    gaps.push(between + text.rsplit(char::is_alphanumeric).next().unwrap_or_default());
    let gap_after = |at: usize| match Gap::of(&gaps[at + 1]) {
        // A pair in brackets of its own is together, whatever else the text does.
        gap if gap < Gap::Stop
            && gaps[at].ends_with(['(', '['])
            && gaps[at + 2].starts_with([')', ']']) =>
        {
            Gap::Together
        }
        gap => gap,
    };
    let gaps: Vec<Gap> = (0..people.len().saturating_sub(1)).map(gap_after).collect();
    let (lightest, firmest) = (gaps.iter().min(), gaps.iter().max());
    let read = |joins_next: &dyn Fn(usize) -> bool| {
        let mut steps = Vec::new();
        let mut at = 0;
        while at < people.len() {
            let group =
                &people[at..][..1 + (at..gaps.len()).take_while(|&at| joins_next(at)).count()];
            let is_meant = |name: &String| {
                let members: Vec<&str> = name.split('+').map(|person| &person[1..]).collect();
                members.len() == group.len()
                    && members.iter().all(|member| group.iter().any(|word| word == member))
            };
            steps.push(
                names
                    .iter()
                    .position(is_meant)
                    .ok_or_else(|| no_move(steps.len() + 1, &group.join("+"), names))?,
            );
            at += group.len();
        }
        Ok(steps)
    };
    let as_marked = || read(&|at| gaps[at] == Gap::Together);
    match lightest {
        None | Some(Gap::Together) => as_marked(),
        // With one mark throughout, two go and one comes back.
        _ if lightest == firmest => {
            read(&|at| at % 3 == 0 && people.len() % 3 == 2).or_else(|_| as_marked())
        }
        _ => read(&|at| Some(&gaps[at]) == lightest).or_else(|_| as_marked()),
    }
}
