//! A [branch and bound] search for a maximum packing. It decides "do k blocks fit?" for descending
//! k. Each node selects a cell, and either covers it in each possible way or leaves it empty. These
//! rules prune the search:
//!
//! - *Components.* Placements in different connected components of the overlap graph are
//!   independent, so each component is packed separately.
//! - *Area bound.* The cells that some placement still covers must suffice for the remaining
//!   blocks.
//! - *Dual bound.* The price of those cells minus the price of the remaining blocks is the *slack*,
//!   which must not be negative. Each empty cell subtracts its price from the slack, and each
//!   placement its *reduced cost*: its price minus that of one block.
//! - *Memoization.* Different packings of the upper rows often leave the same cells. A
//!   [transposition table] stores a block count that is infeasible on them.
//!
//! The table's key is only the coverable cells. It omits the slack and the prices, and one table
//! serves every component, with and without prices. That is sound:
//!
//! 1. A node has all the placements that lie within its cells, since any such placement overlaps
//!    the component and so belongs to it. So the cells alone determine which packings exist.
//! 2. With any dual feasible prices, the slack prunes only a branch that contains no packing. The
//!    prices change how soon a node fails, but not whether it does.
//! 3. A node that reaches the node limit returns an error, and stores nothing.
//!
//! So a failed node proves that its blocks do not fit on those cells, wherever else the search
//! reaches them. Then more blocks do not fit either.
//!
//! [branch and bound]: https://en.wikipedia.org/wiki/Branch_and_bound
//! [transposition table]: https://en.wikipedia.org/wiki/Transposition_table

use super::block::{Block, Cells, Placements, CELL_COUNT};
use super::lagrangian::Prices;
use bitsolve::bits::Mask;
use bitsolve::memo::Memo;

/// Most cases finish within this many nodes, which takes less time than computing prices.
const NODES_WITHOUT_PRICES: usize = 600;

/// Returns the cells of each block in a maximum packing of the `white` cells.
pub fn find_max_packing(block: &Block, white: Cells) -> Vec<Cells> {
    find_max_packing_with(block, white, NODES_WITHOUT_PRICES)
}

/// Like `find_max_packing`, but with the node limit as a parameter. It does not affect the
/// packing's size, so tests lower it to exercise the prices.
pub fn find_max_packing_with(
    block: &Block,
    white: Cells,
    nodes_without_prices: usize,
) -> Vec<Cells> {
    let mut remaining =
        block.filter_disjoint(block.all_placements, Cells::below(CELL_COUNT) & !white);
    let mut search = Search {
        block,
        prices: Prices::ZERO,
        remaining_nodes: 0,
        infeasible_counts: Memo::default(),
        packing: Vec::new(),
    };
    while let Some(component) = block.extract_component(&mut remaining) {
        if let Err(NodeLimitExceeded) =
            search.pack_component(&component, Prices::ZERO, nodes_without_prices)
        {
            let prices = Prices::from_multipliers(block, component);
            search
                .pack_component(&component, prices, usize::MAX)
                .expect("the node limit is unreachable");
        }
    }
    search.packing
}

/// The error when a search reaches its node limit.
#[derive(Debug)]
struct NodeLimitExceeded;

struct Search<'a> {
    block: &'a Block,
    prices: Prices,
    remaining_nodes: usize,
    /// Maps a set of cells to a block count that does not fit on it.
    infeasible_counts: Memo,
    packing: Vec<Cells>,
}

impl Search<'_> {
    /// Appends a maximum packing of `component` to `self.packing`, unless that takes more than
    /// `node_limit` nodes.
    fn pack_component(
        &mut self,
        component: &Placements,
        prices: Prices,
        node_limit: usize,
    ) -> Result<(), NodeLimitExceeded> {
        let (free, _) = self.block.compute_coverage(component);
        let total_price = prices.sum_prices(free);
        self.prices = prices;
        self.remaining_nodes = node_limit;
        for block_count in (1..=free.size() / self.block.size).rev() {
            if let Some(slack) =
                total_price.checked_sub(block_count as u32 * self.prices.block_price)
            {
                if self.place_blocks(component, free, block_count, slack)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Appends `block_count` blocks to `self.packing` if they fit, and returns whether they do.
    /// `placements` must be all the placements within `free`.
    fn place_blocks(
        &mut self,
        placements: &Placements,
        free: Cells,
        block_count: usize,
        slack: u32,
    ) -> Result<bool, NodeLimitExceeded> {
        if block_count == 1 {
            let last = self.block.iter_placements(*placements).next();
            self.packing.extend(last);
            return Ok(last.is_some());
        }
        self.remaining_nodes = self.remaining_nodes.checked_sub(1).ok_or(NodeLimitExceeded)?;
        let block = self.block;
        // A cell that is no longer coverable stays empty, which reduces both the area and the
        // slack.
        let (coverable, multiply_covered) = block.compute_coverage(placements);
        let Some(area_slack) = coverable.size().checked_sub(block_count * block.size) else {
            return Ok(false);
        };
        let Some(slack) = slack.checked_sub(self.prices.sum_prices(free & !coverable)) else {
            return Ok(false);
        };
        if self
            .infeasible_counts
            .get(coverable)
            .is_some_and(|infeasible_count| block_count >= infeasible_count)
        {
            return Ok(false);
        }

        // Prefer a cell that is expensive to leave empty, or that has only one placement, since it
        // has few feasible branches.
        let mut branch_cells = coverable;
        for preferred in [self.prices.priced_cells, !multiply_covered] {
            if branch_cells & preferred != 0 {
                branch_cells &= preferred;
            }
        }
        let cell = branch_cells.lowest();

        // Cover the cell, trying the placements in ascending order of reduced cost.
        let get_reduced_cost = |cells| self.prices.sum_prices(cells) - self.prices.block_price;
        let covering = block.iter_placements(block.filter_covering(*placements, cell));
        let mut choices: Vec<_> = covering.map(|cells| (get_reduced_cost(cells), cells)).collect();
        choices.sort_by_key(|&(cost, _)| cost);
        for (cost, cells) in choices {
            let Some(slack) = slack.checked_sub(cost) else { break };
            let remaining = block.filter_disjoint(*placements, cells);
            if self.place_blocks(&remaining, coverable & !cells, block_count - 1, slack)? {
                self.packing.push(cells);
                return Ok(true);
            }
        }

        // Leave the cell empty, if both bounds allow it.
        let empty = Cells::only(cell);
        if let Some(slack) =
            slack.checked_sub(self.prices.sum_prices(empty)).filter(|_| area_slack > 0)
        {
            let remaining = block.filter_disjoint(*placements, empty);
            if self.place_blocks(&remaining, coverable.without(cell), block_count, slack)? {
                return Ok(true);
            }
        }
        self.infeasible_counts.insert(coverable, block_count);
        Ok(false)
    }
}
