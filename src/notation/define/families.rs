//! The built-in puzzles. To add a family, add a row to [`FAMILIES`] and the function it names.

use std::ops::RangeInclusive;

use super::definition::Definition;
use super::solids;
use crate::group::{Cells, MAX_CELLS, Permutation, check_cell_count};
use crate::puzzle::{Extras, Metric, Piece, PuzzleData, Rule};
use crate::text::{counted, quoted};

pub(super) struct Family {
    /// The family's name, then `-RxC`, `-N`, `-NxNxN` or nothing.
    pub form: &'static str,
    pub about: &'static str,
    /// What people call its puzzle of so many rows and columns.
    title: fn(usize, usize) -> String,
    /// The names of the sizes that the page offers.
    pub usual: &'static [&'static str],
    /// The values that N may have, or R times C.
    sizes: RangeInclusive<usize>,
    /// Takes the full name, and the rows and columns. A family of `-N` has one row.
    define: fn(String, usize, usize) -> Definition,
}

pub(super) const FAMILIES: &[Family] = &[
    Family {
        form: "shift-RxC",
        about: "rows and columns rotate (Loopover, Sixteen)",
        title: |rows, columns| {
            format!("{} {rows}×{columns}", if rows == 2 { "Shift" } else { "Loopover" })
        },
        usual: &["shift-2x5", "shift-4x4", "shift-3x3", "shift-5x5"],
        sizes: 1..=MAX_CELLS,
        define: shift,
    },
    Family {
        form: "slide-RxC",
        about: "tiles slide into a blank",
        title: |rows, columns| match rows == columns && rows > 3 {
            true => format!("{}-puzzle", rows * columns - 1),
            false => format!("Sliding {rows}×{columns}"),
        },
        usual: &["slide-3x3", "slide-3x4", "slide-4x4", "slide-5x5"],
        sizes: 1..=MAX_CELLS,
        define: slide,
    },
    Family {
        form: "eight",
        about: "the 8-puzzle with the goal 123/804/765",
        title: |_, _| "8-puzzle".to_owned(),
        usual: &["eight"],
        sizes: 1..=MAX_CELLS,
        define: eight,
    },
    Family {
        form: "pancake-N",
        about: "reverse any number of tiles from the front",
        title: |_, tiles| counted(tiles, "pancake"),
        usual: &["pancake-8"],
        sizes: 1..=MAX_CELLS,
        define: pancake,
    },
    Family {
        form: "lrx-N",
        about: "rotate left or right, or swap the first two",
        title: |_, tiles| format!("LRX of {tiles}"),
        usual: &["lrx-8"],
        sizes: 2..=MAX_CELLS,
        define: |name, _, tiles| ring(name, tiles, "X", 2),
    },
    Family {
        form: "topspin-N",
        about: "rotate left or right, or reverse the first four",
        title: |_, tiles| format!("TopSpin of {tiles}"),
        usual: &["topspin-8"],
        sizes: 4..=MAX_CELLS,
        define: |name, _, tiles| ring(name, tiles, "F", 4),
    },
    Family {
        form: "burnt-N",
        about: "turn over any number of pancakes, each burnt on one side",
        title: |_, tiles| counted(tiles, "burnt pancake"),
        usual: &["burnt-6"],
        sizes: 1..=MAX_CELLS,
        define: burnt,
    },
    Family {
        form: "cube-2x2x2",
        about: "the pocket cube, with U, R and F",
        title: |_, _| "2×2×2 cube".to_owned(),
        usual: &["cube-2x2x2"],
        sizes: 1..=MAX_CELLS,
        define: |name, _, _| solids::cube(name, 1, 2),
    },
    Family {
        form: "cube-3x3x3",
        about: "Rubik's cube",
        title: |_, _| "Cube".to_owned(),
        usual: &["cube-3x3x3"],
        sizes: 1..=MAX_CELLS,
        define: |name, _, _| solids::cube(name, 1, 3),
    },
    Family {
        form: "cube-NxNxN",
        about: "the big cubes, from 4x4x4 to 10x10x10",
        title: |_, width| format!("{width}×{width}×{width} cube"),
        usual: &["cube-4x4x4", "cube-5x5x5", "cube-6x6x6", "cube-7x7x7"],
        sizes: 4..=solids::WIDEST_CUBE,
        define: solids::cube,
    },
    Family {
        form: "pyraminx",
        about: "the Pyraminx, with its tips",
        title: |_, _| "Pyraminx".to_owned(),
        usual: &["pyraminx"],
        sizes: 1..=MAX_CELLS,
        define: solids::pyraminx,
    },
    Family {
        form: "skewb",
        about: "the Skewb",
        title: |_, _| "Skewb".to_owned(),
        usual: &["skewb"],
        sizes: 1..=MAX_CELLS,
        define: solids::skewb,
    },
    Family {
        form: "megaminx",
        about: "the megaminx",
        title: |_, _| "Megaminx".to_owned(),
        usual: &["megaminx"],
        sizes: 1..=MAX_CELLS,
        define: solids::megaminx,
    },
    Family {
        form: "kilominx",
        about: "the megaminx's corners alone",
        title: |_, _| "Kilominx".to_owned(),
        usual: &["kilominx"],
        sizes: 1..=MAX_CELLS,
        define: solids::kilominx,
    },
    Family {
        form: "fto",
        about: "the face-turning octahedron",
        title: |_, _| "FTO".to_owned(),
        usual: &["fto"],
        sizes: 1..=MAX_CELLS,
        define: solids::octahedron,
    },
];

