//! Splits the invariants that have too many images to list, and joins those that say much the same.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::colouring::Colouring;
use super::invariant::{Form, Invariant, Part, hash_of};
use super::subsets::Subsets;
use crate::group::{Cells, Permutation, RandomElements, sticker_orbits};

/// The random elements by which the number of an invariant's images is judged.
const SAMPLES: usize = 3000;
/// A joint invariant has at most this many images, which leaves room for others in its tables.
const MOST_JOINT: usize = 50_000;
/// Two are joined only if no more than this share of the pairs of their images can occur.
const MOST_SHARE: f64 = 0.55;
const FEW: usize = 6;

pub(super) struct Sizing<'a> {
    cells: &'a Cells,
    colouring: &'a Colouring,
    generators: &'a [Permutation],
    /// Random elements of the group, and of its target.
    samples: Vec<Permutation>,
    goals: Vec<Permutation>,
    most_images: usize,
}

impl<'a> Sizing<'a> {
    pub fn new(
        cells: &'a Cells,
        colouring: &'a Colouring,
        [generators, target]: [&'a [Permutation]; 2],
        most_images: usize,
    ) -> Self {
        let [samples, goals] = [generators, target]
            .map(|own| RandomElements::of(cells.sticker_count(), own).take(SAMPLES).collect());
        Self { cells, colouring, generators, samples, goals, most_images }
    }

    /// Whether an invariant has few enough images to list, or needs no list.
    pub fn fits(&self, invariant: &Invariant) -> bool {
        Subsets::suit(self.cells, invariant, self.generators)
            || self.images(invariant) <= self.most_images
    }

    /// Whether an invariant is listed so soon that it does not matter if it says nothing.
    pub fn is_small(&self, invariant: &Invariant) -> bool {
        self.images(invariant) <= MOST_JOINT / 4
    }

    /// Invariants that fit, and say as much as they can of what these parts say.
    pub fn fitted(&self, parts: Vec<Part>) -> Vec<Invariant> {
        let orbits = sticker_orbits(self.cells.sticker_count(), self.generators.iter());
        let orbit = |(_, stickers): &Part| stickers.first().map(|&own| orbits[usize::from(own)]);
        let images = |parts: &[Part]| self.images(&Invariant::Stickers(parts.to_vec()));
        let parts =
            IndexSet::<Part>::from_iter(parts.into_iter().flat_map(|part| self.split(part)))
                .into_iter();
        let mut parts =
            Vec::from_iter(parts.map(|part| (images(std::slice::from_ref(&part)), part)));
        // Parts in one orbit are the likeliest to depend on each other, so those meet first.
        parts.sort_by_key(|(own, part)| (orbit(part), std::cmp::Reverse(*own)));

        let mut joints: Vec<(usize, Vec<Part>)> = Vec::new();
        for (own, part) in parts.into_iter().filter(|&(own, _)| own > 1) {
            let join = |(known, joint): &mut (usize, Vec<Part>)| {
                let wider = [&joint[..], std::slice::from_ref(&part)].concat();
                let both = if own.max(*known) <= MOST_JOINT { images(&wider) } else { usize::MAX };
                let is_worthwhile = both <= MOST_JOINT
                    && (both as f64 <= MOST_SHARE * (own * *known) as f64
                        || self.are_linked(joint, &part));
                is_worthwhile.then(|| (*known, *joint) = (both, wider))
            };
            if joints.iter_mut().rev().find_map(join).is_none() {
                joints.push((own, vec![part]));
            }
        }
        joints.into_iter().map(|(_, parts)| Invariant::Stickers(parts)).collect()
    }

    /// Whether the target takes two invariants to few of the pairs of images that it takes each to.
    /// Tables that had just one of them would then let many boards arrive that are outside it.
    fn are_linked(&self, joint: &[Part], part: &Part) -> bool {
        let part = std::slice::from_ref(part);
        let [one, other, both] = [joint.to_vec(), part.to_vec(), [joint, part].concat()]
            .map(|parts| self.images_under(&self.goals, &Invariant::Stickers(parts)) as f64);
        both <= MOST_SHARE * one * other
    }

    /// A part that fits; or else the longest runs of its tuples that do, each overlapping the next.
    fn split(&self, part: Part) -> Vec<Part> {
        let fits = |part: &Part| self.fits(&Invariant::Stickers(vec![part.clone()]));
        if fits(&part) {
            return vec![part];
        }
        let (form, stickers) = part;
        // A board does not show where just some of a colour's pieces are.
        if !stickers.iter().all(|&own| self.colouring.is_distinct(own)) {
            return Vec::new();
        }
        // A table can hold most of a few pieces, each as a coordinate, and that says more than runs do.
        let each = IndexSet::<_>::from_iter(stickers.iter().copied());
        if each.len() <= FEW {
            let form = if form == Form::SetOfCells { Form::TupleOfCells } else { Form::Tuple };
            return each.into_iter().map(|own| (form, vec![own])).collect();
        }
        let tuples = Vec::from_iter(stickers.chunks(form.arity()));
        let run = |first: usize, len: usize| {
            (
                form,
                tuples.iter().cycle().skip(first).take(len).copied().flatten().copied().collect(),
            )
        };
        let len = (2..tuples.len()).take_while(|&len| fits(&run(0, len))).last().unwrap_or(1);
        let runs = (0..tuples.len()).step_by((2 * len).div_ceil(3)).map(|first| run(first, len));
        runs.filter(fits).collect()
    }

    fn images(&self, invariant: &Invariant) -> usize {
        self.images_under(&self.samples, invariant)
    }

    /// About how many images an invariant has, by how many pairs of random elements give the same one.
    fn images_under(&self, samples: &[Permutation], invariant: &Invariant) -> usize {
        let mut counts = FxHashMap::<u64, usize>::default();
        let mut coincidences = 0;
        for sample in samples {
            let count = counts
                .entry(hash_of(&invariant.image(self.cells, |own| sample.apply_to(own))))
                .or_default();
            coincidences += std::mem::replace(count, *count + 1);
        }
        // Where nearly every image has come up many times, they can simply be counted.
        if counts.len() < SAMPLES / 8 {
            return counts.len();
        }
        (SAMPLES * SAMPLES / 2).checked_div(coincidences).unwrap_or(usize::MAX)
    }
}
