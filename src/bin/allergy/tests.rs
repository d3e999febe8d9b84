//! Tests the bounds and the searches against an enumeration of every menu of a small party.

use super::lagrangian::Prices;
use super::leaf_search::LeafSearch;
use super::search::find_min_menu_with;
use super::{Dishes, Friends, Party, MAX_COUNT};
use bitsolve::bits::{submasks, Mask};
use fastrand::Rng;

const FRIEND_COUNT: usize = 12;
const DISH_COUNT: usize = 10;

/// After any sequence of price updates, a menu and all its dishes must remain within a budget of
/// its own size.
#[test]
fn bounds_never_exclude_a_feasible_menu() {
    let mut tight_count = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut eaters = [0; MAX_COUNT];
        for friend in (0..FRIEND_COUNT).cycle().take(FRIEND_COUNT * rng.usize(1..=4)) {
            eaters[rng.usize(..DISH_COUNT)] |= 1 << friend;
        }
        let party = Party::new(vec![String::new(); FRIEND_COUNT], eaters);
        let mut uncovered = party.all_friends();
        let mut allowed = Dishes::below(DISH_COUNT);
        let mut prices = Prices::from_equal_shares(&party);
        while prices.run_dual_ascent(&party, uncovered, allowed).is_ok() && uncovered != 0 {
            if rng.bool() {
                prices.reoptimize(&party, uncovered, allowed);
            }
            for menu in
                submasks(allowed).filter(|&menu| uncovered.is_subset_of(party.collect_eaters(menu)))
            {
                let remaining_dishes = prices.filter_by_reduced_cost(allowed, menu.size());
                assert!(
                    remaining_dishes.is_some_and(|dishes| menu.is_subset_of(dishes)),
                    "seed {seed}"
                );
                let component_bound = prices.bound_by_components(&party, uncovered, allowed);
                assert!(component_bound <= menu.size(), "seed {seed}");
                tight_count +=
                    usize::from(prices.filter_by_reduced_cost(allowed, menu.size() - 1).is_none());
            }
            // Choose a dish, or exclude it.
            let dish = allowed.lowest();
            let covered = if rng.bool() { eaters[dish] & uncovered } else { 0 };
            uncovered &= !covered;
            allowed = allowed.without(dish);
            prices = prices.remove_friends(&party, covered, allowed);
        }
    }
    assert!(tight_count > 1000, "the bound was tight only {tight_count} times");
}

#[test]
fn each_component_is_rounded_up() {
    // Two triangles of friends, each with a total price of 1.5, and a dish that connects them.
    let mut eaters = [0; MAX_COUNT];
    let triangles = [0b011, 0b101, 0b110, 0b011 << 3, 0b101 << 3, 0b110 << 3];
    eaters[..6].copy_from_slice(&triangles);
    eaters[6] = 0b001_100;
    let party = Party::new(vec![String::new(); 6], eaters);
    let prices = Prices::from_equal_shares(&party);
    assert_eq!(prices.bound_by_components(&party, party.all_friends(), Dishes::below(6)), 4);
    assert_eq!(prices.bound_by_components(&party, party.all_friends(), Dishes::below(7)), 3);
}

/// Generates a party in which each friend eats a few of `dishes`, so that most menus exceed the
/// leaf search's budget.
fn generate_party(rng: &mut Rng, friend_count: usize, dishes: Dishes) -> Party {
    let mut eaters = [0; MAX_COUNT];
    let dishes_per_friend = rng.usize(2..=4);
    // The first few friends eat the same dishes, so that some sets of friends differ only in their
    // high bits.
    let identical_count = rng.usize(..friend_count);
    let mut edible = Vec::new();
    for friend in 0..friend_count {
        if friend == 0 || friend > identical_count {
            edible = rng.choose_multiple(dishes.members(), dishes_per_friend);
        }
        for &dish in &edible {
            eaters[dish] |= 1 << friend;
        }
    }
    Party::new(vec![String::new(); friend_count], eaters)
}

fn solve_naive(party: &Party, uncovered: Friends, allowed: Dishes) -> Option<usize> {
    let menus =
        submasks(allowed).filter(|&menu| uncovered.is_subset_of(party.collect_eaters(menu)));
    menus.map(Mask::size).min()
}

#[test]
fn search_matches_brute_force_at_any_reoptimization_threshold() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let dishes = Dishes::of(rng.choose_multiple(0..MAX_COUNT, 12));
        let friend_count = rng.usize(1..=MAX_COUNT);
        let party = generate_party(&mut rng, friend_count, dishes);
        let min_count = solve_naive(&party, party.all_friends(), dishes);
        for nodes_before_reoptimization in [0, 3, 1000] {
            let menu = find_min_menu_with(&party, nodes_before_reoptimization);
            assert_eq!(party.collect_eaters(menu), party.all_friends(), "seed {seed}");
            assert_eq!(Some(menu.size()), min_count, "seed {seed}");
        }
    }
}

/// Several clusters of friends share no dish, so the optimum is the sum of theirs. Such menus are
/// large enough for the component bound to run deep in the search, where some friends are covered.
#[test]
fn search_matches_brute_force_on_disconnected_parties() {
    const CLUSTER_SIZE: usize = 8;
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let cluster_count = rng.usize(2..=5);
        let clusters =
            (0..cluster_count).map(|index| u64::below(CLUSTER_SIZE) << (index * CLUSTER_SIZE));
        let mut eaters = [0; MAX_COUNT];
        for cluster in clusters.clone() {
            for friend in cluster.members() {
                for dish in rng.choose_multiple(cluster.members(), 2) {
                    eaters[dish] = eaters[dish].with(friend);
                }
            }
        }
        let party = Party::new(vec![String::new(); cluster_count * CLUSTER_SIZE], eaters);
        let expected_size = clusters.map(|cluster| solve_naive(&party, cluster, cluster)).sum();
        for nodes_before_reoptimization in [0, 3] {
            let menu = find_min_menu_with(&party, nodes_before_reoptimization);
            assert_eq!(party.collect_eaters(menu), party.all_friends(), "seed {seed}");
            assert_eq!(Some(menu.size()), expected_size, "seed {seed}");
        }
    }
}

#[test]
fn leaf_search_matches_brute_force() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let dishes = Dishes::of(rng.choose_multiple(0..MAX_COUNT, 8));
        let party = generate_party(&mut rng, MAX_COUNT, dishes);
        let leaf_search = LeafSearch::new(&party);
        let uncovered = Friends::of(rng.choose_multiple(0..MAX_COUNT, seed as usize % 10));
        let allowed = dishes.without(dishes.lowest());
        let min_count = solve_naive(&party, uncovered, allowed);
        for budget in 0..5 {
            let menu = leaf_search.find_cover(uncovered, allowed, budget);
            assert_eq!(menu.is_some(), min_count.is_some_and(|size| size <= budget), "seed {seed}");
            if let Some(menu) = menu {
                assert!(menu.size() <= budget && menu.is_subset_of(allowed), "seed {seed}");
                assert!(uncovered.is_subset_of(party.collect_eaters(menu)), "seed {seed}");
            }
        }
    }
}
