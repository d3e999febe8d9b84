//! Computes the *reason* for a value that a run has removed. This is done lazily, only when
//! conflict analysis reaches the removal.
//!
//! A reason is a list of false literals on other variables, one of which must be true for the value
//! to be possible. A smaller reason gives a more general learned clause, so each reason contains
//! only one cause.

use super::combinations::{find_combinations_with, iter_combinations, Digits, Values};
use super::puzzle::{Cell, Run, Variable, MAX_RUN_LENGTH};
use super::trail::{Conflict, Literal};
use bitsolve::bits::Mask;

/// Appends to `literals` the reason why `run` removed `values` from `variable`. `domains` must be
/// the domains directly before the removal.
pub fn explain_removal(
    variable: Variable,
    values: Values,
    run: &Run,
    domains: &[Values],
    literals: &mut Vec<Literal>,
) {
    let mut builder = ReasonBuilder { run, domains, combinations: 0, digits: [0; MAX_RUN_LENGTH] };
    if variable == run.variable {
        for combination in iter_combinations(run, values) {
            builder.explain_combination(combination);
        }
    } else {
        for digit in values.members() {
            builder.explain_digit(variable, digit);
        }
    }
    literals.push((run.variable, builder.combinations));
    literals.extend(run.cells().zip(builder.digits));
}

/// Returns the conflict for `run` removing every remaining value of `variable`.
#[cold]
pub fn explain_wipeout(variable: Variable, run: &Run, domains: &[Values]) -> Conflict {
    let domain = domains[variable];
    let mut conflict = vec![(variable, !domain)];
    explain_removal(variable, domain, run, domains, &mut conflict);
    conflict
}

/// Accumulates the earlier removals that a reason consists of.
struct ReasonBuilder<'a> {
    run: &'a Run,
    domains: &'a [Values],
    /// The removed combinations in the reason.
    combinations: Values,
    /// The removed digits in the reason, by the index of the cell in the run.
    digits: [Digits; MAX_RUN_LENGTH],
}

impl ReasonBuilder<'_> {
    /// Returns the index in the run of each cell, other than `except`, whose domain has none of
    /// `digits`.
    fn find_cells_without(
        &self,
        digits: Digits,
        except: Option<Cell>,
    ) -> impl Iterator<Item = usize> + '_ {
        let cells = self.run.cells().enumerate();
        cells
            .filter(move |&(_, cell)| Some(cell) != except && self.domains[cell] & digits == 0)
            .map(|(index, _)| index)
    }

    /// Returns the union of the domains of the cells other than `except`.
    fn collect_supported_digits(&self, except: Option<Cell>) -> Digits {
        let cells = self.run.cells().filter(|&cell| Some(cell) != except);
        cells.fold(0, |digits, cell| digits | self.domains[cell])
    }

    /// Adds the removal of one of `digits` from every cell other than `except`.
    fn explain_unsupported_digit(&mut self, digits: Digits, except: Option<Cell>) {
        let digit = digits.lowest();
        for (index, cell) in self.run.cells().enumerate() {
            if Some(cell) != except {
                self.digits[index] = self.digits[index].with(digit);
            }
        }
    }

    /// Adds the reason why `combination` is infeasible.
    fn explain_combination(&mut self, combination: Digits) {
        // Some cell has none of its digits.
        let empty_cell = self.find_cells_without(combination, None).next();
        if let Some(index) = empty_cell {
            self.digits[index] |= combination;
            return;
        }
        // One of its digits fits no cell.
        let unsupported = combination & !self.collect_supported_digits(None);
        if unsupported != 0 {
            return self.explain_unsupported_digit(unsupported, None);
        }
        // Two cells have the same naked single.
        for digit in combination.members() {
            let others = combination.without(digit);
            let first = self.find_cells_without(others, None).next();
            let second = self.find_cells_without(others, None).nth(1);
            if let (Some(first), Some(second)) = (first, second) {
                self.digits[first] |= others;
                self.digits[second] |= others;
                return;
            }
        }
        unreachable!("a combination is removed for one of three reasons");
    }

    /// Adds the reason why `cell` cannot be `digit`.
    ///
    /// For example, let `a + b + c = 9`. Two combinations contain a 3, and each excludes `a = 3`
    /// for its own reason:
    ///
    /// ```text
    /// domains   a: 1 3 4    b: 2 3    c: 1 2 5
    /// 1 3 5     b has lost 1 and 5, so b must be 3      add b's 1 and 5
    /// 2 3 4     b and c have lost 4, so a must be 4     add b's 4 and c's 4
    /// ```
    ///
    /// So the reason is "b is 1, 4 or 5, or c is 4". If the combination 2 3 4 had already been
    /// removed, the second row would add that removal instead. The code first looks for one cause
    /// that is common to all combinations.
    fn explain_digit(&mut self, cell: Cell, digit: usize) {
        // The digit is assigned to another cell, which excludes it in every combination.
        let with_digit = find_combinations_with(self.run, Digits::only(digit));
        let co_occurring = iter_combinations(self.run, with_digit)
            .fold(0, |union, combination| union | combination)
            .without(digit);
        let assigned_cell = self.find_cells_without(co_occurring, Some(cell)).next();
        if let Some(index) = assigned_cell {
            self.digits[index] |= co_occurring;
            return;
        }
        // Otherwise each combination with the digit has been removed, or has a single that excludes
        // it.
        let remaining = with_digit & self.domains[self.run.variable];
        self.combinations |= with_digit & !remaining;
        // The digits that fit only this cell. One that is in all those combinations is a common
        // cause.
        let hidden_singles = !self.collect_supported_digits(Some(cell)).with(digit);
        let common = iter_combinations(self.run, remaining)
            .fold(hidden_singles, |intersection, combination| intersection & combination);
        if remaining != 0 && common != 0 {
            return self.explain_unsupported_digit(common, Some(cell));
        }
        // Otherwise each combination has its own cause: the digit is a naked single in another
        // cell, or another digit is a hidden single in this one.
        for combination in iter_combinations(self.run, remaining) {
            let others = combination.without(digit);
            let naked_cell = self.find_cells_without(others, Some(cell)).next();
            match naked_cell {
                Some(index) => self.digits[index] |= others,
                None => self.explain_unsupported_digit(combination & hidden_singles, Some(cell)),
            }
        }
    }
}
