//! Works out the expressions of a GAP file: numbers, permutations, lists and groups.

use std::iter::{Copied, Peekable};

use indexmap::IndexMap;

use crate::group::{MAX_STICKERS, Permutation};
use crate::text::quoted;

const DEEPEST: usize = 20;
/// The calls that are worked out.
pub(super) const FUNCTIONS: &str =
    "Group GroupWithGenerators GroupByGenerators PermList CycleFromList Inverse Comm Concatenation";

/// Whether a word is one of a list whose words are apart by spaces.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[derive(Clone)]
pub(super) enum Value {
    Number(i64),
    /// With its name, if it has one. Its points count from 0.
    Permutation(Option<String>, Permutation),
    List(Vec<Value>),
    Group(Vec<Value>),
}

struct Parser<'a> {
    tokens: Peekable<Copied<std::slice::Iter<'a, &'a str>>>,
    known: &'a IndexMap<String, Value>,
    /// The values that it may still copy.
    budget: &'a mut usize,
}

pub(super) fn evaluate(
    tokens: &[&str],
    known: &IndexMap<String, Value>,
    budget: &mut usize,
) -> Result<Value, String> {
    let mut parser = Parser { tokens: tokens.iter().copied().peekable(), known, budget };
    let value = parser.expression(0)?;
    parser
        .tokens
        .next()
        .map_or(Ok(value), |token| Err(format!("unexpected {}; is a `;` missing?", quoted(token))))
}

pub(super) fn point(value: &Value) -> Result<usize, String> {
    match *value {
        Value::Number(number) if (1..=MAX_STICKERS as i64).contains(&number) => {
            Ok(number as usize - 1)
        }
        _ => Err(format!("a point must be a number from 1 to {MAX_STICKERS}")),
    }
}

/// One and then the other, as GAP has it. A permutation there leaves all later points where they are.
fn product(first: &Permutation, second: &Permutation) -> Permutation {
    let points = first.sources().len().max(second.sources().len());
    first.extended(points).then(&second.extended(points))
}

/// The permutation of some cycles, which must not overlap.
fn of_cycles(cycles: &[Vec<Value>]) -> Result<Permutation, String> {
    let mut sources = Vec::new();
    let mut is_moved = [false; MAX_STICKERS];
    for cycle in cycles {
        let points = cycle.iter().map(point).collect::<Result<Vec<_>, _>>()?;
        sources.extend(sources.len()..points.iter().max().map_or(0, |last| last + 1));
        for (&point, &next) in points.iter().zip(points.iter().cycle().skip(1)) {
            if std::mem::replace(&mut is_moved[point], true) {
                return Err(format!(
                    "the point {} is in these cycles twice; put `*` between cycles that overlap",
                    point + 1
                ));
            }
            sources[next] = point;
        }
    }
    Ok(Permutation::from_sources(sources).expect("no two cycles overlap"))
}

/// The result of one of the [`FUNCTIONS`].
fn call(function: &str, arguments: Vec<Value>) -> Result<Value, String> {
    use Value::{Group, List};
    let is_a_group = function.starts_with("Group");
    let is_a_list = |value: &Value| matches!(value, List(_));
    let permutation = match (function, &arguments[..]) {
        (_, [List(generators)]) if is_a_group => return Ok(Group(generators.clone())),
        // The second argument only says what the identity is.
        (_, [List(generators), Value::Permutation(_, one)])
            if is_a_group && one.sources().is_empty() =>
        {
            return Ok(Group(generators.clone()));
        }
        _ if is_a_group && !arguments.iter().any(is_a_list) => return Ok(Group(arguments)),
        ("Concatenation", [_, _, ..]) if arguments.iter().all(is_a_list) => {
            let items = |list| if let List(items) = list { items } else { Vec::new() };
            return Ok(List(arguments.into_iter().flat_map(items).collect()));
        }
        ("PermList", [List(items)]) => {
            let images = items.iter().map(point).collect::<Result<Vec<_>, _>>()?;
            Permutation::from_sources(images)
                .ok_or("`PermList` must have each point once")?
                .inverse()
        }
        ("CycleFromList", [List(points)]) => of_cycles(std::slice::from_ref(points))?,
        ("Inverse", [Value::Permutation(_, own)]) => own.inverse(),
        ("Comm", [Value::Permutation(_, a), Value::Permutation(_, b)]) => {
            product(b, a).inverse().then(&product(a, b))
        }
        _ => return Err(format!("these are not the arguments that {} takes", quoted(function))),
    };
    Ok(Value::Permutation(None, permutation))
}

