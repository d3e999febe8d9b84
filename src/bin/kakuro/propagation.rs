//! *Constraint propagation*: applies the run constraints and the learned clauses until none of them
//! removes a value.

use super::clauses::ClauseDb;
use super::combinations::{find_combinations_with, get_combinations, ALL_DIGITS};
use super::puzzle::{Puzzle, RunId};
use super::reasons::explain_wipeout;
use super::run_constraint::{filter_domains, DomainWipeout};
use super::steps::Steps;
use super::trail::{Conflict, Reason, Removal, RootLevelConflict, Trail};
use bitsolve::bits::Mask;

const WORD_BITS: usize = u64::BITS as usize;
/// The steps for filtering a run, for each of its cells.
const STEPS_PER_CELL: Steps = 12;

pub struct Propagator<'a> {
    pub puzzle: &'a Puzzle,
    pub trail: Trail,
    pub clauses: ClauseDb,
    /// The steps spent on filtering runs. `clauses` counts its own.
    pub steps: Steps,
    /// A bitset of the runs that need filtering.
    pending_runs: Vec<u64>,
}

impl<'a> Propagator<'a> {
    /// Initializes each cell's domain to the digits that both its runs support, and each run's to
    /// all its combinations.
    pub fn new(puzzle: &'a Puzzle) -> Result<Propagator<'a>, RootLevelConflict> {
        let mut domains = vec![ALL_DIGITS; puzzle.cell_count()];
        for run in &puzzle.runs {
            let supported =
                get_combinations(run).iter().fold(0, |union, combination| union | combination);
            for cell in run.cells() {
                domains[cell] &= supported;
            }
            domains.push(find_combinations_with(run, ALL_DIGITS));
        }
        if domains.contains(&0) {
            return Err(RootLevelConflict);
        }
        Ok(Propagator {
            puzzle,
            clauses: ClauseDb::new(domains.len()),
            trail: Trail { domains, ..Trail::default() },
            steps: 0,
            pending_runs: puzzle
                .runs
                .chunks(WORD_BITS)
                .map(|runs| u64::below(runs.len()))
                .collect(),
        })
    }

    /// Propagates to a fixed point, or returns the first conflict.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        self.process_removals()?;
        while let Some(word_index) = self.pending_runs.iter().position(|&runs| runs != 0) {
            for bit in self.pending_runs[word_index].members() {
                self.pending_runs[word_index] = self.pending_runs[word_index].without(bit);
                let id = WORD_BITS * word_index + bit;
                let run = &self.puzzle.runs[id];
                self.steps += STEPS_PER_CELL * run.length as Steps;
                if let Err(DomainWipeout(variable)) = filter_domains(run, id, &mut self.trail) {
                    return Err(explain_wipeout(variable, run, &self.trail.domains));
                }
                self.process_removals()?;
            }
        }
        Ok(())
    }

    /// For each unprocessed removal, propagates the variable's clauses and enqueues its runs.
    fn process_removals(&mut self) -> Result<(), Conflict> {
        let puzzle = self.puzzle;
        while self.trail.queue_head < self.trail.removals.len() {
            let Removal { variable, reason, .. } = self.trail.removals[self.trail.queue_head];
            self.trail.queue_head += 1;
            self.clauses.propagate(variable, &mut self.trail)?;
            // A run need not be filtered again for the combinations that it removed itself. For a
            // run of two cells, the same holds for digits.
            if let Some(id) = puzzle.variable_to_run(variable) {
                self.enqueue_if(id, reason != Reason::Run(id));
            } else {
                for id in puzzle.runs_by_cell[variable] {
                    self.enqueue_if(id, (reason != Reason::Run(id)) | (puzzle.runs[id].length > 2));
                }
            }
        }
        Ok(())
    }

    /// Marks run `id` as pending if `condition` holds. It is branchless, because the branch would
    /// be unpredictable.
    fn enqueue_if(&mut self, id: RunId, condition: bool) {
        self.pending_runs[id / WORD_BITS] |= u64::from(condition) << (id % WORD_BITS);
    }
}
