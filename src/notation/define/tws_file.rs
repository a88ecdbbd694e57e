//! Reads twsearch's puzzle files and ksolve's, from which they descend.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::Definition;
use super::sets::{Derived, MAX_DEFINITIONS, Set, Sets};
use crate::error::Error;
use crate::group::Permutation;
use crate::notation::by_sets::SetPosition;
use crate::puzzle::{MAX_MOVES, Metric, Piece, check_puzzle_name};
use crate::text::quoted;

#[derive(Clone)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub words: Vec<&'a str>,
}

#[derive(Default)]
struct Reader<'a> {
    name: Option<String>,
    sets: Sets,
    last_set_line: usize,
    /// With the number of its first piece.
    goal: Option<(Vec<Piece>, u8)>,
    notes: Vec<String>,
    /// The moves that may not follow each other, each pair with its line.
    forbidden: Vec<(usize, &'a str, &'a str)>,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        Line { number, words: words.collect() }
    });
    lines.filter(|line| !line.words.is_empty())
}

/// ksolve's blocks that make its own search quicker, or that narrow it.
const HINTS: [&str; 5] =
    ["ForbiddenPairs", "ForbiddenGroups", "ParallelMoves", "MoveLimits", "Multiplicators"];

pub(super) fn parse_ksolve(text: &str) -> Result<Definition, Error> {
    Ok(parse(text)?.metric(Metric::Step))
}

pub(super) fn parse(text: &str) -> Result<Definition, Error> {
    let mut lines = lines(text);
    let mut reader = Reader::default();
    while let Some(line) = lines.next() {
        reader.statement(&line, &mut lines)?;
    }
    if !reader.sets.sets.is_empty() {
        reader.sets.cells().map_err(Error::definition)?;
    }
    let (goal, first) =
        reader.goal.ok_or_else(|| Error::definition("there is no `Solved` block"))?;
    let mut definition =
        reader.sets.finish(reader.name.unwrap_or("Unnamed".to_owned()), goal, false)?;
    definition.extras.first_label = first;
    definition.extras.notes = reader.notes;
    require_harmless(&reader.forbidden, &definition)?;
    Ok(definition)
}

/// Two moves may be forbidden to follow each other if one move does the same, or the two in the
/// other order do. Any other pair would change which solutions are the shortest.
fn require_harmless(
    forbidden: &[(usize, &str, &str)],
    definition: &Definition,
) -> Result<(), Error> {
    let effects = FxHashMap::from_iter(
        definition.known_moves().map(|rule| (rule.name.as_str(), &rule.permutation)),
    );
    let single = FxHashSet::from_iter(effects.values().copied());
    let pairs = FxHashSet::from_iter(forbidden.iter().map(|&(_, first, second)| (first, second)));
    for &(line, first, second) in forbidden {
        let effect = |name: &str| {
            effects
                .get(name)
                .ok_or_else(|| Error::on_line(line, format!("{} is not a move", quoted(name))))
        };
        let (a, b) = (effect(first)?, effect(second)?);
        let both = a.then(b);
        let has_a_twin = a.commutes_with(b) && !pairs.contains(&(second, first));
        if !(has_a_twin || both.is_identity() || single.contains(&both)) {
            return Err(Error::on_line(
                line,
                format!(
                    "to forbid {} after {} would change the solutions, and is not supported; take the line out",
                    quoted(second),
                    quoted(first)
                ),
            ));
        }
    }
    Ok(())
}

impl Line<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::on_line(self.number, message)
    }

    fn number(&self, word: &str, allowed: RangeInclusive<u16>) -> Result<u16, Error> {
        (word.parse().ok().filter(|number| allowed.contains(number))).ok_or_else(|| {
            let (least, most) = allowed.into_inner();
            self.error(format!("{} is not a number from {least} to {most}", quoted(word)))
        })
    }
}

