//! Selects the size of each random input. It reads no clock, and is told what each input cost.
//!
//! Two activities alternate. *Growth* tries each new size in ascending order, and gets a third of
//! the time. The rest is shared equally among the sizes so far, so cheap sizes get most of the inputs.

use fastrand::Rng;
use std::ops::RangeInclusive;
use std::time::Duration;

/// Growth gets the search's time divided by this. In the default 20 s, that covers one run of a
/// reference at its time limit, and the smaller sizes before it.
const GROWTH_DIVISOR: u32 = 3;
/// Growth runs alone for this long, so that a common bug fails on the smallest size that has it.
const OPENING_TIME: Duration = Duration::from_secs(1);
/// Growth leaves a size after this many inputs, or after the time that fast programs need for them.
const INPUTS_PER_NEW_SIZE: u64 = 5;
const TIME_PER_NEW_SIZE: Duration = Duration::from_millis(50);
/// The reference's size grows by one up to this, the width of a mask, so that an exponential
/// reference times out before its mask overflows.
pub const MAX_DENSE_SIZE: usize = 64;
/// Above this size, growth cuts the reference's time short, but always allows for a slow start-up.
pub const MAX_SMALL_SIZE: usize = 10;
const MIN_REFERENCE_TIMEOUT: Duration = Duration::from_secs(1);
/// A duplicate or invalid input costs its size this many times its time, so such sizes get less.
const SKIPPED_INPUT_PENALTY: u32 = 10;
/// Consecutive inputs of one size differ by this in their number, so that few sizes share a number.
const NUMBER_STRIDE: u64 = 1000;

/// The parameters of one random input.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub size: usize,
    /// Selects the input among those of its size, whatever the timing of the other sizes.
    pub number: u64,
    /// A further limit on the reference's time. Zero runs the candidate alone.
    pub reference_timeout: Duration,
    is_growth: bool,
}

/// What testing one input has shown about its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Tested,
    /// The input was a duplicate, or invalid.
    Skipped,
    ReferenceExceededLimit,
    CandidateExceededLimit,
}

/// One size, or a range of large sizes, with the cost of its inputs.
struct Bucket {
    sizes: RangeInclusive<usize>,
    /// Whether it gets a share of the time after growth has left it.
    is_shared: bool,
    input_count: u64,
    total_time: Duration,
    last_time: Duration,
}

#[derive(Default)]
pub struct Schedule {
    duration: Duration,
    /// The size that growth must reach, however long that takes. Exceeded limits lower it.
    max_size: Option<usize>,
    /// Above this size, the candidate runs alone.
    pub reference_max_size: Option<usize>,
    /// The buckets in ascending size. Growth is at the last one.
    buckets: Vec<Bucket>,
    pub elapsed_time: Duration,
    /// The cost of all inputs and of growth's, which includes the penalty for skipped ones.
    total_cost: Duration,
    growth_cost: Duration,
    has_tested_input: bool,
}

impl Schedule {
    pub fn new(duration: Duration, max_size: Option<usize>) -> Schedule {
        Schedule { duration, max_size, ..Schedule::default() }
    }

    /// Returns whether growth has reached the maximum size.
    pub fn has_reached_max_size(&self) -> bool {
        self.max_size.is_some_and(|max_size| self.get_largest_size() >= max_size)
    }

    pub fn is_finished(&self) -> bool {
        let is_complete = self.max_size.is_none() || self.has_reached_max_size();
        self.max_size == Some(0)
            || self.elapsed_time >= self.duration && self.has_tested_input && is_complete
    }

    /// Returns the request for the next input, or `None` if the schedule is finished.
    pub fn select_request(&mut self) -> Option<Request> {
        if self.is_finished() {
            return None;
        }
        let is_growth = self.advance_growth();
        let bucket = if is_growth { self.buckets.last() } else { self.select_shared_bucket() }?;
        let (start, end) = bucket.sizes.clone().into_inner();
        let number = end as u64 % NUMBER_STRIDE + bucket.input_count * NUMBER_STRIDE;
        let end = end.min(self.max_size.unwrap_or(end));
        // Growth, and then every other input, takes the largest size of the bucket.
        let is_largest = is_growth || bucket.input_count % 2 == 0;
        let size = if is_largest { end } else { Rng::with_seed(number).usize(start..=end) };
        let mut request = Request { is_growth, ..self.create_request(size, number) };
        if is_growth && size > MAX_SMALL_SIZE {
            let remaining_time = (self.duration / GROWTH_DIVISOR).saturating_sub(self.growth_cost);
            let timeout = remaining_time.max(MIN_REFERENCE_TIMEOUT);
            request.reference_timeout = request.reference_timeout.min(timeout);
        }
        Some(request)
    }

