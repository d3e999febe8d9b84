//! Saved counterexamples and bundles are never lost.

use super::common::create_directory;
use judge::test_case::TestCase;
use std::fs;
use tempfile::TempDir;
use xtask::counterexample::store::CounterexampleStore;

fn read_stress_file(directory: &TempDir, name: &str) -> String {
    fs::read_to_string(directory.path().join("stress").join(name)).unwrap_or_default()
}

#[test]
fn new_counterexample_moves_the_previous_one_to_the_history() {
    let directory = create_directory(&[]);
    let store = CounterexampleStore::new("p", directory.path());
    for (input, expected) in [
        ("1", Some("a")),
        ("2", None),
        ("2", Some("b")),
        ("2", Some("b")),
        ("2", Some("c")),
        ("3", None),
    ] {
        store.save(&TestCase::new(input, expected), None).unwrap();
    }
    let read_pair = |name: &str| {
        ["in", "out"]
            .map(|extension| read_stress_file(&directory, &format!("{name}.{extension}")))
            .concat()
    };
    assert_eq!(["p/1", "p/2", "p/3", "p/4", "p"].map(read_pair), ["1a", "2b", "2c", "", "3"]);
    assert!(CounterexampleStore::new("p-1", directory.path()).load_latest().unwrap().is_none());
}

#[test]
fn size_stays_with_its_counterexample() {
    let directory = create_directory(&[("stress/p.size", "9")]);
    let store = CounterexampleStore::new("p", directory.path());
    for (input, size) in [("a", None), ("b", Some(27)), ("c", None), ("d", Some(3))] {
        store.save(&TestCase::new(input, None), size).unwrap();
        assert_eq!(store.load_size().unwrap(), size);
    }
    assert_eq!(
        ["p/3.in", "p/3.size"].map(|name| read_stress_file(&directory, name)),
        ["b", "27\n"]
    );
    fs::write(directory.path().join("stress/p.size"), "\u{feff}4\r\n").unwrap();
    assert_eq!(store.load_size().unwrap(), Some(4));
    fs::write(directory.path().join("stress/p.size"), "four").unwrap();
    assert!(store.load_size().unwrap_err().to_string().ends_with("p.size"));
}

#[test]
fn unpaired_file_is_never_overwritten() {
    let directory = create_directory(&[("stress/p.out", "a"), ("stress/p/1.in", "b")]);
    CounterexampleStore::new("p", directory.path())
        .save(&TestCase::new("c", Some("d")), None)
        .unwrap();
    let contents =
        ["p/2.out", "p/1.in", "p.in", "p.out"].map(|name| read_stress_file(&directory, name));
    assert_eq!(contents, ["a", "b", "c", "d"]);
}

/// A file size limit simulates a full disk. It cannot be lifted, so the test reruns itself in a
/// child process.
#[cfg(unix)]
#[test]
fn failed_write_leaves_existing_files_unchanged() {
    use std::{env, path::Path, process::Command};
    use xtask::bundle::destination::{add_header, write_bundle};

    if let Some(directory) = env::var_os("FULL_DIRECTORY") {
        let directory = Path::new(&directory);
        let large_text = "1".repeat(1 << 20);
        let error = write_bundle(&directory.join("stress/a.rs"), &large_text).unwrap_err();
        assert!(error.to_string().starts_with("cannot write"));
        let store = CounterexampleStore::new("a", directory);
        assert!(store.save(&TestCase::new(&large_text, Some("3")), None).is_err());
        assert!(store.save(&TestCase::new("3", Some(&large_text)), None).is_err());
        return;
    }
    let bundle = add_header("a", "2021", "fn main() {}");
    let files = [("stress/a.in", "1"), ("stress/a.out", "2"), ("stress/a.rs", &bundle)];
    let directory = create_directory(&files);
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" failed_write_leaves";
    let mut child = Command::new("sh");
    child
        .args(["-c", script])
        .arg(env::current_exe().unwrap())
        .env("FULL_DIRECTORY", directory.path());
    let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
    for (name, contents) in files {
        assert_eq!(fs::read_to_string(directory.path().join(name)).unwrap(), contents);
    }
    assert_eq!(fs::read_dir(directory.path().join("stress")).unwrap().count(), files.len());
}
