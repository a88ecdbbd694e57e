//! What a sequence of moves does: its cycles, its order and its inverse.

use super::move_names::Notation;
use crate::error::Error;
use crate::group::Permutation;
use crate::puzzle::Puzzle;

/// What a sequence does, whatever the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// How often it must be played to bring every piece back, the same way up. It is in
    /// decimal, since a large puzzle's can pass 2⁶⁴.
    pub order: String,
    /// Its cycles, as in `(1 2 3) (4 5)+1`. What is on each cell goes to the next, and `+1` is the
    /// twist that it has gained once it is round. A solid's cells have their pieces' names.
    pub cycles: String,
    /// The names of moves that undo it.
    pub inverse: Vec<String>,
}

impl Puzzle {
    /// Reads a sequence as [`scramble`](Self::scramble) does, and says what it does.
    ///
    /// ```
    /// let effect = permtable::Puzzle::named("cube-3x3x3")?.effect("R U", permtable::Notation::Name)?;
    /// assert_eq!([effect.order, effect.inverse.join(" ")], ["105", "U' R'"]);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn effect(&self, text: &str, notation: Notation) -> Result<Effect, Error> {
        let whole = self.whole();
        let played = whole.scramble(text, notation)?;
        let fault = if played.has_rotation {
            Some(
                "it turns the whole puzzle, or a slice; write it with the puzzle's own moves"
                    .to_owned(),
            )
        } else if whole.blank_cell(&played.end) != whole.blank_cell(&whole.goal()) {
            Some(
                "it leaves the blank elsewhere, so it cannot be played again; bring the blank back"
                    .to_owned(),
            )
        } else {
            played.left_out.map(|illegal| illegal.to_string())
        };
        if let Some(message) = fault {
            return Err(Error::Move { message });
        }
        let effect = self.move_set().product(&played.moves);
        let inverse = whole.scramble_names(&whole.goal(), &played.moves, notation)?;
        Ok(Effect { order: effect.order().to_string(), cycles: whole.cycles(&effect), inverse })
    }

    fn cycles(&self, effect: &Permutation) -> String {
        let cells = &self.data().cells;
        // For each place: its name, the place that it goes to, the twist that is gained, and the twists in all.
        let mut places: Vec<(String, usize, usize, usize)> = Vec::new();
        if let Some(list) = &self.extras().sticker_list {
            places.extend(
                (0..list.colours.len()).map(|place| ((place + 1).to_string(), place, 0, 1)),
            );
            for (members, &source) in list.members.iter().zip(effect.sources()) {
                list.members[usize::from(source)]
                    .iter()
                    .zip(members)
                    .for_each(|(&from, &to)| places[from].1 = to);
            }
        } else {
            let name = |cell: usize| {
                if self.has_stickers() {
                    self.data().goal[cell].label.clone()
                } else {
                    (cell + 1).to_string()
                }
            };
            places.extend(
                (0..cells.len()).map(|cell| (name(cell), cell, 0, cells.twists()[cell].into())),
            );
            for (cell, (source, turn)) in cells.sources_and_turns(effect).enumerate() {
                (places[source].1, places[source].2) = (cell, turn.into());
            }
        }
        let cycle = |first: usize| {
            let cycle = Vec::from_iter(std::iter::successors(Some(first), |&at| {
                Some(places[at].1).filter(|&next| next != first)
            }));
            let twist = cycle.iter().map(|&at| places[at].2).sum::<usize>() % places[first].3;
            let names = Vec::from_iter(cycle.iter().map(|&at| places[at].0.as_str())).join(" ");
            let is_shown = cycle.iter().min() == Some(&first) && (cycle.len() > 1 || twist > 0);
            is_shown.then(|| {
                if twist > 0 { format!("({names})+{twist}") } else { format!("({names})") }
            })
        };
        Some(Vec::from_iter((0..places.len()).filter_map(cycle)).join(" "))
            .filter(|text| !text.is_empty())
            .unwrap_or("()".to_owned())
    }
}