pub(super) fn define(name: &str) -> Result<Definition, String> {
    let lowercase = name.trim().to_lowercase().replace('×', "x");
    let matched = FAMILIES.iter().find_map(|family| Some((family, family.size_in(&lowercase)?)));
    let Some((family, (rows, columns))) = matched else {
        let forms: Vec<&str> = FAMILIES.iter().map(|family| family.form).collect();
        return Err(format!(
            "there is no puzzle named {}; use {}, or the path of a puzzle file",
            quoted(name),
            forms.join(", ")
        ));
    };
    let cells = rows.saturating_mul(columns);
    let name = (family.form.replace("RxC", &format!("{rows}x{columns}")))
        .replace('N', &columns.to_string());
    let (&least, &most) = (family.sizes.start(), family.sizes.end());
    if most < MAX_CELLS && !family.sizes.contains(&cells) {
        return Err(format!("there is no {name}; {} goes up to N = {most}", family.form));
    }
    check_cell_count(cells).map_err(|fault| format!("{name} has {fault}"))?;
    if cells < least {
        return Err(format!("{} needs N of at least {least}", family.form));
    }
    Ok((family.define)(name, rows, columns))
}

/// What people call the built-in puzzle of this name.
pub(super) fn title(name: &str) -> Option<String> {
    FAMILIES.iter().find_map(|family| {
        family.size_in(name).map(|(rows, columns)| (family.title)(rows, columns))
    })
}

/// For a built-in puzzle of one row, such as `pancake-5`, its like with this many tiles.
pub(crate) fn resized(name: &str, tiles: usize) -> Option<String> {
    let family = FAMILIES.iter().find(|family| family.size_in(name).is_some())?;
    let stem = family.form.strip_suffix("-N").filter(|_| family.sizes.contains(&tiles))?;
    Some(format!("{stem}-{tiles}"))
}

