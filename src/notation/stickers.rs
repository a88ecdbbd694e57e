//! Reads a solid puzzle from its stickers: a facelet string, colours in any scheme, or a net.
//!
//! Neither the order of the sides nor the scheme need be known. Each order is tried, with each
//! [scheme](super::schemes) that its corners allow, and a reading counts if all its pieces exist.

use std::cmp::Reverse;

use super::assembly::{Assembler, FalsePiece};
use super::board_tidying::without_colours;
use super::define::solid_with;
use super::schemes::{Scheme, fixed_facelets, schemes};
use crate::error::BoardError;
use crate::puzzle::{Board, COLOURS, Net, Puzzle, Side, Unsolvable};
use crate::text::{counted, printable};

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
    scheme: Scheme,
    /// The board, or what is wrong with each piece that cannot exist.
    board: Result<Board, Vec<FalsePiece>>,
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
    /// `None` unless the text has about as many stickers as are `wanted`, and nothing of moves or twists.
    pub fn of(text: &str, wanted: usize) -> Option<Self> {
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
        let miscount = self.miscount(net.sides.len(), wanted);
        if let Some(message) = miscount.clone().filter(|_| self.colours.len() != net.sides.len()) {
            return Err(fault(message));
        }
        let assembler = Assembler::new(puzzle, net, &self.colours);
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
                let board = assembler.board(&colours, &scheme);
                readings.push(Reading { order: order.clone(), scheme, board });
            }
        }
        self.keep_the_likeliest(puzzle, net, &mut readings);
        let Some(best) = readings.first() else {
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
        let mut by_order = readings.chunk_by(|one, other| one.order == other.order);
        let differs = |own: &&[Reading]| own.iter().all(|reading| reading.board != best.board);
        match by_order.find(differs).map(|own| &own[0]) {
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

    /// Drops every reading that is more doubtful than another.
    fn keep_the_likeliest(&self, puzzle: &Puzzle, net: &Net, readings: &mut Vec<Reading>) {
        let by_name = self.scheme_by_name(net);
        keep_least(readings, |reading| {
            let (faults, is_stranded) = match &reading.board {
                Ok(board) => (0, puzzle.positions(board) == Err(Unsolvable::Stranded)),
                Err(faults) => (faults.len().max(1), true),
            };
            // Letters that name the very sides that they are read as leave no doubt.
            (faults, is_stranded, by_name.as_ref() != Some(&reading.scheme))
        });
        // Without a fixed part, the schemes of one order are all solvable or none, and the test is slow.
        if readings.iter().any(|reading| reading.order != readings[0].order)
            || !puzzle.extras().has_no_fixed_part && readings.len() > 1
        {
            keep_least(readings, |own| {
                !own.board.as_ref().is_ok_and(|own| puzzle.obstacle(own).is_none())
            });
        }
    }

    /// What to say if the colours do not each have one side's worth of stickers.
    fn miscount(&self, sides: usize, facelets: usize) -> Option<String> {
        let each = facelets / sides;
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
                "{}, but each of the {sides} colours needs {each} stickers",
                wrong.join(" and ")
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

    /// The schemes that are worth trying. Where nothing says how the puzzle is held, any of several
    /// will do, and the one that is nearest the usual colours comes first.
    fn schemes(&self, puzzle: &Puzzle, net: &Net, colours: &[usize]) -> Vec<Scheme> {
        let mut all = schemes(puzzle, net, colours);
        let fixed = fixed_facelets(puzzle, net);
        let is_wanted = |scheme: &Scheme| {
            !all.contains(scheme)
                && fixed.iter().all(|&at| scheme[net.facelets[at].side] == colours[at])
        };
        all.extend(self.scheme_by_name(net).filter(is_wanted));
        let is_usual = |(side, colour): &(&Side, &usize)| {
            colour_written(&self.colours[**colour]) == Some(side.colour)
        };
        all.sort_by_cached_key(|scheme| {
            Reverse(net.sides.iter().zip(scheme).filter(is_usual).count())
        });
        all
    }

    /// The scheme in which each colour is the name of its side, if they all are such names.
    fn scheme_by_name(&self, net: &Net) -> Option<Scheme> {
        let named =
            |side: &Side| self.colours.iter().position(|own| own.eq_ignore_ascii_case(&side.name));
        net.sides.iter().map(named).collect()
    }
}

fn keep_least<Item, Key: Ord>(items: &mut Vec<Item>, key: impl Fn(&Item) -> Key) {
    let keys = Vec::from_iter(items.iter().map(key));
    let least = keys.iter().min();
    let mut keys = keys.iter();
    items.retain(|_| keys.next() == least);
}

/// The place in [`COLOURS`] of a square emoji, or of a colour's name or the start of that.
pub(super) fn colour_written(word: &str) -> Option<usize> {
    const SQUARES: [&str; 6] = ["⬜", "🟥", "🟩", "🟨", "🟧", "🟦"];
    const OTHER_NAMES: [(&str, &str); 5] = [
        ("purple", "violet"),
        ("grey", "silver"),
        ("gray", "silver"),
        ("cream", "tan"),
        ("beige", "tan"),
    ];
    let word = word.to_lowercase();
    let word = OTHER_NAMES.iter().find(|(other, _)| *other == word).map_or(&*word, |(_, own)| own);
    let by_name = || COLOURS.iter().position(|(name, _)| name.starts_with(word));
    SQUARES.iter().position(|square| *square == word).or_else(by_name)
}

/// An error that names the built-in solid whose stickers a text is, if that is not this puzzle.
pub(super) fn of_another_solid(text: &str, puzzle: &Puzzle, net: &Net) -> Option<BoardError> {
    let counts = [text.matches(is_a_sticker).count(), text.split_whitespace().count()];
    counts.into_iter().filter(|&count| count != net.facelets.len()).find_map(|count| {
        let written = Written::of(text, count).filter(|own| own.stickers.len() == count)?;
        let sides = written.colours.len();
        let name = solid_with(sides, count).filter(|_| written.miscount(sides, count).is_none())?;
        let (own, wanted) = (puzzle.name(), net.facelets.len());
        Some(fault(format!("{count} stickers, but {own} has {wanted}; they would fit {name}")))
    })
}

/// The fixed facelets that have the colour of one on another side.
fn clashes(puzzle: &Puzzle, net: &Net, colours: &[usize]) -> Vec<usize> {
    let fixed = fixed_facelets(puzzle, net);
    let clash = |a: usize, b: usize| {
        colours[a] == colours[b] && net.facelets[a].side != net.facelets[b].side
    };
    fixed.iter().copied().filter(|&at| fixed.iter().any(|&other| clash(at, other))).collect()
}
