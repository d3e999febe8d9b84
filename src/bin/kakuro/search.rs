//! The main loop: make decisions until there is a solution or a conflict, learn a clause from the
//! conflict, and repeat.
//!
//! A bad early decision can delay the search for long, so every few conflicts there is a *restart*,
//! which undoes the latest decisions and keeps the learned clauses. The Lagrangian bound runs at
//! exponentially growing intervals. Some grids remain too hard, so the search stops at a step
//! limit.

use super::analysis::analyze_conflict;
use super::combinations::ALL_DIGITS;
use super::decision::DecisionHeuristic;
use super::flow::Flow;
use super::lagrangian::apply_lagrangian_bound;
use super::propagation::Propagator;
use super::puzzle::{Cell, Puzzle, Solution};
use super::steps::Steps;
use super::trail::{Conflict, Reason, RootLevelConflict};
use bitsolve::bits::Mask;
use std::ops::RangeInclusive;

/// Restarts are partial and therefore cheap, so they can be frequent.
const CONFLICTS_PER_RESTART: usize = 8;
/// A long refutation needs longer intervals, so the interval grows by one conflict after this many
/// restarts.
const RESTARTS_PER_EXTRA_CONFLICT: usize = 200;
/// The minimum number of decisions that a restart undoes: enough to clear one area, but not a large
/// grid.
const MIN_RESTART_DEPTH: usize = 20;
/// A search is *shallow* if it has fewer decisions than this at a restart, on average. That is typical
/// of a hard puzzle with one solution. There, saved phases keep restoring a wrong assignment, and the
/// activities keep the search in one area, although a decision elsewhere may solve the puzzle. So a
/// *random restart* discards both, which saves over half of the time. A large or loosely constrained
/// grid has more decisions, which would be expensive to repeat.
const MAX_SHALLOW_DECISIONS: usize = 14;
/// The restarts of a shallow search that are random. An easy puzzle is solved before them, and a grid
/// that outlasts them probably needs a long refutation in one area.
const RANDOM_RESTARTS: RangeInclusive<usize> = 8..=128;
/// The hardest known puzzles within the statement finish before this, so they never run the bound.
const RESTARTS_BEFORE_BOUND: usize = 512;
/// Old clauses rarely propagate again, so keeping more than this costs more time than it saves.
const MAX_CLAUSES: usize = 1000;

/// Why a search has ended without a solution.
#[derive(Debug, PartialEq)]
pub enum Unsolved {
    /// The search has proved that there is no solution.
    Unsatisfiable,
    /// The search has reached its step limit, so a solution may or may not exist.
    Unknown,
}

impl From<RootLevelConflict> for Unsolved {
    fn from(_: RootLevelConflict) -> Unsolved {
        Unsolved::Unsatisfiable
    }
}

/// Returns a solution other than `excluded`. It stops soon after `step_limit` steps.
pub fn find_solution(
    puzzle: &Puzzle,
    excluded: Option<&Solution>,
    step_limit: Steps,
) -> Result<Solution, Unsolved> {
    let mut search = Search::new(Propagator::new(puzzle)?);
    let mut restart_count = 0;
    while search.count_steps() < step_limit {
        for _ in 0..CONFLICTS_PER_RESTART + restart_count / RESTARTS_PER_EXTRA_CONFLICT {
            match search.solve_until_conflict(excluded) {
                Ok(solution) => return Ok(solution),
                Err(conflict) => search.learn_clause(conflict)?,
            }
        }
        restart_count += 1;
        search.restart(restart_count);
        if restart_count >= RESTARTS_BEFORE_BOUND && restart_count.is_power_of_two() {
            search.run_lagrangian_bound(step_limit)?;
        }
    }
    Err(Unsolved::Unknown)
}

pub struct Search<'a> {
    pub propagator: Propagator<'a>,
    /// The flow is created at the first restart, since an easy puzzle is solved faster without it.
    flow: Option<Flow<'a>>,
    heuristic: DecisionHeuristic,
    /// The sum over the restarts of the number of decisions at each.
    total_decisions: usize,
    analysis_steps: Steps,
    bound_steps: Steps,
}

