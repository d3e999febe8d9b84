//! Finds a problem's samples and configuration files, and runs a program on the samples.

use crate::checker::Checker;
use crate::comparator::Comparator;
use crate::file_names::{classify_file, compute_natural_key, FileRole};
use crate::run::{Program, Runner, Termination};
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_pasted_text};
use crate::verdict::{Judge, TestResult};
use anyhow::{bail, ensure, Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const LIMITS_FILE: &str = "limits.txt";
pub const TOLERANCE_FILE: &str = "tolerance.txt";
pub const CHECKER_FILE: &str = "checker.txt";

/// After a timeout this long, the remaining samples are skipped, since each could take as long.
const LONG_TIMEOUT: Duration = Duration::from_secs(10);
/// The first bytes of ELF and Mach-O files, static libraries and scripts.
const EXECUTABLE_SIGNATURES: [&[u8]; 5] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<ar", b"#!/"];

pub struct Sample {
    /// The path within the sample directory, without the extension, such as `secret/2`.
    pub name: String,
    pub input_path: PathBuf,
    pub expected_path: Option<PathBuf>,
}

impl Sample {
    /// Reads the sample's files. An input that is not UTF-8 is passed to the program unchanged.
    pub fn load(&self) -> Result<TestCase> {
        let mut expected = None;
        if let Some(path) = &self.expected_path {
            let text = String::from_utf8(read_sample_file(path)?);
            let format_error = || format!("{} is not UTF-8", format_relative_path(path));
            expected = Some(text.with_context(format_error)?);
        }
        Ok(TestCase {
            input: read_normalized(&self.input_path)?,
            expected,
            input_path: Some(self.input_path.clone()),
            expected_path: self.expected_path.clone(),
        })
    }
}

/// The contents of one problem's sample directory.
pub struct SampleSet {
    pub directory: PathBuf,
    /// The samples in natural order.
    pub samples: Vec<Sample>,
    /// The path of each configuration file that exists, by its standard name.
    pub config_paths: BTreeMap<String, PathBuf>,
}

impl SampleSet {
    /// Scans `directory` recursively. A missing directory has no samples.
    ///
    /// Fails if a file looks like test data or configuration but would not be used.
    pub fn scan(directory: &Path) -> Result<SampleSet> {
        let mut input_paths = BTreeMap::new();
        let mut expected_paths = BTreeMap::new();
        let mut config_paths = BTreeMap::new();
        for (relative_path, path) in list_files(directory)? {
            let file = format_relative_path(&path);
            match classify_file(&relative_path) {
                FileRole::Input(name) => insert_path(&mut input_paths, name, path)?,
                FileRole::Config(name) => insert_path(&mut config_paths, name, path)?,
                FileRole::Other => {}
                // A compiler's default output is `a.out`, and a compiled checker has no extension.
                _ if is_executable(&path) => {}
                FileRole::Expected(name) => insert_path(&mut expected_paths, name, path)?,
                FileRole::MisnamedSample => bail!(
                    "{file} looks like test data, but a sample must be named <name>.in, with \
                     <name>.out or <name>.ans. Rename the file, or move it out of the directory"
                ),
                FileRole::MisnamedConfig => bail!(
                    "{file} looks like a configuration file, but those must be named \
                     {LIMITS_FILE}, {TOLERANCE_FILE} or {CHECKER_FILE}, directly in {}. Rename or \
                     move the file",
                    format_relative_path(directory)
                ),
            }
        }
        let mut samples = Vec::new();
        for (name, input_path) in input_paths {
            let expected_path = expected_paths.remove(&name);
            samples.push(Sample { name, input_path, expected_path });
        }
        if let Some((name, path)) = expected_paths.pop_first() {
            bail!("{} has no input: expected {name}.in", format_relative_path(&path));
        }
        samples.sort_by_cached_key(|sample| compute_natural_key(&sample.name));
        Ok(SampleSet { directory: directory.into(), samples, config_paths })
    }

    /// Counts the samples that have an expected output, which alone can be accepted.
    pub fn count_expected_outputs(&self) -> usize {
        self.samples.iter().filter(|sample| sample.expected_path.is_some()).count()
    }

    /// Returns the comparator that the configuration files specify, or else `default`. A checker
    /// is run by `runner`.
    pub fn load_comparator(&self, default: Comparator, runner: Runner) -> Result<Comparator> {
        match (self.config_paths.get(TOLERANCE_FILE), self.config_paths.get(CHECKER_FILE)) {
            (None, None) => Ok(default),
            (Some(path), None) => {
                Comparator::read_tolerance(path).with_context(|| format_relative_path(path))
            }
            (None, Some(path)) => {
                let known_sample =
                    self.samples.iter().find(|sample| sample.expected_path.is_some());
                let checker =
                    Checker::read(path, known_sample.map(Sample::load).transpose()?, runner);
                checker.map(Comparator::Checker).with_context(|| format_relative_path(path))
            }
            (Some(_), Some(_)) => bail!(
                "{} has both {TOLERANCE_FILE} and {CHECKER_FILE}, expected at most one",
                format_relative_path(&self.directory)
            ),
        }
    }

    /// Runs `program` on each sample, and passes each result to `report`. Returns the samples that
    /// were skipped after a long timeout.
    pub fn run_all(
        &self,
        judge: &Judge,
        program: &Program,
        mut report: impl FnMut(&Sample, &TestCase, &TestResult) -> Result<()>,
    ) -> Result<&[Sample]> {
        for (index, sample) in self.samples.iter().enumerate() {
            let test_case = sample.load()?;
            let result = judge.run_test(program, &test_case);
            let result = result.with_context(|| format!("sample {}", sample.name))?;
            report(sample, &test_case, &result)?;
            let run = result.run;
            let is_timeout = matches!(run.termination, Termination::TimedOut | Termination::Idle);
            if is_timeout && run.wall_time >= LONG_TIMEOUT {
                return Ok(&self.samples[index + 1..]);
            }
        }
        Ok(&[])
    }
}

/// Returns the relative and the full path of each file under `directory`, in sorted order. Hidden
/// entries are skipped, and so are build directories, which cargo marks with `CACHEDIR.TAG`.
fn list_files(directory: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    if !directory.exists() || directory.join("CACHEDIR.TAG").exists() {
        return Ok(files);
    }
    let format_error = || format!("cannot read the directory {}", format_relative_path(directory));
    for entry in fs::read_dir(directory).with_context(format_error)? {
        let entry = entry.with_context(format_error)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            for (relative_path, path) in list_files(&entry.path())? {
                files.insert(format!("{name}/{relative_path}"), path);
            }
        } else {
            files.insert(name, entry.path());
        }
    }
    Ok(files)
}

