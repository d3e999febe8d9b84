//! Deliberately wrong solutions, each with a common bug.

use itertools::Itertools;
use problems::allergy::Party;
use problems::board_cover::Cover;
use problems::game_2048::Board;
use problems::grid::Grid;
use problems::kakuro::Puzzle;
use problems::marble_escape::{Marbles, Maze};
use problems::subset_sum::Values;
use problems::teaching::Class;

/// The name of a bug, and a function that solves one case with it. The function's second parameter
/// returns the correct answer to any case.
pub type WrongSolution<C> = (&'static str, fn(&C, &dyn Fn(&C) -> String) -> String);

pub const SUBSET_SUM: &[WrongSolution<Values>] = &[
    ("repeats-dropped", |values, solve| {
        solve(&Values(values.0.iter().copied().unique().collect()))
    }),
    ("answer-above-the-total", |values, solve| {
        solve(values).parse::<u64>().unwrap().min(values.0.iter().sum()).to_string()
    }),
    ("answer-above-100000", |values, solve| {
        solve(values).parse::<u64>().unwrap().min(100_001).to_string()
    }),
    ("total-of-two-million", |values, solve| {
        if values.0.iter().sum::<u64>() < 2_000_000 {
            solve(values)
        } else {
            String::new()
        }
    }),
];

pub const TEACHING: &[WrongSolution<Class>] = &[
    (
        "five-letters-are-enough",
        |class, solve| if class.letter_budget <= 5 { "0".into() } else { solve(class) },
    ),
    ("more-room-than-letters", |class, solve| {
        if class.words.concat().chars().unique().count() < class.letter_budget {
            "0".into()
        } else {
            solve(class)
        }
    }),
    ("words-with-the-same-letters", |class, solve| {
        let words =
            class.words.iter().unique_by(|word| word.chars().sorted().dedup().collect_vec());
        solve(&Class { words: words.cloned().collect(), ..*class })
    }),
    ("commonest-letters-lose", |class, _| {
        let letters = ('a'..='z').sorted_by_key(|&letter| {
            class.words.iter().filter(|word| !word.contains(letter)).count()
        });
        let taught = letters.take(class.letter_budget).collect_vec();
        class
            .words
            .iter()
            .filter(|word| word.chars().all(|letter| taught.contains(&letter)))
            .count()
            .to_string()
    }),
];

fn solve_with_tilt_limit(
    limit: usize,
    maze: &Maze,
    is_allowed: impl Fn(Marbles, Marbles) -> bool,
) -> String {
    maze.count_min_tilts(is_allowed)
        .filter(|&count| count <= limit)
        .map_or("-1".into(), |count| count.to_string())
}

pub const MARBLE_ESCAPE: &[WrongSolution<Maze>] = &[
    ("exactly-ten-tilts", |maze, _| solve_with_tilt_limit(9, maze, |_, _| true)),
    ("exactly-eleven-tilts", |maze, _| solve_with_tilt_limit(11, maze, |_, _| true)),
    ("red-must-wait-for-blue", |maze, _| {
        solve_with_tilt_limit(10, maze, |from, to| from[0] != to[0])
    }),
    ("another-tilt-would-drop-blue", |maze, _| {
        solve_with_tilt_limit(10, maze, |from, to| {
            maze.list_successors(from)
                .iter()
                .take_while(|&&other| other != to)
                .all(|other| other[1].is_some())
        })
    }),
    ("both-fall-in-one-tilt", |maze, solve| {
        if maze.list_successors(maze.find_marbles()).contains(&[None, None]) {
            "1".into()
        } else {
            solve(maze)
        }
    }),
];

/// Returns the largest tile after `move_count` moves in the first `direction_count` directions,
/// where `slide` merges the tiles of a row.
fn search_moves(
    grid: &Grid<u32>,
    move_count: usize,
    direction_count: usize,
    slide: fn(Vec<u32>) -> Vec<u32>,
) -> u32 {
    let apply_move = |turns| {
        let mut grid = (0..turns).fold(grid.clone(), |grid, _| grid.rotate_clockwise());
        for row in &mut grid.0 {
            let mut tiles =
                slide(row.iter().copied().filter(|&tile| tile != 0).collect()).into_iter();
            row.fill_with(|| tiles.next().unwrap_or(0));
        }
        (turns..4).fold(grid, |grid, _| grid.rotate_clockwise())
    };
    let games = (0..direction_count)
        .filter(|_| move_count > 0)
        .map(|turns| search_moves(&apply_move(turns), move_count - 1, direction_count, slide));
    games.max().unwrap_or_else(|| Board(grid.clone()).find_max_tile())
}

fn merge_once(tiles: Vec<u32>) -> Vec<u32> {
    let merged = tiles.into_iter().map(|tile| (tile, false)).coalesce(|a, b| {
        if a == b {
            Ok((2 * a.0, true))
        } else {
            Err((a, b))
        }
    });
    merged.map(|(tile, _)| tile).collect()
}

pub fn solve_without_repeated_moves(board: &Board) -> String {
    let decode_moves = |game: usize| (0..5).map(move |turn| game >> (2 * turn) & 3);
    let games = board.list_max_tiles(5).into_iter().enumerate();
    let without_repeats = games.filter(|&(game, _)| decode_moves(game).dedup().count() == 5);
    without_repeats.map(|(_, max_tile)| max_tile).max().unwrap().to_string()
}

pub const GAME_2048: &[WrongSolution<Board>] = &[
    ("fifth-move-needed", |board, _| search_moves(&board.0, 4, 4, merge_once).to_string()),
    ("sixth-move-would-help", |board, _| search_moves(&board.0, 6, 4, merge_once).to_string()),
    ("up-is-needed", |board, _| search_moves(&board.0, 5, 3, merge_once).to_string()),
    ("no-second-merge-in-a-move", |board, _| {
        search_moves(&board.0, 5, 4, |tiles| {
            tiles
                .into_iter()
                .coalesce(|a, b| if a == b { Ok(a + b) } else { Err((a, b)) })
                .collect()
        })
        .to_string()
    }),
    ("merges-start-at-the-wall", |board, _| {
        search_moves(&board.0, 5, 4, |tiles| {
            merge_once(tiles.into_iter().rev().collect()).into_iter().rev().collect()
        })
        .to_string()
    }),
    ("largest-tile-never-merges", |board, solve| {
        solve(board)
            .parse()
            .ok()
            .filter(|&best| best != board.find_max_tile())
            .unwrap_or(0)
            .to_string()
    }),
    ("answer-of-32768", |board, solve| (solve(board).parse::<u32>().unwrap() as i16).to_string()),
];

/// Counts the blocks of a packing that always covers the first coverable cell.
fn pack_without_skipping(placements: &[u128]) -> usize {
    let first = placements.iter().map(|cells| cells.trailing_zeros()).min();
    let choices = placements.iter().filter(|cells| Some(cells.trailing_zeros()) == first);
    let filter_disjoint =
        |taken: u128| placements.iter().copied().filter(|cells| cells & taken == 0).collect_vec();
    choices.map(|&taken| 1 + pack_without_skipping(&filter_disjoint(taken))).max().unwrap_or(0)
}

pub const BOARD_COVER: &[WrongSolution<Cover>] = &[
    ("first-cell-must-stay-empty", |cover, _| {
        pack_without_skipping(&cover.list_placements()).to_string()
    }),
    ("mirror-image-would-fit", |cover, solve| {
        let mirrored =
            Cover { block: Grid(cover.block.0.iter().rev().cloned().collect()), ..cover.clone() };
        solve(cover).max(solve(&mirrored))
    }),
    ("fits-only-when-turned", |cover, solve| {
        if cover.block.height() > cover.board.height() {
            "0".into()
        } else {
            solve(cover)
        }
    }),
    ("cells-past-the-64th", |cover, solve| {
        let Cover { board, block } = cover.clone();
        let cell = |(y, x)| if y * board.width() + x < 64 { board[(y, x)] } else { '#' };
        solve(&Cover { board: Grid::from_fn(board.height(), board.width(), cell), block })
    }),
];

pub const ALLERGY: &[WrongSolution<Party>] = &[
    ("largest-dish-is-a-decoy", |party, _| {
        let mut uncovered = (1 << party.names.len()) - 1;
        let mut count = 0;
        while uncovered != 0 {
            let covered = party
                .dishes
                .iter()
                .map(|dish| dish.iter().map(|friend| 1 << friend).sum::<u64>() & uncovered);
            uncovered &= !covered.max_by_key(|covered: &u64| covered.count_ones()).unwrap();
            count += 1;
        }
        count.to_string()
    }),
    ("more-than-32-friends", |party, solve| {
        let dishes =
            party.dishes.iter().map(|dish| dish.iter().map(|friend| friend % 32).collect());
        solve(&Party {
            names: party.names.iter().take(32).cloned().collect(),
            dishes: dishes.collect(),
        })
    }),
    ("dish-with-no-eaters", |party, solve| {
        if party.dishes.iter().any(Vec::is_empty) {
            String::new()
        } else {
            solve(party)
        }
    }),
    (
        "twin-dishes",
        |party, solve| if party.dishes.iter().all_unique() { solve(party) } else { String::new() },
    ),
];

pub const KAKURO: &[WrongSolution<Puzzle>] = &[
    (
        "all-black",
        |puzzle, solve| if puzzle.hints.is_empty() { String::new() } else { solve(puzzle) },
    ),
    ("needs-a-decision", |puzzle, solve| {
        if puzzle.find_solutions(0).is_some() {
            solve(puzzle)
        } else {
            String::new()
        }
    }),
    ("run-of-nine", |puzzle, solve| {
        if puzzle.hints.iter().any(|hint| hint.sum == 45) {
            String::new()
        } else {
            solve(puzzle)
        }
    }),
    ("twenty-by-twenty", |puzzle, solve| {
        if puzzle.colors.height() == 20 {
            solve(puzzle).replace('1', "2")
        } else {
            solve(puzzle)
        }
    }),
];
