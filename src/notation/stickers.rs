//! Reads a solid puzzle from its stickers: a facelet string, colours in any scheme, or a net.
//!
//! Neither the order of the sides nor the scheme need be known. Each order is tried, with each way
//! to give the sides their colours, and a reading counts if all its pieces exist.

use super::board_tidying::without_colours;
use crate::error::BoardError;
use crate::group::Sticker;
use crate::puzzle::{Board, Net, Puzzle, Unsolvable};
use crate::text::{counted, printable};

/// With more sides whose colours no centre gives, there are too many ways to try.
const MOST_OPEN_SIDES: usize = 6;

/// The stickers of a text, in the order in which they are written.
pub(super) struct Written {
    /// Each colour as it is first written.
    colours: Vec<String>,
    /// For each sticker, the number of its colour.
    stickers: Vec<usize>,
    /// The number of stickers on each line.
    lines: Vec<usize>,
    /// What comes before a colon: the order of the sides.
    order: Option<String>,
}

/// One way to take the stickers.
struct Reading {
    order: String,
    /// For each side, the number of its colour.
    scheme: Vec<usize>,
    /// The board, or what is wrong with each piece that cannot exist.
    board: Result<Board, Vec<FalsePiece>>,
}

#[derive(Clone, PartialEq)]
struct FalsePiece {
    message: String,
    facelets: Vec<usize>,
}

impl Reading {
    fn facelets_at_fault(&self) -> Vec<usize> {
        let false_pieces = self.board.as_ref().err().into_iter().flatten();
        false_pieces.flat_map(|piece| piece.facelets.iter().copied()).collect()
    }
}

fn fault(message: String) -> BoardError {
    BoardError::Stickers { message, facelets: Vec::new() }
}

fn is_a_sticker(c: char) -> bool {
    c.is_alphanumeric()
        || ('\u{2b1b}'..='\u{2b1c}').contains(&c)
        || ('\u{1f7e5}'..='\u{1f7eb}').contains(&c)
}

/// The number of stickers on a line of a net, if it has nothing else.
pub(crate) fn stickers_on(line: &str) -> Option<usize> {
    let line = without_colours(line);
    line.chars()
        .all(|c| is_a_sticker(c) || c.is_whitespace() || "|,[]".contains(c))
        .then(|| line.matches(is_a_sticker).count())
}

