//! [Algospot ALLERGY](https://algospot.com/judge/problem/read/ALLERGY), 알러지가 심한 친구들: cook as few
//! dishes as possible so that every friend can eat at least one. This is minimum [set cover]: a
//! dish *covers* the friends who can eat it, and a *menu* is a set of dishes.
//!
//! **The plain method** selects the uncovered friend with the fewest dishes, branches on those
//! dishes, and backtracks once the menu is as large as the best one known. That is fast on random
//! parties. But it has no lower bound, so it takes seconds when all 50 friends have equally many
//! dishes.
//!
//! **The key idea** is a lower bound from linear programming duality. Give each uncovered friend a
//! *dual price* of at least 0, such that the prices of any one dish's eaters sum to at most 1. Every
//! friend must be covered, so no menu is smaller than the sum of all prices. The module `lagrangian`
//! computes such prices, `search` decides "do k dishes suffice?" for descending k, and `leaf_search`
//! selects the last three dishes.
//!
//! **The complexity** is O(2^m × n × m) for each k in the worst case, with n friends and m dishes.
//! The bound prunes nearly all of that.
//!
//! [set cover]: https://en.wikipedia.org/wiki/Set_cover_problem

mod lagrangian;
mod leaf_search;
mod search;

use bitsolve::bits::Mask;
use bitsolve::input::{number, quoted, token, Input};
use bitsolve::program::{Cases, NoAnswer, Program};
use itertools::Itertools;
use proconio::input;
use std::collections::HashMap;

const HELP: &str = "\
Algospot ALLERGY: the fewest dishes such that every friend can eat one.

Input: T, then for each case: n m (up to 64 each), n names, and m dishes.
A dish is a count, and then the names of the friends who can eat it.";

fn main() {
    Program {
        name: "allergy",
        help: HELP,
        cases: Cases::Counted,
        parse,
        solve,
        answer: |_, menu| menu.size().to_string(),
        explain,
    }
    .run();
}

/// The maximum number of friends, and of dishes: one for each bit of a `u64`.
const MAX_COUNT: usize = 64;
/// A dish may list a friend more than once, so this limit only rejects an implausible count.
const MAX_NAMES_PER_DISH: usize = 1_000_000;

/// A set of friends, by their index in the input.
type Friends = u64;
/// A set of dishes, by their index in the input.
type Dishes = u64;

/// The incidence matrix of friends and dishes, stored by row and by column.
pub struct Party {
    names: Vec<String>,
    /// The friends who can eat each dish.
    eaters: [Friends; MAX_COUNT],
    /// The dishes that each friend can eat.
    edible: [Dishes; MAX_COUNT],
}

fn parse(input: &mut Input) -> Party {
    input! {
        from &mut *input,
        friend_count: with number("the number of friends", 0..=MAX_COUNT),
        dish_count: with number("the number of dishes", 0..=MAX_COUNT),
    }
    let mut index_by_name = HashMap::with_capacity(friend_count);
    for friend in 0..friend_count {
        let new_name_reader = token(
            || "a name that no other friend has".to_string(),
            |name| (!index_by_name.contains_key(name)).then(|| name.to_string()),
        );
        input! { from &mut *input, name: with new_name_reader }
        index_by_name.insert(name, friend);
    }
    let known_name_reader = token(
        || "the name of a listed friend".to_string(),
        |name| index_by_name.get(name).copied(),
    );
    let mut eaters = [0; MAX_COUNT];
    for eaters in &mut eaters[..dish_count] {
        input! {
            from &mut *input,
            eater_count: with number("a dish's number of eaters", 0..=MAX_NAMES_PER_DISH),
        }
        for _ in 0..eater_count {
            input! { from &mut *input, friend: with known_name_reader }
            *eaters = eaters.with(friend);
        }
    }
    let mut names = vec![String::new(); friend_count];
    for (name, friend) in index_by_name {
        names[friend] = name;
    }
    Party::new(names, eaters)
}

impl Party {
    fn new(names: Vec<String>, eaters: [Friends; MAX_COUNT]) -> Party {
        let mut edible = [0; MAX_COUNT];
        for (dish, eaters) in eaters.iter().enumerate() {
            for friend in eaters.members() {
                edible[friend] = edible[friend].with(dish);
            }
        }
        Party { names, eaters, edible }
    }

    fn all_friends(&self) -> Friends {
        Friends::below(self.names.len())
    }

    /// Returns the friends who can eat at least one of `dishes`.
    fn collect_eaters(&self, dishes: Dishes) -> Friends {
        dishes.members().fold(0, |covered, dish| covered | self.eaters[dish])
    }

    /// Returns the dishes that at least one of `friends` can eat.
    fn collect_edible_dishes(&self, friends: Friends) -> Dishes {
        friends.members().fold(0, |dishes, friend| dishes | self.edible[friend])
    }

    /// Returns the connected component of the friend `first` within `candidates`. Two friends are
    /// adjacent if they share one of the `allowed` dishes.
    fn find_component(&self, first: usize, candidates: Friends, allowed: Dishes) -> Friends {
        let mut component = Friends::only(first);
        let mut frontier = component;
        while frontier != 0 {
            frontier = self.collect_eaters(self.collect_edible_dishes(frontier) & allowed)
                & candidates
                & !component;
            component |= frontier;
        }
        component
    }
}

fn solve(party: &Party) -> Result<Dishes, NoAnswer> {
    match party.all_friends().members().find(|&friend| party.edible[friend] == 0) {
        Some(friend) => Err(NoAnswer {
            expected: "a dish for every friend",
            found: format!("none for {}", quoted(&party.names[friend])),
        }),
        None => Ok(search::find_min_menu(party)),
    }
}

fn explain(party: &Party, menu: &Dishes) -> String {
    let mut lines = menu.members().map(|dish| {
        let eaters = party.eaters[dish].members().map(|friend| &party.names[friend]).join(" ");
        format!("Cook dish {:2} for: {eaters}\n", dish + 1)
    });
    lines.join("") + "Everyone can eat, and no shorter menu does that."
}

#[cfg(test)]
mod tests;
