//! Reads the positions in twsearch's scramble files, and in ksolve's.
//!
//! In ksolve's, a `?` says that the solution may leave anything on that cell, or leave it twisted
//! any way. A number after the mark says what is there now. Such a position has a goal of its own.

use super::sets::Set;
use super::tws_file::{Line, block, lines};
use crate::error::Error;
use crate::notation::by_sets::SetPosition;
use crate::puzzle::{ANY_LABEL, Board, Piece, Puzzle, PuzzleData};

/// The label of the pieces that may end on any marked cell, but whose twists count.
const UNPLACED: &str = "any";

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    None,
    /// As in `?3`.
    Hinted,
    Bare,
}

/// How one cell's piece and its twist are marked.
#[derive(Clone, Copy)]
struct Marks {
    place: Mark,
    twist: Mark,
}

/// Reads a `Scramble` or `ScrambleState` block, from its first line to its `End`. A set that it
/// leaves out has the goal's pieces, with twists of 0. If its marks make another goal, the board
/// comes with the puzzle that has that goal.
pub(crate) fn parse_tws_position(
    puzzle: &Puzzle,
    text: &str,
) -> Result<(Board, Option<Puzzle>), Error> {
    let sets = named_sets(puzzle)?;
    let mut lines = lines(text);
    let opening = lines.next().ok_or_else(|| Error::definition("the block is empty"))?;
    let first = u8::from(opening.words[0] == "Scramble");
    let lines = Vec::from_iter(lines);
    let as_it_stands = block(&sets, &opening, &mut lines.iter().cloned(), first, false)
        .and_then(|rows| board_of_rows(puzzle, rows));
    if as_it_stands.is_ok()
        || !lines.iter().flat_map(|line| &line.words).any(|word| word.starts_with('?'))
    {
        return Ok((as_it_stands?, None));
    }

    let (rows, marks) = numbers_and_marks(&sets, &opening, &lines, first)?;
    let unmarked = std::iter::repeat(Marks { place: Mark::None, twist: Mark::None });
    let marks = Vec::from_iter(marks.into_iter().chain(unmarked).take(puzzle.cells()));
    with_marks(puzzle.whole(), rows, &marks).map(|(board, puzzle)| (board, Some(puzzle)))
}

fn named_sets(puzzle: &Puzzle) -> Result<Vec<Set>, Error> {
    let firsts =
        puzzle.rows().iter().scan(0, |first, size| Some(std::mem::replace(first, *first + size)));
    let set = |((name, &size), first): ((&String, &usize), usize)| Set {
        name: name.clone(),
        size,
        ways: puzzle.orientations()[first],
    };
    let sets =
        Vec::from_iter(puzzle.extras().set_names.iter().zip(puzzle.rows()).zip(firsts).map(set));
    if sets.is_empty() {
        return Err(Error::definition(format!(
            "{} has no named sets; give the .tws file that this scramble is for",
            puzzle.name()
        )));
    }
    Ok(sets)
}

fn board_of_rows(puzzle: &Puzzle, rows: Vec<Option<SetPosition>>) -> Result<Board, Error> {
    let as_own = puzzle.board_of_sets(rows.clone());
    let projected =
        || puzzle.projected(&puzzle.whole().as_held(&puzzle.whole().board_of_sets(rows).ok()?));
    Ok(projected().map_or(as_own, Ok)?)
}

/// The puzzle whose goal takes no notice of what is marked.
fn without_marked(puzzle: &Puzzle, marks: &[Marks]) -> Result<Puzzle, Error> {
    let data = puzzle.data();
    let piece = |(piece, marks): (&Piece, &Marks)| {
        let modulus = if marks.twist == Mark::None { piece.modulus } else { 1 };
        let label = match (marks.place, modulus) {
            (Mark::None, _) => &piece.label,
            (_, 1) => ANY_LABEL,
            _ => UNPLACED,
        };
        Piece { twist: piece.twist % modulus, ..Piece::upright(label, modulus) }
    };
    let goal = Vec::from_iter(data.goal.iter().zip(marks).map(piece));
    // A mark is on a cell, and a goal tells pieces apart. So pieces that may change places
    // with each other must have the same marks.
    let is_marked_alike = |cell: usize| {
        data.row_of(cell).all(|other| {
            let may_swap = data.goal[cell].label == data.goal[other].label
                || marks[cell].place != Mark::None && marks[other].place != Mark::None;
            !may_swap
                || goal[cell].label == goal[other].label
                    && goal[cell].modulus == goal[other].modulus
        })
    };
    if !(0..puzzle.cells()).all(is_marked_alike) {
        return Err(Error::definition(
            "pieces that may change places must be marked with `?` alike, in their places and in their twists",
        ));
    }
    Puzzle::from_data(PuzzleData { goal, ..data.clone() }, puzzle.extras().clone())
        .map_err(Error::definition)
}

