//! Tests the search and its bound against an enumeration of every move sequence.

use super::{explain, solve, Board, Game, Move, Tile, MAX_MOVES, MAX_TILE};
use fastrand::Rng;

const MOVES: [Move; 4] = [Move::Left, Move::Right, Move::Up, Move::Down];

fn generate_board(seed: u64) -> Board {
    let mut rng = Rng::with_seed(seed);
    let value_sets: [&[Tile]; 5] =
        [&[2], &[2, 4, 8], &[2, 4, 8, 16, 32, 64], &[1, 3, 5, 6, 10, 12], &[3 << 22, MAX_TILE]];
    let values = rng.choice(value_sets).unwrap();
    let side = rng.usize(1..=4);
    let density = rng.f64().sqrt();
    let mut generate_tile = |_| if rng.f64() < density { *rng.choice(values).unwrap() } else { 0 };
    Board { side, tiles: (0..side * side).map(&mut generate_tile).collect() }
}

/// Returns the tiles after a move, computed directly from the statement's definition.
fn apply_move_naive(board: &Board, direction: Move) -> Vec<Tile> {
    let side = board.side;
    let mut result = vec![0; side * side];
    for line in 0..side {
        let cells = (0..side).map(|step| match direction {
            Move::Left => line * side + step,
            Move::Right => line * side + side - 1 - step,
            Move::Up => step * side + line,
            Move::Down => (side - 1 - step) * side + line,
        });
        let mut tiles =
            cells.clone().map(|cell| board.tiles[cell]).filter(|&tile| tile > 0).peekable();
        for cell in cells {
            let Some(tile) = tiles.next() else { break };
            result[cell] = tile + tiles.next_if_eq(&tile).unwrap_or(0);
        }
    }
    result
}

fn solve_naive(board: &Board, remaining_moves: usize) -> Tile {
    let directions = MOVES.iter().filter(|_| remaining_moves > 0);
    let games =
        directions.map(|&direction| solve_naive(&board.apply_move(direction), remaining_moves - 1));
    games.max().unwrap_or_else(|| *board.tiles.iter().max().unwrap())
}

#[test]
fn search_matches_brute_force() {
    for seed in 0..1000 {
        let mut board = generate_board(seed);
        for direction in MOVES {
            assert_eq!(
                board.apply_move(direction).tiles,
                apply_move_naive(&board, direction),
                "seed {seed}"
            );
        }
        let game = solve(&board);
        assert_eq!(game.max_tile, solve_naive(&board, 5), "seed {seed}");
        for &direction in &game.moves {
            assert!(
                board.find_max_tile() < game.max_tile,
                "seed {seed}: a move follows the maximum tile"
            );
            board = board.apply_move(direction);
        }
        assert!(
            game.moves.len() <= MAX_MOVES && board.tiles.contains(&game.max_tile),
            "seed {seed}"
        );
    }
}

/// Four moves merge sixteen 2s into a second 32, so the bound must count even the smallest tiles at
/// the root.
#[test]
fn smallest_tiles_can_need_all_five_moves() {
    let mut tiles = vec![0; 17 * 17];
    tiles[..16].fill(2);
    tiles[16] = 32;
    assert_eq!(solve(&Board { side: 17, tiles }).max_tile, 64);
}

#[test]
fn target_skips_no_reachable_tile() {
    for board in (0..300).map(generate_board).filter(|board| board.find_max_tile() > 0) {
        let iter_doublings =
            || board.tiles.iter().flat_map(|&tile| (0..=6).map(move |shift| tile << shift));
        for max_tile in [board.find_max_tile(), 2 * board.find_max_tile()] {
            let next_tile = iter_doublings().filter(|&tile| tile > max_tile).min();
            assert!(
                next_tile.is_some_and(|next_tile| board.find_next_target(max_tile) <= next_tile)
            );
        }
    }
}

#[test]
fn explanation_shows_each_move() {
    let initial_board = Board { side: 2, tiles: vec![4, 4, 0, 8] };
    let game = Game { moves: vec![Move::Left, Move::Down, Move::Right, Move::Up], max_tile: 16 };
    let expected = "\
Start
 4  4
 .  8

Move 1: left
 8  .
 8  .

Move 2: down
 .  .
16  .

Move 3: right
 .  .
 . 16

Move 4: up
 . 16
 .  .

No 5 moves make a tile larger than 16.";
    assert_eq!(explain(&initial_board, &game), expected);
}
