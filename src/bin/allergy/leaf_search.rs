//! A search without bounds for the last few dishes of a menu. These subtrees are so small that dual
//! prices and a transposition table would cost more than they save.
//!
//! The last dish must cover every remaining friend, so it is in the intersection of their sets of
//! dishes. If that has no allowed dish, the search skips its loop over the last dish. This test is
//! its most frequent operation, so the intersection is looked up for eight friends at a time, by the
//! [method of Four Russians].
//!
//! [method of Four Russians]: https://en.wikipedia.org/wiki/Method_of_Four_Russians

use super::{Dishes, Friends, Party, MAX_COUNT};
use bitsolve::bits::Mask;

/// The maximum budget that the leaf search handles. With 2 or 4, hard parties take longer.
pub const MAX_LEAF_BUDGET: usize = 3;

/// The number of friends in one lookup table: one byte of a set.
const FRIENDS_PER_TABLE: usize = 8;

pub struct LeafSearch<'a> {
    party: &'a Party,
    /// One table for each eight friends, which maps a subset of them to the dishes that all of them
    /// can eat.
    common_dishes: [[Dishes; 1 << FRIENDS_PER_TABLE]; MAX_COUNT / FRIENDS_PER_TABLE],
}

impl<'a> LeafSearch<'a> {
    pub fn new(party: &'a Party) -> LeafSearch<'a> {
        let mut common_dishes =
            [[Dishes::MAX; 1 << FRIENDS_PER_TABLE]; MAX_COUNT / FRIENDS_PER_TABLE];
        for friend in party.all_friends().members() {
            let table = &mut common_dishes[friend / FRIENDS_PER_TABLE];
            // Each subset that contains this friend is an earlier subset plus one bit.
            let bit = 1 << (friend % FRIENDS_PER_TABLE);
            for subset in 0..bit {
                table[bit + subset] = table[subset] & party.edible[friend];
            }
        }
        LeafSearch { party, common_dishes }
    }

    /// Returns the dishes that all of `friends` can eat.
    pub fn find_common_dishes(&self, friends: Friends) -> Dishes {
        let mut dishes = Dishes::MAX;
        for (table, subset) in self.common_dishes.iter().zip(friends.to_le_bytes()) {
            dishes &= table[usize::from(subset)];
        }
        dishes
    }

    /// Returns at most `budget` of the `allowed` dishes that cover `uncovered`, if such a set
    /// exists.
    pub fn find_cover(
        &self,
        uncovered: Friends,
        mut allowed: Dishes,
        budget: usize,
    ) -> Option<Dishes> {
        if uncovered == 0 {
            return Some(0);
        }
        if budget == 0 {
            return None;
        }
        // Some dish must cover the first friend. Selecting the most constrained one would cost more
        // than it saves.
        for dish in (self.party.edible[uncovered.lowest()] & allowed).members() {
            allowed = allowed.without(dish);
            let remaining = uncovered & !self.party.eaters[dish];
            // If the budget allows only one more dish, that dish must cover all remaining friends.
            if budget == 2 && remaining != 0 && self.find_common_dishes(remaining) & allowed == 0 {
                continue;
            }
            if let Some(menu) = self.find_cover(remaining, allowed, budget - 1) {
                return Some(menu.with(dish));
            }
        }
        None
    }
}
