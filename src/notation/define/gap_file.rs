//! Reads a group's generators in GAP's language, as people and cubing.js write them.
//!
//! Each statement is carried out, or is known to change nothing, or is refused.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::definition::Definition;
use super::gap_statements::{Statement, code_of, statements};
use super::gap_values::{FUNCTIONS, Value, evaluate, is_among, point};
use super::pieces::Stickered;
use crate::error::Error;
use crate::group::Permutation;
use crate::puzzle::MAX_MOVES;
use crate::text::quoted;

const MOST_STATEMENTS: usize = 4 * MAX_MOVES;

/// Calls that change no value and give no permutation, so that a name may be given their results.
const QUESTIONS: &str = "Print Display View LoadPackage SetName Size Order Length Index Factors \
    Collected Factorial Orbit Orbits OrbitLength OrbitLengths Blocks Transitivity MovedPoints \
    NrMovedPoints LargestMovedPoint SignPerm CycleStructurePerm ListPerm StructureDescription \
    IdGroup Exponent GrowthFunctionOfGroup Factorization IsAbelian IsCyclic IsSimple IsSimpleGroup \
    IsSolvable IsSolvableGroup IsPerfect IsTransitive IsPrimitive IsSubgroup IsNormal \
    IsSymmetricGroup IsAlternatingGroup IsNaturalSymmetricGroup IsNaturalAlternatingGroup";
/// Calls that change no value, but whose results might be what a file means to define.
const CONSTRUCTIONS: &str = "Stabilizer Subgroup DerivedSubgroup Centre Center Centralizer \
    Normalizer Action SymmetricGroup AlternatingGroup GeneratorsOfGroup Elements Random";
const KEYWORDS: &str = "if for while repeat function";

fn is_a_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_') && word.parse::<u64>().is_err()
}

/// What the statements so far have defined.
struct Session {
    /// In the order in which the names were last given their values.
    known: IndexMap<String, Value>,
    /// The names of lists that another name also leads to. In GAP, to change one changes both.
    shared: FxHashSet<String>,
    /// The values that may still be copied. A few lines could otherwise make billions.
    budget: usize,
}

pub(super) fn parse(name: &str, text: &str) -> Result<Definition, Error> {
    let code = code_of(text);
    let mut session =
        Session { known: IndexMap::new(), shared: FxHashSet::default(), budget: 1 << 25 };
    for (number, Statement { line, tokens }) in statements(&code)?.into_iter().enumerate() {
        if number == MOST_STATEMENTS {
            return Err(Error::on_line(line, format!("more than {MOST_STATEMENTS} statements")));
        }
        session.run(&tokens).map_err(|fault| Error::on_line(line, fault))?;
    }
    define(name, &session.known).map_err(Error::definition)
}

impl Session {
    fn run(&mut self, tokens: &[&str]) -> Result<(), String> {
        if let Some(keyword) = tokens.iter().find(|token| is_among(token, KEYWORDS)) {
            return Err(format!(
                "{} is not read; write the generators out, as `a := (1,2,3);`",
                quoted(keyword)
            ));
        }
        match *tokens {
            ["quit" | "QUIT"] => Ok(()),
            [name, ":=", ref value @ ..] if is_a_name(name) => self.assign(name, value),
            [name, "[", place, "]", ":=", ref value @ ..] => self.set_element(name, place, value),
            [call @ ("Add" | "Append"), "(", name, ",", ref value @ .., ")"] => {
                let added = match (call, self.evaluate(value)?) {
                    ("Append", Value::List(items)) => items,
                    ("Append", _) => return Err("`Append` needs a list; use `Add`".to_owned()),
                    (_, item) => vec![item],
                };
                self.list_to_change(name).map(|list| list.extend(added))
            }
            _ if only_asks(tokens, &[QUESTIONS, CONSTRUCTIONS]) => Ok(()),
            // GAP prints a value that is given no name. One that is written out is there for a reason.
            _ => match self.evaluate(tokens)? {
                value @ (Value::Group(_) | Value::List(_))
                    if !self.known.contains_key(tokens[0]) =>
                {
                    self.known.shift_remove("last");
                    self.known.insert("last".to_owned(), value);
                    Ok(())
                }
                value @ Value::Permutation(..) if tokens[0] == "(" => {
                    self.known.insert(format!("#{}", self.known.len()), value);
                    Ok(())
                }
                _ => Ok(()),
            },
        }
    }

    fn evaluate(&mut self, tokens: &[&str]) -> Result<Value, String> {
        evaluate(tokens, &self.known, &mut self.budget)
    }

