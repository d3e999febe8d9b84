//! A broad sample of itertools. Each line is one program, which yields both its values under the
//! real crate and its source for the bundler.

use itertools::*;

macro_rules! programs {
    ($([$($value:expr),*])*) => {
        /// Returns the source and the expected output of each program.
        pub fn list_programs() -> Vec<(String, String)> {
            vec![$((
                concat!("use itertools::*;\nfn main() {\n", $("println!(\"{:?}\", ", stringify!($value), ");\n",)* "}\n").to_string(),
                [$(format!("{:?}\n", $value)),*].concat(),
            )),*]
        }
    };
}

programs! {
    [(0..4).permutations(2).last(), (0..4).combinations(3).collect_vec(), (0..3).powerset().count()]
    [(0..3).combinations_with_replacement(2).count(), (0..2).map(|_| 0..3).multi_cartesian_product().last()]
    [iproduct!(0..2, 0..2, 0..2).last(), izip!(0..3, 1..4, 2..5).last(), chain!(0..2, 5..7).join("+")]
    [(0..5).tuple_windows::<(_, _)>().last(), (0..6).tuples::<(_, _, _)>().last(), (0..4).collect_tuple::<(_, _, _, _)>()]
    [(0..4).array_combinations::<2>().last(), (0..3).circular_tuple_windows::<(_, _)>().last()]
    ["abba".chars().counts()[&'b'], "abba".chars().unique().join(""), "abba".chars().dedup_with_count().max()]
    [(0..7).chunk_by(|n| n / 3).into_iter().map(|(_, run)| run.count()).collect_vec(), (0..7).chunks(3).into_iter().count()]
    [(0..5).minmax().into_option(), (0..5).position_max(), (0..9).rev().k_smallest(2).collect_vec(), (0..4).all_equal()]
    [(0..3).merge(1..4).collect_vec(), kmerge([0..2, 1..3]).collect_vec(), (0..3).interleave(7..9).format(",").to_string()]
    [(0..6).into_group_map_by(|n| n % 2)[&1], (0..6).into_grouping_map_by(|n| n % 2).sum()[&0]]
    [(0..4).partition_map::<Vec<_>, Vec<_>, _, _, _>(|n| if n > 1 { Either::Left(n) } else { Either::Right(-n) }), (0..1).zip_longest(0..2).nth(1)]
    [multiunzip::<(Vec<i32>, Vec<i32>), _>(multizip((0..2, 1..3))), repeat_n(vec![1], 2).concat(), (0..5).sorted_by_key(|n| n % 2).positions(|n| n > 2).collect_vec()]
}
