//! [Baekjoon 13460](https://acmicpc.net/problem/13460), 구슬 탈출 2: tilt a board as few times as
//! possible, at most 10, so that the red marble falls into the hole and the blue one does not.
//!
//! **The plain method** decodes each integer below 4^10 as ten tilts of two bits each, and
//! simulates the 2,048 sequences that never repeat or reverse a tilt.
//!
//! **The key idea** is that those sequences reach the same states repeatedly. A state is just the
//! cells of the two marbles, so a 10×10 board has at most 64 × 63 states, and few are reachable. A
//! [breadth-first search] visits each state once, in order of distance, so the first solution that
//! it finds is a shortest one. A second visit would have the same successors at a greater distance,
//! so skipping it is sound.
//!
//! **The complexity** is O((N × M)² × (N + M)) in the worst case: the number of states, times the
//! length of a roll.
//!
//! [breadth-first search]: https://en.wikipedia.org/wiki/Breadth-first_search

use bitsolve::input::{line, number, refuse, Input};
use bitsolve::program::{Cases, Program};
use itertools::Itertools;
use proconio::input;

const HELP: &str = "\
Baekjoon 13460: the fewest tilts that drop the red marble but not the blue, or -1 if over 10.

Input: N M (3 to 32), then N rows of M characters: . floor, # wall, O hole, R red, B blue.
The border is all walls, and there is one each of O, R and B.";

fn main() {
    Program {
        name: "marble_escape",
        help: HELP,
        cases: Cases::One,
        parse,
        solve: |board| Ok(solve(board)),
        answer: |_, escape| match escape {
            Some(steps) if steps.len() <= MAX_TILTS => steps.len().to_string(),
            _ => "-1".to_string(),
        },
        explain,
    }
    .run();
}

const MAX_TILTS: usize = 10;
/// The maximum side of a board, at which the visited table takes 1 MB. The statement allows 10.
const MAX_SIDE: usize = 32;

/// An index into the board's cells in row-major order.
type Cell = usize;

struct Board {
    width: usize,
    /// The symbol of each cell, with `.` under the marbles.
    cells: Vec<u8>,
    hole: Cell,
    start: Marbles,
}

#[derive(Clone, Copy)]
struct Marbles {
    red: Cell,
    blue: Cell,
}

/// A tilt, and the cells of the marbles after it.
#[derive(Clone, Copy)]
struct Step {
    direction: &'static str,
    marbles: Marbles,
}

/// A node of the search tree.
#[derive(Clone, Copy)]
struct Node {
    step: Step,
    /// The queue index of the parent node.
    parent: usize,
}

/// The tilts of a shortest solution, even if there are more than `MAX_TILTS`, or `None` if there is
/// no solution.
type Escape = Option<Vec<Step>>;

fn parse(input: &mut Input) -> Board {
    input! {
        from &mut *input,
        height: with number("the number of rows", 3..=MAX_SIDE),
        width: with number("the number of columns", 3..=MAX_SIDE),
    }
    let mut cells = Vec::with_capacity(height * width);
    // The symbol, name and cell of each piece that must occur exactly once.
    let mut pieces =
        [(b'O', "hole O", None), (b'R', "red marble R", None), (b'B', "blue marble B", None)];
    for y in 0..height {
        for (x, symbol) in input.row(width, ".#ORB").into_iter().enumerate() {
            let is_on_border = y == 0 || y == height - 1 || x == 0 || x == width - 1;
            if is_on_border && symbol != b'#' {
                let found = format!("\"{}\" in column {}", symbol as char, x + 1);
                refuse(line(), "a border of walls", found);
            }
            if let Some((_, name, cell)) = pieces.iter_mut().find(|piece| piece.0 == symbol) {
                if cell.replace(cells.len()).is_some() {
                    refuse(line(), format!("one {name}"), format!("a second in column {}", x + 1));
                }
            }
            cells.push(if symbol == b'R' || symbol == b'B' { b'.' } else { symbol });
        }
    }
    let [hole, red, blue] = pieces.map(|(_, name, cell)| {
        cell.unwrap_or_else(|| refuse(line(), format!("one {name}"), "none"))
    });
    Board { width, cells, hole, start: Marbles { red, blue } }
}