/// Adds `path` to `paths` under `name`. Fails if a file with other contents has that name already,
/// since one would hide the other.
fn insert_path(paths: &mut BTreeMap<String, PathBuf>, name: &str, path: PathBuf) -> Result<()> {
    let Some(other_path) = paths.get(name) else {
        paths.insert(name.to_string(), path);
        return Ok(());
    };
    let read_lines = |path: &Path| {
        let bytes = read_normalized(path)?;
        let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
        anyhow::Ok(Vec::from_iter(lines.map(|line| line.trim_ascii_end().to_vec())))
    };
    ensure!(
        read_lines(other_path)? == read_lines(&path)?,
        "{} and {} have the same role but different contents; delete the wrong one",
        format_relative_path(other_path),
        format_relative_path(&path)
    );
    Ok(())
}

fn is_executable(path: &Path) -> bool {
    let mut header = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && EXECUTABLE_SIGNATURES.iter().any(|signature| header.starts_with(signature))
}

/// Reads the file at `path`, and normalizes it if it is UTF-8.
fn read_normalized(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_sample_file(path)?;
    Ok(str::from_utf8(&bytes).map(normalize_pasted_text).map_or(bytes, String::into_bytes))
}

fn read_sample_file(path: &Path) -> Result<Vec<u8>> {
    let file = format_relative_path(path);
    let bytes = fs::read(path).with_context(|| format!("cannot read {file}"))?;
    // The `>` of PowerShell 5 writes UTF-16.
    ensure!(!bytes.starts_with(b"\xff\xfe"), "{file} is UTF-16; save it as UTF-8");
    Ok(bytes)
}