impl Family {
    fn size_in(&self, name: &str) -> Option<(usize, usize)> {
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
        if let Some(prefix) = self.form.strip_suffix("RxC") {
            let (rows, columns) = name.strip_prefix(prefix)?.split_once('x')?;
            Some((number(rows)?, number(columns)?))
        } else if let Some(prefix) = self.form.strip_suffix("NxNxN") {
            let width = number(name.strip_prefix(prefix)?.split('x').next()?)?;
            (name == self.form.replace('N', &width.to_string())).then_some((1, width))
        } else if let Some(prefix) = self.form.strip_suffix('N') {
            Some((1, number(name.strip_prefix(prefix)?)?))
        } else {
            (name == self.form).then_some((1, 1))
        }
    }
}

fn shift(name: String, rows: usize, columns: usize) -> Definition {
    let cells = rows * columns;
    let across = (0..rows).map(|row| (row * columns..(row + 1) * columns).collect::<Vec<_>>());
    let down = (0..columns).map(|column| (column..cells).step_by(columns).collect());
    let mut moves = Vec::new();
    for (number, line) in (1..).zip(across.chain(down)) {
        let forwards = Permutation::cycle(cells, &line);
        if line.len() > 1 {
            moves.push(Rule::new(format!("{number}"), forwards.clone()));
        }
        if line.len() > 2 {
            moves.push(Rule::new(format!("-{number}"), forwards.inverse()));
        }
    }
    let mut shift =
        Definition::of_moves(name, vec![columns; rows], Cells::plain(cells), 0..cells, moves);
    shift.extras.repeating_loses = (rows, columns) == (2, 5);
    shift
}

fn eight(name: String, _: usize, _: usize) -> Definition {
    let mut eight = sliding(name, 3, 3, &[1, 2, 3, 8, 0, 4, 7, 6, 5]);
    eight.extras.game_start = Some("283164705");
    eight
}

fn pancake(name: String, _: usize, tiles: usize) -> Definition {
    let moves =
        (2..=tiles).map(|count| Rule::new(count.to_string(), Permutation::reversal(tiles, count)));
    stack(name, Cells::plain(tiles), moves.collect())
}

/// Reversing the two stickers of each pancake along with the stack turns each one over.
fn burnt(name: String, _: usize, tiles: usize) -> Definition {
    let moves = (1..=tiles)
        .map(|count| Rule::new(count.to_string(), Permutation::reversal(2 * tiles, 2 * count)));
    let cells =
        Cells::new(vec![2; tiles]).expect("twice the most cells is within the limit of stickers");
    stack(name, cells, moves.collect())
}

fn stack(name: String, cells: Cells, flips: Vec<Rule>) -> Definition {
    let tiles = cells.len();
    let mut definition = Definition::of_moves(name, vec![tiles], cells, 1..=tiles, flips);
    definition.extras.move_prefix = Some("R");
    definition
}

/// A row that rotates, with one more move that reverses its first few tiles.
fn ring(name: String, tiles: usize, flip: &str, flipped: usize) -> Definition {
    let right = Permutation::cycle(tiles, &(0..tiles).collect::<Vec<_>>());
    let moves =
        [("L", right.inverse()), ("R", right), (flip, Permutation::reversal(tiles, flipped))];
    let moves = moves.map(|(name, permutation)| Rule::new(name, permutation));
    Definition::of_moves(name, vec![tiles], Cells::plain(tiles), 1..=tiles, moves.into())
}

fn slide(name: String, rows: usize, columns: usize) -> Definition {
    let goal: Vec<usize> = (1..rows * columns).chain([0]).collect();
    sliding(name, rows, columns, &goal)
}

fn sliding(name: String, rows: usize, columns: usize, goal: &[usize]) -> Definition {
    let blank_cell = goal.iter().position(|&tile| tile == 0);
    let rows = vec![columns; rows];
    let cells = Cells::plain(goal.len());
    let goal = goal.iter().map(|tile| Piece::upright(tile, 1)).collect();
    let data =
        PuzzleData { name, metric: Metric::Step, rows, cells, goal, blank_cell, rules: Vec::new() };
    Definition { data, multiples: Vec::new(), extras: Extras::default(), is_untouched: false }
}
