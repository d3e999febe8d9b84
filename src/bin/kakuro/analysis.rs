//! Conflict analysis, as in SAT solvers: it derives from a conflict a clause that excludes its
//! cause.
//!
//! In this corner of a grid, which `docs/techniques.md` introduces, the third decision leads to two
//! eights in one column:
//!
//! ```text
//!       7  20          decision 1   e = 3
//!  10   a   b          decision 2   a cell elsewhere
//!  16   c   d   e      decision 3   a = 2, so b = 8, c = 5 and d = 8
//!           f
//! ```
//!
//! The conflict is a clause that these decisions have made false. *Resolution* replaces its latest
//! literal by the reason why that literal is false, and the result again holds in every solution:
//!
//! ```text
//! b ≠ 8 or d ≠ 8               the conflict
//! b ≠ 8 or c ≠ 5 or e ≠ 3      d was 8 because c was 5 and e was 3
//! b ≠ 8 or a ≠ 2 or e ≠ 3      c was 5 because a was 2
//! a ≠ 2 or e ≠ 3               b was 8 because a was 2
//! ```
//!
//! Resolution stops when only one literal is from the latest decision level. That literal is the
//! *first unique implication point* (UIP). The clause does not involve decision 2, so the search
//! backjumps to level 1, where the clause removes 2 from `a`. (The real literals have sets of
//! values, and their variables include runs.)

use super::combinations::Values;
use super::propagation::Propagator;
use super::puzzle::Variable;
use super::reasons::explain_removal;
use super::steps::Steps;
use super::trail::{Clause, Conflict, Reason, RootLevelConflict, Trail};
use std::mem::take;

/// The steps of an analysis, for each variable that it involves.
const STEPS_PER_VARIABLE: Steps = 50;

/// The result of analyzing a conflict.
pub struct LearnedClause {
    /// The clause, whose first literal is the first UIP.
    pub clause: Clause,
    /// The lowest decision level at which all the other literals are false.
    pub backjump_level: usize,
    /// Every variable that occurred during resolution.
    pub involved: Vec<Variable>,
    pub steps: Steps,
}

/// Derives the first-UIP clause from `conflict`, popping the trail as it resolves. Returns
/// `RootLevelConflict` if `conflict` is at decision level 0.
pub fn analyze_conflict(
    conflict: Conflict,
    propagator: &mut Propagator,
) -> Result<LearnedClause, RootLevelConflict> {
    let Propagator { puzzle, trail, clauses, .. } = propagator;
    let level = find_conflict_level(&conflict, trail).ok_or(RootLevelConflict)?;
    trail.backjump(level);
    // For each variable, the values removed at the conflict's level, and the values in the clause.
    let mut at_conflict_level: Vec<Values> = vec![0; trail.domains.len()];
    let mut in_clause = at_conflict_level.clone();
    for removal in &trail.removals[trail.decisions[level - 1]..] {
        at_conflict_level[removal.variable] |= removal.values;
    }

    let mut involved = Vec::new();
    let mut literals = conflict;
    let first_uip = loop {
        // Merge the new literals into the clause.
        for (variable, values) in literals.drain(..) {
            // A value that was removed at level 0 is always false, so it is omitted.
            let values = values & trail.root_domains[variable] & !trail.domains[variable];
            if values != 0 && in_clause[variable] == 0 && !involved.contains(&variable) {
                involved.push(variable);
            }
            in_clause[variable] |= values;
        }
        let mut unresolved = involved
            .iter()
            .filter(|&&variable| in_clause[variable] & at_conflict_level[variable] != 0);
        if let (Some(&variable), None) = (unresolved.next(), unresolved.next()) {
            break variable;
        }

        // Resolve on the latest removal that is in the clause.
        let mut removal = trail.pop_removal();
        while in_clause[removal.variable] & removal.values == 0 {
            removal = trail.pop_removal();
        }
        let values = in_clause[removal.variable] & removal.values;
        in_clause[removal.variable] &= !values;
        match removal.reason {
            Reason::Decision | Reason::RootLevel => {
                unreachable!("resolution stops at the first UIP")
            }
            Reason::Clause(id) => literals
                .extend(clauses.list[id].iter().filter(|literal| literal.0 != removal.variable)),
            Reason::Run(id) => explain_removal(
                removal.variable,
                values,
                &puzzle.runs[id],
                &trail.domains,
                &mut literals,
            ),
        }
    };

    // The literal that became false last goes second, to be watched.
    let mut clause = vec![(first_uip, take(&mut in_clause[first_uip]))];
    let (level, latest_variable) = trail.find_latest_removal(&in_clause).unwrap_or((0, first_uip));
    for &variable in [latest_variable].iter().chain(&involved) {
        if in_clause[variable] != 0 {
            clause.push((variable, take(&mut in_clause[variable])));
        }
    }
    let steps = STEPS_PER_VARIABLE * involved.len() as Steps;
    Ok(LearnedClause { clause, backjump_level: level, involved, steps })
}

/// Returns the decision level at which `conflict` became false, which may be below the current one,
/// or `None` if that is level 0.
fn find_conflict_level(conflict: &Conflict, trail: &Trail) -> Option<usize> {
    let mut in_conflict = vec![0; trail.domains.len()];
    for &(variable, values) in conflict {
        in_conflict[variable] |= values;
    }
    trail.find_latest_removal(&in_conflict).map(|(level, _)| level).filter(|&level| level > 0)
}
