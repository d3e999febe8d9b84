//! A seeded random number generator with a size parameter, biased towards boundary values.

use fastrand::Rng;
use std::ops::{Deref, DerefMut, RangeInclusive};

/// The `scale` at which generators reach the statement's limits.
pub const FULL_SCALE: usize = 100;
/// Most stress inputs are below this scale, where they are fast to run.
pub const MEDIUM_SCALE: usize = 30;

pub struct SizedRng {
    rng: Rng,
    /// How large the inputs may be, from 0 to [`FULL_SCALE`].
    pub scale: usize,
}

impl SizedRng {
    pub fn new(seed: u64, scale: usize) -> SizedRng {
        SizedRng { rng: Rng::with_seed(seed), scale }
    }

    /// Returns a size in the part of `range` that `self.scale` allows, often an end of that part.
    pub fn gen_size(&mut self, range: RangeInclusive<usize>) -> usize {
        let (min, max) = range.into_inner();
        let max = min + ((max - min) * self.scale).div_ceil(FULL_SCALE);
        match self.usize(0..10) {
            0 => min,
            1..=5 => max,
            _ => self.usize(min..=max),
        }
    }

    /// Returns `true` with the given `probability`.
    pub fn gen_bool(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())].clone()
    }

    /// Returns the results of `count` calls of `generate`.
    pub fn generate_vec<T>(
        &mut self,
        count: usize,
        generate: impl Fn(&mut SizedRng) -> T,
    ) -> Vec<T> {
        (0..count).map(|_| generate(self)).collect()
    }

    /// Returns `count` distinct integers below `end`, in random order.
    pub fn sample_distinct(&mut self, count: usize, end: usize) -> Vec<usize> {
        let mut values: Vec<usize> = (0..end).collect();
        self.shuffle(&mut values);
        values.truncate(count);
        values
    }

    /// Minimizes `cost` by hill climbing from `start`. Keeps each mutation that does not increase
    /// the cost, and stops at cost 0 or after `step_count` steps.
    pub fn hill_climb<T: Clone>(
        &mut self,
        start: T,
        step_count: usize,
        mutate: impl Fn(&mut T, &mut SizedRng),
        cost: impl Fn(&T) -> usize,
    ) -> T {
        let mut best_cost = cost(&start);
        let mut best = start;
        for _ in 0..step_count {
            if best_cost == 0 {
                break;
            }
            let mut mutated = best.clone();
            mutate(&mut mutated, self);
            let mutated_cost = cost(&mutated);
            if mutated_cost <= best_cost {
                best_cost = mutated_cost;
                best = mutated;
            }
        }
        best
    }
}

impl Deref for SizedRng {
    type Target = Rng;

    fn deref(&self) -> &Rng {
        &self.rng
    }
}

impl DerefMut for SizedRng {
    fn deref_mut(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
