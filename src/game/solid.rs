//! What the page needs to draw a solid puzzle as a net.

use serde::Serialize;
use serde_json::{Value, json};

use crate::notation::InHand;
use crate::puzzle::{ANY_LABEL, Board, COLOURS, Facelet, Net, Puzzle, Rule, Side, TurnDrawing};

/// A solid as it really looks.
#[derive(Serialize)]
pub struct Stickers {
    /// For each facelet, the side whose colour it shows, if that is known.
    pub picture: Vec<Option<usize>>,
    /// The same for the goal.
    pub goal: Vec<Option<usize>>,
    /// For each side, the place of its colour in the palette.
    pub colours: Vec<usize>,
    /// Under a partial goal, the facelets of the pieces that it needs on other cells.
    pub misplaced: Vec<usize>,
    /// Those of the pieces that it needs turned: both of an edge's, and the first of a corner's,
    /// which shows the way that the corner is twisted.
    pub twisted: Vec<usize>,
}

impl Stickers {
    /// `board` is what the search sees of the solid that is `in_hand`.
    pub(super) fn new(puzzle: &Puzzle, net: &Net, board: &Board, in_hand: InHand) -> Self {
        let mut stickers = Self {
            picture: puzzle.sides_shown(net, &in_hand.board),
            goal: puzzle.sides_shown(net, &in_hand.goal),
            colours: in_hand.colours,
            misplaced: Vec::new(),
            twisted: Vec::new(),
        };
        // Where every piece counts, the colours alone say what is left to do.
        if !puzzle.whole().owns(board) {
            stickers.mark_what_is_left(puzzle, net, board);
        }
        stickers
    }

    fn mark_what_is_left(&mut self, puzzle: &Puzzle, net: &Net, board: &Board) {
        let (cells, tiles) = (&puzzle.data().cells, puzzle.tile_set());
        // After slices, the goal is wanted in the holding that the centres now have.
        let has_the_anchors = |ending: &&Board| {
            let mut anchors = puzzle.extras().anchors.iter().map(|&anchor| cells.cell_of(anchor));
            anchors.all(|cell| ending.poses[cell] == board.poses[cell])
        };
        let goal = puzzle.endings().iter().find(has_the_anchors).cloned().unwrap_or(puzzle.goal());
        for (at, facelet) in net.facelets.iter().enumerate() {
            let Some(sticker) = facelet.sticker else { continue };
            let cell = cells.cell_of(sticker);
            let [pose, wanted] = [board, &goal].map(|board| board.poses[cell]);
            if tiles.label(pose) == ANY_LABEL {
                continue;
            }
            let is_in_place = tiles.label(pose) == tiles.label(wanted);
            self.misplaced.extend((!is_in_place).then_some(at));
            // A piece that has one home is neither flipped nor twisted until it is there.
            let is_one_of_several = tiles.tile(pose).homes.len() > 1;
            let twist = tiles.twist(pose);
            let shows_the_twist = cells.twists()[cell] == 2 || cells.twist_of(sticker) == twist;
            if (is_in_place || is_one_of_several) && twist != tiles.twist(wanted) && shows_the_twist
            {
                self.twisted.push(at);
            }
        }
    }
}

pub(super) fn scene(puzzle: &Puzzle, net: &Net) -> Value {
    let view = |side: &Side| json!({ "place": side.place, "to_see": side.to_see });
    let facelet = |facelet: &Facelet| json!({ "side": facelet.side, "outline": facelet.outline });
    let turn = |rule: &Rule| TurnDrawing::new(net, &puzzle.data().cells, &rule.permutation);
    json!({
        "kind": "net",
        "sides": Vec::from_iter(net.sides.iter().map(|side| &side.name)),
        "views": Vec::from_iter(net.sides.iter().map(view)),
        "palette": Vec::from_iter(COLOURS.map(|(name, rgb)| json!({ "name": name, "rgb": rgb }))),
        "facelets": Vec::from_iter(net.facelets.iter().map(facelet)),
        "turns": Vec::from_iter(puzzle.rules().iter().map(turn)),
    })
}
