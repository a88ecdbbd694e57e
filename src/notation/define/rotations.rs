//! A definition's rotations and aliases, and what it takes to search with them.

use super::definition::Definition;
use crate::group::{Cells, Permutation, Sticker};
use crate::notation::lexicon::Lexicon;
use crate::notation::sequence::{self, Fault, Style};
use crate::puzzle::{Alias, MOST_HOLDINGS, Piece, Rule, check_move_name, holdings};
use crate::text::quoted;

const LONGEST_ALIAS: usize = 100;

impl Definition {
    pub(super) fn known_moves(&self) -> impl Iterator<Item = &Rule> {
        self.data.rules.iter().chain(&self.multiples).chain(&self.extras.other_moves)
    }

    fn add_name(&mut self, rule: Rule) -> Result<(), String> {
        check_move_name(&rule.name)?;
        if self.known_moves().any(|known| known.name == rule.name) {
            return Err(format!("there is already a move named {}", rule.name));
        }
        // Beside rotations, `r` and `R` are likely to be two things.
        self.extras.may_ignore_case = false;
        self.extras.other_moves.push(rule);
        Ok(())
    }

    /// Adds a turn of the whole puzzle.
    pub(super) fn add_rotation(&mut self, rule: Rule) -> Result<(), String> {
        self.add_name(rule.clone())?;
        self.extras.rotations.push(rule);
        let stickers = self.data.cells.sticker_count();
        if holdings(&self.extras, stickers).len() > MOST_HOLDINGS {
            return Err(format!(
                "the rotations give over {MOST_HOLDINGS} ways to hold the puzzle, which no solid has"
            ));
        }
        let moves = |rules: &[Rule], sticker: Sticker| {
            rules.iter().any(|rule| rule.permutation.source(sticker) != sticker)
        };
        let is_anchor = |&sticker: &Sticker| {
            moves(&self.extras.rotations, sticker) && !moves(&self.data.rules, sticker)
        };
        self.extras.anchors = (0..stickers as Sticker).filter(is_anchor).collect();
        Ok(())
    }

    /// Each of some moves that are known already, with how often it is played.
    pub(super) fn parts_of(&self, moves: &str) -> Result<Vec<(Rule, i64)>, String> {
        let known: Vec<&Rule> = self.known_moves().collect();
        let lexicon = Lexicon::of_names(known.iter().map(|rule| rule.name.as_str()));
        let sequence =
            sequence::read(moves, &lexicon, Style::Definition).map_err(|misread| match misread
                .fault
            {
                Fault::Syntax(fault) => fault,
                Fault::Unknown(word) => {
                    format!("{} is not a move, a rotation or an earlier alias", quoted(&word))
                }
            })?;
        Ok(sequence.tokens.iter().map(|token| (known[token.name].clone(), token.times)).collect())
    }

    /// Adds a name for some moves and rotations that are known already.
    pub(super) fn add_alias(&mut self, name: &str, moves: &str) -> Result<(), String> {
        let parts = self.parts_of(moves)?;
        if parts.len() > LONGEST_ALIAS {
            return Err(format!("an alias may have at most {LONGEST_ALIAS} moves"));
        }
        self.add_alias_of(name, parts)
    }

    /// Adds an alias to a built-in puzzle: some names that it has, each with how often it is played.
    /// A big cube has hundreds, and to read each from text would be slow.
    pub(super) fn name_moves(&mut self, name: &str, moves: &[(&str, i64)]) {
        let part = |&(name, times): &(&str, i64)| {
            (self.known_moves().find(|rule| rule.name == name).expect("it is known").clone(), times)
        };
        let parts = moves.iter().map(part).collect();
        self.add_alias_of(name, parts).expect("the name is new");
    }

    fn add_alias_of(&mut self, name: &str, parts: Vec<(Rule, i64)>) -> Result<(), String> {
        let alias = Alias { name: name.to_owned(), parts };
        self.add_name(Rule::new(name, alias.effect(self.data.cells.sticker_count())))?;
        self.extras.aliases.push(alias);
        Ok(())
    }

    /// Adds a row of centres, one for each turn, which only rotations move. A search with slices
    /// needs them, to tell a solved cube from one whose centres are astray.
    pub(super) fn add_centres(&mut self) -> Result<(), String> {
        let turns: Vec<Rule> =
            self.data.rules.iter().filter(|rule| !rule.name.ends_with('\'')).cloned().collect();
        let first = self.data.cells.sticker_count() as Sticker;
        let rotations = self.extras.rotations.clone();
        let widen = |rule: &mut Rule| -> Result<(), String> {
            let is_rotation = rotations.iter().any(|rotation| rotation.name == rule.name);
            let source = |(own, turn): (Sticker, &Rule)| {
                // A turn after the rotation is some other turn before it.
                let before =
                    rule.permutation.then(&turn.permutation).then(&rule.permutation.inverse());
                let other = turns
                    .iter()
                    .position(|other| other.permutation == before)
                    .map(|at| at as Sticker);
                Some(first + if is_rotation { other? } else { own })
            };
            let centres = (0..).zip(&turns).map(source).collect::<Option<Vec<Sticker>>>();
            let sources = centres.map(|centres| [rule.permutation.sources(), &centres].concat());
            rule.permutation = sources.and_then(Permutation::from_sources).ok_or(
                "the rotations do not take turns to turns, so they cannot be searched with",
            )?;
            Ok(())
        };
        let Self { data, multiples, extras, .. } = self;
        data.cells = Cells::new([data.cells.twists(), &vec![1; turns.len()]].concat())?;
        data.rows.push(turns.len());
        for goal in [&mut data.goal].into_iter().chain(&mut extras.first_goal) {
            goal.extend(turns.iter().map(|turn| Piece::upright(&turn.name, 1)));
        }
        [&mut data.rules, multiples, &mut extras.rotations, &mut extras.other_moves]
            .into_iter()
            .flatten()
            .try_for_each(widen)?;
        for alias in &mut extras.aliases {
            for (part, _) in &mut alias.parts {
                let mut known = data.rules.iter().chain(&self.multiples).chain(&extras.other_moves);
                *part = known.find(|known| known.name == part.name).unwrap_or(part).clone();
            }
            let own = extras.other_moves.iter_mut().find(|rule| rule.name == alias.name);
            own.into_iter()
                .for_each(|rule| rule.permutation = alias.effect(data.cells.sticker_count()));
        }
        if let Some(net) = &mut extras.net {
            for facelet in net.facelets.iter_mut().filter(|facelet| facelet.sticker.is_none()) {
                let turn = turns.iter().position(|turn| turn.name == net.sides[facelet.side].name);
                facelet.sticker = turn.map(|turn| first + turn as Sticker);
            }
        }
        extras.anchors = (first..first + turns.len() as Sticker).collect();
        extras.added_cells = turns.len();
        Ok(())
    }
}
