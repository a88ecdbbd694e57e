//! Reads twsearch's puzzle files. Each set of pieces becomes a row of the board.

use super::{Definition, Metric, Parts, Permutation, Rule};
use super::{check_cell_count, check_move_count, check_move_name, check_puzzle_name};
use crate::Error;
use crate::text::quoted;

/// Bounds the work of resolving sequences that refer to each other.
const MAX_DEFINITIONS: usize = 1000;

#[derive(Clone)]
struct Line<'a> {
    number: usize,
    words: Vec<&'a str>,
}

struct Set<'a> {
    name: &'a str,
    first_cell: usize,
    size: usize,
}

/// A move as the file defines it, before its multiples are added.
struct Turn<'a> {
    line: usize,
    name: &'a str,
    permutation: Permutation,
    /// twsearch does not search with an alias, or with a rotation of the whole puzzle.
    searched: bool,
}

#[derive(Default)]
struct Reader<'a> {
    name: Option<&'a str>,
    sets: Vec<Set<'a>>,
    goal: Option<Vec<u8>>,
    turns: Vec<Turn<'a>>,
    /// `MoveSequence` and `MoveAlias` lines, which may use moves that come later.
    sequences: Vec<Line<'a>>,
}

pub(super) fn parse(text: &str) -> Result<Definition, Error> {
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..)
        .zip(text.split(['\n', '\r']))
        .map(|(number, line)| {
            let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
            Line { number, words: words.collect() }
        })
        .filter(|line| !line.words.is_empty());
    let mut reader = Reader::default();
    while let Some(line) = lines.next() {
        reader.statement(&line, &mut lines)?;
    }
    reader.resolve_sequences()?;
    reader.finish()
}

impl Line<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::on_line(self.number, message)
    }

    fn number(&self, word: &str, least: u8) -> Result<u8, Error> {
        word.parse().ok().filter(|&number| number >= least).ok_or_else(|| {
            self.error(format!("{} is not a number from {least} to 255", quoted(word)))
        })
    }
}

impl<'a> Reader<'a> {
    fn cells(&self) -> usize {
        self.sets.iter().map(|set| set.size).sum()
    }

    fn statement(
        &mut self,
        line: &Line<'a>,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Error> {
        let (has_sets, has_goal) = (!self.sets.is_empty(), self.goal.is_some());
        if self.turns.len() + self.sequences.len() >= MAX_DEFINITIONS {
            return Err(line.error(format!("more than {MAX_DEFINITIONS} moves are defined")));
        }
        match line.words[..] {
            ["Name", name] if self.name.is_none() && !has_sets => {
                check_puzzle_name(name).map_err(|fault| line.error(fault))?;
                self.name = Some(name);
            }
            ["Set", name, size, orientations] if !has_goal => {
                self.add_set(line, name, size, orientations)?;
            }
            [keyword @ ("Solved" | "StartState")] if has_sets && !has_goal => {
                let first = u8::from(keyword == "Solved");
                self.goal = Some(self.block(line, lines, first, false)?);
            }
            [keyword @ ("Move" | "MoveTransformation"), name] if has_goal => {
                let sources = self.block(line, lines, u8::from(keyword == "Move"), true)?;
                let permutation = Permutation::from_sources(&sources)
                    .ok_or_else(|| line.error("the move is not a permutation"))?;
                self.add_turn(line, name, permutation)?;
            }
            ["MoveAlias", _, _] | ["MoveSequence", _, _, ..] if has_goal => {
                self.sequences.push(line.clone());
            }
            ["Illegal", ..] => {
                return Err(line.error("`Illegal` (bandaged positions) is not supported yet"));
            }
            _ => {
                return Err(line.error(format!(
                    "unexpected {}; a file has `Name NAME`, then `Set NAME SIZE 1` lines, then \
                     a `Solved` block, then `Move NAME` blocks",
                    quoted(&line.words.join(" "))
                )));
            }
        }
        Ok(())
    }

    fn add_set(
        &mut self,
        line: &Line,
        name: &'a str,
        size: &str,
        orientations: &str,
    ) -> Result<(), Error> {
        let (size, orientations) = (line.number(size, 1)?, line.number(orientations, 1)?);
        if orientations > 1 {
            return Err(line.error(format!(
                "set {} has {orientations} orientations, and orientations are not supported yet; \
                 only sets whose last number is 1 can be read",
                quoted(name)
            )));
        }
        if self.sets.iter().any(|set| set.name == name) {
            return Err(line.error(format!("set {} is defined twice", quoted(name))));
        }
        self.sets.push(Set { name, first_cell: self.cells(), size: usize::from(size) });
        check_cell_count(self.cells()).map_err(|fault| line.error(format!("the sets have {fault}")))
    }

