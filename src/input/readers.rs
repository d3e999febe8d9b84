//! The readers that follow `with` in `input!`.

use super::errors::{line, quoted, refuse};
use proconio::source::{RuntimeReadable, Source};
use std::fmt::Display;
use std::io::BufRead;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A reader of one token, for use after `with` in `input!`. [`token`] and [`number`] create one. If
/// the token is invalid or missing, the program exits through [`refuse`].
#[derive(Clone, Copy)]
#[must_use = "a reader reads only inside `input!`"]
pub struct Reader<E, F> {
    expected: E,
    parse: F,
}

/// Returns a reader of one token for which `parse` returns `Some`. `expected` describes such a
/// token, and is called only for the error message. Reading costs one call of `parse`.
///
/// ```no_run
/// use bitsolve::input::{token, Input};
///
/// fn parse(input: &mut Input) -> bool {
///     let reader = token(|| "YES or NO".to_string(), |text| match text {
///         "YES" => Some(true),
///         "NO" => Some(false),
///         _ => None,
///     });
///     proconio::input! { from input, answer: with reader }
///     answer
/// }
/// ```
pub fn token<T, E: Fn() -> String, F: Fn(&str) -> Option<T>>(
    expected: E,
    parse: F,
) -> Reader<E, F> {
    Reader { expected, parse }
}

/// Returns a reader of one number within `range`. `name` describes the number in the error message.
/// Reading takes time linear in the token's length.
///
/// ```no_run
/// use bitsolve::input::{number, Input};
///
/// fn parse(input: &mut Input) -> i64 {
///     proconio::input! { from input, offset: with number("the offset", -100..=100) }
///     offset
/// }
/// ```
pub fn number<T: FromStr + PartialOrd + Display + Copy>(
    name: &'static str,
    range: RangeInclusive<T>,
) -> Reader<impl Fn() -> String + Copy, impl Fn(&str) -> Option<T> + Copy> {
    let (min, max) = range.into_inner();
    token(
        move || format!("{name} from {min} to {max}"),
        move |text| text.parse().ok().filter(|value| min <= *value && *value <= max),
    )
}

impl<E, F> Reader<E, F> {
    /// Returns a reader of `count` such tokens, as a `Vec`. Reading takes O(`count`) time and
    /// memory, and the memory is allocated first, so read `count` with a range.
    ///
    /// ```no_run
    /// use bitsolve::input::{number, Input};
    ///
    /// fn parse(input: &mut Input) -> Vec<u8> {
    ///     proconio::input! { from input, digits: with number("a digit", 0..=9).times(4) }
    ///     digits
    /// }
    /// ```
    pub fn times(self, count: usize) -> Repeated<Self> {
        Repeated { reader: self, count }
    }
}

impl<T, E: Fn() -> String, F: Fn(&str) -> Option<T>> RuntimeReadable for Reader<E, F> {
    type Output = T;

    #[inline(always)]
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> T {
        let Some(token) = source.next_token() else {
            refuse(line(), (self.expected)(), "the end of the input")
        };
        (self.parse)(token).unwrap_or_else(|| refuse(line(), (self.expected)(), quoted(token)))
    }
}

/// The reader that [`Reader::times`] returns.
#[must_use = "a reader reads only inside `input!`"]
pub struct Repeated<T> {
    reader: T,
    count: usize,
}

impl<T: RuntimeReadable + Copy> RuntimeReadable for Repeated<T> {
    type Output = Vec<T::Output>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        (0..self.count).map(|_| self.reader.read(source)).collect()
    }
}
