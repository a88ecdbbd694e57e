//! A shape's surface, cut into stickers by the planes of its turns.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::shapes::Shape;
use crate::group::{Permutation, Sticker};

/// Lengths that differ by less are the same.
pub(super) const ROUNDING: f64 = 1e-6;

/// A convex polygon, with its corners anticlockwise as it is seen from outside.
type Outline = Vec<DVec3>;

/// Turns all that lies beyond a plane, clockwise as it is seen from there.
pub(super) struct Turn {
    pub name: String,
    pub axis: DVec3,
    /// The plane's distance from the middle, along the axis.
    pub depth: f64,
    /// How many of these make a whole turn.
    pub order: u8,
}

/// One sticker.
pub(super) struct Patch {
    pub face: usize,
    pub outline: Outline,
    pub centre: DVec3,
}

pub(super) struct Surface {
    pub patches: Vec<Patch>,
}

impl Turn {
    /// A turn of the whole puzzle.
    pub fn rotation(name: impl Into<String>, axis: DVec3, order: u8) -> Self {
        Self { name: name.into(), axis, depth: f64::NEG_INFINITY, order }
    }

    pub fn takes(&self, patch: &Patch) -> bool {
        patch.centre.dot(self.axis) > self.depth
    }
}

impl Surface {
    /// Every face, cut by the plane of every turn.
    pub fn cut(shape: Shape, turns: &[Turn]) -> Self {
        Self::of_faces(shape, |face| {
            turns.iter().fold(vec![face], |parts, &Turn { axis, depth, .. }| {
                let halves = |part: &Outline| [clip(part, axis, depth), clip(part, -axis, -depth)];
                parts.iter().flat_map(halves).filter(|half| half.len() > 2).collect()
            })
        })
    }

    /// Every face, shared out among its corners. No planes cut a kilominx so: its pieces slide on
    /// curves, over edges that are hidden.
    pub fn of_corners(shape: Shape) -> Self {
        Self::of_faces(shape, |face| {
            let kite = |at: usize| {
                let [before, corner, after] = [0, 1, 2].map(|next| face[(at + next) % face.len()]);
                vec![mean(&face), before.midpoint(corner), corner, corner.midpoint(after)]
            };
            (0..face.len()).map(kite).collect()
        })
    }

    fn of_faces(shape: Shape, divide: impl Fn(Outline) -> Vec<Outline>) -> Self {
        /// Farther from the middle of a face than any of its corners.
        const FAR: f64 = 8.0;
        let mut patches = Vec::new();
        for (face, normal) in shape.0.iter().map(|face| face.normal()).enumerate() {
            let across = FAR * normal.any_orthonormal_vector();
            let up = normal.cross(across);
            let plane = [across, up, -across, -up].map(|corner| normal + corner).to_vec();
            let whole = shape.0.iter().fold(plane, |part, other| clip(&part, other.normal(), 1.0));
            let patch = |outline: Outline| Patch { face, centre: mean(&outline), outline };
            patches.extend(divide(whole).into_iter().map(patch));
        }
        Self { patches }
    }

    /// Where a turn takes each patch, as a function: `source` gives a patch's image.
    pub fn carry(&self, turn: &Turn) -> Permutation {
        let rotation = DQuat::from_axis_angle(turn.axis, -TAU / f64::from(turn.order));
        let image = |(own, patch): (usize, &Patch)| {
            if !turn.takes(patch) {
                return Some(own as Sticker);
            }
            let centre = rotation * patch.centre;
            let is_there = |other: &Patch| other.centre.distance_squared(centre) < ROUNDING;
            self.patches.iter().position(is_there).map(|image| image as Sticker)
        };
        let images = self.patches.iter().enumerate().map(image).collect::<Option<Vec<_>>>();
        images.and_then(Permutation::from_sources).expect("a turn keeps the shape")
    }

    /// The middle of the piece that has these patches.
    pub fn centre_of(&self, piece: &[usize]) -> DVec3 {
        mean(&Vec::from_iter(piece.iter().map(|&patch| self.patches[patch].centre)))
    }
}

fn mean(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// The part of a polygon that lies no farther along an axis than this (Sutherland and Hodgman, 1974).
fn clip(outline: &[DVec3], axis: DVec3, depth: f64) -> Outline {
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [first, second] = [from, to].map(|corner| corner.dot(axis) - depth);
        kept.extend((first < ROUNDING).then_some(from));
        if first.min(second) < -ROUNDING && first.max(second) > ROUNDING {
            kept.push(from.lerp(to, first / (first - second)));
        }
    }
    kept
}
