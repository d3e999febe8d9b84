//! Sets of small integers stored as bitmasks: bit `i` is 1 if `i` is a member.
//!
//! Union is `a | b`, intersection is `a & b`, and difference is `a & !b`. [`Mask`] provides the
//! other operations, and [`submasks`], [`submasks_of_size`] and [`subsets`] enumerate sets.

use std::iter::{successors, FusedIterator};
use std::ops::{BitAnd, BitOr, Not, Shl, Sub};

/// An integer as a set of bit indices. It is implemented for every primitive integer type.
///
/// The *width* is the type's number of bits. The sign bit of a signed type is an ordinary member,
/// whose index is the width minus 1. No method modifies `self`; each returns a new mask.
///
/// ```
/// use bitsolve::bits::Mask;
///
/// let weights = [3, 5, 9];
/// let mut sums = Vec::new();
/// for mask in 1..1 << weights.len() {
///     sums.push(mask.members().map(|index| weights[index]).sum::<u32>());
/// }
/// assert_eq!(sums, [3, 5, 8, 9, 12, 14, 17]);
/// ```
pub trait Mask:
    Copy
    + Eq
    + From<bool>
    + Not<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
{
    /// The empty set.
    const EMPTY: Self;

    /// Returns the number of members, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(0b10110_u8.size(), 3);
    /// ```
    #[must_use]
    #[doc(alias = "len", alias = "popcount")]
    fn size(self) -> usize;

    /// Returns the smallest member, or the width if the set is empty, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!((0b10110_u8.lowest(), 0_u8.lowest()), (1, 8));
    /// ```
    #[must_use]
    fn lowest(self) -> usize;

    /// Returns the largest member, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!((0b10110_u8.highest(), (-1_i8).highest()), (4, 7));
    /// ```
    ///
    /// # Panics
    ///
    /// In debug and release builds, if the set is empty.
    #[must_use]
    fn highest(self) -> usize;

    /// Returns the set whose only member is `index`, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(u8::only(3), 0b1000);
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless `index` is below the width. Release builds use `index % width`.
    #[must_use]
    #[doc(alias = "singleton")]
    fn only(index: usize) -> Self {
        debug_assert!(index < get_width::<Self>(), "the mask has no bit {}", index);
        Self::from(true) << index
    }

    /// Returns `(1 << bit_count) - 1`, the set of all indices below `bit_count`, in O(1) time.
    /// Unlike that expression, it is valid when `bit_count` is the width.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!((u64::below(3), u64::below(64)), (0b111, u64::MAX));
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, if `bit_count` exceeds the width. Release builds return a wrong set.
    #[must_use]
    #[doc(alias = "full", alias = "low_bits")]
    fn below(bit_count: usize) -> Self {
        debug_assert!(
            bit_count <= get_width::<Self>(),
            "the mask has fewer than {} bits",
            bit_count
        );
        match bit_count {
            0 => Self::EMPTY,
            _ => !(!Self::only(0) << (bit_count - 1)),
        }
    }

    /// Returns the set of `indices`, which may repeat, in time linear in their number.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(u32::of([3, 0, 3]), 0b1001);
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless each index is below the width. Release builds use `index % width`.
    #[must_use]
    fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        indices.into_iter().fold(Self::EMPTY, Self::with)
    }

    /// Returns whether `index` is a member, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert!(0b100_u8.has(2) && !0b100_u8.has(1));
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless `index` is below the width. Release builds use `index % width`.
    #[must_use]
    #[doc(alias = "contains")]
    fn has(self, index: usize) -> bool {
        self & Self::only(index) != Self::EMPTY
    }

    /// Returns the set with `index` added, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(0b001_usize.with(2), 0b101);
    /// ```
    ///
    /// Discarding the result causes a warning, since the call then has no effect:
    ///
    /// ```compile_fail
    /// #![deny(unused_must_use)]
    /// # use bitsolve::bits::Mask;
    /// 0b001_usize.with(2);
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless `index` is below the width. Release builds use `index % width`.
    #[must_use]
    #[doc(alias = "insert")]
    fn with(self, index: usize) -> Self {
        self | Self::only(index)
    }

    /// Returns the set with `index` removed, in O(1) time. `index` need not be a member.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(0b101_u8.without(2).without(1), 0b001);
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless `index` is below the width. Release builds use `index % width`.
    #[must_use]
    #[doc(alias = "remove")]
    fn without(self, index: usize) -> Self {
        self & !Self::only(index)
    }

    /// Returns the set with `index` removed if it is a member, and added otherwise, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!(0b101_u8.toggle(0).toggle(1), 0b110);
    /// ```
    ///
    /// # Panics
    ///
    /// In debug builds, unless `index` is below the width. Release builds use `index % width`.
    #[must_use]
    #[doc(alias = "flip")]
    fn toggle(self, index: usize) -> Self {
        // This is `self ^ only(index)`, but `Mask` does not require `BitXor`.
        self.with(index) & !(self & Self::only(index))
    }

    /// Returns whether every member is also in `other`, in O(1) time.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert!(0b101_u8.is_subset_of(0b101) && !0b101_u8.is_subset_of(0b110));
    /// ```
    #[must_use]
    fn is_subset_of(self, other: Self) -> bool {
        self & !other == Self::EMPTY
    }

    /// Returns the set without its smallest member, if it has one, in O(1) time. Subtracting 1
    /// flips that bit and the zeros below it, so this is `self & (self - 1)`.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert_eq!((0b10100_u32.without_lowest(), 0_u32.without_lowest()), (0b10000, 0));
    /// ```
    #[must_use]
    fn without_lowest(self) -> Self;

    /// Returns the members in ascending order, in O(1) time for each. The iterator is double-ended,
    /// and knows its length.
    ///
    /// ```
    /// # use bitsolve::bits::Mask;
    /// assert!(0b10110_u32.members().eq([1, 2, 4]));
    /// assert!(0b10110_u32.members().rev().eq([4, 2, 1]));
    /// assert_eq!(0b10110_u32.members().len(), 3);
    /// ```
    #[doc(alias = "iter")]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

