//! What the page needs to draw a solid puzzle as a net.

use serde_json::{Value, json};

use crate::notation::InHand;
use crate::puzzle::{Board, COLOURS, Facelet, Net, Puzzle, Rule, Side, TurnDrawing};

/// A solid as it really looks.
pub struct Stickers {
    /// For each facelet, the side whose colour it shows, if that is known.
    pub picture: Vec<Option<usize>>,
    /// The same for the goal.
    pub goal: Vec<Option<usize>>,
    /// For each side, the place of its colour in the palette.
    pub colours: Vec<usize>,
}

impl Stickers {
    /// `board` is what the search sees of the solid that is `in_hand`.
    pub(super) fn new(puzzle: &Puzzle, net: &Net, _board: &Board, in_hand: InHand) -> Self {
        Self {
            picture: puzzle.sides_shown(net, &in_hand.board),
            goal: puzzle.sides_shown(net, &in_hand.goal),
            colours: in_hand.colours,
        }
    }
}

pub(super) fn scene(puzzle: &Puzzle, net: &Net) -> Value {
    let view = |side: &Side| json!({ "place": side.place, "to_see": side.to_see });
    let facelet = |facelet: &Facelet| json!({ "side": facelet.side, "outline": facelet.outline });
    let turn = |rule: &Rule| TurnDrawing::new(net, &puzzle.data().cells, &rule.permutation);
    json!({
        "kind": "net",
        "sides": Vec::from_iter(net.sides.iter().map(|side| side.name)),
        "views": Vec::from_iter(net.sides.iter().map(view)),
        "palette": Vec::from_iter(COLOURS.map(|(name, rgb)| json!({ "name": name, "rgb": rgb }))),
        "facelets": Vec::from_iter(net.facelets.iter().map(facelet)),
        "turns": Vec::from_iter(puzzle.rules().iter().map(turn)),
    })
}
