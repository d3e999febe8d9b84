//! A [branch and bound] search for a minimum menu. Each menu that it finds sets the next budget,
//! one dish lower. (Increasing the budget from 0 would have to refute every small budget, not only
//! the last.)
//!
//! Each node selects the uncovered friend with the fewest allowed dishes, and branches on those
//! dishes, the one that covers the most friends first. These rules prune the search:
//!
//! - *Dual bound.* The budget minus the sum of the prices is the *slack*, which must not be
//!   negative. A dish whose reduced cost exceeds the slack is excluded. See `lagrangian`.
//! - *Components.* Each *connected component* of friends needs an integer number of dishes. So once
//!   a subtree has grown large, the prices of each component are rounded up separately.
//! - *Exclusion.* Once the branch on a dish has failed, every menu with that dish has been
//!   searched, so later branches exclude it.
//! - *Dominance.* A dish whose uncovered eaters are a subset of an excluded dish's must fail too.
//! - *Memoization.* Different dishes often leave the same friends uncovered, so a [transposition
//!   table] stores a budget that is infeasible for them.
//!
//! `leaf_search` selects the last three dishes, without prices or memoization.
//!
//! The table's key omits the excluded dishes, although they may differ on the next visit. That is
//! sound, because an exclusion never removes a solution:
//!
//! 1. Each rule excludes a dish only after proving that no menu with it covers the uncovered
//!    friends within the budget.
//! 2. That remains true in the subtree. A menu with that dish for the friends who are still
//!    uncovered, plus the dishes chosen since the exclusion, would be such a menu.
//! 3. The only other dishes that are not allowed are those already chosen, which cover no remaining
//!    friend.
//!
//! So a failed node proves that no menu at all covers those friends within that budget, wherever
//! else the search reaches them.
//!
//! [branch and bound]: https://en.wikipedia.org/wiki/Branch_and_bound
//! [transposition table]: https://en.wikipedia.org/wiki/Transposition_table

use super::lagrangian::Prices;
use super::leaf_search::{LeafSearch, MAX_LEAF_BUDGET};
use super::{Dishes, Friends, Party, MAX_COUNT};
use bitsolve::bits::Mask;
use bitsolve::memo::Memo;

/// Reoptimizing the prices costs as much as a few dozen nodes, so it waits until a subtree has this
/// many.
const NODES_BEFORE_REOPTIMIZATION: usize = 200;

/// Returns a minimum menu for `party`, in which every friend must be able to eat some dish.
pub fn find_min_menu(party: &Party) -> Dishes {
    find_min_menu_with(party, NODES_BEFORE_REOPTIMIZATION)
}

/// Like `find_min_menu`, but with the threshold as a parameter. It does not affect the menu's size,
/// so tests lower it to exercise the reoptimization.
pub fn find_min_menu_with(party: &Party, nodes_before_reoptimization: usize) -> Dishes {
    let mut search = Search {
        party,
        leaf_search: LeafSearch::new(party),
        neighbors: party.edible.map(|dishes| party.collect_eaters(dishes)),
        infeasible_budgets: Memo::default(),
        node_count: 0,
        nodes_before_reoptimization,
    };
    let prices = Prices::from_equal_shares(party);
    // The initial solution has every dish that some friend can eat.
    let mut best = party.collect_edible_dishes(party.all_friends());
    while let Some(budget) = best.size().checked_sub(1) {
        match search.find_cover(party.all_friends(), Dishes::MAX, budget, prices) {
            Some(smaller_menu) => best = smaller_menu,
            None => break,
        }
    }
    best
}

struct Search<'a> {
    party: &'a Party,
    leaf_search: LeafSearch<'a>,
    /// For each friend, the friends who share a dish with them.
    neighbors: [Friends; MAX_COUNT],
    /// Maps a set of friends to a budget that is too small to cover them.
    infeasible_budgets: Memo,
    node_count: usize,
    nodes_before_reoptimization: usize,
}

impl Search<'_> {
    /// Returns at most `budget` of the `allowed` dishes that cover `uncovered`, if such a set
    /// exists.
    fn find_cover(
        &mut self,
        uncovered: Friends,
        mut allowed: Dishes,
        budget: usize,
        mut prices: Prices,
    ) -> Option<Dishes> {
        let party = self.party;
        let Party { eaters, edible, .. } = party;
        if uncovered == 0 {
            return Some(0);
        }
        if self
            .infeasible_budgets
            .get(uncovered.into())
            .is_some_and(|infeasible_budget| budget <= infeasible_budget)
        {
            return None;
        }
        self.node_count += 1;
        prices.run_dual_ascent(party, uncovered, allowed).ok()?;
        allowed = prices.filter_by_reduced_cost(allowed, budget)?;

        // Some dish must cover the selected friend, so branch on each of their dishes.
        let branch_dishes = edible[self.select_most_constrained_friend(uncovered, allowed)?];
        let mut reoptimization_node = self.node_count + self.nodes_before_reoptimization;
        let count_covered = |&dish: &usize| (eaters[dish] & uncovered).size();
        while let Some(dish) = (branch_dishes & allowed).members().max_by_key(count_covered) {
            let covered = eaters[dish] & uncovered;
            // The excluded dishes that also cover all of these friends.
            let dominators = self.leaf_search.find_common_dishes(covered) & !allowed;
            allowed = allowed.without(dish);
            if dominators == 0 {
                let menu = if budget - 1 <= MAX_LEAF_BUDGET {
                    self.leaf_search.find_cover(uncovered & !covered, allowed, budget - 1)
                } else {
                    let child_prices = prices.remove_friends(party, covered, allowed);
                    self.find_cover(uncovered & !covered, allowed, budget - 1, child_prices)
                };
                if let Some(menu) = menu {
                    return Some(menu.with(dish));
                }
            }
            // The subtree has grown large, so tighter prices may prune the remaining branches.
            if self.node_count >= reoptimization_node && branch_dishes & allowed != 0 {
                reoptimization_node = usize::MAX;
                prices.reoptimize(party, uncovered, allowed);
                allowed = prices.filter_by_reduced_cost(allowed, budget).unwrap_or(0);
                if prices.bound_by_components(party, uncovered, allowed) > budget {
                    break;
                }
            }
        }
        self.infeasible_budgets.insert(uncovered.into(), budget);
        None
    }

    /// Returns the friend in `uncovered` with the fewest `allowed` dishes. Ties go to the friend
    /// with the fewest uncovered neighbors, who is adjacent to those just covered. So the search
    /// finishes one part of a sparse party before it starts another, which makes transposition
    /// table hits frequent.
    fn select_most_constrained_friend(&self, uncovered: Friends, allowed: Dishes) -> Option<usize> {
        let mut min_count = usize::MAX;
        let mut tied = Friends::EMPTY;
        for friend in uncovered.members() {
            let dish_count = (self.party.edible[friend] & allowed).size();
            if dish_count < min_count {
                min_count = dish_count;
                tied = Friends::EMPTY;
            }
            if dish_count == min_count {
                tied = tied.with(friend);
            }
        }
        tied.members().min_by_key(|&friend| (self.neighbors[friend] & uncovered).size())
    }
}
