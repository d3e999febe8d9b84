//! Tests the mask operations against `BTreeSet`.

use super::*;
use std::collections::BTreeSet;
use std::fmt::Debug;

#[test]
fn operations_match_those_of_a_set() {
    let to_set = |mask: u8| (0..8).filter(|bit| mask >> bit & 1 == 1).collect::<BTreeSet<_>>();
    for mask in 0..=u8::MAX {
        let set = to_set(mask);
        assert!(mask.members().eq(set.clone()) && u8::of(set.clone()) == mask);
        assert!(mask.members().rev().eq(set.clone().into_iter().rev()));
        assert_eq!(set.last().copied(), (mask != 0).then(|| mask.highest()));
        for index in 0..8 {
            assert_eq!(to_set(mask.with(index)), &set | &[index].into());
            assert_eq!(to_set(mask.without(index)), &set - &[index].into());
            assert_eq!(to_set(mask.toggle(index)), &set ^ &[index].into());
        }
        let subsets = Vec::from_iter((0..=u8::MAX).filter(|&other| to_set(other).is_subset(&set)));
        assert!(submasks(mask).eq(subsets.iter().rev().copied()));
        assert!((0..=u8::MAX).filter(|other| other.is_subset_of(mask)).eq(subsets.clone()));
        for size in 0..=9 {
            let expected =
                subsets.iter().copied().filter(|subset| subset.count_ones() as usize == size);
            assert!(submasks_of_size(mask, size).eq(expected), "{mask:b} {size}");
        }
    }
}

#[test]
fn members_can_be_consumed_from_both_ends() {
    let mut members = 0b1011_0010_u8.members();
    assert_eq!((members.next_back(), members.next(), members.len()), (Some(7), Some(1), 2));
    assert_eq!((members.next(), members.next_back(), members.len()), (Some(4), Some(5), 0));
    assert_eq!((members.next(), members.next_back()), (None, None));
}

/// Asserts that each set of the top three bits of `M` behaves as it does in the lowest three.
fn check_top_bits<M: Mask + Debug>(width: usize) {
    let shift_up = |set: u8| M::of(set.members().map(|index| index + width - 3));
    assert_eq!(M::below(width) & !M::below(width - 3), shift_up(0b111));
    assert_eq!((M::EMPTY.lowest(), M::below(width).size()), (width, width));
    for low_set in 1..8_u8 {
        let set = shift_up(low_set);
        assert!(set.members().map(|index| index + 3 - width).eq(low_set.members()));
        assert!(set.members().rev().map(|index| index + 3 - width).eq(low_set.members().rev()));
        assert_eq!((set.size(), set.highest() + 3 - width), (low_set.size(), low_set.highest()));
        assert_eq!(set.without(width - 1), shift_up(low_set.without(2)));
        assert_eq!(set.toggle(width - 1), shift_up(low_set.toggle(2)));
        assert_eq!(set.has(width - 1), low_set.has(2));
        assert_eq!(set.is_subset_of(shift_up(0b011)), low_set.is_subset_of(0b011));
        assert!(submasks(set).eq(submasks(low_set).map(shift_up)));
        for size in 0..=3 {
            assert!(submasks_of_size(set, size).eq(submasks_of_size(low_set, size).map(shift_up)));
        }
    }
}

#[test]
fn every_integer_type_supports_its_top_bits() {
    macro_rules! check_types {
        ($($integer:ty),*) => { $(check_top_bits::<$integer>(<$integer>::BITS as usize);)* };
    }
    check_types!(u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
}

#[test]
fn subsets_are_the_integers_with_that_many_ones() {
    for size in 0..=9 {
        assert!(subsets(8, size).eq((0..256_u64).filter(|set| set.size() == size)));
    }
    assert!(subsets(64, 1).eq((0..64).map(u64::only)));
    assert_eq!(subsets(63, 61).count(), 63 * 62 / 2);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "the mask has no bit 8"]
fn index_must_be_below_the_width() {
    let _ = 0_u8.with(8);
}

/// A user's implementation, which has only the required items and supertraits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CustomMask(u8);

macro_rules! forward_operator {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for CustomMask {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                CustomMask(self.0.$method(other.0))
            }
        }
    )*};
}
forward_operator!(Sub::sub, BitAnd::bitand, BitOr::bitor);

impl From<bool> for CustomMask {
    fn from(bit: bool) -> Self {
        CustomMask(bit.into())
    }
}

impl Not for CustomMask {
    type Output = Self;
    fn not(self) -> Self {
        CustomMask(!self.0)
    }
}

impl Shl<usize> for CustomMask {
    type Output = Self;
    fn shl(self, shift: usize) -> Self {
        CustomMask(self.0 << shift)
    }
}

impl Mask for CustomMask {
    const EMPTY: Self = CustomMask(0);
    fn size(self) -> usize {
        self.0.size()
    }
    fn lowest(self) -> usize {
        self.0.lowest()
    }
    fn highest(self) -> usize {
        self.0.highest()
    }
    fn without_lowest(self) -> Self {
        CustomMask(self.0.without_lowest())
    }
}

#[test]
fn custom_implementation_gets_every_provided_operation() {
    check_top_bits::<CustomMask>(8);
}
