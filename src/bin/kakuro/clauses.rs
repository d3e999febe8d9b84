//! The database of learned clauses, and *unit propagation*: when all but one literal of a clause
//! are false, that one must be true.
//!
//! The first two literals of each clause are its *watched literals*. While neither is false, the
//! clause implies nothing, so it is visited only when one of them becomes false.

use super::combinations::Values;
use super::puzzle::Variable;
use super::steps::Steps;
use super::trail::{Clause, Conflict, Reason, Trail};
use bitsolve::bits::Mask;

/// The steps for visiting one clause.
const STEPS_PER_VISIT: Steps = 25;

pub struct ClauseDb {
    pub list: Vec<Clause>,
    pub steps: Steps,
    /// For each variable, the clauses that watch it, each with the values of the watched literal.
    watchers: Vec<Vec<(usize, Values)>>,
}

impl ClauseDb {
    pub fn new(variable_count: usize) -> ClauseDb {
        ClauseDb { list: Vec::new(), steps: 0, watchers: vec![Vec::new(); variable_count] }
    }

    /// Propagates the clauses that watch `variable`. Returns a conflict if one has only false
    /// literals.
    pub fn propagate(&mut self, variable: Variable, trail: &mut Trail) -> Result<(), Conflict> {
        // Iterating in reverse allows `swap_remove` during the loop.
        for index in (0..self.watchers[variable].len()).rev() {
            let (id, values) = self.watchers[variable][index];
            if trail.is_satisfiable((variable, values)) {
                continue;
            }
            self.steps += STEPS_PER_VISIT;
            // Put the false literal second.
            let clause = &mut self.list[id];
            if clause[0].0 == variable {
                clause.swap(0, 1);
            }
            let (first, first_values) = clause[0];
            if trail.domains[first].is_subset_of(first_values) {
                continue;
            }
            // Find a new literal to watch. If there is none, the first literal must be true.
            if let Some(other) =
                (2..clause.len()).find(|&other| trail.is_satisfiable(clause[other]))
            {
                clause.swap(1, other);
                let (second, second_values) = clause[1];
                self.watchers[variable].swap_remove(index);
                self.watchers[second].push((id, second_values));
            } else if trail.is_satisfiable(clause[0]) {
                trail.enforce(clause[0], Reason::Clause(id));
            } else {
                return Err(clause.clone());
            }
        }
        Ok(())
    }

    /// Adds `clause`. A unit clause stays true at decision level 0 once enforced, so it is not
    /// stored.
    pub fn add(&mut self, clause: Clause) {
        if clause.len() > 1 {
            for &(variable, values) in &clause[..2] {
                self.watchers[variable].push((self.list.len(), values));
            }
            self.list.push(clause);
        }
    }

    /// Deletes the longer half of the clauses. This renumbers the rest, so the decision level must
    /// be 0.
    pub fn reduce(&mut self) {
        let mut list = std::mem::take(&mut self.list);
        list.sort_by_key(Vec::len);
        list.truncate(list.len() / 2);
        for watchers in &mut self.watchers {
            watchers.clear();
        }
        for clause in list {
            self.add(clause);
        }
    }
}
