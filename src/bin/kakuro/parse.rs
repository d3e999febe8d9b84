//! Reads a puzzle in the judge's format, and validates its hints.

use super::puzzle::{
    Cell, Puzzle, Run, RunId, Square, ACROSS, DOWN, MAX_RUN_LENGTH, MAX_SIDE, MAX_SUM,
};
use bitsolve::input::{line, number, refuse, token, Input};
use proconio::input;

/// The placeholder in `runs_by_cell` for a run whose hint has not been read.
const NO_RUN: RunId = RunId::MAX;

pub fn parse(input: &mut Input) -> Puzzle {
    input! { from &mut *input, side: with number("the grid's size", 1..=MAX_SIDE) }
    let color_reader = token(
        || "a cell's colour, 0 or 1".to_string(),
        |text| matches!(text.as_bytes(), [b'0'..=b'1']).then_some(text == "1"),
    );
    let is_white = input.square(side, color_reader);
    // A square has at most one hint for each direction.
    let max_hint_count = 2 * side * side;
    input! { from &mut *input, hint_count: with number("the number of hints", 0..=max_hint_count) }

    let square_by_cell: Vec<Square> = (0..side * side).filter(|&square| is_white[square]).collect();
    let mut cell_by_square = vec![None; side * side];
    for (cell, &square) in square_by_cell.iter().enumerate() {
        cell_by_square[square] = Some(cell);
    }
    let runs_by_cell = vec![[NO_RUN; 2]; square_by_cell.len()];
    let mut puzzle =
        Puzzle { side, runs: Vec::with_capacity(hint_count), square_by_cell, runs_by_cell };
    for _ in 0..hint_count {
        read_hint(&mut puzzle, input, &cell_by_square);
    }
    for (cell, runs) in puzzle.runs_by_cell.iter().enumerate() {
        if let Some(direction) = runs.iter().position(|&run| run == NO_RUN) {
            let hint = ["an across", "a down"][direction];
            refuse(line(), format!("{hint} hint for {}", puzzle.describe_cell(cell)), "none");
        }
    }
    puzzle.index_runs();
    puzzle
}

/// Reads and validates one hint, and adds its run to `puzzle`.
fn read_hint(puzzle: &mut Puzzle, input: &mut Input, cell_by_square: &[Option<Cell>]) {
    let side = puzzle.side;
    input! {
        from input,
        y: with number("a hint's row", 1..=side),
        x: with number("a hint's column", 1..=side),
        direction: with number("a hint's direction", ACROSS..=DOWN),
        sum: with number("a hint's sum", 1..=MAX_SUM),
    }
    let reject_hint = |expected: &str, found: &str| -> ! {
        let direction_name = ["across", "down"][direction];
        refuse(
            line(),
            expected,
            format!("{found} for the {direction_name} hint at row {y}, column {x}"),
        )
    };
    let hint_square = (y - 1) * side + x - 1;
    if cell_by_square[hint_square].is_some() {
        reject_hint("a cell that is not white", "a white one");
    }

    // The run extends to the first square that is not white, or to the edge.
    let stride = if direction == ACROSS { 1 } else { side };
    let distance_to_edge = if direction == ACROSS { side - x } else { side - y };
    let mut run = Run { hint_square, direction, sum, ..Run::default() };
    while run.length < distance_to_edge {
        let Some(cell) = cell_by_square[hint_square + (run.length + 1) * stride] else { break };
        if puzzle.runs_by_cell[cell][direction] != NO_RUN {
            reject_hint("one sum", "a second");
        }
        if run.length == MAX_RUN_LENGTH {
            reject_hint("a run of at most 9 cells", "a longer one");
        }
        puzzle.runs_by_cell[cell][direction] = puzzle.runs.len();
        run.cells[run.length] = cell as u16;
        run.length += 1;
    }

    let length = run.length;
    if length == 0 {
        reject_hint("a run of white cells", "none");
    }
    // The minimum sum is 1 + 2 + ... and the maximum is 9 + 8 + ..., so their terms pair up to
    // 10.
    let min_sum = length * (length + 1) / 2;
    let max_sum = 10 * length - min_sum;
    if sum < min_sum || sum > max_sum {
        let expected = format!("a sum from {min_sum} to {max_sum} in a run of {length}");
        reject_hint(&expected, &sum.to_string());
    }
    puzzle.runs.push(run);
}
