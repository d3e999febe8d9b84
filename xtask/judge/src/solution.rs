//! Maps a binary or an example to its problem and its samples.

use crate::samples::SampleSet;
use anyhow::Result;
use std::path::Path;

/// A binary in `src/bin`, or a program in `examples`.
#[derive(Clone)]
pub struct Solution {
    pub name: String,
    pub is_example: bool,
}

impl Solution {
    pub fn problem_name(&self) -> &str {
        self.name.strip_prefix("plain_").filter(|_| self.is_example).unwrap_or(&self.name)
    }

    /// Returns false for an example that is not a plain solution, such as a generator.
    pub fn requires_samples(&self) -> bool {
        !self.is_example || self.problem_name() != self.name
    }

    /// Finds the samples under the workspace directory `root`. A plain solution may assume the
    /// statement's constraints, so it skips the samples whose names end in `-beyond`.
    pub fn find_samples(&self, root: &Path) -> Result<SampleSet> {
        let mut sample_set = SampleSet::scan(&root.join("samples").join(self.problem_name()))?;
        sample_set.samples.retain(|sample| !(self.is_example && sample.name.ends_with("-beyond")));
        Ok(sample_set)
    }

    /// Formats the advice for a solution that has no samples.
    pub fn format_samples_advice(&self) -> String {
        format!("add samples/{}/<name>.in and <name>.out", self.problem_name())
    }
}
