//! Puzzles as cubers' tools describe them: sets of pieces, each a row of the board, and turns that
//! come with all their multiples.

use super::definition::{Definition, multiples_of};
use crate::error::Error;
use crate::group::{Cells, Permutation, check_cell_count};
use crate::notation::lexicon::{Lexicon, is_rotation};
use crate::notation::sequence::{self, Fault, Style};
use crate::puzzle::{Extras, Metric, Piece, PuzzleData, Rule, check_move_count, check_move_name};
use crate::text::quoted;

/// Bounds the work of resolving sequences that refer to each other.
pub(super) const MAX_DEFINITIONS: usize = 1000;

pub(super) struct Set {
    pub name: String,
    pub size: usize,
    pub ways: u8,
}

impl Set {
    /// The same pieces with another number of twists.
    pub fn with_ways(&self, ways: u8) -> Self {
        Self { name: self.name.clone(), size: self.size, ways }
    }
}

/// A move as a file defines it, before its multiples are added.
struct Turn {
    line: Option<usize>,
    rule: Rule,
    /// An alias is not searched with, nor is a rotation of the whole puzzle.
    is_searched: bool,
}

/// A move that is defined by others, which may come later.
pub(super) struct Derived {
    pub line: Option<usize>,
    pub name: String,
    pub moves: String,
    pub is_alias: bool,
}

#[derive(Default)]
pub(super) struct Sets {
    pub sets: Vec<Set>,
    turns: Vec<Turn>,
    pub derived: Vec<Derived>,
}

fn at(line: Option<usize>, message: String) -> Error {
    Error::Definition { path: None, line, message }
}

impl Sets {
    pub fn add_set(&mut self, set: Set) -> Result<(), String> {
        if self.sets.iter().any(|known| known.name == set.name) {
            return Err(format!("set {} is defined twice", quoted(&set.name)));
        }
        self.sets.push(set);
        // The cells are counted once all the sets are known, so that the count is true.
        if self.sets.len() > MAX_DEFINITIONS { self.cells().map(drop) } else { Ok(()) }
    }

    pub fn cells(&self) -> Result<Cells, String> {
        let count = self.sets.iter().fold(0usize, |count, set| count.saturating_add(set.size));
        check_cell_count(count).map_err(|fault| format!("the sets have {fault}"))?;
        let twists = self.sets.iter().flat_map(|set| std::iter::repeat_n(set.ways, set.size));
        Cells::new(twists.collect()).map_err(|fault| format!("the sets have {fault}"))
    }

    pub fn definitions(&self) -> usize {
        self.turns.len() + self.derived.len()
    }

    /// Takes, for each cell of the whole puzzle, its source and the twist that its piece gains.
    pub fn add_turn(
        &mut self,
        line: Option<usize>,
        name: &str,
        sources: &[usize],
        turns: &[u8],
    ) -> Result<(), Error> {
        let permutation = self.cells().and_then(|cells| cells.permutation(sources, turns));
        let permutation =
            permutation.map_err(|fault| at(line, format!("move {}: {fault}", quoted(name))))?;
        self.push(line, name, permutation, false)
    }

    fn push(
        &mut self,
        line: Option<usize>,
        name: &str,
        permutation: Permutation,
        is_alias: bool,
    ) -> Result<(), Error> {
        check_move_name(name).map_err(|fault| at(line, fault))?;
        let is_searched = !is_alias && !is_rotation(name);
        self.turns.push(Turn { line, rule: Rule::new(name, permutation), is_searched });
        Ok(())
    }

    fn resolve(&mut self, stickers: usize) -> Result<(), Error> {
        let mut waiting = std::mem::take(&mut self.derived);
        while !waiting.is_empty() {
            let known = self.turns.len();
            let lexicon = Lexicon::of_names(self.turns.iter().map(|turn| turn.rule.name.as_str()));
            let mut unresolved = Vec::new();
            for derived in waiting {
                match sequence::read(&derived.moves, &lexicon, Style::Definition) {
                    Ok(sequence) if sequence.tokens.len() > 10 * MAX_DEFINITIONS => {
                        return Err(at(
                            derived.line,
                            format!(
                                "{} has over {} moves",
                                quoted(&derived.name),
                                10 * MAX_DEFINITIONS
                            ),
                        ));
                    }
                    Ok(sequence) => {
                        let effects = sequence.tokens.iter().map(|token| {
                            self.turns[token.name].rule.permutation.power(token.times)
                        });
                        let product = effects
                            .fold(Permutation::identity(stickers), |all, next| all.then(&next));
                        self.push(derived.line, &derived.name, product, derived.is_alias)?;
                    }
                    Err(misread) => unresolved.push((derived, misread)),
                }
            }
            if self.turns.len() == known {
                let (derived, misread) = unresolved.swap_remove(0);
                let fault = match misread.fault {
                    Fault::Syntax(fault) => fault,
                    Fault::Unknown(word) => {
                        format!("it uses {}, which is never defined", quoted(&word))
                    }
                };
                return Err(at(derived.line, format!("{}: {fault}", quoted(&derived.name))));
            }
            waiting = unresolved.into_iter().map(|(derived, _)| derived).collect();
        }
        Ok(())
    }

