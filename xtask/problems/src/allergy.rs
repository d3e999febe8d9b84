//! The specification of Algospot ALLERGY.

use crate::case::{Case, WorkloadGenerator};
use crate::rng::SizedRng;
use crate::shrink::{clone_with, remove_chunks};
use crate::tokens::{extract_integers, Tokens};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use judge::limits::Limits;
use std::fmt;

/// The statement's maximum for both the friend count and the dish count.
const MAX_COUNT: usize = 50;

#[derive(Clone)]
pub struct Party {
    pub names: Vec<String>,
    /// The eaters of each dish, as indices into `names`.
    pub dishes: Vec<Vec<usize>>,
}

impl fmt::Display for Party {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}\n{}", self.names.len(), self.dishes.len(), self.names.join(" "))?;
        for dish in &self.dishes {
            write!(formatter, "\n{}", dish.len())?;
            dish.iter().try_for_each(|&friend| write!(formatter, " {}", self.names[friend]))?;
        }
        Ok(())
    }
}

impl Party {
    /// Builds a party from `dishes` with random names and order. A friend with no dish is added to
    /// a random one.
    fn from_dishes(rng: &mut SizedRng, friend_count: usize, mut dishes: Vec<Vec<usize>>) -> Party {
        // A small alphabet produces names with common prefixes, and names that recur between cases.
        let (last_letter, lengths) =
            rng.choose(&[('z', 1..=2), ('z', 3..=10), ('b', 1..=10), ('b', 10..=10)]);
        let generate_name =
            || (0..rng.usize(lengths.clone())).map(|_| rng.char('a'..=last_letter)).collect();
        let names = std::iter::repeat_with(generate_name).unique().take(friend_count).collect();
        for friend in 0..friend_count {
            if !dishes.iter().any(|dish| dish.contains(&friend)) {
                let dish = rng.usize(..dishes.len());
                dishes[dish].push(friend);
            }
        }
        let renumbered = rng.sample_distinct(friend_count, friend_count);
        for dish in &mut dishes {
            for friend in dish.iter_mut() {
                *friend = renumbered[*friend];
            }
            rng.shuffle(dish);
        }
        rng.shuffle(&mut dishes);
        Party { names, dishes }
    }

    pub fn generate_random(
        rng: &mut SizedRng,
        friend_count: usize,
        dish_count: usize,
        density: f64,
    ) -> Party {
        let dishes = rng.generate_vec(dish_count, |rng| {
            (0..friend_count).filter(|_| rng.gen_bool(density)).collect()
        });
        Party::from_dishes(rng, friend_count, dishes)
    }

    /// Generates a nearly regular incidence graph, in which degree gives a branching heuristic no
    /// information.
    pub fn generate_regular(rng: &mut SizedRng, size: usize) -> Party {
        let count = rng.usize(2..=8);
        let permutations = rng.generate_vec(count, |rng| rng.sample_distinct(size, size));
        Party::from_dishes(
            rng,
            size,
            (0..size)
                .map(|dish| {
                    permutations.iter().map(|permutation| permutation[dish]).unique().collect()
                })
                .collect(),
        )
    }

    /// Generates a circulant instance: each dish is one pattern of friends, shifted cyclically.
    pub fn generate_cyclic(rng: &mut SizedRng, size: usize) -> Party {
        let count = rng.usize(3..=8);
        let pattern = rng.sample_distinct(count, size);
        Party::from_dishes(
            rng,
            size,
            (0..size)
                .map(|shift| pattern.iter().map(|offset| (offset + shift) % size).collect())
                .collect(),
        )
    }

    /// Generates a few dishes that partition the friends, among random ones that have `extra_size`
    /// more eaters.
    pub fn generate_with_distractors(
        rng: &mut SizedRng,
        friend_count: usize,
        dish_count: usize,
        extra_size: usize,
    ) -> Party {
        let part_count = rng.usize(2..=5).min(dish_count);
        let mut dishes = (0..part_count)
            .map(|first| (first..friend_count).step_by(part_count).collect())
            .collect_vec();
        dishes.extend(rng.generate_vec(dish_count - part_count, |rng| {
            rng.sample_distinct(friend_count / part_count + extra_size, friend_count)
        }));
        Party::from_dishes(rng, friend_count, dishes)
    }

    /// Returns the party restricted to the friends in `kept`, which must be sorted.
    fn restrict_to_friends(&self, kept: &[usize]) -> Party {
        let renumbered =
            |dish: &Vec<usize>| dish.iter().flat_map(|friend| kept.binary_search(friend)).collect();
        Party {
            names: kept.iter().map(|&friend| self.names[friend].clone()).collect(),
            dishes: self.dishes.iter().map(renumbered).collect(),
        }
    }
}

