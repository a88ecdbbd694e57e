//! How a move is drawn on a net, on the page and in a picture alike.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

use super::cells::Cells;
use super::net::{Facelet, Net, mean};
use super::permutation::Permutation;

/// A place in the net's picture. The second number grows downwards, so angles grow clockwise.
type Point = [f64; 2];

const HALF_SHAFT: f64 = 0.09;
const HALF_HEAD: f64 = 0.28;
const HEAD_LENGTH: f64 = 0.45;
/// On a 3x3x3, an arc of this radius runs between the letter of the centre and those around it.
const ARC_RADIUS: f64 = 0.72;
const ARC_SEGMENTS: usize = 12;

#[derive(Default, Serialize)]
pub(crate) struct TurnDrawing {
    /// The outline of each arrow.
    pub arrows: Vec<Vec<Point>>,
    /// The facelets of the part that turns.
    pub turning: Vec<usize>,
    /// The facelets of the pieces that only twist in place. The turn is about those corners.
    pub pivots: Vec<usize>,
}

impl TurnDrawing {
    /// A side that spins gets an arc as long as its turn. Any other side gets a straight arrow
    /// towards the place where its stickers go.
    pub fn new(net: &Net, cells: &Cells, effect: &Permutation) -> Self {
        let destination = |facelet: &Facelet| {
            let sticker = facelet.sticker?;
            Some(effect.destination(sticker)).filter(|&other| other != sticker)
        };
        let mut drawing = Self::default();
        let mut far_arrows = Vec::new();
        for side in 0..net.sides.len() {
            let own = || (0..).zip(&net.facelets).filter(|(_, facelet)| facelet.side == side);
            let middle = mean(own().map(|(_, facelet)| facelet.centre()));
            let journeys = Vec::from_iter(own().filter_map(|(_, facelet)| {
                Some((facelet.centre(), net.facelet_of(destination(facelet)?)?))
            }));
            if let Some(sweep) = spin(side, middle, &journeys) {
                drawing.arrows.push(arc(middle, sweep));
                drawing.turning.extend(own().map(|(at, _)| at));
                continue;
            }
            for (at, facelet) in own() {
                let Some((from, to)) = facelet.sticker.zip(destination(facelet)) else { continue };
                drawing.turning.push(at);
                drawing.pivots.extend((cells.cell_of(from) == cells.cell_of(to)).then_some(at));
            }
            let (staying, leaving): (Vec<_>, Vec<_>) =
                journeys.into_iter().partition(|(_, to)| to.side == side);
            drawing.arrows.extend(staying.iter().map(|(from, to)| straight(*from, to.centre())));
            if !leaving.is_empty() {
                let from = mean(leaving.iter().map(|(from, _)| *from));
                let to = mean(leaving.iter().map(|(_, to)| to.centre()));
                let reach = own().map(|(_, facelet)| distance(facelet.centre(), middle));
                let is_near = distance(from, to) < 2.0 * reach.fold(0.0, f64::max) + 1.0;
                if is_near { &mut drawing.arrows } else { &mut far_arrows }
                    .push(straight(from, to));
            }
        }
        // An arrow across the net is hard to follow, and is drawn only for want of another.
        if drawing.arrows.is_empty() {
            drawing.arrows = far_arrows;
        }
        drawing
    }
}

/// The angle by which a side spins about its middle, if that is all that its stickers do. A half
/// turn counts as clockwise.
fn spin(side: usize, middle: Point, journeys: &[(Point, &Facelet)]) -> Option<f64> {
    const ROUNDING: f64 = 1e-6;
    let angle = |&(from, to): &(Point, &Facelet)| {
        let clockwise = (bearing(middle, to.centre()) - bearing(middle, from)).rem_euclid(TAU);
        if clockwise > PI + ROUNDING { clockwise - TAU } else { clockwise }
    };
    let first = angle(journeys.first()?);
    let agrees = |journey| (angle(journey) - first).abs() < ROUNDING;
    journeys.iter().all(|journey| journey.1.side == side && agrees(journey)).then_some(first)
}

/// An arrow that passes over the top of `middle`, so that it points right if it is clockwise.
fn arc([x, y]: Point, sweep: f64) -> Vec<Point> {
    let at = |angle: f64| [x + ARC_RADIUS * angle.cos(), y + ARC_RADIUS * angle.sin()];
    let (start, end) = ((-PI - sweep) / 2.0, (-PI + sweep) / 2.0);
    let neck = end - sweep.signum() * HEAD_LENGTH / ARC_RADIUS / 2.0;
    let along = |segment| at(start + (neck - start) * segment as f64 / ARC_SEGMENTS as f64);
    outline(&Vec::from_iter((0..=ARC_SEGMENTS).map(along)))
}

fn straight(from: Point, to: Point) -> Vec<Point> {
    outline(&[from, towards(to, bearing(to, from), HEAD_LENGTH)])
}

/// The outline of an arrow whose shaft follows a line of points. Its head lies beyond the last.
fn outline(shaft: &[Point]) -> Vec<Point> {
    let last = shaft.len() - 1;
    let heading = |at: usize| bearing(shaft[at.saturating_sub(1)], shaft[last.min(at + 1)]);
    let beside = |at: usize, offset: f64| towards(shaft[at], heading(at) + PI / 2.0, offset);
    let tip = towards(shaft[last], heading(last), HEAD_LENGTH);
    (0..=last)
        .map(|at| beside(at, HALF_SHAFT))
        .chain([beside(last, HALF_HEAD), tip, beside(last, -HALF_HEAD)])
        .chain((0..=last).rev().map(|at| beside(at, -HALF_SHAFT)))
        .collect()
}

fn bearing([x, y]: Point, [other_x, other_y]: Point) -> f64 {
    (other_y - y).atan2(other_x - x)
}

fn distance([x, y]: Point, [other_x, other_y]: Point) -> f64 {
    (x - other_x).hypot(y - other_y)
}

fn towards([x, y]: Point, bearing: f64, distance: f64) -> Point {
    [x + distance * bearing.cos(), y + distance * bearing.sin()]
}
