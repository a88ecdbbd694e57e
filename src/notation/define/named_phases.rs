//! Reads the phases that a definition names. `docs/quick.md` has the syntax.

use super::definition::Definition;
use crate::error::Error;
use crate::group::Permutation;
use crate::puzzle::NamedStage;
use crate::text::quoted;

impl Definition {
    /// Names the subgroups through which a [quick](crate::Control::quick) solution goes, the largest
    /// first and with `;` between them: `U D R L F2 B2; U D R2 L2 F2 B2`. Without this, they are
    /// worked out. [Choosing moves](Self::moves) drops them, so do that first.
    ///
    /// An entry such as `with U R F on 1 2` begins a new stage, which plays those moves and looks
    /// only at those rows; of a row such as `~3`, only at the parity. The entry before it is the goal of the stage before.
    pub fn phases(mut self, subgroups: &str) -> Result<Self, Error> {
        if self.data.blank_cell.is_some() {
            return Err(Error::definition("a sliding puzzle has no subgroups to make phases of"));
        }
        let stages = self.stages(subgroups.trim().trim_end_matches(';'));
        self.extras.phases =
            stages.map_err(|fault| Error::definition(format!("in the phases, {fault}")))?;
        Ok(self)
    }

    fn stages(&self, text: &str) -> Result<Vec<NamedStage>, String> {
        let mut stages = Vec::<NamedStage>::new();
        for entry in text.split(';').map(str::trim) {
            let Some(heading) = entry.strip_prefix("with ") else {
                let subgroup = self.generators(entry)?;
                match stages.last_mut() {
                    Some(stage) => stage.subgroups.push(subgroup),
                    None => {
                        stages.push(NamedStage { subgroups: vec![subgroup], ..Default::default() });
                    }
                }
                continue;
            };
            if stages.last().is_some_and(|stage| stage.subgroups.is_empty()) {
                return Err(format!(
                    "the stage before {} needs a subgroup to end in",
                    quoted(entry)
                ));
            }
            let (moves, rows) = heading.split_once(" on ").unwrap_or((heading, ""));
            let mut stage = NamedStage { moves: self.generators(moves)?, ..Default::default() };
            for word in rows.split([' ', ',']).filter(|word| !word.is_empty()) {
                match word.strip_prefix('~') {
                    Some(row) => stage.signs.push(self.row(row)?),
                    None => stage.rows.push(self.row(word)?),
                }
            }
            stages.push(stage);
        }
        Ok(stages)
    }

    fn generators(&self, moves: &str) -> Result<Vec<Permutation>, String> {
        match self.parts_of(moves)? {
            none if none.is_empty() => {
                Err("a phase has no moves; give some, such as \"U D R2; U D\"".to_owned())
            }
            parts => Ok(parts.iter().map(|(rule, times)| rule.permutation.power(*times)).collect()),
        }
    }

    fn row(&self, word: &str) -> Result<usize, String> {
        let rows = self.data.rows.len();
        let number = word.parse().ok().filter(|number| (1..=rows).contains(number));
        number.map(|number: usize| number - 1).ok_or_else(|| {
            format!("{} is not a row; after `on`, give numbers from 1 to {rows}", quoted(word))
        })
    }
}