impl Case for Party {
    const NAME: &'static str = "allergy";
    const JUDGE_ID: Option<&'static str> = Some("ALLERGY");
    const LIMITS: Limits = Limits::new(5, 64);
    const MAX_CASES: Option<usize> = Some(50);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("small", |rng| rng.generate_vec(50, |rng| Party::generate_random(rng, 12, 12, 0.25))),
        ("random", |rng| {
            rng.generate_vec(50, |rng| {
                let density = rng.choose(&[0.05, 0.1, 0.15, 0.2, 0.3]);
                Party::generate_random(rng, MAX_COUNT, MAX_COUNT, density)
            })
        }),
        ("regular", |rng| rng.generate_vec(50, |rng| Party::generate_regular(rng, MAX_COUNT))),
        ("cyclic", |rng| rng.generate_vec(50, |rng| Party::generate_cyclic(rng, MAX_COUNT))),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] =
        &[("cyclic-64", |rng| rng.generate_vec(5, |rng| Party::generate_cyclic(rng, 64)))];
    const WORST_CASES: &'static str = include_str!("../worst_cases/allergy.in");
    const EXTENDED_WORST_CASES: &'static str = include_str!("../worst_cases/allergy-beyond.in");

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        let friend_count = tokens.read()?;
        let dish_count = tokens.read()?;
        let names: Vec<String> = tokens.read_vec(friend_count)?;
        let find_index = |eater: &String| names.iter().position(|name| name == eater);
        let dishes = (0..dish_count).map(|_| tokens.read_list()?.iter().map(find_index).collect());
        Some(Party { dishes: dishes.collect::<Option<_>>()?, names })
    }

    fn generate(rng: &mut SizedRng) -> Party {
        let friend_count = rng.gen_size(1..=MAX_COUNT);
        let dish_count = rng.gen_size(1..=MAX_COUNT);
        let density: f64 = rng.choose(&[0.1, 0.2, 0.3, 0.5, 0.9]);
        let small_dish_count = dish_count.min(8);
        match rng.usize(0..10) {
            // One count is at its maximum and the other is small, so even plain solutions are fast.
            0 => {
                let large_friend_count = rng.choose(&[31, 32, 33, 40, MAX_COUNT, MAX_COUNT]);
                Party::generate_random(rng, large_friend_count, small_dish_count, density.max(0.3))
            }
            1 => Party::generate_random(rng, friend_count.min(5), MAX_COUNT, density),
            // Every dish is needed.
            2 => {
                let count = rng.choose(&[friend_count, MAX_COUNT]);
                Party::from_dishes(rng, count, (0..count).map(|friend| vec![friend]).collect())
            }
            3 => {
                let Party { names, dishes: distinct_dishes } =
                    Party::generate_random(rng, friend_count, small_dish_count.min(3), density);
                Party {
                    names,
                    dishes: distinct_dishes.into_iter().cycle().take(dish_count).collect(),
                }
            }
            4 | 5 => Party::generate_with_distractors(rng, friend_count, dish_count, 1),
            6 => Party::generate_cyclic(rng, friend_count.min(24)),
            _ => Party::generate_random(rng, friend_count, dish_count, density),
        }
    }

    fn is_valid(&self) -> bool {
        let is_valid_name = |name: &String| {
            (1..=10).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        [self.names.len(), self.dishes.len()].iter().all(|count| (1..=MAX_COUNT).contains(count))
            && self.names.iter().all(is_valid_name)
            && self.names.iter().all_unique()
            && self.dishes.iter().all(|dish| dish.iter().all_unique())
            && self.dishes.iter().flatten().unique().count() == self.names.len()
    }

    fn shrink(&self) -> Vec<Party> {
        let all_friends = (0..self.names.len()).collect_vec();
        let mut candidates = remove_chunks(&all_friends)
            .iter()
            .map(|kept| self.restrict_to_friends(kept))
            .collect_vec();
        for dishes in remove_chunks(&self.dishes) {
            let covered = dishes.iter().flatten().copied().sorted().dedup().collect_vec();
            candidates.push(Party { dishes, ..self.clone() }.restrict_to_friends(&covered));
        }
        let format_name =
            |index: usize| char::from(b'a' + index as u8 % 26).to_string().repeat(1 + index / 26);
        let names = all_friends.into_iter().map(format_name).collect_vec();
        candidates.extend(
            (names.concat().len() < self.names.concat().len())
                .then(|| Party { names, ..self.clone() }),
        );
        for (dish, eaters) in self.dishes.iter().enumerate() {
            candidates.extend(
                (0..eaters.len())
                    .map(|index| clone_with(self, |party| _ = party.dishes[dish].remove(index))),
            );
        }
        candidates
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let menu = explanation.lines().filter_map(|line| line.split_once(':')).collect_vec();
        for (title, eaters) in &menu {
            let dish = self
                .dishes
                .get(extract_integers(title)[0] as usize - 1)
                .context("the dish number is out of range")?;
            let expected_eaters = dish.iter().sorted().dedup().map(|&friend| &self.names[friend]);
            ensure!(
                eaters.split_whitespace().eq(expected_eaters),
                "{title:?} lists the wrong eaters"
            );
        }
        let covered_count =
            menu.iter().flat_map(|(_, eaters)| eaters.split_whitespace()).unique().count();
        ensure!(covered_count == self.names.len(), "the menu does not cover every friend");
        ensure!(answer == menu.len().to_string(), "the menu has {} dishes", menu.len());
        Ok(())
    }
}
