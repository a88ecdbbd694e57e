//! How a move is drawn on a net, on the page and in a picture alike.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

use super::net::{Facelet, Net, mean};
use crate::group::{Cells, Permutation};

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

#[derive(Serialize)]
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
        let sides =
            Vec::from_iter((0..net.sides.len()).map(|side| MovingSide::new(net, side, effect)));
        let arcs = sides.iter().filter_map(|side| side.arc(net, cells));
        let straight = |reach: fn(&MovingSide) -> f64| {
            Vec::from_iter(sides.iter().flat_map(|side| side.straight_arrows(reach(side))))
        };
        // An arrow across the net is hard to follow, and is drawn only for want of another.
        let kinds = [
            arcs.collect(),
            straight(|side| side.distance_to_a_neighbour()),
            straight(|_| f64::INFINITY),
        ];
        let pivots = sides.iter().flat_map(|side| side.pivots(cells)).map(|journey| journey.at);
        Self {
            arrows: kinds.into_iter().find(|arrows| !arrows.is_empty()).unwrap_or_default(),
            turning: sides.iter().flat_map(MovingSide::turning).collect(),
            pivots: pivots.collect(),
        }
    }
}

/// One side of a net, and what a move does to its stickers.
struct MovingSide<'a> {
    /// Each with its number in the net.
    facelets: Vec<(usize, &'a Facelet)>,
    middle: Point,
    journeys: Vec<Journey<'a>>,
}

/// Where a move takes the sticker of the facelet numbered `at`.
struct Journey<'a> {
    at: usize,
    from: &'a Facelet,
    to: &'a Facelet,
}

impl<'a> MovingSide<'a> {
    fn new(net: &'a Net, side: usize, effect: &Permutation) -> Self {
        let all = net.facelets.iter().enumerate();
        let facelets = Vec::from_iter(all.filter(|(_, facelet)| facelet.side == side));
        let journey = |&(at, from): &(usize, &'a Facelet)| {
            let to = net.facelet_of(effect.destination(from.sticker?))?;
            (to.sticker != from.sticker).then_some(Journey { at, from, to })
        };
        let journeys = facelets.iter().filter_map(journey).collect();
        Self {
            middle: mean(facelets.iter().map(|(_, facelet)| facelet.centre())),
            facelets,
            journeys,
        }
    }

    /// The distance from its middle to the middle of its farthest facelet.
    fn radius(&self) -> f64 {
        let distances = self.facelets.iter().map(|(_, own)| distance(own.centre(), self.middle));
        distances.fold(0.0, f64::max)
    }

    /// About the distance from its middle to that of a side that it touches in the net.
    fn distance_to_a_neighbour(&self) -> f64 {
        2.0 * self.radius() + 1.0
    }

    /// The angle by which it spins about its middle, if that is all that its stickers do.
    fn spin(&self) -> Option<f64> {
        let angle = |one: &Journey| angle_at(self.middle, one.from.centre(), one.to.centre());
        let first = angle(self.journeys.first()?);
        let agrees =
            |one: &Journey| one.to.side == one.from.side && (angle(one) - first).abs() < ROUNDING;
        self.journeys.iter().all(agrees).then_some(first)
    }

    /// The centre of a side that spins turns with it, though its sticker goes nowhere.
    fn turning(&self) -> Vec<usize> {
        match self.spin() {
            Some(_) => self.facelets.iter().map(|&(at, _)| at).collect(),
            None => self.journeys.iter().map(|journey| journey.at).collect(),
        }
    }

    fn pivots(&self, cells: &Cells) -> impl Iterator<Item = &Journey<'a>> {
        self.journeys.iter().filter(|one| are_on_one_piece(cells, one.from, one.to))
    }

    fn arc(&self, net: &Net, cells: &Cells) -> Option<Vec<Point>> {
        if let Some(sweep) = self.spin() {
            return Some(arc(self.middle, LEAST_RADIUS.max(0.8 * self.radius()), UPWARDS, sweep));
        }
        let outlines = self.pivots(cells).flat_map(|pivot| pivot.from.outline.iter().copied());
        let corner = outlines
            .max_by(|&a, &b| distance(a, self.middle).total_cmp(&distance(b, self.middle)))?;
        // The stickers leave over the edge with the next side, along which lie the pieces of both.
        let next_side = self.pivots(cells).next()?.to.side;
        let is_on_that_edge = |own: &&Facelet| {
            let mut on_next_side = net.facelets.iter().filter(|other| other.side == next_side);
            on_next_side.any(|other| are_on_one_piece(cells, own, other))
        };
        let edge = self.facelets.iter().map(|&(_, own)| own).filter(is_on_that_edge);
        let way = angle_at(corner, self.middle, mean(edge.map(Facelet::centre))).signum();
        Some(arc(corner, CORNER_RADIUS, bearing(corner, self.middle), way * CORNER_SWEEP))
    }

    /// An arrow for each sticker that stays on it, and one for all that leave, unless that is too long.
    fn straight_arrows(&self, longest: f64) -> Vec<Vec<Point>> {
        let (staying, leaving): (Vec<_>, Vec<_>) =
            self.journeys.iter().partition(|one| one.to.side == one.from.side);
        let mut ends =
            Vec::from_iter(staying.iter().map(|one| (one.from.centre(), one.to.centre())));
        if !leaving.is_empty() {
            let from = mean(leaving.iter().map(|one| one.from.centre()));
            let to = mean(leaving.iter().map(|one| one.to.centre()));
            ends.extend((distance(from, to) < longest).then_some((from, to)));
        }
        ends.into_iter().map(|(from, to)| straight(from, to)).collect()
    }
}

fn are_on_one_piece(cells: &Cells, one: &Facelet, other: &Facelet) -> bool {
    one.sticker.zip(other.sticker).is_some_and(|(a, b)| cells.cell_of(a) == cells.cell_of(b))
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
