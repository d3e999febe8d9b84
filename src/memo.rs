//! A transposition table: a fixed-size cache of results for the states that a search can reach by
//! several paths.

/// The initial slot count. For most cases, clearing a large table would take longer than the
/// search.
const INITIAL_SLOTS: usize = 1 << 9;
/// The maximum slot count. It takes 4 MiB, which is well within the judges' memory limits.
const MAX_SLOTS: usize = 1 << 18;

/// A map from 120-bit sets to values below 256. It is a direct-mapped cache: a new entry evicts the
/// one in its slot, so a lookup reads one slot, and the table never exceeds 4 MiB.
///
/// ```
/// let mut memo = bitsolve::memo::Memo::default();
/// memo.insert(0b1011, 7);
/// assert_eq!((memo.get(0b1011), memo.get(0b0011)), (Some(7), None));
/// ```
pub struct Memo {
    /// Each slot holds `set << 8 | value`. An empty slot holds a set that belongs in another slot,
    /// so that no lookup matches it.
    slots: Vec<u128>,
    insertion_count: usize,
}

impl Default for Memo {
    fn default() -> Memo {
        // The set 0 belongs in slot 0, and the set 1 does not.
        let mut slots = vec![0; INITIAL_SLOTS];
        slots[0] = 1 << 8;
        Memo { slots, insertion_count: 0 }
    }
}

impl Memo {
    /// Returns the value last stored for `set`, or `None` if there is none or it has been evicted.
    /// It takes O(1) time, and accepts any `set`. [`Memo`] has an example.
    #[inline]
    #[must_use]
    pub fn get(&self, set: u128) -> Option<usize> {
        let entry = self.slots[self.find_slot(set)];
        (entry >> 8 == set).then_some(usize::from(entry as u8))
    }

    /// Stores `value` for `set`, in amortized O(1) time. [`Memo`] has an example.
    ///
    /// # Panics
    ///
    /// In debug and release builds, unless `set` is below 2^120 and `value` is below 256.
    #[inline]
    pub fn insert(&mut self, set: u128, value: usize) {
        assert!(set >> 120 == 0 && value < 256, "a Memo key must fit 120 bits, and a value 8 bits");
        let slot = self.find_slot(set);
        self.slots[slot] = set << 8 | value as u128;
        self.insertion_count += 1;
        if self.insertion_count == self.slots.len() && self.insertion_count < MAX_SLOTS {
            // After doubling, an entry's slot is either its old index or that plus the old length,
            // so copying the table puts it in both.
            self.slots.extend_from_within(..);
        }
    }

    /// Returns the index of the only slot that can hold `set`.
    #[inline]
    fn find_slot(&self, set: u128) -> usize {
        // An odd multiplier prevents the two halves of `set` from cancelling each other.
        let folded = set as u64 ^ ((set >> 64) as u64).wrapping_mul(0x9E37_79B1);
        scramble(folded) as usize & (self.slots.len() - 1)
    }
}

/// Hashes `value` in O(1) time, so that any few bits of the result can index a hash table. The hash
/// is deterministic, and is not collision-resistant.
///
/// ```
/// use bitsolve::memo::scramble;
///
/// assert_ne!(scramble(1 << 40) % 256, scramble(2 << 40) % 256);
/// ```
#[inline]
#[must_use]
pub fn scramble(value: u64) -> u64 {
    // The multiplier is 2^64 divided by the golden ratio, as in Fibonacci hashing.
    let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn empty_table_has_no_entries() {
        assert!((0..5000).all(|set| Memo::default().get(set).is_none()));
    }

    /// The empty set with the value 0 is the base case of a bitmask DP.
    #[test]
    fn all_zero_entry_is_stored_and_growth_creates_no_entry() {
        let mut memo = Memo::default();
        for _ in 0..MAX_SLOTS {
            memo.insert(0b110, 1);
            assert_eq!((memo.get(0), memo.get(1)), (None, None));
        }
        for mut memo in [Memo::default(), memo] {
            memo.insert(0, 0);
            assert_eq!(memo.get(0), Some(0));
        }
    }

    #[test]
    fn growth_keeps_entries_and_eviction_leaves_no_stale_value() {
        let mut memo = Memo::default();
        let mut expected = HashMap::new();
        let count_retained = |memo: &Memo, expected: &HashMap<u128, usize>| {
            let retained = expected
                .iter()
                .filter_map(|(&set, &expected_value)| Some((memo.get(set)?, expected_value)));
            retained.inspect(|(value, expected_value)| assert_eq!(value, expected_value)).count()
        };
        for step in 0..4 * MAX_SLOTS {
            // Keys recur with other values, and differ in both 64-bit halves.
            let set = u128::from(scramble(step as u64) % 400_000 + 1) * (1 << 100 | 1);
            let count_before =
                (step + 1).is_power_of_two().then(|| count_retained(&memo, &expected));
            memo.insert(set, step % 256);
            expected.insert(set, step % 256);
            assert_eq!(memo.get(set), Some(step % 256));
            assert!(count_before
                .is_none_or(|count_before| count_retained(&memo, &expected) >= count_before));
        }
        assert_eq!(memo.slots.len(), MAX_SLOTS);
        assert!((MAX_SLOTS / 2..expected.len()).contains(&count_retained(&memo, &expected)));
    }

    /// There are far more keys than slots, so every key collides with others.
    #[test]
    fn colliding_keys_are_distinguished_at_every_bit() {
        for shift in (0..=108).step_by(6) {
            let mut memo = Memo::default();
            let make_key = |bits: u128| bits << shift ^ 1 << 119;
            for bits in 0..200 {
                memo.insert(make_key(bits), bits as usize + 56);
                assert_eq!(memo.get(make_key(bits)), Some(bits as usize + 56));
            }
            for bits in 0..1 << 12 {
                let value = memo.get(make_key(bits));
                assert!(value.is_none() || value == Some(bits as usize + 56), "shift {shift}");
            }
        }
    }

    #[test]
    #[should_panic = "must fit"]
    fn key_must_fit_120_bits() {
        Memo::default().insert(1 << 120, 0);
    }

    #[test]
    #[should_panic = "must fit"]
    fn value_must_fit_8_bits() {
        Memo::default().insert(1, 256);
    }
}
