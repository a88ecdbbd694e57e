//! Reads twsearch's puzzle files and ksolve's, from which they descend, and the positions in its scramble files.

use super::definition::Definition;
use super::sets::{Derived, MAX_DEFINITIONS, Set, Sets};
use crate::error::Error;
use crate::notation::by_sets::SetPosition;
use crate::puzzle::{ANY_LABEL, Board, Metric, Piece, Puzzle, check_puzzle_name};
use crate::text::quoted;

struct Line<'a> {
    number: usize,
    words: Vec<&'a str>,
}

#[derive(Default)]
struct Reader<'a> {
    name: Option<&'a str>,
    sets: Sets,
    last_set_line: usize,
    /// With the number of its first piece.
    goal: Option<(Vec<Piece>, u8)>,
    notes: Vec<String>,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        Line { number, words: words.collect() }
    });
    lines.filter(|line| !line.words.is_empty())
}

/// ksolve's blocks that only make its own search quicker, or that narrow it.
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
        reader.sets.finish(reader.name.unwrap_or("Unnamed").to_owned(), goal, false)?;
    definition.extras.first_label = first;
    definition.extras.notes = reader.notes;
    Ok(definition)
}

impl Line<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::on_line(self.number, message)
    }

    fn number(&self, word: &str, least: u8) -> Result<u8, Error> {
        (word.parse().ok().filter(|&number| number >= least)).ok_or_else(|| {
            self.error(format!("{} is not a number from {least} to 255", quoted(word)))
        })
    }
}

impl<'a> Reader<'a> {
    /// For some sets, a line that marks with 1 the pieces whose places do not count, and perhaps
    /// another for their twists.
    fn ignore(
        &mut self,
        opening: &Line,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Error> {
        let flags = Vec::from_iter(self.sets.sets.iter().map(|set| Set {
            name: set.name.clone(),
            size: set.size,
            ways: 2,
        }));
        let rows = block(&flags, opening, lines, 0, false)?;
        let mut goal = self.goal.iter_mut().flat_map(|(goal, _)| goal);
        for (set, row) in flags.iter().zip(rows) {
            let SetPosition { pieces, twists } = row.unwrap_or(SetPosition {
                pieces: vec![0; set.size],
                ..SetPosition::in_order(set.size)
            });
            for ((place, twist), piece) in pieces.into_iter().zip(twists).zip(&mut goal) {
                if place > 1 {
                    return Err(opening.error("this block must have only 0 and 1"));
                } else if twist != Some(0) {
                    *piece = Piece::upright(&piece.label, 1);
                }
                if place == 1 {
                    piece.label = if piece.modulus == 1 { ANY_LABEL } else { "any" }.to_owned();
                }
            }
        }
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
            ["Name", name] if self.name.is_none() && !has_sets => {
                check_puzzle_name(name).map_err(|fault| line.error(fault))?;
                self.name = Some(name);
            }
            ["Set", name, size, ways] if !has_goal => {
                let set = Set {
                    name: name.to_owned(),
                    size: line.number(size, 1)?.into(),
                    ways: line.number(ways, 1)?,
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
                        ..Piece::upright(piece + first, twist.map_or(1, |_| set.ways))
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
                    let first = sources.len() as u8;
                    for (cell, &piece) in pieces.iter().enumerate() {
                        sources.push(first + piece);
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
            [hint] if HINTS.contains(&hint) => {
                lines
                    .find(|line| line.words == ["End"])
                    .ok_or_else(|| line.error("this block has no `End`"))?;
                self.notes.push(format!(
                    "line {}: `{hint}` steers ksolve's search, and is skipped",
                    line.number
                ));
            }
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
        Self { pieces: (0..size as u8).collect(), twists: vec![Some(0); size] }
    }
}

/// Reads up to `End`, with pieces numbered from `first`. Gives a row for each set that it names.
fn block<'a>(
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

fn pieces(line: &Line, size: usize, first: u8, is_move: bool) -> Result<Vec<u8>, Error> {
    let pieces: Vec<u8> = line
        .words
        .iter()
        .map(|word| Ok(line.number(word, first)? - first))
        .collect::<Result<_, Error>>()?;
    if pieces.len() != size {
        return Err(line.error(format!("expected {size} pieces, but found {}", pieces.len())));
    }
    if is_move && !(0..size as u8).all(|piece| pieces.contains(&piece)) {
        let last = usize::from(first) + size - 1;
        return Err(line.error(format!("a move must list each of {first} to {last} once")));
    }
    Ok(pieces)
}

impl Puzzle {
    /// Reads a `Scramble` or `ScrambleState` block, from its first line to its `End`. A set that it
    /// leaves out has the goal's pieces, with twists of 0.
    pub(crate) fn parse_tws_position(&self, text: &str) -> Result<Board, Error> {
        let extras = self.extras();
        let firsts =
            self.rows().iter().scan(0, |first, size| Some(std::mem::replace(first, *first + size)));
        let set = |((name, &size), first): ((&String, &usize), usize)| Set {
            name: name.clone(),
            size,
            ways: self.orientations()[first],
        };
        let sets: Vec<Set> =
            extras.set_names.iter().zip(self.rows()).zip(firsts).map(set).collect();
        if sets.is_empty() {
            return Err(Error::definition(format!(
                "{} has no named sets; give the .tws file that this scramble is for",
                self.name()
            )));
        }
        let mut lines = lines(text);
        let opening = lines.next().ok_or_else(|| Error::definition("the block is empty"))?;
        let rows =
            block(&sets, &opening, &mut lines, u8::from(opening.words[0] == "Scramble"), false)?;

        let as_own = self.board_of_sets(rows.clone());
        let projected =
            || self.projected(&self.whole().as_held(&self.whole().board_of_sets(rows).ok()?));
        Ok(projected().map_or(as_own, Ok)?)
    }
}
