//! The specification of Baekjoon 13460.

use crate::case::{Case, WorkloadGenerator};
use crate::grid::{Grid, Position};
use crate::rng::SizedRng;
use crate::shrink::clone_with;
use crate::tokens::{extract_integers, Tokens};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use judge::limits::Limits;
use std::collections::HashSet;
use std::fmt;

/// Enough hill-climbing steps to reach most targets, in a few milliseconds.
const MUTATION_STEPS: usize = 400;

type Direction = (isize, isize);
const DIRECTIONS: [(&str, Direction); 4] =
    [("left", (0, -1)), ("right", (0, 1)), ("up", (-1, 0)), ("down", (1, 0))];

/// The positions of the red and the blue marble, or `None` for one that has fallen.
pub type Marbles = [Option<Position>; 2];

#[derive(Clone)]
pub struct Maze(pub Grid<char>);

impl fmt::Display for Maze {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}\n{}", self.0.height(), self.0.width(), self.0.format_rows(""))
    }
}

impl Maze {
    pub fn find_marbles(&self) -> Marbles {
        ['R', 'B'].map(|marble| self.0.find(|cell| cell == marble).pop())
    }

    /// Returns the positions after a tilt, simulated one cell at a time until neither marble moves.
    fn tilt(&self, mut marbles: Marbles, (dy, dx): Direction) -> Marbles {
        loop {
            let before = marbles;
            for index in 0..2 {
                let Some((y, x)) = marbles[index] else { continue };
                let next_position = (y.wrapping_add_signed(dy), x.wrapping_add_signed(dx));
                if self.0[next_position] != '#' && marbles[1 - index] != Some(next_position) {
                    marbles[index] = Some(next_position).filter(|_| self.0[next_position] != 'O');
                }
            }
            if marbles == before {
                return marbles;
            }
        }
    }

    pub fn list_successors(&self, marbles: Marbles) -> [Marbles; 4] {
        DIRECTIONS.map(|(_, direction)| self.tilt(marbles, direction))
    }

    /// Returns the minimum tilt count, without the statement's limit of 10, using only the
    /// transitions for which `is_allowed(from, to)` holds.
    pub fn count_min_tilts(&self, is_allowed: impl Fn(Marbles, Marbles) -> bool) -> Option<usize> {
        let mut positions = vec![self.find_marbles()];
        let mut visited = HashSet::new();
        let mut count = 0;
        while positions.iter().all(|[red, _]| red.is_some()) {
            let transitions =
                positions.iter().flat_map(|&from| self.list_successors(from).map(|to| (from, to)));
            positions = transitions
                .filter(|&(from, to)| to[1].is_some() && is_allowed(from, to) && visited.insert(to))
                .map(|(_, to)| to)
                .collect();
            count += 1;
            positions.first()?;
        }
        Some(count)
    }

    pub fn generate_random(rng: &mut SizedRng, height: usize, width: usize) -> Maze {
        let wall_density = rng.choose(&[0.0, 0.1, 0.2, 0.35]);
        let is_inside = |(y, x)| (1..height - 1).contains(&y) && (1..width - 1).contains(&x);
        let mut grid = Grid::from_fn(height, width, |position| {
            if is_inside(position) && !rng.gen_bool(wall_density) {
                '.'
            } else {
                '#'
            }
        });
        for (index, piece) in
            rng.sample_distinct(3, (height - 2) * (width - 2)).into_iter().zip("ORB".chars())
        {
            grid[(1 + index / (width - 2), 1 + index % (width - 2))] = piece;
        }
        Maze(grid)
    }

    /// Adds or removes a random wall, or moves a marble or the hole.
    fn mutate(&mut self, rng: &mut SizedRng) {
        let grid = &mut self.0;
        let position = (rng.usize(1..grid.height() - 1), rng.usize(1..grid.width() - 1));
        let piece = rng.choose(&grid.find(char::is_alphabetic));
        match grid[position] {
            '.' if rng.gen_bool(0.6) => grid[position] = '#',
            '#' if rng.gen_bool(0.8) => grid[position] = '.',
            _ => (grid[position], grid[piece]) = (grid[piece], grid[position]),
        }
    }

    /// Mutates the maze until its minimum tilt count is `tilt_count`, or the steps run out.
    fn with_tilt_count(self, tilt_count: usize, rng: &mut SizedRng) -> Maze {
        rng.hill_climb(self, MUTATION_STEPS, Maze::mutate, |maze| {
            maze.count_min_tilts(|_, _| true).map_or(usize::MAX, |count| count.abs_diff(tilt_count))
        })
    }

