//! Gathers a surface's patches into pieces, and the pieces into sets.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::shapes::Shape;
use super::surface::{ROUNDING, Surface, Turn};
use crate::group::{Permutation, sticker_orbits};

/// One piece of the solved puzzle.
pub(super) struct Cell {
    pub label: String,
    /// They go anticlockwise, from the one that its twist is counted from.
    pub patches: Vec<usize>,
}

/// Each set has a name and its pieces, in an order that other programs or stored tables rely on. A
/// piece is the letters of its faces, in the order of its patches, after `label=` if that differs.
pub(super) type Listed = &'static [(&'static str, &'static str)];

/// The pieces that some turn moves, and any corners. A piece is patches that no turn parts.
pub(super) fn pieces(
    surface: &Surface,
    turns: &[Turn],
    carries: &[Permutation],
) -> Vec<Vec<usize>> {
    let mut by_turns = IndexMap::<Vec<bool>, Vec<usize>>::new();
    for (number, patch) in surface.patches.iter().enumerate() {
        by_turns
            .entry(turns.iter().map(|turn| turn.takes(patch)).collect())
            .or_default()
            .push(number);
    }
    let moves = |patch: usize| carries.iter().any(|own| usize::from(own.sources()[patch]) != patch);
    by_turns.into_values().filter(|piece| piece.len() > 1 || moves(piece[0])).collect()
}

/// The sets of a list. Of two pieces with the same faces, the one nearer the middle is named first.
pub(super) fn as_listed(
    shape: Shape,
    surface: &Surface,
    mut pieces: Vec<Vec<usize>>,
    listed: Listed,
) -> Vec<Vec<Cell>> {
    pieces.sort_by_key(|piece| distance_out(surface, piece));
    let mut cell = |written: &str| {
        let (label, faces) = written.split_once('=').unwrap_or((written, written));
        let in_order = |piece: &[usize]| {
            let is_on = |letter, patch: usize| shape.0[surface.patches[patch].face].name == letter;
            let on = |letter| piece.iter().copied().find(|&patch| is_on(letter, patch));
            let patches = faces.matches(char::is_alphabetic).map(on).collect::<Option<Vec<_>>>();
            patches.filter(|patches| patches.len() == piece.len())
        };
        let found = pieces.iter().enumerate().find_map(|(at, piece)| Some((at, in_order(piece)?)));
        let (at, patches) = found.expect("the solid has each piece of its list");
        pieces.remove(at);
        Cell { label: label.to_owned(), patches }
    };
    listed.iter().map(|(_, set)| set.split(' ').map(&mut cell).collect()).collect()
}

/// A set for each kind of piece that rotations take to one another. Those with the most stickers
/// come first, and among those the ones nearest the middle.
pub(super) fn by_kind(
    shape: Shape,
    surface: &Surface,
    mut pieces: Vec<Vec<usize>>,
    [turns, rotations]: [&[Permutation]; 2],
) -> Vec<Vec<Cell>> {
    let [by_turns, by_rotations] =
        [turns, rotations].map(|own| sticker_orbits(surface.patches.len(), own.iter()));
    let kind = |piece: &[usize]| piece.iter().map(|&patch| by_rotations[patch]).min();
    pieces.sort_by_key(|piece| (Reverse(piece.len()), distance_out(surface, piece), kind(piece)));
    let cell = |piece: &Vec<usize>| {
        // A piece that cannot be flipped is never written as flipped, wherever it is. Any other is
        // counted as cubers do, from the top or the bottom, and else from the front or the back.
        let rank = |&patch: &usize| {
            let normal = shape.0[surface.patches[patch].face].normal().abs() / ROUNDING;
            (by_turns[patch], Reverse([normal.y, normal.z].map(|part| part.round() as u64)))
        };
        let first = piece.iter().copied().min_by_key(rank).unwrap_or_default();
        let patches = anticlockwise(surface, piece, first);
        Cell { label: label(shape, surface, &patches), patches }
    };
    let sets = pieces.chunk_by(|one, other| kind(one) == kind(other));
    sets.map(|set| set.iter().map(cell).collect()).collect()
}

fn distance_out(surface: &Surface, piece: &[usize]) -> u64 {
    (surface.centre_of(piece).length() / ROUNDING).round() as u64
}

fn anticlockwise(surface: &Surface, piece: &[usize], first: usize) -> Vec<usize> {
    let outwards = surface.centre_of(piece);
    let ahead = surface.patches[first].centre - outwards;
    let angle = |&patch: &usize| {
        let towards = surface.patches[patch].centre - outwards;
        let sine = ahead.cross(towards).dot(outwards.normalize());
        (sine.atan2(ahead.dot(towards)) + ROUNDING).rem_euclid(std::f64::consts::TAU)
    };
    let mut patches = piece.to_vec();
    patches.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
    patches
}

/// The names of a piece's faces. A wing has the faces of its twin, so the face that it leans towards
/// is added in small letters, as in `UFr`.
fn label(shape: Shape, surface: &Surface, patches: &[usize]) -> String {
    let faces = Vec::from_iter(patches.iter().map(|&patch| &shape.0[surface.patches[patch].face]));
    let gap = if shape.0.iter().all(|face| face.name.len() == 1) { "" } else { "_" };
    let mut label = Vec::from_iter(faces.iter().map(|face| face.name)).join(gap);
    if let [one, other] = faces[..] {
        let along = one.normal().cross(other.normal());
        let lean = along * along.dot(surface.centre_of(patches));
        let end = shape.0.iter().find(|face| face.normal().dot(lean) > ROUNDING);
        label.extend(end.map(|face| face.name.to_lowercase()));
    }
    label
}
