//! The block's rotations, and their placements on a [bitboard]: an integer with one bit for each
//! cell.
//!
//! A rotation is a set of offsets from its *anchor*, which is its first cell in row-major order. A
//! row has ten bits, so the cell below the anchor has offset 10:
//!
//! ```text
//! . A .     the anchor A has offset 0
//! # # #     these have offsets 9, 10 and 11
//! ```
//!
//! A *placement* is a rotation with its anchor on some cell, and it covers `offsets << anchor`.
//! Four bitboards of anchors, one for each rotation, represent any set of placements. So the search
//! operates on all placements in parallel: `anchors << 9` is the lower left cell of every one of
//! these blocks.
//!
//! [bitboard]: https://en.wikipedia.org/wiki/Bitboard

use bitsolve::bits::Mask;

pub const SIDE: usize = 10;
pub const CELL_COUNT: usize = SIDE * SIDE;

/// A set of cells, with row `y` and column `x` at bit `y * SIDE + x`.
pub type Cells = u128;
/// A set of placements: the anchors of each rotation.
pub type Placements = [Cells; 4];

pub struct Block {
    pub size: usize,
    /// The offsets of each distinct rotation. A block that is larger than any board has none.
    shapes: Vec<Cells>,
    /// The placements that lie within the largest board.
    pub all_placements: Placements,
    /// For each cell, the placements that do not cover it. The bits of placements that wrap around
    /// the board's edge are meaningless, but `all_placements` contains none of those.
    disjoint_from_cell: Vec<Placements>,
}

impl Block {
    /// Creates a block from the `(y, x)` of each of its `cells`, of which there must be at least
    /// one.
    pub fn new(mut cells: Vec<(usize, usize)>) -> Block {
        let mut block = Block {
            size: cells.len(),
            shapes: Vec::new(),
            all_placements: [0; 4],
            disjoint_from_cell: vec![[0; 4]; CELL_COUNT],
        };
        for _ in 0..4 {
            let (height, width) = translate_to_origin(&mut cells);
            if height.max(width) > SIDE {
                break;
            }
            block.add_rotation(Cells::of(cells.iter().map(|(y, x)| y * SIDE + x)), height, width);
            // Rotate by 90 degrees clockwise.
            for cell in &mut cells {
                let (y, x) = *cell;
                *cell = (x, height - 1 - y);
            }
        }
        block
    }

    /// Adds the rotation with the cells `at_origin`, which touch the top and the left edge, unless
    /// it duplicates an earlier one.
    fn add_rotation(&mut self, at_origin: Cells, height: usize, width: usize) {
        let anchor = at_origin.lowest();
        let shape = at_origin >> anchor;
        let rotation = self.shapes.len();
        // Different rotations can have equal offsets, so compare their anchors too.
        let is_duplicate =
            |other: usize| self.shapes[other] << self.all_placements[other].lowest() == at_origin;
        if (0..rotation).any(is_duplicate) {
            return;
        }
        self.shapes.push(shape);

        // Translate the anchor right and down, for as long as the block stays on the board.
        let top_row_anchors = Cells::below(SIDE - width + 1) << anchor;
        for y in 0..=SIDE - height {
            self.all_placements[rotation] |= top_row_anchors << (y * SIDE);
        }

        // A cell is covered from each anchor `cell - offset`, so those anchors are the shape with
        // its bits reversed. Compute them for the last cell, and shift by one for each earlier
        // cell.
        let mut covering = shape.reverse_bits() >> (Cells::BITS as usize - CELL_COUNT);
        for placements in self.disjoint_from_cell.iter_mut().rev() {
            placements[rotation] = !covering;
            covering >>= 1;
        }
    }

    /// Returns the subset of `placements` that covers none of `cells`.
    #[inline]
    pub fn filter_disjoint(&self, mut placements: Placements, cells: Cells) -> Placements {
        for cell in cells.members() {
            for (anchors, disjoint_from_cell) in
                placements.iter_mut().zip(&self.disjoint_from_cell[cell])
            {
                *anchors &= disjoint_from_cell;
            }
        }
        placements
    }

    /// Returns the subset of `placements` that covers `cell`.
    #[inline]
    pub fn filter_covering(&self, placements: Placements, cell: usize) -> Placements {
        std::array::from_fn(|rotation| {
            placements[rotation] & !self.disjoint_from_cell[cell][rotation]
        })
    }

    /// Returns the cells of each of `placements`.
    #[inline]
    pub fn iter_placements(&self, placements: Placements) -> impl Iterator<Item = Cells> + '_ {
        let rotations = self.shapes.iter().zip(placements);
        rotations.flat_map(|(shape, anchors)| anchors.members().map(move |anchor| shape << anchor))
    }

    /// Returns the cells that at least one of `placements` covers, and those that at least two
    /// cover.
    #[inline]
    pub fn compute_coverage(&self, placements: &Placements) -> (Cells, Cells) {
        let mut covered_once = 0;
        let mut covered_twice = 0;
        for (&shape, &anchors) in self.shapes.iter().zip(placements) {
            for offset in shape.members() {
                let covered = anchors << offset;
                covered_twice |= covered_once & covered;
                covered_once |= covered;
            }
        }
        (covered_once, covered_twice)
    }

    /// Removes from `placements`, and returns, the connected component of the first one. Two
    /// placements are adjacent if they overlap.
    pub fn extract_component(&self, placements: &mut Placements) -> Option<Placements> {
        // A flood fill: the placements on the reached cells join the component, and reach more
        // cells.
        let initial = *placements;
        let mut reached = 0;
        let mut frontier = self.iter_placements(initial).next()?;
        loop {
            *placements = self.filter_disjoint(*placements, frontier);
            reached |= frontier;
            let component =
                std::array::from_fn(|rotation| initial[rotation] & !placements[rotation]);
            let (covered, _) = self.compute_coverage(&component);
            frontier = covered & !reached;
            if frontier == 0 {
                return Some(component);
            }
        }
    }
}

/// Translates `cells` so that the minimum row and column are 0, and returns their height and width.
fn translate_to_origin(cells: &mut [(usize, usize)]) -> (usize, usize) {
    let top = cells.iter().map(|&(y, _)| y).min().unwrap_or(0);
    let left = cells.iter().map(|&(_, x)| x).min().unwrap_or(0);
    let mut height = 0;
    let mut width = 0;
    for (y, x) in cells {
        *y -= top;
        *x -= left;
        height = height.max(*y + 1);
        width = width.max(*x + 1);
    }
    (height, width)
}
