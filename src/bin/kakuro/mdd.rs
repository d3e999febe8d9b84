//! All the assignments of one run as a *multi-valued decision diagram* (MDD), with dynamic
//! programming over it.
//!
//! Each assignment is a path through a layered graph. A node is the set of digits in the first few
//! cells, and an edge assigns one more digit to the next cell. Nine cells have 362,880 paths, but
//! only 512 nodes. For three cells with the sum 6:
//!
//! ```text
//!       {1}   {1,2}
//! {}    {2}   {1,3}   {1,2,3}
//!       {3}   {2,3}
//!
//!  1     1      2        6       forward: the paths from {} to each node
//!  6     2      1        1       backward: the paths from each node to {1,2,3}
//! ```
//!
//! An edge is on forward(its start) × backward(its end) paths, and a digit's *marginal* sums all its
//! edges for one cell. The middle cell gets a 3 by two edges, from {1} and from {2}. Each is on 1 × 1
//! of the 6 paths, so the marginal is 2/6.

use super::combinations::{iter_combinations, Digits, Values};
use super::puzzle::{Cell, Run};
use bitsolve::bits::{submasks, Mask};

/// A value for each cell and digit.
pub type Table = Vec<[f64; 10]>;

/// There is one node for each subset of the nine digits.
const NODE_COUNT: usize = 1 << 9;

/// Returns the node for `digits`. Bit 0 is never set, so halving the mask gives a dense index.
fn get_node(digits: Digits) -> u16 {
    digits / 2
}

/// The assignment of `digit` to `cell`. The fields are small, so that more edges fit the CPU cache.
pub struct Edge {
    from: u16,
    to: u16,
    cell: u16,
    digit: u8,
}

pub struct RunMdd<'a> {
    pub run: &'a Run,
    /// The edges in topological order.
    pub edges: Vec<Edge>,
    /// The run's combinations, at which the paths end.
    terminals: Vec<Digits>,
}

impl<'a> RunMdd<'a> {
    /// Builds the diagram of `run`, restricted to `domains`.
    pub fn new(run: &'a Run, domains: &[Values]) -> RunMdd<'a> {
        let terminals: Vec<Digits> = iter_combinations(run, domains[run.variable]).collect();
        // For each node, the digits that extend it towards one of the combinations.
        let mut next_digits = [0; NODE_COUNT];
        for &combination in &terminals {
            for assigned in submasks(combination) {
                next_digits[usize::from(get_node(assigned))] |= combination & !assigned;
            }
        }
        // Adding a digit increases the mask, so ascending order is a topological order.
        let mut edges = Vec::new();
        let mut is_reached = [false; NODE_COUNT];
        is_reached[0] = true;
        for node in 0..NODE_COUNT {
            if !is_reached[node] || next_digits[node] == 0 {
                continue;
            }
            let assigned = 2 * node as Digits;
            let cell = run.cells[assigned.size()];
            for digit in (next_digits[node] & domains[Cell::from(cell)]).members() {
                let to = get_node(assigned.with(digit));
                edges.push(Edge { from: node as u16, to, cell, digit: digit as u8 });
                is_reached[usize::from(to)] = true;
            }
        }
        RunMdd { run, edges, terminals }
    }

    /// Returns the maximum total of `profits` over all assignments. Sets `marginals[cell][digit]`
    /// to the maximum over those that assign `digit` to `cell`.
    pub fn compute_max_marginals(&self, profits: &Table, marginals: &mut Table) -> f64 {
        self.run_forward_backward(
            profits,
            (f64::NEG_INFINITY, f64::max),
            (0.0, |a, b| a + b),
            marginals,
        )
    }

    /// Sets `marginals[cell][digit]` to the probability of that digit, where the probability of an
    /// assignment is proportional to the product of its `weights`.
    pub fn compute_marginals(&self, weights: &Table, marginals: &mut Table) {
        let total_weight =
            self.run_forward_backward(weights, (0.0, |a, b| a + b), (1.0, |a, b| a * b), marginals);
        for cell in self.run.cells() {
            marginals[cell] =
                marginals[cell].map(|weight| weight / total_weight.max(f64::MIN_POSITIVE));
        }
    }

    /// The [forward-backward algorithm] over a semiring. `times` combines the `values` along a
    /// path, and `plus` combines paths. `zero` and `one` are their identities. It returns the
    /// result for all paths, and sets `marginals` to the result for the paths through each cell and
    /// digit.
    ///
    /// [forward-backward algorithm]: https://en.wikipedia.org/wiki/Forward%E2%80%93backward_algorithm
    fn run_forward_backward(
        &self,
        values: &Table,
        (zero, plus): (f64, impl Fn(f64, f64) -> f64),
        (one, times): (f64, impl Fn(f64, f64) -> f64),
        marginals: &mut Table,
    ) -> f64 {
        // For each node, the value of the paths from the root to it.
        let mut forward = [zero; NODE_COUNT];
        forward[0] = one;
        for edge in &self.edges {
            let value = values[Cell::from(edge.cell)][usize::from(edge.digit)];
            let prefix_value = times(forward[usize::from(edge.from)], value);
            let to = usize::from(edge.to);
            forward[to] = plus(forward[to], prefix_value);
        }

        // For each node, the value of the paths from it to a terminal. The two directions together
        // give the paths through an edge.
        let mut backward = [zero; NODE_COUNT];
        for &combination in &self.terminals {
            backward[usize::from(get_node(combination))] = one;
        }
        for cell in self.run.cells() {
            marginals[cell] = [zero; 10];
        }
        for edge in self.edges.iter().rev() {
            let cell = Cell::from(edge.cell);
            let digit = usize::from(edge.digit);
            let from = usize::from(edge.from);
            let suffix_value = times(values[cell][digit], backward[usize::from(edge.to)]);
            backward[from] = plus(backward[from], suffix_value);
            marginals[cell][digit] =
                plus(marginals[cell][digit], times(forward[from], suffix_value));
        }
        backward[0]
    }
}
