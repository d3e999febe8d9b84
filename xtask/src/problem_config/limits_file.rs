//! Parses `limits.txt`: a problem's time and memory limits, as its statement prints them.

use anyhow::{bail, ensure, Context, Result};
use itertools::Itertools;
use judge::limits::{Bytes, Limits, MEGABYTE};
use judge::text::{format_relative_path, read_config_file};
use std::path::Path;
use std::time::Duration;

/// No judge allows more than a day or a terabyte, so a larger value is a typing error.
const MAX_SECONDS: f64 = 86_400.0;
const MAX_MEGABYTES: f64 = 1_048_576.0;

/// The English words around the values on judges' pages. Words in other scripts are labels too.
const LABELS: [&str; 7] = ["cpu", "limit", "limits", "memory", "per", "test", "time"];

/// The limits that a file or the options set. `None` leaves a limit unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LimitOverrides {
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
}

impl LimitOverrides {
    pub fn read(path: &Path) -> Result<LimitOverrides> {
        let overrides = read_config_file(path).and_then(|text| LimitOverrides::parse(&text));
        overrides.with_context(|| format_relative_path(path))
    }

    pub fn parse(text: &str) -> Result<LimitOverrides> {
        let mut overrides = LimitOverrides::default();
        for (line, line_number) in text.lines().zip(1..) {
            let format_error = || format!("line {line_number}: expected limits such as 2 s 256 MB");
            overrides.parse_line(line).with_context(format_error)?;
        }
        let is_empty = overrides == LimitOverrides::default();
        ensure!(!is_empty, "expected limits such as 2 s 256 MB, found none");
        Ok(overrides)
    }

    fn parse_line(&mut self, line: &str) -> Result<()> {
        let mut tokens = split_tokens(line).into_iter();
        while let Some(token) = tokens.find(|token| !is_label(token)) {
            let value: f64 =
                token.parse().ok().with_context(|| format!("{token:?} is not a number"))?;
            let unit = tokens.next().with_context(|| format!("{token} has no unit"))?;
            // In many locales `1.000` is a thousand, which is a plausible value in these units.
            let ensure_unambiguous = || {
                let (integer, fraction) = token.split_once('.').unwrap_or_default();
                let has_separator = value >= 1.0 && integer.len() <= 3 && fraction.len() == 3;
                ensure!(
                    !has_separator,
                    "{token} {unit} is ambiguous; write {integer}{fraction} or {value}"
                );
                Ok(value)
            };
            // Judges mean powers of two, whichever name they use.
            let is_duplicate = match unit.as_str() {
                "s" | "sec" | "secs" | "second" | "seconds" | "초" | "秒" => {
                    self.time.replace(convert_seconds(value)?).is_some()
                }
                "ms" | "msec" | "millisecond" | "milliseconds" => {
                    self.time.replace(convert_seconds(ensure_unambiguous()? / 1000.0)?).is_some()
                }
                "kb" | "kib" | "kilobyte" | "kilobytes" => self
                    .memory
                    .replace(convert_megabytes(ensure_unambiguous()? / 1024.0)?)
                    .is_some(),
                "mb" | "mib" | "megabyte" | "megabytes" | "mebibytes" => {
                    self.memory.replace(convert_megabytes(ensure_unambiguous()?)?).is_some()
                }
                "gb" | "gib" | "gigabyte" | "gigabytes" => {
                    self.memory.replace(convert_megabytes(value * 1024.0)?).is_some()
                }
                _ => bail!("{unit:?} is not a unit of time or memory"),
            };
            ensure!(!is_duplicate, "{token} {unit} is the second limit of its kind");
        }
        Ok(())
    }

    pub fn apply_to(self, limits: Limits) -> Limits {
        let time = self.time.unwrap_or(limits.time);
        Limits { time, memory: self.memory.unwrap_or(limits.memory), ..limits }
    }
}

fn is_label(token: &str) -> bool {
    let is_non_ascii_letter = |character: char| character.is_alphabetic() && !character.is_ascii();
    LABELS.contains(&token) || token.chars().all(is_non_ascii_letter)
}

/// Splits `line` into lowercase words and numbers, without the punctuation between them.
fn split_tokens(line: &str) -> Vec<String> {
    let is_separator =
        |character: char| !character.is_alphanumeric() && !".,-−".contains(character);
    let mut tokens = Vec::new();
    for part in line.to_lowercase().split(is_separator) {
        for (_, characters) in &part.chars().chunk_by(|character| character.is_alphabetic()) {
            // A leading comma separates two limits, as in `2s,256MB`.
            tokens.push(String::from_iter(characters).trim_start_matches(',').to_string());
        }
    }
    tokens.retain(|token| !matches!(token.as_str(), "" | "."));
    tokens
}

/// Converts a time limit in `seconds`, or fails if it is out of range.
pub fn convert_seconds(seconds: f64) -> Result<Duration> {
    let is_in_range = seconds > 0.0 && seconds <= MAX_SECONDS;
    ensure!(is_in_range, "expected a time above 0 s and up to {MAX_SECONDS} s, found {seconds} s");
    Ok(Duration::from_secs_f64(seconds))
}

fn convert_megabytes(megabytes: f64) -> Result<Bytes> {
    let is_in_range = (1.0..=MAX_MEGABYTES).contains(&megabytes);
    ensure!(is_in_range, "expected from 1 MB to {MAX_MEGABYTES} MB, found {megabytes} MB");
    Ok((megabytes * MEGABYTE as f64) as Bytes)
}
