//! The puzzle's cells, runs and variables.

/// The maximum side of a grid. The statement allows 20, but published puzzles reach 46.
pub const MAX_SIDE: usize = 64;
/// A run contains each of the digits 1 to 9 at most once.
pub const MAX_RUN_LENGTH: usize = 9;
pub const MAX_SUM: usize = 45;
pub const ACROSS: usize = 0;
pub const DOWN: usize = 1;

/// A position in the grid, white or not, as `y * side + x`.
pub type Square = usize;
/// The index of a white square among the white squares, in row-major order.
pub type Cell = usize;
/// An index into `Puzzle::runs`.
pub type RunId = usize;
/// The index of a variable. Each cell is a variable, whose value is its digit. So is each run,
/// whose value is the index of its digit combination. The cells are numbered first.
pub type Variable = usize;
/// The digit in each white cell.
pub type Solution = Vec<u8>;

pub struct Puzzle {
    pub side: usize,
    /// The runs in ascending length, since short ones are cheap to filter and remove the most
    /// values.
    pub runs: Vec<Run>,
    /// The square of each cell.
    pub square_by_cell: Vec<Square>,
    /// The two runs of each cell, indexed by direction.
    pub runs_by_cell: Vec<[RunId; 2]>,
}

/// The white cells that follow a hint.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// The variable whose value is the run's digit combination.
    pub variable: Variable,
    pub hint_square: Square,
    pub direction: usize,
    pub sum: usize,
    pub length: usize,
    /// The run's cells, of which the first `length` are used. Unlike a `Vec`, this needs no
    /// allocation.
    pub cells: [u16; MAX_RUN_LENGTH],
}

impl Run {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells[..self.length].iter().map(|&cell| Cell::from(cell))
    }
}

impl Puzzle {
    pub fn cell_count(&self) -> usize {
        self.square_by_cell.len()
    }

    /// Returns the run that `variable` represents, or `None` if it represents a cell.
    pub fn variable_to_run(&self, variable: Variable) -> Option<RunId> {
        variable.checked_sub(self.cell_count())
    }

    /// Sorts the runs by length, direction and position, and assigns each its `RunId` and its
    /// variable. So the search does not depend on the order of the hints in the input.
    pub fn index_runs(&mut self) {
        self.runs.sort_by_key(|run| (run.length, run.direction, run.hint_square));
        for (id, run) in self.runs.iter_mut().enumerate() {
            run.variable = self.square_by_cell.len() + id;
            for cell in run.cells() {
                self.runs_by_cell[cell][run.direction] = id;
            }
        }
    }

    /// Returns the run that crosses `run` at `cell`.
    pub fn get_crossing_run(&self, run: &Run, cell: Cell) -> RunId {
        self.runs_by_cell[cell][1 - run.direction]
    }

    pub fn describe_cell(&self, cell: Cell) -> String {
        let square = self.square_by_cell[cell];
        format!("the cell at row {}, column {}", square / self.side + 1, square % self.side + 1)
    }
}