impl Value {
    fn size(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Permutation(_, own) => 1 + own.sources().len(),
            Self::List(items) | Self::Group(items) => {
                1 + items.iter().map(Self::size).sum::<usize>()
            }
        }
    }
}

impl Parser<'_> {
    fn expression(&mut self, depth: usize) -> Result<Value, String> {
        let mut value = self.factor(depth)?;
        while self.tokens.next_if_eq(&"*").is_some() {
            value = match (value, self.factor(depth)?) {
                (Value::Permutation(_, first), Value::Permutation(_, second)) => {
                    Value::Permutation(None, product(&first, &second))
                }
                _ => return Err("only permutations can be multiplied".to_owned()),
            };
        }
        Ok(value)
    }

    fn factor(&mut self, depth: usize) -> Result<Value, String> {
        let value = self.atom(depth)?;
        *self.budget = self
            .budget
            .checked_sub(value.size())
            .ok_or("the file works out too much; list the generators")?;
        if self.tokens.next_if_eq(&"^").is_none() {
            return Ok(value);
        }
        match (value, self.atom(depth)?) {
            (Value::Permutation(_, base), Value::Number(times)) => {
                Ok(Value::Permutation(None, base.power(times)))
            }
            (Value::Permutation(_, base), Value::Permutation(_, by)) => {
                Ok(Value::Permutation(None, product(&product(&by.inverse(), &base), &by)))
            }
            _ => Err("only a permutation can have a power".to_owned()),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Value, String> {
        match self
            .tokens
            .next()
            .filter(|_| depth < DEEPEST)
            .ok_or("a value is missing, or is nested too deeply")?
        {
            "[" => self.list(depth),
            "(" => self.cycles(depth),
            "-" => match self.atom(depth + 1)? {
                Value::Number(number) => Ok(Value::Number(-number)),
                _ => Err("only a number can be negative".to_owned()),
            },
            word if self.tokens.peek() == Some(&"(") && word.starts_with(char::is_alphabetic) => {
                if !is_among(word, FUNCTIONS) {
                    return Err(format!(
                        "{} is not read here; write its result out, as `a := (1,2,3);`",
                        quoted(word)
                    ));
                }
                self.tokens.next();
                call(word, self.items(")", depth)?)
            }
            word => match (word.parse(), self.known.get(word)) {
                (Ok(number), _) => Ok(Value::Number(number)),
                (_, Some(value)) => Ok(value.clone()),
                _ => Err(format!(
                    "{} is not a number, a permutation, or a name that has been given one",
                    quoted(word)
                )),
            },
        }
    }

    /// A list, or a range such as `[1..5]`, after its opening bracket.
    fn list(&mut self, depth: usize) -> Result<Value, String> {
        if self.tokens.clone().nth(1) != Some("..") {
            return self.items("]", depth).map(Value::List);
        }
        let first = point(&self.atom(depth + 1)?)?;
        self.tokens.next();
        let [last] = &self.items("]", depth)?[..] else {
            return Err("write a range as [1..5]".to_owned());
        };
        Ok(Value::List((first..=point(last)?).map(|at| Value::Number(at as i64 + 1)).collect()))
    }

    /// Cycles side by side, or one expression in brackets.
    fn cycles(&mut self, depth: usize) -> Result<Value, String> {
        let mut cycles = vec![self.items(")", depth)?];
        while self.tokens.next_if_eq(&"(").is_some() {
            cycles.push(self.items(")", depth)?);
        }
        match &cycles[..] {
            [only] if only.len() == 1 => Ok(only[0].clone()),
            _ => of_cycles(&cycles).map(|own| Value::Permutation(None, own)),
        }
    }

    fn items(&mut self, end: &str, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while self.tokens.next_if_eq(&end).is_none() {
            items.push(self.expression(depth + 1)?);
            if self.tokens.peek() != Some(&end) && self.tokens.next_if_eq(&",").is_none() {
                return Err(format!(
                    "expected `,` or `{end}`, not {}",
                    self.tokens.next().map_or("the end".to_owned(), quoted)
                ));
            }
        }
        Ok(items)
    }
}
