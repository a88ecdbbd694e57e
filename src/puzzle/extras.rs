//! What a definition says beyond its goal and moves. It helps to read and show boards, and is no
//! part of a table.

use super::data::{Piece, Rule};
use super::dialect::Dialect;
use super::net::Net;
use crate::group::{Permutation, Sticker};

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// Names that a sequence may use, though no solution does: aliases, rotations, moves left out.
    pub other_moves: Vec<Rule>,
    /// For other tools' positions: the name of each row, and the label of the first piece.
    pub set_names: Vec<String>,
    pub first_label: u8,
    /// Whether other tools count a twist the other way round, as they do on the built-in cubes.
    pub counts_twists_backwards: bool,
    /// Whether the puzzle comes from where a move's case says nothing. In cubers' formats it does.
    pub may_ignore_case: bool,
    /// The turns of the whole puzzle. After one, pieces are named by how it is then held.
    pub rotations: Vec<Rule>,
    /// The stickers that only rotations move. They show how the puzzle is held.
    pub anchors: Vec<Sticker>,
    /// Whether nothing on the puzzle shows how it is held, as on a 4x4x4. It is then solved in every holding.
    pub has_no_fixed_part: bool,
    /// The number of cells at the end that were added as anchors, and that a board may leave out.
    pub added_cells: usize,
    pub aliases: Vec<Alias>,
    /// The names that other notations give to other moves, each with a note on how it is read here.
    pub doubtful_names: Vec<(String, &'static str)>,
    /// What CayleyPy puts before the name of each move, such as the `R` of a pancake's `R4`.
    pub move_prefix: Option<&'static str>,
    pub dialect: Option<&'static Dialect>,
    /// What to tell someone who has written a word that is no move.
    pub move_advice: Option<&'static str>,
    pub goals: Vec<NamedGoal>,
    /// The definition's own goal, if another has replaced it.
    pub first_goal: Option<Vec<Piece>>,
    pub net: Option<Net>,
    /// For the name of each turn, the part of the solid that it turns, such as "the right side".
    pub turned_parts: Vec<(String, String)>,
    /// Projections that make strong tables, each as the words of a goal.
    pub patterns: Vec<String>,
    /// The stages through which a quick solution is to go.
    pub phases: Vec<NamedStage>,
    pub sticker_list: Option<StickerList>,
    /// Where a game towards the definition's own goal starts, if not from a random board.
    pub game_start: Option<&'static str>,
    /// Whether a player loses by repeating a position.
    pub repeating_loses: bool,
    /// What was skipped in its file.
    pub notes: Vec<String>,
}

/// Some phases that a definition names, each within the one before.
#[derive(Clone, Debug, Default)]
pub(crate) struct NamedStage {
    /// The moves of its first phase, and the rows that it looks at. None stands for all.
    pub moves: Vec<Permutation>,
    pub rows: Vec<usize>,
    /// Further rows, of which it looks only at the parity.
    pub signs: Vec<usize>,
    /// The generators of each subgroup, the largest first. If a stage follows, this one ends in the last.
    pub subgroups: Vec<Vec<Permutation>>,
}

/// A goal that `--goal` takes by name.
#[derive(Clone, Debug)]
pub(crate) struct NamedGoal {
    pub name: String,
    pub board: String,
    /// What people call it, and what is so once it is reached. A file's goals have only names.
    pub title: Option<&'static str>,
    pub meaning: Option<&'static str>,
}

impl Extras {
    /// The first goal, in a puzzle whose stickers or rotations need to know which piece is which.
    pub fn whole_goal(&self) -> Option<&Vec<Piece>> {
        self.first_goal.as_ref().filter(|_| self.net.is_some() || !self.rotations.is_empty())
    }

    pub fn goal_named(&self, name: &str) -> Option<&NamedGoal> {
        self.goals.iter().find(|goal| goal.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Whether a move of this name turns the whole puzzle, as a slice does, with no piece to show it.
    pub fn turns_unseen(&self, name: &str) -> bool {
        let is_alias_that_does = |alias: &Alias| {
            alias.name == name && alias.parts.iter().any(|(part, _)| self.turns_unseen(&part.name))
        };
        self.anchors.is_empty()
            && !self.has_no_fixed_part
            && (self.rotations.iter().any(|rule| rule.name == name)
                || self.aliases.iter().any(is_alias_that_does))
    }
}

/// The stickers of a file that lists no pieces. Its boards are read and written as those.
#[derive(Clone, Debug)]
pub(crate) struct StickerList {
    /// For each sticker of the puzzle, those of the file that go with it. Any other never moves.
    pub members: Vec<Vec<usize>>,
    /// For each sticker of the file, its colour in the goal.
    pub colours: Vec<String>,
    /// The same before any pieces were made alike.
    pub names: Vec<String>,
}

/// A name for some moves and rotations, such as `r` for `L x`.
#[derive(Clone, Debug)]
pub(crate) struct Alias {
    pub name: String,
    /// Each with how often it is played.
    pub parts: Vec<(Rule, i64)>,
}

impl Alias {
    pub fn effect(&self, stickers: usize) -> Permutation {
        let then = |all: Permutation, (rule, times): &(Rule, i64)| {
            all.then(&rule.permutation.power(*times))
        };
        self.parts.iter().fold(Permutation::identity(stickers), then)
    }
}
