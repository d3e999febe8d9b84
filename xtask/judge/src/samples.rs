//! Finds a problem's samples and configuration files, and runs a program on the samples.

use crate::checker::{Checker, TargetFinder};
use crate::comparator::Comparator;
use crate::file_names::{
    classify_file, compute_natural_key, contains_name, FileRole, CHECKER_FILE, LIMITS_FILE,
    TOLERANCE_FILE,
};
use crate::run::{Program, Runner, Termination};
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_pasted_text};
use crate::verdict::{Judge, TestResult, Verdict};
use anyhow::{bail, ensure, Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// After a timeout this long, the remaining samples are skipped, since each could take as long.
const LONG_TIMEOUT: Duration = Duration::from_secs(10);
/// The first bytes of ELF and Mach-O files. No text starts with them.
const BINARY_SIGNATURES: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
/// The first bytes of static libraries and scripts. An expected output may start with them too.
const TEXT_SIGNATURES: [&[u8]; 2] = [b"!<ar", b"#!/"];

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

/// The result of running a program on a sample set.
#[derive(Default)]
pub struct Tally<'a> {
    pub accepted_count: usize,
    /// The number of runs that got RAN.
    pub unverified_count: usize,
    pub failed_count: usize,
    /// The samples that were not run, after a long timeout.
    pub skipped_samples: &'a [Sample],
}

/// The contents of one problem's sample directory.
pub struct SampleSet {
    pub directory: PathBuf,
    /// The samples in natural order.
    pub samples: Vec<Sample>,
    /// The path of each configuration file that exists, by its standard name.
    pub config_paths: BTreeMap<String, PathBuf>,
    /// The relative paths of the files that are neither samples nor configuration, nor hidden.
    pub other_files: Vec<String>,
}

impl SampleSet {
    /// Scans `directory` recursively. A missing directory has no samples.
    ///
    /// Fails if any files look like test data or configuration but would not be used, and names all
    /// of them.
    pub fn scan(directory: &Path) -> Result<SampleSet> {
        let mut input_paths = BTreeMap::new();
        let mut expected_paths = BTreeMap::new();
        let mut config_paths = BTreeMap::new();
        let mut other_files = Vec::new();
        let mut errors = Vec::new();
        for (file, path) in list_files(directory)? {
            let (paths, name) = match classify_file(&file) {
                FileRole::Input(name) => (&mut input_paths, name),
                FileRole::Config(name) => (&mut config_paths, name),
                // A compiler's default output is `a.out`.
                FileRole::Expected(name) if !has_signature(&path, &BINARY_SIGNATURES) => {
                    (&mut expected_paths, name)
                }
                _ => {
                    other_files.push(file);
                    continue;
                }
            };
            errors.extend(insert_path(paths, name, path).err().map(|error| format!("{error:#}")));
        }
        let sample_paths = Vec::from_iter(input_paths.values().chain(expected_paths.values()));
        errors.extend(list_misnamed_file_errors(directory, &other_files, &sample_paths));

        let mut samples = Vec::new();
        for (name, input_path) in input_paths {
            let expected_path = expected_paths.remove(&name);
            samples.push(Sample { name, input_path, expected_path });
        }
        for (name, path) in expected_paths {
            errors
                .push(format!("{} has no input: expected {name}.in", format_relative_path(&path)));
        }
        ensure!(errors.is_empty(), "{}", errors.join("\n"));
        samples.sort_by_cached_key(|sample| compute_natural_key(&sample.name));
        let directory = directory.into();
        Ok(SampleSet { directory, samples, config_paths, other_files })
    }

    pub fn has_expected_outputs(&self) -> bool {
        self.samples.iter().any(|sample| sample.expected_path.is_some())
    }

