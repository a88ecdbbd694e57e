//! Puzzles as cubers' tools describe them: sets of pieces, each a row of the board, and turns that
//! come with all their multiples.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::Definition;
use crate::error::Error;
use crate::group::{Cells, Permutation, check_cell_count};
use crate::notation::lexicon::{Lexicon, is_rotation};
use crate::notation::sequence::{self, Fault, Style};
use crate::puzzle::{
    Extras, MAX_MOVES, Metric, Piece, PuzzleData, Rule, check_move_count, check_move_name,
};
use crate::text::quoted;

/// Bounds the work of resolving sequences that refer to each other.
pub(super) const MAX_DEFINITIONS: usize = 2 * MAX_MOVES;

const LONGEST_SEQUENCE: usize = 10_000;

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

    pub fn push(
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
                    Ok(sequence) if sequence.tokens.len() > LONGEST_SEQUENCE => {
                        return Err(at(
                            derived.line,
                            format!("{} has over {LONGEST_SEQUENCE} moves", quoted(&derived.name)),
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
        let searched = Vec::from_iter(self.turns.iter().filter(|turn| turn.is_searched));
        let defined = FxHashMap::from_iter(
            searched.iter().rev().map(|turn| (turn.rule.name.as_str(), &turn.rule.permutation)),
        );
        // A file that defines both `A` and `A'` would otherwise have each twice.
        has_synonyms |= searched.iter().any(|turn| {
            turn.multiples().skip(1).any(|multiple| defined.contains_key(multiple.name.as_str()))
        });

        let mut rules = Vec::<Rule>::new();
        let mut multiples = Vec::new();
        let (mut effects, mut names) = (FxHashSet::default(), FxHashSet::default());
        for wants_steps in [true, false] {
            for turn in &searched {
                for Multiple { forwards, times, mut name } in
                    turn.multiples().filter(|multiple| (multiple.times.abs() == 1) == wants_steps)
                {
                    // Past the limit, only the step metric can still be used.
                    if check_move_count(multiples.len()).is_err() {
                        break;
                    }
                    let effect = turn.rule.permutation.power(times);
                    if !effects.insert(effect.clone()) && has_synonyms {
                        continue;
                    } else if forwards > 1
                        && defined.get(name.as_str()).is_some_and(|&other| *other != effect)
                    {
                        name = format!("{}x{forwards}", turn.rule.name);
                    }
                    if !names.insert(name.clone()) {
                        return Err(at(turn.line, format!("there is already a move named {name}")));
                    }
                    (if wants_steps { &mut rules } else { &mut multiples })
                        .push(Rule::new(name, effect));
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

struct Multiple {
    /// How often the turn is made: the way that it goes, and the shorter way round.
    forwards: usize,
    times: i64,
    name: String,
}

impl Turn {
    /// `U`, `U2`, `U2'`, `U'`: each power, named by the shorter way round. Of very many, just enough
    /// to pass the limit. A turn that changes nothing is still one move.
    fn multiples(&self) -> impl Iterator<Item = Multiple> {
        let order =
            self.rule.permutation.order().try_into().unwrap_or(usize::MAX).clamp(2, MAX_MOVES + 4);
        (1..order).map(move |forwards| {
            let distance = forwards.min(order - forwards);
            let count = if distance == 1 { String::new() } else { distance.to_string() };
            let (sign, prime) = if distance < forwards { (-1, "'") } else { (1, "") };
            Multiple {
                forwards,
                times: sign * distance as i64,
                name: format!("{}{count}{prime}", self.rule.name),
            }
        })
    }
}