    /// Returns a request outside the schedule, which still keeps the reference within its range.
    pub fn create_request(&self, size: usize, number: u64) -> Request {
        let reference_timeout =
            if self.has_reference_at(size) { Duration::MAX } else { Duration::ZERO };
        Request { size, number, reference_timeout, is_growth: false }
    }

    /// Records that the input for `request`, from `select_request`, took `time`.
    pub fn record_outcome(&mut self, request: Request, outcome: Outcome, time: Duration) {
        let index = self.buckets.partition_point(|bucket| *bucket.sizes.end() < request.size);
        let cost = if outcome == Outcome::Skipped { SKIPPED_INPUT_PENALTY * time } else { time };
        let bucket = &mut self.buckets[index];
        bucket.input_count += 1;
        bucket.total_time += cost;
        bucket.last_time = cost;
        if request.is_growth {
            self.growth_cost += cost;
        }
        self.has_tested_input |= outcome != Outcome::Skipped;
        if outcome == Outcome::CandidateExceededLimit {
            // The search for a wrong answer continues on smaller sizes, with all its remaining time.
            self.max_size = Some(request.size - 1);
            return;
        }
        self.elapsed_time += time;
        self.total_cost += cost;
        if outcome == Outcome::ReferenceExceededLimit {
            self.reference_max_size = Some(request.size - 1);
            // With no stated maximum, a larger size may be one that the candidate need not solve.
            self.max_size = self.max_size.or(self.reference_max_size);
        }
    }

    fn has_reference_at(&self, size: usize) -> bool {
        self.reference_max_size.is_none_or(|max_size| size <= max_size)
    }

    fn get_largest_size(&self) -> usize {
        self.buckets.last().map_or(0, |bucket| *bucket.sizes.end())
    }

    /// Returns whether it is growth's turn, and if so, makes the last bucket the one to test.
    fn advance_growth(&mut self) -> bool {
        let is_overtime = self.elapsed_time >= self.duration;
        let growth_budget = OPENING_TIME.max(self.total_cost / GROWTH_DIVISOR);
        // Only the candidate runs on the remaining sizes, so they need not wait for the budget.
        let is_cheap = self.max_size.is_some() && !self.has_reference_at(self.get_largest_size());
        let is_due = is_overtime || is_cheap || self.growth_cost <= growth_budget;
        if self.has_reached_max_size() || !is_due {
            return false;
        }
        let needs_inputs = |bucket: &Bucket| {
            bucket.input_count < INPUTS_PER_NEW_SIZE && bucket.total_time < TIME_PER_NEW_SIZE
        };
        if is_overtime || !self.buckets.last().is_some_and(needs_inputs) {
            self.add_bucket();
        }
        true
    }

    fn add_bucket(&mut self) {
        let start = self.get_largest_size() + 1;
        let is_dense = start <= MAX_DENSE_SIZE && self.has_reference_at(start);
        let mut end = match self.max_size {
            Some(max_size) if !is_dense => max_size.min(start.saturating_add(start / 2)),
            _ => start,
        };
        if self.has_reference_at(start) {
            end = end.min(self.reference_max_size.unwrap_or(end));
        }
        self.buckets.push(Bucket {
            sizes: start..=end,
            // Without a maximum there are hundreds of sizes, which would starve the small ones.
            is_shared: is_dense || self.max_size.is_some(),
            input_count: 0,
            total_time: Duration::ZERO,
            last_time: Duration::ZERO,
        });
    }

    /// Returns the bucket that will have had the least time after one more input.
    fn select_shared_bucket(&self) -> Option<&Bucket> {
        let max_size = self.max_size.unwrap_or(usize::MAX);
        let is_eligible = |bucket: &&Bucket| bucket.is_shared && *bucket.sizes.start() <= max_size;
        let shared = self.buckets.iter().take_while(is_eligible);
        shared.min_by_key(|bucket| bucket.total_time + bucket.last_time)
    }
}