    /// Returns the comparator that the configuration files specify, or else `default`. A checker
    /// is looked up by `find_target`, and run by `runner`.
    pub fn load_comparator(
        &self,
        default: Comparator,
        runner: Runner,
        find_target: TargetFinder,
    ) -> Result<Comparator> {
        match (self.config_paths.get(TOLERANCE_FILE), self.config_paths.get(CHECKER_FILE)) {
            (None, None) => Ok(default),
            (Some(path), None) => {
                Comparator::read_tolerance(path).with_context(|| format_relative_path(path))
            }
            (None, Some(path)) => {
                let sample = self.samples.iter().find(|sample| sample.expected_path.is_some());
                let control_sample = sample.map(Sample::load).transpose()?;
                let checker = Checker::read(path, control_sample, runner, find_target);
                checker.map(Comparator::Checker).with_context(|| format_relative_path(path))
            }
            (Some(_), Some(_)) => bail!(
                "{} has both {TOLERANCE_FILE} and {CHECKER_FILE}, expected at most one",
                format_relative_path(&self.directory)
            ),
        }
    }

    /// Runs `program` on each sample, and passes each result to `report`.
    pub fn run_all(
        &self,
        judge: &Judge,
        program: &Program,
        mut report: impl FnMut(&Sample, &TestCase, &TestResult) -> Result<()>,
    ) -> Result<Tally<'_>> {
        let mut tally = Tally::default();
        let mut pending_results = Vec::new();
        for (index, sample) in self.samples.iter().enumerate() {
            let test_case = sample.load()?;
            let result = judge.run_test(program, &test_case);
            let result = result.with_context(|| format!("sample {}", sample.name))?;
            match result.verdict {
                Verdict::Accepted => tally.accepted_count += 1,
                Verdict::NotCompared => tally.unverified_count += 1,
                _ => tally.failed_count += 1,
            }
            let run = &result.run;
            let is_timeout = matches!(run.termination, Termination::TimedOut | Termination::Idle);
            let is_long_timeout = is_timeout && run.wall_time >= LONG_TIMEOUT;
            pending_results.push((sample, test_case, result));
            // No AC is reported while the checker may be one that accepts everything.
            if judge.comparator.ensure_can_reject().is_ok() {
                for (sample, test_case, result) in pending_results.drain(..) {
                    report(sample, &test_case, &result)?;
                }
            }
            if is_long_timeout {
                tally.skipped_samples = &self.samples[index + 1..];
                break;
            }
        }
        judge.comparator.ensure_can_reject()?;
        Ok(tally)
    }
}

/// Returns one error for the `other_files` in `directory` that look like test data, and one for
/// those that look like configuration. `sample_paths` are the files of the samples.
fn list_misnamed_file_errors(
    directory: &Path,
    other_files: &[String],
    sample_paths: &[&PathBuf],
) -> Vec<String> {
    let get_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_string();
    let sample_file_names = Vec::from_iter(sample_paths.iter().map(|path| get_name(path)));
    let is_exempt = |file: &str| {
        let path = directory.join(file);
        // Editors and file managers derive names such as `#1.in#` and `1.in:Zone.Identifier`.
        let is_derived = sample_file_names.iter().any(|name| contains_name(&get_name(&path), name));
        // A compiled checker or a script often has no extension.
        is_derived || has_signature(&path, &[&BINARY_SIGNATURES[..], &TEXT_SIGNATURES].concat())
    };
    let list_misnamed = |role: FileRole| {
        let files =
            other_files.iter().filter(|file| classify_file(file) == role && !is_exempt(file));
        Some(Vec::from_iter(files.cloned()).join(", ")).filter(|names| !names.is_empty())
    };
    let directory = format_relative_path(directory);
    let mut errors = Vec::new();
    if let Some(names) = list_misnamed(FileRole::MisnamedSample) {
        errors.push(format!(
            "misnamed test data in {directory}: {names}. A sample must be named <name>.in, with \
             <name>.out or <name>.ans. Rename each file, or move it out of the directory"
        ));
    }
    if let Some(names) = list_misnamed(FileRole::MisnamedConfig) {
        errors.push(format!(
            "misnamed configuration in {directory}: {names}. It must be named {LIMITS_FILE}, \
             {TOLERANCE_FILE} or {CHECKER_FILE}, directly in that directory. Rename or move each file"
        ));
    }
    errors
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

/// Returns whether the file at `path` starts with one of `signatures`.
fn has_signature(path: &Path, signatures: &[&[u8]]) -> bool {
    let mut header = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && signatures.iter().any(|signature| header.starts_with(signature))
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
