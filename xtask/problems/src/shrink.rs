//! Helpers that derive smaller values from a failing one.

use std::iter::successors;

/// Returns copies of `items` with one contiguous chunk removed: each half, then each quarter, and
/// so on down to single items.
pub fn remove_chunks<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let lengths =
        successors(Some(items.len().div_ceil(2)), |&length| (length > 1).then_some(length / 2));
    let chunks = lengths.flat_map(|length| {
        (0..items.len()).step_by(length.max(1)).map(move |start| (start, length))
    });
    chunks
        .map(|(start, length)| {
            [&items[..start], &items[items.len().min(start + length)..]].concat()
        })
        .collect()
}

/// Returns a clone of `original` to which `modify` has been applied.
pub fn clone_with<T: Clone>(original: &T, modify: impl FnOnce(&mut T)) -> T {
    let mut clone = original.clone();
    modify(&mut clone);
    clone
}