    fn assign(&mut self, name: &str, tokens: &[&str]) -> Result<(), String> {
        let value =
            (!only_asks(tokens, &[QUESTIONS])).then(|| self.evaluate(tokens)).transpose()?;
        self.known.shift_remove(name);
        self.shared.remove(name);
        let value = match value {
            Some(Value::Permutation(_, own)) => {
                Value::Permutation(Some(name.trim_start_matches("M_").to_owned()), own)
            }
            Some(value) => value,
            None => return Ok(()),
        };
        if matches!(value, Value::List(_)) && !is_among(tokens[0], FUNCTIONS) {
            let is_a_list = |token: &&&str| matches!(self.known.get(**token), Some(Value::List(_)));
            for list in tokens.iter().filter(is_a_list) {
                self.shared.extend([(*list).to_owned(), name.to_owned()]);
            }
        }
        self.known.insert(name.to_owned(), value);
        Ok(())
    }

    fn set_element(&mut self, name: &str, place: &str, tokens: &[&str]) -> Result<(), String> {
        let (place, value) = (point(&self.evaluate(&[place])?)?, self.evaluate(tokens)?);
        let list = self.list_to_change(name)?;
        if place > list.len() {
            return Err(format!("this would leave a gap in {}; fill it in order", quoted(name)));
        }
        list.splice(place..list.len().min(place + 1), [value]);
        Ok(())
    }

    fn list_to_change(&mut self, name: &str) -> Result<&mut Vec<Value>, String> {
        match self.known.get_mut(name) {
            Some(Value::List(items)) if !self.shared.contains(name) => Ok(items),
            Some(Value::List(_)) => {
                Err(format!("the list {} has a second name; give it just one", quoted(name)))
            }
            _ => Err(format!("{} is not a list", quoted(name))),
        }
    }
}

/// Whether an expression begins with a call from these lists, and calls nothing that is unknown.
fn only_asks(tokens: &[&str], lists: &[&str]) -> bool {
    let mut calls = tokens.windows(2).filter(|pair| pair[1] == "(" && is_a_name(pair[0]));
    let is_known =
        |call: &str| [QUESTIONS, CONSTRUCTIONS, FUNCTIONS].iter().any(|list| is_among(call, list));
    matches!(tokens, [first, "(", ..] if lists.iter().any(|list| is_among(first, list)))
        && !tokens.contains(&":=")
        && calls.all(|pair| is_known(pair[0]))
}

fn define(name: &str, known: &IndexMap<String, Value>) -> Result<Definition, String> {
    let is_a_permutation = |value: &Value| matches!(value, Value::Permutation(..));
    let values = || known.values().rev();
    let group = values()
        .find_map(|value| if let Value::Group(items) = value { Some(items.clone()) } else { None });
    let list = || {
        values().find_map(|value| {
            if let Value::List(items) = value {
                items.iter().any(is_a_permutation).then(|| items.clone())
            } else {
                None
            }
        })
    };
    let all = || values().rev().filter(|value| is_a_permutation(value)).cloned().collect();
    let mut generators = Vec::new();
    for (at, value) in
        group.or_else(list).unwrap_or_else(all).into_iter().take(MAX_MOVES + 1).enumerate()
    {
        let Value::Permutation(name, own) = value else {
            return Err(format!("generator {} is not a permutation", at + 1));
        };
        let letter = (b'a'..=b'z')
            .nth(at)
            .map(|letter| char::from(letter).to_string())
            .filter(|letter| !known.contains_key(letter));
        generators.push((name.or(letter).unwrap_or(format!("g{}", at + 1)), own));
    }
    let alike = known.get("ip").map_or(Some(Vec::new()), sets_of_points);
    let alike = alike.ok_or("`ip` must be a list of lists of points")?;
    let count = generators
        .iter()
        .map(|(_, own)| own.sources().len())
        .chain(alike.iter().flatten().map(|point| point + 1))
        .max();
    let count =
        count.ok_or("there are no generators; write them as `a := (1,2,3);`, or in `Group(…)`")?;
    let as_move = |(name, own): (String, Permutation)| {
        (name, own.extended(count).sources().iter().copied().map(usize::from).collect())
    };
    let puzzle = Stickered {
        alike,
        ..Stickered::numbered(name, 1, generators.into_iter().map(as_move).collect())
    };
    puzzle.with_inverses(|name| format!("{name}'"))?.into_pieces()
}

fn sets_of_points(value: &Value) -> Option<Vec<Vec<usize>>> {
    let Value::List(sets) = value else { return None };
    let set = |set: &Value| {
        if let Value::List(points) = set {
            points.iter().map(|value| point(value).ok()).collect()
        } else {
            None
        }
    };
    sets.iter().map(set).collect()
}
