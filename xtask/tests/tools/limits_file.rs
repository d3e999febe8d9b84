//! The parser of `limits.txt`.

use std::time::Duration;
use xtask::problem_config::limits_file::LimitOverrides;

#[test]
fn limits_are_parsed_as_statements_print_them() {
    for (text, milliseconds, megabytes) in [
        ("0.5 s 64 MB", Some(500), Some(64)),
        ("\u{feff}2 초\t512\u{a0}MB\r\n", Some(2000), Some(512)),
        ("시간 제한 1초 (추가 시간 없음) 메모리 제한 128MB", Some(1000), Some(128)),
        ("1 초 (언어별 추가 시간 없음) 128 MB", Some(1000), Some(128)),
        ("実行時間制限： 2 sec / メモリ制限： 1024 MiB", Some(2000), Some(1024)),
        ("65536kb\r\n500ms", Some(500), Some(64)),
        ("2s,256MB", Some(2000), Some(256)),
        ("256MB,2s", Some(2000), Some(256)),
        ("time limit per test2 seconds\nmemory limit per test256 megabytes", Some(2000), Some(256)),
        ("Time Limit: 2.5 sec / Memory Limit: 1024 MiB", Some(2500), Some(1024)),
        ("1 second, 2 GB.", Some(1000), Some(2048)),
        ("3.000 seconds", Some(3000), None),
        ("1000.000 ms 1.00 MB", Some(1000), Some(1)),
        ("86400 s 1024 GB", Some(86_400_000), Some(1 << 20)),
        ("256 megabytes", None, Some(256)),
    ] {
        let time = milliseconds.map(Duration::from_millis);
        let memory = megabytes.map(|megabytes: u64| megabytes << 20);
        assert_eq!(LimitOverrides::parse(text).unwrap(), LimitOverrides { time, memory }, "{text}");
    }
}

#[test]
fn malformed_or_out_of_range_limits_are_rejected() {
    for text in [
        "",
        "2",
        "2 512",
        "2 s 512",
        "s",
        "2 min",
        "2 분",
        "2 밀리 초",
        "1,5 s",
        "1,024 MB",
        "1 024 MB",
        "0 s",
        "-1 s",
        "1e3 ms",
        "inf s",
        "nan MB",
        "2 s 3 s",
        "1 MB\n1 GB",
        "two seconds 64 MB",
        "2 s or so",
        "64 kb",
        "86401 s",
        "1025 GB",
        "1/2 s",
    ] {
        assert!(LimitOverrides::parse(text).is_err(), "{text}");
    }
}

#[test]
fn possible_thousands_separator_is_ambiguous() {
    for text in ["1.000 ms", "2.500ms", "1.024 MB", "131.072 KB"] {
        let message = format!("{:#}", LimitOverrides::parse(text).unwrap_err());
        assert!(message.starts_with("line 1") && message.contains("ambiguous"), "{message}");
    }
}
