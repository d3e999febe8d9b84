use proconio::{fastout, input};

#[fastout]
fn main() {
    input! {
        count: usize,
        values: [i64; count],
    }
    println!("{}", values.iter().sum::<i64>());
}
