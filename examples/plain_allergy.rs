//! Algospot ALLERGY, by the plain method: cook as few dishes as possible so that every friend can
//! eat one.
//!
//! Some dish must cover the next uncovered friend, so branch on each of their dishes, and backtrack
//! once the menu is as large as the best so far. Two ordering heuristics make that fast. The friend
//! with the fewest dishes comes first, which keeps the branching factor low near the root. The
//! largest dish comes first, which finds a small menu early, and that prunes the rest.

use bitsolve::bits::Mask;
use itertools::Itertools;
use proconio::input;
use std::cmp::Reverse;

/// A set of friends, by their index in the input.
type Friends = u64;

fn main() {
    input! { case_count: usize }
    for _ in 0..case_count {
        input! {
            friend_count: usize,
            dish_count: usize,
            names: [String; friend_count],
            dishes: [[String]; dish_count],
        }
        assert!(friend_count <= 64, "the friends must fit a u64");
        let find_eaters = |dish: &Vec<String>| {
            Friends::of((0..friend_count).filter(|&friend| dish.contains(&names[friend])))
        };
        println!("{}", count_min_dishes(friend_count, dishes.iter().map(find_eaters).collect()));
    }
}

fn count_min_dishes(friend_count: usize, mut dishes: Vec<Friends>) -> usize {
    dishes.sort_by_key(|eaters| Reverse(eaters.size()));
    let list_dishes = |friend| dishes.iter().copied().filter(|dish| dish.has(friend)).collect_vec();
    let mut queue = (0..friend_count).map(|friend| (friend, list_dishes(friend))).collect_vec();
    queue.sort_by_key(|(_, dishes)| dishes.len());
    let mut best_count = dishes.len();
    search(&queue, Friends::below(friend_count), 0, &mut best_count);
    best_count
}

/// Covers the friends in `uncovered`, and updates `best_count`. `queue` lists friends with their
/// dishes, the most constrained first. All friends before it are covered.
fn search(
    queue: &[(usize, Vec<Friends>)],
    uncovered: Friends,
    dish_count: usize,
    best_count: &mut usize,
) {
    let Some(index) = queue.iter().position(|(friend, _)| uncovered.has(*friend)) else {
        *best_count = dish_count;
        return;
    };
    for eaters in &queue[index].1 {
        if dish_count + 1 >= *best_count {
            return;
        }
        search(&queue[index + 1..], uncovered & !eaters, dish_count + 1, best_count);
    }
}
