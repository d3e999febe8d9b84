//! Samples the CPU time and memory of a running process tree.

use judge::limits::Usage;
use std::collections::HashMap;
use std::fs;
use std::process::Child;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// A program counts as idle until it has been active for this long. A blocked program still uses a
/// little CPU time, for example in the timers of a virtual machine.
const MIN_ACTIVE_TIME: Duration = Duration::from_millis(200);
/// The unit of the times in Linux's `/proc`.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// The index of `utime` among the fields that follow the name in `/proc/<pid>/stat`.
const UTIME_INDEX: usize = 11;

pub struct Monitor {
    /// The maximum over all samples so far.
    pub usage: Usage,
    root_pid: Pid,
    /// Created at the first poll, which most runs end before.
    system: Option<System>,
    /// The latest CPU time of each process, excluding its children.
    own_cpu_times: HashMap<Pid, Duration>,
    last_poll: Instant,
    idle_since: Instant,
    /// How long the tree has been running or runnable since `idle_since`.
    active_time: Duration,
}

impl Monitor {
    pub fn new(child: &Child) -> Monitor {
        Monitor {
            usage: Usage::default(),
            root_pid: Pid::from_u32(child.id()),
            system: None,
            own_cpu_times: HashMap::new(),
            last_poll: Instant::now(),
            idle_since: Instant::now(),
            active_time: Duration::ZERO,
        }
    }

    pub fn idle_time(&self) -> Duration {
        self.last_poll - self.idle_since
    }

    /// Takes a sample, and updates `usage` and the idle time.
    pub fn poll(&mut self) {
        let mut sample = Usage::default();
        let process_tree = list_process_tree(self.system.get_or_insert_default(), self.root_pid);
        for process in &process_tree {
            let own_cpu_time = Duration::from_millis(process.accumulated_cpu_time());
            self.own_cpu_times.insert(process.pid(), own_cpu_time);
            sample.memory = sample.memory.max(process.memory());
        }
        sample.cpu_time = self.own_cpu_times.values().sum();
        let mut has_runnable_process = false;
        // Only Linux reports the time of reaped children, and whether a process is blocked.
        if cfg!(target_os = "linux") {
            let paths = process_tree.iter().map(|process| format!("/proc/{}/stat", process.pid()));
            sample.cpu_time =
                sample.cpu_time.max(sum_cpu_times(paths.flat_map(fs::read_to_string)));
            has_runnable_process =
                process_tree.iter().any(|process| process.status() == ProcessStatus::Run);
        }

        let new_cpu_time = sample.cpu_time.saturating_sub(self.usage.cpu_time);
        self.active_time +=
            if has_runnable_process { self.last_poll.elapsed() } else { new_cpu_time };
        self.last_poll = Instant::now();
        if self.active_time >= MIN_ACTIVE_TIME {
            self.idle_since = self.last_poll;
            self.active_time = Duration::ZERO;
        }
        self.usage = self.usage.max(sample);
    }

    pub fn kill_process_tree(&mut self) {
        for process in list_process_tree(self.system.get_or_insert_default(), self.root_pid) {
            process.kill();
        }
    }
}

/// Returns the process `root_pid` and its descendants, each parent before its children.
fn list_process_tree(system: &mut System, root_pid: Pid) -> Vec<&Process> {
    let refresh_kind = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, refresh_kind);
    let mut tree = Vec::from_iter(system.process(root_pid));
    let mut queue_head = 0;
    while let Some(&parent) = tree.get(queue_head) {
        // Windows reuses process IDs, so an older process may appear to have this parent.
        let is_child = |process: &&Process| {
            process.parent() == Some(parent.pid())
                && process.pid() != root_pid
                && process.start_time() >= parent.start_time()
        };
        tree.extend(system.processes().values().filter(is_child));
        queue_head += 1;
    }
    tree
}

/// Sums `utime`, `stime`, `cutime` and `cstime` over `stats`, the texts of `/proc/<pid>/stat`.
///
/// Reaping a child moves its time into its parent's `cutime`. So each parent must be read before its
/// children: a child that the parent already includes is then gone, or dead (state `X`).
pub fn sum_cpu_times(stats: impl Iterator<Item = String>) -> Duration {
    let mut tick_count = 0;
    for stat in stats {
        // The name is in parentheses, and may contain spaces and parentheses itself.
        let fields = stat.rsplit(") ").next().unwrap_or_default();
        if !fields.starts_with('X') {
            let times = fields.split(' ').skip(UTIME_INDEX).take(4);
            tick_count += times.flat_map(str::parse::<u32>).sum::<u32>();
        }
    }
    CLOCK_TICK * tick_count
}
