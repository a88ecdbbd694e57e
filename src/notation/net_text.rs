//! A solid puzzle's stickers as text: a facelet string, or a net.

use crate::group::Sticker;
use crate::puzzle::{Board, COLOURS, Net, Puzzle};

/// Stands for a sticker whose colour the goal has forgotten.
const UNKNOWN: char = '.';

impl Puzzle {
    /// Whether it is a solid with stickers, which can be read and drawn.
    pub fn has_stickers(&self) -> bool {
        self.extras().net.is_some()
    }

    /// For each facelet, the side whose colour it shows, unless the goal has forgotten that.
    pub(crate) fn sides_shown(&self, net: &Net, board: &Board) -> Vec<Option<usize>> {
        // The whole puzzle's goal is the one in which each piece is on its own colours.
        let puzzle = self.owner_of(board);
        let whole = self.whole().tile_set();
        let cells = &self.data().cells;
        let tiles = puzzle.tile_set();
        let shown = |sticker: Sticker| {
            let pose = board.poses[cells.cell_of(sticker)];
            let tile = tiles.tile(pose);
            let named = whole
                .label_number(tiles.label(pose).as_bytes())
                .and_then(|label| whole.tile_on(cells.cell_of(sticker), label));
            let mut sides = named.map_or(tile.homes, |named| named.homes).iter().flat_map(|home| {
                let ways = usize::from(cells.twists()[home]);
                let at_home = if named.is_some() {
                    whole.twist(whole.goal.poses[home])
                } else {
                    tiles.twist(tiles.goal.poses[home])
                };
                let twist = cells.twist_of(sticker) + at_home + ways - tiles.twist(pose);
                (0..ways)
                    .step_by(tile.modulus.into())
                    .map(move |unseen| net.side_of(cells.sticker(home, twist + unseen)))
            });
            let first = sides.next()??;
            sides.all(|side| side == Some(first)).then_some(first)
        };
        net.facelets
            .iter()
            .map(|facelet| facelet.sticker.map_or(Some(facelet.side), shown))
            .collect()
    }

    /// A board's stickers as one string, side by side. For a cube it is Kociemba's facelet string.
    /// `None` if the puzzle has no stickers.
    ///
    /// ```
    /// let cube = permtable::Puzzle::named("cube-2x2x2")?;
    /// let board = cube.scramble("R", Default::default())?.end;
    /// assert_eq!(cube.facelets(&board).unwrap(), "UFUFRRRRFDFDDBDBLLLLUBUB");
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn facelets(&self, board: &Board) -> Option<String> {
        let net = self.extras().net.as_ref()?;
        Some(
            self.sides_shown(net, board)
                .into_iter()
                .map(|side| side.map_or(UNKNOWN, |side| net.sides[side].letter))
                .collect(),
        )
    }

    /// A board as an unfolded net of letters, on a terminal's colours if `is_coloured`. `None` if
    /// the puzzle has no stickers.
    pub fn net(&self, board: &Board, is_coloured: bool) -> Option<String> {
        let net = self.extras().net.as_ref()?;
        let shown = self.sides_shown(net, board);
        let mut text = String::new();
        let mut row = 0;
        let mut column = 0;
        for at in net.by_rows() {
            let facelet = &net.facelets[at];
            if facelet.row > row {
                text += &"\n".repeat(facelet.row - row);
                (row, column) = (facelet.row, 0);
            }
            text += &"  ".repeat(facelet.column - column);
            column = facelet.column + 1;
            text += &match shown[at].map(|side| &net.sides[side]) {
                Some(side) if is_coloured => format!(
                    "\x1b[38;5;16;48;5;{}m {}\x1b[0m",
                    among_256(COLOURS[side.colour].1),
                    side.letter
                ),
                side => format!(" {}", side.map_or(UNKNOWN, |side| side.letter)),
            };
        }
        Some(text)
    }
}

/// The nearest of the 256 colours that every terminal has.
fn among_256(rgb: [u8; 3]) -> u8 {
    16 + rgb.iter().fold(0, |number, &part| 6 * number + part.saturating_sub(35) / 40)
}
