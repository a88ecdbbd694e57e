//! Boards, solutions and charts as SVG, in black, white and grey, for handouts and notebooks.
//!
//! ```
//! let puzzle = permtable::Puzzle::named("eight")?;
//! assert!(permtable::picture::board(&puzzle, &puzzle.goal()).starts_with("<svg"));
//! # Ok::<(), permtable::Error>(())
//! ```

use std::fmt::Write;

use crate::error::Error;
use crate::notation::Notation;
use crate::puzzle::{Board, Move, Puzzle};
use crate::table::Table;
use crate::text::{counted, grouped, printable};

const PAGE_WIDTH: usize = 720;
const MARGIN: usize = 16;
const LINE: usize = 24;
const TILE: usize = 36;
/// About the width of a character, in a font of 16.
const LETTER: usize = 11;

/// One board.
pub fn board(puzzle: &Puzzle, board: &Board) -> String {
    panels(puzzle, None, &[Panel { board: *board, before: None, caption: String::new() }], 0)
}

/// A board, and the board after each move, with the tiles that moved in grey.
pub fn solution(
    puzzle: &Puzzle,
    board: &Board,
    moves: &[Move],
    notation: Notation,
) -> Result<String, Error> {
    let boards = puzzle.boards_along(board, moves)?;
    let names = puzzle.move_names(board, moves, notation)?;
    let step = |((pair, name), number): ((&[Board], _), usize)| Panel {
        board: pair[1],
        before: Some(pair[0]),
        caption: format!("move {number}: {name}"),
    };
    let start = Panel { board: *board, before: None, caption: "start".to_owned() };
    let all: Vec<Panel> =
        [start].into_iter().chain(boards.windows(2).zip(&names).zip(1..).map(step)).collect();
    Ok(panels(
        puzzle,
        Some(&format!("{} in {}", puzzle.name(), counted(moves.len(), "move"))),
        &all,
        0,
    ))
}

/// The goal, then the boards, each numbered and with a line to write on.
pub fn exercises(puzzle: &Puzzle, boards: &[Board]) -> String {
    let goal = Panel { board: puzzle.goal(), before: None, caption: "goal".to_owned() };
    let numbered = boards.iter().zip(1..).map(|(&board, number): (_, usize)| Panel {
        board,
        before: None,
        caption: format!("{number}."),
    });
    panels(
        puzzle,
        Some(&format!("Solve each board of {}", puzzle.name())),
        &[goal].into_iter().chain(numbered).collect::<Vec<_>>(),
        LINE + 8,
    )
}

/// The boards at each depth, as bars.
pub fn depths(table: &Table) -> String {
    let most = table.depths().iter().copied().max().unwrap_or(1);
    let mut svg = String::new();
    text(
        &mut svg,
        (MARGIN, MARGIN + 16),
        r#"font-weight="bold""#,
        &format!("{}: boards by the length of their shortest solutions", table.puzzle().name()),
    );
    let left = MARGIN + 52;
    let row = 20;
    let room = PAGE_WIDTH - left - MARGIN - 8 - grouped(most).len() * 8;
    for (depth, &boards) in table.depths().iter().enumerate() {
        let y = MARGIN + LINE + 8 + depth * row;
        let width = (boards * room as u64).div_ceil(most) as usize;
        text(
            &mut svg,
            (left - 8, y + 13),
            r#"font-size="13" text-anchor="end""#,
            &depth.to_string(),
        );
        let _ = writeln!(
            svg,
            r##"<rect x="{left}" y="{y}" width="{width}" height="16" fill="#555"/>"##
        );
        text(&mut svg, (left + width + 6, y + 13), r#"font-size="13""#, &grouped(boards));
    }
    document(PAGE_WIDTH, 2 * MARGIN + LINE + 8 + table.depths().len() * row, &svg)
}

struct Panel {
    board: Board,
    before: Option<Board>,
    caption: String,
}

/// Boards in rows, under a title. Each but the first has `writing` of room below it, with a line.
fn panels(puzzle: &Puzzle, title: Option<&str>, panels: &[Panel], writing: usize) -> String {
    let has_twists = puzzle.data().cells.have_twists();
    let letters =
        puzzle.tile_set().labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
    let tile_width = TILE.max(letters * (LETTER + 1) + 10);
    let tile_height = TILE + if has_twists { 8 } else { 0 };
    let board_width = tile_width * puzzle.rows().iter().max().unwrap_or(&1);
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| printable(text).chars().count() * (LETTER - 2)).max().unwrap_or(0)
    };
    let heading = if title.is_some() { LINE } else { 0 };
    let width = board_width
        .max(widest(&mut panels.iter().map(|panel| panel.caption.as_str())))
        .max(5 * writing)
        + MARGIN;
    let height = heading + tile_height * puzzle.rows().len() + writing + MARGIN;
    let across = ((PAGE_WIDTH - MARGIN) / width).clamp(1, panels.len());

    let mut svg = String::new();
    title.inspect(|title| text(&mut svg, (MARGIN, MARGIN + 12), r#"font-weight="bold""#, title));
    for (at, Panel { board, before, caption }) in panels.iter().enumerate() {
        let left = MARGIN + at % across * width;
        let top = MARGIN + 2 * heading + at / across * height;
        title.inspect(|_| text(&mut svg, (left, top - 7), r#"font-size="14""#, caption));
        let places = puzzle.rows().iter().enumerate().flat_map(|(row, &cells)| {
            (0..cells).map(move |column| (left + column * tile_width, top + row * tile_height))
        });
        for (cell, ((x, y), (label, twist))) in
            places.zip(puzzle.tiles(board).zip(puzzle.twists(board))).enumerate()
        {
            let is_blank = puzzle.blank_cell(board) == Some(cell);
            let has_moved =
                !is_blank && before.is_some_and(|before| before.faces[cell] != board.faces[cell]);
            let fill = if has_moved { "#ddd" } else { "#fff" };
            let _ = writeln!(
                svg,
                r##"<rect x="{x}" y="{y}" width="{tile_width}" height="{tile_height}" fill="{fill}" stroke="#000"/>"##
            );
            if !is_blank {
                text(
                    &mut svg,
                    (x + tile_width / 2, y + if has_twists { 21 } else { 24 }),
                    r#"text-anchor="middle""#,
                    label,
                );
            }
            if twist > 0 {
                text(
                    &mut svg,
                    (x + tile_width / 2, y + 37),
                    r#"font-size="12" text-anchor="middle""#,
                    &format!("+{twist}"),
                );
            }
        }
        if writing > 0 && at > 0 {
            let _ = writeln!(
                svg,
                r##"<path d="M{left} {} h{}" stroke="#000"/>"##,
                top + tile_height * puzzle.rows().len() + writing,
                width - MARGIN
            );
        }
    }
    let title_width = widest(&mut title.into_iter()) * 10 / 9 + MARGIN;
    document(
        MARGIN + (across * width).max(title_width),
        MARGIN + heading + panels.len().div_ceil(across) * height,
        &svg,
    )
}

fn text(svg: &mut String, (x, y): (usize, usize), style: &str, text: &str) {
    // XML has no way to write the last two.
    let text = printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let _ = writeln!(svg, r#"<text x="{x}" y="{y}" {style}>{text}</text>"#);
}

fn document(width: usize, height: usize, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"16\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>"
    )
}