impl<'a> Reader<'a> {
    /// `Ignore` lists what a scramble *may* mark with `?`. ksolve needs to know that beforehand, for
    /// its tables; here it is only checked for its form.
    fn ignore(
        &self,
        opening: &Line,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Error> {
        let flags = Vec::from_iter(self.sets.sets.iter().map(|set| set.with_ways(2)));
        let rows = block(&flags, opening, lines, 0, false)?;
        match rows.iter().flatten().flat_map(|row| &row.pieces).all(|&flag| flag < 2) {
            true => Ok(()),
            false => Err(opening.error("this block must have only 0 and 1")),
        }
    }

    /// One of ksolve's blocks about its own search.
    fn hint(
        &mut self,
        opening: &Line,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Error> {
        let hint = opening.words[0];
        loop {
            let line = lines.next().ok_or_else(|| opening.error("this block has no `End`"))?;
            match (hint, &line.words[..]) {
                (_, ["End"]) => break,
                ("MoveLimits", _) => {
                    return Err(opening.error("`MoveLimits` is not supported; take it out, and choose the moves to solve with instead"));
                }
                ("ForbiddenPairs", &[first, second]) => {
                    self.forbidden.push((line.number, first, second));
                }
                ("ForbiddenPairs", _) => return Err(line.error("expected two moves")),
                ("ForbiddenGroups", group) if group.len() <= MAX_MOVES => {
                    let pairs =
                        group.iter().flat_map(|&a| group.iter().map(move |&b| (line.number, a, b)));
                    self.forbidden.extend(pairs);
                }
                ("ForbiddenGroups", _) => return Err(line.error("this group has too many moves")),
                _ => {}
            }
        }
        let note = format!(
            "line {}: `{hint}` only speeds up ksolve's search, and is skipped",
            opening.number
        );
        self.notes.push(note);
        Ok(())
    }

    fn statement(
        &mut self,
        line: &Line<'a>,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Error> {
        let has_sets = !self.sets.sets.is_empty();
        let has_goal = self.goal.is_some();
        if self.sets.definitions() >= MAX_DEFINITIONS {
            return Err(line.error(format!("more than {MAX_DEFINITIONS} moves are defined")));
        }
        match line.words[..] {
            ["Name", _, ..] if self.name.is_none() && !has_sets => {
                let name = line.words[1..].join(" ");
                check_puzzle_name(&name).map_err(|fault| line.error(fault))?;
                self.name = Some(name);
            }
            ["Set", name, size, ways] if !has_goal => {
                let set = Set {
                    name: name.to_owned(),
                    size: line.number(size, 1..=u16::MAX)?.into(),
                    ways: line.number(ways, 1..=u8::MAX.into())? as u8,
                };
                self.sets.add_set(set).map_err(|fault| line.error(fault))?;
                self.last_set_line = line.number;
            }
            _ if has_sets && !has_goal && self.sets.cells().is_err() => {
                return self
                    .sets
                    .cells()
                    .map(drop)
                    .map_err(|fault| Error::on_line(self.last_set_line, fault));
            }
            [keyword @ ("Solved" | "StartState")] if has_sets && !has_goal => {
                let first = u8::from(keyword == "Solved");
                let mut goal = Vec::new();
                for (set, row) in
                    self.sets.sets.iter().zip(block(&self.sets.sets, line, lines, first, false)?)
                {
                    let SetPosition { pieces, twists } =
                        row.unwrap_or_else(|| SetPosition::in_order(set.size));
                    goal.extend(pieces.into_iter().zip(twists).map(|(piece, twist)| Piece {
                        twist: twist.unwrap_or(0),
                        ..Piece::upright(piece + u16::from(first), twist.map_or(1, |_| set.ways))
                    }));
                }
                self.goal = Some((goal, first));
            }
            [keyword @ ("Move" | "MoveTransformation"), name] if has_goal => {
                let by_source = keyword == "Move";
                let mut sources = Vec::new();
                let mut turns = Vec::new();
                for (set, row) in self.sets.sets.iter().zip(block(
                    &self.sets.sets,
                    line,
                    lines,
                    by_source.into(),
                    true,
                )?) {
                    let SetPosition { pieces, twists } =
                        row.unwrap_or_else(|| SetPosition::in_order(set.size));
                    let first = sources.len();
                    for (cell, &piece) in pieces.iter().enumerate() {
                        sources.push(first + usize::from(piece));
                        turns
                            .push(twists[if by_source { piece.into() } else { cell }].unwrap_or(0));
                    }
                }
                self.sets.add_turn(Some(line.number), name, &sources, &turns)?;
            }
            [keyword @ "MoveAlias", name, _] | [keyword @ "MoveSequence", name, _, ..]
                if has_goal =>
            {
                let name = name.to_owned();
                let moves = line.words[2..].join(" ");
                self.sets.derived.push(Derived {
                    line: Some(line.number),
                    name,
                    moves,
                    is_alias: keyword == "MoveAlias",
                });
            }
            ["Ignore"] if has_goal => self.ignore(line, lines)?,
            [hint] if HINTS.contains(&hint) => self.hint(line, lines)?,
            [keyword @ ("Illegal" | "Block"), ..] => {
                return Err(
                    line.error(format!("`{keyword}` (bandaged positions) is not supported"))
                );
            }
            _ => {
                return Err(line.error(format!(
                    "unexpected {}; a file has `Name NAME`, then `Set NAME SIZE ORIENTATIONS` lines, then \
                     a `Solved` block, then `Move NAME` blocks",
                    quoted(&line.words.join(" "))
                )));
            }
        }
        Ok(())
    }
}

impl SetPosition {
    fn in_order(size: usize) -> Self {
        Self { pieces: (0..size as u16).collect(), twists: vec![Some(0); size] }
    }
}

/// Reads up to `End`, with pieces numbered from `first`. Gives a row for each set that it names.
pub(super) fn block<'a>(
    sets: &[Set],
    opening: &Line,
    lines: &mut impl Iterator<Item = Line<'a>>,
    first: u8,
    is_move: bool,
) -> Result<Vec<Option<SetPosition>>, Error> {
    let mut given: Vec<Option<SetPosition>> = sets.iter().map(|_| None).collect();
    let mut next = || lines.next().ok_or_else(|| opening.error("this block has no `End`"));
    let mut line = next()?;
    while line.words != ["End"] {
        let Some(at) = sets.iter().position(|set| line.words == [&set.name]) else {
            let found = quoted(&line.words.join(" "));
            return Err(line.error(format!("expected a set's name or `End`, not {found}")));
        };
        if given[at].is_some() {
            return Err(line.error("this set is given twice in one block"));
        }
        let Set { size, ways, .. } = sets[at];
        let row = given[at].insert(SetPosition {
            pieces: pieces(&next()?, size, first, is_move)?,
            ..SetPosition::in_order(size)
        });
        line = next()?;
        if line.words[0].starts_with(|c: char| c.is_ascii_digit() || c == '?') {
            let twist = |word: &&str| match *word {
                "?" if !is_move || ways == 1 => Some(None),
                // ksolve's bandaged puzzles say so that a move carries a centre, which shows no twist.
                _ if is_move && ways == 1 => word.parse::<u8>().ok().map(|_| None),
                _ => word.parse().ok().filter(|&twist| twist < ways).map(Some),
            };
            let twists = line
                .words
                .iter()
                .map(twist)
                .collect::<Option<Vec<_>>>()
                .filter(|twists| twists.len() == size);
            row.twists = twists.ok_or_else(|| {
                line.error(format!("expected {size} orientations, from 0 to {}", ways - 1))
            })?;
            line = next()?;
        }
    }
    Ok(given)
}

fn pieces(line: &Line, size: usize, first: u8, is_move: bool) -> Result<Vec<u16>, Error> {
    let pieces: Vec<u16> = line
        .words
        .iter()
        .map(|word| Ok(line.number(word, first.into()..=u16::MAX)? - u16::from(first)))
        .collect::<Result<_, Error>>()?;
    if pieces.len() != size {
        return Err(line.error(format!("expected {size} pieces, but found {}", pieces.len())));
    }
    if is_move && Permutation::from_sources(pieces.iter().copied()).is_none() {
        let last = usize::from(first) + size - 1;
        return Err(line.error(format!("a move must list each of {first} to {last} once")));
    }
    Ok(pieces)
}
