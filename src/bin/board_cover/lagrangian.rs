//! An upper bound on the number of blocks, by [Lagrangian relaxation]: the constraint "no cell is
//! covered twice" is replaced by a dual price for each cell.
//!
//! Prices are *dual feasible* if none is negative, and the cells of every placement cost at least as
//! much as one block. Blocks do not overlap, so their number is at most the total price of the cells,
//! divided by the price of a block.
//!
//! Good prices come from the [method of multipliers]. It increases the fractional value of each
//! placement that costs less than a block, and after each iteration it raises the price of every
//! cell that is covered more than once:
//!
//! ```text
//! price = max(0, price + penalty * (the total value of the placements on the cell - 1))
//! ```
//!
//! [Lagrangian relaxation]: https://en.wikipedia.org/wiki/Lagrangian_relaxation
//! [method of multipliers]: https://en.wikipedia.org/wiki/Augmented_Lagrangian_method

use super::block::{Block, Cells, Placements, CELL_COUNT};
use bitsolve::bits::Mask;
use bitsolve::multipliers::{improve, Rule};
use itertools::Itertools;

/// Prices are computed once for each component, so there is time for enough iterations to come
/// close to the optimum.
const MULTIPLIER_ITERATIONS: usize = 50;
/// The fixed-point value of 1. Prices are integers, so the bound is exact. At this scale, rounding
/// all 100 cells changes the bound by at most about 0.01 blocks.
const BLOCK_PRICE: u32 = 1 << 12;

pub struct Prices {
    pub block_price: u32,
    cell_prices: [u32; CELL_COUNT],
    /// The cells whose price is positive.
    pub priced_cells: Cells,
}

impl Prices {
    /// The prices that give no bound: every cell and the block cost 0.
    pub const ZERO: Prices =
        Prices { block_price: 0, cell_prices: [0; CELL_COUNT], priced_cells: 0 };

    /// Returns dual feasible prices for `component`. The floating-point estimate may be infeasible,
    /// so each placement that costs too little is then repaired in integer arithmetic.
    pub fn from_multipliers(block: &Block, component: Placements) -> Prices {
        // Start from uniform prices, which are equivalent to the area bound.
        let placements = block.iter_placements(component).collect_vec();
        let mut estimate = [1.0 / block.size as f32; CELL_COUNT];
        improve(&mut estimate, placements.iter().copied(), Rule::AtMostOnce, MULTIPLIER_ITERATIONS);

        // Round to the nearest integer. No cell needs to cost more than a block.
        let cell_prices = estimate.map(|price| (price.min(1.0) * BLOCK_PRICE as f32 + 0.5) as u32);
        let (covered, _) = block.compute_coverage(&component);
        let mut prices = Prices { block_price: BLOCK_PRICE, cell_prices, priced_cells: covered };
        for cells in placements {
            if let Some(most_expensive) =
                cells.members().max_by_key(|&cell| prices.cell_prices[cell])
            {
                prices.cell_prices[most_expensive] +=
                    BLOCK_PRICE.saturating_sub(prices.sum_prices(cells));
            }
        }
        prices.priced_cells =
            Cells::of(covered.members().filter(|&cell| prices.cell_prices[cell] > 0));
        prices
    }

    /// Returns the total price of `cells`.
    #[inline]
    pub fn sum_prices(&self, cells: Cells) -> u32 {
        (cells & self.priced_cells).members().map(|cell| self.cell_prices[cell]).sum()
    }
}