impl Written {
    /// `None` unless the text has about as many stickers as the net, and nothing of moves or twists.
    pub fn of(text: &str, net: &Net) -> Option<Self> {
        let text = without_colours(text);
        let (order, text) = text
            .split_once(':')
            .map_or((None, &*text), |(order, text)| (Some(order.trim().to_uppercase()), text));
        let is_primed = |word: &str| word.starts_with(is_a_sticker) && word.ends_with(['\'', '’']);
        let words: Vec<&str> =
            text.split(|c| !is_a_sticker(c)).filter(|word| !word.is_empty()).collect();
        let mixes =
            text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit());
        if mixes || text.split_whitespace().any(is_primed) {
            return None;
        }
        let wanted = net.facelets.len();
        let is_near = |count: usize| count.abs_diff(wanted) <= wanted / 8;
        let stickers_of = |line: &str| -> Vec<String> {
            match is_near(words.len()) {
                true => line
                    .split(|c| !is_a_sticker(c))
                    .filter(|word| !word.is_empty())
                    .map(String::from)
                    .collect(),
                false => line.matches(is_a_sticker).map(String::from).collect(),
            }
        };
        let mut written =
            Self { colours: Vec::new(), stickers: Vec::new(), lines: Vec::new(), order };
        for line in text.split(['\n', '/']).map(stickers_of).filter(|line| !line.is_empty()) {
            written.lines.push(line.len());
            for sticker in line {
                let known = written
                    .colours
                    .iter()
                    .position(|colour| colour.to_lowercase() == sticker.to_lowercase());
                written.stickers.push(known.unwrap_or(written.colours.len()));
                written.colours.extend(known.is_none().then_some(sticker));
            }
        }
        is_near(written.stickers.len()).then_some(written)
    }

    /// The board of the whole puzzle, and each side's colour as it was written.
    pub fn read(&self, puzzle: &Puzzle, net: &Net) -> Result<(Board, Vec<&str>), BoardError> {
        let (found, wanted) = (self.stickers.len(), net.facelets.len());
        if found != wanted {
            return Err(fault(format!(
                "{}, but the facelets of {} are {wanted}",
                counted(found, "sticker"),
                puzzle.name()
            )));
        }
        let miscount = self.miscount(net);
        if let Some(message) = miscount.clone().filter(|_| self.colours.len() != net.sides.len()) {
            return Err(fault(message));
        }
        let mut readings = Vec::new();
        let mut clashing_centres = None;
        for (order, facelets) in self.orders(net)? {
            let mut colours = vec![0; facelets.len()];
            facelets
                .iter()
                .zip(&self.stickers)
                .for_each(|(&facelet, &colour)| colours[facelet] = colour);
            clashing_centres.get_or_insert_with(|| clashes(puzzle, net, &colours));
            for scheme in self.schemes(puzzle, net, &colours) {
                let board = self.pieces(puzzle, net, &colours, &scheme);
                readings.push(Reading { order: order.clone(), scheme, board });
            }
        }
        // Letters that name the very sides that they are read as leave no doubt.
        let is_by_name = |reading: &Reading| {
            net.sides
                .iter()
                .zip(&reading.scheme)
                .all(|(side, &colour)| self.colours[colour].eq_ignore_ascii_case(&side.name))
        };
        let doubt = |reading: &Reading| match &reading.board {
            Ok(board) => (
                0,
                puzzle.positions(board) == Err(Unsolvable::Stranded),
                !is_by_name(reading),
                puzzle.obstacle(board).is_some(),
            ),
            Err(faults) => (faults.len().max(1), true, !is_by_name(reading), true),
        };
        let Some(best) = readings.iter().min_by_key(|reading| doubt(reading)) else {
            const CLASH: &str =
                "two centres have the same colour; each side's centre needs its own";
            return Err(BoardError::Stickers {
                message: miscount.unwrap_or(CLASH.to_owned()),
                facelets: clashing_centres.unwrap_or_default(),
            });
        };
        // One wrong sticker spoils a count and a piece. The count is the plainer thing to say, and
        // the piece shows where to look.
        let board = match (miscount, &best.board) {
            (None, Ok(board)) => board.clone(),
            (miscount, board) => {
                let first_piece = || Some(board.as_ref().err()?.first()?.message.clone());
                return Err(BoardError::Stickers {
                    message: miscount.or_else(first_piece).unwrap_or_default(),
                    facelets: best.facelets_at_fault(),
                });
            }
        };
        match readings.iter().find(|other| {
            doubt(other) == doubt(best) && other.board != best.board && other.order != best.order
        }) {
            Some(other) => Err(fault(format!(
                "these stickers are one {} in the order {a}, and another in the order {b}; put `{a}:` or `{b}:` before them",
                puzzle.name(),
                a = best.order,
                b = other.order
            ))),
            None => Ok((
                board,
                best.scheme.iter().map(|&colour| self.colours[colour].as_str()).collect(),
            )),
        }
    }

    /// What to say if the colours do not each have one side's worth of stickers.
    fn miscount(&self, net: &Net) -> Option<String> {
        let each = net.facelets.len() / net.sides.len();
        let count = |colour: usize| self.stickers.iter().filter(|&&other| other == colour).count();
        let wrong = (0..self.colours.len()).filter(|&colour| count(colour) != each);
        let wrong: Vec<String> = wrong
            .map(|colour| {
                format!(
                    "{} appears {}",
                    printable(&self.colours[colour]),
                    counted(count(colour), "time")
                )
            })
            .collect();
        (!wrong.is_empty()).then(|| {
            format!(
                "{}, but each of the {} colours needs {each} stickers",
                wrong.join(" and "),
                net.sides.len()
            )
        })
    }

    /// The orders that the stickers may be in: each one's name, and the facelet for each sticker.
    fn orders(&self, net: &Net) -> Result<Vec<(String, Vec<usize>)>, BoardError> {
        let by_sides = |sides: Vec<usize>| {
            let facelets = sides.iter().flat_map(|&side| {
                (0..net.facelets.len()).filter(move |&at| net.facelets[at].side == side)
            });
            (net.order_named(&sides), facelets.collect())
        };
        let rows = net.by_rows();
        let is_a_net = rows
            .chunk_by(|&a, &b| net.facelets[a].row == net.facelets[b].row)
            .map(<[_]>::len)
            .eq(self.lines.iter().copied());
        let as_net = ("net".to_owned(), rows);
        match self.order.as_deref() {
            Some("NET") => Ok(vec![as_net]),
            None if is_a_net => Ok(vec![as_net]),
            None => Ok(vec![
                by_sides((0..net.sides.len()).collect()),
                by_sides(net.sides_as_read()),
                as_net,
            ]),
            Some(names) => {
                let words = Vec::from_iter(names.split_whitespace());
                let names = match words.len() == net.sides.len() {
                    true => words,
                    false => names.matches(char::is_alphabetic).collect(),
                };
                let sides = names
                    .into_iter()
                    .map(|name| net.sides.iter().position(|side| side.name.to_uppercase() == name));
                let is_whole = |sides: &Vec<usize>| {
                    sides.len() == net.sides.len()
                        && (0..sides.len()).all(|side| sides.contains(&side))
                };
                let usual = net.order_named(&Vec::from_iter(0..net.sides.len()));
                let sides = sides.collect::<Option<Vec<_>>>().filter(is_whole);
                sides.map(|sides| vec![by_sides(sides)]).ok_or_else(|| {
                    fault(format!(
                        "before a colon, give an order of the sides, such as {usual}, or `net`"
                    ))
                })
            }
        }
    }

    /// Each way to give the sides their colours that agrees with the facelets that show how the
    /// puzzle is held.
    fn schemes(&self, puzzle: &Puzzle, net: &Net, colours: &[usize]) -> Vec<Vec<usize>> {
        let mut given = vec![None; net.sides.len()];
        for at in fixed_facelets(puzzle, net) {
            given[net.facelets[at].side] = Some(colours[at]);
        }
        if given.iter().filter(|colour| colour.is_none()).count() > MOST_OPEN_SIDES {
            let by_name = |name: &str| {
                self.colours.iter().position(|colour| colour.eq_ignore_ascii_case(name))
            };
            return Vec::from_iter(
                net.sides.iter().map(|side| by_name(&side.name)).collect::<Option<_>>(),
            );
        }
        given.iter().fold(vec![Vec::new()], |schemes: Vec<Vec<usize>>, own| {
            let fits =
                |colour: &usize| own.map_or(!given.contains(&Some(*colour)), |own| own == *colour);
            let longer = |scheme: &Vec<usize>| -> Vec<Vec<usize>> {
                let free = (0..given.len()).filter(fits).filter(|colour| !scheme.contains(colour));
                free.map(|colour| [&scheme[..], &[colour]].concat()).collect()
            };
            schemes.iter().flat_map(longer).collect()
        })
    }

    /// The board whose facelets have these colours.
    fn pieces(
        &self,
        puzzle: &Puzzle,
        net: &Net,
        colours: &[usize],
        scheme: &[usize],
    ) -> Result<Board, Vec<FalsePiece>> {
        let cells = &puzzle.data().cells;
        let tiles = puzzle.tile_set();
        let mut seen = vec![None; cells.sticker_count()];
        let mut solved = vec![None; cells.sticker_count()];
        for (facelet, &colour) in net.facelets.iter().zip(colours) {
            if let Some(sticker) = facelet.sticker.map(usize::from) {
                seen[sticker] = Some(colour);
                solved[sticker] = Some(scheme[facelet.side]);
            }
        }
        let around = |colours: &[Option<usize>], cell: usize, from: usize| -> Vec<Option<usize>> {
            (0..usize::from(cells.twists()[cell]))
                .map(|twist| colours[usize::from(cells.sticker(cell, from + twist))])
                .collect()
        };
        let mut poses = tiles.no_poses();
        // For each piece, the cell on which it has been found.
        let mut found_on = vec![None; puzzle.cells()];
        let mut faults = Vec::new();
        for (cell, pose) in poses[..puzzle.cells()].iter_mut().enumerate() {
            let twists = 0..usize::from(cells.twists()[cell]);
            let in_orbit = |home: &usize| puzzle.invariants().orbit_of(cell).contains(*home);
            // On the Pyraminx a tip has its centre's colours, so a cell's own orbit comes first.
            let homes = (0..puzzle.cells())
                .filter(in_orbit)
                .chain((0..puzzle.cells()).filter(|home| !in_orbit(home)));
            let fitting: Vec<(usize, usize)> = homes
                .flat_map(|home| twists.clone().map(move |twist| (home, twist)))
                .filter(|&(home, twist)| around(&solved, home, 0) == around(&seen, cell, twist))
                .collect();
            if let Some(&(home, twist)) = fitting.iter().find(|(home, _)| found_on[*home].is_none())
            {
                *pose = tiles.turned(tiles.goal.poses[home], twist);
                found_on[home] = Some(cell);
                continue;
            }
            let names: Vec<String> = around(&seen, cell, 0)
                .iter()
                .flatten()
                .map(|&colour| printable(&self.colours[colour]))
                .collect();
            let kind = piece_kind(twists.len());
            let mut facelets = facelets_on(puzzle, net, cell);
            let label = tiles.label(tiles.goal.poses[cell]);
            let places = facelets.iter().map(|&at| net.sides[net.facelets[at].side].place);
            let place = match places.collect::<Option<Vec<_>>>() {
                Some(places) => format!("{label} ({})", places.join(", ")),
                None => label.to_owned(),
            };
            let names = names.join("-");
            let message = match fitting.first().and_then(|&(home, _)| found_on[home]) {
                None => format!(
                    "no {kind} has the colours {names}, in that order, as the one at {place} does; check its stickers"
                ),
                Some(twin) => {
                    facelets.extend(facelets_on(puzzle, net, twin));
                    format!(
                        "the {kind} {names} is there twice, the second time at {place}; check the stickers of both"
                    )
                }
            };
            faults.push(FalsePiece { message, facelets });
        }
        tiles.board(poses).ok_or(faults)
    }
}

