//! Selects the size of each random input. It reads no clock, and is told what each input cost.
//!
//! Two activities alternate. *Growth* tries each new size in ascending order, and gets a third of
//! the time. The rest goes to the sizes so far, size n in proportion to 1/n, since most
//! counterexamples are tiny.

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
/// While most inputs of a size are duplicates or invalid, its time counts this many times.
const SKIPPED_INPUT_PENALTY: u32 = 10;

/// The parameters of one random input.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub size: usize,
    /// Selects the input among those of its size, whatever the timing of the other sizes.
    pub index: u64,
    /// A further limit on the reference's time. Zero runs the candidate alone.
    pub reference_timeout: Duration,
    is_growth: bool,
}

impl Request {
    /// Derives the seed of this input from the search's `seed`. It is positive, and fits a C `int`.
    pub fn derive_seed(&self, seed: u64) -> u64 {
        let hash = Rng::with_seed(seed).u64(..);
        let hash = Rng::with_seed(hash ^ self.size as u64).u64(..);
        Rng::with_seed(hash ^ self.index).u64(1..=i32::MAX as u64)
    }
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
    input_count: u64,
    skipped_count: u64,
    total_time: Duration,
    last_time: Duration,
}

#[derive(Default)]
pub struct Schedule {
    duration: Duration,
    /// The size that growth must reach, however long that takes. A TLE or an MLE lowers it.
    max_size: Option<usize>,
    /// Above this size, the candidate runs alone.
    pub reference_max_size: Option<usize>,
    /// The largest size at which the reference has finished.
    max_compared_size: usize,
    /// The next request, which decides whether the reference has reached the end of its range.
    retry: Option<Request>,
    /// The buckets in ascending size. Growth is at the last one.
    buckets: Vec<Bucket>,
    pub elapsed_time: Duration,
    /// The cost of all inputs and of growth's, which includes the penalty for skipped ones.
    total_cost: Duration,
    growth_cost: Duration,
}

impl Schedule {
    pub fn new(duration: Duration, max_size: Option<usize>) -> Schedule {
        Schedule { duration, max_size, ..Schedule::default() }
    }

    /// Returns whether growth has reached the maximum size.
    pub fn has_reached_max_size(&self) -> bool {
        self.get_largest_size() >= self.get_size_limit()
    }

    pub fn is_finished(&self) -> bool {
        let is_complete = self.max_size.is_none() || self.has_reached_max_size();
        let was_tested = |bucket: &Bucket| bucket.skipped_count < bucket.input_count;
        let is_overtime = self.elapsed_time >= self.duration && self.buckets.iter().any(was_tested);
        self.get_size_limit() == 0 || is_overtime && is_complete
    }

    /// Returns the request for the next input, or `None` if the schedule is finished.
    pub fn select_request(&mut self) -> Option<Request> {
        if self.retry.is_some() || self.is_finished() {
            return self.retry;
        }
        let is_growth = self.advance_growth();
        let bucket = if is_growth { self.buckets.last() } else { self.select_shared_bucket() }?;
        let (start, end) = bucket.sizes.clone().into_inner();
        let index = bucket.input_count;
        let end = end.min(self.get_size_limit());
        // Growth, and then every other input, takes the largest size of the bucket.
        let is_largest = is_growth || index % 2 == 0;
        let size = if is_largest { end } else { Rng::with_seed(index).usize(start..=end) };
        let mut request = Request { is_growth, ..self.create_request(size, index) };
        if is_growth && size > MAX_SMALL_SIZE {
            let remaining_time = (self.duration / GROWTH_DIVISOR).saturating_sub(self.growth_cost);
            let timeout = remaining_time.max(MIN_REFERENCE_TIMEOUT);
            request.reference_timeout = request.reference_timeout.min(timeout);
        }
        Some(request)
    }

    /// Returns a request outside the schedule, which still keeps the reference within its range.
    pub fn create_request(&self, size: usize, index: u64) -> Request {
        let reference_timeout =
            if self.has_reference_at(size) { Duration::MAX } else { Duration::ZERO };
        Request { size, index, reference_timeout, is_growth: false }
    }

    /// Records that the input for `request`, from `select_request`, took `time`.
    pub fn record_outcome(&mut self, request: Request, outcome: Outcome, time: Duration) {
        let index = self.buckets.partition_point(|bucket| *bucket.sizes.end() < request.size);
        let bucket = &mut self.buckets[index];
        bucket.input_count += 1;
        bucket.skipped_count += u64::from(outcome == Outcome::Skipped);
        let is_exhausted = 2 * bucket.skipped_count > bucket.input_count;
        let cost = if is_exhausted { SKIPPED_INPUT_PENALTY * time } else { time };
        bucket.total_time += cost;
        bucket.last_time = cost;
        let is_retry = self.retry.take().is_some();
        if outcome == Outcome::CandidateExceededLimit {
            // The search for a wrong answer continues on smaller sizes, with all its remaining time.
            self.max_size = Some(request.size - 1);
            return;
        }
        // A retry takes no time from the sizes at which the candidate runs alone.
        if !is_retry {
            self.elapsed_time += time;
        }
        self.total_cost += cost;
        // One hanging input must not use up the time for new sizes.
        if request.is_growth && outcome != Outcome::ReferenceExceededLimit {
            self.growth_cost += cost;
        }
        let is_new_size = request.size > self.max_compared_size;
        if outcome == Outcome::Tested && self.has_reference_at(request.size) {
            self.max_compared_size = self.max_compared_size.max(request.size);
        } else if is_retry {
            self.reference_max_size = Some(request.size - 1);
        } else if outcome == Outcome::ReferenceExceededLimit && is_new_size {
            // A short run on another input shows whether the size or the input was the cause.
            let index = request.index + 1;
            self.retry =
                Some(Request { index, reference_timeout: MIN_REFERENCE_TIMEOUT, ..request });
        }
    }

    /// With no stated maximum, a size above the reference's may be one that no program need solve.
    fn get_size_limit(&self) -> usize {
        self.max_size.or(self.reference_max_size).unwrap_or(usize::MAX)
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
            input_count: 0,
            skipped_count: 0,
            total_time: Duration::ZERO,
            last_time: Duration::ZERO,
        });
    }

    /// Returns the bucket that will have had the least of its share after one more input.
    fn select_shared_bucket(&self) -> Option<&Bucket> {
        let is_eligible = |bucket: &&Bucket| *bucket.sizes.start() <= self.get_size_limit();
        let ranked = self.buckets.iter().take_while(is_eligible).zip(1..);
        Some(ranked.min_by_key(|(bucket, rank)| (bucket.total_time + bucket.last_time) * *rank)?.0)
    }
}
