//! A lower bound on the size of a menu, by [Lagrangian relaxation]: the constraint "every friend is
//! covered" is replaced by a dual price for each friend.
//!
//! A dish's [reduced cost] is its cost minus the prices of its eaters. Prices are *dual feasible*
//! if no price and no reduced cost is negative. A menu pays each friend's price at least once, so it
//! costs at least the sum of all prices plus the reduced costs of its dishes.
//!
//! Any dual feasible prices give a valid bound, and a higher sum gives a tighter one. Most prices
//! come from *dual ascent*: increase one price at a time, until one of that friend's dishes has a
//! reduced cost of 0. Covering a friend removes their price, which lets others increase. That is
//! cheap, but it never decreases one price so that two others can increase. The slower [method of
//! multipliers] does. The section on linear programming in `docs/techniques.md` introduces these
//! terms.
//!
//! [Lagrangian relaxation]: https://en.wikipedia.org/wiki/Lagrangian_relaxation
//! [reduced cost]: https://en.wikipedia.org/wiki/Reduced_cost
//! [method of multipliers]: https://en.wikipedia.org/wiki/Augmented_Lagrangian_method

use super::{Dishes, Friends, Party, MAX_COUNT};
use bitsolve::bits::Mask;
use bitsolve::multipliers::{improve, Rule};

/// The fixed-point value of 1. Prices are integers, so the bound is exact. This value fits a byte,
/// and most small integers divide it.
const DISH_COST: u8 = 252;
/// The method of multipliers is warm-started from the current prices, so a few iterations suffice.
const MULTIPLIER_ITERATIONS: usize = 10;
/// A lower price is usually a rounding residue. It adds little to a component, but may connect two.
const MIN_COMPONENT_PRICE: u8 = DISH_COST / 16;

/// The error when an uncovered friend has no allowed dish.
pub struct Infeasible;

/// A dual feasible solution.
#[derive(Clone, Copy)]
pub struct Prices {
    friend_prices: [u8; MAX_COUNT],
    /// The reduced cost of each dish. It is maintained only for the allowed dishes.
    reduced_cost: [u8; MAX_COUNT],
    /// The dishes with a reduced cost of 0. The prices of their eaters cannot increase.
    tight: Dishes,
    /// The sum of the prices of the uncovered friends.
    total: usize,
}

impl Prices {
    const ZERO: Prices = Prices {
        friend_prices: [0; MAX_COUNT],
        reduced_cost: [DISH_COST; MAX_COUNT],
        tight: 0,
        total: 0,
    };

    /// Prices each friend at an equal share of their largest dish, which is always dual feasible.
    pub fn from_equal_shares(party: &Party) -> Prices {
        let mut prices = Prices::ZERO;
        let sizes = party.eaters.map(|eaters| eaters.size() as u8);
        for friend in party.all_friends().members() {
            let dishes = party.edible[friend];
            let max_size = dishes.members().map(|dish| sizes[dish]).fold(1, u8::max);
            prices.increase_price(friend, dishes, DISH_COST / max_size);
        }
        prices
    }

    /// Increases the price of each friend in `uncovered` as far as the `allowed` dishes permit.
    pub fn run_dual_ascent(
        &mut self,
        party: &Party,
        uncovered: Friends,
        allowed: Dishes,
    ) -> Result<(), Infeasible> {
        for friend in (uncovered & !party.collect_eaters(self.tight & allowed)).members() {
            let dishes = party.edible[friend] & allowed;
            if dishes & self.tight == 0 {
                self.increase_price(
                    friend,
                    dishes,
                    self.find_min_reduced_cost(dishes).ok_or(Infeasible)?,
                );
            }
        }
        Ok(())
    }

    /// Replaces the prices by those from the method of multipliers, if their sum is higher.
    pub fn reoptimize(&mut self, party: &Party, uncovered: Friends, allowed: Dishes) {
        let mut estimate = self.friend_prices.map(|price| f32::from(price) / f32::from(DISH_COST));
        let eaters = allowed.members().map(|dish| party.eaters[dish] & uncovered);
        improve(&mut estimate, eaters, Rule::AtLeastOnce, MULTIPLIER_ITERATIONS);
        // The estimate may be dual infeasible, so each price is capped at the minimum reduced cost.
        let mut new_prices = Prices::ZERO;
        for friend in uncovered.members() {
            let dishes = party.edible[friend] & allowed;
            let target_price = (estimate[friend] * f32::from(DISH_COST)) as u8;
            new_prices.increase_price(
                friend,
                dishes,
                target_price.min(new_prices.find_min_reduced_cost(dishes).unwrap_or(0)),
            );
        }
        if new_prices.run_dual_ascent(party, uncovered, allowed).is_ok()
            && new_prices.total > self.total
        {
            *self = new_prices;
        }
    }

    /// Returns a lower bound that can exceed the rounded total. Components that share no dish are
    /// rounded up separately: two components of 2.5 each need 3 + 3 dishes, not 5.
    pub fn bound_by_components(&self, party: &Party, uncovered: Friends, allowed: Dishes) -> usize {
        let is_significant = |&friend: &usize| self.friend_prices[friend] >= MIN_COMPONENT_PRICE;
        let mut unvisited = Friends::of(uncovered.members().filter(is_significant));
        let mut dish_count = 0;
        while unvisited != 0 {
            let component = party.find_component(unvisited.lowest(), unvisited, allowed);
            let component_total: usize =
                component.members().map(|friend| usize::from(self.friend_prices[friend])).sum();
            // Ceiling division.
            dish_count += (component_total + usize::from(DISH_COST - 1)) / usize::from(DISH_COST);
            unvisited &= !component;
        }
        dish_count
    }

    /// Returns the minimum reduced cost among `dishes`, or `None` if the set is empty.
    fn find_min_reduced_cost(&self, dishes: Dishes) -> Option<u8> {
        dishes.members().map(|dish| self.reduced_cost[dish]).min()
    }

    /// Adds `amount` to the price of `friend`, whose allowed dishes are `dishes`.
    fn increase_price(&mut self, friend: usize, dishes: Dishes, amount: u8) {
        self.friend_prices[friend] += amount;
        self.total += usize::from(amount);
        for dish in dishes.members() {
            self.reduced_cost[dish] -= amount;
            self.tight |= Dishes::from(self.reduced_cost[dish] == 0) << dish;
        }
    }

    /// Returns the prices without those of the friends in `covered`.
    pub fn remove_friends(mut self, party: &Party, covered: Friends, allowed: Dishes) -> Prices {
        for friend in covered.members() {
            let price = self.friend_prices[friend];
            if price > 0 {
                self.total -= usize::from(price);
                self.tight &= !party.edible[friend];
                for dish in (party.edible[friend] & allowed).members() {
                    self.reduced_cost[dish] += price;
                }
            }
        }
        self
    }

    /// Returns the `allowed` dishes whose reduced cost is within the slack of `budget`, or `None`
    /// if the bound exceeds `budget`. This is reduced-cost fixing.
    pub fn filter_by_reduced_cost(&self, allowed: Dishes, budget: usize) -> Option<Dishes> {
        let slack = (budget * usize::from(DISH_COST)).checked_sub(self.total)?;
        // No reduced cost exceeds the cost of a dish.
        if slack >= DISH_COST.into() {
            return Some(allowed);
        }
        let is_within_slack = |dish: usize| usize::from(self.reduced_cost[dish]) <= slack;
        Some(
            allowed
                .members()
                .fold(0, |dishes, dish| dishes | Dishes::from(is_within_slack(dish)) << dish),
        )
    }
}
