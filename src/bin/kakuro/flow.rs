//! Checks whether all the sums can be satisfied together, as a [network flow].
//!
//! The flow gives each cell a value between the minimum and the maximum of its domain, such that
//! every run has its sum. This relaxation allows repeated digits, so it is easy to repair: a run
//! below its sum increments one of its cells, the crossing run decrements another to compensate,
//! and so on, until this *augmenting path* reaches a run that needs the change. If there is no such
//! path, the current domains are in conflict.
//!
//! [network flow]: https://en.wikipedia.org/wiki/Flow_network

use super::combinations::{Digits, ALL_DIGITS};
use super::puzzle::{Cell, Puzzle, RunId};
use super::steps::Steps;
use super::trail::{Conflict, Trail};
use bitsolve::bits::Mask;

/// The steps for each cell that the search for an augmenting path visits.
const STEPS_PER_CELL: Steps = 5;

pub struct Flow<'a> {
    puzzle: &'a Puzzle,
    /// The flow on each cell, indexed by `Cell`.
    pub value: Vec<usize>,
    /// For each run, its sum minus the flow on its cells.
    deficit: Vec<isize>,
    /// The runs that the latest search for a path has reached, in breadth-first order.
    reached: Vec<RunId>,
    /// The predecessor of each run in that search.
    predecessor: Vec<Predecessor>,
    pub steps: Steps,
}

/// How the search for an augmenting path has reached a run.
#[derive(Clone, Copy, PartialEq)]
enum Predecessor {
    Unvisited,
    Start,
    Through(Cell),
}

/// For each direction, +1 if a run on the path increments the cell through which the path leaves
/// it, and -1 if it decrements it.
type Changes = [isize; 2];

impl<'a> Flow<'a> {
    /// Initializes the flow on each cell to the midpoint of its domain.
    pub fn new(puzzle: &'a Puzzle, domains: &[Digits]) -> Flow<'a> {
        let mut flow = Flow {
            puzzle,
            value: vec![0; puzzle.cell_count()],
            deficit: puzzle.runs.iter().map(|run| run.sum as isize).collect(),
            reached: Vec::new(),
            predecessor: vec![Predecessor::Unvisited; puzzle.runs.len()],
            steps: 0,
        };
        for (cell, digits) in domains[..puzzle.cell_count()].iter().enumerate() {
            let midpoint = (digits.lowest() + digits.highest()) / 2;
            flow.add_flow(cell, midpoint as isize);
        }
        flow
    }

    /// Adds `amount` to the flow on `cell`.
    fn add_flow(&mut self, cell: Cell, amount: isize) {
        self.value[cell] = self.value[cell].wrapping_add_signed(amount);
        for id in self.puzzle.runs_by_cell[cell] {
            self.deficit[id] -= amount;
        }
    }

    /// Restores a feasible flow after the removals from index `first_removal` of the trail on.
    pub fn repair(&mut self, trail: &Trail, first_removal: usize) -> Result<(), Conflict> {
        // Clamp each changed cell to its new range, which unbalances its runs.
        for removal in &trail.removals[first_removal..] {
            if let Some(&value) = self.value.get(removal.variable) {
                let digits = trail.domains[removal.variable];
                let clamped = value.clamp(digits.lowest(), digits.highest());
                self.add_flow(removal.variable, clamped as isize - value as isize);
            }
        }
        for id in 0..self.deficit.len() {
            while self.deficit[id] != 0 {
                self.augment(id, &trail.domains)?;
            }
        }
        Ok(())
    }

    /// Reduces the absolute deficit of the run `start` by one.
    fn augment(&mut self, start: RunId, domains: &[Digits]) -> Result<(), Conflict> {
        let runs = &self.puzzle.runs;
        let sign = self.deficit[start].signum();
        let mut changes = [-sign; 2];
        changes[runs[start].direction] = sign;
        let Some(mut id) = self.find_path(start, changes, domains) else {
            return Err(self.explain_cut(changes));
        };
        // Apply the changes, from the end of the path back to its start.
        while let Predecessor::Through(cell) = self.predecessor[id] {
            id = self.puzzle.get_crossing_run(&runs[id], cell);
            self.add_flow(cell, changes[runs[id].direction]);
        }
        Ok(())
    }

    /// Returns the nearest run whose deficit a path from `start` would reduce, by breadth-first
    /// search.
    fn find_path(&mut self, start: RunId, changes: Changes, domains: &[Digits]) -> Option<RunId> {
        for id in self.reached.drain(..) {
            self.predecessor[id] = Predecessor::Unvisited;
        }
        self.reached.push(start);
        self.predecessor[start] = Predecessor::Start;
        let mut queue_head = 0;
        while let Some(&id) = self.reached.get(queue_head) {
            queue_head += 1;
            let run = &self.puzzle.runs[id];
            let change = changes[run.direction];
            self.steps += STEPS_PER_CELL * run.length as Steps;
            for cell in run.cells() {
                let crossing_run = self.puzzle.get_crossing_run(run, cell);
                let has_capacity =
                    domains[cell] & select_digits_beyond(self.value[cell], change) != 0;
                if has_capacity && self.predecessor[crossing_run] == Predecessor::Unvisited {
                    self.reached.push(crossing_run);
                    self.predecessor[crossing_run] = Predecessor::Through(cell);
                    if self.deficit[crossing_run].signum() == change {
                        return Some(crossing_run);
                    }
                }
            }
        }
        None
    }

    /// Returns the conflict after a failed search. The reached runs form one side of a saturated
    /// *cut*: only a cell that crosses the cut could balance them, by a digit beyond its flow, and
    /// no such cell has one in its domain. Here the across run has a deficit of 1:
    ///
    /// ```text
    ///       7              domain   flow
    ///  12   a  b      a    4 5      4
    ///       c         b    7        7
    ///                 c    3 4      3
    /// ```
    ///
    /// `b` cannot increase. `a` can, which reaches the down run, but there `c` cannot decrease. The
    /// two sums imply `b - c = 5` for every `a`. So the conflict is "b is 8 or 9, or c is 1 or 2".
    fn explain_cut(&self, changes: Changes) -> Conflict {
        let mut conflict = Vec::new();
        for &id in &self.reached {
            let run = &self.puzzle.runs[id];
            for cell in run.cells() {
                if self.predecessor[self.puzzle.get_crossing_run(run, cell)]
                    == Predecessor::Unvisited
                {
                    conflict.push((
                        cell,
                        select_digits_beyond(self.value[cell], changes[run.direction]),
                    ));
                }
            }
        }
        conflict
    }
}

/// Returns the digits above `value` if `change` is positive, and otherwise those below it.
fn select_digits_beyond(value: usize, change: isize) -> Digits {
    let beyond = if change > 0 { !Digits::below(value + 1) } else { Digits::below(value) };
    beyond & ALL_DIGITS
}
