//! What the page needs to draw a solid puzzle as a net.

use serde_json::{Value, json};

use crate::puzzle::{COLOURS, Facelet, Net, Puzzle, Rule, Side, TurnDrawing};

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
        "goal": puzzle.sides_shown(net, &puzzle.goal()),
    })
}
