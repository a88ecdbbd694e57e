//! Restricts a definition to some of its moves.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::definition::{Definition, multiple_name, multiples_of};
use crate::error::Error;
use crate::group::Permutation;
use crate::notation::lexicon::{Lexicon, Token};
use crate::notation::sequence::{self, Style};
use crate::puzzle::{MAX_MOVES, Rule};
use crate::text::{move_list, quoted};

impl Definition {
    /// Solves with these moves and their multiples only: `U,R,F2` keeps just the even multiples of
    /// `F`. A scramble may still use any move.
    pub fn moves(mut self, names: &str) -> Result<Self, Error> {
        if self.data.blank_cell.is_some() {
            return Err(Error::definition("a sliding puzzle's moves cannot be chosen"));
        }
        let lexicon = Lexicon::of_names(self.known_moves().map(|rule| rule.name.as_str()));
        let is_slice = |token: &Token| {
            self.known_moves()
                .nth(token.name)
                .is_some_and(|rule| self.extras.turns_unseen(&rule.name))
        };
        if sequence::read(names, &lexicon, Style::Definition)
            .is_ok_and(|chosen| chosen.tokens.iter().any(is_slice))
        {
            self.add_centres().map_err(Error::definition)?;
        }
        let steps = self.data.rules.len();
        let all = [
            std::mem::take(&mut self.data.rules),
            std::mem::take(&mut self.multiples),
            self.extras.other_moves,
        ]
        .concat();

        let chosen = sequence::read(names, &lexicon, Style::Definition);
        let chosen = chosen.ok().filter(|chosen| !chosen.tokens.is_empty()).ok_or_else(|| {
            let names = quoted(names);
            let known = move_list(all[..steps].iter().map(|rule| &rule.name));
            Error::definition(format!(
                "{names} is not a list of moves of {}; choose among {known}",
                self.data.name
            ))
        })?;

        for (is_step, rule) in chosen_moves(&chosen.tokens, &all, steps) {
            (if is_step { &mut self.data.rules } else { &mut self.multiples }).push(rule);
        }
        self.extras.other_moves = all;
        // The subgroups were named for other moves, so a plan is worked out for these.
        self.extras.phases.clear();
        self.is_untouched = false;
        Ok(self)
    }
}

/// The moves that were chosen from `all`, with their multiples, and whether each is a move of the
/// step metric. Before the choice, that metric had the first `steps` moves of `all`.
fn chosen_moves(chosen: &[Token], all: &[Rule], steps: usize) -> Vec<(bool, Rule)> {
    // Each kept move with its place among all, so that the order of the list does not matter.
    let mut kept = IndexMap::<Permutation, (bool, usize, Rule)>::new();
    let places = FxHashMap::from_iter(
        all.iter().enumerate().rev().map(|(at, rule)| (&rule.permutation, at)),
    );
    for token in chosen {
        let base = &all[token.name];
        let effect = base.permutation.power(token.times);
        let inverse = effect.inverse();
        let base_was_step = token.name < steps && token.times == 1;
        for (times, power) in (1..).zip(multiples_of(&effect)) {
            let own = (times == 1 && token.times == 1).then_some(token.name);
            let known = own.or_else(|| places.get(&power).copied());
            // A move that went one way only does not gain an inverse.
            let is_step = times == 1
                || power == inverse && (!base_was_step || known.is_some_and(|at| at < steps));
            let rule = known.map(|at| all[at].clone()).unwrap_or_else(|| {
                let times =
                    if power == inverse && times > 1 { -token.times } else { times * token.times };
                Rule::new(multiple_name(&base.name, times), power)
            });
            // Past the limit, only the step metric can still be used.
            if is_step || kept.len() <= MAX_MOVES {
                let place = known.unwrap_or(all.len() + token.name);
                kept.entry(rule.permutation.clone()).or_insert((is_step, place, rule)).0 |= is_step;
            }
        }
    }
    kept.sort_by_key(|_, &(_, place, _)| place);
    kept.into_values().map(|(is_step, _, rule)| (is_step, rule)).collect()
}
