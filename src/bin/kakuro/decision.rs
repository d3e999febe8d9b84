//! The decision heuristic. Every choice gives a correct answer, so it affects only the speed, and
//! its constants were tuned by measurement.
//!
//! A variable's *activity* increases with each conflict that involves it, and decays at each
//! restart. Variables with a high activity and a small domain are decided first, which keeps the
//! search in the hard part of the grid. SAT solvers call this *VSIDS*. A decision reuses the
//! variable's value from the most complete recent assignment (*phase saving*), so the consistent
//! parts of a large grid are quickly restored.

use super::combinations::{Values, MAX_COMBINATIONS};
use super::flow::Flow;
use super::puzzle::{Cell, Puzzle, Variable, MAX_SIDE};
use super::steps::Steps;
use super::trail::Literal;
use bitsolve::bits::Mask;
use bitsolve::memo::scramble;

/// The activity of a cell before any conflict. A run starts at 0, so an easy puzzle is solved by
/// decisions on digits alone.
const CELL_BASE_ACTIVITY: f32 = 0.3;
/// A decision on a run's combination filters all its cells, so its activity has a higher weight.
const RUN_WEIGHT: f32 = 1.5;
/// The fraction of its activity that a variable keeps at a restart. It is low because conflicts
/// move quickly across the grid.
const ACTIVITY_DECAY: f32 = 0.3;
/// The activity from one conflict decays to this in 17 restarts.
const RECENT_ACTIVITY: f32 = 1e-9;

/// A variable above this activity has been in a conflict since the last restart, or in several
/// directly before it.
const HIGH_ACTIVITY: f32 = 0.8;
/// After this many consecutive restarts with a high activity, a variable's saved phase may be
/// causing the conflicts. It is then randomized at each restart.
const RESTARTS_BEFORE_REPHASE: usize = 16;
/// If the activity is still high after this many restarts, the cause is elsewhere, so the activity
/// is reset.
const RESTARTS_BEFORE_ACTIVITY_RESET: usize = 24;
/// A random activity is below this, so it outweighs the few conflicts until the next restart.
const RANDOM_ACTIVITY_LIMIT: u64 = 10;

/// A decision scans every variable, and takes this many steps for each.
const STEPS_PER_VARIABLE: Steps = 1;

pub struct DecisionHeuristic {
    cell_count: usize,
    /// The activity of each variable.
    activity: Vec<f32>,
    /// For each variable, the value to try first as a singleton, or the empty set.
    saved_phase: Vec<Values>,
    /// For each variable, the number of consecutive restarts at which its activity was high.
    active_restart_count: Vec<usize>,
    /// The number of assigned cells that an assignment needs for its phases to be saved.
    best_assigned_count: usize,
    pub steps: Steps,
}

impl DecisionHeuristic {
    pub fn new(puzzle: &Puzzle) -> DecisionHeuristic {
        let variable_count = puzzle.cell_count() + puzzle.runs.len();
        DecisionHeuristic {
            cell_count: puzzle.cell_count(),
            activity: vec![0.0; variable_count],
            saved_phase: vec![0; variable_count],
            active_restart_count: vec![0; variable_count],
            best_assigned_count: 0,
            steps: 0,
        }
    }

    /// Returns the next decision, or `None` if every variable is assigned.
    pub fn select_literal(&mut self, domains: &[Values], flow: Option<&Flow>) -> Option<Literal> {
        self.steps += STEPS_PER_VARIABLE * domains.len() as Steps;
        let variable = self.select_variable(domains)?;
        let mut candidates = domains[variable];
        if candidates & self.saved_phase[variable] != 0 {
            candidates = self.saved_phase[variable];
        } else if let Some(flow) = flow.filter(|_| variable < self.cell_count) {
            // The flow's value satisfies all the sums, so select it or the next candidate above it.
            candidates &= !Values::below(flow.value[variable]);
        }
        Some((variable, Values::only(candidates.lowest())))
    }

