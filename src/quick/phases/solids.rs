//! Twisty puzzles for the tests, from their geometry: a sticker is a point, and a move turns the
//! points beyond a plane.

use std::f64::consts::TAU;

use crate::notation::Definition;
use crate::puzzle::{Metric, Puzzle};

type Point = [f64; 3];

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|at| a[at] * b[at]).sum()
}

fn mix(parts: &[(f64, Point)]) -> Point {
    std::array::from_fn(|at| parts.iter().map(|(weight, point)| weight * point[at]).sum())
}

fn unit(point: Point) -> Point {
    mix(&[(1.0 / dot(point, point).sqrt(), point)])
}

/// The points with these coordinates in any cyclic order, and with any signs.
fn spread(point: Point) -> Vec<Point> {
    let mut all: Vec<Point> = Vec::new();
    for (shift, signs) in (0..3).flat_map(|shift| (0..8).map(move |signs| (shift, signs))) {
        let sign = |at: usize| if signs >> at & 1 == 1 { -1.0 } else { 1.0 };
        let image = unit(std::array::from_fn(|at| sign(at) * point[(at + shift) % 3]));
        all.extend((!all.contains(&image)).then_some(image));
    }
    all
}

fn nearest(points: &[Point], to: Point, count: usize) -> Vec<Point> {
    let mut points = points.to_vec();
    points.sort_by(|&a, &b| dot(b, to).total_cmp(&dot(a, to)));
    points[..count].to_vec()
}

/// Each face has a colour, and is turned at each of the cuts by any multiple of one `order`th.
fn solid(
    faces: &[Point],
    order: u8,
    cuts: &[f64],
    stickers_of: impl Fn(Point) -> Vec<Point>,
) -> Puzzle {
    let stickers = Vec::from_iter(faces.iter().flat_map(|&face| stickers_of(face)));
    let (sin, cos) = (TAU / f64::from(order)).sin_cos();
    let mut moves = Vec::new();
    for (&axis, letter) in faces.iter().zip('A'..) {
        for (&cut, suffix) in cuts.iter().zip(["", "w"]) {
            let source = |&point: &Point| {
                let cross = std::array::from_fn(|at| {
                    axis[(at + 1) % 3] * point[(at + 2) % 3]
                        - axis[(at + 2) % 3] * point[(at + 1) % 3]
                });
                let turned =
                    mix(&[(cos, point), (sin, cross), ((1.0 - cos) * dot(axis, point), axis)]);
                let image = if dot(axis, point) > cut { turned } else { point };
                let is_there = |&own: &Point| (0..3).all(|at| (own[at] - image[at]).abs() < 1e-6);
                stickers.iter().position(is_there).unwrap()
            };
            moves.push((format!("{letter}{suffix}"), Vec::from_iter(stickers.iter().map(source))));
        }
    }
    let colours = (0..stickers.len()).map(|at| format!("c{} ", at * faces.len() / stickers.len()));
    let definition = Definition::from_permutations("solid", moves).unwrap();
    definition.goal(&String::from_iter(colours)).unwrap().metric(Metric::Multi).build().unwrap()
}

/// The 4x4x4, with turns of one outer layer or two.
pub fn revenge() -> Puzzle {
    let faces = spread([1.0, 0.0, 0.0]);
    solid(&faces, 4, &[0.5, 0.0], |face| {
        let [across, down] = [1, 2].map(|shift| std::array::from_fn(|at| face[(at + shift) % 3]));
        let steps = [-0.75, -0.25, 0.25, 0.75];
        steps
            .iter()
            .flat_map(|&x| steps.map(|y| mix(&[(1.0, face), (x, across), (y, down)])))
            .collect()
    })
}

/// The megaminx; or with no edges, the kilominx.
pub fn dodecahedron(has_edges: bool) -> Puzzle {
    let faces = spread([0.0, 1.0, (1.0 + 5f64.sqrt()) / 2.0]);
    solid(&faces, 5, &[0.6], |face| {
        let around = &nearest(&faces, face, 6)[1..];
        let edges = around.iter().map(|&next| mix(&[(0.51, face), (0.49, next)]));
        let pairs = (0..5).flat_map(|a| (0..a).map(move |b| (around[a], around[b])));
        let corners = pairs
            .filter(|&(a, b)| dot(a, b) > 0.0)
            .map(|(a, b)| mix(&[(0.34, face), (0.33, a), (0.33, b)]));
        // With its centres, even the kilominx has enough stickers for its pieces to be looked for.
        corners.chain(edges.filter(|_| has_edges)).chain([face]).collect()
    })
}

/// The face-turning octahedron.
pub fn octahedron() -> Puzzle {
    solid(&spread([1.0; 3]), 3, &[1.0 / 3.0 / 3f64.sqrt()], |face| {
        // These are the centres of a face's nine triangles, as weights on its corners.
        let weights = [[7.0, 1.0, 1.0], [1.0, 4.0, 4.0], [5.0, 2.0, 2.0]];
        let sticker = |own: Point, shift: usize| {
            std::array::from_fn(|at| face[at].signum() * own[(at + shift) % 3] / 9.0)
        };
        weights.iter().flat_map(|&own| [0, 1, 2].map(|shift| sticker(own, shift))).collect()
    })
}
