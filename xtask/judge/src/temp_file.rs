//! Temporary files. Depending on `tempfile` would make an example's first build a third longer.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::PathBuf;

/// Two disk blocks. A disk on which a write has just failed has less free space than this.
const PROBE: [u8; 8192] = [0; 8192];

/// A file that is deleted when this is dropped.
///
/// It holds no handle, because on Windows a checker built with MSVC cannot open a file that another
/// process has open for writing.
pub struct TempFile {
    pub path: PathBuf,
}

impl TempFile {
    pub fn with_contents(contents: &[u8]) -> Result<TempFile> {
        let suffix = RandomState::new().hash_one(std::process::id());
        let path = std::path::absolute(std::env::temp_dir().join(format!("bitsolve-{suffix:x}")))?;
        let mut file = File::create_new(&path).with_context(format_write_error)?;
        let temp_file = TempFile { path };
        file.write_all(contents).with_context(format_write_error)?;
        Ok(temp_file)
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Returns a file that holds `contents`, and that exists only while it is open.
pub fn create_anonymous_file(contents: &[u8]) -> Result<File> {
    let temp_file = TempFile::with_contents(contents)?;
    File::options().read(true).write(true).open(&temp_file.path).with_context(format_write_error)
}

/// Fails unless `file` can still grow. This appends bytes to it.
pub fn check_free_space(mut file: &File) -> Result<()> {
    file.write_all(&PROBE).with_context(format_write_error)
}

fn format_write_error() -> String {
    format!("cannot write to the temporary directory {}", std::env::temp_dir().display())
}
