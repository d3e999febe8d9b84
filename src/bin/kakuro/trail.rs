//! The domain of each variable, and the *trail*: a log of the values removed from the domains, for
//! backtracking and conflict analysis.

use super::combinations::Values;
use super::puzzle::{RunId, Variable};

/// The statement "this variable has one of these values". It is false once all of them are removed.
pub type Literal = (Variable, Values);
/// A disjunction of literals that holds in every solution.
pub type Clause = Vec<Literal>;
/// A clause whose literals are all false.
pub type Conflict = Clause;

/// A conflict at decision level 0, which proves that there is no solution.
#[derive(Debug, PartialEq)]
pub struct RootLevelConflict;

/// Why values were removed from a domain.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// A decision, which starts a new decision level.
    Decision,
    /// A fact derived at decision level 0, which conflict analysis never resolves.
    RootLevel,
    /// The constraint of this run.
    Run(RunId),
    /// Unit propagation of the learned clause with this index.
    Clause(usize),
}

#[derive(Clone, Copy)]
pub struct Removal {
    pub variable: Variable,
    pub values: Values,
    pub reason: Reason,
}

#[derive(Default)]
pub struct Trail {
    /// The current domain of each variable, which is never empty.
    pub domains: Vec<Values>,
    /// The domains at decision level 0.
    pub root_domains: Vec<Values>,
    /// The removals in chronological order.
    pub removals: Vec<Removal>,
    /// The index of the first removal that has not been propagated.
    pub queue_head: usize,
    /// The index in `removals` of each decision. The *decision level* of a removal is the number of
    /// decisions up to and including it.
    pub decisions: Vec<usize>,
}

impl Trail {
    /// Makes a literal true, by removing all other values from the domain of `variable`.
    pub fn enforce(&mut self, (variable, values): Literal, reason: Reason) {
        let removed = self.domains[variable] & !values;
        if removed != 0 {
            self.domains[variable] &= values;
            self.removals.push(Removal { variable, values: removed, reason });
        }
    }

    /// Returns whether a literal is not yet false.
    pub fn is_satisfiable(&self, (variable, values): Literal) -> bool {
        self.domains[variable] & values != 0
    }

    /// Starts a new decision level by making `literal` true.
    pub fn decide(&mut self, literal: Literal) {
        if self.decisions.is_empty() {
            self.root_domains.clone_from(&self.domains);
        }
        self.decisions.push(self.removals.len());
        self.enforce(literal, Reason::Decision);
    }

    /// Undoes and returns the latest removal.
    pub fn pop_removal(&mut self) -> Removal {
        let removal = self.removals.pop().expect("the trail must not be empty");
        self.domains[removal.variable] |= removal.values;
        self.queue_head = self.queue_head.min(self.removals.len());
        removal
    }

    /// Undoes every removal above decision level `level`.
    pub fn backjump(&mut self, level: usize) {
        if let Some(&start) = self.decisions.get(level) {
            while self.removals.len() > start {
                self.pop_removal();
            }
            self.decisions.truncate(level);
        }
    }

    /// Returns the decision level and the variable of the latest removal of any of `values`, which
    /// is indexed by variable.
    pub fn find_latest_removal(&self, values: &[Values]) -> Option<(usize, Variable)> {
        let is_match = |removal: &Removal| values[removal.variable] & removal.values != 0;
        let index = self.removals.iter().rposition(is_match)?;
        let level = self.decisions.partition_point(|&start| start <= index);
        Some((level, self.removals[index].variable))
    }
}