/// A marked position as a board of the puzzle that has its goal.
fn with_marks(
    puzzle: &Puzzle,
    rows: Vec<Option<SetPosition>>,
    marks: &[Marks],
) -> Result<(Board, Puzzle), Error> {
    let own = without_marked(puzzle, marks)?;
    let tiles = own.tile_set();
    let unknown = || {
        Error::definition(
            "a `?` stands for a piece or a twist that counts; put its number after the mark",
        )
    };
    let mut poses = tiles.no_poses();
    let mut first = 0;
    for (&size, row) in puzzle.rows().iter().zip(rows.into_iter().chain([None])) {
        let solved = &puzzle.data().goal[first..first + size];
        for (at, cell) in (first..first + size).enumerate() {
            // A piece that is not given looks like any whose place does not count.
            let home = match row.as_ref().filter(|_| marks[cell].place != Mark::Bare) {
                None => Some(cell),
                Some(row) => {
                    let label = puzzle.label_of_number(solved, row.pieces[at]);
                    solved.iter().position(|home| home.label == label).map(|at| first + at)
                }
            };
            let home = home.ok_or_else(|| Error::definition("some piece is not one of its set"))?;
            let tile = tiles.tile(tiles.goal.poses[home]);
            if marks[cell].twist == Mark::Bare && tile.modulus > 1 {
                return Err(unknown());
            }
            let twist = row.as_ref().and_then(|row| row.twists[at]).unwrap_or(0);
            poses[cell] =
                tile.pose(puzzle.twist_elsewhere(twist, puzzle.orientations()[cell]).into());
        }
        first += size;
    }
    let board = tiles.board(poses).ok_or_else(|| {
        match marks.iter().any(|own| own.place == Mark::Bare) {
            true => unknown(),
            false => Error::definition("some piece appears too often, and another is missing"),
        }
    })?;
    Ok((board, own))
}

/// Reads a block twice: for its numbers without their marks, and for the marks of each cell. Where
/// a mark has no number, the number is of no meaning.
fn numbers_and_marks(
    sets: &[Set],
    opening: &Line,
    lines: &[Line],
    first: u8,
) -> Result<(Vec<Option<SetPosition>>, Vec<Marks>), Error> {
    let read = |least_ways: u8, first: u8, rewrite: fn(&str) -> &str| {
        let sets = Vec::from_iter(sets.iter().map(|set| set.with_ways(set.ways.max(least_ways))));
        let mut lines = lines.iter().cloned().map(|mut line| {
            if line.words[0].starts_with(|c: char| c.is_ascii_digit() || c == '?') {
                line.words.iter_mut().for_each(|word| *word = rewrite(word));
            }
            line
        });
        block(&sets, opening, &mut lines, first, false)
    };
    let numbers =
        read(2, first, |word| if word == "?" { "1" } else { word.trim_start_matches('?') })?;
    let codes = read(3, 0, |word| match word {
        "?" => "2",
        _ if word.starts_with('?') => "1",
        _ => "0",
    })?;
    let mark = |code: u16| [Mark::None, Mark::Hinted, Mark::Bare][usize::from(code)];
    let of_set = |(set, codes): (&Set, Option<SetPosition>)| {
        let unmarked = || SetPosition { pieces: vec![0; set.size], twists: vec![None; set.size] };
        let SetPosition { pieces, twists } = codes.unwrap_or_else(unmarked);
        let cells = pieces.into_iter().zip(twists);
        cells.map(move |(place, twist)| Marks {
            place: mark(place),
            twist: mark(twist.unwrap_or(0).into()),
        })
    };
    Ok((numbers, sets.iter().zip(codes).flat_map(of_set).collect()))
}
