//! The built-in puzzles. To add a family, add a row to [`FAMILIES`] and the function it names.

use super::{Definition, MAX_CELLS, Metric, Parts, Permutation, Rule, check_cell_count};
use crate::text::quoted;

pub(super) struct Family {
    /// The family's name, then `-RxC`, `-N` or nothing.
    pub form: &'static str,
    pub about: &'static str,
    fewest_cells: usize,
    /// Takes the full name, and the rows and columns. A family of `-N` has one row.
    define: fn(String, usize, usize) -> Definition,
}

pub(super) const FAMILIES: &[Family] = &[
    Family {
        form: "shift-RxC",
        about: "rows and columns rotate (Loopover, Sixteen)",
        fewest_cells: 1,
        define: shift,
    },
    Family { form: "slide-RxC", about: "tiles slide into a blank", fewest_cells: 1, define: slide },
    Family {
        form: "eight",
        about: "the 8-puzzle with the goal 123/804/765",
        fewest_cells: 1,
        define: |name, _, _| sliding(name, 3, 3, &[1, 2, 3, 8, 0, 4, 7, 6, 5]),
    },
    Family {
        form: "pancake-N",
        about: "reverse any number of tiles from the front",
        fewest_cells: 1,
        define: pancake,
    },
    Family {
        form: "lrx-N",
        about: "rotate left or right, or swap the first two",
        fewest_cells: 2,
        define: |name, _, tiles| ring(name, tiles, "X", 2),
    },
    Family {
        form: "topspin-N",
        about: "rotate left or right, or reverse the first four",
        fewest_cells: 4,
        define: |name, _, tiles| ring(name, tiles, "F", 4),
    },
];

pub(super) fn define(name: &str) -> Result<Definition, String> {
    let lowercase = name.trim().to_lowercase().replace('×', "x");
    let matched = FAMILIES.iter().find_map(|family| Some((family, family.size_in(&lowercase)?)));
    let Some((family, (rows, columns))) = matched else {
        let forms: Vec<&str> = FAMILIES.iter().map(|family| family.form).collect();
        return Err(format!(
            "there is no puzzle named {}; use {}, or the path of a .toml or .tws file",
            quoted(name),
            forms.join(", ")
        ));
    };
    let cells = rows.saturating_mul(columns);
    let name = (family.form.replace("RxC", &format!("{rows}x{columns}")))
        .replace('N', &columns.to_string());
    check_cell_count(cells).map_err(|fault| format!("{name} has {fault}"))?;
    if cells < family.fewest_cells {
        return Err(format!("{} needs N of at least {}", family.form, family.fewest_cells));
    }
    Ok((family.define)(name, rows, columns))
}

/// The built-in puzzle that a board of this shape most likely belongs to.
pub(super) fn fitting(shape: &[usize], was_sliding: bool, has_zero: bool) -> Option<String> {
    let cells: usize = shape.iter().sum();
    let rows = match shape {
        [_] if cells >= 6 => {
            (2..=4).rev().find(|rows| cells.is_multiple_of(*rows) && rows * rows <= cells)?
        }
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|row| row == first) => {
            shape.len()
        }
        _ => return None,
    };
    let columns = cells / rows;
    let slides = has_zero && (rows == columns || was_sliding && (rows, columns) != (2, 5));
    let family = if slides { "slide" } else { "shift" };
    (cells <= MAX_CELLS).then(|| format!("{family}-{rows}x{columns}"))
}

impl Family {
    fn size_in(&self, name: &str) -> Option<(usize, usize)> {
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
        if let Some(prefix) = self.form.strip_suffix("RxC") {
            let (rows, columns) = name.strip_prefix(prefix)?.split_once('x')?;
            Some((number(rows)?, number(columns)?))
        } else if let Some(prefix) = self.form.strip_suffix('N') {
            Some((1, number(name.strip_prefix(prefix)?)?))
        } else {
            (name == self.form).then_some((1, 1))
        }
    }
}

fn labels(numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().map(|number| number.to_string()).collect()
}

fn shift(name: String, rows: usize, columns: usize) -> Definition {
    let cells = rows * columns;
    let across = (0..rows).map(|row| (row * columns..(row + 1) * columns).collect::<Vec<_>>());
    let down = (0..columns).map(|column| (column..cells).step_by(columns).collect());
    let mut moves = Vec::new();
    for (number, line) in (1..).zip(across.chain(down)) {
        let forwards = Permutation::cycle(&line);
        if line.len() > 1 {
            moves.push((format!("{number}"), forwards));
        }
        if line.len() > 2 {
            moves.push((format!("-{number}"), forwards.inverse()));
        }
    }
    Definition::of_moves(name, vec![columns; rows], labels(0..cells), moves)
}

fn pancake(name: String, _: usize, tiles: usize) -> Definition {
    let moves = (2..=tiles).map(|count| (count.to_string(), Permutation::reversal(count)));
    Definition::of_moves(name, vec![tiles], labels(1..=tiles), moves.collect())
}

/// A row that rotates, with one more move that reverses its first few tiles.
fn ring(name: String, tiles: usize, flip: &str, flipped: usize) -> Definition {
    let right = Permutation::cycle(&(0..tiles).collect::<Vec<_>>());
    let moves = [("L", right.inverse()), ("R", right), (flip, Permutation::reversal(flipped))];
    let moves = moves.map(|(name, permutation)| (name.to_owned(), permutation));
    Definition::of_moves(name, vec![tiles], labels(1..=tiles), moves.into())
}

fn slide(name: String, rows: usize, columns: usize) -> Definition {
    let goal: Vec<usize> = (1..rows * columns).chain([0]).collect();
    sliding(name, rows, columns, &goal)
}

fn sliding(name: String, rows: usize, columns: usize, goal: &[usize]) -> Definition {
    let (mut rules, mut multiples) = (Vec::new(), Vec::new());
    for blank in 0..rows * columns {
        let (row, column, width) = (blank / columns, blank % columns, columns as isize);
        let ways = [
            ('U', row, -width),
            ('D', rows - 1 - row, width),
            ('L', column, -1),
            ('R', columns - 1 - column, 1),
        ];
        for (letter, room, stride) in ways {
            let mut line = vec![blank];
            for distance in 1..=room {
                line.insert(0, blank.wrapping_add_signed(stride * distance as isize));
                let (list, name) = match distance {
                    1 => (&mut rules, letter.to_string()),
                    _ => (&mut multiples, format!("{letter}{distance}")),
                };
                let permutation = Permutation::cycle(&line);
                list.push(Rule { name, blank_cell: blank as u8, permutation });
            }
        }
    }
    let blank_cell = goal.iter().position(|&tile| tile == 0).map(|cell| cell as u8);
    let (rows, goal) = (vec![columns; rows], labels(goal.iter().copied()));
    let parts = Parts { name, metric: Metric::Step, rows, goal, blank_cell, rules };
    Definition { parts, multiples }
}