    /// Reads up to `End`, with pieces numbered from `first`. A set left out stays in order.
    ///
    /// Gives each cell's piece or, for a move, the cell that its piece comes from.
    fn block(
        &self,
        opening: &Line,
        lines: &mut impl Iterator<Item = Line<'a>>,
        first: u8,
        is_move: bool,
    ) -> Result<Vec<u8>, Error> {
        let mut given: Vec<Option<Vec<u8>>> = vec![None; self.sets.len()];
        let mut next = || lines.next().ok_or_else(|| opening.error("this block has no `End`"));
        let mut line = next()?;
        while line.words != ["End"] {
            let Some(at) = self.sets.iter().position(|set| line.words == [set.name]) else {
                let found = quoted(&line.words.join(" "));
                return Err(line.error(format!("expected a set's name or `End`, not {found}")));
            };
            if given[at].is_some() {
                return Err(line.error("this set is given twice in one block"));
            }
            let size = self.sets[at].size;
            given[at] = Some(pieces(&next()?, size, first, is_move)?);
            line = next()?;
            if line.words[0].starts_with(|c: char| c.is_ascii_digit() || c == '?') {
                if line.words.len() != size || line.words.iter().any(|&w| w != "0" && w != "?") {
                    return Err(line.error(format!("expected {size} orientations, all of them 0")));
                }
                line = next()?;
            }
        }
        let mut cells = Vec::new();
        for (set, pieces) in self.sets.iter().zip(given) {
            let pieces = pieces.unwrap_or_else(|| (first..).take(set.size).collect());
            let to_cell =
                |piece| if is_move { piece - first + set.first_cell as u8 } else { piece };
            cells.extend(pieces.into_iter().map(to_cell));
        }
        Ok(cells)
    }

    fn add_turn(
        &mut self,
        line: &Line,
        name: &'a str,
        permutation: Permutation,
    ) -> Result<(), Error> {
        check_move_name(name).map_err(|fault| line.error(fault))?;
        let searched = line.words[0] != "MoveAlias" && !is_rotation(name);
        self.turns.push(Turn { line: line.number, name, permutation, searched });
        Ok(())
    }

    fn resolve_sequences(&mut self) -> Result<(), Error> {
        let mut known = rustc_hash::FxHashMap::default();
        let mut waiting = std::mem::take(&mut self.sequences);
        let mut learned = 0;
        while !waiting.is_empty() {
            for turn in &self.turns[learned..] {
                for (_, rule) in turn.multiples() {
                    known.entry(rule.name).or_insert(rule.permutation);
                }
            }
            learned = self.turns.len();
            let mut unresolved = Vec::new();
            for line in waiting {
                let names = line.words[2..].iter().flat_map(|word| word.split(','));
                let product = (names.filter(|name| !name.is_empty()))
                    .try_fold(Permutation::IDENTITY, |all, name| Some(all.then(known.get(name)?)));
                match product {
                    Some(product) => self.add_turn(&line, line.words[1], product)?,
                    None => unresolved.push(line),
                }
            }
            if self.turns.len() == learned {
                return Err(unresolved[0].error("this uses a move that is never defined"));
            }
            waiting = unresolved;
        }
        Ok(())
    }

    fn finish(self) -> Result<Definition, Error> {
        let goal = self.goal.ok_or_else(|| Error::definition("there is no `Solved` block"))?;
        let (mut rules, mut multiples) = (Vec::<Rule>::new(), Vec::new());
        for turn in self.turns.iter().filter(|turn| turn.searched) {
            for (distance, rule) in turn.multiples() {
                if rules.iter().any(|known| known.name == rule.name) {
                    let message = format!("there is already a move named {}", rule.name);
                    return Err(Error::on_line(turn.line, message));
                }
                (if distance == 1 { &mut rules } else { &mut multiples }).push(rule);
            }
            check_move_count(rules.len()).map_err(|fault| Error::on_line(turn.line, fault))?;
        }
        if rules.is_empty() {
            return Err(Error::definition("there are no moves; add a `Move` block"));
        }
        let parts = Parts {
            name: self.name.unwrap_or("Unnamed").to_owned(),
            metric: Metric::Multi,
            rows: self.sets.iter().map(|set| set.size).collect(),
            goal: goal.iter().map(u8::to_string).collect(),
            blank_cell: None,
            rules,
        };
        Ok(Definition { parts, multiples })
    }
}

impl Turn<'_> {
    /// `U`, `U2`, `U2'`, `U'`: each power, named by the shorter way round, with that distance.
    fn multiples(&self) -> impl Iterator<Item = (usize, Rule)> {
        let mut powers: Vec<Permutation> = self.permutation.powers().collect();
        if powers.is_empty() {
            powers.push(Permutation::IDENTITY);
        }
        let order = powers.len() + 1;
        (1..).zip(powers).map(move |(forwards, power)| {
            let distance = forwards.min(order - forwards);
            let count = if distance == 1 { String::new() } else { distance.to_string() };
            let prime = if distance < forwards { "'" } else { "" };
            (distance, Rule::anywhere((format!("{}{count}{prime}", self.name), power)))
        })
    }
}

fn pieces(line: &Line, size: usize, first: u8, is_move: bool) -> Result<Vec<u8>, Error> {
    let pieces: Vec<u8> =
        line.words.iter().map(|word| line.number(word, first)).collect::<Result<_, _>>()?;
    if pieces.len() != size {
        return Err(line.error(format!("expected {size} pieces, but found {}", pieces.len())));
    }
    if is_move && !(first..).take(size).all(|piece| pieces.contains(&piece)) {
        let last = usize::from(first) + size - 1;
        return Err(line.error(format!("a move must list each of {first} to {last} once")));
    }
    Ok(pieces)
}

/// twsearch knows a rotation by its name: `x`, `y` or `z`, or capitals followed by `v`.
fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
    let capitals = |grip: &str| grip.chars().all(|c| c == '_' || c.is_ascii_uppercase());
    matches!(axis, "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(|grip| !grip.is_empty() && capitals(grip))
}