impl<'a> Search<'a> {
    pub fn new(propagator: Propagator<'a>) -> Search<'a> {
        let heuristic = DecisionHeuristic::new(propagator.puzzle);
        Search {
            propagator,
            flow: None,
            heuristic,
            total_decisions: 0,
            analysis_steps: 0,
            bound_steps: 0,
        }
    }

    pub fn count_steps(&self) -> Steps {
        let propagation = self.propagator.steps + self.propagator.clauses.steps;
        let flow = self.flow.as_ref().map_or(0, |flow| flow.steps);
        propagation + flow + self.heuristic.steps + self.analysis_steps + self.bound_steps
    }

    /// Propagates the latest removals, and repairs the flow.
    fn propagate(&mut self) -> Result<(), Conflict> {
        let first_new_removal = self.propagator.trail.queue_head;
        self.propagator.propagate()?;
        match &mut self.flow {
            Some(flow) => flow.repair(&self.propagator.trail, first_new_removal),
            None => Ok(()),
        }
    }

    /// Alternates propagation and decisions, until every variable is assigned or there is a
    /// conflict. The solution `excluded` counts as a conflict.
    pub fn solve_until_conflict(
        &mut self,
        excluded: Option<&Solution>,
    ) -> Result<Solution, Conflict> {
        self.propagate()?;
        while let Some(literal) =
            self.heuristic.select_literal(&self.propagator.trail.domains, self.flow.as_ref())
        {
            self.propagator.trail.decide(literal);
            self.propagate()?;
        }
        let cells = &self.propagator.trail.domains[..self.propagator.puzzle.cell_count()];
        let solution = cells.iter().map(|digit| digit.lowest() as u8).collect();
        if excluded == Some(&solution) {
            // The blocking clause: some cell must differ from the excluded solution.
            return Err(cells.iter().map(|digit| ALL_DIGITS & !digit).enumerate().collect());
        }
        Ok(solution)
    }

    /// Learns a clause from `conflict`, and *backjumps* to the lowest level at which it implies its
    /// first literal.
    pub fn learn_clause(&mut self, conflict: Conflict) -> Result<(), RootLevelConflict> {
        let learned = analyze_conflict(conflict, &mut self.propagator)?;
        self.analysis_steps += learned.steps;
        self.heuristic.bump_activity(&learned.involved);
        let Propagator { trail, clauses, .. } = &mut self.propagator;
        trail.backjump(learned.backjump_level);
        trail.enforce(learned.clause[0], Reason::Clause(clauses.list.len()));
        clauses.add(learned.clause);
        Ok(())
    }

    /// Undoes 20, 40, 20, 80, 20, 40, 20, 160 decisions and so on, as `restart_number` counts up
    /// from 1. A random restart undoes them all.
    pub fn restart(&mut self, restart_number: usize) {
        let Propagator { puzzle, trail, clauses, .. } = &mut self.propagator;
        self.heuristic.decay_activity();
        self.heuristic.save_phases(&trail.domains);
        self.heuristic.rephase(restart_number);
        self.total_decisions += trail.decisions.len();
        let is_shallow = self.total_decisions < MAX_SHALLOW_DECISIONS * restart_number;
        if is_shallow && RANDOM_RESTARTS.contains(&restart_number) {
            self.heuristic.randomize_order(restart_number);
            trail.backjump(0);
        }
        let depth = MIN_RESTART_DEPTH << restart_number.trailing_zeros();
        trail.backjump(trail.decisions.len().saturating_sub(depth));
        if clauses.list.len() > MAX_CLAUSES {
            trail.backjump(0);
            clauses.reduce();
        }
        if self.flow.is_none() {
            self.flow = Some(Flow::new(puzzle, &trail.domains));
        }
    }

    /// Runs the Lagrangian bound at decision level 0. Its prices converge slowly on a large grid,
    /// so it first runs on only the cells of recent conflicts.
    fn run_lagrangian_bound(&mut self, step_limit: Steps) -> Result<(), RootLevelConflict> {
        self.propagator.trail.backjump(0);
        self.propagate().map_err(|_| RootLevelConflict)?;
        let puzzle = self.propagator.puzzle;
        let all_cells: Vec<Cell> = (0..puzzle.cell_count()).collect();
        let recent_cells =
            all_cells.iter().copied().filter(|&cell| self.heuristic.is_recent(cell)).collect();
        // It is unknown whether the search or the bound will decide this grid. So each set of cells
        // gets as many steps as the search has used since the last call, which is half of its
        // total.
        let step_budget = (self.count_steps() - self.bound_steps) / 2;
        for cells in [recent_cells, all_cells] {
            let steps = step_budget.min(step_limit.saturating_sub(self.count_steps()));
            self.bound_steps += steps;
            apply_lagrangian_bound(puzzle, &cells, steps, &mut self.propagator.trail)?;
        }
        Ok(())
    }
}
