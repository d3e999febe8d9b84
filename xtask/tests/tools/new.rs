//! `cargo xtask new`, and the requests that the browser extension and other clients send to it.

use super::fixture::{assert_exit_code, Fixture};
use serde_json::{json, Value};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use xtask::new::companion::PORTS;

const TEMPLATE: &str = "// https://example.com/author\nfn main() { println!(\"7\"); }\n";
const JSON_HEADERS: &str = "Host: localhost:1327\r\nContent-Type: application/json";

/// A receiver takes every free port, so only one may run at a time.
static PORTS_LOCK: Mutex<()> = Mutex::new(());

fn create_fixture() -> (Fixture, MutexGuard<'static, ()>) {
    let fixture = Fixture::new(&[("template.rs", &format!("\u{feff}{TEMPLATE}"))]);
    (fixture, PORTS_LOCK.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Returns a problem as the extension sends it, with the fields of `overrides` replaced.
fn create_problem(overrides: Value) -> String {
    let mut problem = json!({
        "name": "Seven", "url": "https://example.com/7", "timeLimit": 500, "memoryLimit": 64,
        "tests": [{"input": "1\n", "output": "7\n"}, {"input": "2\n", "output": "7\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "batch": {"id": "a", "size": 1}, "group": "ignored",
    });
    problem.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    problem.to_string()
}

/// A running `new --receive`, which is killed when this is dropped.
struct Receiver {
    child: Option<Child>,
    stderr: BufReader<ChildStderr>,
    /// The ports that it has announced, and the address that requests go to.
    ports: Vec<u16>,
    address: SocketAddr,
}

impl Receiver {
    fn start(fixture: &Fixture, name: &str) -> Receiver {
        let mut child = fixture.spawn_script(&format!("exec \"$0\" new {name} --receive"));
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let announcement = (&mut stderr).lines().next().unwrap().unwrap();
        let ports: Vec<u16> = announcement.split([' ', ',', '.']).flat_map(str::parse).collect();
        let address = (Ipv4Addr::LOCALHOST, ports[0]).into();
        Receiver { child: Some(child), stderr, ports, address }
    }

    fn read_message(&mut self) -> String {
        (&mut self.stderr).lines().next().unwrap().unwrap()
    }

    /// Sends a request, and returns the status code of the response.
    fn send_request(&self, method: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(self.address).unwrap();
        let length = body.len();
        let head = format!("{method} / HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all((head + body).as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(!response.contains("Access-Control"));
        response.split(' ').nth(1).unwrap().to_string()
    }

    /// Sends the problem with `overrides`, asserts the command's exit code, and returns its output.
    fn send_problem(mut self, overrides: Value, exit_code: i32) -> String {
        let headers = format!(
            "Host: {}\r\ncontent-type: Application/JSON; charset=utf-8\r\nOrigin: moz-extension://a",
            self.address
        );
        assert_eq!(self.send_request("POST", &headers, &create_problem(overrides)), "200");
        let mut output = assert_exit_code(self.child.take().unwrap(), exit_code);
        self.stderr.read_to_string(&mut output).unwrap();
        output
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[test]
fn numeric_name_works_in_every_command_and_no_file_is_replaced() {
    let (fixture, _lock) = create_fixture();
    // 1062 is the judge's name for a built-in problem.
    let commands = "cargo xtask test teaching -- 1062\n  cargo xtask stress teaching -- 1062";
    fixture.assert_run("new 1062", 0, &["src/bin/1062.rs", "add samples/1062/", commands]);
    fixture.assert_run("stress 1062", 2, &[commands]);
    fixture.assert_run("new 1063", 0, &["cargo xtask test 1063\n", "--gen 1063_gen"]);
    assert_eq!(fixture.read_file("src/bin/1062.rs"), TEMPLATE);
    fs::write(fixture.0.path().join("samples/1062/a.in"), "").unwrap();
    fixture.write_file("samples/1062/a.out", "7");
    fixture.assert_run("test 1062", 0, &[]);
    fixture.assert_run("stress 1062 --seconds 0 --gen echo -- echo 7", 0, &[]);
    fixture.assert_run("bundle 1062 --out bundles", 0, &["bundles/1062.rs"]);
    fixture.write_file("template.rs", "// Another");
    fixture.assert_run("new 1062", 2, &["already exists"]);
    assert_eq!(fixture.read_file("src/bin/1062.rs"), TEMPLATE);
}

#[test]
fn invalid_binary_name_is_rejected() {
    let (fixture, _lock) = create_fixture();
    let longest_name = format!("a-{}", "b".repeat(62));
    fixture.assert_run(&format!("new {longest_name}"), 0, &[]);
    let colliding_name = longest_name.replace('-', "_");
    let too_long = "a".repeat(65);
    for name in [
        "",
        "a b",
        "../a",
        "a.rs",
        "-a",
        "build",
        "Con",
        "com1",
        "Third",
        &too_long,
        &colliding_name,
    ] {
        fixture.assert_run(&format!("new -- '{name}'"), 2, &["invalid binary name"]);
    }
    for directory in ["src/bin", "samples"] {
        assert_eq!(fs::read_dir(fixture.0.path().join(directory)).unwrap().count(), 2);
    }
}

#[test]
fn problem_is_received_on_every_free_port() {
    let (fixture, _lock) = create_fixture();
    let _occupied_port = TcpListener::bind((Ipv4Addr::LOCALHOST, PORTS[1]));
    let is_free = |address: IpAddr, port: u16| TcpListener::bind((address, port)).is_ok();
    let free_ports =
        Vec::from_iter(PORTS.into_iter().filter(|&port| is_free(Ipv4Addr::LOCALHOST.into(), port)));
    for &port in &free_ports {
        let mut addresses: Vec<IpAddr> =
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        addresses.retain(|&address| is_free(address, port));
        for address in addresses {
            let mut receiver = Receiver::start(&fixture, "seven");
            assert_eq!(receiver.ports, free_ports);
            receiver.address = (address, port).into();
            receiver.send_problem(json!({}), 0);
        }
    }
    assert_eq!(fs::read_dir(fixture.0.path().join("samples/seven")).unwrap().count(), 5);
    let _receiver = Receiver::start(&fixture, "seven");
    fixture.assert_run("new other --receive", 2, &["ports are in use"]);
}

#[test]
fn other_requests_are_rejected_and_page_text_cannot_become_code() {
    let (fixture, _lock) = create_fixture();
    let mut receiver = Receiver::start(&fixture, "seven");
    let _silent_connection = TcpStream::connect(receiver.address).unwrap();
    let valid = create_problem(json!({}));
    let with_tests = |count| json!({"tests": vec![json!({"input": "1", "output": "7"}); count]});
    let page_headers = format!("{JSON_HEADERS}\r\nOrigin: https://example.com");
    let pad_body = |length: usize| "{}".to_string() + &" ".repeat(length - 2);
    let cookie_headers = format!("{JSON_HEADERS}\r\nCookie: {}", "a".repeat(10_000));
    for (method, headers, body, status, cause) in [
        ("OPTIONS", JSON_HEADERS, &valid, "405", "not POST"),
        (
            "POST",
            "Host: LOCALHOST\r\nContent-Type: text/plain; application/json",
            &valid,
            "415",
            "application/json",
        ),
        ("POST", &page_headers, &valid, "403", "web page"),
        ("POST", JSON_HEADERS, &pad_body((8 << 20) + 1), "413", "8 MiB"),
        ("POST", &cookie_headers, &pad_body(8 << 20), "400", "not a problem"),
        (
            "POST",
            JSON_HEADERS,
            &create_problem(json!({"batch": {"size": 2}})),
            "400",
            "contest of 2",
        ),
        ("POST", JSON_HEADERS, &create_problem(with_tests(201)), "400", "over 200 samples"),
        ("\0", JSON_HEADERS, &valid, "400", "not HTTP"),
    ] {
        // The extension repeats each request on every port, which is reported once.
        for _ in 0..2 {
            assert_eq!(receiver.send_request(method, headers, body), status);
        }
        assert!(receiver.read_message().contains(cause), "{cause}");
    }
    for host in ["Host: example.com", "Host: localhost.example.com:1327", "Host: 10.0.0.1", "A: b"]
    {
        let headers = format!("{host}\r\nOrigin: null\r\nContent-Type: application/json");
        assert_eq!(receiver.send_request("POST", &headers, &valid), "403", "{host}");
    }
    assert!(receiver.read_message().contains("the Host header"));
    assert_eq!(fixture.read_file("src/bin/seven.rs"), "");

    let mut overrides = with_tests(200);
    overrides["name"] = json!("../a */\ncompile_error!(\"\");\r\u{202e}");
    overrides["url"] = json!("b\ncompile_error!(\"\");");
    assert!(receiver.send_problem(overrides, 0).contains("Solve it, and then"));
    assert!(fixture.read_file("src/bin/seven.rs").starts_with("// ../a */ compile_error"));
    fixture.assert_run("test seven", 0, &["1 of 1 passed (limits: 0.5 s, 64 MB"]);
    fixture.assert_run("bundle seven", 0, &[]);
}

#[test]
fn limits_are_saved_exactly() {
    let (fixture, _lock) = create_fixture();
    for (name, milliseconds, megabytes, expected) in [
        ("a", json!(250), json!(64), "0.25 s 64 MB\n"),
        ("b", json!(1234), json!(1.536), "1.234 s 2 MB\n"),
        ("c", json!(1), json!(null), "0.001 s\n"),
        ("d", json!(0), json!(2048), "2048 MB\n"),
        ("e", json!(null), json!(-1), ""),
    ] {
        let overrides = json!({"timeLimit": milliseconds, "memoryLimit": megabytes});
        Receiver::start(&fixture, name).send_problem(overrides, 0);
        assert_eq!(fixture.read_file(&format!("samples/{name}/limits.txt")), expected);
    }
}

#[test]
fn interactive_and_file_io_problems_are_reported() {
    let (fixture, _lock) = create_fixture();
    let output = Receiver::start(&fixture, "talk").send_problem(json!({"interactive": true}), 0);
    assert!(output.contains("interactive") && !output.contains("file I/O"), "{output}");
    assert_eq!(fixture.read_file("samples/talk/1.in"), "");
    let create_stream = |name| json!({"type": "file", "fileName": name});
    for (overrides, expected) in [
        (
            json!({"input": create_stream("a.in"), "output": create_stream("\x1b")}),
            r#"reads "a.in" and writes "\u{1b}"."#,
        ),
        (json!({"input": {"type": "regex", "pattern": "a.*"}}), r#"solution reads "a.*"."#),
    ] {
        let output = Receiver::start(&fixture, "files").send_problem(overrides, 0);
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn existing_files_are_kept() {
    let (fixture, _lock) = create_fixture();
    let files = [
        ("src/bin/seven.rs", TEMPLATE),
        ("samples/seven/Limits.txt", "9 s"),
        ("samples/seven/1.in", "1\n"),
        ("samples/seven/1.out", "mine"),
        ("samples/seven/2.in.txt", "2\r\n"),
        ("samples/seven/2.ans", "7\r\n"),
    ];
    for (name, contents) in files {
        fixture.write_file(name, contents);
    }
    let output = Receiver::start(&fixture, "seven").send_problem(json!({}), 0);
    assert!(
        output.contains("Saved 1 new sample") && output.contains("The page says 0.5 s"),
        "{output}"
    );
    for (name, contents) in files {
        assert_eq!(fixture.read_file(name), contents);
    }
    assert_eq!(
        fixture.read_file("samples/seven/3.in") + &fixture.read_file("samples/seven/3.out"),
        "1\n7\n"
    );
}

#[test]
fn problem_with_another_url_is_not_merged() {
    let (fixture, _lock) = create_fixture();
    let header = "//! [B](https://example.com/b?id=1), by [search](https://example.org)\n";
    fixture.write_file("src/bin/b.rs", &format!("{header}fn main() {{}} // https://example.com/c"));
    for url in
        ["https://example.com/c", "https://example.com/b?id=2", "https://example.com/b?id=1#/c"]
    {
        let output = Receiver::start(&fixture, "b").send_problem(json!({"url": url}), 2);
        assert!(
            output.contains("src/bin/b.rs: its header is for https://example.com/b?id=1"),
            "{output}"
        );
        assert!(!fixture.0.path().join("samples/b").exists());
    }
    for url in
        ["http://www.example.com/b/?id=1#top", "https://example.com/b?locale=ru&id=1&lang=en"]
    {
        Receiver::start(&fixture, "b").send_problem(json!({"url": url}), 0);
    }
}