    /// Returns the unassigned variable with the highest ratio of activity to domain size. Ties go
    /// to the lowest index.
    fn select_variable(&self, domains: &[Values]) -> Option<Variable> {
        let mut best_key = 0;
        for (variable, (&values, &activity)) in domains.iter().zip(&self.activity).enumerate() {
            let is_cell = variable < self.cell_count;
            let weight =
                if is_cell { CELL_BASE_ACTIVITY + activity } else { RUN_WEIGHT * activity };
            let score = weight / values.count_ones() as f32;
            let is_unassigned = values.without_lowest() != 0;
            best_key = best_key.max(i32::from(is_unassigned) * pack_key(score, variable));
        }
        (best_key > 0).then_some((!best_key & VARIABLE_MASK) as Variable)
    }

    /// Increases the activity of each variable `involved` in a conflict.
    pub fn bump_activity(&mut self, involved: &[Variable]) {
        for &variable in involved {
            self.activity[variable] += 1.0;
        }
    }

    /// Decays every activity, and counts for how many restarts each has stayed high.
    pub fn decay_activity(&mut self) {
        for (activity, restart_count) in
            self.activity.iter_mut().zip(&mut self.active_restart_count)
        {
            *restart_count = if *activity > HIGH_ACTIVITY { *restart_count + 1 } else { 0 };
            *activity *= ACTIVITY_DECAY;
            if *restart_count == RESTARTS_BEFORE_ACTIVITY_RESET {
                *activity = 0.0;
                *restart_count = 0;
            }
        }
    }

    /// Saves the value of each assigned variable in `domains`, if enough cells are assigned.
    pub fn save_phases(&mut self, domains: &[Values]) {
        // A deep restart leaves a large grid half empty, and such an assignment is not worth
        // saving. The threshold decreases by one each time, so that phases that lead to no solution
        // are eventually replaced.
        let cells = &domains[..self.cell_count];
        let assigned_count = cells.iter().filter(|digits| digits.size() == 1).count();
        if assigned_count >= self.best_assigned_count {
            for (saved_phase, &values) in self.saved_phase.iter_mut().zip(domains) {
                if values.size() == 1 {
                    *saved_phase = values;
                }
            }
        }
        self.best_assigned_count = self.best_assigned_count.max(assigned_count).saturating_sub(1);
    }

    /// Clears the saved phases, and gives each variable a random activity. `restart_number` is the
    /// seed.
    pub fn randomize_order(&mut self, restart_number: usize) {
        self.saved_phase.fill(0);
        let variable_count = self.activity.len();
        for (variable, activity) in self.activity.iter_mut().enumerate() {
            let random = scramble((restart_number * variable_count + variable) as u64);
            *activity = (random % RANDOM_ACTIVITY_LIMIT) as f32;
        }
    }

    /// Randomizes the saved phase of each variable whose activity has stayed high. `restart_number`
    /// is the seed.
    pub fn rephase(&mut self, restart_number: usize) {
        let variable_count = self.saved_phase.len();
        for (variable, &restart_count) in self.active_restart_count.iter().enumerate() {
            if restart_count >= RESTARTS_BEFORE_REPHASE {
                // This value may be outside the variable's domain. That is safe, since
                // `select_literal` ignores such a phase.
                let random = scramble((restart_number * variable_count + variable) as u64);
                self.saved_phase[variable] = Values::only(random as usize % MAX_COMBINATIONS);
            }
        }
    }

    /// Returns whether a recent conflict has involved `cell`.
    pub fn is_recent(&self, cell: Cell) -> bool {
        self.activity[cell] > RECENT_ACTIVITY
    }
}

/// A mask that fits any variable index. A square is one cell or the hints of up to two runs, so
/// there are fewer than two variables for each square.
const VARIABLE_MASK: i32 = (2 * MAX_SIDE * MAX_SIDE).next_power_of_two() as i32 - 1;

/// Packs `score` and `variable` into one positive integer that orders by score, and then by
/// descending variable. Non-negative floats order like their bit patterns, whose low bits are
/// replaced by the variable. The compiler vectorizes a maximum of integers, which saves about a
/// quarter of the time on a large grid.
fn pack_key(score: f32, variable: Variable) -> i32 {
    (score.to_bits() as i32 | VARIABLE_MASK) - variable as i32
}
