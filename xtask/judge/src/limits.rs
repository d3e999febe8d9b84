//! Resource limits, with every default, and measured resource usage.

use std::time::Duration;

pub type Bytes = u64;
pub const MEGABYTE: Bytes = 1 << 20;

/// The output limit of a run that has no expected output.
const DEFAULT_OUTPUT_LIMIT: Bytes = 256 * MEGABYTE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time, so that machine load does not change a verdict.
    pub time: Duration,
    pub memory: Bytes,
    /// The size of stdout and stderr together.
    pub output: Bytes,
    /// The statement's time limit, if the judge is Baekjoon, which extends it for some languages.
    pub baekjoon_seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub cpu_time: Duration,
    /// The peak resident memory of the largest process.
    pub memory: Bytes,
}

impl Limits {
    /// The default for samples and checkers. No statement in the crate allows more.
    pub const DEFAULT: Limits = Limits::new(20, 4096);
    /// The default for generated inputs, of which there are many, and the limits of a brute force.
    pub const STRESS: Limits = Limits::new(5, 1024);
    /// The limits of a `--gen` program, which stop only a runaway one.
    pub const GENERATOR: Limits = Limits::new(10, 3072);
    /// The limits of the crate's solvers as references. Their slowest run, a Kakuro that reaches
    /// the step limit, takes a minute or two.
    pub const REFERENCE: Limits = Limits::new(300, 4096);
    /// The limits of cargo and rustc.
    pub const UNLIMITED: Limits =
        Limits { time: Duration::MAX, memory: Bytes::MAX, ..Limits::DEFAULT };

    pub const fn new(seconds: u64, megabytes: u64) -> Limits {
        Limits {
            time: Duration::from_secs(seconds),
            memory: megabytes * MEGABYTE,
            output: DEFAULT_OUTPUT_LIMIT,
            baekjoon_seconds: None,
        }
    }

    pub const fn for_baekjoon(seconds: u64, megabytes: u64) -> Limits {
        Limits { baekjoon_seconds: Some(seconds), ..Limits::new(seconds, megabytes) }
    }

    pub fn format_time_usage(self, usage: Usage) -> String {
        let seconds = usage.cpu_time.as_secs_f64();
        format!("{seconds:.3} s of CPU time, limit {} s", self.time.as_secs_f64())
    }

    pub fn format_memory_usage(self, usage: Usage) -> String {
        let megabytes = usage.memory.div_ceil(MEGABYTE);
        format!("{megabytes} MB of memory, limit {} MB", self.memory / MEGABYTE)
    }
}

impl Usage {
    /// Returns the maximum of each field.
    pub fn max(self, other: Usage) -> Usage {
        Usage { cpu_time: self.cpu_time.max(other.cpu_time), memory: self.memory.max(other.memory) }
    }
}
