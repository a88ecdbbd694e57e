//! Boards, solutions and charts as SVG, for handouts and notebooks. Only stickers have colours.
//!
//! ```
//! let puzzle = permtable::Puzzle::named("eight")?;
//! assert!(permtable::picture::board(&puzzle, &puzzle.goal()).starts_with("<svg"));
//! # Ok::<(), permtable::Error>(())
//! ```

use std::fmt::Write;

use crate::answers::Algorithm;
use crate::error::Error;
use crate::notation::Notation;
use crate::puzzle::{Board, COLOURS, Move, Net, Puzzle, TurnDrawing};
use crate::table::Table;
use crate::text::{counted, grouped, printable};

const PAGE_WIDTH: usize = 720;
const MARGIN: usize = 16;
const LINE: usize = 24;
const TILE: usize = 36;
const FACELET: f64 = 16.0;
/// About the width of a character, in a font of 16.
const LETTER: usize = 11;

/// One board.
pub fn board(puzzle: &Puzzle, board: &Board) -> String {
    panels(puzzle, None, &[Panel::of(board.clone(), String::new())], 0)
}

/// A board, and the board after each move, with the tiles that moved in grey.
pub fn solution(
    puzzle: &Puzzle,
    board: &Board,
    moves: &[Move],
    notation: Notation,
) -> Result<String, Error> {
    algorithm(puzzle, &Algorithm::plain(board, moves), notation)
}

/// The same for an algorithm. On a net, arrows show the move that comes next.
pub fn algorithm(puzzle: &Puzzle, found: &Algorithm, notation: Notation) -> Result<String, Error> {
    let Algorithm { start, moves, .. } = found;
    let boards = puzzle.boards_along(start, moves)?;
    let names = puzzle.move_names(start, moves, notation)?;
    let panel = |made: usize| {
        let caption = match (puzzle.has_stickers(), names.get(made), made) {
            (true, Some(next), 0) => {
                format!("{}: {next}", found.opening().replacen("start", "move 1", 1))
            }
            (true, Some(next), _) => format!("move {}: {next}", made + 1),
            (true, None, _) => {
                found.after.as_ref().map_or("done".to_owned(), |turn| format!("then {turn}"))
            }
            (false, _, 0) => found.opening(),
            (false, ..) => format!("move {made}: {}", names[made - 1]),
        };
        let before = made.checked_sub(1).map(|before| boards[before].clone());
        Panel { before, next: moves.get(made).copied(), ..Panel::of(boards[made].clone(), caption) }
    };
    let all = Vec::from_iter((0..boards.len()).map(panel));
    Ok(panels(
        puzzle,
        Some(&format!("{} in {}", puzzle.name(), counted(moves.len(), "move"))),
        &all,
        0,
    ))
}

/// The goal, then the boards, each numbered and with a line to write on.
pub fn exercises(puzzle: &Puzzle, boards: &[Board]) -> String {
    let goal = Panel::of(puzzle.goal(), "goal".to_owned());
    let numbered = boards
        .iter()
        .zip(1..)
        .map(|(board, number): (&Board, usize)| Panel::of(board.clone(), format!("{number}.")));
    panels(
        puzzle,
        Some(&format!("Solve each board of {}", puzzle.name())),
        &[goal].into_iter().chain(numbered).collect::<Vec<_>>(),
        LINE + 8,
    )
}

/// The boards at each depth, as bars.
pub fn depths(table: &Table) -> String {
    growth(table.puzzle(), table.depths())
}

