//! Atomic file writes, so that a full disk leaves existing files unchanged.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use tempfile::{Builder, TempPath};

/// Writes `contents` to a temporary file in the directory of `path`. `TempPath::persist` renames
/// the file, and dropping the result deletes it.
pub fn write_temp_file(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<TempPath> {
    let directory = path.with_file_name("");
    fs::create_dir_all(&directory)?;
    // By default, tempfile creates a file that only its owner can read.
    let mut temp_file = Builder::new().make_in(directory, |path| File::create_new(path))?;
    temp_file.as_file_mut().write_all(contents.as_ref())?;
    temp_file.as_file().sync_all()?;
    Ok(temp_file.into_temp_path())
}
