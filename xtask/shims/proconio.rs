//! The shim that replaces proconio in a bundle. The real crate needs a newer compiler than judges
//! have.

use self::source::{LineSource, OnceSource, Readable, Source};
use std::io::{self, BufRead, BufReader, BufWriter, Stdin, StdoutLock};
use std::sync::{Mutex, MutexGuard, OnceLock};

// Each rule occurs twice: for a kind that is a single token tree, and for a longer type.
#[macro_export]
macro_rules! input {
    (@next $s:ident) => {};
    (@next $s:ident mut $name:tt: $($rest:tt)*) => { $crate::input!(@let $s [mut $name] $($rest)*) };
    (@next $s:ident $name:tt: $($rest:tt)*) => { $crate::input!(@let $s [$name] $($rest)*) };
    (@let $s:ident $name:tt with $reader:expr $(, $($rest:tt)*)?) => { $crate::input!(@let $s $name {$reader} $(, $($rest)*)?) };
    (@let $s:ident [$($name:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::input!(@read $s $kind);
        $crate::input!(@next $s $($($rest)*)?);
    };
    (@let $s:ident $name:tt $kind:ty $(, $($rest:tt)*)?) => { $crate::input!(@let $s $name $kind $(, $($rest)*)?) };
    (@tuple $s:ident [$($kind:tt)*]) => { ($($crate::input!(@read $s $kind),)*) };
    (@tuple $s:ident [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => { $crate::input!(@tuple $s [$($done)* $kind] $($($rest)*)?) };
    (@tuple $s:ident [$($done:tt)*] $kind:ty $(, $($rest:tt)*)?) => { $crate::input!(@tuple $s [$($done)* $kind] $($($rest)*)?) };
    (@read $s:ident {$reader:expr}) => { $crate::source::RuntimeReadable::read($reader, &mut $s) };
    (@read $s:ident ($($kinds:tt)*)) => { $crate::input!(@tuple $s [] $($kinds)*) };
    (@read $s:ident [$kind:tt; $count:expr]) => { (0..$count).map(|_| $crate::input!(@read $s $kind)).collect::<Vec<_>>() };
    (@read $s:ident [$kind:tt]) => { $crate::input!(@read $s [$kind; $crate::input!(@read $s usize)]) };
    (@read $s:ident [$kind:ty $(; $count:expr)?]) => { $crate::input!(@read $s [$kind $(; $count)?]) };
    (@read $s:ident $kind:ty) => { <$kind as $crate::source::Readable>::read(&mut $s) };
    (from $source:expr, $($rest:tt)*) => {
        #[allow(unused)]
        let mut source = $source;
        $crate::input!(@next source $($rest)*);
    };
    ($($rest:tt)*) => {
        let mut stdin = $crate::lock_line_source();
        $crate::input!(from &mut *stdin, $($rest)*);
        drop(stdin);
    };
}

#[macro_export]
macro_rules! input_interactive {
    ($($rest:tt)*) => { $crate::input!($($rest)*); };
}

#[macro_export]
macro_rules! input_once {
    ($($rest:tt)*) => {
        let mut stdin = $crate::lock_once_source();
        $crate::input!(from &mut *stdin, $($rest)*);
        drop(stdin);
    };
}

#[macro_export]
macro_rules! read_value {
    (from $source:expr, $($kind:tt)*) => {{ $crate::input!(from $source, value: $($kind)*); value }};
    ($($kind:tt)*) => {{ $crate::input!(value: $($kind)*); value }};
}

#[macro_export]
macro_rules! read_value_interactive {
    ($($rest:tt)*) => { $crate::read_value!($($rest)*) };
}

#[macro_export]
macro_rules! read_value_once {
    ($($kind:tt)*) => {{ $crate::input_once!(value: $($kind)*); value }};
}

static LINE_SOURCE: OnceLock<Mutex<LineSource<BufReader<Stdin>>>> = OnceLock::new();
static ONCE_SOURCE: OnceLock<Mutex<OnceSource<BufReader<Stdin>>>> = OnceLock::new();

pub fn lock_line_source() -> MutexGuard<'static, LineSource<BufReader<Stdin>>> {
    assert!(ONCE_SOURCE.get().is_none(), "input! cannot follow input_once!");
    LINE_SOURCE.get_or_init(|| Mutex::new(LineSource::new(BufReader::new(io::stdin())))).lock().unwrap()
}

pub fn lock_once_source() -> MutexGuard<'static, OnceSource<BufReader<Stdin>>> {
    assert!(LINE_SOURCE.get().is_none(), "input_once! cannot follow input!");
    ONCE_SOURCE.get_or_init(|| Mutex::new(OnceSource::new(BufReader::new(io::stdin())))).lock().unwrap()
}

pub fn is_stdin_empty() -> bool {
    match ONCE_SOURCE.get() {
        Some(source) => source.lock().unwrap().is_empty(),
        None => lock_line_source().is_empty(),
    }
}

// The bundler expands the two attributes of these names into code that calls them.
pub fn fastout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(io::stdout().lock())
}

pub fn derive_readable<T: Readable, R: BufRead, S: Source<R>>(source: &mut S) -> T::Output {
    T::read(source)
}

pub mod source {
    use std::fmt::Debug;
    use std::io::{BufRead, BufReader};
    use std::str::FromStr;

    pub mod line {
        pub use super::LineSource;
    }

    pub mod once {
        pub use super::OnceSource;
    }

    pub mod auto {
        #[cfg(debug_assertions)]
        pub use super::LineSource as AutoSource;
        #[cfg(not(debug_assertions))]
        pub use super::OnceSource as AutoSource;
    }

    pub trait Source<R: BufRead> {
        fn next_token(&mut self) -> Option<&str>;
        fn is_empty(&mut self) -> bool;
        fn next_token_unwrap(&mut self) -> &str {
            self.next_token().expect("unexpected end of input")
        }
    }

    impl<R: BufRead, S: Source<R>> Source<R> for &mut S {
        #[inline]
        fn next_token(&mut self) -> Option<&str> {
            (**self).next_token()
        }
        fn is_empty(&mut self) -> bool {
            (**self).is_empty()
        }
    }

    pub trait RuntimeReadable {
        type Output;
        fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output;
    }

    pub trait Readable {
        type Output;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output;
    }

    impl<T: FromStr> Readable for T where T::Err: Debug {
        type Output = T;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> T {
            source.next_token_unwrap().parse().expect("cannot parse a token as the requested type")
        }
    }

    /// A text, and the offset up to which it has been read.
    #[derive(Default)]
    struct Tokens {
        text: String,
        position: usize,
    }

    impl Tokens {
        fn skip_whitespace(&mut self) -> bool {
            self.position = self.text.len() - self.text[self.position..].trim_start().len();
            self.position < self.text.len()
        }

        fn take_token(&mut self) -> Option<&str> {
            let token = self.text[self.position..].split_whitespace().next()?;
            self.position += token.len();
            Some(token)
        }
    }

    pub struct LineSource<R> {
        reader: R,
        line: Tokens,
    }

    impl<R: BufRead> LineSource<R> {
        pub fn new(reader: R) -> Self {
            LineSource { reader, line: Tokens::default() }
        }
    }

    impl<'a> From<&'a str> for LineSource<BufReader<&'a [u8]>> {
        fn from(text: &'a str) -> Self {
            LineSource::new(BufReader::new(text.as_bytes()))
        }
    }

    impl<R: BufRead> Source<R> for LineSource<R> {
        fn next_token(&mut self) -> Option<&str> {
            self.is_empty();
            self.line.take_token()
        }
        fn is_empty(&mut self) -> bool {
            while !self.line.skip_whitespace() {
                self.line.text.clear();
                self.line.position = 0;
                if self.reader.read_line(&mut self.line.text).unwrap() == 0 {
                    return true;
                }
            }
            false
        }
    }

    pub struct OnceSource<R> {
        tokens: Tokens,
        reader: std::marker::PhantomData<R>,
    }

    impl<R: BufRead> OnceSource<R> {
        pub fn new(reader: R) -> Self {
            let text = std::io::read_to_string(reader).unwrap();
            OnceSource { tokens: Tokens { text, position: 0 }, reader: std::marker::PhantomData }
        }
    }

    impl<'a> From<&'a str> for OnceSource<BufReader<&'a [u8]>> {
        fn from(text: &'a str) -> Self {
            OnceSource::new(BufReader::new(text.as_bytes()))
        }
    }

    impl<R: BufRead> Source<R> for OnceSource<R> {
        fn next_token(&mut self) -> Option<&str> {
            self.is_empty();
            self.tokens.take_token()
        }
        fn is_empty(&mut self) -> bool {
            !self.tokens.skip_whitespace()
        }
    }
}

pub mod marker {
    use super::source::{Readable, Source};
    use std::io::BufRead;

    pub enum Chars {}
    impl Readable for Chars {
        type Output = Vec<char>;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Vec<char> {
            source.next_token_unwrap().chars().collect()
        }
    }

    pub enum Bytes {}
    impl Readable for Bytes {
        type Output = Vec<u8>;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Vec<u8> {
            source.next_token_unwrap().into()
        }
    }

    pub enum Usize1 {}
    impl Readable for Usize1 {
        type Output = usize;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> usize {
            usize::read(source).checked_sub(1).expect("expected a Usize1 of at least 1, found 0")
        }
    }

    pub enum Isize1 {}
    impl Readable for Isize1 {
        type Output = isize;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> isize {
            isize::read(source).checked_sub(1).expect("expected an Isize1 above isize::MIN")
        }
    }
}
