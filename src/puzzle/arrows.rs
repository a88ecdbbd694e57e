//! How a move is drawn on a net, on the page and in a picture alike.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

use super::cells::Cells;
use super::net::{Facelet, Net, mean};
use super::permutation::Permutation;

/// A place in the net's picture. The second number grows downwards, so angles grow clockwise.
type Point = [f64; 2];

const HALF_SHAFT: f64 = 0.11;
const HALF_HEAD: f64 = 0.32;
const HEAD_LENGTH: f64 = 0.5;
/// A tighter arc would be all head.
const LEAST_RADIUS: f64 = 0.75;
/// An arc about a corner fits within the side, and passes between the letters of the built-in nets.
const CORNER_RADIUS: f64 = 1.38;
const CORNER_SWEEP: f64 = 0.9;
const ARC_SEGMENTS: usize = 12;
const UPWARDS: f64 = -PI / 2.0;
const ROUNDING: f64 = 1e-6;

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
    /// A turn of a side is an arc as long as the turn. A turn about a corner is a short arc on each
    /// side that meets there. Only a move that is neither, such as a slice, has straight arrows.
    pub fn new(net: &Net, cells: &Cells, effect: &Permutation) -> Self {
        let mut drawing = Self::default();
        let [mut arcs, mut near_arrows, mut far_arrows] = [const { Vec::new() }; 3];
        for side in 0..net.sides.len() {
            let own = || (0..).zip(&net.facelets).filter(|(_, facelet)| facelet.side == side);
            let middle = mean(own().map(|(_, facelet)| facelet.centre()));
            let reach = own().map(|(_, facelet)| distance(facelet.centre(), middle));
            let reach = reach.fold(0.0, f64::max);
            let journeys = Vec::from_iter(own().filter_map(|(at, from)| {
                let destination = Some(effect.destination(from.sticker?));
                let to = net.facelet_of(destination.filter(|_| destination != from.sticker)?)?;
                Some(Journey { at, from, to })
            }));
            if let Some(sweep) = spin(middle, &journeys) {
                arcs.push(arc(middle, LEAST_RADIUS.max(0.8 * reach), UPWARDS, sweep));
                drawing.turning.extend(own().map(|(at, _)| at));
                continue;
            }
            let cell = |facelet: &Facelet| facelet.sticker.map(|sticker| cells.cell_of(sticker));
            let pivots =
                || journeys.iter().filter(|journey| cell(journey.from) == cell(journey.to));
            drawing.turning.extend(journeys.iter().map(|journey| journey.at));
            drawing.pivots.extend(pivots().map(|pivot| pivot.at));
            if let Some(pivot) = pivots().next() {
                // The pieces that this side shares with the next lie along the edge between the two.
                let is_on_the_edge = |facelet: &&Facelet| {
                    let is_its_neighbour = |other: &Facelet| {
                        other.side == pivot.to.side && cell(other) == cell(facelet)
                    };
                    net.facelets.iter().any(is_its_neighbour)
                };
                let edge = own().map(|(_, facelet)| facelet).filter(is_on_the_edge);
                let corners = pivots().flat_map(|pivot| pivot.from.outline.iter().copied());
                arcs.extend(arc_about_corner(corners, middle, mean(edge.map(Facelet::centre))));
            }
            let (staying, leaving): (Vec<_>, Vec<_>) =
                journeys.iter().partition(|journey| journey.to.side == side);
            near_arrows
                .extend(staying.iter().map(|one| straight(one.from.centre(), one.to.centre())));
            if !leaving.is_empty() {
                let from = mean(leaving.iter().map(|journey| journey.from.centre()));
                let to = mean(leaving.iter().map(|journey| journey.to.centre()));
                let is_near = distance(from, to) < 2.0 * reach + 1.0;
                if is_near { &mut near_arrows } else { &mut far_arrows }.push(straight(from, to));
            }
        }
        // An arrow across the net is hard to follow, and is drawn only for want of another.
        let best = [arcs, near_arrows, far_arrows].into_iter().find(|arrows| !arrows.is_empty());
        drawing.arrows = best.unwrap_or_default();
        drawing
    }
}

/// Where a move takes the sticker of the facelet numbered `at`.
struct Journey<'a> {
    at: usize,
    from: &'a Facelet,
    to: &'a Facelet,
}

/// The angle by which a side spins about its middle, if that is all that its stickers do.
fn spin(middle: Point, journeys: &[Journey]) -> Option<f64> {
    let angle = |one: &Journey| angle_at(middle, one.from.centre(), one.to.centre());
    let first = angle(journeys.first()?);
    let agrees =
        |one: &Journey| one.to.side == one.from.side && (angle(one) - first).abs() < ROUNDING;
    journeys.iter().all(agrees).then_some(first)
}

/// An arc across a side, about whichever of some points is the side's own corner. It leads towards
/// a point on the edge over which the stickers leave.
fn arc_about_corner(
    points: impl Iterator<Item = Point>,
    middle: Point,
    edge: Point,
) -> Option<Vec<Point>> {
    let corner = points.max_by(|&a, &b| distance(a, middle).total_cmp(&distance(b, middle)))?;
    let sweep = CORNER_SWEEP * angle_at(corner, middle, edge).signum();
    Some(arc(corner, CORNER_RADIUS, bearing(corner, middle), sweep))
}

/// An arrow along a circle, which is half way where it has this bearing from the circle's centre.
fn arc(centre: Point, radius: f64, half_way: f64, sweep: f64) -> Vec<Point> {
    let start = half_way - sweep / 2.0;
    let neck = half_way + sweep / 2.0 - sweep.signum() * HEAD_LENGTH / radius / 2.0;
    let along = |segment| start + (neck - start) * segment as f64 / ARC_SEGMENTS as f64;
    outline(&Vec::from_iter((0..=ARC_SEGMENTS).map(|at| towards(centre, along(at), radius))))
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

/// The lesser angle from one point round to another. A half turn counts as clockwise.
fn angle_at(centre: Point, from: Point, to: Point) -> f64 {
    let clockwise = (bearing(centre, to) - bearing(centre, from)).rem_euclid(TAU);
    if clockwise > PI + ROUNDING { clockwise - TAU } else { clockwise }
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
