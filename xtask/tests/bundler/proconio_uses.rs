//! A solution in ordinary contest style, which uses every feature of the proconio shim.

use itertools::Itertools;
use proconio::marker::{Bytes, Chars, Isize1, Usize1};
use proconio::source::{auto::AutoSource, line::LineSource, once::OnceSource};
use proconio::{derive_readable, fastout, input, is_stdin_empty, read_value};

type Generic<T> = T;

#[derive_readable]
#[derive(Debug)]
struct Edge {
    from: Usize1,
    to: proconio::marker::Usize1,
}

#[derive_readable]
struct Word(Chars);

mod report {
    /// Its buffer is flushed when it returns, and so before that of `main`.
    #[proconio::fastout]
    pub fn print_remaining_input() {
        print!("rest:");
        while !proconio::is_stdin_empty() {
            proconio::input! { (mut a, _): (i8, String) }
            a += 1;
            print!(" {a}");
        }
        println!();
    }
}

#[fastout]
#[allow(deprecated)]
fn main() {
    input! {
        n: usize, mut total: i64, ratio: f64, letter: char, filter: String,
        items: [i32; n],
        edges: [(Usize1, proconio::marker::Usize1, i64); n - 1],
        matrix: [[u8; 2]; n],
        (left, right): (Chars, Bytes),
        ragged: [[u32]; 2],
        mixed: (u8, [(char, Isize1); 1],),
    }
    for _ in 0..2 {
        proconio::input_interactive!(query: proconio::marker::Chars);
        println!("{}", query.iter().sorted().join(""));
    }
    total += edges.iter().map(|edge| edge.2).sum::<i64>() + read_value!(i64);
    let pair: [u8; 2] = matrix[0][..].try_into().unwrap();
    println!("{} {} {} {} {:?} {:?}", total, ratio, letter, filter, edges, pair);
    println!("{:?} {:?} {:?} {:?} {:?}", items, left, right, ragged, mixed);

    let mut text = LineSource::from("2 3 4\n5 2 6 7 8 xy");
    input! { from &mut text, edge: Edge, generic: [(Generic<u8>, u8); 1], counted: [std::num::NonZeroU8] }
    input! { from text, _: u8, filter: Word, }
    println!("{} {} {:?} {:?} {:?}", edge.from, edge.to, generic, counted, filter.0);
    println!("{:?}", read_value!(from OnceSource::from("1 2"), [u8; 2]));
    println!("{:?} {}", read_value!(from AutoSource::from("3 c"), (u8, char)), is_stdin_empty());
    report::print_remaining_input();
}
