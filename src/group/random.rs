//! Nearly uniform elements of a group, from its generators alone, by product replacement
//! (Celler, Leedham-Green, Murray, Niemeyer and O'Brien, 1995).

use fastrand::Rng;

use super::permutation::Permutation;

const SLOTS: u64 = 12;
/// The replacements that are made before the first element is given.
const WARM_UP: usize = 200;

/// An endless supply. It is the same on every run and on every machine.
pub(crate) struct RandomElements {
    slots: Vec<Permutation>,
    product: Permutation,
    random: Rng,
}

impl RandomElements {
    pub fn of(points: usize, generators: &[Permutation]) -> Self {
        let mut random = Rng::with_seed(1);
        let identity = Permutation::identity(points);
        // Each slot starts as the product of about half of the generators, however many they are.
        let mut slot = || {
            let chosen = generators.iter().filter(|_| random.bool());
            chosen.fold(identity.clone(), |product, generator| product.then(generator))
        };
        let slots = (0..SLOTS).map(|_| slot()).collect();
        let mut elements = Self { slots, product: identity, random };
        elements.nth(WARM_UP);
        elements
    }
}

impl Iterator for RandomElements {
    type Item = Permutation;

    fn next(&mut self) -> Option<Permutation> {
        let replaced = self.random.u64(..SLOTS);
        let other = (replaced + self.random.u64(1..SLOTS)) % SLOTS;
        let element = self.slots[replaced as usize].then(&self.slots[other as usize]);
        self.product = self.product.then(&element);
        self.slots[replaced as usize] = element;
        Some(self.product.clone())
    }
}