fn facelets_on(puzzle: &Puzzle, net: &Net, cell: usize) -> Vec<usize> {
    let is_on_it = |sticker: Sticker| puzzle.data().cells.cell_of(sticker) == cell;
    (0..net.facelets.len()).filter(|&at| net.facelets[at].sticker.is_some_and(is_on_it)).collect()
}

/// The facelets that show how the puzzle is held, as the centres of a 3x3x3 do.
fn fixed_facelets(puzzle: &Puzzle, net: &Net) -> Vec<usize> {
    let extras = puzzle.extras();
    let turns = || puzzle.rules().iter().chain(&extras.other_moves);
    let is_fixed = |sticker: Sticker| {
        extras.anchors.contains(&sticker)
            || turns().all(|rule| rule.permutation.source(sticker) == sticker)
    };
    (0..net.facelets.len()).filter(|&at| net.facelets[at].sticker.is_none_or(is_fixed)).collect()
}

/// The fixed facelets that have the colour of one on another side.
fn clashes(puzzle: &Puzzle, net: &Net, colours: &[usize]) -> Vec<usize> {
    let fixed = fixed_facelets(puzzle, net);
    let clash = |a: usize, b: usize| {
        colours[a] == colours[b] && net.facelets[a].side != net.facelets[b].side
    };
    fixed.iter().copied().filter(|&at| fixed.iter().any(|&other| clash(at, other))).collect()
}

/// What a cuber calls a piece that can lie in this many ways.
pub(super) fn piece_kind(ways: usize) -> &'static str {
    match ways {
        2 => "edge",
        3 => "corner",
        _ => "piece",
    }
}
