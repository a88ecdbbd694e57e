//! The phases of the cubes, as `--phases` would name them.
//!
//! A big cube is *reduced*: its centres are solved and its wings paired, until it is a 3x3x3. The
//! 5x5x5's way there is close to that of Chen Shuang's cube555. A 6x6x6 or a 7x7x7 is first made a
//! 5x5x5, in the order of Daniel Walton's solver. A stage names its pieces by their rows, which are
//! the corners, any middle edges, the wings from the inside out, and the centres likewise.

const FACES: &str = "U D R L F B";
/// The face turns that keep the edges from flipping; those of a domino; and the half turns.
const ORIENTED: &str = "U D R2 L2 F B";
const DOMINO: &str = "U D R2 L2 F2 B2";
const SQUARES: &str = "U2 D2 R2 L2 F2 B2";

/// The blocks of one depth: all their turns, their half turns, and those two kinds on one axis.
struct Blocks {
    all: &'static str,
    halves: &'static str,
    sideways: &'static str,
    front_halves: &'static str,
}

const TWO: Blocks = Blocks {
    all: "Uw Dw Rw Lw Fw Bw",
    halves: "Uw2 Dw2 Rw2 Lw2 Fw2 Bw2",
    sideways: "Rw Lw",
    front_halves: "Fw2 Bw2",
};

/// The rows of a 6x6x6 or a 7x7x7.
struct Rows {
    /// With no middle edges, the wings could be paired in an order whose parity is not the corners'.
    corners: &'static str,
    /// Those that become the 5x5x5's middle edges, and the first of them.
    inner_edges: &'static str,
    middle_edges: &'static str,
    inner_wings: &'static str,
    outer_wings: &'static str,
    inner_centres: &'static str,
    /// The centres between the outer ones of the diagonals. Each bar of them becomes one centre.
    bars: &'static str,
    /// One row of those, and that of the diagonals.
    outer_centres: &'static str,
}

/// `None` for the smallest cube, which has a table, and for those that no tables could guide.
pub(super) fn plan(width: usize) -> Option<String> {
    let as_a_3x3x3 = format!("with {FACES} on 1 2; {DOMINO}");
    let Blocks { all, halves, sideways, .. } = TWO;
    let reduction = match width {
        3 => return Some(DOMINO.to_owned()),
        4 => {
            let halves = "Uw2 Rw2 Fw2";
            format!(
                "with {FACES} Uw Rw Fw on ~1 2 3; {FACES} {halves}; {ORIENTED} {halves}; {DOMINO} {halves}; {FACES}"
            )
        }
        5 => format!(
            "with {FACES} {all} on 2 3 4 5; {FACES} {halves} {sideways}; {FACES} {halves}; {}",
            pairing()
        ),
        6 => {
            let three = Blocks {
                all: "3Uw 3Rw 3Fw",
                halves: "3Uw2 3Rw2 3Fw2",
                sideways: "3Rw",
                front_halves: "3Fw2",
            };
            let rows = Rows {
                corners: "~1",
                inner_edges: "2",
                middle_edges: "2",
                inner_wings: "2",
                outer_wings: "3",
                inner_centres: "4",
                bars: "5 6",
                outer_centres: "5 7",
            };
            by_way_of_a_5x5x5(&three, &rows)
        }
        7 => {
            let three = Blocks {
                all: "3Uw 3Dw 3Rw 3Lw 3Fw 3Bw",
                halves: "3Uw2 3Dw2 3Rw2 3Lw2 3Fw2 3Bw2",
                sideways: "3Rw 3Lw",
                front_halves: "3Fw2 3Bw2",
            };
            let rows = Rows {
                corners: "",
                inner_edges: "2 3",
                middle_edges: "2",
                inner_wings: "3",
                outer_wings: "4",
                inner_centres: "5 6",
                bars: "7 8 9",
                outer_centres: "7 10",
            };
            by_way_of_a_5x5x5(&three, &rows)
        }
        _ => return None,
    };
    Some(format!("{reduction}; {as_a_3x3x3}"))
}

/// From a 5x5x5 whose centres are each on their own axis, to a 3x3x3.
fn pairing() -> String {
    let halves = TWO.halves;
    format!("{ORIENTED} {halves}; {DOMINO} {halves}; {DOMINO} Rw2 Lw2 Fw2 Bw2; {FACES}")
}

fn by_way_of_a_5x5x5(three: &Blocks, rows: &Rows) -> String {
    let Rows {
        corners,
        inner_edges,
        middle_edges,
        inner_wings,
        outer_wings,
        inner_centres,
        bars,
        outer_centres,
    } = rows;
    let (two_on_one_axis, two_halves) = (format!("{} {}", TWO.halves, TWO.sideways), TWO.halves);
    let (three_on_one_axis, three_halves) =
        (format!("{} {}", three.halves, three.sideways), three.halves);
    let front = three.front_halves;
    let stages = [
        // The centres of R and L go to those two sides, from the inside out. Two-layer turns then undo
        // the work on the bars, but move each bar whole.
        format!("with {FACES} {} on {inner_centres}; {FACES} {three_on_one_axis}", three.all),
        format!(
            "with {FACES} {} {three_on_one_axis} on {bars}; {FACES} {two_on_one_axis} {three_on_one_axis}",
            TWO.all
        ),
        format!("with {FACES} {} on {outer_centres}; {FACES} {two_on_one_axis}", TWO.all),
        // The other centres go to their axes in the same way, and the wings come to an even order.
        format!(
            "with {FACES} {three_on_one_axis} on {inner_wings} {inner_centres}; {FACES} {three_halves}"
        ),
        format!(
            "with {FACES} {two_on_one_axis} {three_halves} on {bars}; {FACES} {two_halves} {three_halves}"
        ),
        format!(
            "with {FACES} {two_on_one_axis} on {outer_wings} {outer_centres}; {FACES} {two_halves}"
        ),
        // The inner pieces and the bars are finished an axis at a time, with four edges in each step.
        format!(
            "with {FACES} {two_halves} {three_halves} on {corners} {inner_edges} {inner_centres} {bars}"
        ),
        format!(
            "U D R L F2 B2 {two_halves} {front}; {DOMINO} {two_halves} {front}; {SQUARES} {two_halves} {front}; {FACES} {two_halves}"
        ),
        format!(
            "with {FACES} {two_halves} on {middle_edges} {outer_wings} {outer_centres}; {}",
            pairing()
        ),
    ];
    stages.join("; ")
}
