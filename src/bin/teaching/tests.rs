//! Tests the search and its bounds against an enumeration of every set of letters.

use super::{solve, Class, Letters, Search, Words, ALPHABET_SIZE, WORD_WEIGHT};
use bitsolve::bits::{submasks, Mask};
use fastrand::Rng;

fn create_class(letters_by_word: Vec<Letters>, letters_to_teach: usize) -> Class {
    Class { words: vec![String::new(); letters_by_word.len()], letters_by_word, letters_to_teach }
}

#[test]
fn search_matches_brute_force() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let alphabet = rng.choose_multiple(0..ALPHABET_SIZE, 10);
        let max_word_count = rng.choice([4, 8, 16, 64]).unwrap();
        let min_length = rng.usize(1..=5);
        let mut words = Vec::new();
        for _ in 0..rng.usize(1..=max_word_count) {
            let length = min_length + rng.usize(0..3);
            words.push(Letters::of(rng.choose_multiple(alphabet.iter().copied(), length)));
        }
        let letter_budget = rng.usize(0..=11);
        let count_readable =
            |taught: Letters| words.iter().filter(|&word| word & !taught == 0).count();
        let sets =
            submasks(Letters::of(alphabet)).filter(|set| set.size() == letter_budget.min(10));
        let best_count = sets.map(count_readable).max().unwrap();

        let class = create_class(words.clone(), letter_budget);
        let taught = solve(&class);
        assert!(
            taught.size() <= letter_budget
                && class.find_readable_words(taught).size() == best_count,
            "seed {seed}"
        );

        // An early optimal solution would hide an unsound bound. Starting one below the optimum
        // makes every bound tight.
        let mut search = Search { best_count: best_count.saturating_sub(1), ..Search::new(&class) };
        search.branch(0, Letters::below(ALPHABET_SIZE), Words::below(words.len()));
        assert_eq!(count_readable(search.best_letters), best_count, "seed {seed}");
    }
}

#[test]
fn shares_of_a_word_sum_to_at_least_its_weight() {
    for length in 1..=ALPHABET_SIZE {
        let word = Letters::below(length);
        let missing_more_than = std::array::from_fn(|level| Words::from(length > level));
        let ranking =
            Search::new(&create_class(vec![word], 0)).rank_by_shares(word, missing_more_than);
        assert!(
            ranking.iter().map(|&(_, share_total)| share_total).sum::<usize>() >= WORD_WEIGHT,
            "{length} letters"
        );
    }
}
