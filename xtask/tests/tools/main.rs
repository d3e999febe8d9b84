//! Tests of the commands and of the runner. The modules under `cfg(unix)` use a POSIX shell.

mod bench;
mod bug_detection;
#[cfg(unix)]
mod commands;
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod fixture;
mod limits_file;
mod mocks;
#[cfg(unix)]
mod new;
mod programs;
#[cfg(unix)]
mod runner;
mod schedule;
#[cfg(unix)]
mod signals;
mod store;
mod stress_builtin;
#[cfg(unix)]
mod stress_command;
#[cfg(unix)]
mod stress_generator;
#[cfg(unix)]
mod test_command;
#[cfg(unix)]
mod verdict_matrix;
mod wrong_solutions;
