//! A product of coordinates, and its classes under symmetry.

use super::coordinate::Coordinate;
use super::turns::MOST_TURNS;
use crate::error::Error;
use crate::memory::Zeroed;

/// A symmetry's number takes the low bits of a word, beside a class.
pub(super) const SYMMETRY_BITS: u32 = 6;

/// Some coordinates, whose values are the digits of one number.
#[derive(Clone, Debug, Default)]
pub(super) struct Product {
    /// Each coordinate's place in its phase, and the weight of its digit.
    pub digits: Vec<(usize, u32)>,
    pub len: usize,
}

/// The symmetries that keep a phase's group and its target. The first is the identity.
pub(super) struct Symmetries {
    /// For each symmetry, the column that it makes of each column.
    columns: Vec<Vec<usize>>,
    /// `products[a][b]` is the symmetry that does `b` and then `a`.
    products: Vec<Vec<usize>>,
}

/// The values of a product, in classes of those that symmetries take to one another.
pub(super) struct Classes {
    /// For each value, its class, and the symmetry that takes the class's first value to it.
    of_values: Vec<u32>,
    /// For each class, the image of its first value under each symmetry.
    images: Vec<u32>,
    symmetries: usize,
}

impl Product {
    /// `None` if its values do not fit in 32 bits.
    pub fn of(coordinates: &[Coordinate], chosen: impl IntoIterator<Item = usize>) -> Option<Self> {
        let mut len = 1u32;
        let mut digits = Vec::new();
        for at in chosen {
            digits.push((at, len));
            len = len.checked_mul(coordinates.get(at)?.len().try_into().ok()?)?;
        }
        Some(Self { digits, len: len as usize })
    }

    /// Its value, from those of the coordinates.
    #[inline(always)]
    pub fn value(&self, mut digit: impl FnMut(usize) -> u32) -> u32 {
        self.digits.iter().map(|&(at, weight)| digit(at) * weight).sum()
    }

    /// Its value for each of some children. A child's digits are `columns` apart among the rows.
    #[inline(always)]
    pub fn write_values(
        &self,
        rows: &[u32],
        columns: usize,
        children: &[u32],
        values: &mut Vec<u32>,
    ) {
        values.clear();
        values.resize(children.len(), 0);
        for &(at, weight) in &self.digits {
            let digits = &rows[at * columns..];
            values
                .iter_mut()
                .zip(children)
                .for_each(|(value, &child)| *value += digits[child as usize] * weight);
        }
    }

    /// Writes the value that the turn of each column makes of this one.
    #[inline(always)]
    pub fn write_successors(
        &self,
        coordinates: &[Coordinate],
        mut value: u32,
        successors: &mut [u32],
    ) {
        let row = &mut [0; MOST_TURNS][..successors.len()];
        successors.fill(0);
        for &(at, weight) in self.digits.iter().rev() {
            coordinates[at].write_successors(value / weight, row);
            successors.iter_mut().zip(&*row).for_each(|(sum, digit)| *sum += digit * weight);
            value %= weight;
        }
    }
}

impl Symmetries {
    /// Takes what each symmetry does to the columns. If those are no group, or too large a one, the
    /// identity is left alone.
    pub fn new(mut columns: Vec<Vec<usize>>) -> Self {
        columns.sort_unstable();
        columns.dedup();
        let product = |a: &[usize], b: &[usize]| {
            columns.binary_search(&b.iter().map(|&column| a[column]).collect()).ok()
        };
        let row = |a: &Vec<usize>| columns.iter().map(|b| product(a, b)).collect();
        match columns.iter().map(row).collect::<Option<Vec<_>>>() {
            Some(products) if columns.len() <= 1 << SYMMETRY_BITS => Self { columns, products },
            _ => Self::new(columns[..1].to_vec()),
        }
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn columns(&self) -> usize {
        self.columns[0].len()
    }

    fn inverse(&self, symmetry: usize) -> usize {
        self.products[symmetry].iter().position(|&product| product == 0).unwrap_or(0)
    }
}

impl Classes {
    const UNREACHED: u32 = u32::MAX;

