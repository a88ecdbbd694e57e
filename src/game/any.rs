//! A game of any kind, and the settings of those that are no puzzle.

use super::tiles::TileGame;
use crate::error::Error;
use crate::problem::{Bridge, Jugs, Pouring};

pub enum AnyGame {
    Tiles(Box<TileGame>),
    Bridge(Bridge),
    Jugs(Pouring),
}

/// Runs `$body` with `$game` as whichever game it is.
#[doc(hidden)]
#[macro_export]
macro_rules! with_game {
    ($any:expr, |$game:ident| $body:expr) => {
        match $any {
            $crate::game::AnyGame::Tiles(boxed) => {
                let $game = boxed.as_ref();
                $body
            }
            $crate::game::AnyGame::Bridge($game) => $body,
            $crate::game::AnyGame::Jugs($game) => $body,
        }
    };
}
pub use with_game;

#[cfg(feature = "cli")]
const HEADING: &str = "Bridge and jugs";

// The options of the bridge and the jugs.
#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Sizes {
    /// The minutes that each person takes to cross [default: 1,2,5,10]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MINUTES", value_delimiter = ',', help_heading = HEADING))]
    pub times: Option<Vec<u32>>,

    /// The minutes allowed for all to cross [default: 17]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MINUTES", help_heading = HEADING))]
    pub limit: Option<u32>,

    /// What the two to four jugs hold [default: 3,4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y", value_delimiter = ',', help_heading = HEADING))]
    pub sizes: Option<Vec<u32>>,

    /// The amount to measure, or several for as many jugs [default: 2; with --no-tap, two halves]
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT", value_delimiter = ',', help_heading = HEADING))]
    pub target: Option<Vec<u32>>,

    /// Start with the largest jug full, and only pour
    #[cfg_attr(feature = "cli", arg(long, help_heading = HEADING))]
    pub no_tap: bool,
}

impl Sizes {
    pub fn bridge(&self) -> Result<Bridge, Error> {
        let usual = Bridge::default();
        Bridge::new(
            self.times.as_deref().unwrap_or(usual.times()),
            self.limit.unwrap_or(usual.limit()),
        )
    }

    pub fn jugs(&self) -> Result<Pouring, Error> {
        let usual = Jugs::default();
        let sizes = self.sizes.clone().unwrap_or(usual.sizes().into());
        let water = sizes.iter().copied().max().unwrap_or(0);
        let usual_target =
            if self.no_tap { vec![water / 2, water - water / 2] } else { vec![usual.target()] };
        Pouring::new(&sizes, self.target.as_ref().unwrap_or(&usual_target), !self.no_tap)
    }
}