    /// With `has_synonyms`, a move that does what an earlier one does is only another name for it.
    pub fn finish(
        mut self,
        name: String,
        goal: Vec<Piece>,
        mut has_synonyms: bool,
    ) -> Result<Definition, Error> {
        let cells = self.cells().map_err(Error::definition)?;
        self.resolve(cells.sticker_count())?;
        let searched: Vec<(&Turn, Vec<Multiple>)> = self
            .turns
            .iter()
            .filter(|turn| turn.is_searched)
            .map(|turn| (turn, turn.multiples()))
            .collect();
        let defined =
            |name: &str| searched.iter().map(|(turn, _)| &turn.rule).find(|rule| rule.name == name);
        // A file that defines both `A` and `A'` would otherwise have each twice.
        has_synonyms |= searched.iter().any(|(_, multiples)| {
            multiples.iter().skip(1).any(|m| defined(&m.rule.name).is_some())
        });

        let mut rules = Vec::<Rule>::new();
        let mut multiples = Vec::new();
        for wants_steps in [true, false] {
            for (turn, all) in &searched {
                for Multiple { forwards, mut rule, .. } in
                    all.iter().filter(|m| m.is_step == wants_steps).cloned()
                {
                    let mut known = rules.iter().chain(&multiples);
                    if has_synonyms
                        && known.clone().any(|known| known.permutation == rule.permutation)
                    {
                        continue;
                    } else if forwards > 1
                        && defined(&rule.name)
                            .is_some_and(|other| other.permutation != rule.permutation)
                    {
                        rule.name = format!("{}x{forwards}", turn.rule.name);
                    }
                    if known.any(|known| known.name == rule.name) {
                        return Err(at(
                            turn.line,
                            format!("there is already a move named {}", rule.name),
                        ));
                    } else if wants_steps {
                        rules.push(rule);
                    } else if check_move_count(multiples.len()).is_ok() {
                        multiples.push(rule);
                    }
                }
                check_move_count(rules.len()).map_err(|fault| at(turn.line, fault))?;
            }
        }
        if rules.is_empty() {
            return Err(Error::definition("there are no moves to search with; add one"));
        }
        let rows = self.sets.iter().map(|set| set.size).collect();
        let data =
            PuzzleData { name, metric: Metric::Multi, rows, cells, goal, blank_cell: None, rules };
        let other_moves = self.turns.into_iter().map(|turn| turn.rule).collect();
        let extras = Extras {
            other_moves,
            set_names: self.sets.into_iter().map(|set| set.name).collect(),
            ..Extras::default()
        };
        Ok(Definition { data, multiples, extras, is_untouched: false })
    }
}

#[derive(Clone)]
struct Multiple {
    forwards: usize,
    /// Whether it is the turn or its inverse.
    is_step: bool,
    rule: Rule,
}

impl Turn {
    /// `U`, `U2`, `U2'`, `U'`: each power, named by the shorter way round.
    fn multiples(&self) -> Vec<Multiple> {
        let powers = multiples_of(&self.rule.permutation);
        let order = powers.len() + 1;
        let multiple = |(forwards, power): (usize, Permutation)| {
            let distance = forwards.min(order - forwards);
            let count = if distance == 1 { String::new() } else { distance.to_string() };
            let prime = if distance < forwards { "'" } else { "" };
            Multiple {
                forwards,
                is_step: distance == 1,
                rule: Rule::new(format!("{}{count}{prime}", self.rule.name), power),
            }
        };
        (1..).zip(powers).map(multiple).collect()
    }
}
