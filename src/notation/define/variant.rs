//! The changes to a definition that every front end offers.

use super::definition::Definition;
use crate::error::Error;
use crate::puzzle::{Metric, Puzzle};

#[cfg(feature = "cli")]
const HEADING: &str = "Changing the puzzle";

// A doc comment here would become the description of each command that has these options.
#[allow(missing_docs)]
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Variant {
    /// Another goal: a name such as cross, or a board, in which equal tiles are interchangeable and ? is any other
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOARD", help_heading = HEADING))]
    pub goal: Option<String>,

    /// What counts as one move (step unless it is a twisty puzzle, or a .tws or .json file)
    #[cfg_attr(feature = "cli", arg(long, value_enum, help_heading = HEADING))]
    pub metric: Option<Metric>,

    /// Solve with these moves and their multiples only, such as U,R,F2
    #[cfg_attr(feature = "cli", arg(long = "moves", id = "allowed", value_name = "MOVES", help_heading = HEADING))]
    pub moves: Option<String>,

    /// The subgroups for --quick, largest first, such as "U D R L F2 B2; U D R2 L2 F2 B2" [default: worked out]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SUBGROUPS", help_heading = HEADING))]
    pub phases: Option<String>,
}

impl Variant {
    /// The puzzle of a definition with these changes.
    pub fn of(&self, mut definition: Definition) -> Result<Puzzle, Error> {
        if let Some(goal) = &self.goal {
            definition = definition.goal(goal)?;
        }
        if let Some(moves) = &self.moves {
            definition = definition.moves(moves)?;
        }
        if let Some(subgroups) = &self.phases {
            definition = definition.phases(subgroups)?;
        }
        self.metric.into_iter().fold(definition, Definition::metric).build()
    }
}
