//! Random boards to order: of some depths, and with none twice.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::oracle::Oracle;
use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::Board;
use crate::table::Table;
use crate::text::counted;

type Boards<'a> = Box<dyn Iterator<Item = Result<Board, Error>> + 'a>;

/// Which random boards are wanted.
///
/// ```
/// use permtable::{Control, Exercises, Oracle, Puzzle, Shelf};
///
/// let oracle = Oracle::new(&Puzzle::named("eight")?, Shelf::default());
/// let sheet = Exercises::new(6, 1).depths(2..=4).distinct().draw(&oracle, Control::default())?;
/// assert_eq!(sheet.collect::<Result<std::collections::HashSet<_>, _>>()?.len(), 6);
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Exercises {
    count: usize,
    seed: u64,
    depths: Option<RangeInclusive<usize>>,
    are_distinct: bool,
    walk: Option<usize>,
}

impl Exercises {
    /// This many uniformly random solvable boards. The same seed gives the same boards, so long as
    /// the oracle has the complete table both times, or neither.
    pub fn new(count: usize, seed: u64) -> Self {
        Self { count, seed, depths: None, are_distinct: false, walk: None }
    }

    /// Takes these depths in turn, with a uniformly random board of each. It needs the complete table.
    #[must_use]
    pub fn depths(self, depths: RangeInclusive<usize>) -> Self {
        Self { depths: Some(depths), walk: None, ..self }
    }

    /// Takes the ends of [random walks](crate::Puzzle::random_walks) instead. They may repeat.
    #[must_use]
    pub fn walk(self, moves: usize) -> Self {
        Self { walk: Some(moves), depths: None, are_distinct: false, ..self }
    }

    /// Gives no board twice. A depth that has run out of boards loses its turn.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { are_distinct: true, walk: None, ..self }
    }

    /// The boards.
    pub fn draw<'a>(
        &self,
        oracle: &'a Oracle,
        control: Control,
    ) -> Result<impl Iterator<Item = Result<Board, Error>> + use<'a>, Error> {
        let puzzle = oracle.puzzle();
        // Each source of boards, with the number of different ones that it has left.
        let mut sources: Vec<(Boards, u64)> = match (&self.depths, oracle.table(control)?) {
            _ if self.walk.is_some() => {
                let walks = puzzle.random_walks(self.walk.unwrap_or(0), self.seed);
                vec![(Box::new(walks.filter_map(|mut walk| walk.pop().map(Ok))), u64::MAX)]
            }
            (Some(depths), _) => self.at_depths(
                oracle.table_for("choosing boards by depth", control)?,
                depths,
                control,
            )?,
            (None, Some(table)) => {
                vec![(Box::new(table.scrambles(None, self.seed, control)?), table.reachable())]
            }
            (None, None) => vec![(
                Box::new(puzzle.random_boards(self.seed).map(Ok)),
                puzzle.group().few_boards().unwrap_or(u64::MAX),
            )],
        };
        let all = sources.iter().fold(0u64, |all, source| all.saturating_add(source.1));
        if self.are_distinct && all < self.count as u64 {
            return Err(Error::Limit {
                message: format!(
                    "{} has only {} to choose from; ask for fewer, or for more depths",
                    puzzle.name(),
                    counted(all, "such board")
                ),
            });
        }
        let mut seen = HashSet::new();
        let mut turn = 0;
        let are_distinct = self.are_distinct;
        let next = move || {
            sources.retain(|source| source.1 > 0);
            let at = if turn < sources.len() { turn } else { 0 };
            let (boards, left) = sources.get_mut(at)?;
            let board = boards.find(|board| {
                !are_distinct || board.as_ref().map_or(true, |board| seen.insert(board.clone()))
            });
            *left -= u64::from(are_distinct);
            turn = at + usize::from(*left > 0);
            board
        };
        Ok(std::iter::from_fn(next).take(self.count))
    }

    fn at_depths<'a>(
        &self,
        table: &'a Table,
        depths: &RangeInclusive<usize>,
        control: Control,
    ) -> Result<Vec<(Boards<'a>, u64)>, Error> {
        table.require_depth(*depths.end())?;
        // A depth past this would never have its turn.
        let wanted = depths.clone().take(self.count.max(1));
        let source = |(depth, offset): (usize, u64)| {
            let boards: Boards =
                Box::new(table.scrambles(Some(depth), self.seed.wrapping_add(offset), control)?);
            Ok((boards, table.depths()[depth]))
        };
        wanted.zip(0..).map(source).collect()
    }
}
