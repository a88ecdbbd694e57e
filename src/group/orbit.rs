//! The orbit algorithm: all that some generators can make of a few points, found breadth first.
//!
//! A point may be anything that the generators act on: a sticker, a cell, or an element of the
//! group itself. The search keeps its Schreier tree, so it also gives distances and shortest words.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::permutation::{Permutation, Sticker};

/// The points of an orbit, numbered in the order in which the search met them.
pub(crate) struct Orbit<Point>(IndexMap<Point, Arrival, FxBuildHasher>);

/// How the search first came to a point.
#[derive(Clone, Copy)]
struct Arrival {
    distance: usize,
    /// The number of the point before, and the generator that led from there. A seed has neither.
    edge: Option<(usize, usize)>,
}

impl<Point: Hash + Eq> Orbit<Point> {
    /// `images` lists what each generator makes of a point, in the order of the generators. The
    /// search ends early once it has met `enough` points, and may then have a few more.
    pub fn of<Images: IntoIterator<Item = Point>>(
        seeds: impl IntoIterator<Item = Point>,
        enough: usize,
        images: impl Fn(&Point) -> Images,
    ) -> Self {
        let seeds = seeds.into_iter().map(|seed| (seed, Arrival { distance: 0, edge: None }));
        let mut met = IndexMap::from_iter(seeds);
        let mut expanded = 0;
        while let Some((point, arrival)) = met.get_index(expanded).filter(|_| met.len() < enough) {
            let distance = arrival.distance + 1;
            for (generator, image) in images(point).into_iter().enumerate() {
                met.entry(image).or_insert(Arrival { distance, edge: Some((expanded, generator)) });
            }
            expanded += 1;
        }
        Self(met)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.0.keys()
    }

    /// The fewest generators that take a seed to this point.
    pub fn distance(&self, point: &Point) -> Option<usize> {
        self.0.get(point).map(|arrival| arrival.distance)
    }

    /// The numbers of those generators, in the order in which they act.
    pub fn word(&self, point: &Point) -> Option<Vec<usize>> {
        let edges = std::iter::successors(self.0.get(point)?.edge, |&(from, _)| self.0[from].edge);
        let mut word = Vec::from_iter(edges.map(|(_, generator)| generator));
        word.reverse();
        Some(word)
    }
}

/// For each of some stickers, the first of its orbit under these generators.
pub(crate) fn sticker_orbits<'a>(
    stickers: usize,
    generators: impl Iterator<Item = &'a Permutation> + Clone,
) -> Vec<Sticker> {
    let mut firsts = vec![None; stickers];
    for first in 0..stickers as Sticker {
        if firsts[usize::from(first)].is_none() {
            let images = |&at: &Sticker| generators.clone().map(move |own| own.source(at));
            for &sticker in Orbit::of([first], stickers, images).points() {
                firsts[usize::from(sticker)] = Some(first);
            }
        }
    }
    firsts.into_iter().flatten().collect()
}