    /// Mutates the maze until it is solvable in 10 tilts, and every optimal solution has a
    /// transition that violates `is_allowed`.
    fn with_required_transition(
        self,
        is_allowed: impl Fn(&Maze, Marbles, Marbles) -> bool,
        rng: &mut SizedRng,
    ) -> Maze {
        rng.hill_climb(self, MUTATION_STEPS, Maze::mutate, |maze| {
            match maze.count_min_tilts(|_, _| true) {
                best @ Some(..=10) => {
                    usize::from(best == maze.count_min_tilts(|from, to| is_allowed(maze, from, to)))
                }
                _ => 2,
            }
        })
    }
}

impl Case for Maze {
    const NAME: &'static str = "marble_escape";
    const JUDGE_ID: Option<&'static str> = Some("13460");
    const LIMITS: Limits = Limits::for_baekjoon(2, 512);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("small", |rng| vec![Maze::generate_random(rng, 5, 5)]),
        ("ten-tilts", |rng| vec![Maze::generate_random(rng, 10, 10).with_tilt_count(10, rng)]),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] =
        &[("long-way-32", |rng| vec![Maze::generate_random(rng, 32, 32).with_tilt_count(60, rng)])];

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        let height = tokens.read()?;
        let width = tokens.read()?;
        Grid::parse_symbols(tokens, height, width).map(Maze)
    }

    fn generate(rng: &mut SizedRng) -> Maze {
        let strategy = rng.usize(0..10);
        let [short_side, long_side] =
            if strategy < 2 { [3, 5] } else { [5, 6] }.map(|min| rng.gen_size(min..=10));
        let maze = if rng.bool() {
            Maze::generate_random(rng, short_side, long_side)
        } else {
            Maze::generate_random(rng, long_side, short_side)
        };
        let is_adjacent = |marbles: Marbles| matches!(marbles, [Some((y, x)), Some((v, u))] if usize::abs_diff(y, v) + usize::abs_diff(x, u) == 1);
        match strategy {
            0 | 1 => maze,
            2 | 3 => maze.with_tilt_count(rng.usize(1..=13), rng),
            4 => maze.with_tilt_count(10, rng),
            5 => maze.with_tilt_count(11, rng),
            6 => maze.with_required_transition(|_, from, to| from[0] != to[0], rng),
            7 => maze.with_required_transition(|_, from, to| from[1] != to[1], rng),
            8 => maze.with_required_transition(|_, _, to| !is_adjacent(to), rng),
            _ => maze.with_required_transition(
                |maze, from, _| maze.list_successors(from).iter().all(|to| to[1].is_some()),
                rng,
            ),
        }
    }

    fn is_valid(&self) -> bool {
        let height = self.0.height();
        let width = self.0.width();
        [height, width].iter().all(|size| (3..=10).contains(size))
            && self.0.find(|cell| !".#ORB".contains(cell)).is_empty()
            && "ORB".chars().all(|piece| self.0.find(|cell| cell == piece).len() == 1)
            && self
                .0
                .find(|cell| cell != '#')
                .iter()
                .all(|&(y, x)| y % (height - 1) != 0 && x % (width - 1) != 0)
    }

    fn shrink(&self) -> Vec<Maze> {
        let with_wall = self
            .0
            .find(|cell| cell == '.')
            .into_iter()
            .map(|position| clone_with(&self.0, |grid| grid[position] = '#'));
        self.0.remove_each_line().chain(with_wall).map(Maze).collect()
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let paragraphs = explanation.split("\n\n").collect_vec();
        let (conclusion, diagrams) =
            paragraphs.split_last().context("the conclusion is missing")?;
        let mut marbles = self.find_marbles();
        for diagram in diagrams {
            let (title, rows) = diagram.split_once('\n').context("a diagram is missing")?;
            if let Some(&(_, direction)) = DIRECTIONS.iter().find(|(name, _)| title.ends_with(name))
            {
                marbles = self.tilt(marbles, direction);
            }
            let printed = Maze(Grid(rows.lines().map(|row| row.chars().collect()).collect()));
            ensure!(printed.find_marbles() == marbles, "the diagram of {title:?} is wrong");
        }
        let Some(min_tilt_count) = self.count_min_tilts(|_, _| true) else {
            ensure!(
                answer == "-1" && conclusion.contains("impossible"),
                "expected the maze to be reported as impossible"
            );
            return Ok(());
        };
        ensure!(
            matches!(marbles, [None, Some(_)]) && diagrams.len() == min_tilt_count + 1,
            "expected a solution of {min_tilt_count} tilts"
        );
        ensure!(
            answer == min_tilt_count.to_string()
                || answer == "-1" && extract_integers(conclusion) == [min_tilt_count as u64, 10]
        );
        Ok(())
    }
}