    /// `None` unless the symmetries act on the product's values, which this search proves.
    ///
    /// A symmetry takes the value that some turns lead to, to the value that their conjugates lead
    /// to. That is well defined just if two ways to one value never give it different images.
    pub fn of(
        coordinates: &[Coordinate],
        product: &Product,
        symmetries: &Symmetries,
    ) -> Option<Self> {
        let (count, columns) = (symmetries.len(), symmetries.columns());
        let of_values = vec![Self::UNREACHED; product.len];
        let mut classes = Self { of_values, images: Vec::new(), symmetries: count };
        let mut images = vec![product.value(|at| coordinates[at].home); count];
        classes.meet(&images, symmetries)?;
        let mut rows = vec![0; count * columns];
        let mut expanded = 0;
        while expanded < classes.len() {
            for (row, &image) in rows.chunks_mut(columns).zip(classes.images_of(expanded)) {
                product.write_successors(coordinates, image, row);
            }
            classes.fetch(&rows[..columns]);
            for column in 0..columns {
                for (symmetry, image) in images.iter_mut().enumerate() {
                    *image = rows[symmetry * columns + symmetries.columns[symmetry][column]];
                }
                classes.meet(&images, symmetries)?;
            }
            expanded += 1;
        }
        Some(classes)
    }

    /// Brings what is known of some values into the cache. Here the misses overlap, where
    /// [`meet`](Self::meet) would wait for each in turn.
    fn fetch(&self, values: &[u32]) {
        let first_image = |&value: &u32| {
            let first = split(self.of_values[value as usize]).0 * self.symmetries;
            self.images[first.min(self.images.len() - 1)]
        };
        std::hint::black_box(values.iter().map(first_image).fold(0, u32::wrapping_add));
    }

    /// Takes note of a value's images. `None` if they contradict what is known.
    fn meet(&mut self, images: &[u32], symmetries: &Symmetries) -> Option<()> {
        if self.of_values[images[0] as usize] != Self::UNREACHED {
            return self.agrees(images[0], |after| images[after], symmetries).then_some(());
        }
        let class = (self.len() as u32) << SYMMETRY_BITS;
        self.images.extend(images);
        for (symmetry, &image) in images.iter().enumerate() {
            if self.of_values[image as usize] == Self::UNREACHED {
                self.of_values[image as usize] = class | symmetry as u32;
            } else if !self.agrees(
                image,
                |after| images[symmetries.products[after][symmetry]],
                symmetries,
            ) {
                return None;
            }
        }
        Some(())
    }

    /// Whether these are the images that a known value has been given.
    #[inline]
    fn agrees(&self, value: u32, image: impl Fn(usize) -> u32, symmetries: &Symmetries) -> bool {
        let (class, own) = split(self.of_values[value as usize]);
        let known = self.images_of(class);
        symmetries
            .products
            .iter()
            .enumerate()
            .all(|(after, products)| known[products[own]] == image(after))
    }

    /// What a symmetry makes of a value. One that no board has stays as it is.
    #[inline]
    fn image(&self, value: u32, symmetry: usize, symmetries: &Symmetries) -> u32 {
        match self.of_values[value as usize] {
            Self::UNREACHED => value,
            word => {
                let (class, own) = split(word);
                self.images_of(class)[symmetries.products[symmetry][own]]
            }
        }
    }

    fn images_of(&self, class: usize) -> &[u32] {
        &self.images[class * self.symmetries..][..self.symmetries]
    }

    pub fn len(&self) -> usize {
        self.images.len() / self.symmetries
    }

    /// The first value of each class.
    pub fn representatives(&self) -> Vec<u32> {
        self.images.iter().copied().step_by(self.symmetries).collect()
    }

    /// For each value, its class, and the symmetry that takes it to the class's first value.
    pub fn ways_to_representatives(&self, symmetries: &Symmetries) -> Result<Zeroed<u32>, Error> {
        let inverses = Vec::from_iter((0..self.symmetries).map(|own| symmetries.inverse(own)));
        let mut words = Zeroed::new(self.of_values.len() as u64)?;
        for (word, &known) in
            words.iter_mut().zip(&self.of_values).filter(|(_, known)| **known != Self::UNREACHED)
        {
            let (class, symmetry) = split(known);
            *word = (class << SYMMETRY_BITS | inverses[symmetry]) as u32;
        }
        Ok(words)
    }

    /// By symmetry and value, the image.
    pub fn conjugation(&self, symmetries: &Symmetries) -> Result<Zeroed<u32>, Error> {
        let mut images = Zeroed::new((self.symmetries * self.of_values.len()) as u64)?;
        for (symmetry, row) in images.chunks_mut(self.of_values.len()).enumerate() {
            (0..)
                .zip(row)
                .for_each(|(value, image)| *image = self.image(value, symmetry, symmetries));
        }
        Ok(images)
    }
}

/// A class and a symmetry, from the word that holds both.
#[inline(always)]
pub(super) fn split(word: u32) -> (usize, usize) {
    ((word >> SYMMETRY_BITS) as usize, (word & !(!0 << SYMMETRY_BITS)) as usize)
}
