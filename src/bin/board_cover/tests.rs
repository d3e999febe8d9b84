//! Tests the search and its bound against a brute force on small boards, and against dynamic
//! programming on boards of the statement's size.

use super::block::{Block, Cells, CELL_COUNT, SIDE};
use super::lagrangian::Prices;
use super::search::find_max_packing_with;
use bitsolve::bits::Mask;
use fastrand::Rng;
use itertools::Itertools;
use std::collections::HashMap;

/// Returns the size of a maximum packing, by including or excluding the first of `placements`.
fn solve_naive(placements: &[Cells]) -> u32 {
    let Some((first, rest)) = placements.split_first() else { return 0 };
    let disjoint = rest.iter().copied().filter(|cells| cells & first == 0).collect_vec();
    solve_naive(rest).max(1 + solve_naive(&disjoint))
}

#[test]
fn bound_is_at_least_the_maximum_packing() {
    let mut tighter_count = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(2..=4);
        let block = Block::new(
            rng.choose_multiple(0..6, size).iter().map(|index| (index / 3, index % 3)).collect(),
        );
        let white = Cells::of(
            rng.choose_multiple(0..25, 19).iter().map(|index| index / 5 * SIDE + index % 5),
        );
        let component =
            block.filter_disjoint(block.all_placements, Cells::below(CELL_COUNT) & !white);
        let placements = block.iter_placements(component).collect_vec();
        let prices = Prices::from_multipliers(&block, component);
        assert!(
            placements.iter().all(|&cells| prices.sum_prices(cells) >= prices.block_price),
            "seed {seed}"
        );
        let bound = prices.sum_prices(white) / prices.block_price;
        assert!(bound >= solve_naive(&placements), "seed {seed}");
        tighter_count +=
            usize::from((bound as usize) < block.compute_coverage(&component).0.size() / size);
    }
    assert!(tighter_count > 50, "the bound was tighter than the area only {tighter_count} times");
}

/// Returns every placement of every rotation of `block` on `white`, computed cell by cell.
fn list_placements_naive(mut block: Vec<(isize, isize)>, white: Cells) -> Vec<Cells> {
    let side = 0..SIDE as isize;
    let mut placements = Vec::new();
    for _ in 0..4 {
        block = block.iter().map(|&(y, x)| (x, -y)).collect();
        for first in white.members() {
            let mut cells = Cells::EMPTY;
            for (y, x) in &block {
                let y = (first / SIDE) as isize + y - block[0].0;
                let x = (first % SIDE) as isize + x - block[0].1;
                if side.contains(&y) && side.contains(&x) {
                    cells = cells.with(y as usize * SIDE + x as usize);
                }
            }
            placements.extend(((cells & white).size() == block.len()).then_some(cells));
        }
    }
    placements.sort_by_key(|cells| (cells.lowest(), *cells));
    placements.dedup();
    placements
}

/// In a block as wide as the board, the last cell of one row and the first of the next are adjacent
/// bits, so different rotations can have equal offsets.
#[test]
fn placements_match_brute_force_for_every_block_of_three_cells_in_two_rows() {
    for cells in (0..2).cartesian_product(0..SIDE).combinations(3) {
        let signed_cells = cells.iter().map(|&(y, x)| (y as isize, x as isize)).collect();
        let expected = list_placements_naive(signed_cells, Cells::below(CELL_COUNT));
        let block = Block::new(cells.clone());
        let actual = block.iter_placements(block.all_placements).sorted();
        assert!(actual.eq(expected.into_iter().sorted()), "{cells:?}");
    }
}

#[test]
fn search_matches_brute_force_at_any_node_limit() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        // Some blocks are as long as the board, or longer.
        let (row_count, column_count) =
            rng.choice([(2, 2), (2, 3), (2, 3), (3, 3), (2, 11)]).unwrap();
        let size = rng.usize(2..=4);
        let block = rng.choose_multiple((0..row_count).cartesian_product(0..column_count), size);
        // The white cells are at a random offset within the largest board.
        let (height, width) = rng.choice([(5, 5), (4, 6), (3, 10), (10, 3)]).unwrap();
        let corner = rng.usize(..=SIDE - height) * SIDE + rng.usize(..=SIDE - width);
        let area = (0..height * width).map(|index| corner + index / width * SIDE + index % width);
        let white = Cells::of(rng.choose_multiple(area, 14 + 2 * size));

        assert_max_packing(block, white, seed, solve_naive);
    }
}

/// Asserts that the search packs `block` on `white` as often as `solve` does, given all placements.
fn assert_max_packing(
    block: Vec<(usize, usize)>,
    white: Cells,
    seed: u64,
    solve: impl Fn(&[Cells]) -> u32,
) {
    let signed_cells = block.iter().map(|&(y, x)| (y as isize, x as isize)).collect();
    let placements = list_placements_naive(signed_cells, white);
    let expected_count = solve(&placements);
    let block = Block::new(block);
    for nodes_without_prices in [0, 5, usize::MAX] {
        let packing = find_max_packing_with(&block, white, nodes_without_prices);
        let covered = packing.iter().fold(0, |union, cells| union | cells);
        assert!(packing.iter().all(|cells| placements.contains(cells)), "seed {seed}");
        assert_eq!(
            (packing.len() as u32, covered.size()),
            (expected_count, packing.len() * block.size),
            "seed {seed}"
        );
    }
}

/// Returns the size of a maximum packing by dynamic programming. `placements` must be in ascending
/// order of their first cell.
fn solve_by_profile(placements: &[Cells]) -> u32 {
    // The maximum block count for each set of covered cells that later placements may overlap.
    let mut counts = HashMap::from([(Cells::EMPTY, 0)]);
    for (first_cell, group) in &placements.iter().chunk_by(|cells| cells.lowest()) {
        let choices = group.map(|&cells| (cells, 1)).chain([(Cells::EMPTY, 0)]).collect_vec();
        let mut next_counts = HashMap::new();
        for (covered, count) in counts {
            for (cells, gain) in choices.iter().filter(|(cells, _)| cells & covered == 0) {
                let profile = (covered | cells) & !Cells::below(first_cell + 1);
                let best_count = next_counts.entry(profile).or_insert(0);
                *best_count = (count + gain).max(*best_count);
            }
        }
        counts = next_counts;
    }
    counts.into_values().max().unwrap()
}

/// These boards hold up to 16 blocks, and often leave only a cell or two empty.
#[test]
fn search_matches_dynamic_programming_on_boards_of_the_statements_size() {
    let blocks = [
        &[(0, 0), (0, 1), (1, 0)][..],
        &[(0, 0), (0, 1), (0, 2)],
        &[(0, 0), (0, 1), (0, 2), (1, 0)],
        &[(0, 0), (0, 1), (0, 2), (1, 1)],
    ];
    for seed in 0..700 {
        let mut rng = Rng::with_seed(seed);
        // The L-tromino fills a board most tightly, so it gets most of the seeds.
        let block_index = if seed < 500 { 0 } else { rng.usize(1..blocks.len()) };
        let block = blocks[block_index].to_vec();
        let (height, width) = rng.choice([(7, 6), (8, 7), (9, 6), (10, 5)]).unwrap();
        let area = (0..height * width).map(|index| index / width * SIDE + index % width);
        let white_count = (height * width - rng.usize(3..=12)).min(50);
        let white = Cells::of(rng.choose_multiple(area, white_count));
        assert_max_packing(block, white, seed, solve_by_profile);
    }
}