fn solve(board: &Board) -> Escape {
    let cell_count = board.cells.len();
    let row_stride = board.width as isize;
    let get_state = |marbles: Marbles| marbles.red * cell_count + marbles.blue;
    let mut visited = vec![false; cell_count * cell_count];
    visited[get_state(board.start)] = true;
    // Processed nodes stay in the queue, so that the path to a solution can be reconstructed.
    let mut queue = vec![Node { step: Step { direction: "", marbles: board.start }, parent: 0 }];
    let mut queue_head = 0;
    while queue_head < queue.len() {
        let previous = queue[queue_head].step.marbles;
        if previous.red == board.hole {
            return Some(reconstruct_path(queue_head, &queue));
        }
        for (direction, stride) in
            [("left", -1), ("right", 1), ("up", -row_stride), ("down", row_stride)]
        {
            let marbles = board.tilt(previous, stride);
            let state = get_state(marbles);
            if marbles.blue != board.hole && !visited[state] {
                visited[state] = true;
                queue.push(Node { step: Step { direction, marbles }, parent: queue_head });
            }
        }
        queue_head += 1;
    }
    None
}

/// Returns the steps from the root to the node at `index` in `queue`.
fn reconstruct_path(mut index: usize, queue: &[Node]) -> Vec<Step> {
    let mut steps = Vec::new();
    while index != 0 {
        steps.push(queue[index].step);
        index = queue[index].parent;
    }
    steps.reverse();
    steps
}

impl Board {
    /// Returns the marbles after a tilt that moves them by `stride` per cell. The leading marble
    /// rolls first, since the other may stop against it.
    fn tilt(&self, Marbles { red, blue }: Marbles, stride: isize) -> Marbles {
        if (red > blue) == (stride > 0) {
            let red = self.roll(red, stride, blue);
            Marbles { red, blue: self.roll(blue, stride, red) }
        } else {
            let blue = self.roll(blue, stride, red);
            Marbles { red: self.roll(red, stride, blue), blue }
        }
    }

    /// Returns the cell at which `marble` stops: in the hole, or before a wall or the `other`
    /// marble.
    fn roll(&self, mut marble: Cell, stride: isize, other: Cell) -> Cell {
        loop {
            let next_cell = marble.wrapping_add_signed(stride);
            // Test for the hole first, because a marble that has fallen into it is not an obstacle.
            if next_cell == self.hole {
                return next_cell;
            }
            if self.cells[next_cell] == b'#' || next_cell == other {
                return marble;
            }
            marble = next_cell;
        }
    }

    fn format_grid(&self, marbles: Marbles) -> String {
        let mut cells = self.cells.clone();
        cells[marbles.red] = b'R';
        cells[marbles.blue] = b'B';
        cells[self.hole] = b'O';
        cells.chunks(self.width).map(String::from_utf8_lossy).join("\n")
    }
}

fn explain(board: &Board, escape: &Escape) -> String {
    let start = format!("Start\n{}", board.format_grid(board.start));
    let Some(steps) = escape else {
        return format!(
            "{start}\n\nIt is impossible: no tilts drop the red marble without the blue."
        );
    };
    let mut tilts = steps.iter().zip(1..).map(|(step, number)| {
        format!("Tilt {number}: {}\n{}", step.direction, board.format_grid(step.marbles))
    });
    let conclusion = match steps.len() {
        tilt_count if tilt_count <= MAX_TILTS => {
            "The red marble has fallen, and the blue has not.".to_string()
        }
        tilt_count => {
            format!("The shortest way needs {tilt_count} tilts, which is more than {MAX_TILTS}.")
        }
    };
    format!("{start}\n\n{}\n\n{conclusion}", tilts.join("\n\n"))
}

#[cfg(test)]
#[path = "marble_escape/tests.rs"]
mod tests;
