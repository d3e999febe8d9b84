//! A disk cache for the bundler's slow steps. Parsing itertools takes seconds in an unoptimized
//! build, and gives the same result every time.

use crate::files::write_temp_file;
use anyhow::Result;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// A directory with one file for each entry name. A file holds the hash of its key, and its value.
pub struct Cache {
    directory: PathBuf,
    /// Part of every key, so that a rebuilt bundler reuses nothing.
    executable_time: SystemTime,
}

impl Cache {
    pub fn new(target_directory: &Path) -> Result<Cache> {
        let executable_time = env::current_exe()?.metadata()?.modified()?;
        Ok(Cache { directory: target_directory.join("bundle-cache"), executable_time })
    }

    /// Returns the value of `entry_name` if it was stored with `key`, and otherwise calls `compute`
    /// and stores the result. `key` must include everything that `compute` depends on.
    pub fn get_or_compute(
        &self,
        entry_name: &str,
        key: impl Hash,
        compute: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let path = self.directory.join(entry_name);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.executable_time, key));
        let header = format!("{hash:016x}\n");
        if let Some(value) = fs::read_to_string(&path).unwrap_or_default().strip_prefix(&header) {
            return Ok(value.to_string());
        }
        let value = compute()?;
        // A failed write only makes the next bundle slower.
        let _ = write_temp_file(&path, header + &value).map(|file| file.persist(&path));
        Ok(value)
    }
}