/// Returns the number of bits in `M`.
fn get_width<M: Mask>() -> usize {
    (!M::EMPTY).size()
}

/// Implements `Mask` for each type before an `as`. The type after it is its unsigned counterpart.
macro_rules! impl_mask {
    ($($integer:ty as $unsigned:ty),*) => {$(
        impl Mask for $integer {
            const EMPTY: Self = 0;
            #[inline]
            fn size(self) -> usize {
                self.count_ones() as usize
            }
            #[inline]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }
            #[inline]
            fn highest(self) -> usize {
                (self as $unsigned).ilog2() as usize
            }
            #[inline]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}
impl_mask!(u8 as u8, u16 as u16, u32 as u32, u64 as u64, u128 as u128, usize as usize);
impl_mask!(i8 as u8, i16 as u16, i32 as u32, i64 as u64, i128 as u128, isize as usize);

/// The iterator that [`Mask::members`] returns.
#[derive(Clone)]
#[must_use]
pub struct Members<M>(M);

impl<M: Mask> Iterator for Members<M> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let set = self.0;
        self.0 = set.without_lowest();
        (set != M::EMPTY).then(|| set.lowest())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.size(), Some(self.0.size()))
    }
}

impl<M: Mask> DoubleEndedIterator for Members<M> {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        let index = (self.0 != M::EMPTY).then(|| self.0.highest())?;
        self.0 = self.0.without(index);
        Some(index)
    }
}

impl<M: Mask> ExactSizeIterator for Members<M> {}

impl<M: Mask> FusedIterator for Members<M> {}

/// Returns every subset of `set`, from `set` itself down to the empty set. It counts down in binary,
/// skipping the bits outside `set`.
///
/// ```
/// assert!(bitsolve::bits::submasks(0b101_u32).eq([0b101, 0b100, 0b001, 0]));
/// ```
///
/// # Complexity
///
/// O(1) for each of the 2^k subsets of k members. Over all sets of n bits, that is O(3^n).
#[must_use = "iterators are lazy"]
pub fn submasks<M: Mask>(set: M) -> impl Iterator<Item = M> {
    let top_bit = M::only(get_width::<M>() - 1);
    successors(Some(set), move |&previous| {
        if previous & !top_bit != M::EMPTY {
            Some((previous - M::only(0)) & set)
        } else {
            // Subtracting 1 from the top bit alone would overflow a signed type.
            (previous == top_bit).then(|| set & !top_bit)
        }
    })
}

/// Returns every subset of `set` that has `size` members, in ascending order as unsigned integers.
/// There are none if `size` exceeds the size of `set`.
///
/// ```
/// # use bitsolve::bits::submasks_of_size;
/// assert!(submasks_of_size(0b1101_usize, 2).eq([0b0101, 0b1001, 0b1100]));
/// ```
///
/// # Complexity
///
/// O(`size`) for each subset, and O(1) amortized if `size` is at most half the size of `set`.
#[must_use = "iterators are lazy"]
#[doc(alias = "combinations")]
pub fn submasks_of_size<M: Mask>(set: M, size: usize) -> impl Iterator<Item = M> {
    let first = (size <= set.size()).then(|| M::of(set.members().take(size)));
    // Gosper's hack, within `set`: in the lowest run of chosen members, move the highest to the next
    // member of `set`, and move the others back to the smallest members.
    successors(first, move |&previous| {
        let target = (set & !previous & !M::below(previous.lowest())).members().next()?;
        let lowest_run = previous & M::below(target);
        let mut unchosen = set;
        for _ in lowest_run.without_lowest().members() {
            unchosen = unchosen.without_lowest();
        }
        Some((previous & !lowest_run).with(target) | (set & !unchosen))
    })
}

/// Returns every set of `size` indices below `bit_count`, in ascending order. This is
/// [`submasks_of_size`] for `u64::below(bit_count)`, and has its complexity.
///
/// ```
/// # use bitsolve::bits::subsets;
/// assert!(subsets(4, 2).eq([0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100]));
/// assert!(subsets(4, 0).eq([0]));
/// ```
///
/// # Panics
///
/// In debug builds, if `bit_count` exceeds 64. Release builds return wrong sets.
#[must_use = "iterators are lazy"]
pub fn subsets(bit_count: usize, size: usize) -> impl Iterator<Item = u64> {
    submasks_of_size(u64::below(bit_count), size)
}

#[cfg(test)]
mod tests;
