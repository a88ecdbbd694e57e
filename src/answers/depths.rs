//! A range of depths, as a user writes it: `7`, `max`, `3-12` or `all`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::Error;
use crate::table::Table;

/// Some numbers of moves from the goal. `None` is the greatest that there is.
#[derive(Clone, Copy, PartialEq)]
pub struct Depths(Option<usize>, Option<usize>);

impl FromStr for Depths {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let depth = |word: &str| match word.trim() {
            "max" => Ok(None),
            number => number
                .parse()
                .map(Some)
                .map_err(|_| "give a number of moves, or max, a range such as 3-12, or all"),
        };
        match text
            .split_once('-')
            .or(text.split_once(".."))
            .or((text == "all").then_some(("0", "max")))
        {
            Some((least, most)) => match (depth(least)?, depth(most)?) {
                (least, Some(most)) if least.is_none_or(|least| least > most) => {
                    Err("put the lesser depth first")
                }
                (least, most) => Ok(Self(least, most)),
            },
            None => depth(text).map(|depth| Self(depth, depth)),
        }
    }
}

impl Depths {
    /// Whether it may be more than one depth.
    pub fn is_range(self) -> bool {
        self.0 != self.1
    }

    /// The depths, unless some are past the table's diameter.
    pub fn in_table(self, table: &Table) -> Result<RangeInclusive<usize>, Error> {
        let [least, most] = [self.0, self.1].map(|depth| depth.unwrap_or(table.diameter()));
        table.require_depth(least.max(most)).map(|()| least..=most)
    }
}