/// The same chart, of the boards at each of the first depths.
pub fn growth(puzzle: &Puzzle, depths: &[u64]) -> String {
    let most = depths.iter().copied().max().unwrap_or(1);
    let mut svg = String::new();
    text(
        &mut svg,
        (MARGIN, MARGIN + 16),
        r#"font-weight="bold""#,
        &format!("{}: boards by the length of their shortest solutions", puzzle.name()),
    );
    let left = MARGIN + 52;
    let row = 20;
    let room = PAGE_WIDTH - left - MARGIN - 8 - grouped(most).len() * 8;
    for (depth, &boards) in depths.iter().enumerate() {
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
    document(PAGE_WIDTH, 2 * MARGIN + LINE + 8 + depths.len() * row, &svg)
}

struct Panel {
    board: Board,
    before: Option<Board>,
    next: Option<Move>,
    caption: String,
}

impl Panel {
    fn of(board: Board, caption: String) -> Self {
        Self { board, before: None, next: None, caption }
    }
}

/// The width and the height of one tile.
fn tile_size(puzzle: &Puzzle) -> (usize, usize) {
    let labels = puzzle.tile_set().labels.iter();
    let letters = labels.map(|label| label.chars().count()).max().unwrap_or(1);
    let room_for_twists = if puzzle.data().cells.have_twists() { 8 } else { 0 };
    (TILE.max(letters * (LETTER + 1) + 10), TILE + room_for_twists)
}

fn board_size(puzzle: &Puzzle) -> (usize, usize) {
    if let Some(net) = &puzzle.extras().net {
        let corners = || net.facelets.iter().flat_map(|facelet| &facelet.outline);
        let extent = |axis: usize| corners().map(|corner| (corner[axis] * FACELET) as usize).max();
        return (extent(0).unwrap_or(0), extent(1).unwrap_or(0));
    }
    let (width, height) = tile_size(puzzle);
    (width * puzzle.rows().iter().max().unwrap_or(&1), height * puzzle.rows().len())
}

fn stickers(
    svg: &mut String,
    puzzle: &Puzzle,
    net: &Net,
    panel: &Panel,
    (left, top): (usize, usize),
) {
    let place = |[x, y]: [f64; 2]| [left as f64 + x * FACELET, top as f64 + y * FACELET];
    let points = |outline: &[[f64; 2]]| {
        let corners = outline.iter().map(|&corner| place(corner));
        Vec::from_iter(corners.map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ")
    };
    for (facelet, side) in net.facelets.iter().zip(puzzle.sides_shown(net, &panel.board)) {
        let side = side.map(|side| &net.sides[side]);
        let [red, green, blue] = side.map_or([204; 3], |side| COLOURS[side.colour].1);
        let points = points(&facelet.outline);
        let _ = writeln!(
            svg,
            r##"<polygon points="{points}" fill="rgb({red},{green},{blue})" stroke="#000"/>"##
        );
        if let Some(side) = side {
            let [x, y] = place(facelet.centre()).map(|length| length.round() as usize);
            text(
                svg,
                (x, y + 3),
                r#"font-size="9" text-anchor="middle""#,
                &side.letter.to_string(),
            );
        }
    }
    let Some(next) = panel.next else { return };
    let effect = &puzzle.rules()[next.index()].permutation;
    let turn = TurnDrawing::new(net, &puzzle.data().cells, effect);
    for &pivot in &turn.pivots {
        let outline = points(&net.facelets[pivot].outline);
        let _ = writeln!(
            svg,
            r##"<path d="M{outline}z" fill="none" stroke="#000" stroke-width="2"/>"##
        );
    }
    for arrow in &turn.arrows {
        let _ = writeln!(svg, r##"<path d="M{}z" stroke="#fff"/>"##, points(arrow));
    }
}

fn tiles(
    svg: &mut String,
    puzzle: &Puzzle,
    Panel { board, before, .. }: &Panel,
    (left, top): (usize, usize),
) {
    let has_twists = puzzle.data().cells.have_twists();
    let (tile_width, tile_height) = tile_size(puzzle);
    let places = puzzle.rows().iter().enumerate().flat_map(|(row, &cells)| {
        (0..cells).map(move |column| (left + column * tile_width, top + row * tile_height))
    });
    for (cell, ((x, y), (label, twist))) in
        places.zip(puzzle.tiles(board).zip(puzzle.twists(board))).enumerate()
    {
        let is_blank = puzzle.blank_cell(board) == Some(cell);
        let has_moved = !is_blank
            && before.as_ref().is_some_and(|before| before.poses[cell] != board.poses[cell]);
        let fill = if has_moved { "#ddd" } else { "#fff" };
        let _ = writeln!(
            svg,
            r##"<rect x="{x}" y="{y}" width="{tile_width}" height="{tile_height}" fill="{fill}" stroke="#000"/>"##
        );
        if !is_blank {
            text(
                svg,
                (x + tile_width / 2, y + if has_twists { 21 } else { 24 }),
                r#"text-anchor="middle""#,
                label,
            );
        }
        if twist > 0 {
            text(
                svg,
                (x + tile_width / 2, y + 37),
                r#"font-size="12" text-anchor="middle""#,
                &format!("+{twist}"),
            );
        }
    }
}

/// Boards in rows, under a title. Each but the first has `writing` of room below it, with a line.
fn panels(puzzle: &Puzzle, title: Option<&str>, panels: &[Panel], writing: usize) -> String {
    let (board_width, board_height) = board_size(puzzle);
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| printable(text).chars().count() * (LETTER - 2)).max().unwrap_or(0)
    };
    let heading = if title.is_some() { LINE } else { 0 };
    let width = board_width
        .max(widest(&mut panels.iter().map(|panel| panel.caption.as_str())))
        .max(5 * writing)
        + MARGIN;
    let height = heading + board_height + writing + MARGIN;
    let across = ((PAGE_WIDTH - MARGIN) / width).clamp(1, panels.len());

    let mut svg = String::new();
    title.inspect(|title| text(&mut svg, (MARGIN, MARGIN + 12), r#"font-weight="bold""#, title));
    for (at, panel) in panels.iter().enumerate() {
        let left = MARGIN + at % across * width;
        let top = MARGIN + 2 * heading + at / across * height;
        title.inspect(|_| text(&mut svg, (left, top - 7), r#"font-size="14""#, &panel.caption));
        match &puzzle.extras().net {
            Some(net) => stickers(&mut svg, puzzle, net, panel, (left, top)),
            None => tiles(&mut svg, puzzle, panel, (left, top)),
        }
        if writing > 0 && at > 0 {
            let _ = writeln!(
                svg,
                r##"<path d="M{left} {} h{}" stroke="#000"/>"##,
                top + board_height + writing,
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
