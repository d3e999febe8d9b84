//! The output of `--explain`, derived from each problem's rules. Each input has only one
//! optimal witness.

use super::{capture_output, find_solver};
use itertools::Itertools;

fn run_explain(name: &str, input: &str) -> String {
    capture_output(&find_solver(name).with_argument("--explain"), input).1
}

#[test]
fn subset_sum_prints_each_reachable_range() {
    let expected = "\
26

Take  1: every sum up to 1 can be made.
Take  2: every sum up to 3 can be made.
Take  4: every sum up to 7 can be made.
Take  8: every sum up to 15 can be made.
Take 10: every sum up to 25 can be made.
The smallest value left is 27, so nothing makes 26.
";
    assert_eq!(run_explain("subset_sum", "7\n100 27 10 8 4 2 1"), expected);

    let explain_ones =
        |count: usize| run_explain("subset_sum", &format!("{count} {}", "1 ".repeat(count)));
    let format_step = |max_sum| format!("Take 1: every sum up to {max_sum} can be made.\n");
    let all_steps = (1..=21).map(format_step).join("");
    assert_eq!(
        explain_ones(21),
        format!("22\n\n{all_steps}No value is left, so nothing makes 22.\n")
    );
    let outer_steps = (1..=10).map(format_step).join("")
        + "... 3 more values ...\n"
        + &(14..=23).map(format_step).join("");
    assert_eq!(
        explain_ones(23),
        format!("24\n\n{outer_steps}No value is left, so nothing makes 24.\n")
    );
}

#[test]
fn subset_sum_matches_brute_force() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let values =
            (0..rng.u32(0..8)).rev().map(|bits| rng.u64(1..=1 + (1 << bits))).collect_vec();
        let sums =
            values.iter().powerset().map(|subset| subset.into_iter().sum()).collect::<Vec<u64>>();
        let missing_sum = (1..).find(|sum| !sums.contains(sum)).unwrap();
        let text =
            run_explain("subset_sum", &format!("{} {}", values.len(), values.iter().join(" ")));
        assert!(
            text.starts_with(&format!("{missing_sum}\n"))
                && text.ends_with(&format!(" {missing_sum}.\n"))
        );
    }
}

#[test]
fn teaching_lists_the_letters_and_the_words() {
    for (input, expected) in [
        ("3 2 az bcd Za", "2\n\nTeach: a z\nReadable:\n  az\n  Za\n"),
        ("1 5 bye", "1\n\nTeach: b e y (and any 2 more)\nReadable:\n  bye\n"),
        ("1 1 ab", "0\n\nNo word can be read with 1 letter.\n"),
        ("1 2 abc", "0\n\nNo word can be read with 2 letters.\n"),
    ] {
        assert_eq!(run_explain("teaching", input), expected);
    }
}

#[test]
fn marble_escape_draws_each_tilt() {
    let expected = "\
2

Start
######
#BR..#
####O#
######

Tilt 1: right
######
#..BR#
####O#
######

Tilt 2: down
######
#..B.#
####O#
######

The red marble has fallen, and the blue has not.
";
    assert_eq!(run_explain("marble_escape", "4 6 ###### #BR..# ####O# ######"), expected);
    let expected = "-1\n\nStart\n#####\n#BRO#\n#####\n\n\
                   It is impossible: no tilts drop the red marble without the blue.\n";
    assert_eq!(run_explain("marble_escape", "3 5 ##### #BRO# #####"), expected);

    let ten_tilts = include_str!("../../samples/marble_escape/exactly-ten-tilts.in");
    assert!(run_explain("marble_escape", ten_tilts).ends_with("and the blue has not.\n"));
    let eleven_tilts = include_str!("../../samples/marble_escape/exactly-eleven-tilts.in");
    assert!(
        run_explain("marble_escape", eleven_tilts).ends_with("11 tilts, which is more than 10.\n")
    );
}

#[test]
fn game_2048_omits_useless_moves() {
    let expected = "4\n\nStart\n2 .\n. 4\n\nNo 5 moves make a tile larger than 4.\n";
    assert_eq!(run_explain("game_2048", "2\n2 0\n0 4"), expected);
}

#[test]
fn board_cover_labels_blocks_in_row_major_order() {
    let input = "2\n3 4 1 2\n.#..\n.###\n#.#.\n##\n1 1 1 2\n.\n##";
    let expected = "Case 1\n2\n\nA # B B\nA # # #\n# . # .\n\nCase 2\n0\n\n.\n";
    assert_eq!(run_explain("board_cover", input), expected);

    let single_cells =
        run_explain("board_cover", &format!("1 10 10 1 1 {}#", ".......... ".repeat(10)));
    let letters = single_cells.chars().filter(|symbol| symbol.is_alphabetic());
    assert_eq!(letters.unique().count(), 100);
}

#[test]
fn allergy_lists_the_dishes_and_their_eaters() {
    let expected = "\
2

Cook dish  2 for: ann cy
Cook dish  3 for: bob di
Everyone can eat, and no shorter menu does that.
";
    assert_eq!(run_explain("allergy", "1 4 3 ann bob cy di 2 ann bob 2 cy ann 2 bob di"), expected);
}

#[test]
fn kakuro_draws_hints_and_reports_uniqueness() {
    let explain_puzzle = |[top, bottom, left, right]: [u8; 4]| {
        let hints = format!("2 1 0 {top} 3 1 0 {bottom} 1 2 1 {left} 1 3 1 {right}");
        run_explain("kakuro", &format!("1 3\n0 0 0\n0 1 1\n0 1 1\n4 {hints}"))
    };
    // 4 is 1 + 3 and 3 is 1 + 2, so their common cell is 1.
    let expected = r"0 0 0
0 1 3
0 2 9

  #    3\   12\
  \4    1     3
  \11   2     9

Hints read down\across. The solution is unique.
";
    assert_eq!(explain_puzzle([4, 11, 3, 12]), expected);

    // The 1s are on one diagonal and the 2s on the other, in either order.
    let text = explain_puzzle([3; 4]);
    let other_digit = if text.starts_with("0 0 0\n0 1 2\n") { 2 } else { 1 };
    let conclusion =
        format!("not unique: another has {other_digit} in the cell at row 2, column 2.\n");
    assert!(text.ends_with(&conclusion), "{text}");
}
